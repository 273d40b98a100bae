import type { Kind } from "../../domain/kinds.ts";
import type { Place } from "../../domain/place.ts";
import { isPrivateHome } from "../../domain/private-homes.ts";
import { distanceMeters, type Points } from "../../math/geography.ts";
import { columnCounts, range } from "../../math/sparse.ts";
import type { City } from "../dataset/city.ts";
import { mergedInto } from "../dataset/merge-places.ts";
import { NEVER_SHOWN, placeAt, placeColumns } from "../dataset/place-columns.ts";
import { wordsOf } from "../fold-text.ts";
import { isAmong } from "./categories.ts";
import { describePlaces, radiusMetersOf } from "./describe.ts";
import { isGone } from "./gone.ts";
import { type Description, type Identity, identifyPlaces } from "./identify.ts";
import { entriesFor, isGenericWord, lexicon } from "./lexicon.ts";

/** How far apart two records of one place may be, beyond its outline. */
const APART_METERS = {
  /** Two branches of a chain, or two places that are both called "Playground", can be neighbours. */
  commonName: 20,
  usual: 50,
  /** Each source picks its own point in a park or a palace. */
  grounds: 200,
  sameWikidata: 1000,
};
const GROUNDS = ["sights", "outdoors", "museum", "zoo", "stadium", "market"];
/** Sources disagree on a place's kind, but only within these. A café that is named after its square is another place. */
const CONFUSABLE = [
  ["sights", "exhibits", "outdoors", "zoo", "amusement"],
  ["meals", "snacks", "nightlife"],
  ["shopping"],
  ["shows", "event_venue"],
];
/** Each record is compared with this many of its name, the nearest in latitude, so that a huge chain stays quick. */
const MOST_COMPARED = 50;

function mayBeOne(a: Kind | null, b: Kind | null): boolean {
  if (a === b || a === null || b === null) return true;
  // "Attraction" says only that a place is worth seeing.
  const other = a === "attraction" ? b : b === "attraction" ? a : null;
  if (other) return isAmong(other, ["sights", "exhibits", "outdoors", "shows", "leisure", "shopping"]);
  return CONFUSABLE.some((kinds) => isAmong(a, kinds) && isAmong(b, kinds));
}

/** Each set has two or more records of one real place. */
function findDuplicates(
  candidates: number[],
  descriptions: Description[],
  identities: Identity[],
  { lat, lon }: Points,
): number[][] {
  const words = descriptions.map(({ name }) =>
    wordsOf(name.replace(/\b(saint|sankt)\b/i, "st")).filter((word) => !lexicon().articles.has(word)),
  );
  // Without spaces, so that "Black Bird" is "Blackbird".
  const distinctive = words.map((some) => some.filter((word) => !isGenericWord(word)).join(""));

  const translates = (a: number, b: number) => descriptions[a].names.en === descriptions[b].name;

  /** Whether one name only adds the word for its kind to the other, as "Hotel Moss" does to "Moss". */
  function isShortened(a: number, b: number): boolean {
    const { kind } = identities[a];
    if (!kind || kind !== identities[b].kind || !distinctive[a] || distinctive[a] !== distinctive[b])
      return false;
    const [shorter, longer] = [words[a], words[b]].sort((x, y) => x.length - y.length);
    const added = longer.filter((word) => !shorter.includes(word));
    return (
      shorter.every((word) => longer.includes(word)) &&
      added.every((word) => (entriesFor(word)?.[0].kind ?? kind) === kind)
    );
  }

  function areOne(a: number, b: number): boolean {
    const [first, second] = [descriptions[a].attributes, descriptions[b].attributes];
    const [kind, otherKind] = [identities[a].kind, identities[b].kind];
    const differIn = (name: string) => name in first && name in second && first[name] !== second[name];
    if (!mayBeOne(kind, otherKind) || differIn("wikidata")) return false;
    const meters = distanceMeters(lat[a], lon[a], lat[b], lon[b]);
    const isGrounds = [kind, otherKind].some((each) => each && each !== "monument" && isAmong(each, GROUNDS));
    // On a shop, the id is often its chain's by mistake.
    if (isGrounds && first.wikidata && second.wikidata) return meters < APART_METERS.sameWikidata;
    const isSameName = words[a].join("") === words[b].join("") || translates(a, b) || translates(b, a);
    if (!isSameName && !isShortened(a, b) && !(first.wikidata && second.wikidata)) return false;
    if (!isGrounds && differIn("addr:housenumber")) return false;
    if (distinctive[a] === "" || identities[a].isBrand)
      return meters < (isGrounds ? APART_METERS.usual : APART_METERS.commonName);
    const outline = Math.max(radiusMetersOf(descriptions[a]), radiusMetersOf(descriptions[b]));
    return meters < outline + (isGrounds && isSameName ? APART_METERS.grounds : APART_METERS.usual);
  }

  const byKey = new Map<string, number[]>();
  for (const place of candidates.sort((a, b) => lat[a] - lat[b] || a - b)) {
    const { attributes, names } = descriptions[place];
    const english = wordsOf(names.en ?? "")
      .filter((word) => !isGenericWord(word))
      .join("");
    for (const key of new Set([
      distinctive[place] || words[place].join(" "),
      english,
      String(attributes.wikidata ?? ""),
    ]))
      if (key && !byKey.get(key)?.push(place)) byKey.set(key, [place]);
  }
  const sets = new Map<number, number[]>();
  for (const places of byKey.values()) {
    places.forEach((a, i) => {
      for (const b of places.slice(i + 1, i + 1 + MOST_COMPARED)) {
        const [first, second] = [sets.get(a) ?? [a], sets.get(b) ?? [b]];
        // Every pair must agree, or a row of like-named places would be chained into one.
        if (first === second || first.length + second.length > MOST_COMPARED) continue;
        if (!first.every((x) => second.every((y) => areOne(x, y)))) continue;
        const joined = [...first, ...second];
        for (const place of joined) sets.set(place, joined);
      }
    });
  }
  return [...new Set(sets.values())];
}

