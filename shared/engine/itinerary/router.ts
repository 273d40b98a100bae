/** What the planner asks of a street router. The engine does no I/O, so its caller passes one in. */
import type { Stop } from "./timetable.ts";
import { estimatedLeg, type Point, type Position, routedLeg } from "./travel.ts";
import { legKey, type Trip } from "./trip.ts";

export type RoutedMode = "walk" | "wheelchair" | "bike" | "drive";

export interface RoutedLeg {
  seconds: number;
  meters: number;
  path: Position[];
}

/** The legs between each point and the next. It rejects if it can't give them all, or not soon. */
export type Router = (mode: RoutedMode, points: readonly Point[]) => Promise<RoutedLeg[]>;

/** Learns the legs of a plan that the trip doesn't know yet, with one call for each day and way of travelling. */
export async function learnLegs(
  trip: Trip,
  router: Router,
  plan: Pick<Stop, "candidate">[][],
): Promise<void> {
  if (trip.hasRouterFailed) return;
  const totals = { estimated: 0, routed: 0 };
  const calls = trip.days.flatMap(({ start, end, index }) => {
    const points: Point[] = [start, ...plan[index].map(({ candidate }) => candidate), ...(end ? [end] : [])];
    const unknown = points
      .slice(1)
      .map((to, before) => ({
        from: points[before],
        to,
        estimate: estimatedLeg(trip.travel, points[before], to),
      }))
      .filter(({ from, to, estimate }) => estimate.meters > 0 && !trip.routed.has(legKey(from, to)));

    // A street router knows no timetables, so a ride by public transport stays an estimate.
    return (["walk", "bike", "drive"] as const).map(async (mode) => {
      const legs = unknown.filter(({ estimate }) => estimate.travel === mode);
      if (legs.length === 0) return;
      // Where two legs don't meet, the router also gives the way between them, which is not used.
      const chain = legs.flatMap(({ from, to }, nth) => (legs[nth - 1]?.to === from ? [to] : [from, to]));
      const found = await router(
        mode === "walk" && trip.query.party?.wheelchair ? "wheelchair" : mode,
        chain.map(({ lat, lon }) => ({ lat, lon })),
      );
      for (const { from, to, estimate } of legs) {
        const leg = routedLeg(trip.travel, mode, found[chain.indexOf(from)]);
        trip.routed.set(legKey(from, to), leg);
        totals.estimated += estimate.minutes;
        totals.routed += leg.minutes;
      }
    });
  });
  trip.hasRouterFailed = (await Promise.allSettled(calls)).some(({ status }) => status === "rejected");
  // Otherwise a second search would flee from the legs that are known to those that only look shorter.
  trip.slowdown = Math.max(trip.slowdown, totals.routed / totals.estimated || 1);
}
