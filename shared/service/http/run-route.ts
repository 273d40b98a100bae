import { parseAccept } from "hono/utils/accept";
import * as z from "zod";
import { describeError } from "../../ports/log.ts";
import { Problem } from "../../ports/problem.ts";
import { authenticate, authorise } from "../auth.ts";
import { type Caller, requestLimits } from "../caller.ts";
import type { Route } from "../routes/route.ts";
import type { Services } from "../services.ts";
import { handleWithinLimits } from "../write-limits.ts";
import { answerText, fitsAnswer } from "./answer-size.ts";
import { decodePathId, type RequestParts, readJsonBody, readQuery, refuseCutPath } from "./request-parts.ts";
import { type HeaderFields, jsonReply, problemReply, type Reply, toProblem } from "./responses.ts";
import { validate } from "./validation.ts";

const NO_FIELDS = z.strictObject({});

export type RouteRunner = (
  request: RequestParts,
  pathIds: Record<string, string>,
  cors: HeaderFields,
  address?: string,
) => Promise<Reply>;

/** Key, then input, then the route's own work, then one log line: the same steps for every route. */
export function routeRunner(route: Route, services: Services): RouteRunner {
  const template = `${route.method} ${route.path}`;
  const successStatus = route.status ?? 200;
  const writesOwnUser = route.ownToken && route.method !== "GET";
  const hasPathIds = route.path.includes("{");
  const { live, log } = services;

  return async (request, pathIds, cors, address) => {
    const startedAt = performance.now();
    let caller: Caller = { role: null };
    let reply: Reply;
    try {
      if (route.role) caller = await authenticate(request, services, route);
      caller.address = address;
      const ids = hasPathIds ? decodePathIds(pathIds) : pathIds;
      authorise(caller, route, ids.id);
      if (route.method !== "GET") refuseCutPath(request.url);
      const params = route.params && validate(route.params, ids);
      const query = queryOf(route, request.url);
      const { bodyBytes } = requestLimits(caller);
      const body =
        route.method === "GET"
          ? undefined
          : validate(route.body ?? NO_FIELDS, await readJsonBody(request, bodyBytes));
      const input = { params, query, body, caller };
      const answer = await (writesOwnUser
        ? handleWithinLimits(route, input, services)
        : route.handle(input, services));
      reply =
        successStatus === 204
          ? { status: 204, headers: { ...cors }, body: null }
          : (inAcceptedFormat(route, request, answer, cors, services.now()) ??
            jsonReply(answerText(answer), successStatus, cors));
    } catch (error) {
      const problem = toProblem(error);
      if (problem.status >= 500) {
        const cause = error instanceof Problem ? error.message : describeError(error);
        log.error("request failed", { route: template, status: problem.status, cause });
      }
      reply = problemReply(problem, cors);
    }
    // Reads count too: an operator who has just seen a rebuild succeed expects its model in the next answer.
    if (route.role === "admin" && caller.role === "admin") live.expire();
    const durationMs = Math.round(performance.now() - startedAt);
    log.info("request", {
      route: template,
      status: reply.status,
      role: caller.userId === undefined ? (caller.role ?? undefined) : "token",
      durationMs,
    });
    return reply;
  };
}

/** Null where the caller prefers JSON, or asks for nothing that the route has. */
function inAcceptedFormat(
  { formats }: Route,
  request: RequestParts,
  answer: unknown,
  cors: HeaderFields,
  now: number,
) {
  if (!formats) return null;
  const offered = ["application/json", ...formats.map(({ mediaType }) => mediaType)];
  const accepted = parseAccept((request.headers.get("accept") ?? "").toLowerCase());
  const preferred = accepted.find(({ type, q }) => q > 0 && offered.includes(type));
  const format = formats.find(({ mediaType }) => mediaType === preferred?.type);
  if (!format) return null;
  const text = format.write(answer, now);
  if (!fitsAnswer(text)) throw new Problem(422, "The answer would be larger than 6 MB.");
  const headers = { "content-type": `${format.mediaType}; charset=utf-8`, "cache-control": "no-store" };
  return { status: 200, headers: { ...headers, "x-content-type-options": "nosniff", ...cors }, body: text };
}

function decodePathIds(pathIds: Record<string, string>): Record<string, string> {
  return Object.fromEntries(Object.entries(pathIds).map(([name, id]) => [name, decodePathId(id, name)]));
}

function queryOf(route: Route, url: string): unknown {
  if (!route.query && !url.includes("?")) return undefined;
  return validate(route.query ?? NO_FIELDS, readQuery(url));
}
