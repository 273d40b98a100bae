import { cachedPer } from "../../../math/cached.ts";
import { columnCounts, rowCount, rowLength, type Sparse } from "../../../math/sparse.ts";
import { lastTime, placeCount } from "../../dataset/city.ts";
import type { Links, Signals } from "../../model/auto-index.ts";
import type { IndexedCity } from "../../model/index-city.ts";
import { totalStrength } from "../candidates/links.ts";
import type { Liked } from "../likes.ts";
import { featureGroup } from "./feature.ts";
import { DAY_SECONDS } from "./visit-times.ts";

/** What a place's features are derived from, at each build. */
export interface PlaceFacts {
  city: IndexedCity;
  liked: Liked;
  covisits: Links;
  density: Float32Array;
  nowSeconds: number;
}

/** What the ranker knows of a place, whoever asks. Each is stored in 8 bits, so keep it within ±10. */
const PLACE_FEATURES = {
  users: (facts) => mapped(usersOf(facts), Math.log1p),
  isUnvisited: (facts) => mapped(usersOf(facts), (users) => +(users === 0)),
  /** High where the visitors have few other places, as tourists do. */
  lightUsers: (facts) => logMean(facts, (_, user) => 1 / rowLength(facts.liked, user), 0.1),
  returnVisits: (facts) => logMean(facts, (entry) => facts.city.activity.visits[entry], 1),
  trend: (facts) => logMean(facts, (entry) => lately(facts, entry, 60), 0.3),
  recentTrend: (facts) => logMean(facts, (entry) => lately(facts, entry, 10), 0.1),
  density: ({ density }) => mapped(density, (value) => Math.log(value + 0.001)),
  linkTotal: ({ density, covisits }) =>
    mapped(density, (_, place) => Math.log(totalStrength(covisits, place) + 0.1)),
  prior: ({ city }) => mapped(city.content.prior, Math.log),
  isErrand: ({ city }) => city.content.errands,
} satisfies Record<string, (facts: PlaceFacts) => ArrayLike<number>>;

const STEPS_PER_UNIT = 12;

function mapped(values: ArrayLike<number>, change: (value: number, place: number) => number): Float32Array {
  const changed = new Float32Array(values.length);
  for (let place = 0; place < values.length; place++) changed[place] = change(values[place], place);
  return changed;
}

const usersOf = ({ city, liked }: { city: IndexedCity; liked: Sparse }) =>
  columnCounts(liked, placeCount(city));

/** The logarithm of a mean over each place's users, as if it had one more user, of the `usual` amount. */
function logMean(facts: PlaceFacts, amountOf: (entry: number, user: number) => number, usual: number) {
  const { offsets, columns, entries } = facts.liked;
  const users = usersOf(facts);
  const sums = new Float64Array(users.length);
  for (let user = 0; user < rowCount(facts.liked); user++) {
    for (let i = offsets[user]; i < offsets[user + 1]; i++) sums[columns[i]] += amountOf(entries[i], user);
  }
  return mapped(sums, (sum, place) => Math.log((sum + usual) / (users[place] + 1)));
}

function lately({ city, nowSeconds }: PlaceFacts, entry: number, days: number): number {
  const seconds = lastTime(city.activity, entry);
  return seconds > 0 ? Math.exp(Math.min(0, seconds - nowSeconds) / (days * DAY_SECONDS)) : 0;
}

export function placeFeaturesOf(facts: PlaceFacts): Record<string, Int8Array> {
  const stored = (value: number): number => Math.max(-127, Math.min(127, Math.round(STEPS_PER_UNIT * value)));
  return Object.fromEntries(
    Object.entries(PLACE_FEATURES).map(([name, valuesOf]) => [
      name,
      new Int8Array(mapped(valuesOf(facts), stored)),
    ]),
  );
}

const NAMES = Object.keys(PLACE_FEATURES);

/** Each place's features side by side, so that one read from memory brings them all. */
const tableOf = cachedPer(({ placeFeatures, popularity }: Signals) => {
  const table = new Int8Array(NAMES.length * popularity.length);
  NAMES.forEach((name, i) => {
    // An older model may lack a feature. Its ranker then doesn't read it.
    const stored = placeFeatures[name] ?? [];
    for (let place = 0; place < stored.length; place++) table[place * NAMES.length + i] = stored[place];
  });
  return table;
});

export const PLACE = featureGroup<string>({
  features: Object.fromEntries(NAMES.map((name) => [name, "linear"])),
  write({ request, places }, columns) {
    const table = tableOf(request.signals);
    NAMES.forEach((name, i) => {
      const column = columns[name];
      for (let row = 0; row < places.length; row++)
        column[row] = table[places[row] * NAMES.length + i] / STEPS_PER_UNIT;
    });
  },
});
