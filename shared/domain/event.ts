import { FACT_LIMITS } from "./limits.ts";
import { DAY_MS } from "./time-zone.ts";

/**
 * What users do at places. `EVENT_KINDS` has an entry for each kind, from which profiles, storage, import, export,
 * the routes and OpenAPI follow. Times are milliseconds since 1970.
 */

export interface Visit {
  placeId: string;
  time: number | null;
  /** With a time, one visit then and the others at times unknown. */
  count: number;
}

export interface Tip {
  placeId: string;
  text: string;
  time: number | null;
  /** From -1 to 1; null where the text could not be judged. */
  polarity: number | null;
  /** How many words the polarity rests on, which weighs it among the user's tips on the place; null where the user gave it. */
  judgedWords: number | null;
}

export interface Rating {
  placeId: string;
  rating: number;
}

/** One user's visits to one place. */
export interface Visits {
  /** Distinct and ascending. */
  times: number[];
  /** Visits that came without a time. */
  untimed: number;
}

/** Each kind's single event, and how a profile holds all of a user's. A kind's name is also its file's. */
export interface EventTypes {
  visits: { one: Visit; all: Map<string, Visits> };
  tips: { one: Tip; all: Tip[] };
  ratings: { one: Rating; all: Map<string, number> };
  /** The ids of the places that the user is not interested in. */
  dismissed: { one: object; all: string[] };
}

export type EventKind = keyof EventTypes;
export type UserEvent<Kind extends EventKind = EventKind> = EventTypes[Kind]["one"] & { placeId: string };
export type UserEvents = { [Kind in EventKind]: EventTypes[Kind]["all"] };

type Unchanging<All> = All extends Map<infer Key, infer Value> ? ReadonlyMap<Key, Value> : All;
export type UserEventsView = { [Kind in EventKind]: Unchanging<UserEvents[Kind]> };

export type EventColumn = (
  | { type: "time" }
  | { type: "text"; maxLength: number }
  | { type: "number"; min: number; max: number; whole?: true }
) & {
  /** Must have a value. The API also requires every time and text. */
  required?: true;
  /** What an empty cell stands for; null unless given. */
  fallback?: number | string;
  /** Where the column exists, if not everywhere. `store` is for values that Placewise works out. */
  only?: "files" | "store";
  description?: string;
};

type Sentiment = Pick<Tip, "polarity" | "judgedWords">;

interface EventRules<Kind extends EventKind, Event = UserEvent<Kind>> {
  /** Names the kind's routes and its items in the table, so it must never change. */
  singular: string;
  /** What the route that records one does, for OpenAPI. */
  summary: string;
  /** In the order of exported files and of stored records. */
  columns: Record<Exclude<keyof Event, "placeId">, EventColumn>;
  /** Identifies an event among one user's at one place. A new event replaces one with the same key; null never does. */
  key(event: Event): string | number | null;
  /**
   * How many visits it counts as; 0 for an event that says nothing of taste. A user's weights at a place add up and are
   * rounded down, so five events of 0.2 are one visit, and four count for nothing yet.
   */
  weight(event: Event): number;
  /** `gather` turns a user's events into the form that a profile holds, and `list` turns that back into events. */
  gather(events: Event[]): UserEvents[Kind];
  list(all: UserEventsView[Kind]): Event[];
  /** Checks the columns against each other, and gives a message if they don't fit. */
  fault?(event: Event): string | null;
  /** `complete` adds values that Placewise computes, such as a tip's sentiment. `asGiven` removes them for an export. */
  complete?(event: Event, scoreText: (text: string) => Sentiment): Event;
  asGiven?(event: Event): Event;
}

export const RATING_RANGE = { min: 1, max: 5 };
export const NEUTRAL_RATING = 3;
/** How far the best rating is above neutral. */
export const MOST_PREFERENCE = RATING_RANGE.max - NEUTRAL_RATING;

export const visitCount = (visits: Visits): number => visits.times.length + visits.untimed;

function gatherVisits(events: Visit[]): Map<string, Visits> {
  const byPlace = new Map<string, Visits>();
  for (const { placeId, time, count } of events) {
    if (count === 0) continue;
    const visits = byPlace.get(placeId) ?? { times: [], untimed: 0 };
    if (time !== null) visits.times.push(time);
    visits.untimed = Math.min(visits.untimed + count - Number(time !== null), FACT_LIMITS.visitCount);
    byPlace.set(placeId, visits);
  }
  return byPlace;
}

function listVisits(byPlace: ReadonlyMap<string, Visits>): Visit[] {
  const events: Visit[] = [];
  for (const [placeId, { times, untimed }] of byPlace) {
    for (const time of times) events.push({ placeId, time, count: 1 });
    if (untimed > 0) events.push({ placeId, time: null, count: untimed });
  }
  return events;
}

type EventTable = { [Kind in EventKind]: EventRules<Kind> };

