import { KIND_NAMES, type Kind, kindInfo } from "../../domain/kinds.ts";
import { boxAround } from "../../math/geography.ts";
import { sparseFromRows } from "../../math/sparse.ts";
import { buildSpatialIndex, pointsInBox } from "../../math/spatial-index.ts";
import { type City, foldCase, type Places, placeCount } from "../dataset/city.ts";
import { fieldAt } from "../dataset/place-columns.ts";
import { compareIds, packStrings } from "../dataset/strings.ts";
import { wordsOf } from "../fold-text.ts";
import { findChains } from "./chains.ts";
import { buildLexicon, type Lexicon } from "./classify.ts";
import type { Content } from "./content.ts";
import { type Description, type Identity, identifyPlaces } from "./identify.ts";
import { notabilityOf, priorOf } from "./prior.ts";
import { isBelied, kindGuesser, visitPatternsOf } from "./visit-patterns.ts";

/** A word of a name is kept if this many places have it. */
const LEAST_WORD_HOLDERS = 3;
/** A place with this many gates, terminals or lounges within this distance is inside an airport. */
const AIRPORT = { parts: 3, radiusMeters: 400 };

/** Its terminals go by an airport's code: "Terminal 4 at BOS". */
const LEADING_CODE = /^[A-Z]{3}(?= .*(Airport|International))/g;
const CODES = /\b[A-Z]{3}\b/g;

function describe(places: Places, place: number): Description & { notability: number } {
  const attributes = fieldAt(places, place, "attributes");
  const name = fieldAt(places, place, "name") ?? "";
  const names = fieldAt(places, place, "names");
  return {
    // The vocabulary knows European languages only.
    name: /[\p{sc=Latin}\p{sc=Greek}\p{sc=Cyrillic}]/u.test(name) ? name : (names.en ?? name),
    categories: fieldAt(places, place, "categories"),
    kind: fieldAt(places, place, "kind"),
    brand: typeof attributes.brand === "string" ? attributes.brand : undefined,
    cuisines: [attributes.cuisine].flat().filter((cuisine) => typeof cuisine === "string"),
    notability: notabilityOf(attributes, names, fieldAt(places, place, "openingHours")),
  };
}

export function buildContent(city: City): Content {
  const { places } = city;
  const lexicon = buildLexicon();
  const descriptions = Array.from({ length: placeCount(city) }, (_, place) => describe(places, place));
  const identities = identifyPlaces(descriptions, lexicon);
  const chains = findChains(identities, places, lexicon);
  shareWithinChains(identities, chains);
  const patterns = visitPatternsOf(city);
  descriptions.forEach(({ kind, categories }, place) => {
    const isByName = !kind && categories.length === 0;
    if (isByName && isBelied(identities[place], patterns.get(place))) identities[place].kind = null;
  });
  const errands = findErrands(identities, descriptions, places);
  const guess = kindGuesser(identities, patterns);
  const numberOf = (kind: Kind | null) => (kind ? KIND_NAMES.indexOf(kind) + 1 : 0);

  const content = {
    kindNames: KIND_NAMES,
    kinds: Uint8Array.from(identities, ({ kind }) => numberOf(kind)),
    likelyKinds: Uint8Array.from(identities, ({ kind }, place) => numberOf(kind ?? guess(place))),
    errands,
    chains,
    ...indexTastes(descriptions, identities, lexicon),
  };
  return { ...content, prior: priorOf(city, content, (place) => descriptions[place].notability) };
}

/** "Blue Note" is what "Blue Note Jazz Club" is. */
function shareWithinChains(identities: Identity[], chains: Uint32Array): void {
  const known = new Map<number, Identity>();
  identities.forEach((identity, place) => {
    if (chains[place] > 0 && identity.kind && !known.has(chains[place])) known.set(chains[place], identity);
  });
  identities.forEach((identity, place) => {
    const sibling = identity.kind ? undefined : known.get(chains[place]);
    if (sibling) Object.assign(identity, { kind: sibling.kind, tastes: sibling.tastes });
  });
}

/** Also gives an airport's terminals its kind, since by their names they could be stations. */
function findErrands(identities: Identity[], descriptions: Description[], places: Places): Uint8Array {
  const errands = Uint8Array.from(identities, ({ kind }) => Number(kindInfo(kind).errand));
  const isAirport = (place: number) => identities[place].kind === "airport";
  const codes = new Set(
    descriptions.flatMap(({ name }, place) => (isAirport(place) && name.match(LEADING_CODE)) || []),
  );
  const airportParts = [...identities.keys()].filter(
    (place) =>
      isAirport(place) ||
      (errands[place] && descriptions[place].name.match(CODES)?.some((code) => codes.has(code))),
  );
  for (const part of airportParts) {
    const { kind, categories } = descriptions[part];
    if (identities[part].kind === "station" && !kind && categories.length === 0)
      identities[part].kind = "airport";
  }
  if (airportParts.length < AIRPORT.parts) return errands;
  const spatial = buildSpatialIndex(places);
  const partsNearby = new Uint32Array(errands.length);
  for (const part of airportParts) {
    if (Number.isNaN(places.lat[part])) continue;
    for (const place of pointsInBox(
      spatial,
      boxAround(places.lat[part], places.lon[part], AIRPORT.radiusMeters),
    )) {
      if (++partsNearby[place] >= AIRPORT.parts) errands[place] = 1;
    }
  }
  return errands;
}

function indexTastes(
  descriptions: Description[],
  identities: Identity[],
  { articles, prepositions }: Lexicon,
) {
  const isTelling = (word: string) =>
    word.length > 2 && word !== "and" && !articles.has(word) && !prepositions.has(word);
  const runs = [
    { least: 1, rows: identities.map(({ tastes }) => tastes) },
    {
      least: 1,
      rows: descriptions.map(({ categories, cuisines = [] }) => [...categories, ...cuisines].map(foldCase)),
    },
    { least: LEAST_WORD_HOLDERS, rows: descriptions.map(({ name }) => wordsOf(name).filter(isTelling)) },
  ];
  const names: string[] = [];
  const tastes = descriptions.map((): number[] => []);
  const [, firstCategory, firstWord] = runs.map(({ least, rows }) => {
    const start = names.length;
    const holders = new Map<string, number[]>();
    rows.forEach((row, place) => {
      for (const name of new Set(row)) if (!holders.get(name)?.push(place)) holders.set(name, [place]);
    });
    for (const [name, places] of [...holders].sort(([a], [b]) => compareIds(a, b))) {
      if (places.length < least) continue;
      for (const place of places) tastes[place].push(names.length);
      names.push(name);
    }
    return start;
  });
  return { tastes: sparseFromRows(tastes), tasteNames: packStrings(names), firstCategory, firstWord };
}
