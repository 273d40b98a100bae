import * as z from "zod";
import {
  type ColumnName,
  columnsOf,
  EVENT_KINDS,
  type EventColumn,
  type EventKind,
  eventFrom,
  type UserEvent,
} from "../../domain/event.ts";
import { columnCheck } from "../../domain/schemas.ts";
import type { FactStore } from "../../ports/fact-store.ts";
import type { Caller } from "../caller.ts";
import { namingUsers, readVisiblePlace } from "./fact-checks.ts";
import { id, idParams, time } from "./fields.ts";
import { route } from "./route.ts";

const placeParams = z.strictObject({ id, placeId: id });
const userWrite = { role: "server", ownToken: true, status: 204 } as const;

/** Outside these years a time is an unset date, such as Go's year 1, or one whose unit was mistaken. */
const eventTime = time.refine(
  (milliseconds) => milliseconds >= Date.UTC(1900, 0) && milliseconds < Date.UTC(2200, 0),
  "must be in the years 1900 to 2199",
);

type Field<Kind extends EventKind> = ColumnName<Kind, "files" | "store"> & keyof UserEvent<Kind>;
type OptionalField<Kind extends EventKind> = {
  [Name in Field<Kind>]: Name extends "time" ? never : null extends UserEvent<Kind>[Name] ? Name : never;
}[Field<Kind>];

/** An event's own fields, as a caller sends them. */
type Sent<Kind extends EventKind> = {
  [Name in Exclude<Field<Kind>, OptionalField<Kind>>]: Name extends "time" ? string : UserEvent<Kind>[Name];
} & { [Name in OptionalField<Kind>]?: UserEvent<Kind>[Name] };

type Body = Record<string, unknown>;

function fieldOf(column: EventColumn): z.ZodType {
  const check = columnCheck(column, eventTime);
  let field: z.ZodType = column.required || column.type !== "number" ? check : check.nullish();
  if (check instanceof z.ZodString) field = check.trim().min(1, "must not be empty");
  return column.description ? field.describe(column.description) : field;
}

/** The schema is made from the table at run time, and `Input` says the same to the compiler. */
function bodyOf<Input>(kind: EventKind, otherFields: z.ZodRawShape = {}): z.ZodType<Body, Input> {
  const fields = columnsOf(kind).flatMap(([name, column]) => (column.only ? [] : [[name, fieldOf(column)]]));
  const schema: z.ZodType<Body> = z.strictObject({ ...otherFields, ...Object.fromEntries(fields) });
  return schema as z.ZodType<Body, Input>;
}

async function store<Kind extends EventKind>(
  kind: Kind,
  { id, placeId, body, caller }: { id: string; placeId: string; body: Body; caller: Caller },
  facts: FactStore,
): Promise<void> {
  await readVisiblePlace(facts, placeId, caller, "placeId");
  const event = eventFrom(kind, placeId, (name) => body[name]);
  // Loaded only for a kind that needs it, which spares most cold starts the lexicon.
  const completed = EVENT_KINDS[kind].complete?.(event, (await import("../../intake/sentiment.ts")).scoreTip);
  await namingUsers({ id }, facts.putEvent(kind, id, completed ?? event));
}

/** For a kind of which a user has any number at a place. */
const postRoute = <Kind extends EventKind, Name extends string>(kind: Kind, name: Name, summary: string) =>
  route({
    name,
    method: "POST",
    path: `/v1/users/{id}/${kind}`,
    summary,
    ...userWrite,
    params: idParams,
    body: bodyOf<Sent<Kind> & { placeId: string }>(kind, { placeId: id }),
    handle: ({ params: { id }, body, caller }, { facts }) =>
      store(kind, { id, placeId: String(body.placeId), body, caller }, facts),
  });

/** For a kind of which a user has one at a place. */
const putRoute = <Kind extends EventKind, Name extends string>(kind: Kind, name: Name, summary: string) =>
  route({
    name,
    method: "PUT",
    path: `/v1/users/{id}/${kind}/{placeId}`,
    summary,
    ...userWrite,
    params: placeParams,
    body: bodyOf<Sent<Kind>>(kind),
    handle: ({ params, body, caller }, { facts }) => store(kind, { ...params, body, caller }, facts),
  });

const deleteRoute = <Kind extends EventKind, Name extends string>(kind: Kind, name: Name, summary: string) =>
  route({
    name,
    method: "DELETE",
    path: `/v1/users/{id}/${kind}/{placeId}`,
    summary,
    ...userWrite,
    params: placeParams,
    handle: ({ params: { id, placeId } }, { facts }) =>
      namingUsers({ id }, facts.deleteEvents(kind, id, placeId)),
  });

const ROUTES_BY_KIND = {
  ratings: [
    putRoute("ratings", "putRating", "Rate a place from 1 to 5; a first write creates the user"),
    deleteRoute("ratings", "deleteRating", "Remove a user's rating of a place"),
  ],
  visits: [
    postRoute("visits", "addVisit", "Record a visit; the same place and time count once"),
    deleteRoute("visits", "deleteVisits", "Remove all of a user's visits to a place"),
  ],
  tips: [
    postRoute("tips", "addTip", "Record a tip; it replaces one of the same place and time"),
    deleteRoute("tips", "deleteTips", "Remove all of a user's tips on a place"),
  ],
} satisfies Record<EventKind, unknown>;

export const userEventRoutes = Object.values(ROUTES_BY_KIND).flat();
