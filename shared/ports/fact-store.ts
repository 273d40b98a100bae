import type { EditedFact } from "../domain/edit.ts";
import type { EventKind, UserEvent } from "../domain/event.ts";
import type { Fact } from "../domain/fact.ts";
import type { OwnList, PlaceList } from "../domain/list.ts";
import type { Place } from "../domain/place.ts";
import type { HiddenPlaces } from "../domain/private-homes.ts";
import type { HomeEdit, Profile } from "../domain/profile.ts";
import type { Changes, Table } from "../intake/changes.ts";
import type { IgnoredRows } from "../intake/report.ts";

export type PlaceEdit = Partial<Omit<Place, "id">>;

/** From a user's list as it is to what it should be, null being no list. It may be called more than once. */
export type ListRevision = (list: OwnList | null) => Omit<OwnList, "id"> | null;

/** All that one read of a user tells. */
export interface Account {
  /** Null for an unknown or erased user. */
  profile: Profile | null;
  /** Also true of a user who was merged into another. */
  erased: boolean;
  guest: { activeAt: number } | null;
  /** About how much the user takes in the table. */
  bytes: number;
}

/** Thrown by a write that names an erased user, and by a removal from an unknown one. Nothing was stored. */
export class NoSuchUserError extends Error {
  override name = "NoSuchUserError";
  readonly userId: string;

  constructor(userId: string, erased: boolean) {
    super(
      erased
        ? "This user was erased or merged into another, and the id can't be used again."
        : "There is no such user.",
    );
    this.userId = userId;
  }
}

/**
 * A city's facts as requests see them. Every write is complete when it resolves, may be repeated safely, and outlasts
 * an import of the same files again. docs/internals/storage.md has the rules.
 */
export interface FactStore {
  /** Null for an unknown or erased user. One round trip for a profile of up to 1 MB. */
  readUser(id: string): Promise<Profile | null>;
  /** The same round trip, for checking a token. */
  readAccount(id: string): Promise<Account>;
  /** Throws NoSuchUserError for an id that was erased or merged, here or in the city of a backup. */
  assertNotErased(id: string): Promise<void>;
  /** The profile for showing: with the city's lists that the user owns, and with each friend checked for erasure. */
  describeUser(id: string): Promise<Profile | null>;
  editHome(userId: string, home: HomeEdit): Promise<void>;
  /** Interests that aren't named stay. Null removes one, or all. */
  editInterests(userId: string, interests: ReadonlyMap<string, number | null> | null): Promise<void>;
  putEvent<Kind extends EventKind>(kind: Kind, userId: string, event: UserEvent<Kind>): Promise<void>;
  /** Removes all of a user's events of a kind at a place. */
  deleteEvents(kind: EventKind, userId: string, placeId: string): Promise<void>;
  readOwnList(userId: string, listId: string): Promise<OwnList | null>;
  /** Changes one of a user's lists in one step, so that changes made at the same time all count. */
  reviseOwnList(
    userId: string,
    listId: string,
    revise: ListRevision,
  ): Promise<{ before: OwnList | null; after: OwnList | null }>;
  addFriend(userId: string, friendId: string): Promise<void>;
  deleteFriend(userId: string, friendId: string): Promise<void>;
  /** Moves all of `from` into another user, and retires its id. */
  mergeUser(into: string, from: string): Promise<void>;
  /** Throws NoSuchUserError for a user who is unknown, or whose erasure was already complete. */
  eraseUser(id: string): Promise<void>;

  /** Null for an unknown or deleted place; a closed one is returned. */
  readPlace(id: string): Promise<Place | null>;
  /** Those of these places that exist, in no order. */
  readPlaces(ids: readonly string[]): Promise<Place[]>;
  /** Creates or replaces a place: fields that are left out become empty. */
  putPlace(id: string, fields: PlaceEdit): Promise<Place>;
  /** Null, with nothing stored, if there is no such place. */
  patchPlace(id: string, fields: PlaceEdit): Promise<Place | null>;
  /** False if there was no such place. */
  deletePlace(id: string): Promise<boolean>;
  /** Places that are closed, deleted or private homes now. While nothing changed it costs one small read and is the same object. */
  hiddenPlaces(): Promise<HiddenPlaces>;

  readList(id: string): Promise<PlaceList | null>;
  putList(list: PlaceList): Promise<void>;
  /** False if there was no such list. */
  deleteList(id: string): Promise<boolean>;
}

export interface ImportOptions {
  /** Tables whose earlier imported rows are removed. What the API wrote stays. */
  replace?: Iterable<Table>;
  /** Rows that are stored only where the city has no imported row for the same thing. */
  ifMissing?: Changes;
  /** Any object. The calls of one import that pass the same one share a single scan of the table. */
  session?: object;
  /** The `next` of an earlier call with the same changes and `replace`. */
  from?: number;
  /** Asked after every thousand or so records, so each call gets somewhere. */
  shouldStop?(): boolean;
  /** `done` counts places, users and lists, and is also a valid `from`. */
  onProgress?(done: number, total: number): void | Promise<void>;
  /** Awaited once, before the first write that changes a fact. */
  onChange?(): Promise<void>;
}

export interface ImportOutcome {
  done: boolean;
  next: number;
}

/** The job's side of the facts. Call it only while holding the lease: imports must not overlap each other or a scan. */
export interface BulkFactStore extends Pick<FactStore, "hiddenPlaces" | "readPlace" | "readList"> {
  /**
   * Every place, list and user once, in no order, without guests and erased users. On its way it removes idle guests,
   * what interrupted writes left behind, and the last mentions of erased users.
   */
  scanFacts(): AsyncIterable<Fact>;
  /** The same scan, for a backup. */
  scanWithEdits(): AsyncIterable<EditedFact>;
  /** Counts the rows that storing these changes would give no effect, or not the one that they seem to have. */
  ignoredRows(changes: Changes, options?: Pick<ImportOptions, "replace" | "session">): Promise<IgnoredRows[]>;
  /** The places that rows may name. With `replacingPlaces`, only those that would outlast `--replace places`. */
  placeIds(options?: { replacingPlaces?: boolean; session?: object }): Promise<Set<string>>;
  /** Writes only what differs, so it may be run again from the start or from a checkpoint. */
  importChanges(changes: Changes, options?: ImportOptions): Promise<ImportOutcome>;
  /** Completes interrupted friendships, merges and erasures, and returns how many there were. */
  finishIntents(): Promise<number>;
  /** In milliseconds since 1970; null if nobody was ever erased. A scan begun after it holds no erased user. */
  lastErasureAt(): Promise<number | null>;
}
