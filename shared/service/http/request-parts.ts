import { Problem } from "../../ports/problem.ts";
import { MAX_NESTING } from "../caller.ts";

/** What a route needs of a `Request`. */
export type RequestParts = Pick<Request, "url" | "body"> & {
  headers: Pick<Headers, "get">;
  arrayBuffer(): Promise<ArrayBuffer>;
};

const utf8 = new TextDecoder("utf-8", { fatal: true });

/** The body as JSON, whatever its declared type, since `curl -d` declares a form. No body is `{}`. */
export async function readJsonBody(request: RequestParts, maxBytes: number): Promise<unknown> {
  const declaredBytes = request.headers.get("content-length");
  if (Number(declaredBytes) > maxBytes) throw tooLarge(maxBytes);
  let bytes: ArrayBuffer | Uint8Array;
  try {
    // `arrayBuffer` reads straight from the socket, while touching `body` builds a whole web stream.
    bytes = await (declaredBytes === null ? readUpTo(request.body, maxBytes) : request.arrayBuffer());
  } catch {
    throw new Problem(400, "The body was cut short.");
  }
  if (bytes.byteLength > maxBytes) throw tooLarge(maxBytes);
  if (bytes.byteLength === 0) return {};
  if (isTooDeep(new Uint8Array(bytes))) {
    throw new Problem(400, `The body is nested more than ${MAX_NESTING} levels deep.`);
  }
  try {
    return JSON.parse(utf8.decode(bytes));
  } catch (error) {
    const cause = error instanceof SyntaxError ? error.message.toWellFormed() : "it is not UTF-8";
    throw new Problem(400, `The body is not valid JSON: ${cause}.`);
  }
}

const [QUOTE, BACKSLASH, OPEN_ARRAY, CLOSE_ARRAY, OPEN_OBJECT, CLOSE_OBJECT] = Buffer.from('"\\[]{}');

/** Asked before parsing, since a body of nothing but brackets takes half a second to parse. */
function isTooDeep(json: Uint8Array): boolean {
  let depth = 0;
  let isInString = false;
  for (let at = 0; at < json.length && depth <= MAX_NESTING; at++) {
    const byte = json[at];
    if (byte === QUOTE) isInString = !isInString;
    else if (isInString) at += Number(byte === BACKSLASH);
    else if (byte === OPEN_ARRAY || byte === OPEN_OBJECT) depth++;
    else if (byte === CLOSE_ARRAY || byte === CLOSE_OBJECT) depth--;
  }
  return depth > MAX_NESTING;
}

/** Stops at the first chunk past the limit. */
async function readUpTo(body: ReadableStream<Uint8Array> | null, maxBytes: number): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  const reader = body?.getReader();
  let total = 0;
  while (reader && total <= maxBytes) {
    const { done, value } = await reader.read();
    if (done) break;
    chunks.push(value);
    total += value.byteLength;
  }
  return Buffer.concat(chunks);
}

const tooLarge = (maxBytes: number) =>
  new Problem(413, `The body is larger than the ${maxBytes / 1024} KiB that this key may send.`);

/** Each parameter's text, or an array of texts where it is repeated. */
export function readQuery(url: string): Record<string, string | string[]> {
  const start = url.indexOf("?");
  if (start < 0) return {};
  const parameters = new Map<string, string[]>();
  for (const [name, value] of new URLSearchParams(url.slice(start))) {
    const values = parameters.get(name);
    if (values) values.push(value);
    else parameters.set(name, [value]);
  }
  return Object.fromEntries(
    [...parameters].map(([name, values]) => [name, values.length === 1 ? values[0] : values]),
  );
}

const ESCAPES = /(?:~[0-9A-Fa-f]{2})+|~/g;

/**
 * API Gateway decodes percent escapes before routing, so `%2F` in an id would reach the wrong route.
 * In a path, any byte of an id may be written `~XX` instead.
 */
export function decodePathId(segment: string, field: string): string {
  try {
    return segment.replace(ESCAPES, (escapes) => decodeURIComponent(escapes.replaceAll("~", "%")));
  } catch {
    const rule = 'in a path, "~" and two hex digits stand for one byte of UTF-8; write a tilde itself as ~7E';
    throw new Problem(400, `${field}: ${rule}`, field);
  }
}

/** API Gateway drops `%3F` and all that follows it. A laptop sees the whole path, and refuses a write that AWS would misdirect. */
export function refuseCutPath(url: string): void {
  if (!/^[^?]*%3F/i.test(url)) return;
  throw new Problem(400, 'In a path, write an id\'s "?" as ~3F: API Gateway cuts the path at %3F.');
}
