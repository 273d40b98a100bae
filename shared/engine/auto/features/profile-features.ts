import { rowLength, rowOf } from "../../../math/sparse.ts";
import { scratchPer } from "../../../math/workspace.ts";
import { stringCount } from "../../dataset/strings.ts";
import type { IndexedCity } from "../../model/index-city.ts";
import { placePositions } from "../candidates/content-links.ts";
import type { Opinion } from "../likes.ts";
import type { Request } from "../request.ts";
import { featureGroup, requestFeatures } from "./feature.ts";
import { DAY_SECONDS, EVEN_LIFT, PLACE_BINS, periodOf } from "./visit-times.ts";

// What the user is like, and how a place compares with the places that they like.

const WALK_SQUARE_METERS = 300 ** 2;
const DISTRICT_SQUARE_METERS = 1_500 ** 2;
export const FAR_SQUARE_METERS = 30_000 ** 2;
/** Of a longer profile, an even sample of this many places says as much about where it lies. */
const MOST_ANCHORS = 128;

function meanOf({ likes }: Request, amountOf: (like: Opinion) => number): number {
  let sum = 0;
  for (const like of likes) sum += amountOf(like);
  return sum / (likes.length || 1);
}

const logDays = (seconds: number): number => Math.log(0.2 + Math.max(0, seconds) / DAY_SECONDS);
const latestOf = ({ likes }: Request): number =>
  likes.reduce((max, like) => Math.max(max, like.lastSeconds), 0);

export const USER = requestFeatures(undefined, {
  profileSize: ({ history }) => Math.log1p(history.places.length),
  isShortProfile: ({ isShortProfile }) => +isShortProfile,
  profilePopularity: (request) =>
    meanOf(request, ({ place }) => Math.log1p(rowLength(request.city.visitors, place))),
  profileLinks: (request) =>
    meanOf(request, ({ place }) => request.signals.placeFeatures.linkTotal[place] / 12),
  profileSpan(request) {
    const latest = latestOf(request);
    return logDays(
      latest - request.likes.reduce((min, like) => Math.min(min, like.firstSeconds || min), latest),
    );
  },
  /** How long before the model's newest visits the user was last seen. */
  idleDays: (request) =>
    logDays(latestOf(request) && (request.signals.times?.nowSeconds ?? 0) - latestOf(request)),
});

/** Closeness to the liked places, with the quiet, the recent and the often visited ones apart. */
export const SURROUNDINGS = featureGroup({
  features: {
    nearestLike: 400,
    around: 0.001,
    aroundQuiet: 0.0003,
    aroundRecent: 0.003,
    aroundReturns: 0.03,
    aroundDistrict: 0.01,
  },
  write({ request: { city, likes }, places }, out) {
    out.nearestLike.fill(FAR_SQUARE_METERS, 0, places.length);
    if (city.spatial.points.length === 0) return;
    const positions = placePositions(city.places);
    const stride = Math.ceil(likes.length / MOST_ANCHORS);
    const anchors = likes
      .filter(({ place }, i) => i % stride === 0 && !Number.isNaN(positions[3 * place]))
      .map(({ place, recency, returns }) => ({
        x: positions[3 * place],
        y: positions[3 * place + 1],
        z: positions[3 * place + 2],
        quietness: 1 / Math.sqrt(rowLength(city.visitors, place) + 1),
        recency,
        returns,
      }));
    for (let row = 0; row < places.length && anchors.length > 0; row++) {
      const x = positions[3 * places[row]];
      const y = positions[3 * places[row] + 1];
      const z = positions[3 * places[row] + 2];
      if (Number.isNaN(x)) continue;
      let nearest = FAR_SQUARE_METERS;
      let around = 0;
      let quiet = 0;
      let recent = 0;
      let returns = 0;
      let district = 0;
      for (let i = 0; i < anchors.length; i++) {
        const anchor = anchors[i];
        const squareMeters = (x - anchor.x) ** 2 + (y - anchor.y) ** 2 + (z - anchor.z) ** 2;
        const closeness = WALK_SQUARE_METERS / (WALK_SQUARE_METERS + squareMeters);
        if (squareMeters < nearest) nearest = squareMeters;
        around += closeness;
        quiet += closeness * anchor.quietness;
        recent += closeness * anchor.recency;
        returns += closeness * anchor.returns;
        district += DISTRICT_SQUARE_METERS / (DISTRICT_SQUARE_METERS + squareMeters);
      }
      out.nearestLike[row] = nearest;
      out.around[row] = around / anchors.length;
      out.aroundQuiet[row] = quiet / anchors.length;
      out.aroundRecent[row] = recent;
      out.aroundReturns[row] = returns;
      out.aroundDistrict[row] = district / anchors.length;
    }
  },
});

/** How much likelier than usual a place's visits are in the periods of the profile's. */
export const SAME_PERIOD = featureGroup({
  task: "general",
  features: { samePeriod: 0.1 },
  write({ request: { signals, likes }, places }, { samePeriod }) {
    const { times } = signals;
    const timed = likes.filter(({ firstSeconds }) => firstSeconds > 0);
    if (!times) return;
    const counts = new Map<number, number>();
    for (const { firstSeconds } of timed) {
      const period = periodOf(times, firstSeconds);
      counts.set(period, (counts.get(period) ?? 0) + 1);
    }
    for (const [period, count] of counts) {
      const share = count / (timed.length * EVEN_LIFT);
      for (let row = 0; row < places.length; row++)
        samePeriod[row] += share * times.placeLifts[times.rows[places[row]] * PLACE_BINS + period];
    }
  },
});

const sharesOf = scratchPer(({ content }: IndexedCity) => ({
  byKind: new Float32Array(content.kindNames.length + 1),
  byTaste: new Float32Array(stringCount(content.tasteNames)),
}));

/** The part of the profile that is of the place's kind, and in its finer tastes and categories, on average over those. */
export const SAME_CONTENT = featureGroup({
  features: { kindShare: 0.02, categoryShare: 0.02 },
  write({ request: { city, likes, workspace }, places }, { kindShare, categoryShare }) {
    const { kinds, tastes, firstWord } = city.content;
    const { byKind, byTaste } = sharesOf(workspace, city);
    for (const { place } of likes) {
      if (kinds[place] > 0) byKind[kinds[place]] += 1 / likes.length;
      for (let i = tastes.offsets[place]; i < tastes.offsets[place + 1]; i++)
        byTaste[tastes.columns[i]] += 1 / likes.length;
    }
    for (let row = 0; row < places.length; row++) {
      let sum = 0;
      let count = 0;
      for (let i = tastes.offsets[places[row]]; i < tastes.offsets[places[row] + 1]; i++) {
        if (tastes.columns[i] >= firstWord) break;
        sum += byTaste[tastes.columns[i]];
        count++;
      }
      kindShare[row] = byKind[kinds[places[row]]];
      categoryShare[row] = sum / (count || 1);
    }
    byKind.fill(0);
    for (const { place } of likes) for (const taste of rowOf(tastes, place)) byTaste[taste] = 0;
  },
});
