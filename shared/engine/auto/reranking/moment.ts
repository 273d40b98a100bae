import { offsetMs } from "../../../domain/time-zone.ts";
import { positionOf, squareMetersBetween } from "../../../math/geography.ts";
import { CLOSED, OPEN, statesAt } from "../../hours/hours.ts";
import type { Model } from "../../model/model.ts";
import type { Query } from "../../pipeline/query.ts";
import { timeZoneAt } from "../../time-zones/time-zones.ts";
import { placePositions } from "../candidates/content-links.ts";
import type { Factor } from "./scores.ts";
import { termsOf } from "./terms.ts";

/** A place this far away counts for half, on top of what the prediction makes of it, so that no taste outweighs a walk. */
const NEAR_METERS = 800;
/** What a place keeps of its score. */
const KEPT = {
  withNoPosition: 0.01,
  closed: 0.0001,
  /** For each hour that it is outside its kind's usual ones, down to `offHours`. */
  perHourOff: 0.05,
  offHours: 0.0005,
  /** A pub that opens at nine is still not where most people want to go then. */
  openOffHours: 0.3,
};

/** From 0 to 1: how a place suits where and when the user is. Null without `at`. */
export function momentFactor(model: Model, { lat, lon, time }: Query["at"] = {}): Factor | null {
  const near = lat === undefined || lon === undefined ? null : nearness(model, lat, lon);
  const zone = timeZoneAt(model, { lat, lon });
  const timely = time === undefined || !zone ? null : timeliness(model, zone, time);
  return near && timely ? (place) => near(place) * timely(place) : (near ?? timely);
}

function nearness({ places }: Model, lat: number, lon: number): Factor {
  const positions = placePositions(places);
  const here = positionOf(lat, lon);
  return (place) =>
    1 / (1 + squareMetersBetween(here, 0, positions, place) / NEAR_METERS ** 2) || KEPT.withNoPosition;
}

/** By a place's own opening hours where they are known, and else by when people usually go to its kind. */
function timeliness(model: Model, zone: string, time: number): Factor {
  const { likelyKinds } = model.content;
  const stateOf = statesAt(model.hours, time);
  const hour = (time + offsetMs(zone, time)) / 3_600_000;
  const usual = termsOf(model).kindInfos.map(({ usualHours: [from, until] }, kind) => {
    const sinceStart = (((hour - from) % 24) + 24) % 24;
    const hoursOff = Math.max(0, Math.min(sinceStart - (until - from), 24 - sinceStart));
    return Math.max(kind === 0 ? KEPT.openOffHours : KEPT.offHours, KEPT.perHourOff ** hoursOff);
  });
  return (place) => {
    const state = stateOf(place);
    if (state === CLOSED) return KEPT.closed;
    return Math.max(usual[likelyKinds[place]], state === OPEN ? KEPT.openOffHours : 0);
  };
}
