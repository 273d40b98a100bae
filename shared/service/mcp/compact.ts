/** An assistant pays for every word of a result, so these keep only what it can use. */
import { DIETS } from "../../domain/kinds.ts";
import { toZonedTime } from "../../domain/time-zone.ts";
import { placeNumber } from "../../engine/dataset/city.ts";
import type { Model } from "../../engine/model/model.ts";
import { priceLevel, servesDiet, suitsChildren, wheelchairAccess } from "../../engine/places/traits.ts";
import type { AnswerOf, ToolCall } from "./tool.ts";

type Recommended = AnswerOf<"recommend">["items"][number];
type Item = AnswerOf<"searchPlaces">["items"][number] & Partial<Recommended>;

const CATEGORIES_SHOWN = 3;
const IDS_SHOWN = 3;
const LONGEST_TEXT = 600;

/** JSON without its empty fields, and with users' long texts cut. */
export const resultText = (result: object): string =>
  JSON.stringify(result, (key, value) => {
    if (typeof value === "string" && value.length > LONGEST_TEXT && key !== "id")
      return `${value.slice(0, LONGEST_TEXT).toWellFormed()}…`;
    // An answer with no places must still say so.
    const isEmpty = typeof value === "object" && Object.keys(value ?? {}).length === 0;
    return isEmpty && !["", "places", "stops"].includes(key) ? undefined : value;
  });

/** To about a metre. */
export const degrees = (value: number | null): number | null => value && Number(value.toFixed(5));

/** As the city's clocks show it, in the form that the tools take. */
export const localTime = ({ timeZone }: Model, time: number): string =>
  toZonedTime(timeZone ?? "UTC", time).slice(0, 16);

export const weekdayOf = (date: string): string =>
  new Date(date.slice(0, 10)).toLocaleDateString("en", { weekday: "long", timeZone: "UTC" });

/** What is known of how a place suits a party, in the same words whatever its source. */
export function traitsOf(model: Model, placeId: string) {
  const place = placeNumber(model.places, placeId);
  if (place < 0) return {};
  return {
    price: priceLevel(model, place),
    wheelchair: wheelchairAccess(model, place),
    forChildren: suitsChildren(model, place),
    diets: DIETS.filter((diet) => servesDiet(model, place, diet)),
  };
}

/** The attributes that tell namesakes apart. */
export const WHEREABOUTS = ["address", "neighbourhood"];

const reasonsOf = ({ because = [] }: Item): string[] =>
  because.map(({ text, name, placeId }) => text ?? `goes with ${name ?? placeId}`);

export const compactPlace = (item: Item, { model }: ToolCall) => ({
  id: item.placeId,
  name: item.name,
  kind: item.kind,
  categories: item.categories.filter((category) => category !== item.kind).slice(0, CATEGORIES_SHOWN),
  rating: item.rating,
  hours: item.openingHours,
  ...traitsOf(model, item.placeId),
  attributes: item.attributes,
  why: reasonsOf(item),
  suits: item.suits,
});

/** A place in a list. `open` alone would be taken to hold for whichever day the assistant has in mind. */
export const listedPlace = (item: Item, openAt: unknown, call: ToolCall) => ({
  ...compactPlace(item, call),
  [openAt === undefined || openAt === "now" ? "openNow" : "openThen"]: item.open,
  meters: item.distanceMeters && Math.round(item.distanceMeters),
});

/** How a wish was read, without the long lists of ids that it can become. */
export function wishOf({ understood, ignored }: Pick<AnswerOf<"recommend">, "understood" | "ignored">) {
  return {
    understood: understood && {
      ...understood,
      candidates: null,
      pinned: null,
      exclude: understood.exclude?.slice(0, IDS_SHOWN),
    },
    ignoredWords: ignored,
  };
}

type Unknowns = Partial<
  Pick<AnswerOf<"recommend">, "unknownCategories" | "unknownAttributes" | "unknownInterests" | "unknownUser">
>;

/** Tells the assistant what in its request matched nothing. */
export function noteUnknown(answer: Unknowns, { notes, caller }: ToolCall): void {
  const lacking = [
    ["No place has these tastes", answer.unknownCategories, "interests"],
    ["These interests had no effect", answer.unknownInterests, "interests"],
    ["No place has these attributes", answer.unknownAttributes, "attributes"],
  ] as const;
  for (const [fault, names, list] of lacking) {
    if (names?.length) notes.push(`${fault}: ${names.join(", ")}. Use the ${list} that describe_city lists.`);
  }
  if (answer.unknownUser && caller.userId === undefined)
    notes.push("Nothing is stored for that userId. Send interests or ratings instead.");
}
