import { QueryError } from "../../engine/errors.ts";
import { cachedPer } from "../../math/cached.ts";
import { Problem, type ProblemStatus, RateLimitProblem, StoreUnavailableError } from "../../ports/problem.ts";

/** Plain objects, not `Headers`: @hono/node-server writes those to the socket as they are. */
export type HeaderFields = Record<string, string>;

/** A route's answer. Lambda's handler returns it as it is, since making a first `Response` takes a cold start 20 ms. */
export interface Reply {
  status: number;
  headers: HeaderFields;
  body: string | null;
}

export const toResponse = ({ status, headers, body }: Reply): Response =>
  new Response(body, { status, headers });

const TITLES: Record<ProblemStatus, string> = {
  400: "Bad Request",
  401: "Unauthorized",
  403: "Forbidden",
  404: "Not Found",
  405: "Method Not Allowed",
  409: "Conflict",
  413: "Content Too Large",
  415: "Unsupported Media Type",
  422: "Unprocessable Content",
  429: "Too Many Requests",
  500: "Internal Server Error",
  503: "Service Unavailable",
};

const jsonHeadersWith = cachedPer((cors: HeaderFields) => ({
  "content-type": "application/json",
  "cache-control": "no-store",
  ...cors,
}));

export const jsonReply = (body: string, status: number, cors: HeaderFields): Reply => ({
  status,
  headers: jsonHeadersWith(cors),
  body,
});

/** The one place where errors become answers. Only messages written for the caller get out. */
export function toProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof QueryError) return new Problem(400, error.message, error.field);
  if (error instanceof StoreUnavailableError) {
    return new Problem(503, "The city's storage is not answering. Try again shortly.");
  }
  return new Problem(500, "The service failed. Its log has the cause.");
}

/** RFC 9457, with the extension `field`. */
export function problemReply(problem: Problem, extra: HeaderFields = {}): Reply {
  const { status, message, field } = problem;
  const headers: HeaderFields = {
    "content-type": "application/problem+json",
    "cache-control": "no-store",
    "x-content-type-options": "nosniff",
    ...extra,
  };
  if (status === 401) headers["www-authenticate"] = "Bearer";
  if (status === 429 || status === 503) {
    headers["retry-after"] = String(problem instanceof RateLimitProblem ? problem.retryAfterSeconds : 1);
    // Browsers hide all but a few headers from a page of another origin.
    if (headers["access-control-allow-origin"]) headers["access-control-expose-headers"] = "retry-after";
  }
  const body = { type: "about:blank", title: TITLES[status], status, detail: message, field };
  return { status, headers, body: JSON.stringify(body) };
}

export const problemResponse = (problem: Problem, extra?: HeaderFields): Response =>
  toResponse(problemReply(problem, extra));

const ANY_ORIGIN = { "access-control-allow-origin": "*" };
export const OTHER_ORIGIN = { vary: "origin" };

/** Any origin is safe to allow: keys go in a header, not a cookie, so one page can't use another's key. */
export function corsPolicy(allowedOrigins: readonly string[] = ["*"]): (request: Request) => HeaderFields {
  if (allowedOrigins.includes("*")) return () => ANY_ORIGIN;
  return (request) => {
    const origin = request.headers.get("origin");
    if (origin === null || !allowedOrigins.includes(origin)) return OTHER_ORIGIN;
    return { ...OTHER_ORIGIN, "access-control-allow-origin": origin };
  };
}

export function preflightResponse(methods: string, cors: HeaderFields, moreHeaders: string[] = []): Response {
  const headers = {
    ...cors,
    "access-control-allow-methods": methods,
    "access-control-allow-headers": ["authorization", "content-type", ...moreHeaders].join(", "),
    "access-control-max-age": "7200",
  };
  return new Response(null, { status: 204, headers });
}
