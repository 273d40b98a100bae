/** Routes know places by id, and an assistant knows them by name. */
import { FACT_LIMITS } from "../../domain/limits.ts";
import { findPlace } from "../../engine/catalogue.ts";
import { placeCount, placeNumber } from "../../engine/dataset/city.ts";
import { stringAt } from "../../engine/dataset/strings.ts";
import { isKnownPlace, visibilityOf } from "../../engine/pipeline/visibility.ts";
import { branchesOf } from "../../engine/places/content.ts";
import { goodScore, matchScores, WHOLE_NAME } from "../../engine/search/match.ts";
import { neededWords, searchWords } from "../../engine/search/search-index.ts";
import { Problem } from "../../ports/problem.ts";
import { mayKnowOf } from "../routes/fact-checks.ts";
import { WHEREABOUTS } from "./compact.ts";
import type { Position, TravellerArguments } from "./fields.ts";
import { type AnswerOf, callRoute, type ToolCall } from "./tool.ts";

/** Each name costs a read and a search, where an id costs nothing. */
export const MOST_NAMES = 60;
const MATCHES_SHOWN = 3;
const LONGEST_ADDRESS = 40;

type Match = AnswerOf<"searchPlaces">["items"][number];
/** `match` is the place that a name was taken to mean. */
type Finding = { id: string; match?: Match } | { advice: string };

function labelOf({ name, kind, placeId, attributes }: Match): string {
  const where = attributes.neighbourhood ?? attributes.address;
  const at = where ? `, ${JSON.stringify(String(where).slice(0, LONGEST_ADDRESS))}` : "";
  return `${JSON.stringify(name)} (${kind ?? "place"}${at}, id ${placeId})`;
}

/**
 * A search always tries to show something: it passes over a word, and reads "Louvre" as a typo. That would turn a place
 * that the city lacks into some other place, so only its `good` matches may stand for a name.
 */
async function matchesOf(q: string, call: ToolCall) {
  const { model, context } = call;
  const query = { q, limit: MATCHES_SHOWN, attributes: WHEREABOUTS };
  const { items } = q.trim() ? await callRoute("searchPlaces", { query }, call) : { items: [] };
  const scores = matchScores(model.search, placeCount(model), q, visibilityOf(model.places, context));
  const scoreOf = ({ placeId }: Match) => scores[placeNumber(model.places, placeId)];
  const least = goodScore(neededWords(searchWords(q, model.search.letterFolds)).length);
  return { items, scoreOf, good: items.filter((item) => scoreOf(item) >= least) };
}

