import { byEventKind, type ColumnName, type EventKind, fileColumnsOf } from "../domain/event.ts";
import { PLACE_FIELDS, type PlaceColumn } from "../domain/place.ts";
import type { Table } from "./changes.ts";
import headings from "./headings.json" with { type: "json" };
import type { ColumnSpec, Schema } from "./layout.ts";

/** headings.json has the other headings that each column goes by, the likeliest first, with spaces between. */
const optional = (...lists: string[]) => ({ synonyms: lists.flatMap((list) => list.split(" ")) });
const required = (...lists: string[]) => ({ ...optional(...lists), required: true });

/** A column that headings.json lacks is known only by its own name. */
const listed = (table: Record<string, string>, column: string): ColumnSpec =>
  column in table ? optional(table[column]) : { synonyms: [] };

export const PLACE_WORDS = headings.place.split(" ");
export const PLACE_ID = required(headings.placeId, headings.place);
export const USER_ID = required(headings.user);
export const RATING = required(headings.events.rating);

type EventSchemas = { [Kind in EventKind]: Schema<"user_id" | "place_id" | ColumnName<Kind, "store">> };

const EVENT_SCHEMAS = byEventKind<EventSchemas>((kind) => {
  const columns = fileColumnsOf(kind).map(([name, column]) => [
    name,
    { ...listed(headings.events, name), required: column.required || column.type === "text" },
  ]);
  return { name: kind, columns: { user_id: USER_ID, place_id: PLACE_ID, ...Object.fromEntries(columns) } };
});

const PLACE_COLUMNS = Object.fromEntries(
  Object.values(PLACE_FIELDS).map(({ column }) => [column, listed(headings.places, column)]),
) as Record<PlaceColumn, ColumnSpec>;

/** The tables. The order of the columns is the order of an export's. */
export const SCHEMAS = {
  places: {
    name: "places",
    otherNames: ["venues", "pois", "spots"],
    columns: {
      place_id: required(headings.placeId, "id", headings.place),
      ...PLACE_COLUMNS,
      // Beside an id, a column called "Place" or "Venue" holds the name.
      name: { ...PLACE_COLUMNS.name, fallbacks: PLACE_WORDS },
    },
  },
  lists: {
    name: "lists",
    otherNames: ["trips", "collections"],
    columns: {
      list_id: required(headings.lists.list_id),
      place_id: required(headings.placeId, headings.place, "place_ids", "places"),
      user_id: optional("owner_id", "owner", headings.user),
      size: optional(headings.lists.size),
      collaborative: optional(headings.lists.collaborative),
    },
  },
  ...EVENT_SCHEMAS,
  visits: { ...EVENT_SCHEMAS.visits, otherNames: ["checkins"] },
  friends: {
    name: "friends",
    otherNames: ["friendships"],
    columns: {
      user_id: required(headings.user, headings.friends.user_id),
      friend_id: required(headings.friends.friend_id),
    },
  },
  users: {
    name: "users",
    columns: {
      user_id: required("id", headings.user),
      county: optional(headings.users.county),
      city: optional(headings.users.city),
      state: optional(headings.users.state),
      country: optional(headings.users.country),
    },
  },
  edits: {
    name: "edits",
    columns: { edit: { required: true }, id: { required: true }, value: { required: true } },
  },
} satisfies Record<Table, Schema>;

/** What a file of check-ins may say of its places. Its other columns, "name" among them, may be about the user. */
export const CARRIED_PLACES: Schema = {
  name: "places",
  otherNames: ["visits", "checkins"],
  columns: {
    place_id: PLACE_ID,
    name: { onlySynonyms: true, synonyms: ["place_name", "venue_name", "poi_name", "spot_name"] },
    lat: PLACE_COLUMNS.lat,
    lon: PLACE_COLUMNS.lon,
    categories: { synonyms: PLACE_COLUMNS.categories.synonyms?.filter((name) => name.includes("cat")) },
  },
};

export type ColumnOf<T extends Table> = keyof (typeof SCHEMAS)[T]["columns"] & string;
