/** Decides how much of each wish the city can meet. */
import { cachedPer } from "../../math/cached.ts";
import { placeCount } from "../dataset/city.ts";
import type { Model } from "../model/model.ts";
import { eligibilityOf } from "../pipeline/filters.ts";
import type { Query, ServingContext } from "../pipeline/query.ts";
import type { PlaceTest } from "../pipeline/visibility.ts";
import { joined, type Understood, under } from "./fields.ts";

/** The sorts of wish, from the strongest to the weakest. A `need` is a diet, a wheelchair, children or a negation. */
export const STRENGTHS = ["need", "subject", "place", "price", "time", "detail", "quality"] as const;

export interface Wish {
  words: string;
  strength: (typeof STRENGTHS)[number];
  /** What was asked for, and then ever looser ways to take it. After the last, the wish is left out. */
  steps: Understood[];
  /** How many steps it may be loosened by to fill a short answer, after the places that do meet it. */
  slack?: number;
  /** The note for when it is loosened, where the usual one would mislead. */
  ifLoosened?: string;
  /** It is our own guess at what was meant, so leaving it out needs no note. */
  isGuess?: boolean;
}

/** An answer with fewer places than this is filled up with those that nearly meet the wishes. */
const ENOUGH = 5;

export interface Outcome {
  fields: Understood;
  /** The places that pass `fields`, and those of them that meet the wishes best. */
  passing: number[];
  best: number[];
  /** Wishes that no place could meet as they were asked, and those that only `best` meet. */
  loosened: Wish[];
  leftOut: Wish[];
  filledUp: Wish[];
}

/** The strongest first. Each costs a pass over the places, so the needs become one wish, and a repeated wish counts once. */
function inOrder(wishes: Wish[]): Wish[] {
  const needs = wishes.flatMap(({ strength, steps }) => (strength === "need" ? steps : []));
  const others = wishes.filter(({ strength }) => strength !== "need");
  const distinct = [...new Map(others.map((wish) => [JSON.stringify(wish.steps), wish])).values()];
  if (needs.length > 0) distinct.push({ words: "", strength: "need", steps: [needs.reduce(joined)] });
  return distinct.sort((a, b) => STRENGTHS.indexOf(a.strength) - STRENGTHS.indexOf(b.strength));
}

const allPlacesOf = cachedPer((model: Model) =>
  Array.from({ length: placeCount(model) }, (_, place) => place),
);

/** Applies the wishes to the places that the request allows, the strongest first. Each is loosened only as far as it must be. */
export function relax(
  model: Model,
  wishes: Wish[],
  isAllowed: PlaceTest,
  request: Query,
  context: ServingContext,
): Outcome {
  const places = allPlacesOf(model);
  const outcome: Outcome = {
    fields: {},
    passing: places,
    best: places,
    loosened: [],
    leftOut: [],
    filledUp: [],
  };
  for (const wish of inOrder(wishes)) {
    const { passing, best, fields } = outcome;
    const steps = [...wish.steps, {}];
    function meeting(step: number, some: number[]): number[] {
      const filters = under(under(steps[step], fields), request);
      const { allows, within } = eligibilityOf(model, { ...filters, profile: request.profile }, context);
      if (some !== places) return some.filter(allows);
      // Few places pass the first wish, so testing that first spares most of the city the request's own filters.
      return (within ? [...within] : places).filter((place) => allows(place) && isAllowed(place));
    }
    let step = 0;
    outcome.best = meeting(step, best);
    while (
      outcome.best.length === 0 &&
      best.length > 0 &&
      step < wish.steps.length &&
      wish.strength !== "need"
    )
      outcome.best = meeting(++step, best);
    const met = step;
    const loosest = Math.min(wish.steps.length, Math.max(met, wish.slack ?? 0));
    outcome.passing = best === passing ? outcome.best : meeting(step, passing);
    for (let next = step + 1; next <= loosest && outcome.passing.length < ENOUGH; next++) {
      const more = meeting(next, passing);
      if (more.length > outcome.passing.length) [step, outcome.passing] = [next, more];
    }
    outcome.fields = joined(fields, steps[step]);
    if (met > 0) outcome[met < wish.steps.length ? "loosened" : "leftOut"].push(wish);
    else if (step > 0) outcome.filledUp.push(wish);
  }
  return outcome;
}