/** Reads the names in one call's arguments. Where it had to choose, it says so in the call's notes. */
export function placeFinder(call: ToolCall) {
  const { model, context, caller, services, notes } = call;
  const searched = new Map<string, Promise<Finding>>();

  const wordsOf = (text: string) => searchWords(text, model.search.letterFolds);

  async function search(text: string): Promise<Finding> {
    // A place that was added since the last build is only in the table.
    const couldBeId = Buffer.byteLength(text) <= FACT_LIMITS.idBytes;
    const stored = couldBeId ? await services.facts.readPlace(text) : null;
    if (stored && mayKnowOf(caller, stored)) return { id: text };

    const q = text.slice(0, 200).toWellFormed();
    let found = await matchesOf(q, call);
    // Assistants add the city, as in "Cologne Cathedral", and a place's own name seldom has it.
    const cityWords = wordsOf(services.city);
    const rest = wordsOf(q).filter((word) => !cityWords.includes(word));
    if (found.good.length === 0 && rest.length > 0 && rest.length < wordsOf(q).length)
      found = await matchesOf(rest.join(" "), call);
    const { items, good, scoreOf } = found;
    const [best, ...others] = good;
    if (!best) {
      const closest = items.length > 0 ? ` The closest are ${items.map(labelOf).join(", ")}.` : "";
      return { advice: `No place is called ${JSON.stringify(q)}.${closest}` };
    }
    const rivals = others.filter((other) => scoreOf(other) === scoreOf(best));
    if (scoreOf(best) < WHOLE_NAME || rivals.length > 0) {
      const instead = rivals.length > 0 ? ` For ${rivals.map(labelOf).join(" or ")}, send its id.` : "";
      notes.push(`Took ${JSON.stringify(q)} to mean ${labelOf(best)}.${instead}`);
    }
    return { id: best.placeId, match: best };
  }

  async function find(text: string, field: string): Promise<Finding> {
    if (isKnownPlace(model.places, text, context, caller.profile ?? undefined)) return { id: text };
    if (!searched.has(text) && searched.size >= MOST_NAMES) {
      throw new Problem(400, `${field}: a call may give ${MOST_NAMES} places by name; send ids for the rest`);
    }
    const found = searched.get(text) ?? search(text);
    searched.set(text, found);
    return found;
  }

  /** For a place without which the answer would be to another question. */
  async function idOf(text: string, field: string, orElse = ""): Promise<string> {
    const found = await find(text, field);
    if ("id" in found) return found.id;
    throw new Problem(
      404,
      `${field}: ${found.advice} Send its local name, or an id from search_places${orElse}.`,
    );
  }

  /** An unknown place among ratings or exclusions only costs a note. */
  async function idsOf(text: string, field: string): Promise<string[]> {
    const found = await find(text, field);
    if ("id" in found) return [found.id];
    notes.push(`${found.advice} It had no effect in ${field}.`);
    return [];
  }

  /** Whoever leaves out one branch of a chain by its name doesn't want the next branch in its place. */
  async function excludedBy(text: string): Promise<string[]> {
    const found = await find(text, "exclude");
    const match = "id" in found ? found.match : undefined;
    const { chains } = model.content;
    const chain = match ? chains[placeNumber(model.places, match.placeId)] : 0;
    const branches = [...branchesOf(chains, chain)].filter(visibilityOf(model.places, context));
    if (!match || branches.length < 2) return idsOf(text, "exclude");
    notes.push(
      `Left out ${labelOf(match)} with its branches or parts, ${branches.length} places in all. To leave out only one, send its id.`,
    );
    return branches.map((place) => stringAt(model.places.ids, place));
  }

  async function endpoint(given: Position, field: string) {
    if (typeof given !== "string") return given;
    return { placeId: await idOf(given, field, ', or { "lat": …, "lon": … }') };
  }

  /** The routes' `near`. */
  async function circle({ near, radiusMeters }: { near?: Position; radiusMeters?: number }) {
    if (near === undefined) {
      if (radiusMeters === undefined) return undefined;
      throw new Problem(400, "radiusMeters: needs near, the place or point to measure from");
    }
    const at = await endpoint(near, "near");
    const point =
      "placeId" in at ? (findPlace(model, at.placeId) ?? (await services.facts.readPlace(at.placeId))) : at;
    if (point && point.lat !== null && point.lon !== null)
      return { lat: point.lat, lon: point.lon, radiusMeters };
    throw new Problem(400, 'near: that place has no position; send another, or { "lat": …, "lon": … }');
  }

  async function ratingsById(ratings: Record<string, number> | undefined) {
    const entries = Object.entries(ratings ?? {}).map(async ([text, rating]) =>
      (await idsOf(text, "ratings")).map((id) => [id, rating]),
    );
    return ratings && Object.fromEntries((await Promise.all(entries)).flat());
  }

  /** The routes' fields that say who the advice is for. A token's advice is for its own user. */
  async function traveller({ ratings, people, exclude, userId }: TravellerArguments) {
    const withIds = people?.map(async (each) => ({ ...each, ratings: await ratingsById(each.ratings) }));
    return {
      userId: userId ?? (people ? undefined : caller.userId),
      people: withIds && (await Promise.all(withIds)),
      ratings: await ratingsById(ratings),
      exclude: exclude && (await Promise.all(exclude.map(excludedBy))).flat(),
    };
  }

  return { idOf, endpoint, circle, traveller };
}
export type PlaceFinder = ReturnType<typeof placeFinder>;
