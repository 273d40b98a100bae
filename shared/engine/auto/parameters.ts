import { QueryError } from "../errors.ts";

/**
 * The numbers that turn a prediction into advice. They are read at each request, so a query's `parameters` may
 * override any of them with no rebuild. `npm run bench:auto` switches each mechanism off in turn.
 */
export const DEFAULT_PARAMETERS = {
  tasteOdds: 12,
  habitOdds: 0,
  visitWeight: 0.25,
  interestWeight: 2,
  agreement: 2,
  rarityPower: 0.9,
  leastTasteShare: 0.001,
  wordWeight: 0.5,
  kindCarryOver: 0.15,
  groupCarryOver: 0.15,
  guessWeight: 0.3,
  liftPower: 0.5,
  rankedLiftPower: 1,
  fittedStated: 1,
  discountAtDefault: 0.2,
  discountAtMost: 4,
  bestKnownShare: 0.01,
  obscure: 0,
  appeal: 0,
  halfDistanceMeters: 650,
  closedFactor: 1e-4,
  offHourFactor: 0.05,
  dislikeLinks: 1,
  dislikeTaste: 0.25,
  lowInterestFactor: 1e-4,
  calibrationStated: 0.7,
  calibrationHabit: 0.05,
  calibrationNoProfile: 0.45,
  calibrationDepth: 10,
  otherShare: 0.15,
  balance: 0.7,
  audience: 1,
  unreachedKind: 1,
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
