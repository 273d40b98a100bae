import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { Unzip, UnzipInflate } from "fflate";
import { damaged, FILE_LIMITS, type InputFile, IntakeError } from "../input-file.ts";

// Sizes are counted as the bytes come out, since an archive may misstate them.

/** Deflate expands at most about a thousandfold, so one step makes at most 16 MB. */
const STEP_BYTES = 16 * 1024;
const MOST_ENTRIES = 10_000;

export function tooLarge(file: InputFile, maxBytes: number): IntakeError {
  const size = maxBytes >= 1024 ** 3 ? `${maxBytes / 1024 ** 3} GB` : `${maxBytes / 1024 ** 2} MB`;
  return new IntakeError(file.name, `a file of this format may have at most ${size}, unpacked; split it`);
}

/** Runs a parser, and turns its error into one that names the file. */
export async function parsing<T>(file: InputFile, format: string, parse: () => T | Promise<T>): Promise<T> {
  try {
    return await parse();
  } catch (error) {
    if (error instanceof IntakeError) throw error;
    const cause = String(error instanceof Error ? error.message : error);
    throw damaged(file.name, format, cause.replace(/\p{Cc}.*/su, ""));
  }
}

/** A file's bytes. Throws once they pass `maxBytes`. */
export async function* bytesUpTo(
  maxBytes: number,
  file: InputFile,
  chunks = file.open(),
): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw tooLarge(file, maxBytes);
    yield chunk;
  }
}

export function gunzipped(file: InputFile): InputFile {
  async function* open(): AsyncGenerator<Uint8Array> {
    try {
      const unpacked = pipeline(Readable.from(file.open()), createGunzip(), () => {});
      yield* bytesUpTo(FILE_LIMITS.fileBytes, file, unpacked);
    } catch (error) {
      const isOfGzip = error instanceof Error && "code" in error && String(error.code).startsWith("Z_");
      throw isOfGzip ? damaged(file.name, "gzip", error.message) : error;
    }
  }
  return { ...file, open };
}

/** By name, the bytes of a zip's entries whose names match. Throws once they pass `maxBytes` together. */
export async function unzipped(
  file: InputFile,
  format: string,
  names: RegExp,
  maxBytes: number,
): Promise<Map<string, Uint8Array[]>> {
  const entries = new Map<string, Uint8Array[]>();
  let bytes = 0;
  let failure: Error | null = null;
  const unzip = new Unzip((entry) => {
    if (!names.test(entry.name)) return;
    const chunks: Uint8Array[] = [];
    if (entries.set(entry.name, chunks).size > MOST_ENTRIES) failure ??= new Error("it holds too many files");
    entry.ondata = (error, chunk) => {
      failure ??= error;
      if (error) return;
      bytes += chunk.length;
      chunks.push(chunk);
    };
    entry.start();
  });
  unzip.register(UnzipInflate);
  function push(chunk: Uint8Array, isLast = false): void {
    for (let at = 0; at < chunk.length || (isLast && at === 0); at += STEP_BYTES) {
      unzip.push(chunk.subarray(at, at + STEP_BYTES), isLast);
      if (failure) throw failure;
      if (bytes > maxBytes) throw tooLarge(file, maxBytes);
    }
  }
  for await (const chunk of bytesUpTo(FILE_LIMITS.workbookBytes, file))
    await parsing(file, format, () => push(chunk));
  await parsing(file, format, () => push(new Uint8Array(), true));
  return entries;
}
