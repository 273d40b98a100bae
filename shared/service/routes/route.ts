import type * as z from "zod";
import type { Role } from "../../domain/role.ts";
import type { Caller } from "../caller.ts";
import type { Services } from "../services.ts";

export interface RouteInput<Params, Query, Body> {
  params: Params;
  query: Query;
  body: Body;
  caller: Caller;
}

/** One entry of the route table, from which routing, key checks, validation and the OpenAPI document follow. */
export interface Route<Params = unknown, Query = unknown, Body = unknown, Answer = unknown> {
  /** The OpenAPI operation id. */
  name: string;
  method: "GET" | "POST" | "PUT" | "PATCH" | "DELETE";
  /** As in OpenAPI: `/v1/users/{id}`. */
  path: string;
  summary: string;
  /** The lowest role that may call it; null for no key. */
  role: Role | null;
  /** Also lets in the token of the user whom the path's `{id}` names. */
  ownToken?: boolean;
  /** Path parameters arrive with their `~XX` escapes decoded. */
  params?: z.ZodType<Params>;
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** 200 unless given. */
  status?: 200 | 201 | 202 | 204;
  /** Describes the answer; absent for a 204. */
  answer?: z.ZodType<Answer>;
  /** Other forms of the answer, which `Accept` may ask for. */
  formats?: readonly { mediaType: string; write(answer: NoInfer<Answer>, now: number): string }[];
  /** For `ownToken` writes: the values that this one adds to the user, or null if it only removes. Unless given, its input. */
  addedEntries?(input: RouteInput<Params, Query, Body>): unknown[] | null;
  handle(
    input: RouteInput<Params, Query, Body>,
    services: Services,
  ): NoInfer<Answer> | Promise<NoInfer<Answer>>;
}

/** Keeps the name, the path and the body as sent in the route's type, from which the client's types follow. */
export function route<Name extends string, Path extends string, Params, Query, Body, Sent, Answer = void>(
  definition: Route<Params, Query, Body, Answer> & RouteSignature<Name, Path, Sent>,
): Route<Params, Query, Body, Answer> & RouteSignature<Name, Path, Sent> {
  return definition;
}

export interface RouteSignature<Name, Path, Sent> {
  name: Name;
  path: Path;
  body?: z.ZodType<unknown, Sent>;
}
