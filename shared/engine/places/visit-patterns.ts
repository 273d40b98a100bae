import { KINDS, type Kind, type KindGroup, kindInfo } from "../../domain/kinds.ts";
import { type City, firstTime, lastTime, userCount } from "../dataset/city.ts";
import { findPeople } from "../dataset/privacy.ts";
import type { Identity } from "./identify.ts";

// What the times of visits tell of places that have only a name.

const DAY_SECONDS = 86_400;
const HOURS_A_BIN = 2;
const HOUR_BINS = 24 / HOURS_A_BIN;
/** Each visitor counts in three bins: when they first came, whether they kept coming, and how long they were in town. */
const BINS = {
  weekend: HOUR_BINS,
  returns: 2 * HOUR_BINS,
  stay: 2 * HOUR_BINS + 2,
  count: 2 * HOUR_BINS + 4,
};
const REGULAR_VISITS = 3;
const SHORT_STAY_SECONDS = 14 * DAY_SECONDS;

/** By place, how many visitors fall in each bin; nothing for a place with no visit at a known hour. */
export type VisitPatterns = Map<number, Uint32Array>;

export function visitPatternsOf(city: City): VisitPatterns {
  const { places, activity } = city;
  const patterns: VisitPatterns = new Map();
  if (!activity.times) return patterns;
  const { personOf } = findPeople(city);
  for (let user = 0; user < userCount(city); user++) {
    if (personOf[user] !== user) continue;
    const [from, to] = [activity.offsets[user], activity.offsets[user + 1]];
    let [arrived, left] = [Infinity, 0];
    for (let entry = from; entry < to; entry++) {
      arrived = Math.min(arrived, firstTime(activity, entry) || Infinity);
      left = Math.max(left, lastTime(activity, entry));
    }
    for (let entry = from; entry < to; entry++) {
      const place = activity.columns[entry];
      const seconds = firstTime(activity, entry);
      // A date with no time of day is stored as midnight.
      if (seconds % DAY_SECONDS === 0 || Number.isNaN(places.lon[place])) continue;
      // Clocks run about an hour ahead of the sun, and a day of going out ends at four in the morning.
      const days = seconds / DAY_SECONDS + places.lon[place] / 360 + (1 - 4) / 24;
      const isWeekend = (Math.floor(days) + 3) % 7 >= 5;
      const counts = patterns.get(place) ?? new Uint32Array(BINS.count);
      patterns.set(place, counts);
      counts[(isWeekend ? BINS.weekend : 0) + Math.floor((days % 1) * HOUR_BINS)]++;
      counts[BINS.returns + Number(activity.visits[entry] >= REGULAR_VISITS)]++;
      counts[BINS.stay + Number(left - arrived < SHORT_STAY_SECONDS)]++;
    }
  }
  return patterns;
}

const visitorsIn = (counts: Uint32Array): number => counts[BINS.returns] + counts[BINS.returns + 1];

/** A place is a night spot if this share of its visitors, plus a margin against chance, first came after 20:00. */
const NIGHT = { fromBin: 8, share: 1 / 4, margin: 3 };

/** A "garden" or a "market" that people go to at night is an arena or a bar, whatever its name says. */
export function isContradicted({ kind, tastes }: Identity, counts: Uint32Array | undefined): boolean {
  const { group, usualHours, errand } = kindInfo(kind);
  if (
    !counts ||
    tastes.length > 0 ||
    usualHours[1] > 20 ||
    errand ||
    group === "snacks" ||
    group === "exhibits"
  )
    return false;
  let atNight = 0;
  for (let bin = NIGHT.fromBin; bin < HOUR_BINS; bin++) atNight += counts[bin] + counts[BINS.weekend + bin];
  return atNight >= NIGHT.share * visitorsIn(counts) + NIGHT.margin;
}

/** Times are too coarse to tell kinds apart, so each group is guessed as one typical kind. */
const GUESSED_AS: Partial<Record<KindGroup, Kind>> = {
  meals: "restaurant",
  snacks: "cafe",
  nightlife: "bar",
  shows: "music_venue",
  exhibits: "attraction",
  sights: "attraction",
  outdoors: "attraction",
};
/** No guess rests on fewer people, which keeps it above the privacy floor. */
const FEWEST_VISITORS = 4;
/** A guessed kind needs this many visitors to places that are known to be of it. */
const FEWEST_EXAMPLES = 100;
/** Visitors come in parties, so they count as this part of an independent observation. */
const INDEPENDENCE = 0.5;
const LEAST_CHANCE = 0.5;

/** Guesses a kind from when people go, by naive Bayes over the city's places of known kind. Null where it is unsure. */
export function kindGuesser(identities: Identity[], patterns: VisitPatterns): (place: number) => Kind | null {
  const examples = new Map<Kind, { places: number; counts: Uint32Array }>();
  for (const [place, counts] of patterns) {
    const { kind } = identities[place];
    const guess = kind === "office" ? kind : kind && GUESSED_AS[KINDS[kind].group];
    if (!guess) continue;
    const sums = examples.get(guess) ?? { places: 0, counts: new Uint32Array(BINS.count) };
    examples.set(guess, sums);
    sums.places++;
    for (let bin = 0; bin < BINS.count; bin++) sums.counts[bin] += counts[bin];
  }
  const classes = [...examples]
    .filter(([, { counts }]) => visitorsIn(counts) >= FEWEST_EXAMPLES)
    .map(([kind, { places, counts }]) => ({
      kind,
      logPrior: Math.log(places) / 2,
      logChances: Array.from(counts, (count) => Math.log((count + 1) / visitorsIn(counts))),
    }));
  return (place) => {
    const counts = patterns.get(place);
    if (!counts || visitorsIn(counts) < FEWEST_VISITORS || classes.length < 3) return null;
    const logs = classes.map(({ logPrior, logChances }) =>
      logChances.reduce((sum, logChance, bin) => sum + INDEPENDENCE * counts[bin] * logChance, logPrior),
    );
    const best = Math.max(...logs);
    const chance = 1 / logs.reduce((sum, log) => sum + Math.exp(log - best), 0);
    return chance >= LEAST_CHANCE ? classes[logs.indexOf(best)].kind : null;
  };
}
