import { DAY_MINUTES } from "../../domain/time-zone.ts";
import { clockOf } from "../../engine/hours/twelve-hours.ts";
import { isObject, itemsOf } from "../values/printed.ts";
import type { Fields, Source } from "./source.ts";

// Answers of Google's Places API, in its current form and in the legacy one.

const DAYS = ["Su", "Mo", "Tu", "We", "Th", "Fr", "Sa"];
const WEEK_MINUTES = 7 * DAY_MINUTES;
const PRICE_LEVELS = ["INEXPENSIVE", "MODERATE", "EXPENSIVE", "VERY_EXPENSIVE"];
/** Nearly every place has these types. */
const EMPTY_TYPES = ["point_of_interest", "establishment"];

/** Counted from Sunday's start. The API leaves out a number that is 0, and its legacy form writes "0930". */
function minuteOfWeek(point: unknown): number {
  if (!isObject(point)) return Number.NaN;
  const { day = 0, hour = 0, minute = 0, time } = point;
  const clock = time === undefined ? Number(hour) * 100 + Number(minute) : Number(time);
  const minutes = Number(day) * DAY_MINUTES + Math.floor(clock / 100) * 60 + (clock % 100);
  return minutes >= 0 && minutes <= WEEK_MINUTES ? minutes : Number.NaN;
}

/** In OpenStreetMap's syntax. Commas join the days, so that no day's rule cuts short the night before. */
function hoursOf(row: Fields): string | undefined {
  const periods = itemsOf(row.get("regularOpeningHours.periods", "opening_hours.periods")).filter(isObject);
  if (periods.length === 1 && periods[0].open && !periods[0].close) return "24/7";
  const spansByDay = DAYS.map((): string[] => []);
  for (const { open, close } of periods) {
    let start = minuteOfWeek(open);
    const length = (minuteOfWeek(close) - start + WEEK_MINUTES) % WEEK_MINUTES || WEEK_MINUTES;
    if (Number.isNaN(start + minuteOfWeek(close))) return undefined;
    const end = start + length;
    while (start < end) {
      const day = Math.floor(start / DAY_MINUTES);
      const midnight = (day + 1) * DAY_MINUTES;
      // A night is one span. A period of a day or more is split at each midnight.
      const until = length < DAY_MINUTES ? end : Math.min(end, midnight);
      const closing = until === midnight ? DAY_MINUTES : until % DAY_MINUTES;
      spansByDay[day % 7].push(`${clockOf(start % DAY_MINUTES)}-${clockOf(closing)}`);
      start = until;
    }
  }
  const rules = DAYS.map((day, index) => spansByDay[index].length > 0 && `${day} ${spansByDay[index]}`);
  return [...rules.slice(1), rules[0]].filter(Boolean).join(", ") || undefined;
}

function categoriesOf(row: Fields): unknown[] | undefined {
  const types = [...itemsOf(row.get("primaryType")), ...itemsOf(row.get("types"))];
  return types.length > 0 ? types.filter((type) => !EMPTY_TYPES.includes(String(type))) : undefined;
}

function priceOf(row: Fields): number | undefined {
  const level = row.text("priceLevel");
  return PRICE_LEVELS.indexOf(level.replace("PRICE_LEVEL_", "")) + 1 || Number(level) || undefined;
}

/** As OpenStreetMap writes it, so that one filter serves both. */
const yesOrNo = (path: string) => (row: Fields) =>
  ({ true: "yes", false: "no" })[row.text(path).toLowerCase()];

/** The current form's `name` is "places/ID", and no name. */
const RESOURCE_NAME = /^places\//;

export const GOOGLE_PLACES: Source = {
  name: "Google Places",
  recognises: (has, headings) =>
    has("userRatingCount", "regularOpeningHours", "googleMapsUri", "displayName.text") ||
    (headings.includes("displayName") && has("types", "primaryType", "formattedAddress", "latitude")) ||
    (has("place_id") && has("geometry") && has("types")),
  tables: {
    places: {
      place_id: (row) =>
        row.get("id") ??
        (RESOURCE_NAME.test(row.text("name")) ? row.text("name").replace(RESOURCE_NAME, "") : undefined),
      name: (row) =>
        row.text("displayName.text") ||
        row.text("displayName") ||
        (RESOURCE_NAME.test(row.text("name")) ? null : undefined),
      lat: ["location.latitude"],
      lon: ["location.longitude"],
      categories: categoriesOf,
      likes: ["userRatingCount"],
      opening_hours: hoursOf,
    },
  },
  hides: ["price_level"],
  details: {
    website: ["websiteUri"],
    phone: ["internationalPhoneNumber", "nationalPhoneNumber", "formatted_phone_number"],
    description: ["editorialSummary.text", "editorial_summary.overview"],
    price: priceOf,
    wheelchair: yesOrNo("accessibilityOptions.wheelchairAccessibleEntrance"),
    outdoor_seating: yesOrNo("outdoorSeating"),
    takeaway: yesOrNo("takeout"),
    delivery: yesOrNo("delivery"),
    "diet:vegetarian": yesOrNo("servesVegetarianFood"),
    good_for_children: yesOrNo("goodForChildren"),
  },
};
