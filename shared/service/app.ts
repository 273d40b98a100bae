import { Hono } from "hono";
import { describeError } from "../ports/log.ts";
import { Problem } from "../ports/problem.ts";
import { type ConsoleAssets, consoleResponse } from "./console-assets.ts";
import {
  corsPolicy,
  jsonReply,
  preflightResponse,
  problemResponse,
  toProblem,
  toResponse,
} from "./http/responses.ts";
import { type RouteRunner, routeRunner } from "./http/run-route.ts";
import { openApiDocument } from "./openapi.ts";
import { ROUTES } from "./routes/index.ts";
import type { Services } from "./services.ts";

export interface AppOptions {
  /** Without them there is no page at `/`. */
  consoleAssets?: ConsoleAssets;
  /** The web pages that may call the API; any, unless given. */
  allowedOrigins?: readonly string[];
  /** The web pages that may call `/mcp`; only those on this machine, unless given. */
  mcpOrigins?: readonly string[];
  /** The caller's IP address, from what the adapter passes beside a request. Guests are rationed by it. */
  addressOf?(env: unknown): string;
}

/** The one app that Lambda and the local runner both serve. */
export function createApp(
  services: Services,
  { consoleAssets, allowedOrigins, mcpOrigins, addressOf }: AppOptions = {},
): Hono {
  const app = new Hono();
  const corsFor = corsPolicy(allowedOrigins);

  // One handler a path and no middleware, so that Hono calls it directly rather than composing a chain.
  for (const [path, runners] of runnersByPath(services)) {
    const allow = [...runners.keys()].join(", ");
    app.all(path.replaceAll(/\{(\w+)\}/g, ":$1"), ({ req, env }) => {
      const cors = corsFor(req.raw);
      const run = runners.get(req.method === "HEAD" ? "GET" : req.method);
      if (run) return run(req.raw, req.param(), cors, addressOf?.(env)).then<Response, never>(toResponse);
      if (req.method === "OPTIONS") return preflightResponse(allow, cors);
      return problemResponse(new Problem(405, `${path} takes ${allow}.`), { ...cors, allow });
    });
  }

  // Loaded on demand, so that other requests' cold starts don't pay for the protocol's library.
  app.all("/mcp", async ({ req, env }) => {
    const { answerMcp } = await import("./mcp/http.ts");
    return answerMcp(req.raw, services, {
      cors: corsFor(req.raw),
      origins: mcpOrigins,
      address: addressOf?.(env),
    });
  });

  let description: string | undefined;
  app.get("/openapi.json", ({ req }) => {
    description ??= JSON.stringify(openApiDocument(ROUTES, services.city));
    return toResponse(jsonReply(description, 200, corsFor(req.raw)));
  });

  app.get("/", ({ req }) => consoleResponse(consoleAssets, "index.html", req.raw));
  app.get("/assets/:name", ({ req }) => consoleResponse(consoleAssets, req.param("name"), req.raw));

  app.notFound(({ req }) => {
    const detail = 'No such route; /openapi.json lists them. In a path, write an id\'s "/" as ~2F.';
    return problemResponse(new Problem(404, detail), corsFor(req.raw));
  });
  app.onError((error, { req }) => {
    if (!(error instanceof Problem)) services.log.error("request failed", { cause: describeError(error) });
    return problemResponse(toProblem(error), corsFor(req.raw));
  });
  return app;
}

function runnersByPath(services: Services): Map<string, Map<string, RouteRunner>> {
  const byPath = new Map<string, Map<string, RouteRunner>>();
  for (const route of ROUTES) {
    const byMethod = byPath.get(route.path) ?? new Map<string, RouteRunner>();
    byPath.set(route.path, byMethod.set(route.method, routeRunner(route, services)));
  }
  return byPath;
}
