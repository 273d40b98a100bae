import { distanceMeters } from "../../math/geography.ts";
import { scratchPer } from "../../math/workspace.ts";
import type { Signals } from "../model/auto-index.ts";
import type { Model } from "../model/model.ts";
import type { Contribution } from "../pipeline/scoring.ts";
import { tasteName } from "../places/taste-names.ts";
import { LIKED_LIFT, type Preference, type Preferences } from "./adjust/preferences.ts";
import { tasteIndexOf } from "./adjust/tastes.ts";
import { type Candidates, weightsOf } from "./candidates/candidates.ts";
import { type CandidateSource, POPULARITY, SOURCE_NAMES, SOURCES } from "./candidates/sources.ts";
import type { AdviceRequest, Factor } from "./request.ts";

/** Further than this, being near is no reason. */
const WALK_METERS = 2_000;
/** A liked place that brings less of the prediction than this is no reason. */
const LEAST_SHARE = 1e-4;

const LINK_SOURCES = SOURCE_NAMES.flatMap((name, source) => {
  const { links }: CandidateSource = SOURCES[name];
  return links ? { links, source } : [];
});

/** By place, its position among those asked about, plus 1. */
const positionsOf = scratchPer(({ popularity }: Signals) => new Uint32Array(popularity.length));

function distanceText(meters: number): string {
  if (meters >= 975) return `${Number((meters / 1_000).toFixed(1))} km away`;
  const step = meters < 100 ? 10 : 50;
  return `${Math.max(step, Math.round(meters / step) * step)} m away`;
}

/**
 * Splits each place's score into reasons. Being near takes half, and the taste that lifts the place takes its part of
 * the rest. The liked places share what is left as their links share the mixture. Popularity is not given as a reason.
 */
export function reasonsFor(
  { model, query: { at }, novelty }: AdviceRequest,
  candidates: Candidates,
  preferences: Preferences,
  page: readonly number[],
  scoreAt: Factor,
): Contribution[][] {
  const { content, places } = model;
  const { kindInfos } = tasteIndexOf(model);
  const { slots, cells, width } = candidates.sums;
  const weights = weightsOf(candidates.scales, candidates.mixture);
  return linksInto(candidates, weights, page).map((links, i) => {
    const place = page[i];
    // Rounding must not take the sum past the score.
    const score = scoreAt(place) * (1 - 1e-9);
    const meters = at
      ? distanceMeters(at.lat ?? NaN, at.lon ?? NaN, places.lat[place], places.lon[place])
      : NaN;
    const nearPart = novelty > 0 && meters <= WALK_METERS ? score / 2 : 0;

    const lift = preferences.liftAt(place);
    const named = lift >= LIKED_LIFT ? tasteToName(model, preferences, place) : undefined;
    const tastePart = named ? (score - nearPart) * (1 - 1 / lift) : 0;

    let mixed = weights[POPULARITY] * model.auto.signals.popularity[place];
    for (let source = 0; links.length > 0 && source < POPULARITY; source++)
      mixed += weights[source] * cells[slots[place] * width + source];
    const reasons = links.filter(({ contribution }) => contribution >= LEAST_SHARE * mixed);
    for (const reason of reasons) reason.contribution *= (score - nearPart - tastePart) / mixed;
    if (named) {
      const taste = tasteName(content, named.taste);
      const text = `you like ${kindInfos[named.taste]?.plural ?? taste.replaceAll("_", " ")}`;
      // It is told of a liked place that has the taste, if there is one.
      reasons.sort((a, b) => b.contribution - a.contribution);
      const linked = reasons.find((link) => named.places.includes(link.place));
      const reason = linked ?? {
        place: named.places.find((other) => other !== place) ?? -1,
        contribution: 0,
      };
      if (!linked) reasons.push(reason);
      Object.assign(reason, { contribution: reason.contribution + tastePart, words: { text, taste } });
    }
    if (nearPart > 0) {
      const words = { text: distanceText(meters), meters: Math.round(meters) };
      reasons.push({ place: -1, contribution: nearPart, words });
    }
    return reasons;
  });
}

/** The place's liked taste that lifts most. A guessed kind is never named, and a category only as an interest, for want of another. */
function tasteToName(model: Model, { all }: Preferences, place: number): Preference | undefined {
  const { kindCount, firstCategory } = tasteIndexOf(model);
  const { kinds, tastes } = model.content;
  let best: Preference | undefined;
  const consider = (taste: number): void => {
    const found = all.get(taste);
    if (!found || (found.places.length > 0 ? taste >= firstCategory : found.share === 0)) return;
    if (!best || (found.lift > best.lift && taste >= firstCategory === best.taste >= firstCategory))
      best = found;
  };
  if (kinds[place] > 0) consider(kinds[place]);
  for (let i = tastes.offsets[place]; i < tastes.offsets[place + 1]; i++)
    consider(kindCount + tastes.columns[i]);
  return best;
}

/** For each asked place, the weighted sum of the links that reach it from each liked place. */
function linksInto(
  { request, mostLinks }: Candidates,
  weights: number[],
  asked: readonly number[],
): Contribution[][] {
  const { signals, likes, workspace } = request;
  const positions = positionsOf(workspace, signals);
  const found = asked.map((place, i): Contribution[] => {
    positions[place] = i + 1;
    return [];
  });
  const followed = LINK_SOURCES.filter(({ source }) => weights[source] > 0);
  for (const { place, weight } of likes) {
    for (const { links, source } of followed) {
      const { offsets, columns, strengths, units } = signals.links[links];
      const end = Math.min(offsets[place + 1], offsets[place] + mostLinks);
      for (let link = offsets[place]; link < end; link++) {
        const position = positions[columns[link]];
        if (position === 0) continue;
        const last = found[position - 1].at(-1);
        const contribution = weight * weights[source] * units[place] * strengths[link] ** 2;
        if (last?.place === place) last.contribution += contribution;
        else found[position - 1].push({ place, contribution });
      }
    }
  }
  for (const place of asked) positions[place] = 0;
  return found;
}
