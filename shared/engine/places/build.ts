import { KIND_NAMES, type Kind } from "../../domain/kinds.ts";
import { sparseFromRows } from "../../math/sparse.ts";
import { type City, foldCase } from "../dataset/city.ts";
import { compareIds, packStrings } from "../dataset/strings.ts";
import { wordsOf } from "../fold-text.ts";
import { findErrands } from "./airports.ts";
import { findChains } from "./chains.ts";
import type { Content } from "./content.ts";
import { describePlaces } from "./describe.ts";
import { cuisinesOf, type Description, type Identity, identifyPlaces } from "./identify.ts";
import { lexicon } from "./lexicon.ts";
import { findWholes } from "./parts.ts";
import { type PriorWeights, priorOf } from "./prior.ts";
import { dietTastes, readTraits } from "./read-traits.ts";
import { isContradicted, kindGuesser, visitPatternsOf } from "./visit-patterns.ts";

/** A word of a name is kept if this many places have it. */
const LEAST_WORD_HOLDERS = 3;

export function buildContent(city: City, priorWeights?: PriorWeights): Content {
  const { places } = city;
  const descriptions = describePlaces(city);
  const identities = identifyPlaces(descriptions);
  const chains = findChains(identities, places);
  shareWithinChains(identities, chains);
  const patterns = visitPatternsOf(city);
  identities.forEach((identity, place) => {
    if (identity.isByName && isContradicted(identity, patterns.get(place))) identity.kind = null;
  });
  const errands = findErrands(identities, descriptions, places);
  const guess = kindGuesser(identities, patterns);
  const likelyKinds = identities.map((identity, place) => {
    const likely = identity.kind ?? guess(place);
    // A place that crowds of tourists go to by day is an attraction, whatever else it is.
    if (likely === "attraction" && descriptions[place].isWellKnown) identity.kind = likely;
    return likely;
  });
  const traits = Uint32Array.from(identities, (identity, place) => readTraits(descriptions[place], identity));
  identities.forEach(({ kind, tastes }, place) => {
    tastes.push(...dietTastes(traits[place]));
    if (showsArt(kind, descriptions[place])) tastes.push("art");
  });
  const numberOf = (kind: Kind | null) => (kind ? KIND_NAMES.indexOf(kind) + 1 : 0);

  const content = {
    kindNames: KIND_NAMES,
    kinds: Uint8Array.from(identities, ({ kind }) => numberOf(kind)),
    likelyKinds: Uint8Array.from(likelyKinds, numberOf),
    errands,
    chains,
    traits,
    wholes: findWholes(city, descriptions, identities),
    ...indexTastes(descriptions, identities),
  };
  return { ...content, prior: priorOf(city, content, priorWeights) };
}

/** Few art museums have "art" in their names. Most are tagged so, or are called a gallery in some language. */
const showsArt = (kind: Kind | null, { name, attributes }: Description): boolean =>
  kind === "gallery" ||
  (kind === "museum" && (attributes.museum === "art" || /\b(gall?er|pina[ck]ot)/i.test(name)));

/** A branch of unknown kind takes that of another: "Moss" is what "Moss Jazz Club" is. */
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

/** Numbers the tastes, then the categories, then the words of names, and lists those of each place. */
function indexTastes(descriptions: Description[], identities: Identity[]) {
  const { articles, prepositions } = lexicon();
  const isTelling = (word: string) =>
    word.length > 2 && word !== "and" && !articles.has(word) && !prepositions.has(word);
  const runs = [
    { least: 1, rows: identities.map(({ tastes }) => tastes) },
    {
      least: 1,
      rows: descriptions.map(({ categories, attributes }) =>
        [...categories, ...cuisinesOf(attributes)].map(foldCase),
      ),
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
