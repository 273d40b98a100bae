import { type EventKind, timeOf, type UserEvent } from "./event.ts";
import type { Fact } from "./fact.ts";
import type { OwnList, PlaceList } from "./list.ts";
import type { Place } from "./place.ts";
import type { HomeEdit } from "./profile.ts";
import { DAY_MS } from "./time-zone.ts";

/**
 * An edit is what the API has written, as opposed to what files have said. Edits lie over the imported facts, and a
 * backup carries them beside those facts. Of two edits of one value the later wins, so each has its time.
 */

/** The time of every edit in a backup of format 2, which kept no times. Of two such edits, the one imported last wins. */
export const UNDATED_IN_BACKUP = 0;
/** The time of an edit that a table of format 1 or 2 holds. No backup of those formats undoes it. */
export const UNDATED_IN_TABLE = 1;

/** When each field was written, for an edit whose fields can be changed one by one. */
export type FieldTimes = Record<string, number>;

export const fieldTimes = (fields: object, timeFor: (field: string) => number): FieldTimes =>
  Object.fromEntries(Object.keys(fields).map((field) => [field, timeFor(field)]));

export interface EventEdit<Kind extends EventKind = EventKind> {
  type: "event";
  kind: Kind;
  event: UserEvent<Kind>;
  /** Set on an event that a merge brought from another user, so that it replaces none of this user's. */
  origin?: string;
  /** Set if that user had it from a file: a hash of their id. Such an event still counts as imported. */
  fromFilesOf?: string;
}

/** Hides the imported events of a kind at a place, but for those dated after `until` and not among `later`. */
export interface Deletion {
  type: "deletion";
  kind: EventKind;
  placeId: string;
  /** When it was made; 0 for a kind without times. */
  until: number;
  /** The times of deleted events that were dated in the future. */
  later: number[];
}

/** `at` is when it was written. */
export type UserEdit = { at?: number } & (
  | EventEdit
  | Deletion
  | { type: "home"; home: HomeEdit; times?: FieldTimes }
  | { type: "interests"; interests: [name: string, rating: number][] }
  | { type: "friendship"; friendId: string; holds: boolean }
  | ({ type: "own-list"; listId: string } & Omit<OwnList, "id">)
  | { type: "deleted-own-list"; listId: string }
  /** An administrator has since written the city's list, which replaces the user's version of it. */
  | { type: "reset-own-list"; listId: string }
);

type PlaceFields = Partial<Omit<Place, "id">>;

/** `id` names the user, place or list. Of an erased user or a deleted list it is only the id's SHA-256. */
export type Edit = { id: string; at?: number } & (
  | UserEdit
  /** An event at a place that the city lacks now, which counts again if the place returns. */
  | { type: "dormant-event"; kind: EventKind; event: UserEvent }
  | { type: "erased-user" }
  | { type: "deleted-list" }
  | { type: "deleted-place" }
  /** `imported` is what files last said of the edited fields. `at` is when it was created. */
  | { type: "place"; fields: PlaceFields; imported: PlaceFields; times?: FieldTimes; created?: true }
  /** The API's version of a list, and the files' version where the table of lists doesn't show it. */
  | ({ type: "list" } & Omit<PlaceList, "id">)
  | ({ type: "imported-list" } & Omit<PlaceList, "id">)
);

export const timeOfEdit = ({ at }: { at?: number }): number => at ?? UNDATED_IN_BACKUP;

/**
 * A backup may come from a machine whose clock is wrong, and its edits must not outrank all later ones. A time less than
 * a day ahead is kept: moving it to `now` would let an older backup win by being imported last.
 */
export function withPlausibleTimes(now: number, edit: Edit): Edit {
  const plausible = (time: number) => (time > now + DAY_MS ? now : time);
  const dated = { ...edit, at: plausible(timeOfEdit(edit)) };
  const times = "times" in edit && edit.times;
  return times
    ? Object.assign(dated, { times: fieldTimes(times, (field) => plausible(times[field])) })
    : dated;
}

export type EditOf<Type extends Edit["type"]> = Extract<Edit, { type: Type }>;

/** A fact, and the edits that lie over it. What was deleted has edits only. */
export interface EditedFact {
  fact: Fact | null;
  edits: Edit[];
}

export function isHiddenBy({ until, later }: Deletion, event: UserEvent): boolean {
  const time = timeOf(event);
  return time === null || time <= until || later.includes(time);
}
