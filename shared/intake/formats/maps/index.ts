import { FILE_LIMITS, formatCount, type InputFile, IntakeError } from "../../input-file.ts";
import { tooLarge, unzipped } from "../archives.ts";
import { textPieces } from "../text.ts";
import { waypoints } from "./gpx.ts";
import { placemarks } from "./kml.ts";

async function* limitedBytes(file: InputFile): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const chunk of file.open()) {
    bytes += chunk.length;
    if (bytes > FILE_LIMITS.xmlBytes) throw tooLarge(file, FILE_LIMITS.xmlBytes);
    yield chunk;
  }
}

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
  const documents = format === "kmz" ? await kmlDocuments(file) : [limitedBytes(file)];
  const texts = documents.map((bytes) => textPieces({ name, open: () => bytes }, encoding));
  let marks = 0;
  function countMark(): void {
    if (++marks > FILE_LIMITS.mapPlaces)
      throw new IntakeError(name, `a map may have at most ${formatCount(FILE_LIMITS.mapPlaces)} marks`);
  }
  const context = { name, note, countMark };
  yield* format === "gpx" ? waypoints(texts[0], context) : placemarks(texts, context);
}
