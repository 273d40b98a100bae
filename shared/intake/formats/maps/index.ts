import { assertAtMost, FILE_LIMITS, type InputFile, IntakeError } from "../../input-file.ts";
import { bytesUpTo, unzipped } from "../archives.ts";
import { textPieces } from "../text.ts";
import { waypoints } from "./gpx.ts";
import { placemarks } from "./kml.ts";

async function kmlDocuments(file: InputFile): Promise<Uint8Array[][]> {
  const entries = await unzipped(file, "KMZ", /^(?!__MACOSX).*\.kml$/i, FILE_LIMITS.xmlBytes);
  if (entries.size === 0) throw new IntakeError(file.name, "is not valid KMZ: it holds no KML file");
  return [...entries.values()];
}

/** The marks of a KML, KMZ or GPX file, as GeoJSON features. Their own ids only number them, and are left out. */
export async function* mapFeatures(
  file: InputFile,
  format: "kml" | "kmz" | "gpx",
  encoding: string | undefined,
  note: (text: string) => void,
): AsyncGenerator<object[]> {
  const { name } = file;
  const documents = format === "kmz" ? await kmlDocuments(file) : [bytesUpTo(FILE_LIMITS.xmlBytes, file)];
  const texts = documents.map((bytes) => textPieces({ name, open: () => bytes }, encoding));
  let marks = 0;
  const countMark = () =>
    assertAtMost(name, ++marks, FILE_LIMITS.mapPlaces, "a map may have at most N marks");
  const context = { name, note, countMark };
  yield* format === "gpx" ? waypoints(texts[0], context) : placemarks(texts, context);
}
