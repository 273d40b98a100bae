import { MOST_PREFERENCE, NEUTRAL_RATING } from "../../../domain/event.ts";
import type { Kind } from "../../../domain/kinds.ts";
import { findAscending, rowLength, rowOf } from "../../../math/sparse.ts";
import { scratchPer } from "../../../math/workspace.ts";
import { tastesAt, tastesNamed } from "../../places/taste-names.ts";
import { opinionsOf } from "../likes.ts";
import { LIMITS } from "../parameters.ts";
import type { AdviceRequest } from "../request.ts";
import { type TasteIndex, tasteIndexOf } from "./tastes.ts";

/** A taste that the user likes. */
export interface Preference {
  taste: number;
  /** The part of the profile that shows it best, and so the part of an answer that it should get. */
  share: number;
  /** A place of this taste has its score multiplied by 1 plus this. */
  lift: number;
  /** The liked places that have it. Empty for an interest that none of them has. */
  places: number[];
}

export type Preferences = ReturnType<typeof preferencesOf>;

/** A liked place, or an interest with a `place` of -1. */
interface Vote {
  place: number;
  tastes: number[];
  weight: number;
  isStated: boolean;
}

/** A place whose taste multiplies its score by this much is one that the user is said to like. */
export const LIKED_LIFT = 2;

/** Whoever likes a famous statue or square wants more sights, and not every statue. */
const LANDMARK_KINDS = new Set<Kind>(["attraction", "monument", "square", "neighbourhood"]);

function votesOf({ model, history, interests, strength, parameters }: AdviceRequest): Vote[] {
  const { content } = model;
  const votes: Vote[] = [];
  // Visits alone state no taste, since the prediction follows habits already. They only weigh against what is stated.
  const isAnyStated = interests.size > 0 || history.ratings?.some(Boolean);
  for (const { place } of strength > 0 && isAnyStated ? opinionsOf(history, 1, LIMITS.tasteVotes) : []) {
    const rating = history.ratings?.[findAscending(history.places, place)];
    // Going to an airport or an office shows no taste for them.
    if (content.errands[place] && !rating) continue;
    const weight = rating ? (rating - NEUTRAL_RATING) / MOST_PREFERENCE : parameters.visitWeight;
    const tastes = tastesAt(content, place).filter(
      (taste) => content.kinds[place] > 0 || taste !== content.likelyKinds[place],
    );
    votes.push({ place, tastes, weight, isStated: !!rating });
  }
  for (const [name, rating] of interests) {
    const tastes = tastesNamed(content, name).filter((taste) => tasteIndexOf(model).popularity[taste] > 0);
    const weight = (parameters.interestWeight * (rating - NEUTRAL_RATING)) / MOST_PREFERENCE;
    // One name may stand for several tastes. They share it by popularity, so that "food" is mostly restaurants.
    const { popularity } = tasteIndexOf(model);
    const total = tastes.reduce((sum, taste) => sum + popularity[taste], 0);
    for (const taste of weight > 0 ? tastes : [])
      votes.push({
        place: -1,
        tastes: [taste],
        weight: (weight * popularity[taste]) / total,
        isStated: true,
      });
  }
  return votes;
}

/** By taste, its lift for the request and whether it has a share, and the tastes that must be cleared before the next one. */
const scratchOf = scratchPer(({ popularity }: TasteIndex) => ({
  lifts: new Float64Array(popularity.length),
  hasShare: new Uint8Array(popularity.length),
  used: [] as number[],
}));

/**
 * Finds the tastes behind a profile. Each liked place votes for the one of its tastes that is commonest in the profile
 * and rarest in the city, as in TF-IDF. So three Thai restaurants state a taste for Thai food, and three of different
 * cuisines one for restaurants.
 */
