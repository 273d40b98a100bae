import { kindInfo, UNKNOWN_KIND } from "../../domain/kinds.ts";
import type { Attributes } from "../../domain/place.ts";
import { columnCounts, filterEntries } from "../../math/sparse.ts";
import type { City } from "../dataset/city.ts";
import type { Content } from "./content.ts";

/** What each signal adds to the logarithm of a place's prior. */
const WEIGHTS = {
  /** Per logarithm of the number of editorial lists. */
  lists: 1.5,
  /** Per standard deviation of the shrunk rating. */
  rating: 1,
  /** Per logarithm of the number of reviews or likes. */
  likes: 0.6,
  notability: 1,
  /** Per logarithm of the kind's appeal. */
  kind: 1.3,
  /** Per logarithm of the number of branches. */
  branches: -0.3,
  nameless: -8,
};
/** A rating counts as if the place also had this many reviews at the city's mean. */
const PRIOR_REVIEWS = 20;
const ERRAND_APPEAL = 0.02;

/** How many times higher an errand's prior would be with this appeal. */
export const errandHandicap = (appeal: number): number => (appeal / ERRAND_APPEAL) ** WEIGHTS.kind;

const mean = (values: Float64Array): number =>
  values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
const known = (values: Float64Array): Float64Array => values.filter((value) => !Number.isNaN(value));

/** Each place's rating, shrunk to the mean, in standard deviations, so that its scale doesn't matter. */
function standardRatings({ rating, likes }: City["places"]): Float64Array {
  const given = known(rating);
  const centre = mean(given);
  const deviation = Math.sqrt(mean(given.map((value) => (value - centre) ** 2))) || 1;
  return rating.map((value, place) => {
    const reviews = Number.isNaN(likes[place]) ? PRIOR_REVIEWS : likes[place];
    return Number.isNaN(value) ? 0 : ((value - centre) / deviation) * (reviews / (reviews + PRIOR_REVIEWS));
  });
}

/** What having each attribute adds to notability. Somebody took the trouble to record even a website. */
const NOTABLE_ATTRIBUTES = Object.entries({
  wikidata: 0.8,
  wikipedia: 0.8,
  heritage: 0.3,
  image: 0.2,
  website: 0.3,
  description: 0.1,
});

/** Any place may give its name in English and in its owner's language. More show that it is well known. */
const OWN_LANGUAGES = 2;

export function notabilityOf(attributes: Attributes, names: object, openingHours: string | null): number {
  const languages = new Set(Object.keys(names).map((tag) => tag.split("-")[0])).size;
  let notability =
    Math.log1p(Math.max(0, languages - OWN_LANGUAGES) + 0.1 * languages) +
    (openingHours ? 0.15 : 0) +
    0.1 * Math.log1p(Object.keys(attributes).length);
  for (const [name, weight] of NOTABLE_ATTRIBUTES) if (attributes[name]) notability += weight;
  // Overture's estimate, from 0 to 1, that the place exists.
  const { confidence } = attributes;
  return (
    notability +
    (typeof confidence === "number" && confidence >= 0 && confidence <= 1 ? 2 * (confidence - 1) : 0)
  );
}

const editorialCounts = ({ places, owner }: City["lists"], placeCount: number) =>
  columnCounts(
    filterEntries(places, (list) => owner[list] < 0),
    placeCount,
  );

/** The prior as it would be if the city had these lists. */
export function priorWithLists(city: City & { content: Content }, lists: City["lists"]): Float32Array {
  const { prior } = city.content;
  const [before, after] = [city.lists, lists].map((some) => editorialCounts(some, prior.length));
  return prior.map((value, place) => value * ((1 + after[place]) / (1 + before[place])) ** WEIGHTS.lists);
}

/** How places stand with no activity. */
export function priorOf(
  { places, lists }: City,
  content: Omit<Content, "prior">,
  notability: (place: number) => number,
): Float32Array {
  const count = content.kinds.length;
  const listed = editorialCounts(lists, count);
  const branches = new Uint32Array(count + 1);
  for (const chain of content.chains) if (chain > 0) branches[chain]++;
  const ratings = standardRatings(places);
  const likes = places.likes.map(Math.log1p);
  const usualLikes = mean(known(likes));
  const { offsets } = places.names;
  const hasNames = offsets[count] > 0;

  return new Float32Array(count).map((_, place) => {
    const appeal = content.errands[place]
      ? ERRAND_APPEAL
      : kindInfo(content.kindNames[content.kinds[place] - 1] ?? null).appeal;
    const logarithm =
      WEIGHTS.lists * Math.log1p(listed[place]) +
      WEIGHTS.rating * ratings[place] +
      WEIGHTS.likes * ((likes[place] || 0) - usualLikes) +
      WEIGHTS.notability * notability(place) +
      WEIGHTS.kind * Math.log(appeal / UNKNOWN_KIND.appeal) +
      WEIGHTS.branches * Math.log(branches[content.chains[place]] || 1) +
      (hasNames && offsets[place] === offsets[place + 1] ? WEIGHTS.nameless : 0);
    return Math.exp(Math.max(-30, Math.min(logarithm, 30)));
  });
}
