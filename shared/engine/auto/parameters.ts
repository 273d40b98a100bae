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
  /** The most that a place outside the candidates loses if its visitors are unlike the user. */
  audienceWeight: 0.75,

  // Taste

  /** The odds that someone who states one taste wants a place of it, and not just any. */
  tasteOdds: 4,
  /** Those odds fall by this power of how far the likes agree: three unrelated places state little. */
  agreementPower: 2,
  /** What a visit and an interest of 5 count for in the profile, against 1 for a place rated 5. */
  visitWeight: 0.25,
  interestWeight: 2,
  /** A taste counts as at least this share of the city's popularity, or the rarest would drown the others. */
  leastTasteShare: 0.001,
  /** What a word that the liked places' names share is worth, against a known taste. It finds delis and diners. */
  wordWeight: 0.5,
  /** How much of a like carries over to its kind and to its group, so that jazz runs out into other live music. */
  carryOver: 0.15,
  /** What a place keeps of its kind's lift where that kind is a guess. */
  guessWeight: 0.3,

  // Popularity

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
  /** For visits it is slight, because the ranker follows habits already, and more costs accuracy. */
  calibrationHabit: 0.05,
  /** With no profile, it keeps one kind from filling the page. */
  calibrationNoProfile: 0.45,
  /** How many places of each taste have a quota: a page's worth. */
  calibrationDepth: 10,
  /** The share that a taste outside the profile counts as, so that a strong place of another kind can still get in. */
  otherShare: 0.15,
  /** From 0 to 1: how far each liked taste is raised towards the strongest, so that museums don't crowd out jazz. */
  balance: 0.7,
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
  sequence: 0.02,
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
  /** Each fold costs as much as linking the city again. Twice as many gave no gain. */
  folds: 4,
  /** Of those, how many are cut by time, and the share of all visits that each asks for. */
  timeFolds: 2,
  timeFoldShare: 0.15,
  /** The share of a profile that a random fold hides: enough to learn from, and the rest still looks like the profile. */
  hiddenShare: 0.25,
  /** The share of queries that are asked as a few ratings from nobody known, so that the ranker fits those too. */
  anonymousShare: 0.1,
  /** About this many of a query's other candidates are set against its hidden ones. More cost time and add nothing. */
  negatives: { general: 40, next: 24 },
  epochs: { general: 9, next: 6 },
  /** Each of a query's n hidden places weighs n to minus this: between one vote a query, as the metric has it, and one a place. */
  labelPower: 0.7,
  /** Later visits are fewer and noisier than the others, so their network's weights decay this many times faster. */
  adviceDecay: 2,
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
