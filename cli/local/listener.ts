import { once } from "node:events";
import { createServer, type Server } from "node:http";
import { getRequestListener } from "@hono/node-server";
import { Problem } from "../../shared/ports/problem.ts";
import { problemResponse } from "../../shared/service/http/responses.ts";
import { hasCode } from "./data-folder.ts";

export type Handler = (request: Request) => Response | Promise<Response>;

export interface Listener {
  url: string;
  /** Lets the requests in flight finish first, for a few seconds at most. */
  close(): Promise<void>;
}

const LOCAL_URL = /^http:\/\/(127\.0\.0\.1|\[::1\]|([a-z0-9-]+\.)*localhost)(:\d+)?\//;
const CLOSING_GRACE_MS = 3_000;
/** Longer than clients keep an idle connection, so that it is never closed just as one reuses it. */
const KEEP_ALIVE_MS = 65_000;

export const DEFAULT_PORT = 8787;
/** So that several cities can run side by side with no options. */
const DEFAULT_PORTS = Array.from({ length: 20 }, (_, offset) => DEFAULT_PORT + offset);

async function bind(server: Server, [port, ...others]: number[]): Promise<void> {
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch (error) {
    if (!hasCode(error, "EADDRINUSE", "EACCES")) throw error;
    if (others.length > 0) return bind(server, others);
    const cause = hasCode(error, "EACCES") ? "not open to this user" : "already in use";
    throw new Error(`Port ${port} is ${cause}. Choose another with --port or PORT.`);
  }
}

/**
 * Starts the requests of one turn of the event loop together. Their steps then alternate, all validations and then all
 * scorings, which keeps each step's code in the processor's caches. A lone request waits for nothing but the turn's end.
 */
function inCohorts(handle: Handler): Handler {
  let turn: Promise<void> | undefined;
  return (request) => {
    turn ??= new Promise((resume) => {
      setImmediate(() => {
        turn = undefined;
        resume();
      });
    });
    return turn.then(() => handle(request));
  };
}

/** Listens on 127.0.0.1. Port 0 takes any free one, and no port the first free one from the default up. */
export async function listen(port: number | undefined, handle: Handler): Promise<Listener> {
  // A page whose own name is made to resolve to 127.0.0.1 (DNS rebinding) still sends that name as the host.
  const guarded: Handler = (request) =>
    LOCAL_URL.test(request.url)
      ? handle(request)
      : problemResponse(new Problem(403, "The local service answers only as 127.0.0.1 or localhost."));
  const errorHandler = () => problemResponse(new Problem(400, "The request is malformed."));
  const server = createServer(
    { keepAliveTimeout: KEEP_ALIVE_MS },
    getRequestListener(inCohorts(guarded), { errorHandler }),
  );

  await bind(server, port === undefined ? DEFAULT_PORTS : [port]);
  const address = server.address();
  return {
    url: `http://127.0.0.1:${typeof address === "object" ? address?.port : port}`,
    async close() {
      const closed = once(server.close(), "close");
      const idle = setInterval(() => server.closeIdleConnections(), 20);
      const deadline = setTimeout(() => server.closeAllConnections(), CLOSING_GRACE_MS);
      await closed;
      clearInterval(idle);
      clearTimeout(deadline);
    },
  };
}
