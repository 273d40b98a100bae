import { offsetMs } from "../../../domain/time-zone.ts";
import { positionOf, squareMetersBetween } from "../../../math/geography.ts";
import { CLOSED, OPEN, statesAt } from "../../hours/hours.ts";
import { timeZoneAt } from "../../time-zones/time-zones.ts";
import { placePositions } from "../candidates/content-links.ts";
import type { AdviceRequest, Factor } from "../request.ts";
import { tasteIndexOf } from "./tastes.ts";

/** What a place with no position keeps of its score: as much as one that is ten times the half distance away. */
const NO_POSITION = 0.01;

/** From 0 to 1: how a place suits where and when the user is. */
export function contextScore(request: AdviceRequest, isRanked: boolean): Factor {
  const { model, context, novelty, query, parameters } = request;
  const { lat, lon, time } = query.at ?? {};
  const zone = novelty > 0 && time !== undefined && timeZoneAt(model, { lat, lon });
  const timely = zone ? timeliness(request, zone, time) : () => 1;
  // Distance counts once in place of a ranker, and once more in advice, so that no taste outweighs a long walk.
  const power = Number(!isRanked) + Number(novelty > 0);
  if (!context || context.nearest.length === 0 || power === 0) return timely;
  const positions = placePositions(model.places);
  const here = positionOf(context.lat, context.lon);
  return (place) => {
    const nearness =
      1 / (1 + squareMetersBetween(here, 0, positions, place) / parameters.halfDistanceMeters ** 2) ||
      NO_POSITION;
    return timely(place) * (power === 1 ? nearness : nearness * nearness);
  };
}

/** By a place's own opening hours where they are known, and else by when people usually go to its kind. */
function timeliness(
  { model, parameters: { closedFactor, offHourFactor, unusualHourFactor } }: AdviceRequest,
  zone: string,
  time: number,
): Factor {
  const { likelyKinds } = model.content;
  const stateOf = statesAt(model.hours, time);
  const hour = (time + offsetMs(zone, time)) / 3_600_000;
  const usual = tasteIndexOf(model).kindInfos.map(({ usualHours: [from, until] }, kind) => {
    const sinceStart = (((hour - from) % 24) + 24) % 24;
    const hoursOff = Math.max(0, Math.min(sinceStart - (until - from), 24 - sinceStart));
    // A place that is probably shut stays ahead of one that is known to be.
    return Math.min(
      1,
      Math.max(kind === 0 ? unusualHourFactor : 5 * closedFactor, offHourFactor ** hoursOff),
    );
  });
  return (place) => {
    const state = stateOf(place);
    if (state === CLOSED) return Math.min(1, closedFactor);
    return Math.max(usual[likelyKinds[place]], state === OPEN ? Math.min(1, unusualHourFactor) : 0);
  };
}
