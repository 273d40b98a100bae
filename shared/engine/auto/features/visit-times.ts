import { offsetMs } from "../../../domain/time-zone.ts";
import { rowLength } from "../../../math/sparse.ts";
import { placeCount } from "../../dataset/city.ts";
import { stringCount } from "../../dataset/strings.ts";
import type { VisitSequences } from "../../dataset/user-history.ts";
import type { VisitTimes } from "../../model/auto-index.ts";
import type { IndexedCity } from "../../model/index-city.ts";
import type { Contributors } from "../candidates/people.ts";
import { OUTING_SECONDS } from "../request.ts";

export const DAY_SECONDS = 86_400;
export const EVEN_LIFT = 16;

/** A place has a bin for each period, then for each hour of the day. */
const PERIODS = 24;
export const PLACE_BINS = PERIODS + 24;
/** A type of place has one for each hour of a working day, then of a weekend day. */
export const TYPE_BINS = 48;
/** Each counts as having this many more visits, spread as the city's are. */
const PRIOR_VISITS = { place: 2, type: 20, nextKind: 30 };
/** A visit also counts for this much of the hours on either side. */
const SPILL = 0.25;

/** Seconds since 1970 on the city's clocks. */
export const localSeconds = ({ timeZone }: IndexedCity, seconds: number): number =>
  timeZone ? seconds + offsetMs(timeZone, 1_000 * seconds) / 1_000 : seconds;

const hourOf = (local: number): number => Math.floor(local / 3_600) % 24;
/** 0 for Monday. A day runs until four in the morning, so Friday night is Friday's. */
export const weekdayOf = (local: number): number => (Math.floor((local - 4 * 3_600) / DAY_SECONDS) + 3) % 7;
export const isWeekend = (local: number): boolean => weekdayOf(local) >= 5;

export const hourBinOf = (city: IndexedCity, seconds: number): number =>
  PERIODS + hourOf(localSeconds(city, seconds));
export const typeBinOf = (local: number, hour = hourOf(local)): number =>
  24 * Number(isWeekend(local)) + hour;

/** A time past the last visit of the build is in the last period. */
export function periodOf({ periodStarts }: Pick<VisitTimes, "periodStarts">, seconds: number): number {
  let period = 0;
  while (period < periodStarts.length && periodStarts[period] <= seconds) period++;
  return period;
}

/**
 * Places open, close and go out of fashion, and some are for the night. Only common places count: one that few
 * people have would tell when they were there.
 */
export function visitTimesOf(
  city: IndexedCity,
  sequences: VisitSequences,
  { isCopy, isCommon }: Contributors,
): VisitTimes {
  const sorted = city.activity.times?.columns.toSorted() ?? new Uint32Array(0);
  // By quantiles, since a few visits with a wrong clock are common.
  const quantile = (share: number): number => sorted[Math.floor(share * sorted.length)] ?? 0;
  const periodStarts = new Uint32Array(PERIODS - 1).map((_, period) => quantile((period + 1) / PERIODS));
  let commonPlaces = 0;
  const rows = new Uint32Array(isCommon).map((mark) => (mark ? ++commonPlaces : 0));
  const { kinds, kindNames } = city.content;
  const kindCount = kindNames.length + 1;
  const { categories, categoryNames } = city.places;
  const types = new Uint32Array(placeCount(city)).map((_, place) =>
    rowLength(categories, place) > 0
      ? kindCount + categories.columns[categories.offsets[place]]
      : kinds[place],
  );

  const byPlace = liftCounter(commonPlaces + 1, PLACE_BINS, PRIOR_VISITS.place);
  const byType = liftCounter(kindCount + stringCount(categoryNames), TYPE_BINS, PRIOR_VISITS.type);
  const byLastKind = liftCounter(kindCount, kindCount, PRIOR_VISITS.nextKind);
  const visitCounts = new Uint32Array(isCommon.length);
  sequences.forEach(({ places, seconds }, user) => {
    if (isCopy[user]) return;
    for (const place of places) visitCounts[place]++;
    places.forEach((place, i) => {
      if (!isCommon[place]) return;
      // Each person counts once at a place, however often they go.
      const weight = 1 / visitCounts[place];
      const local = localSeconds(city, seconds[i]);
      byPlace.observe(rows[place], weight);
      byType.observe(types[place], weight);
      byPlace.add(rows[place], periodOf({ periodStarts }, seconds[i]), weight);
      for (let shift = -1; shift <= 1; shift++) {
        const hour = (hourOf(local) + shift + 24) % 24;
        const part = weight * (shift === 0 ? 1 - 2 * SPILL : SPILL);
        byPlace.add(rows[place], PERIODS + hour, part);
        byType.add(types[place], typeBinOf(local, hour), part);
      }
      if (i === 0 || seconds[i] - seconds[i - 1] > OUTING_SECONDS || !isCommon[places[i - 1]]) return;
      byLastKind.observe(kinds[places[i - 1]], weight);
      byLastKind.add(kinds[places[i - 1]], kinds[place], weight);
    });
    for (const place of places) visitCounts[place] = 0;
  });
  return {
    periodStarts,
    nowSeconds: quantile(0.998),
    rows,
    placeLifts: byPlace.lifts(),
    types,
    typeLifts: byType.lifts(),
    nextKindLifts: byLastKind.lifts(),
  };
}

/** Counts each row's visits by bin, and gives each bin's share of its row over its share of all rows. */
function liftCounter(rows: number, bins: number, priorVisits: number) {
  const counts = new Float32Array(rows * bins);
  const rowTotals = new Float64Array(rows);
  const binTotals = new Float64Array(bins);
  return {
    observe(row: number, weight: number): void {
      rowTotals[row] += weight;
    },
    add(row: number, bin: number, weight: number): void {
      counts[row * bins + bin] += weight;
      binTotals[bin] += weight;
    },
    lifts(): Uint8Array {
      const total = rowTotals.reduce((sum, count) => sum + count, 0);
      const lifts = new Uint8Array(counts.length);
      for (let at = 0; at < lifts.length; at++) {
        const asIfEven = (counts[at] * total) / (binTotals[at % bins] || 1);
        const lift = (asIfEven + priorVisits) / (rowTotals[Math.floor(at / bins)] + priorVisits);
        lifts[at] = Math.min(Math.round(EVEN_LIFT * lift), 0xff);
      }
      return lifts;
    },
  };
}