export function preferencesOf(request: AdviceRequest) {
  const { model, parameters, strength } = request;
  const { kinds, kindNames, likelyKinds, tastes } = model.content;
  const index = tasteIndexOf(model);
  const { kindCount, firstWord, kindInfos } = index;
  const rarity = (share: number) => 1 / Math.max(share, parameters.leastTasteShare);
  const votes = votesOf(request);
  const total = votes.reduce((sum, { weight }) => sum + weight, 0);

  const all = new Map<number, Preference & { support: number }>();
  function entryOf(taste: number) {
    const entry = all.get(taste) ?? { taste, share: 0, lift: 0, places: [], support: 0 };
    all.set(taste, entry);
    return entry;
  }
  for (const { place, tastes, weight } of votes) {
    for (const entry of tastes.map(entryOf)) {
      entry.support += weight / total;
      if (place >= 0) entry.places.push(place);
    }
  }
  function evidenceFor(taste: number): number {
    const { support, places } = entryOf(taste);
    const isWord = taste >= firstWord;
    // A word of a name is mostly chance, unless most of the profile has it.
    if (isWord && (places.length < 2 || support < 0.5)) return 0;
    if (rowLength(index.places, taste) < places.length + 2) return 0;
    return support * Math.log1p(rarity(index.popularity[taste])) * (isWord ? parameters.wordWeight : 1);
  }

  const askedErrands = new Set<number>();
  const groups = new Map<string, number>();
  let [stated, known, agreement] = [0, 0, 0];
  for (const { place, tastes, weight, isStated } of votes) {
    const part = weight / total;
    const evidence = place < 0 ? [1] : tastes.map(evidenceFor);
    if (isStated) stated += part;
    if (!evidence.some((amount) => amount > 0)) continue;
    known += part;
    const best = entryOf(tastes[evidence.indexOf(Math.max(...evidence))]);
    const kind = best.taste < kindCount ? best.taste : (kinds[place] ?? 0);
    const isLandmark = place >= 0 && best.taste === kind && LANDMARK_KINDS.has(kindNames[kind - 1]);
    if (!isLandmark) best.share += part;
    // A visit gives a share but no lift.
    if (!isStated) continue;
    agreement += part * (place < 0 ? 1 : best.support);
    if (!isLandmark) best.lift += part * rarity(index.popularity[best.taste]);
    if (index.isErrand[best.taste]) askedErrands.add(best.taste).add(kind || best.taste);
    if (kind === 0) continue;
    const { group } = kindInfos[kind];
    if (kind !== best.taste)
      entryOf(kind).lift += part * parameters.carryOver * rarity(index.popularity[kind]);
    groups.set(group, (groups.get(group) ?? 0) + part * (isLandmark ? 1 : parameters.carryOver));
  }
  for (let kind = 1; groups.size > 0 && kind < kindCount; kind++) {
    const { group } = kindInfos[kind];
    if (groups.has(group))
      entryOf(kind).lift += (groups.get(group) ?? 0) * rarity(index.groupPopularity[group]);
  }

  // A place of no known taste hardly disagrees with the others: many a jazz club's name says nothing.
  agreement /= (known || 1) ** parameters.unknownExcused;
  // Places of one taste state it more firmly than a mix does. Interests count in full at any novelty.
  const odds =
    (1 + agreement ** parameters.agreementPower * parameters.tasteOdds) **
      (votes.some(({ place }) => place < 0) ? 1 : strength) -
    1;
  const { lifts, hasShare, used } = scratchOf(request.workspace, index);
  for (const taste of used.splice(0)) lifts[taste] = hasShare[taste] = 0;
  const shares = new Map<number, number>();
  for (const preference of all.values()) {
    if (preference.lift + preference.share === 0) {
      all.delete(preference.taste);
      continue;
    }
    // Any lift above 0 sorts places into their tastes for calibration.
    preference.lift = preference.lift * odds || 1e-30;
    lifts[preference.taste] = preference.lift;
    used.push(preference.taste);
    if (preference.share === 0 || stated === 0) continue;
    hasShare[preference.taste] = 1;
    shares.set(preference.taste, preference.share);
  }
  const hasFiner = used.some((taste) => taste >= kindCount);
  const likedKinds = new Set(votes.map(({ place }) => kinds[place]));

  /** The one taste that a place counts as: of those it has, the one that lifts it most, or else its kind. */
  function tasteAt(place: number): number {
    let best = likelyKinds[place];
    if (!hasFiner) return best;
    for (let i = tastes.offsets[place]; i < tastes.offsets[place + 1]; i++) {
      const taste = kindCount + tastes.columns[i];
      // A word counts only among the liked kinds: whoever likes parks has no taste for the Park Grill.
      if (lifts[taste] > lifts[best] && (taste < firstWord || likedKinds.has(kinds[place]))) best = taste;
    }
    return best;
  }
  return {
    /** By taste. */
    all: all as ReadonlyMap<number, Preference>,
    /** From 0 to 1: how much of the profile is ratings, saved places and interests, as against visits. */
    stated,
    /** The tastes for errands that a rating or an interest asks for. */
    askedErrands,
    /** The places that must be candidates for each stated taste to get its share. */
    bestKnown: Array.from(shares, ([taste, share]) =>
      rowOf(index.places, taste).subarray(0, Math.ceil(Math.min(2, 4 * share) * parameters.calibrationDepth)),
    ),
    shares,
    hasShare,
    /** By taste. A place's score is multiplied by 1 plus that of its taste. */
    lifts,
    tasteAt,
    liftAt: (place: number) => 1 + lifts[tasteAt(place)],
  };
}
