import { positionOf, squareMetersBetween } from "../../../math/geography.ts";
import type { Links } from "../../model/auto-index.ts";
import { placePositions } from "../candidates/content-links.ts";
import { strengthAt } from "../candidates/links.ts";
import type { Request } from "../request.ts";
import { featureGroup, requestFeatures } from "./feature.ts";
import { FAR_SQUARE_METERS } from "./profile-features.ts";
import { EVEN_LIFT, hourBinOf, localSeconds, PLACE_BINS, TYPE_BINS, typeBinOf } from "./visit-times.ts";

// How a place suits where and when the user is.

/** The time since the visit so many before the last; NaN where that isn't known. */
function secondsSinceVisit({ context }: Request, before = 0): number {
  const seconds = context?.visits.seconds.at(-1 - before);
  return context?.seconds && seconds ? context.seconds - seconds : NaN;
}

const dayAngle = ({ city, context }: Request): number =>
  context?.seconds ? (2 * Math.PI * localSeconds(city, context.seconds)) / 86_400 : NaN;

export const CONTEXT = requestFeatures("next", {
  hasTime: ({ context }) => Math.sign(context?.seconds ?? 0),
  hasPosition: ({ context }) => Math.sign(context?.nearest.length ?? 0),
  isAtLastVisit: ({ context }) => Number(context?.isLastVisit),
  sinceLastVisit: (request) => Math.log((secondsSinceVisit(request) + 30) / 3_600) || 0,
  sinceVisitBefore: (request) => Math.log((secondsSinceVisit(request, 1) + 30) / 3_600) || 0,
  dayCosine: (request) => Math.cos(dayAngle(request)) || 0,
  daySine: (request) => Math.sin(dayAngle(request)) || 0,
});

export const TRAVEL = featureGroup({
  task: "next",
  features: { squareMeters: 100, nearerPlaces: 1, speed: 0.002, fromVisitBefore: 400, crowding: 400 },
  write({ request, places, rows }, { squareMeters, nearerPlaces, speed, fromVisitBefore, crowding }) {
    const { city, context } = request;
    if (!context) return;
    const { nearest, visits, isLastVisit } = context;
    const positions = placePositions(city.places);
    const here = positionOf(context.lat, context.lon);
    const before = visits.places.at(isLastVisit ? -2 : -1) ?? -1;
    const gapSeconds = isLastVisit ? secondsSinceVisit(request) + 30 : NaN;
    const orFar = (distance: number): number =>
      Number.isNaN(distance) ? FAR_SQUARE_METERS : Math.min(distance, FAR_SQUARE_METERS);
    const edge = orFar(
      nearest.length > 0 ? squareMetersBetween(here, 0, positions, nearest[nearest.length - 1]) : NaN,
    );
    for (let row = 0; row < places.length; row++) {
      squareMeters[row] = orFar(squareMetersBetween(here, 0, positions, places[row]));
      // Past the nearest places, as if they went on at the same density.
      nearerPlaces[row] = nearest.length * Math.sqrt(Math.max(1, squareMeters[row] / (edge + 1)));
      speed[row] = Math.sqrt(squareMeters[row]) / gapSeconds || 0;
      fromVisitBefore[row] = orFar(
        before < 0 ? NaN : squareMetersBetween(positions, before, positions, places[row]),
      );
      crowding[row] = edge;
    }
    nearest.forEach((place, rank) => {
      if (rows[place] > 0) nearerPlaces[rows[place] - 1] = rank;
    });
  },
});

/** Links from the places that the user has just been to. */
export const ONWARD = featureGroup({
  task: "next",
  features: {
    isHere: "linear",
    transitionsFromHere: 0.05,
    sequenceFromHere: 0.02,
    covisitsFromHere: 0.02,
    transitionsFromRecent: 0.05,
    nextKind: 0.1,
  },
  write({ request: { city, signals, context }, places, rows }, out) {
    if (!context) return;
    const follow = (links: Links, place: number, column: Float32Array, weight = 1): void => {
      for (let link = links.offsets[place]; link < links.offsets[place + 1]; link++) {
        const row = rows[links.columns[link]] - 1;
        if (row >= 0) column[row] += weight * strengthAt(links, place, link);
      }
    };
    const { transitions, sequence, covisits } = signals.links;
    const recent = context.visits.places.subarray(-4, context.isLastVisit ? -1 : undefined);
    for (let i = 0; i < recent.length; i++)
      follow(transitions, recent[i], out.transitionsFromRecent, 1 / (recent.length - i));

    out.nextKind.fill(1, 0, places.length);
    const here = context.place;
    if (here < 0) return;
    if (rows[here] > 0) out.isHere[rows[here] - 1] = 1;
    follow(transitions, here, out.transitionsFromHere);
    follow(sequence, here, out.sequenceFromHere);
    follow(covisits, here, out.covisitsFromHere);
    const { kinds, kindNames } = city.content;
    for (let row = 0; signals.times && row < places.length; row++) {
      const pair = kinds[here] * (kindNames.length + 1) + kinds[places[row]];
      out.nextKind[row] = signals.times.nextKindLifts[pair] / EVEN_LIFT;
    }
  },
});

/** How much likelier than usual a place, and places of its type, are visited at this hour. */
export const HOURS = featureGroup({
  task: "next",
  features: { placeHour: 0.1, typeHour: 0.1 },
  write({ request: { city, signals, context }, places }, { placeHour, typeHour }) {
    const { times } = signals;
    if (!times || !context?.seconds) {
      for (const column of [placeHour, typeHour]) column.fill(1, 0, places.length);
      return;
    }
    const hourBin = hourBinOf(city, context.seconds);
    const typeBin = typeBinOf(localSeconds(city, context.seconds));
    for (let row = 0; row < places.length; row++) {
      placeHour[row] = times.placeLifts[times.rows[places[row]] * PLACE_BINS + hourBin] / EVEN_LIFT;
      typeHour[row] = times.typeLifts[times.types[places[row]] * TYPE_BINS + typeBin] / EVEN_LIFT;
    }
  },
});
