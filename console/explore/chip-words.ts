/** The parts of a wish, in a traveller's words. */
import type { Point } from "../api.ts";
import {
  attributeLabel,
  capitalised,
  clockOf,
  formatDay,
  formatDistance,
  inWords,
  listOf,
  stemOf,
} from "../format.ts";
import { DIETS, NEUTRAL_RATING, PRICES, USUAL_NOVELTY } from "../request-fields.ts";
import type { Part } from "./wish.ts";

export interface Names {
  kinds: Record<string, { plural: string; group: string }>;
  /** Undefined while the city has not said. */
  ofPlace(id: string): string | undefined;
  ofPoint(point: Point): string | undefined;
}

/** From this many kinds on, their group is named in their place. */
const KINDS_A_GROUP = 3;
export const MOST_NAMED = 2;

const PARTY: Record<string, string> = { children: "With children", wheelchair: "Wheelchair access" };

function conditionText(name: string, condition: unknown): string {
  const values = [condition].flat().map(String);
  const label = attributeLabel(name);
  if (name === "neighbourhood") return `In ${values.join(" or ")}`;
  if (!values.some((value) => value === "no" || value === "false")) return label;
  return name === "fee" ? "Free entry" : `No ${label.toLowerCase()}`;
}

function placesText(ids: string[], names: Names): string {
  const named = [...new Set(ids.slice(0, MOST_NAMED).map((id) => names.ofPlace(id) ?? "…"))];
  return listOf(ids.length > MOST_NAMED ? [named[0], `${ids.length - 1} more`] : named).join("");
}

/** It has a case for every field, so a field that wishes gain must be given words here. */
function labelOf({ field, name = "", value }: Part, all: Part[], names: Names): string {
  const items = [value].flat().map(String);
  const [item] = items;
  const { radiusMeters = 0, ...point } = Object(value) as Point & { radiusMeters?: number };
  const isHigh = Number(value) > NEUTRAL_RATING;
  const plural = (kind: string) => names.kinds[kind]?.plural ?? inWords(kind);
  const groupOf = (kind: unknown) => names.kinds[String(kind)]?.group;
  /** For a part that only serves another. */
  function labelLike(isMain: (part: Part) => boolean, otherwise: string): string {
    const main = all.find(isMain);
    return main ? labelOf(main, all, names) : otherwise;
  }

  switch (field) {
    case "kinds": {
      const groups = [...new Set(items.map(groupOf))];
      if (groups.includes("sights") && groups.length > MOST_NAMED) return "Things to do";
      return items.length > 1 ? listOf(groups).join("") : plural(item);
    }
    case "excludeKinds": {
      const alike = all.filter((other) => other.field === field && groupOf(other.value) === groupOf(item));
      return `No ${alike.length >= KINDS_A_GROUP ? groupOf(item) : plural(item)}`;
    }
    case "categories":
    case "tastes":
      return inWords(item);
    case "excludeTastes":
      return `No ${plural(item)}`;
    case "party":
      if (name === "diet") return `${DIETS[item as keyof typeof DIETS]} food`;
      return PARTY[name] ?? PRICES[Number(value)] ?? PRICES[0];
    case "where":
      return conditionText(name, value);
    case "near": {
      const landmark = names.ofPoint(point);
      return `Within ${formatDistance(radiusMeters)}${landmark ? ` of ${landmark}` : ""}`;
    }
    case "awayFrom":
      return `Away from ${names.ofPoint(point) ?? "the dashed circle"}`;
    case "openAt":
      return item === "now" ? "Open now" : `Open ${formatDay(item, { weekday: "short" })} ${clockOf(item)}`;
    case "minRating":
      return `Rated ${value} or more`;
    case "minPrice":
      return value === 1 ? labelLike((part) => part.name === "maxPrice", "Price known") : "Upmarket";
    case "indoors":
      return value ? "Indoors" : "Outdoors";
    case "candidates":
      return items.length > MOST_NAMED ? `${items.length} matching places` : placesText(items, names);
    case "exclude":
      return `Without ${placesText(items, names)}`;
    case "ratings":
      return `${isHigh ? "Like" : "Unlike"} ${placesText([name], names)}`;
    case "interests":
      return `${isHigh ? "More" : "Less"}: ${plural(name)}`;
    case "novelty":
      return Number(value) > USUAL_NOVELTY ? "Discoveries" : "Safe bets";
    case "includeSeen":
      return labelLike((part) => part.field === "candidates", "Also where you have been");
  }
}

/**
 * One word often becomes several parts, as "bakery" becomes a kind and a category. Those that read the same are one
 * chip, since removing only one of them would seem to do nothing.
 */
export function chipsOf(parts: Part[], names: Names): { label: string; parts: Part[] }[] {
  const chips = new Map<string, { label: string; parts: Part[] }>();
  for (const part of parts) {
    const label = capitalised(labelOf(part, parts, names));
    const chip = chips.get(stemOf(label)) ?? { label, parts: [] };
    chips.set(stemOf(label), { ...chip, parts: [...chip.parts, part] });
  }
  return [...chips.values()];
}
