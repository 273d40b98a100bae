import { knownPlacesKey, uploadKey } from "../control/names.ts";
import type { ImportFile, ImportRecord } from "../control/records.ts";
import { type CheckedImport, type InputFile, IntakeError, readImport } from "../intake/import.ts";
import { BlobGoneError, type ByteRange } from "../ports/blob-store.ts";
import type { Run } from "./context.ts";
import { updateImport } from "./update-import.ts";

const PROGRESS_INTERVAL_MS = 1_000;

export interface ImportReader {
  /** Reads and checks the import's files that `isWanted`. One that can't be read at all gives its error. */
  read(isWanted?: (file: ImportFile) => boolean): Promise<CheckedImport | IntakeError>;
  /** Keeps the stored places that rows have named, so that a run which resumes the import reads the same rows. */
  keepKnownPlaces(): Promise<void>;
}

async function knownPlacesOf(
  run: Run,
  { id, checkpoint, options }: ImportRecord,
  session: object,
): Promise<Set<string>> {
  if (checkpoint === null)
    return run.facts.placeIds({ replacingPlaces: options.replace?.includes("places"), session });
  const kept = await run.blobs.read(knownPlacesKey(id));
  if (!kept) throw new BlobGoneError();
  return new Set(JSON.parse(new TextDecoder().decode(kept)));
}

export function createImportReader(run: Run, record: ImportRecord, session: object): ImportReader {
  let stored: Set<string> | undefined;
  const named = new Set<string>();
  async function knownPlaces() {
    stored ??= await knownPlacesOf(run, record, session);
    const places = stored;
    return {
      has(id: string): boolean {
        if (places.has(id)) named.add(id);
        return places.has(id);
      },
    };
  }

  let progress: ImportRecord["progress"] = null;
  let shownAt = run.now();
  async function* chunksOf(file: ImportFile, range?: ByteRange): AsyncIterable<Uint8Array> {
    // An inbox file's version is that of the original. Nobody but the job can write its copy.
    const version = record.source === "upload" ? (file.version ?? undefined) : undefined;
    for await (const chunk of run.blobs.stream(
      uploadKey(record.id, record.files.indexOf(file)),
      version,
      range,
    )) {
      yield chunk;
      if (run.now() - shownAt < PROGRESS_INTERVAL_MS) continue;
      shownAt = run.now();
      await updateImport(run, record.id, { progress });
    }
  }
  const inputOf = (file: ImportFile): InputFile => ({
    name: file.name,
    size: file.bytes,
    open: (range) => chunksOf(file, range),
  });

  return {
    async read(isWanted = () => true) {
      const onProgress = (done: number, total: number) => {
        progress = { step: "checking", done, total };
      };
      const options = { ...record.options, knownPlaces, onProgress };
      try {
        return await readImport(record.files.filter(isWanted).map(inputOf), options);
      } catch (error) {
        if (error instanceof IntakeError) return error;
        throw error;
      }
    },
    keepKnownPlaces: () =>
      run.blobs.write(knownPlacesKey(record.id), Buffer.from(JSON.stringify([...named]))),
  };
}
