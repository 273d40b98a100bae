import type { PartialPlace } from "../domain/place.ts";
import { isReadableHours } from "../engine/hours/rules.ts";
import { farPlaceNotes } from "./far-places.ts";
import { quote, someOf } from "./input-file.ts";
import { isYesOrNo, MADE_ID } from "./sources/inferred.ts";
import type { ImportDraft } from "./tables/draft.ts";

// Notes on valid rows that are probably not what their owner meant.

/** A column that holds only flags, such as "Y", is no column of names, whatever its heading. One bar may be called "Yes". */
export function dropFlagNames({ places }: ImportDraft): void {
  const named = [...places.values()].filter(({ name }) => name);
  if (named.length > 1 && named.every(({ name }) => isYesOrNo(name)))
    for (const place of named) place.name = null;
}

/** Places with positions and no names at all mostly have them under a heading that we don't know. */
function namelessNotes(places: readonly PartialPlace[]): string[] {
  const isNameless = places.every((place) => place.name === undefined && place.categories === undefined);
  const isEmptied =
    places.length > 0 && places.every(({ name, lat }) => name === null && typeof lat === "number");
  return isEmptied || (isNameless && places.some(({ id }) => id.startsWith("place-")))
    ? ["the places have no names; say which column holds them with --map name=HEADING"]
    : [];
}

/** A file that only updates some fields has no positions either, so the note needs an address, or an id that we made. */
function unplacedNotes(places: readonly PartialPlace[]): string[] {
  const ids = places
    .filter(
      ({ id, name, lat, attributes }) =>
        typeof lat !== "number" && name && (attributes?.address || MADE_ID.test(id)),
    )
    .map(({ id }) => id);
  if (ids.length === 0) return [];
  const subject =
    ids.length === places.length ? "no place has a position" : `there is no position for ${someOf(ids, 3)}`;
  return [`${subject}; maps and itineraries need lat and lon, and addresses are not looked up`];
}

function unreadHoursNotes(places: Iterable<PartialPlace>): string[] {
  const isReadable = new Map<string, boolean>();
  const ids: string[] = [];
  let example = "";
  for (const { id, openingHours } of places) {
    if (!openingHours) continue;
    if (!isReadable.has(openingHours)) isReadable.set(openingHours, isReadableHours(openingHours));
    if (isReadable.get(openingHours)) continue;
    ids.push(id);
    example ||= openingHours;
  }
  if (ids.length === 0) return [];
  return [
    `the opening hours of ${someOf(ids, 3)} count as unknown, since the likes of ${quote(example)} are not in OpenStreetMap's syntax, as in Mo-Fr 09:00-17:00`,
  ];
}

/** Without letter case, split accents, outer spaces, and the ".0" that a data frame adds to a number. */
const plainId = (id: string): string =>
  id
    .trim()
    .normalize()
    .toLowerCase()
    .replace(/(?<=^\d+)\.0+$/, "");

function lookAlikeNotes(
  what: string,
  ids: Iterable<string>,
  has: (id: string) => boolean,
  plainOf = plainId,
): string[] {
  const byPlain = new Map<string, string>();
  const pairs: string[][] = [];
  for (const id of ids) {
    const plain = plainOf(id);
    if (plain === id) continue;
    const other = has(plain) ? plain : byPlain.get(plain);
    if (other === undefined) byPlain.set(plain, id);
    else pairs.push([id, other]);
  }
  if (pairs.length === 0) return [];
  const more = pairs.length > 1 ? `, as do ${pairs.length - 1} more` : "";
  const [id, other] = pairs[0].map(quote);
  return [
    `the ${what} ids ${id} and ${other} differ only in form${more}; they were kept apart, so spell them alike if they are one`,
  ];
}

export function odditiesOf({ places, lists, userIds }: ImportDraft): string[] {
  // Users are declared nowhere, so nothing else shows that a spreadsheet has dropped their leading zeros.
  const plainUser = (id: string): string => plainId(id).replace(/^0+(?=\d+$)/, "");
  return [
    ...farPlaceNotes(places.values()),
    ...namelessNotes([...places.values()]),
    ...unplacedNotes([...places.values()]),
    ...unreadHoursNotes(places.values()),
    ...lookAlikeNotes("place", places.keys(), (id) => places.has(id)),
    ...lookAlikeNotes("list", lists.keys(), (id) => lists.has(id)),
    ...lookAlikeNotes("user", userIds.names, (id) => userIds.find(id) !== undefined, plainUser),
  ];
}
