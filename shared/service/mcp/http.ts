/** `/mcp`: the protocol's Streamable HTTP transport, with no sessions, so that any instance can answer any request. */
import {
  createMcpHandler,
  localhostAllowedOrigins,
  validateOriginHeader,
} from "@modelcontextprotocol/server";
import { describeError } from "../../ports/log.ts";
import { Problem } from "../../ports/problem.ts";
import { authenticate } from "../auth.ts";
import { type Caller, requestLimits } from "../caller.ts";
import { readJsonBody } from "../http/request-parts.ts";
import { type HeaderFields, preflightResponse, problemResponse, toProblem } from "../http/responses.ts";
import type { Services } from "../services.ts";
import { MCP_HEADERS } from "./headers.ts";
import { mcpServer } from "./server.ts";

const ROUTE = "POST /mcp";

export interface McpRequestOptions {
  cors: HeaderFields;
  /** The web pages that may call it. Unless given, only those on this machine. */
  origins?: readonly string[];
  address?: string;
}

/** The protocol asks for this check. Programs other than browsers send no origin. */
function checkOrigin({ headers }: Request, origins: readonly string[] | undefined): void {
  const origin = headers.get("origin");
  if (origin === null) return;
  const isAllowed = origins
    ? origins.includes("*") || origins.includes(origin)
    : validateOriginHeader(origin, localhostAllowedOrigins()).ok;
  if (!isAllowed) throw new Problem(403, "Pages of this origin may not call /mcp.");
}

async function exchange(request: Request, caller: Caller, services: Services, cors: HeaderFields) {
  const parsedBody = await readJsonBody(request, requestLimits(caller).bodyBytes);
  // A batch would pass the throttle as one request. The protocol dropped batches in June 2025.
  if (Array.isArray(parsedBody)) throw new Problem(400, "Send one JSON-RPC message in each request.");
  // The tools never change, and a subscription's stream would never end.
  const handler = createMcpHandler(() => mcpServer(services, caller), {
    maxSubscriptions: 0,
    keepAliveMs: 0,
  });
  const { url, method, headers } = request;
  const answer = await handler.fetch(new Request(url, { method, headers }), { parsedBody });
  // An older client gets an event stream of one event. An HTTP API can't stream, so it is read to its end here.
  const text = await answer.text();
  const type = answer.headers.get("content-type");
  return new Response(text || null, {
    status: answer.status,
    headers: { ...(type && { "content-type": type }), "cache-control": "no-store", ...cors },
  });
}

export async function answerMcp(
  request: Request,
  services: Services,
  { cors, origins, address }: McpRequestOptions,
): Promise<Response> {
  const startedAt = performance.now();
  let caller: Caller = { role: null };
  let response: Response;
  try {
    checkOrigin(request, origins);
    if (request.method === "OPTIONS") return preflightResponse("POST", cors, MCP_HEADERS);
    // Older clients try a GET for a stream of notifications, and take a 405 to mean that there is none.
    if (request.method !== "POST")
      return problemResponse(new Problem(405, "/mcp takes POST."), { ...cors, allow: "POST" });
    caller = { ...(await authenticate(request, services)), address };
    response = await exchange(request, caller, services, cors);
  } catch (error) {
    const problem = toProblem(error);
    if (problem.status >= 500)
      services.log.error("request failed", {
        route: ROUTE,
        status: problem.status,
        cause: describeError(error),
      });
    response = problemResponse(problem, cors);
  }
  services.log.info("request", {
    route: ROUTE,
    status: response.status,
    role: caller.userId === undefined ? (caller.role ?? undefined) : "token",
    durationMs: Math.round(performance.now() - startedAt),
  });
  return response;
}
