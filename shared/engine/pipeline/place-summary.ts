import {
  type Attributes,
  ITEM_FIELDS,
  type ItemField,
  nameInLanguage,
  type PlaceValues,
} from "../../domain/place.ts";
import { distanceMeters } from "../../math/geography.ts";
import { FIELD_READERS, fieldAt, orNull, type Places } from "../dataset/place-columns.ts";
import { stringAt } from "../dataset/strings.ts";
import { openingAt } from "../hours/hours.ts";
import type { Model } from "../model/model.ts";
import { kindOf } from "../places/content.ts";
import { momentOf, type PlaceSummary, type Presentation, type Query, type ServingContext } from "./query.ts";

export const placeName = (places: Places, place: number, { language }: Presentation = {}): string | null =>
  (language && nameInLanguage(fieldAt(places, place, "names"), language)) || fieldAt(places, place, "name");

export const onlyAttributes = (all: Attributes, wanted?: readonly string[]): Attributes =>
  wanted ? Object.fromEntries(Object.entries(all).filter(([name]) => wanted.includes(name))) : all;

/** The fields that an item doesn't show as they are stored. */
const SHOWN: {
  [Field in ItemField]?: (city: Model, place: number, asked: Presentation) => PlaceValues[Field];
} = {
  name: ({ places }, place, asked) => placeName(places, place, asked),
  kind: (city, place) => kindOf(city, place),
  // A request for none spares the parsing, and on a cold start the download.
  attributes: ({ places }, place, { attributes }) =>
    attributes?.length === 0 ? {} : onlyAttributes(fieldAt(places, place, "attributes"), attributes),
};

const ITEM_READERS = ITEM_FIELDS.map((field) => {
  const stored = FIELD_READERS[field];
  return { field, read: SHOWN[field] ?? (({ places }: Model, place: number) => stored(places, place)) };
});

/** A place as every answer shows it. `request` is the query, or any part of it. */
export function summarisePlace(
  city: Model,
  place: number,
  request: Presentation & Pick<Query, "near" | "openAt" | "at"> = {},
  context: ServingContext = {},
): PlaceSummary {
  const { places } = city;
  const { near } = request;
  const item: Record<string, unknown> = { placeId: stringAt(places.ids, place) };
  for (const { field, read } of ITEM_READERS) item[field] = read(city, place, request);
  const { open, nextChange } = openingAt(city, place, momentOf(request, context));
  item.open = open;
  item.nextChange = nextChange;
  item.distanceMeters = near
    ? orNull(distanceMeters(near.lat, near.lon, places.lat[place], places.lon[place]))
    : null;
  return item as unknown as PlaceSummary;
}
