/** Signs in a source's own data that a place is well known. `scripts/fit-prior.ts` fits a weight to each. */
import { boxAround, distanceMeters } from "../../math/geography.ts";
import { buildSpatialIndex, pointsInBox, type SpatialIndex } from "../../math/spatial-index.ts";
import { fieldAt, type Places } from "../dataset/place-columns.ts";
import { wordsOf } from "../fold-text.ts";

/** A name that more places share belongs to a chain, or says only what they are. */
const MOST_NAMESAKES = 5;
const ECHO_RADIUS_METERS = 500;
/** Further words of a name are ignored, which bounds the work. */
const MOST_WORDS = 16;

/** Chinese and Japanese have no spaces, so each character counts as a word. */
const wordsOfName = (name: string): string[] =>
  wordsOf(name.replace(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu, " $& ")).slice(0, MOST_WORDS);

/**
 * For each place, how many places nearby are named after it, as "Bryant Park Grill" is after "Bryant Park". The count is
 * multiplied by the share of such names that are nearby, so a place called "Pizza" gains little from the pizzerias.
 */
export function countEchoes(places: Places): Float32Array {
  const { lat, lon } = places;
  const names = Array.from(lat, (_, place) => wordsOfName(fieldAt(places, place, "name") ?? ""));
  const placesNamed = new Map<string, number[]>();
  names.forEach((words, place) => {
    const name = words.join(" ");
    if (!placesNamed.get(name)?.push(place)) placesNamed.set(name, [place]);
  });
  const [anywhere, nearby] = [new Float32Array(lat.length), new Float32Array(lat.length)];
  names.forEach((words, echo) => {
    for (let start = 0; start < words.length; start++) {
      // Every run of its words but the whole name.
      const last = start === 0 ? words.length - 1 : words.length;
      for (let end = start + 1; end <= last; end++) {
        const namesakes = placesNamed.get(words.slice(start, end).join(" "));
        if (!namesakes || namesakes.length > MOST_NAMESAKES) continue;
        for (const place of namesakes) {
          anywhere[place]++;
          if (distanceMeters(lat[place], lon[place], lat[echo], lon[echo]) < ECHO_RADIUS_METERS)
            nearby[place]++;
        }
      }
    }
  });
  return nearby.map((count, place) => count && (count * count) / anywhere[place]);
}

const NEIGHBOUR_METERS = 300;

/** Gives the number of other places around a place, which is high in a town's centre. */
export function neighbourCounter(places: Places): (place: number) => number {
  const { lat, lon } = places;
  let index: SpatialIndex | undefined;
  return (place) => {
    if (Number.isNaN(lat[place])) return 0;
    index ??= buildSpatialIndex(places);
    return pointsInBox(index, boxAround(lat[place], lon[place], NEIGHBOUR_METERS)).length - 1;
  };
}

/** Outlines much smaller than the first count as points, and those larger than the second as no larger. */
const AREA_SQUARE_METERS = { small: 500, large: 1e6 };

/** Each is 0 where the source says nothing, and rises with fame. */
export function notabilityOf(
  places: Places,
  place: number,
  echoes: Float32Array,
  neighboursOf: (place: number) => number,
) {
  const { wikidata, wikipedia, website, fee, area_m2: area } = fieldAt(places, place, "attributes");
  const languages = new Set(Object.keys(fieldAt(places, place, "names")).map((tag) => tag.split(/[-_]/)[0]));
  const size = typeof area === "number" && area > 0 ? Math.min(area, AREA_SQUARE_METERS.large) : 0;
  return {
    /** The source itself calls it an attraction, whatever else it is. */
    attraction: Number(fieldAt(places, place, "categories").some((name) => /attraction/i.test(name))),
    wikidata: Number(Boolean(wikidata)),
    /** Of two known sights, visitors go to the one in the centre, and not to the villa outside town. */
    centre: wikidata ? Math.log1p(neighboursOf(place)) : 0,
    wikipedia: Number(Boolean(wikipedia)),
    languages: Math.log1p(languages.size),
    area: Math.log1p(size / AREA_SQUARE_METERS.small),
    echoes: Math.log1p(echoes[place]),
    // Somebody recorded what a visitor needs to know.
    fee: Number(fee !== undefined),
    website: Number(Boolean(website)),
    hours: Number(fieldAt(places, place, "openingHours") !== null),
  };
}
