import { isDeepStrictEqual } from "node:util";
import { type Edit, timeOfEdit, type UserEdit } from "../../domain/edit.ts";
import { EVENT_KIND_NAMES, type EventKind, eventKey, eventsOf, isTimed } from "../../domain/event.ts";
import { isGuestId } from "../../domain/guest.ts";
import { HOME_LEVELS, type Profile } from "../../domain/profile.ts";
import { applyListChange, applyUserChange, fieldsOfChange } from "../../intake/apply-changes.ts";
import type {
  Changes,
  Table as FileTable,
  ListChange,
  PlaceChange,
  UserChange,
} from "../../intake/changes.ts";
import { IGNORED_CAUSES, type IgnoredCause } from "../../intake/ignored-causes.ts";
import type { IgnoredRows } from "../../intake/report.ts";
import { separateEdits } from "../../intake/separate-edits.ts";
import type { Item, Table } from "./client.ts";
import { type Barred, readBarred } from "./erasure.ts";
import { EDIT, IMPORTED, listPartition, PLACE, placePartition, userPartition } from "./layout.ts";
import type { ListRecord } from "./lists.ts";
import { changedFields, type PlaceEditRecord } from "./places.ts";
import { parseRecord } from "./records.ts";
import { compareEdits, editsByUser, idsIn, laterPlaceEdit, listChangedAt } from "./restore.ts";
import { type Survey, surveyed } from "./survey.ts";
import { editsIn, editsOfKind } from "./user-items.ts";
import { fromUserRecord } from "./user-record.ts";

interface Review {
  barred: Barred;
  deletedPlaces: ReadonlySet<string>;
  isBackup: boolean;
  itemsOf(pk: string): Item[];
  /** The edits that lie over a user's rows: the backup's if it has any, or else the stored ones. */
  editsOf(userId: string): UserEdit[];
  count(table: FileTable, cause: IgnoredCause, rows?: number): void;
}

const causeForBarred = (...userIds: string[]): IgnoredCause =>
  userIds.some(isGuestId) ? "guest" : "erased-user";

function reviewPlace({ deletedPlaces, isBackup, itemsOf, count }: Review, change: PlaceChange): void {
  if (deletedPlaces.has(change.id)) {
    count("places", "deleted-place");
    return;
  }
  const items = itemsOf(placePartition(change.id));
  const edited = new Map(Object.entries(parseRecord<PlaceEditRecord>(items, EDIT)?.fields ?? {}));
  if (edited.size === 0) return;
  const imported = parseRecord<PlaceEditRecord["fields"]>(items, IMPORTED) ?? {};
  const corrected = isBackup ? {} : changedFields(imported, change);
  const isOutranked = ([field, value]: [string, unknown]) =>
    edited.has(field) && !(field in corrected) && !isDeepStrictEqual(value, edited.get(field));
  if (Object.entries(fieldsOfChange(imported, change)).some(isOutranked)) count("places", "edited");
}

function causeForList(
  { barred, isBackup, itemsOf, editsOf }: Review,
  change: ListChange,
): IgnoredCause | null {
  const { id } = change;
  const items = itemsOf(listPartition(id));
  const [edited, imported] = [EDIT, IMPORTED].map((sk) => parseRecord<ListRecord>(items, sk));
  const { ownerId } = { ...(edited ?? imported), ...change };
  if (ownerId && barred.isBarredUser(ownerId)) return causeForBarred(ownerId);
  if (!edited && (items.some(({ sk }) => sk === EDIT) || barred.listDeletedAt(id) !== undefined))
    return "deleted-list";
  const isOwnVersion = (edit: UserEdit) =>
    "listId" in edit && edit.listId === id && edit.type !== "reset-own-list";
  if (ownerId && !isBackup && editsOf(ownerId).some(isOwnVersion)) return "outranked";
  const leavesAlone = (list: ListRecord | null) =>
    list !== null && isDeepStrictEqual(applyListChange({ id, ...list }, change), { id, ...list });
  return edited && (isBackup || leavesAlone(imported)) && !leavesAlone(edited) ? "edited" : null;
}

function reviewList(review: Review, change: ListChange): void {
  const cause = causeForList(review, change);
  const ignored = cause ? change.placeIds : change.placeIds.filter((id) => review.deletedPlaces.has(id));
  review.count("lists", cause ?? "deleted-place", ignored.length);
}

function reviewEvents<Kind extends EventKind>(review: Review, kind: Kind, change: Profile): void {
  const { barred, deletedPlaces, editsOf, count } = review;
  const events = eventsOf(kind, change);
  if (barred.isBarredUser(change.id)) {
    count(kind, causeForBarred(change.id), events.length);
    return;
  }
  const { posted, isDeleted } = editsOfKind(kind, editsOf(change.id));
  const postedByKey = new Map(posted.map(({ event }) => [eventKey(kind, event), event]));
  postedByKey.delete(null);
  for (const event of events) {
    const own = posted.length > 0 && postedByKey.get(eventKey(kind, event));
    if (deletedPlaces.has(event.placeId)) count(kind, "deleted-place");
    else if (own) count(kind, "outranked", Number(!isDeepStrictEqual(own, event)));
    else if (isDeleted(event)) count(kind, isTimed(kind) ? "deleted-activity" : "outranked");
  }
}

