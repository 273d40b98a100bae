import { QueryError } from "../errors.ts";

/**
 * The numbers that turn a prediction into advice. They are read at each request, so a query's `parameters` may
 * override any of them with no rebuild. `npm run bench -- auto` switches each mechanism off in turn.
 */
export const DEFAULT_PARAMETERS = {
  // Prediction

  /** The advice network's part in the ranker's output. It has few examples, so it does best beside the general one. */
  adviceWeight: 0.3,
  /** For a stated taste, a place's predicted lift over its popularity counts to this power, or its neighbours would lead. */
  liftPower: 0.5,

  // Taste

  /** The odds that someone who states one taste wants a place of it, and not just any. */
  tasteOdds: 4,
  /** Those odds fall by this power of how far the likes agree: three unrelated places state little. */
  agreementPower: 2,
  /** From 0 to 1: how far liked places of no known taste are left out of that. More costs accuracy on mixed profiles. */
  unknownExcused: 0.5,
  /** What a visit and an interest of 5 count for in the profile, against 1 for a place rated 5. */
  visitWeight: 0.25,
  interestWeight: 2,
  /** A taste counts as at least this share of the city's popularity, or the rarest would drown the others. */
  leastTasteShare: 0.001,
  /** What a word that the liked places' names share is worth, against a known taste. It finds delis and diners. */
  wordWeight: 0.5,
  /** How much of a like carries over to its kind and to its group, so that jazz runs out into other live music. */
  carryOver: 0.15,

  // Popularity

  /** The best-known places are this share of the city's. The discount is measured from the least of them. */
  bestKnownShare: 0.01,
  /** The power of the discount at the default novelty. More shows fewer landmarks, and costs accuracy. */
  discountAtDefault: 0.15,
  /** The same at a novelty of 1. With 4, places that have a third of the visitors of the last of the best known lead. */
  discountAtMost: 4,

  // Context

  /** A place this far away counts for half: about eight minutes on foot. */
  halfDistanceMeters: 650,
  /** What a place keeps when it is closed: so little that no taste makes up for it. */
  closedFactor: 1e-4,
  /** What a place of unknown hours keeps for each hour outside its kind's usual ones. */
  offHourFactor: 0.05,
  /** The least that it keeps if it is known to be open, or of unknown kind. A pub may open at nine, but few go then. */
  unusualHourFactor: 0.3,

  // Dislikes

  /** The evidence against places that are linked to a disliked one, as a multiple of their lift beside it. */
  dislikeLinks: 1,
  /** The evidence against its kind and tastes, for each step below a rating of 3. One bad bar says little about bars. */
  dislikeTaste: 0.25,
  /** What an interest of 1 leaves of a score. The user said so outright, so it outweighs any prediction. */
  lowInterestFactor: 1e-4,

  // Calibration

  /** The power of the quotas for a stated taste, which should set the mix of the answer. */
  calibrationStated: 0.7,
  /** With no profile, it keeps one kind from filling the page. */
  calibrationNoProfile: 0.45,
  /** How many places of each taste have a quota: a page's worth. */
  calibrationDepth: 10,
  /** The share that a taste outside the profile counts as, so that a strong place of another kind can still get in. */
  otherShare: 0.15,
  /** From 0 to 1: how far each liked taste is raised towards the strongest, so that museums don't crowd out jazz. */
  balance: 0.7,
  /** A place that is far weaker than the best of all is not worth raising by more than this factor. */
  mostRaise: 200,
};

/**
 * The sources' weights for a stated taste, in a city with too few profiles to fit a ranker. They ask who else likes
 * the places. Being near or alike in name only breaks ties, since the taste step judges what a place is.
 */
export const STATED_MIXTURE = {
  covisits: 0.3,
  lists: 0.25,
  ownedLists: 0.05,
  friends: 0.05,
  popularity: 0.1,
  distance: 0.0005,
  categories: 0.0002,
};

