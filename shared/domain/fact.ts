import type { PlaceList } from "./list.ts";
import type { Place } from "./place.ts";
import type { Profile } from "./profile.ts";

/** What a city knows, by outside id. Files, the table and the API all speak in these records. */
export type Fact =
  { kind: "place"; place: Place } | { kind: "list"; list: PlaceList } | { kind: "user"; profile: Profile };
