/** Decides how much of each wish the city can meet. */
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
  /** It is never left out, since no answer is better than one without it. */
  isKept?: boolean;
  /** A sentence for the traveller on how it was read. */
  note?: string;
  /** The note for when it is loosened, where the usual one would mislead. */
  ifLoosened?: string;
  /** It is our own guess at what was meant, so leaving it out needs no note. */
  isGuess?: boolean;
}

/** An answer with fewer places than this is filled up with those that nearly meet the wishes. */
const ENOUGH = 5;

export interface Outcome {
  fields: Understood;
  /** Up to so many of the places that pass `fields`, and the test if there is one. */
  sample(most: number, test?: PlaceTest): number[];
  /** The few places that meet the wishes better than the others that pass. */
  pinned: number[];
  /** Wishes that no place could meet as they were asked, and those that only `pinned` meet. */
  loosened: Wish[];
  leftOut: Wish[];
  filledUp: Wish[];
}

/** A list of places that is filtered only as far as it is read. It gives the place at a position, or undefined past its end. */
type LazyPlaces = (position: number) => number | undefined;

function filtered(source: LazyPlaces, passes: PlaceTest): LazyPlaces {
  const found: number[] = [];
  let read = 0;
  return (position) => {
    while (found.length <= position) {
      const place = source(read);
      if (place === undefined) break;
      read++;
      if (passes(place)) found.push(place);
    }
    return found[position];
  };
}

function firstOf(places: LazyPlaces, most: number): number[] {
  const first: number[] = [];
  for (let place = places(0); place !== undefined; place = places(first.length))
    if (first.push(place) === most) break;
  return first;
}

/** The strongest first. A repeated wish counts once. */
function inOrder(wishes: Wish[]): Wish[] {
  const distinct = [...new Map(wishes.map((wish) => [JSON.stringify(wish.steps), wish])).values()];
  return distinct.sort((a, b) => STRENGTHS.indexOf(a.strength) - STRENGTHS.indexOf(b.strength));
}

/** Applies the wishes to the places that the request allows, the strongest first. Each is loosened only as far as it must be. */
export function relax(
  model: Model,
  wishes: Wish[],
  isAllowed: PlaceTest,
  request: Query,
  context: ServingContext,
): Outcome {
  const filtersOf = (fields: Understood) =>
    eligibilityOf(model, { ...under(fields, request), profile: request.profile }, context);
  let fields = wishes.flatMap(({ strength, steps }) => (strength === "need" ? steps : [])).reduce(joined, {});
  const meetsNeeds = filtersOf(fields).allows;
  // Most places pass these tests, so they are made last, on the few places that are read.
  const some = (places: LazyPlaces, most: number) =>
    firstOf(
      filtered(places, (place) => meetsNeeds(place) && isAllowed(place)),
      most,
    );

  const count = placeCount(model);
  const everywhere: LazyPlaces = (place) => (place < count ? place : undefined);
  let [passing, best] = [everywhere, everywhere];
  const [loosened, leftOut, filledUp]: Wish[][] = [[], [], []];
  for (const wish of inOrder(wishes.filter(({ strength }) => strength !== "need"))) {
    const steps = wish.isKept ? wish.steps : [...wish.steps, {}];
    function meeting(step: number, places: LazyPlaces): LazyPlaces {
      const { allows, within } = filtersOf(under(steps[step], fields));
      return filtered(places === everywhere && within ? (position) => within[position] : places, allows);
    }
    let step = 0;
    let meets = meeting(step, best);
    while (step < steps.length - 1 && some(meets, 1).length === 0 && some(best, 1).length > 0)
      meets = meeting(++step, best);
    const met = step;
    const loosest = Math.min(steps.length - 1, wish.slack ?? 0);
    let passes = best === passing ? meets : meeting(step, passing);
    for (let next = step + 1; next <= loosest && some(passes, ENOUGH).length < ENOUGH; next++) {
      const more = meeting(next, passing);
      if (some(more, ENOUGH).length > some(passes, ENOUGH).length) [step, passes] = [next, more];
    }
    [best, passing, fields] = [meets, passes, joined(fields, steps[step])];
    if (met > 0) (met < wish.steps.length ? loosened : leftOut).push(wish);
    else if (step > 0) filledUp.push(wish);
  }
  const sample = (most: number, test: PlaceTest = () => true) => some(filtered(passing, test), most);
  // The two lists differ only where fewer than `ENOUGH` places meet every wish.
  const first = some(best, ENOUGH);
  const pinned = first.length < sample(ENOUGH).length ? first : [];
  return { fields, sample, pinned, loosened, leftOut, filledUp };
}