/** The numbers that a rebuild fits with. Changing one makes the next nightly run rebuild. */
export const TRAINING = {
  /** With fewer profiles, fitted weights would be mostly noise. */
  fewestProfiles: 20,
  /** A ranker has thousands of weights, which fewer profiles, or fewer later visits, can neither fit nor test. */
  fewestForRanker: { general: 300, next: 1_000 },
  /** With fewer users, editorial lists stand in as profiles too. */
  fewUsers: 100,
  /** How many training queries are made at most. This bounds a rebuild's time. */
  queries: { general: 14_000, next: 16_000 },
  /** Each fold costs as much as linking the city again. Six predict 1 to 3% better than four. */
  folds: 6,
  /** Of those, how many are cut by time, and the share of all visits that each asks for. */
  timeFolds: 2,
  timeFoldShare: 0.15,
  /** The share of a profile that a random fold hides: enough to learn from, and the rest still looks like the profile. */
  hiddenShare: 0.25,
  /** The share of queries that are asked as a few ratings from nobody known, so that the ranker fits those too. */
  anonymousShare: 0.1,
  /** About this many of a query's other candidates are set against its hidden ones. More cost time and add nothing. */
  negatives: { general: 40, next: 36 },
  /** Passes over the examples: one more for each so many. With few examples, more passes gain nothing. */
  epochs: { fewest: 4, most: 9, examplesPerExtra: 1_200 },
  /** Each of a query's n hidden places weighs n to minus this: between one vote a query, as the metric has it, and one a place. */
  labelPower: 0.7,
  /** Weights decay faster with few examples, or so few places that the network could learn their luck by heart. */
  decay: { least: 0.1, examples: 1_100, places: 50, most: 3 },
  /** Later visits are fewer and noisier than the others, so their network's weights decay this many times faster. */
  adviceDecay: 2,
  /** In popularity, a place's prior counts as this many users. Lists count in full only where users are few. */
  priorUsers: 0.7,
  usersPerList: 20,
  /** The latest like leads on 1 plus this times as much as a very old one. */
  recencyWeight: 2,
  /** A place that the user went back to leads on more: by this times the logarithm of their visits. */
  returnWeight: 0.5,
  /** In a city without times, the graph filter's best place gains this much of the network's best odds. */
  graphFilterWeight: 0.3,
};

/**
 * How a rebuild weighs links, and how many each place keeps. A user or list counts by its length to minus `alpha`, a
 * place by its number of those to minus `beta`, and the sum is raised to `power` (Park et al. 2024).
 */
export const LINKS = {
  covisits: { alpha: 0.7, beta: 0.3, power: 0.8, linksPerPlace: 128 },
  lists: { alpha: 0.5, beta: 0.25, power: 0.8, linksPerPlace: 64 },
  sequence: { beta: 0.2, power: 1, linksPerPlace: 24 },
  /** Plain counts, as they stand for the chance of going on there. */
  transitions: { beta: 0, power: 1, linksPerPlace: 32 },
  /** A gravity model: a power of the popularity, over the distance in steps to the power of 1.5. */
  distance: { popularityPower: 0.6, stepMeters: 30, linksPerPlace: 32 },
  /** A shared word of a name says less than a shared category. Of equally alike places, the popular ones lead. */
  categories: { wordWeight: 0.5, popularityPower: 0.3, power: 1.5, linksPerPlace: 16 },
};

/** The numbers that bound a request's cost. Training makes the same requests, so a change needs a rebuild. */
export const LIMITS = {
  /** Of a longer profile, the strongest and latest likes count, and as many dislikes. */
  likes: 500,
  /** The next visit follows from the latest likes and visits, so older ones are not worth their time. */
  likesWithContext: 24,
  visits: 600,
  /** Up to this many ratings and nothing else are a short profile. */
  shortProfile: 10,
  /** How many alike users, and how many friends, have a vote. */
  neighbours: 64,
  friends: 256,
  /** A place with more visitors says little about who is alike, so an even sample of this many stands for all. */
  visitors: 600,
  /** Someone with more places has been nearly everywhere: they are no guide, and slow to count. */
  placesOfVoter: 2_000,
  /** With `at`, the nearest places are candidates. Beyond them, only the most popular can be worth a longer way. */
  nearest: 64,
  popularNearby: 1_500,
  /** With no taste to follow, this many of the best-known places compete for the quotas. */
  leading: 100,
  /** The least `covisitTrust` at which the graph's features gain anything. New York has 0.1, and Gowalla 1. */
  trustForGraph: 0.3,
  /** For each sort of request: the links followed from each like, and how many of the best places the ranker gets. */
  effort: {
    short: { links: 24, top: 20, topPerLike: 4, mostTop: 60 },
    shortWithGraph: { links: 48, top: 20, topPerLike: 4, mostTop: 60 },
    usual: { links: 48, top: 100, topPerLike: 4, mostTop: 240 },
    usualWithGraph: { links: 128, top: 120, topPerLike: 6, mostTop: 320 },
    next: { links: 48, top: 140, topPerLike: 0, mostTop: 140 },
  },
  /** With `at`, the user's own places are ranked too. They have room of their own, so as to crowd out no new one. */
  topReturns: 80,
  /** The latest and strongest likes show a taste well enough. */
  tasteVotes: 60,
  /** In calibration, a place of a taste that the profile lacks needs to be among this many of the best candidates. */
  rivals: 32,
};

export type Parameters = typeof DEFAULT_PARAMETERS;

/** The defaults with some overridden. Throws `QueryError` for an unknown name, or a value that is not 0 or more. */
export function parametersWith(overrides?: Readonly<Record<string, number>>): Parameters {
  if (!overrides) return DEFAULT_PARAMETERS;
  for (const [name, value] of Object.entries(overrides)) {
    if (!Object.hasOwn(DEFAULT_PARAMETERS, name))
      throw new QueryError("parameters", `There is no parameter "${name}".`);
    if (!(value >= 0 && value < Infinity)) throw new QueryError("parameters", `${name} must be 0 or more.`);
  }
  return { ...DEFAULT_PARAMETERS, ...overrides };
}
