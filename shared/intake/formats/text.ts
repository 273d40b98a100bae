import { assertAtMost, FILE_LIMITS, type InputFile, IntakeError, quote, ROW_LIMIT } from "../input-file.ts";

interface Bytes extends Pick<InputFile, "name"> {
  open(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

/** Bounds the work and memory of one step, however large the chunks that a file comes in. */
const PIECE_BYTES = 64 * 1024;

function strictDecoder(file: Bytes, encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    const known = "utf-8, utf-16le, latin1, windows-1253 or shift_jis";
    throw new IntakeError(file.name, `--encoding ${quote(encoding)} is unknown; try ${known}`);
  }
}

async function* decode(file: Bytes, encoding: string): AsyncGenerator<string> {
  const decoder = strictDecoder(file, encoding);
  const textOf = (bytes?: Uint8Array): string => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch {
      throw new IntakeError(
        file.name,
        `is not valid ${decoder.encoding} text. Save it as UTF-8, or name its encoding with --encoding ` +
          "(such as latin1, windows-1253 or, for Excel's Unicode text, utf-16le). A workbook must end in .xlsx, and gzip in .gz",
      );
    }
  };
  for await (const chunk of file.open()) {
    for (let start = 0; start < chunk.length; start += PIECE_BYTES) {
      yield textOf(chunk.subarray(start, start + PIECE_BYTES));
    }
  }
  yield textOf();
}

/** A file's text in pieces, with every kind of line end as "\n". */
export async function* textPieces(file: Bytes, encoding = "utf-8"): AsyncGenerator<string> {
  let afterReturn = false;
  for await (const piece of decode(file, encoding)) {
    if (piece === "") continue;
    const text = afterReturn && piece.startsWith("\n") ? piece.slice(1) : piece;
    afterReturn = piece.endsWith("\r");
    yield text.replace(/\r\n?/g, "\n");
  }
}

/** A file's lines, in batches. */
export async function* lineBatches(
  fileName: string,
  pieces: AsyncIterable<string>,
): AsyncGenerator<string[]> {
  let unfinished = "";
  let line = 1;
  for await (const piece of pieces) {
    const lines = piece.split("\n");
    lines[0] = unfinished + lines[0];
    assertAtMost(fileName, lines[0].length, FILE_LIMITS.rowLength, ROW_LIMIT, line);
    unfinished = lines.pop() ?? "";
    line += lines.length;
    if (lines.length > 0) yield lines;
  }
  if (unfinished !== "") yield [unfinished];
}

/**
 * Gives a function to call with whether each line holds a row. It returns that, and throws after too many blank lines.
 * No other limit counts those, yet a few megabytes of gzip hold billions of them.
 */
export function blankLineCounter(fileName: string): (isFilled: boolean, line?: number) => boolean {
  let surplus = 0;
  return (isFilled, line) => {
    surplus += isFilled ? -1 : 1;
    const limit = "a file may have at most N more blank lines than rows";
    assertAtMost(fileName, surplus, FILE_LIMITS.blankLines, limit, line);
    return isFilled;
  };
}

/** Looks at the start of a stream without using it up. */
export async function peek<T>(
  stream: AsyncGenerator<T>,
  isEnough: (head: T[]) => boolean,
): Promise<{ head: T[]; whole: AsyncGenerator<T> }> {
  const head: T[] = [];
  while (!isEnough(head)) {
    const next = await stream.next();
    if (next.done) break;
    head.push(next.value);
  }
  async function* whole(): AsyncGenerator<T> {
    yield* head;
    yield* stream;
  }
  return { head, whole: whole() };
}
