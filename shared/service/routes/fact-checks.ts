import { isGuestId } from "../../domain/guest.ts";
import type { Place } from "../../domain/place.ts";
import { hasBeenTo, isPrivateHome } from "../../domain/private-homes.ts";
import { type FactStore, NoSuchUserError } from "../../ports/fact-store.ts";
import { Problem } from "../../ports/problem.ts";
import { type Caller, isTrusted } from "../caller.ts";

/** Awaits a write, and turns an unknown or erased user into a 404 that names the field which held the id. */
export async function namingUsers<T>(fields: Record<string, string | null>, write: Promise<T>): Promise<T> {
  try {
    return await write;
  } catch (error) {
    if (!(error instanceof NoSuchUserError)) throw error;
    const field = Object.keys(fields).find((name) => fields[name] === error.userId);
    throw new Problem(404, `${field}: ${error.message}`, field);
  }
}

/** A body may repeat the id, so that what GET gave can be sent back. */
export function assertSameId(field: string, inBody: string | undefined, inPath: string): void {
  if (inBody === undefined || inBody === inPath) return;
  throw new Problem(400, `${field}: must be the id in the path, or be left out`, field);
}

/** A guest can't be a friend, own a list of the city or take in a merge: models ignore guests, and idle ones are deleted. */
export function refuseGuests(fields: Record<string, string | null>): void {
  for (const [field, id] of Object.entries(fields)) {
    if (id !== null && isGuestId(id)) {
      throw new Problem(400, `${field}: must not be a guest; merge the guest into a user first`, field);
    }
  }
}

export const noSuchUser = () => new Problem(404, "No user has this id.", "id");

export const noSuchPlace = (field = "id") =>
  new Problem(404, `${field === "id" ? "" : `${field}: `}No place has this id.`, field);

/** A private home exists only for a server or admin key, and for a user who has been there. */
export const mayKnowOf = (caller: Caller, place: Place): boolean =>
  isTrusted(caller) ||
  !isPrivateHome(place) ||
  Boolean(caller.profile && hasBeenTo(caller.profile, place.id));

/** A place or a 404. The table is asked, not the model, so that a new place can be read, rated or saved at once. */
export async function readVisiblePlace(
  facts: FactStore,
  id: string,
  caller: Caller,
  field = "id",
): Promise<Place> {
  const place = await facts.readPlace(id);
  if (!place || !mayKnowOf(caller, place)) throw noSuchPlace(field);
  return place;
}

const MOST_IDS_SHOWN = 10;

/** A guest's ids are read in batches that double from this size, and only until one is unknown. */
export const FIRST_PLACES_READ = 4;

export async function assertPlaces(facts: FactStore, placeIds: string[], caller: Caller): Promise<void> {
  const unread = [...new Set(placeIds)];
  let size = isGuestId(caller.userId ?? "") ? FIRST_PLACES_READ : unread.length;
  let unknown: string[] = [];
  for (; unread.length > 0 && unknown.length === 0; size *= 2) {
    const batch = unread.splice(0, size);
    const places = await facts.readPlaces(batch);
    const known = new Set(places.filter((place) => mayKnowOf(caller, place)).map(({ id }) => id));
    // Kept in the caller's order, so that the message doesn't reveal which ids are private homes.
    unknown = batch.filter((placeId) => !known.has(placeId));
  }
  if (unknown.length === 0) return;
  const listed = unknown.slice(0, MOST_IDS_SHOWN).map((placeId) => JSON.stringify(placeId));
  const more = unknown.length > listed.length ? ` and ${unknown.length - listed.length} more` : "";
  throw new Problem(400, `placeIds: no place has the id ${listed.join(", ")}${more}`, "placeIds");
}
