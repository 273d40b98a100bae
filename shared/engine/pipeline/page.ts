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
    return Object.assign(summarisePlace(city, place, query, context.serving), {
      score: isScored ? scores[i] : null,
      source: isScored ? settings.method : "popular",
      because: isScored ? strongestReasons(place, contributions[i], context) : [],
      ...(settings.method === "auto" && city.places.boost[place] > 1 && { boosted: true as const }),
      ...(scoring.suits && { suits: scoring.suits(place) }),
      ...(query.explain && { steps: scoring.explain?.(place) }),
    });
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
  return strongest.map(({ place, contribution, words }) => ({
    placeId: place < 0 ? null : stringAt(places.ids, place),
    name: place < 0 ? null : placeName(places, place, query),
    contribution,
    ...words,
  }));
}
