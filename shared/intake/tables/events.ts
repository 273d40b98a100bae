import { isDeepStrictEqual } from "node:util";
import {
  columnsOf,
  EVENT_KINDS,
  type EventColumn,
  type EventKind,
  eventFrom,
  eventKey,
  timeOf,
  type UserEvent,
  valueIn,
} from "../../domain/event.ts";
import { RowFault } from "../input-file.ts";
import { scoreTip } from "../sentiment.ts";
import type { Row } from "../values/row.ts";
import type { Ids } from "./pair-log.ts";
import { createPairLog, type PairLog } from "./pair-log.ts";

/** How a row stands to the earlier ones. One that "differs" repeats their key with other values, and wins. */
export type RowOutcome = "new" | "repeats" | "differs";

/** Where a row came from, and whose it is. */
interface RowOrigin {
  user: number;
  place: number;
  file: number;
  line: number;
}

/** One import's events of one kind. */
export interface EventLog<Kind extends EventKind> {
  add(event: UserEvent<Kind>, origin: RowOrigin): RowOutcome;
  /** Ends the adding, and reports the repeats that `add` counted as new. */
  settle: PairLog["settle"];
  eventsOf(user: number): UserEvent<Kind>[];
}

/** For a kind that is one number and perhaps a time. A city has millions of those, so none is kept as an object. */
function numberLog<Kind extends EventKind>(kind: Kind, column: string, placeIds: Ids): EventLog<Kind> {
  const pairs = createPairLog();
  return {
    add(event, { user, place, file, line }) {
      const key = EVENT_KINDS[kind].key(event) === null ? Number.NaN : (timeOf(event) ?? -Infinity);
      pairs.add({ user, other: place, key, value: Number(valueIn(event, column)), file, line });
      return "new";
    },
    settle: pairs.settle,
    eventsOf(user) {
      const events: UserEvent<Kind>[] = [];
      pairs.forEach(user, (place, key, value) => {
        const time = Number.isFinite(key) ? key : null;
        events.push(eventFrom(kind, placeIds.names[place], (name) => (name === column ? value : time)));
      });
      return events;
    },
  };
}

function objectLog<Kind extends EventKind>(kind: Kind, placeIds: Ids): EventLog<Kind> {
  const byUser = new Map<number, Map<unknown, UserEvent<Kind>>>();
  return {
    add(given, { user, place }) {
      const event = { ...given, placeId: placeIds.names[place] };
      const events = byUser.get(user) ?? new Map<unknown, UserEvent<Kind>>();
      const key = eventKey(kind, event) ?? events.size;
      const earlier = events.get(key);
      byUser.set(user, events.set(key, event));
      if (!earlier) return "new";
      return isDeepStrictEqual(earlier, event) ? "repeats" : "differs";
    },
    settle() {},
    eventsOf: (user) => [...(byUser.get(user)?.values() ?? [])],
  };
}

export function createEventLog<Kind extends EventKind>(kind: Kind, placeIds: Ids): EventLog<Kind> {
  const values = columnsOf(kind).filter(([, column]) => column.type !== "time");
  const isOneNumber = values.length === 1 && values[0][1].type === "number";
  return isOneNumber ? numberLog(kind, values[0][0], placeIds) : objectLog(kind, placeIds);
}

function cellValue(row: Row<string>, name: string, column: EventColumn): string | number | null {
  if (column.only === "store") return null;
  if (column.type === "time") return row.time(name);
  return column.type === "text" ? row.text(name, column.maxLength) : row.number(name, column);
}

export function readEvent<Kind extends EventKind>(kind: Kind, row: Row<string>): UserEvent<Kind> {
  const { fault, complete } = EVENT_KINDS[kind];
  const event = eventFrom(kind, row.id("place_id"), (name, column) => {
    const value = cellValue(row, name, column);
    if (value === null && column.required) throw new RowFault(`${name} is missing`);
    return value;
  });
  const cause = fault?.(event);
  if (cause) throw new RowFault(cause);
  return complete?.(event, scoreTip) ?? event;
}
