import { scratchPer, type Workspace } from "../../../math/workspace.ts";
import type { Model } from "../../model/model.ts";
import { errandHandicap } from "../../places/prior.ts";
import type { Affinity } from "./affinity.ts";
import { priorPower } from "./standing.ts";
import { MOST_LIKINGS, type Taste } from "./taste.ts";
import { type Terms, termsOf } from "./terms.ts";

// Calibration (Steck 2018) makes an answer's mix of genres follow the profile's. With one genre to a place, its greedy
// choice comes down to sharing out seats: a genre's place after `taken` others counts by share / (2 × taken + 1).
// As a factor of the score it is settled before any filter, so filters and pages can't change it.

/** The best places of each genre so far. It lives in the workspace that it was made with. */
export interface Seats {
  /** By genre: its part of the profile, how many seats it has, how many are taken, and the score to beat for one. */
  shares: Float64Array;
  sizes: Uint8Array;
  counts: Uint8Array;
  thresholds: Float64Array;
  /** `MOST_SEATS` for each genre, the best first. */
  places: Uint32Array;
  /** By genre, what `calibrate` multiplied its places without a seat by. */
  factors: Float64Array;
}

/** A genre has the fewest seats if the profile doesn't have it, and the most if it is all of the profile. */
const FEWEST_SEATS = 4;
const MOST_SEATS = 12;
/** What a genre that the profile doesn't have counts as. No liked one counts for less. */
const OTHER_SHARE = 0.15;
/** The power to which the seat counts: for a stated taste, for habits, and with neither. */
const FIRMNESS = { stated: 0.7, habit: 0.15, none: 0.45 };

/** The power to which a liked genre's seated places are raised towards the best of all, and the most that this gives. */
const LEVELLING = 0.7;
const MOST_LEVEL = 200;
const ASKED_ERRAND_APPEAL = 0.5;

export const seatsFor = (share: number): number =>
  Math.min(MOST_SEATS, Math.ceil(FEWEST_SEATS + (MOST_SEATS - FEWEST_SEATS) * share));

const scratchOf = scratchPer(({ firstTaste }: Terms): Seats => {
  const genres = firstTaste + MOST_LIKINGS;
  return {
    shares: new Float64Array(genres),
    sizes: new Uint8Array(genres),
    counts: new Uint8Array(genres),
    thresholds: new Float64Array(genres),
    places: new Uint32Array(genres * MOST_SEATS),
    factors: new Float64Array(genres),
  };
});

export function emptySeats(
  model: Model,
  { likings }: Taste,
  { finer }: Affinity,
  workspace: Workspace,
): Seats {
  const terms = termsOf(model);
  const seats = scratchOf(workspace, terms);
  for (const column of [seats.shares, seats.counts, seats.thresholds]) column.fill(0);
  seats.sizes.fill(FEWEST_SEATS);
  for (const liking of likings) {
    const genre = liking.term < terms.firstTaste ? liking.term : terms.firstTaste + finer.indexOf(liking);
    seats.shares[genre] = liking.share;
    seats.sizes[genre] = seatsFor(liking.share);
  }
  return seats;
}

/** Seats a place whose score is above its genre's threshold. */
export function takeSeat(
  { places, counts, sizes, thresholds }: Seats,
  genre: number,
  place: number,
  scores: Float64Array,
): void {
  const first = genre * MOST_SEATS;
  const last = first + sizes[genre] - 1;
  let seat = counts[genre] < sizes[genre] ? first + counts[genre]++ : last;
  for (; seat > first && scores[places[seat - 1]] < scores[place]; seat--) places[seat] = places[seat - 1];
  places[seat] = place;
  if (counts[genre] === sizes[genre]) thresholds[genre] = scores[places[last]];
}

/**
 * Sets each genre's factor, and gives what the seated places get on top of it. All three settings are from 0 to 1:
 * `strength` is for the whole, `stated` is the taste's, and `levelling` is how far shares, and not scores,
 * decide the mix of the liked genres.
 */
export function calibrate(
  model: Model,
  seats: Seats,
  scores: Float64Array,
  { strength, stated, levelling }: Record<"strength" | "stated" | "levelling", number>,
) {
  const { shares, counts, places, factors } = seats;
  const { chains } = model.content;
  const { kindInfos } = termsOf(model);
  const hasTaste = shares.some((share) => share > 0);
  const power =
    strength * (hasTaste ? FIRMNESS.habit + stated * (FIRMNESS.stated - FIRMNESS.habit) : FIRMNESS.none);
  const divisors: number[] = [];
  for (let taken = 0; taken <= MOST_SEATS; taken++) divisors.push((2 * taken + 1) ** power);
  const other = OTHER_SHARE ** power;
  // An errand that isn't last was asked for, and so must not be held back by its prior.
  const errandRelief = errandHandicap(ASKED_ERRAND_APPEAL) ** (strength * priorPower(model));
  const bestOf = (genre: number) =>
    shares[genre] > 0 && counts[genre] > 0 ? scores[places[genre * MOST_SEATS]] : 0;
  let best = 0;
  for (let genre = 0; genre < shares.length; genre++) best = Math.max(best, bestOf(genre));

  const leads = { places: [] as number[], factors: [] as number[] };
  for (let genre = 0; genre < shares.length; genre++) {
    let factor = other;
    // With no taste to follow, kinds get seats by how much a visitor would want them.
    if (!hasTaste) factor = (kindInfos[genre]?.appeal || ASKED_ERRAND_APPEAL) ** (2 * power);
    const isLiked = bestOf(genre) > 0;
    if (isLiked) factor = Math.max(other, shares[genre] ** power);
    else if (kindInfos[genre]?.errand) factor *= errandRelief;
    const from = leads.places.length;
    let [taken, level] = [0, 1];
    for (let i = 0; i < counts[genre]; i++) {
      const place = places[genre * MOST_SEATS + i];
      // A chain has one seat, as it has one place on a page.
      let isBranch = false;
      for (let j = from; chains[place] > 0 && j < from + i; j++)
        isBranch ||= chains[leads.places[j]] === chains[place];
      leads.places.push(place);
      if (isLiked) level = Math.min(MOST_LEVEL, (best / scores[place]) ** (LEVELLING * levelling * strength));
      leads.factors.push(level / divisors[taken]);
      if (!isBranch) taken++;
    }
    for (let i = from; i < leads.factors.length; i++) leads.factors[i] *= divisors[taken] / level;
    factors[genre] = (factor * level) / divisors[taken];
  }
  return leads;
}
