/** Words in, a query out: read the terms, turn them into wishes, and relax those that the city can't meet. */
import { QUERY_LIMITS } from "../../domain/limits.ts";
import { stringAt } from "../dataset/strings.ts";
import { QueryError } from "../errors.ts";
import type { Model } from "../model/model.ts";
import { eligibilityOf } from "../pipeline/filters.ts";
import type { Query, ServingContext } from "../pipeline/query.ts";
import { type PlaceTest, visibilityOf } from "../pipeline/visibility.ts";
import { isErrand } from "../places/content.ts";
import { priceLevel, servesDiet, wheelchairAccess } from "../places/traits.ts";
import { seenPlaces } from "../recommend.ts";
import { namesIn } from "./city-words.ts";
import { type Understood, under, withUnderstood } from "./fields.ts";
import { positionIn, wishesIn } from "./meanings.ts";
import { type Asking, readTerms } from "./read.ts";
import { type Outcome, relax, type Wish } from "./relax.ts";

export interface Understanding {
  /** Laid over the request in place of the words, these fields give the same answer. */
  understood: Understood;
  /** The words that had no effect. */
  ignored: string[];
  /** What was relaxed or isn't known, in sentences for the traveller. */
  notes: string[];
}

/** Of the places that share a name, so many of the best known are sought. */
const MOST_NAMED = 200;
/** A note says how many places are known to suit, where that is fewer than this. */
const PAGE = 10;

/** Whether the request gives its own value for all that a wish would set. */
function isOverruled({ steps: [fields] }: Wish, request: object): boolean {
  const own = under(fields, request);
  const differs = (asked: unknown, kept: unknown): boolean =>
    typeof asked === "object" && asked !== null && !Array.isArray(asked)
      ? Object.entries(asked).some(([name, value]) => differs(value, (kept as Record<string, unknown>)[name]))
      : asked !== kept && ![asked].flat().every((each) => [kept].flat().includes(each));
  return differs(fields, own);
}

function notesOn(
  model: Model,
  { fields, sample, pinned, loosened, leftOut, filledUp }: Outcome,
  isPlan: boolean,
): string[] {
  const quoted = (wishes: Wish[]) =>
    [...new Set(wishes.flatMap(({ words, isGuess }) => (isGuess ? [] : `"${words}"`)))].join(" and ");
  const isSort = ({ strength }: Wish) => strength === "subject";
  const lacking = quoted([...leftOut, ...loosened].filter(isSort));
  const dropped = quoted(leftOut.filter((wish) => !isSort(wish)));
  const eased = quoted(loosened.filter((wish) => !isSort(wish) && !wish.ifLoosened));
  const filled = quoted(filledUp);
  const page = sample(PAGE).length;
  const notes = [
    lacking && `No place is known for ${lacking}${page > 0 ? ", so these are the next best" : ""}.`,
    dropped && `No place is known to meet every wish, so ${dropped} was left out.`,
    eased && `No place is known to meet every wish, so these are the closest to ${eased}.`,
    ...loosened.map(({ ifLoosened }) => ifLoosened),
    filled &&
      pinned.length > 0 &&
      `Only the first ${pinned.length === 1 ? "place is" : `${pinned.length} places are`} known to meet ${filled}.`,
    page === 0 && !lacking && "No place meets the filters and the wishes that can't be relaxed.",
  ];
  const { diet = [], wheelchair, maxPrice } = fields.party ?? {};
  const needs: [what: string, isKnown: PlaceTest][] = diet.map((each) => [
    `serve ${each.replace("_", "-")} food`,
    (place) => !!servesDiet(model, place, each),
  ]);
  if (wheelchair) needs.push(["have wheelchair access", (place) => wheelchairAccess(model, place) === "yes"]);
  if (
    maxPrice &&
    !loosened.concat(filledUp).some(({ strength }) => strength === "price") &&
    page > 0 &&
    sample(1, (place) => !!priceLevel(model, place)).length === 0
  )
    notes.push("The prices of these places aren't known.");
  // A plan has its own notes on these, which name the stops.
  for (const [what, isKnown] of isPlan ? [] : needs) {
    const known = sample(PAGE, isKnown).length;
    if (known >= page) continue;
    notes.push(
      `${known === 0 ? "None" : `Only ${known}`} of these places ${known > 1 ? "are" : "is"} known to ${what}, so check before you go.`,
    );
  }
  return notes.filter((note): note is string => !!note);
}

/**
 * Reads a wish such as "cheap vegan lunch near the station" into the fields of a query, and gives that `query` with
 * them. Its own fields win. One with `from` or `days` is a plan, in which what is named is an interest and no filter.
 */
export function understand<Request extends Query>(
  model: Model,
  text: string,
  request: Request = {} as Request,
  context: ServingContext = {},
): Understanding & { query: Request } {
  if (text.length > QUERY_LIMITS.wishLength)
    throw new QueryError("q", `A wish has at most ${QUERY_LIMITS.wishLength} characters.`);
  const isPlan = "from" in request || "days" in request;
  const names = namesIn(model, visibilityOf(model.places, context, request.profile));
  const idsOf = (places: number[], most = MOST_NAMED) =>
    places.slice(0, most).map((place) => stringAt(model.places.ids, place));
  const asking: Asking = { model, names, isPlan, request, context, idsOf };
  const terms = readTerms(asking, text);
  const { wishes: all, unused } = wishesIn(asking, terms);
  const overruled = all.filter((wish) => isOverruled(wish, request));
  const wishes = all.filter((wish) => !overruled.includes(wish));

  const includesSeen = request.includeSeen ?? wishes.some(({ steps }) => steps[0].includeSeen);
  const seen = new Set(includesSeen ? [] : seenPlaces(model, request));
  const { allows } = eligibilityOf(model, request, context);
  const isAllowed = (place: number) =>
    allows(place) && !seen.has(place) && !(isPlan && isErrand(model, place));
  const outcome = relax(model, wishes, isAllowed, request, context);
  const { fields, pinned, leftOut } = outcome;
  const understood = under(pinned.length > 0 ? { ...fields, pinned: idsOf(pinned) } : fields, request);

  const notes = wishes.length > 0 ? notesOn(model, outcome, isPlan) : [];
  notes.push(...wishes.flatMap((wish) => (wish.note && !leftOut.includes(wish) ? wish.note : [])));
  const lost = unused.find(({ role, meters }) => role === "nearMe" || meters);
  if (lost && !isPlan && !positionIn(request))
    notes.push(`Your position isn't known, so "${lost.words}" was left out.`);
  for (const { words, named } of unused)
    if (named?.as === "near") notes.push(`That place wasn't found, so "${words}" was left out.`);
  if (/allerg/i.test(text) || unused.some(({ role, isNegated }) => role === "ingredient" && isNegated))
    notes.push("Ingredients and allergens aren't known, so ask before you order.");
  const ignored = [...unused, ...overruled, ...leftOut].map(({ words }) => words).filter(Boolean);
  return {
    query: withUnderstood(request, understood),
    understood,
    ignored: [...new Set(ignored)],
    notes: [...new Set(notes)],
  };
}
