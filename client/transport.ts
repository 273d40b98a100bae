import type { HttpMethod } from "./types.ts";

/** A refusal or a failure, with the service's own explanation as its message. */
export class PlacewiseError extends Error {
  override name = "PlacewiseError";
  /** 0 where no answer came. */
  readonly status: number;
  /** The request field at fault, where there is one. */
  readonly field: string | undefined;
  /** After a 429 or a 503, how long the service asked to be left alone. */
  readonly retryAfterSeconds: number | undefined;

  constructor(
    status: number,
    message: string,
    details: { field?: string; retryAfterSeconds?: number; cause?: unknown } = {},
  ) {
    super(message, { cause: details.cause });
    this.status = status;
    this.field = details.field;
    this.retryAfterSeconds = details.retryAfterSeconds;
  }
}

export interface ClientOptions {
  /** The city's address, such as `http://127.0.0.1:8787`. */
  url: string;
  /** A key or a token. */
  key?: string;
  /** Further tries after a 429, a 503 or a lost connection; 4 unless given. */
  retries?: number;
  /** The wait before the first retry, which doubles each time; 250 unless given. */
  retryDelayMs?: number;
  /** Cancels all of this client's calls. */
  signal?: AbortSignal;
  fetch?(url: string, init: RequestInit): Response | Promise<Response>;
}

export interface RequestOptions {
  query?: object;
  body?: unknown;
  /** A media type other than JSON. The answer is then its text. */
  accept?: string;
}

/** An id as a path segment. Percent escapes won't do: API Gateway decodes them before routing. */
export function encodeId(id: unknown): string {
  if (typeof id !== "string" || id === "")
    throw new PlacewiseError(400, "An id must be a string, and not empty.");
  const hex = (character: string) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
  try {
    return encodeURIComponent(id)
      .replace(/[.!~*'()]/g, hex)
      .replaceAll("%", "~");
  } catch (cause) {
    throw new PlacewiseError(400, "An id must be valid Unicode, with no lone surrogate.", { cause });
  }
}

function queryValues(name: string, value: unknown): unknown[] {
  if (value === undefined || value === null) return [];
  if (name === "awayFrom" && Array.isArray(value)) return value.flatMap((each) => queryValues("near", each));
  if (Array.isArray(value)) return name === "bbox" || value.length === 0 ? [value.join(",")] : value;
  if (typeof value !== "object") return [value];
  if (name === "where") return [JSON.stringify(value)];
  const circle = ["lat", "lon", "radiusMeters"].map((part) => Reflect.get(value, part));
  return [circle.filter((part) => part !== undefined).join(",")];
}

/** Lists repeat their parameter, a circle and `bbox` are numbers with commas between, and `where` is JSON. */
function queryString(query: object = {}): string {
  const parameters = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    for (const each of queryValues(name, value)) parameters.append(name, String(each));
  }
  const text = parameters.toString();
  return text === "" ? "" : `?${text}`;
}

const LONGEST_WAIT_MS = 10_000;

function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const end = () => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", end);
      resolve();
    };
    const timer = setTimeout(end, Math.min(ms, LONGEST_WAIT_MS));
    signal?.addEventListener("abort", end);
  });
}

function refusal({ status, statusText, headers }: Response, text: string): PlacewiseError {
  let problem: { detail?: string; message?: string; field?: string } | null = null;
  try {
    problem = JSON.parse(text);
  } catch {
    // A proxy may answer in HTML. The status says enough.
  }
  const message =
    problem?.detail ?? problem?.message ?? `The service answered ${status} ${statusText}`.trim();
  const retryAfterSeconds = Number(headers.get("retry-after")) || undefined;
  return new PlacewiseError(status, message, { field: problem?.field, retryAfterSeconds });
}

/** These make something new each time, so they aren't repeated when only the answer may have been lost. */
const CREATING_PATHS = ["/v1/keys", "/v1/guests", "/v1/imports", "/v1/exports", "/v1/experiments"];

export function createTransport(options: ClientOptions) {
  const {
    key,
    signal,
    retries = 4,
    retryDelayMs = 250,
    fetch: send = (url, init) => fetch(url, init),
  } = options;
  const base = options.url.replace(/\/+$/, "");

  return async function request<Answer = unknown>(
    method: HttpMethod,
    path: string,
    { query, body, accept }: RequestOptions = {},
  ): Promise<Answer> {
    const headers: Record<string, string> = key ? { authorization: `Bearer ${key}` } : {};
    if (body !== undefined) headers["content-type"] = "application/json";
    if (accept) headers.accept = accept;
    // A browser then finishes sending feedback after its page has closed.
    const keepalive = path === "/v1/feedback";
    const init = { method, headers, signal, keepalive, body: JSON.stringify(body) };
    const mayRepeat = method !== "POST" || !CREATING_PATHS.includes(path);

    for (let attempt = 0; ; attempt++) {
      signal?.throwIfAborted();
      // Jitter keeps clients that were throttled together from coming back together.
      const backoffMs = retryDelayMs * 2 ** attempt * (0.5 + Math.random());
      let response: Response;
      let text: string;
      try {
        response = await send(base + path + queryString(query), init);
        text = await response.text();
      } catch (cause) {
        signal?.throwIfAborted();
        if (attempt >= retries || !mayRepeat) throw new PlacewiseError(0, `Can't reach ${base}.`, { cause });
        await pause(backoffMs, signal);
        continue;
      }
      if (response.ok) return accept ? (text as Answer) : parseAnswer(response, text, base);
      const error = refusal(response, text);
      const askedMs = 1_000 * (error.retryAfterSeconds ?? 0);
      if (attempt >= retries || ![429, 503].includes(error.status) || askedMs > LONGEST_WAIT_MS) throw error;
      await pause(Math.max(backoffMs, askedMs), signal);
    }
  };
}

function parseAnswer({ status }: Response, text: string, base: string) {
  try {
    return text === "" ? undefined : JSON.parse(text);
  } catch (cause) {
    throw new PlacewiseError(status, `${base} didn't answer in JSON. Is it a Placewise city?`, { cause });
  }
}
