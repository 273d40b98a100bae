import { byEventKind, type ColumnName, type EventKind, fileColumnsOf } from "../domain/event.ts";
import { PLACE_FIELDS, type PlaceColumn } from "../domain/place.ts";
import type { Table } from "./changes.ts";
import type { ColumnSpec, Schema } from "./layout.ts";

const PLACE_ID_NAMES = ["venue_id", "poi_id", "item_id", "location_id", "loc_id", "spot_id", "business_id"];
export const PLACE_WORDS = ["place", "venue", "poi", "item", "spot"];
const PLACE_NAMES = [...PLACE_ID_NAMES, ...PLACE_WORDS];
const USER_NAMES = [
  "user",
  "uid",
  "member_id",
  "customer_id",
  "person_id",
  "visitor_id",
  "author_id",
  "username",
];
const RATING_NAMES = ["stars", "score", "star_rating"];

export const PLACE_ID: ColumnSpec = { required: true, synonyms: PLACE_NAMES };
export const USER_ID: ColumnSpec = { required: true, synonyms: USER_NAMES };
export const RATING: ColumnSpec = {
  required: true,
  synonyms: [...RATING_NAMES, "user_rating", "place_rating", "place_ratings", "ratings", "value"],
};
const TIME_NAMES = [
  "timestamp",
  "datetime",
  "utc_time",
  "utc_timestamp",
  "visited_at",
  "visit_time",
  "checkin_time",
  "checked_in_at",
  "created_at",
  "date",
  "visit_date",
  "checkin_date",
  "date_taken",
  "when",
  "epoch",
  "unix_time",
  "ts",
];

/** The other headings that a column of an event goes by. */
const EVENT_HEADINGS: Record<string, ColumnSpec["synonyms"]> = {
  time: TIME_NAMES,
  count: ["visits", "visit_count", "checkins", "checkin_count", "frequency"],
  text: ["tip", "tip_text", "review", "review_text", "comment", "body", "content"],
  polarity: ["sentiment"],
  rating: RATING.synonyms,
};

type EventSchemas = { [Kind in EventKind]: Schema<"user_id" | "place_id" | ColumnName<Kind, "store">> };

const EVENT_SCHEMAS = byEventKind<EventSchemas>((kind) => {
  const columns = fileColumnsOf(kind).map(([name, { type, required }]) => [
    name,
    { required: required || type === "text", synonyms: EVENT_HEADINGS[name] },
  ]);
  return { name: kind, columns: { user_id: USER_ID, place_id: PLACE_ID, ...Object.fromEntries(columns) } };
});

/** The other headings that a field of a place goes by. */
const PLACE_HEADINGS: Partial<Record<PlaceColumn, ColumnSpec>> = {
  name: {
    synonyms: [
      ...["place_name", "venue_name", "poi_name", "spot_name", "item_name", "business_name", "title"],
      ...[
        "location_name",
        "site_name",
        "facility_name",
        "restaurant_name",
        "attraction_name",
        "item_label",
        "stitle",
      ],
      ..."nom nombre nome naam navn namn nimi nazwa název nama όνομα название 名称 名前 名稱".split(" "),
    ],
    // Beside an id, a column called "Place" or "Venue" holds the name.
    fallbacks: PLACE_WORDS,
  },
  lat: {
    synonyms: ["latitude", "poi_lat", "lat_dd", "breitengrad", "latitud", "latitudine", "緯度", "纬度", "y"],
  },
  lon: {
    synonyms: [
      "lng",
      "longitude",
      "long",
      "poi_lon",
      "lon_dd",
      "längengrad",
      "longitud",
      "longitudine",
      "経度",
      "经度",
      "x",
    ],
  },
  categories: {
    synonyms: [
      "category",
      "category_name",
      "primary_category",
      "main_category",
      "venue_category",
      "venue_category_name",
      "poi_cat",
      "poi_catname",
      "tags",
      "types",
      "type",
      "theme",
      "amenity",
      "class",
      ..."catégorie categoría categoria categorie kategorie kategori kategoria tipo typ".split(" "),
      ...["subcategory", "cat2", "cat1", "分類", "分类", "類別"],
    ],
  },
  rating: { synonyms: [...RATING_NAMES, "average_rating", "avg_rating"] },
  likes: { synonyms: ["like_count", "likes_count", "review_count", "reviews_count", "user_ratings_total"] },
  opening_hours: { synonyms: ["hours", "opening_times"] },
  closed: { synonyms: ["is_closed", "permanently_closed"] },
};

const PLACE_COLUMNS = Object.fromEntries(
  Object.values(PLACE_FIELDS).map(({ column }) => [column, PLACE_HEADINGS[column] ?? { synonyms: [] }]),
) as Record<PlaceColumn, ColumnSpec>;

/** The tables. The order of the columns is the order of an export's. */
export const SCHEMAS = {
  places: {
    name: "places",
    otherNames: ["venues", "pois", "spots"],
    columns: {
      place_id: { required: true, synonyms: [...PLACE_ID_NAMES, "id", ...PLACE_WORDS] },
      ...PLACE_COLUMNS,
    },
  },
  lists: {
    name: "lists",
    otherNames: ["trips", "collections"],
    columns: {
      list_id: {
        required: true,
        synonyms: [
          "list",
          "trip_id",
          "collection_id",
          "traj_id",
          "trip",
          "collection",
          "id",
          "list_name",
          "list_title",
        ],
      },
      place_id: { required: true, synonyms: [...PLACE_NAMES, "place_ids", "places"] },
      user_id: { synonyms: ["owner_id", "owner", ...USER_NAMES] },
      size: { synonyms: ["list_size"] },
      collaborative: { synonyms: ["is_collaborative"] },
    },
  },
  ...EVENT_SCHEMAS,
  visits: { ...EVENT_SCHEMAS.visits, otherNames: ["checkins"] },
  friends: {
    name: "friends",
    otherNames: ["friendships"],
    columns: {
      user_id: {
        required: true,
        synonyms: [...USER_NAMES, "user1", "user_id1", "user1_id", "user_a", "source", "from"],
      },
      friend_id: {
        required: true,
        synonyms: ["friend", "friend_user_id", "user2", "user_id2", "user2_id", "user_b", "target", "to"],
      },
    },
  },
  users: {
    name: "users",
    columns: {
      user_id: { required: true, synonyms: ["id", ...USER_NAMES] },
      county: { synonyms: ["home_county", "borough", "district"] },
      city: { synonyms: ["home_city", "town", "hometown"] },
      state: { synonyms: ["home_state", "province", "region"] },
      country: { synonyms: ["home_country", "country_code"] },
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
