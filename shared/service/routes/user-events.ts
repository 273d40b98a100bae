import * as z from "zod";
import {
  type ColumnName,
  columnsOf,
  EVENT_KIND_NAMES,
  EVENT_KINDS,
  type EventColumn,
  type EventKind,
  eventFrom,
  eventsOf,
  isTimed,
  type SingularOf,
  type UserEvent,
  type UserEvents,
  valueIn,
} from "../../domain/event.ts";
import { columnCheck } from "../../domain/schemas.ts";
import type { FactStore } from "../../ports/fact-store.ts";
import type { Caller } from "../caller.ts";
import { isFull } from "../write-limits.ts";
import { namingUsers, readVisiblePlace } from "./fact-checks.ts";
import { id, idParams, isoTime, time, toIsoTime } from "./fields.ts";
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

const apiColumnsOf = (kind: EventKind) => columnsOf(kind).filter(([, { only }]) => !only);

function fieldOf(column: EventColumn): z.ZodType {
  const check = columnCheck(column, eventTime);
  let field: z.ZodType = column.required || column.type !== "number" ? check : check.nullish();
  if (check instanceof z.ZodString) field = check.trim().min(1, "must not be empty");
  return column.description ? field.describe(column.description) : field;
}

/** The schema is made from the table at run time, and `Input` says the same to the compiler. */
function bodyOf<Input>(kind: EventKind, otherFields: z.ZodRawShape = {}): z.ZodType<Body, Input> {
  const fields = apiColumnsOf(kind).map(([name, column]) => [name, fieldOf(column)]);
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
    async handle({ params: { id, placeId }, caller }, { facts }) {
      // A deletion stores a marker and is never refused, so a full user's needs something to delete.
      const held = isFull(caller) && caller.profile && eventsOf(kind, caller.profile);
      if (held && !held.some((event) => event.placeId === placeId)) return;
      await namingUsers({ id }, facts.deleteEvents(kind, id, placeId));
    },
  });

/** `addVisit` and `deleteVisits` for a kind with times; `putRating` and `deleteRating` for one without. */
function routesOf(kind: EventKind) {
  const { singular, summary } = EVENT_KINDS[kind];
  const [One, All] = [singular, kind].map((word) => word[0].toUpperCase() + word.slice(1));
  return isTimed(kind)
    ? [
        postRoute(kind, `add${One}`, summary),
        deleteRoute(kind, `delete${All}`, `Remove all of a user's ${kind} at a place`),
      ]
    : [
        putRoute(kind, `put${One}`, summary),
        deleteRoute(kind, `delete${One}`, `Remove a user's ${singular} of a place`),
      ];
}

/** What `routesOf` gives, with the exact names and bodies from which the client's types follow. */
type RouteOf<Kind extends EventKind> = Kind extends unknown
  ? "time" extends keyof UserEvent<Kind>
    ? ReturnType<
        | typeof postRoute<Kind, `add${Capitalize<SingularOf<Kind>>}`>
        | typeof deleteRoute<Kind, `delete${Capitalize<Kind>}`>
      >
    : ReturnType<
        | typeof putRoute<Kind, `put${Capitalize<SingularOf<Kind>>}`>
        | typeof deleteRoute<Kind, `delete${Capitalize<SingularOf<Kind>>}`>
      >
  : never;

export const userEventRoutes = EVENT_KIND_NAMES.flatMap((kind): unknown[] =>
  routesOf(kind),
) as RouteOf<EventKind>[];

/** A user is shown with a list of each kind's events, except for these two, which go by place id. */
type ListedKind = Exclude<EventKind, "visits" | "ratings">;
const LISTED_KINDS = EVENT_KIND_NAMES.filter((kind) => kind !== "visits" && kind !== "ratings");

type ShownEvent<Kind extends EventKind> = { placeId: string } & {
  [Name in Field<Kind>]: Name extends "time" ? string | null : UserEvent<Kind>[Name];
};
type EventLists = { [Kind in ListedKind]: ShownEvent<Kind>[] };

function shownField(column: EventColumn): z.ZodType {
  const field = { time: isoTime, text: z.string(), number: z.number() }[column.type];
  const shown = column.required || column.fallback !== undefined ? field : field.nullable();
  return column.description ? shown.describe(column.description) : shown;
}

export const eventListFields = Object.fromEntries(
  LISTED_KINDS.map((kind): [string, z.ZodType] => {
    const fields = apiColumnsOf(kind).map(([name, column]) => [name, shownField(column)]);
    return [kind, z.array(z.object({ placeId: z.string(), ...Object.fromEntries(fields) }))];
  }),
) as { [Kind in ListedKind]: z.ZodType<EventLists[Kind]> };

function shownEvent(kind: EventKind, event: UserEvent) {
  const values = apiColumnsOf(kind).map(([name, { type }]) => {
    const value = valueIn(event, name);
    return [name, type === "time" && value !== null ? toIsoTime(Number(value)) : value];
  });
  return { placeId: event.placeId, ...Object.fromEntries(values) };
}

export const eventListsOf = (user: UserEvents) =>
  Object.fromEntries(
    LISTED_KINDS.map((kind) => [kind, eventsOf(kind, user).map((event) => shownEvent(kind, event))]),
  ) as EventLists;