/** The first place, with whatever only the second knows. */
function withDetailsOf(main: Place, other: Place): Place {
  const reviewed = (other.likes ?? 0) > (main.likes ?? 0) || main.rating === null ? other : main;
  return {
    ...main,
    name: main.name ?? other.name,
    categories: [...new Set([...main.categories, ...other.categories])],
    kind: main.kind ?? other.kind,
    openingHours: main.openingHours ?? other.openingHours,
    rating: reviewed.rating ?? main.rating,
    likes: reviewed.likes ?? main.likes,
    // A low boost on one record was probably meant to hide the duplicate, and not the place.
    boost: Math.max(main.boost, other.boost),
    names: { ...other.names, ...main.names },
    // Search reads `alt_name`, so the other record's name still finds the place.
    attributes: {
      ...(other.name && other.name !== main.name && { alt_name: other.name }),
      ...other.attributes,
      ...main.attributes,
    },
  };
}

/**
 * The city with `places.shownAs` filled in. Of the records of one place, the one with the most visitors, or else the
 * most details, is shown, and takes the details, visits and lists of the others. Every record keeps its row and its id.
 */
export function withEachPlaceOnce(city: City, now: number): City {
  const descriptions = describePlaces(city);
  const identities = identifyPlaces(descriptions);
  const count = descriptions.length;
  const shownAs = Int32Array.from(range(count), (place) =>
    isGone(descriptions[place], identities[place], now) ? NEVER_SHOWN : place,
  );
  const { closed, lat } = city.places;
  const candidates = [...range(count)].filter(
    (place) =>
      shownAs[place] === place &&
      !closed[place] &&
      !Number.isNaN(lat[place]) &&
      !isPrivateHome(descriptions[place]),
  );
  const sets = findDuplicates(candidates, descriptions, identities, city.places);
  if (sets.length === 0)
    return shownAs.includes(NEVER_SHOWN) ? { ...city, places: { ...city.places, shownAs } } : city;

  const visitors = columnCounts(city.activity, count);
  const listed = columnCounts(city.lists.places, count);
  const details = (place: number) =>
    Object.keys(descriptions[place].attributes).length + Object.keys(descriptions[place].names).length;
  const places = descriptions.map((_, place) => placeAt(city.places, place));
  for (const records of sets) {
    const [main, ...others] = records.sort(
      (a, b) => visitors[b] - visitors[a] || listed[b] - listed[a] || details(b) - details(a) || a - b,
    );
    for (const other of others) {
      shownAs[other] = main;
      places[main] = withDetailsOf(places[main], places[other]);
    }
  }
  const merged = mergedInto(city, (place) => (shownAs[place] === NEVER_SHOWN ? place : shownAs[place]));
  return { ...city, ...merged, places: { ...placeColumns(places), shownAs } };
}