function reviewUser(
  review: Review,
  change: UserChange,
  { tables }: Changes,
  replace: ReadonlySet<FileTable>,
): void {
  const { barred, deletedPlaces, itemsOf, count } = review;
  const { id, home, friends } = change;
  const isBarred = barred.isBarredUser(id);
  const items = itemsOf(userPartition(id));
  if (isBarred || items.length > 0 || deletedPlaces.size > 0) {
    const rows = applyUserChange(null, change);
    for (const kind of EVENT_KIND_NAMES) reviewEvents(review, kind, rows);
  }
  // Both ends of a friendship name each other, and it counts at the first.
  const friendships = new Set(friends.filter((friend) => id < friend));
  for (const friend of friendships) {
    if (isBarred || barred.isBarredUser(friend)) count("friends", causeForBarred(id, friend));
  }
  if (isBarred) {
    count("users", causeForBarred(id), Number(tables.has("users") && Object.keys(home).length > 0));
    return;
  }

  for (const edit of review.editsOf(id)) {
    if (edit.type === "friendship" && !edit.holds && !barred.isBarredUser(edit.friendId)) {
      count("friends", "outranked", Number(friendships.has(edit.friendId)));
    } else if (edit.type === "home") {
      const isOutranked = HOME_LEVELS.some(
        (level) => level in home && level in edit.home && home[level] !== (edit.home[level] ?? ""),
      );
      count("users", "outranked", Number(isOutranked));
    }
  }
  if (replace.has("visits") || items.length === 0) return;
  const { visits } = fromUserRecord(id, parseRecord(items, IMPORTED) ?? {});
  for (const [placeId, { untimed }] of change.visits) {
    if (untimed !== null && untimed < (visits.get(placeId)?.untimed ?? 0)) count("visits", "smaller-count");
  }
}

/** Whether a later write in this city outranks a backup's edit of a place or list, in whole or in part. */
function isSuperseded(edit: Edit, { barred, itemsOf }: Review): boolean {
  if (edit.type === "list") {
    return timeOfEdit(edit) < listChangedAt(edit.id, itemsOf(listPartition(edit.id)), barred);
  }
  if (edit.type !== "place" && edit.type !== "deleted-place") return false;
  const later = laterPlaceEdit(parseRecord(itemsOf(placePartition(edit.id)), EDIT), edit);
  if (edit.type === "deleted-place") return !later.deleted;
  return !isDeepStrictEqual(later.fields, { ...later.fields, ...edit.fields });
}

/** Compares an import with the table as it is before anything is stored. */
export async function findIgnoredRows(
  table: Table,
  survey: Survey,
  given: Changes,
  replace: ReadonlySet<FileTable>,
): Promise<IgnoredRows[]> {
  const changes = separateEdits(given);
  const { edits = [] } = changes;
  const barred = await readBarred(table);
  const itemsOf = (pk: string) => survey.get(pk) ?? [];
  const deletedPlaces = new Set<string>();
  for (const [id, items] of surveyed(survey, PLACE)) {
    if (parseRecord<PlaceEditRecord>(items, EDIT)?.deleted) deletedPlaces.add(id);
  }
  for (const edit of edits) if (edit.type === "place" && edit.created) deletedPlaces.delete(edit.id);
  const backedUp = editsByUser(edits);

  const counts = new Map<string, IgnoredRows>();
  const review: Review = {
    barred,
    deletedPlaces,
    isBackup: changes.isSeparated === true,
    itemsOf,
    editsOf: (id) => backedUp.get(id) ?? editsIn(itemsOf(userPartition(id))),
    count(name, cause, rows = 1) {
      if (rows === 0) return;
      const key = `${name} ${cause}`;
      const sum = (counts.get(key)?.rows ?? 0) + rows;
      counts.set(key, { table: name, cause, rows: sum, advice: IGNORED_CAUSES[cause].advice });
    },
  };
  // Where a backup has edits of its own, those decide the result, so they are counted in place of the rows.
  const [editedPlaces, editedLists] = [idsIn(edits, "place"), idsIn(edits, "list")];
  for (const change of changes.places()) if (!editedPlaces.has(change.id)) reviewPlace(review, change);
  for (const change of changes.lists()) if (!editedLists.has(change.id)) reviewList(review, change);
  for (const change of changes.users()) reviewUser(review, change, changes, replace);
  review.count("edits", "superseded", edits.filter((edit) => isSuperseded(edit, review)).length);
  for (const [id, own] of backedUp) {
    review.count("edits", "superseded", compareEdits(id, itemsOf(userPartition(id)), own).older.length);
  }
  return [...counts.values()];
}
