import { DIETS } from "../../domain/kinds.ts";
import { isObject, itemsOf, parsePrinted, structured } from "../values/printed.ts";
import { type Fields, joined, type Source } from "./source.ts";

const DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

/** Over the years a day was `{ open, close }`, "Monday 7:0-20:0" in a list, and "7:0-20:0". */
function spansOn(row: Fields, day: string): string[] {
  const listed = structured(row.get("hours"));
  const texts = Array.isArray(listed)
    ? listed.map(String).filter((text) => text.startsWith(day))
    : [row.text(`hours.${day}`) || `${row.text(`hours.${day}.open`)}-${row.text(`hours.${day}.close`)}`];
  return texts.flatMap((text) => {
    const parts = /(\d+):(\d+)-(\d+):(\d+)/.exec(text)?.map((part) => part.padStart(2, "0"));
    return parts ? `${parts[1]}:${parts[2]}-${parts[3]}:${parts[4]}`.replace(/-00:00$/, "-24:00") : [];
  });
}

/** In OpenStreetMap's syntax. A day that Yelp leaves out is closed. */
function hoursOf(row: Fields): string | null | undefined {
  if (row.get("hours", "hours.Monday", "hours.Monday.open") === undefined) return undefined;
  const days = DAYS.map((day) => spansOn(row, day));
  const week = days.map((spans) => spans.join(","));
  const rules = week.flatMap((spans, from) => {
    if (spans === "" || spans === week[from - 1]) return [];
    let until = from;
    while (week[until + 1] === spans) until++;
    return `${DAYS[from].slice(0, 2)}${until > from ? `-${DAYS[until].slice(0, 2)}` : ""} ${spans}`;
  });
  // After a semicolon, a day's rule would cancel the small hours of the night before.
  const passesMidnight = days.flat().some((span) => span.slice(6) <= span.slice(0, 5));
  return joined(rules, passesMidnight ? ", " : "; ");
}

/** Later releases print each value as Python would: "True", "u'free'", "{'garage': False}". */
function decoded(value: unknown): unknown {
  if (typeof value !== "string") return value;
  if (/^\d+$/.test(value)) return Number(value);
  return /^(u?'|\{|True$|False$|None$)/.test(value) ? parsePrinted(value) : value;
}

function attributesOf(row: Fields): Record<string, unknown> | undefined {
  const given = structured(row.get("attributes"));
  const entries = Array.isArray(given)
    ? given.map((text) => String(text).split(/: (.*)/s))
    : Object.entries(isObject(given) ? given : {});
  return Object.fromEntries(entries.map(([key, value]) => [key, decoded(value)]));
}

function yesOrNo(row: Fields, ...names: string[]): string | undefined {
  const text = row.text(...names.map((name) => `attributes.${name}`)).toLowerCase();
  return text === "true" ? "yes" : text === "false" ? "no" : undefined;
}

export const YELP: Source = {
  name: "Yelp",
  recognises: (has) => has("business_id") && !has("place_id", "user_id", "opening_hours"),
  tables: { places: { opening_hours: hoursOf, attributes: attributesOf } },
  details: {
    address: (row) =>
      row.text("full_address").replaceAll("\n", ", ") ||
      (row.text("address")
        ? joined([row.text("address"), row.text("city"), row.text("postal_code")])
        : undefined),
    neighbourhood: (row) => itemsOf(row.get("neighborhoods", "neighborhood"))[0],
    price: (row) => decoded(row.get("attributes.RestaurantsPriceRange2", "attributes.Price Range")),
    wheelchair: (row) => yesOrNo(row, "WheelchairAccessible"),
    outdoor_seating: (row) => yesOrNo(row, "OutdoorSeating"),
    takeaway: (row) => yesOrNo(row, "RestaurantsTakeOut", "Take-out"),
    delivery: (row) => yesOrNo(row, "RestaurantsDelivery", "Delivery"),
    good_for_children: (row) => yesOrNo(row, "GoodForKids"),
    ...Object.fromEntries(
      DIETS.map((diet) => [`diet:${diet}`, (row: Fields) => yesOrNo(row, `DietaryRestrictions.${diet}`)]),
    ),
  },
  // Always "business".
  hides: ["type"],
};

/** As in Yelp's users: a row for each, with all their friends in one cell. */
export const FRIEND_LISTS: Source = {
  recognises: (has) => has("friends", "friend_ids") && !has("friend_id"),
  tables: {
    friends: { friend_id: (row) => itemsOf(row.get("friends", "friend_ids")).filter((id) => id !== "None") },
  },
};
