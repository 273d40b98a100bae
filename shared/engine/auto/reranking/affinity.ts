import { MOST_LIKING, NEUTRAL_RATING } from "../../../domain/event.ts";
import { scratchPer, type Workspace } from "../../../math/workspace.ts";
import { stringCount } from "../../dataset/strings.ts";
import type { UserHistory } from "../../dataset/user-history.ts";
import type { Model } from "../../model/model.ts";
import type { Content } from "../../places/content.ts";
import type { Liking, Taste } from "./taste.ts";
import { termsAt, termsNamed, termsOf } from "./terms.ts";

/**
 * A taste, laid out for reading many places by it. It lives in the workspace that it was made with.
 *
 * Calibration counts each place as one genre: the finer liking with a share that lifts it most, or else its kind.
 * Genres are numbered: the kinds, then `finer`.
 */
export interface Affinity {
  content: Content;
  kindLifts: number[];
  /** The likings that are finer than kinds, the weakest first. */
  finer: Liking[];
  /** By entry of `content.tastes`, its position in `finer` plus 1. */
  positions: Uint8Array;
  /** The kinds among which words of names count: whoever likes parks has no taste for the Park Grill. */
  wordedKinds: number[];
  /** That of the place that was read last. */
  genre: number;
}

/** What a place keeps of its kind's lift where that kind is a guess. */
const GUESSED = 0.3;
/** What an interest of 1 leaves of a score, and what each step that a rating is below neutral leaves of its sort's. */
const AVERSION = { interest: 1e-4, rating: 0.8 };

const positionsOf = scratchPer(({ tasteNames }: Content) => new Uint8Array(stringCount(tasteNames)));

export function affinityOf(model: Model, { likings, kindLifts }: Taste, workspace: Workspace): Affinity {
  const { content } = model;
  const { firstTaste, firstWord } = termsOf(model);
  const finer = likings.filter(({ term }) => term >= firstTaste).sort((a, b) => a.lift - b.lift);
  const positions = positionsOf(workspace, content).fill(0);
  const wordedKinds: number[] = [];
  finer.forEach(({ term, places }, i) => {
    positions[term - firstTaste] = i + 1;
    if (term >= firstWord) for (const place of places) wordedKinds.push(content.kinds[place]);
  });
  return { content, kindLifts, finer, positions, wordedKinds, genre: 0 };
}

/** 1 plus the lifts of the place's terms. Leaves the place's genre in `affinity`. */
export function readAffinity(affinity: Affinity, place: number): number {
  const { content, kindLifts, finer, positions } = affinity;
  const { offsets, columns } = content.tastes;
  const kind = content.kinds[place];
  let genre = content.likelyKinds[place];
  let sum = 1 + kindLifts[genre] * (kind > 0 ? 1 : GUESSED);
  for (let i = offsets[place]; i < offsets[place + 1]; i++) {
    const position = positions[columns[i]] - 1;
    if (position < 0 || (columns[i] >= content.firstWord && !affinity.wordedKinds.includes(kind))) continue;
    sum += finer[position].lift;
    if (finer[position].share > 0) genre = Math.max(genre, kindLifts.length + position);
  }
  affinity.genre = genre;
  return sum;
}

/** From 0 to 1: what low interests, and low ratings of places of its sort, leave of a place's score. Null with neither. */
export function aversionOf(
  model: Model,
  history: UserHistory,
  interests: ReadonlyMap<string, number>,
  { likings }: Taste,
  strength: number,
): ((place: number) => number) | null {
  const { content } = model;
  const { firstTaste, firstCategory } = termsOf(model);
  const factors = new Map<number, number>();
  const lower = (term: number, factor: number) => factors.set(term, (factors.get(term) ?? 1) * factor);
  for (const [name, rating] of interests) {
    const factor = AVERSION.interest ** ((NEUTRAL_RATING - rating) / MOST_LIKING);
    if (factor < 1) for (const term of termsNamed(content, name)) lower(term, factor);
  }
  history.ratings?.forEach((rating, entry) => {
    if (rating === 0 || rating >= NEUTRAL_RATING) return;
    // Someone who likes three bars and dislikes a fourth has nothing against bars.
    for (const term of termsAt(content, history.places[entry]))
      if (term < firstCategory && !likings.some((liking) => liking.term === term))
        lower(term, AVERSION.rating ** (strength * (NEUTRAL_RATING - rating)));
  });
  if (factors.size === 0) return null;
  const { offsets, columns } = content.tastes;
  return (place) => {
    let least = factors.get(content.likelyKinds[place]) ?? 1;
    for (let i = offsets[place]; i < offsets[place + 1]; i++)
      least = Math.min(least, factors.get(firstTaste + columns[i]) ?? 1);
    return least;
  };
}
