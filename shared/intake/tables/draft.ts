import type { Edit } from "../../domain/edit.ts";
import { byEventKind, EVENT_KINDS, type EventKind, type UserEvents } from "../../domain/event.ts";
import { FACT_LIMITS } from "../../domain/limits.ts";
import type { Home } from "../../domain/profile.ts";
import { byId, compareIds } from "../../engine/dataset/strings.ts";
import type { Changes, ListChange, PlaceChange, Table, UserChange } from "../changes.ts";
import { quote, RowFault } from "../input-file.ts";
import { cellOf, type SourceRow } from "../layout.ts";
import { createEventLog, type EventLog } from "./events.ts";
import { createIds, createPairLog, type Ids, type PairLog } from "./pair-log.ts";

export type KnownPlaces = () => Promise<Pick<ReadonlySet<string>, "has">>;

export interface ListDraft extends Omit<ListChange, "placeIds" | "collaborative"> {
  places: Set<number>;
  /** Null while every row has left it empty. */
  collaborative?: boolean | null;
}

/** One import's rows so far. Users and places go by their numbers in `userIds` and `placeIds`. */
export interface ImportDraft {
  placeIds: Ids;
  userIds: Ids;
  /** Fetches the city's places, once, if these rows name one that the import lacks. */
  lookUpPlaces(rows: readonly SourceRow[]): Promise<void>;
  hasPlace(id: string): boolean;
  /** The number of a place that the import or the city has; throws a RowFault for any other. */
  knownPlace(id: string): number;
  /** Places whose own row was rejected. */
  rejectedPlaces: Set<string>;
  places: Map<string, PlaceChange>;
  lists: Map<string, ListDraft>;
  homes: Map<number, Home>;
  events: { [Kind in EventKind]: EventLog<Kind> };
  edits: Edit[];
  /** How many backups the files hold. Each starts its edits with a row that gives its format. */
  backups: number;
  friends: PairLog;
}

export type { RowOutcome } from "./events.ts";

/** The ids that a spreadsheet or a data frame could have turned into this one: 7 from 007, 12.0 from 12. */
function otherSpellings(id: string): string[] {
  const digits = /^0*(\d+)(\.0)?$/.exec(id)?.[1];
  return digits ? ["", "0", "00", "000", "0000"].map((zeros) => zeros + digits) : [];
}

export function createDraft(knownPlaces: KnownPlaces = async () => new Set()): ImportDraft {
  const placeIds = createIds();
  const rejectedPlaces = new Set<string>();
  let stored: Awaited<ReturnType<KnownPlaces>> | undefined;

  async function lookUpPlaces(rows: readonly SourceRow[]): Promise<void> {
    const isNew = (id: unknown): boolean =>
      Array.isArray(id) ? id.some(isNew) : id !== undefined && placeIds.find(String(id)) === undefined;
    if (!stored && rows.some((row) => isNew(cellOf(row, "place_id")))) stored = await knownPlaces();
  }

  function knownPlace(id: string): number {
    const number = placeIds.find(id);
    if (number !== undefined) return number;
    if (stored?.has(id)) return placeIds.add(id);
    const meant = otherSpellings(id).find(
      (other) => placeIds.find(other) !== undefined || stored?.has(other),
    );
    let why = "add it to the places file";
    if (rejectedPlaces.has(id)) why = "its own row was rejected";
    else if (meant)
      why = `there is a place ${quote(meant)}; if that is meant, save the ids as text, not as numbers`;
    throw new RowFault(`unknown place ${quote(id)}: ${why}`, "unknown-place");
  }

  return {
    placeIds,
    userIds: createIds(),
    lookUpPlaces,
    hasPlace: (id) => placeIds.find(id) !== undefined || Boolean(stored?.has(id)),
    knownPlace,
    rejectedPlaces,
    places: new Map(),
    lists: new Map(),
    homes: new Map(),
    events: byEventKind<Record<EventKind, unknown>>((kind) =>
      createEventLog(kind, placeIds),
    ) as ImportDraft["events"],
    edits: [],
    backups: 0,
    friends: createPairLog(),
  };
}

function listChange(draft: ImportDraft, { places, collaborative, ...values }: ListDraft): ListChange {
  const change: ListChange = {
    ...values,
    placeIds: Array.from(places, (place) => draft.placeIds.names[place]),
  };
  if (collaborative !== undefined) change.collaborative = collaborative ?? false;
  return change;
}

/** A place whose rows say nothing of visits without a time has null for them, which keeps the stored count. */
export function visitsOf(draft: ImportDraft, user: number): UserChange["visits"] {
  const visits: UserChange["visits"] = new Map();
  for (const { placeId, time, count } of draft.events.visits.eventsOf(user)) {
    const entry = visits.get(placeId) ?? { times: [], untimed: null };
    visits.set(placeId, entry);
    if (time !== null) entry.times.push(time);
    if (time !== null && count === 1) continue;
    entry.untimed = Math.min((entry.untimed ?? 0) + count - Number(time !== null), FACT_LIMITS.visitCount);
  }
  return visits;
}

function userChange(draft: ImportDraft, user: number): UserChange {
  const events = byEventKind<UserEvents>((kind) =>
    EVENT_KINDS[kind].gather(kind === "visits" ? [] : draft.events[kind].eventsOf(user)),
  );
  const friends: string[] = [];
  draft.friends.forEach(user, (friend) => {
    friends.push(draft.userIds.names[friend]);
  });
  return {
    id: draft.userIds.names[user],
    home: { ...draft.homes.get(user) },
    ...events,
    visits: visitsOf(draft, user),
    friends: friends.sort(compareIds),
  };
}

/** A settled draft as changes. Each user's is made only when the walk reaches it, so they never all take memory. */
export function changesOf(draft: ImportDraft, tables: ReadonlySet<Table>): Changes {
  return {
    tables,
    edits: draft.edits,
    counts: { places: draft.places.size, lists: draft.lists.size, users: draft.userIds.names.length },
    places: () => [...draft.places.values()].sort(byId),
    *lists() {
      for (const list of [...draft.lists.values()].sort(byId)) yield listChange(draft, list);
    },
    *users() {
      for (const user of draft.userIds.sorted()) yield userChange(draft, user);
    },
  };
}