const RULES = {
  visits: {
    singular: "visit",
    summary: "Record a visit; the same place and time count once",
    columns: {
      time: { type: "time" },
      count: { type: "number", min: 0, max: FACT_LIMITS.visitCount, whole: true, fallback: 1, only: "files" },
    },
    key: ({ time }) => time,
    weight: ({ count }) => count,
    gather: gatherVisits,
    list: listVisits,
    fault: ({ time, count }) =>
      time !== null && count === 0 ? "count is 0, yet the row has the time of a visit" : null,
  },
  tips: {
    singular: "tip",
    summary: "Record a tip; it replaces one of the same place and time",
    columns: {
      text: { type: "text", maxLength: FACT_LIMITS.tipLength, fallback: "" },
      time: { type: "time" },
      polarity: {
        type: "number",
        min: -1,
        max: 1,
        description:
          "From -1 to 1. Unless it is sent, it is judged from the text, and is null where that fails.",
      },
      judgedWords: { type: "number", min: 0, max: FACT_LIMITS.tipLength, only: "store" },
    },
    // A date without a time of day is read as midnight UTC, and a day can hold several tips.
    key: ({ time, text }) => (time === null || time % DAY_MS === 0 ? `${time} ${text}` : time),
    // A tip counts as a visit, as in section 4.2 of the neighbour-selection paper.
    weight: () => 1,
    gather: (tips) => tips,
    list: (tips) => tips,
    fault: ({ text, polarity }) => (text === "" && polarity === null ? "text is missing" : null),
    complete: (tip, scoreText) => (tip.polarity === null ? { ...tip, ...scoreText(tip.text) } : tip),
    // Read back, our own polarity would pass for the user's.
    asGiven: (tip) => (tip.judgedWords === null ? tip : { ...tip, polarity: null }),
  },
  ratings: {
    singular: "rating",
    summary: "Rate a place from 1 to 5; a first write creates the user",
    columns: { rating: { type: "number", ...RATING_RANGE, required: true } },
    key: () => 0,
    weight: () => 0,
    gather: (ratings) => new Map(ratings.map(({ placeId, rating }) => [placeId, rating])),
    list(byPlace) {
      // Every request lists its ratings, and `Array.from` takes several times as long.
      const ratings: UserEvent<"ratings">[] = [];
      for (const [placeId, rating] of byPlace) ratings.push({ placeId, rating });
      return ratings;
    },
  },
  dismissed: {
    singular: "dismissal",
    summary:
      "Say that a user is not interested: the place leaves their answers, and their taste stays as it is",
    columns: {},
    key: () => 0,
    weight: () => 0,
    gather: (dismissals) => dismissals.map(({ placeId }) => placeId),
    list: (placeIds) => placeIds.map((placeId) => ({ placeId })),
  },
} as const satisfies EventTable;

export const EVENT_KINDS: EventTable = RULES;

export type SingularOf<Kind extends EventKind> = (typeof RULES)[Kind]["singular"];

type ColumnsOf<Kind extends EventKind> = (typeof RULES)[Kind]["columns"];
/** The names of a kind's columns, without those that exist only `Elsewhere`. */
export type ColumnName<Kind extends EventKind, Elsewhere extends EventColumn["only"]> = keyof {
  -readonly [Name in keyof ColumnsOf<Kind> as ColumnsOf<Kind>[Name] extends { only: Elsewhere }
    ? never
    : Name]: 0;
} &
  string;

export const EVENT_KIND_NAMES = Object.keys(EVENT_KINDS) as EventKind[];

/** An object with a value for each kind. */
export function byEventKind<Values extends Record<EventKind, unknown>>(
  valueFor: <Kind extends EventKind>(kind: Kind) => Values[Kind],
): Values {
  const values: Partial<Values> = {};
  for (const kind of EVENT_KIND_NAMES) values[kind] = valueFor(kind);
  return values as Values;
}

export const columnsOf = (kind: EventKind): [string, EventColumn][] =>
  Object.entries(EVENT_KINDS[kind].columns);

export const fileColumnsOf = (kind: EventKind) => columnsOf(kind).filter(([, { only }]) => only !== "store");

/** A user has any number of a timed kind at a place, and at most one of another kind. */
export const isTimed = (kind: EventKind): boolean => "time" in EVENT_KINDS[kind].columns;

export const timeOf = (event: UserEvent): number | null => ("time" in event ? event.time : null);

export const valueIn = (event: UserEvent, column: string): string | number | null =>
  Reflect.get(event, column);

/** Builds an event from checked values. A column without one gets its fallback. */
export function eventFrom<Kind extends EventKind>(
  kind: Kind,
  placeId: string,
  valueFor: (name: string, column: EventColumn, position: number) => unknown,
): UserEvent<Kind> {
  const event: Record<string, unknown> = { placeId };
  const columns: Record<string, EventColumn> = EVENT_KINDS[kind].columns;
  let position = 0;
  for (const name in columns) {
    event[name] = valueFor(name, columns[name], position++) ?? columns[name].fallback ?? null;
  }
  return event as unknown as UserEvent<Kind>;
}

export const eventsOf = <Kind extends EventKind>(kind: Kind, user: UserEventsView): UserEvent<Kind>[] =>
  EVENT_KINDS[kind].list(user[kind]);

/** What tells one of a user's events from all others of its kind; null for one that adds up. */
export function eventKey<Kind extends EventKind>(kind: Kind, event: UserEvent<Kind>): string | null {
  const key = EVENT_KINDS[kind].key(event);
  return key === null ? null : JSON.stringify([event.placeId, key]);
}

const compare = <T>(a: T, b: T): number => (a < b ? -1 : Number(a > b));

/** The merge rule. The result goes by place, time and key, so equal facts are stored as equal text. */
export function mergeEvents<Kind extends EventKind>(kind: Kind, events: UserEvent<Kind>[]): UserEvents[Kind] {
  const { key, gather } = EVENT_KINDS[kind];
  const order = (a: UserEvent<Kind>, b: UserEvent<Kind>): number =>
    compare(a.placeId, b.placeId) ||
    compare(timeOf(a) ?? -Infinity, timeOf(b) ?? -Infinity) ||
    compare(key(a), key(b));
  const sorted = events.toSorted(order);
  const isLastOfKey = (event: UserEvent<Kind>, i: number): boolean =>
    i + 1 === sorted.length || key(event) === null || order(event, sorted[i + 1]) !== 0;
  return gather(sorted.filter(isLastOfKey));
}
