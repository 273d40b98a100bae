/** The prior: how much a visitor would want each place, judged from its source alone, before anyone has visited it. */
import { KINDS, kindInfo, UNKNOWN_KIND } from "../../domain/kinds.ts";
import { columnCounts, filterEntries } from "../../math/sparse.ts";
import type { City } from "../dataset/city.ts";
import { fieldAt } from "../dataset/place-columns.ts";
import type { Content } from "./content.ts";
import { countEchoes, neighbourCounter, notabilityOf } from "./notability.ts";
import FITTED_WEIGHTS from "./prior-weights.json" with { type: "json" };

/** What each feature adds to the logarithm of the prior. `scripts/fit-prior.ts` fits them to travel guides. */
export type PriorWeights = Record<PriorFeature, number>;
export type PriorFeature = (typeof PRIOR_FEATURES)[number];
// Not taken from the file of weights, because the package's type declarations can't import JSON.
export const PRIOR_FEATURES = [
  "appeal",
  "attraction",
  "wikidata",
  "centre",
  "wikipedia",
  "languages",
  "area",
  "echoes",
  "fee",
  "website",
  "hours",
] as const;

/** The cities that the others are fitted on have no ratings or lists and few chains, so these weights are estimates. */
const WEIGHTS = {
  /** Per logarithm of the number of editorial lists. */
  lists: 1.5,
  /** Per standard deviation of the shrunk rating. */
  rating: 1,
  /** Per logarithm of the number of reviews or likes. */
  likes: 0.6,
  /** Per logarithm of the number of branches. */
  branches: -0.3,
  /** Times the chance that the place doesn't exist, which Overture estimates. */
  doubt: -2,
  /** A ride or an exhibit is seen on a visit to its whole, so it should not take a place beside it. */
  part: -2,
  nameless: -8,
};
/** A rating counts as if the place also had this many reviews at the city's mean. */
const PRIOR_REVIEWS = 20;
const ERRAND_APPEAL = 0.02;

/** How many times higher an errand's prior would be with this appeal. */
export const errandHandicap = (appeal: number): number => (appeal / ERRAND_APPEAL) ** FITTED_WEIGHTS.appeal;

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

type Classified = Pick<Content, "kinds" | "kindNames" | "errands" | "chains" | "wholes">;

/** Gives a place's values of the features that have fitted weights. */
export function priorFeaturesOf(
  { places }: City,
  content: Classified,
): (place: number) => Record<PriorFeature, number> {
  const echoes = countEchoes(places);
  const neighboursOf = neighbourCounter(places);
  return (place) => {
    const notability = notabilityOf(places, place, echoes, neighboursOf);
    const kind = kindInfo(content.kindNames[content.kinds[place] - 1] ?? null);
    // Few bridges are worth a visit, but one that its source calls an attraction is as good as any other.
    const appeal = Math.max(kind.appeal, notability.attraction * KINDS.attraction.appeal);
    return {
      appeal: Math.log((content.errands[place] ? ERRAND_APPEAL : appeal) / UNKNOWN_KIND.appeal),
      ...notability,
    };
  };
}

/** By place: above 0, and about 1 for an ordinary one. */
export function priorOf(
  city: City,
  content: Classified,
  weights: PriorWeights = FITTED_WEIGHTS,
): Float32Array {
  const { places, lists } = city;
  const count = content.kinds.length;
  const featuresOf = priorFeaturesOf(city, content);
  const listed = editorialCounts(lists, count);
  const branches = new Uint32Array(count + 1);
  for (const chain of content.chains) if (chain > 0) branches[chain]++;
  const ratings = standardRatings(places);
  const likes = places.likes.map(Math.log1p);
  const usualLikes = mean(known(likes));
  const { offsets } = places.names;
  const hasNames = offsets[count] > 0;

  return new Float32Array(count).map((_, place) => {
    const features = featuresOf(place);
    const { confidence } = fieldAt(places, place, "attributes");
    const doubt = typeof confidence === "number" && confidence >= 0 && confidence <= 1 ? 1 - confidence : 0;
    const logarithm =
      PRIOR_FEATURES.reduce((sum, name) => sum + weights[name] * features[name], 0) +
      WEIGHTS.lists * Math.log1p(listed[place]) +
      WEIGHTS.rating * ratings[place] +
      WEIGHTS.likes * ((likes[place] || 0) - usualLikes) +
      WEIGHTS.branches * Math.log(branches[content.chains[place]] || 1) +
      WEIGHTS.doubt * doubt +
      (content.wholes[place] > 0 ? WEIGHTS.part : 0) +
      (hasNames && offsets[place] === offsets[place + 1] ? WEIGHTS.nameless : 0);
    return Math.exp(Math.max(-30, Math.min(logarithm, 30)));
  });
}
