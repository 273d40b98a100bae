import { stringAt } from "../dataset/strings.ts";
import type { Model } from "../model/model.ts";
import { placeName, summarisePlace } from "./place-summary.ts";
import type { Query, Recommendation, ServingContext, Settings } from "./query.ts";
import type { Contribution, Scoring } from "./scoring.ts";
import type { PlaceTest } from "./visibility.ts";

const MOST_REASONS = 3;

interface Context {
  city: Model;
  serving?: ServingContext;
  scoring: Scoring;
  settings: Settings;
  query: Query;
  isVisible: PlaceTest;
}

/** Gives each place of a page its name, score and reasons. Scored places stand first on a page. */
export function describePage(page: number[], context: Context): Recommendation[] {
  const { city, scoring, settings, query } = context;
  const scores = page.map((place) => (scoring.shown ?? scoring.score)(place));
  const contributions = scoring.because(page.filter((_, i) => !Number.isNaN(scores[i])));
  return page.map((place, i) => {
    const isScored = !Number.isNaN(scores[i]);
    const item = summarisePlace(city, place, query, context.serving) as Recommendation;
    item.score = isScored ? scores[i] : null;
    item.source = isScored ? settings.method : "popular";
    item.because = isScored ? strongestReasons(place, contributions[i], context) : [];
    if (settings.method === "auto" && city.places.boost[place] > 1) item.boosted = true;
    if (scoring.suits) item.suits = scoring.suits(place);
    if (query.explain) item.steps = scoring.explain?.(place);
    return item;
  });
}

/** A reason pushed the place the way that was asked for, and is itself a place that may be shown. Ties go by id. */
function strongestReasons(
  target: number,
  contributions: Contribution[],
  { city: { places }, query, settings, isVisible }: Context,
) {
  const sign = settings.order === "best" ? 1 : -1;
  const strongest: Contribution[] = [];
  for (const reason of contributions) {
    const { place, contribution } = reason;
    if (!(sign * contribution > 0) || place === target || (place >= 0 && !isVisible(place))) continue;
    let slot = strongest.length;
    for (; slot > 0; slot--) {
      const ahead = strongest[slot - 1];
      if ((sign * (contribution - ahead.contribution) || ahead.place - place) < 0) break;
      if (slot < MOST_REASONS) strongest[slot] = ahead;
    }
    if (slot < MOST_REASONS) strongest[slot] = reason;
  }
  return strongest.map(({ place, contribution, words }) => {
    const placeId = place < 0 ? null : stringAt(places.ids, place);
    const reason = { placeId, name: place < 0 ? null : placeName(places, place, query), contribution };
    return words ? Object.assign(reason, words) : reason;
  });
}
