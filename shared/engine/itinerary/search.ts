/** Narrows the candidates down to the few among which the solver chooses. */
import type { Model } from "../model/model.ts";
import { type Candidate, ROLES } from "./candidates.ts";
import { bestSchedule, type Outing, pointOf, type Schedule } from "./schedule.ts";
import { type Point, travelMinutes } from "./travel.ts";
import { freeTime } from "./visits.ts";

/** Of each role the places that are best for their distance from some points, and of each chain one branch. */
function bestCandidates(
  model: Model,
  outing: Outing,
  candidates: Candidate[],
  kept: Candidate[],
  anchors?: Point[],
) {
  const points = anchors ?? [outing.start, outing.end ?? outing.start];
  const priorityOf = ({ place, preference }: Candidate) => {
    const away = Math.min(
      ...points.map((point) => travelMinutes(outing.travel, point, pointOf(model, place))),
    );
    return preference / (1 + away / outing.parameters.halvingMinutes[anchors ? "route" : "start"]);
  };
  const chainOf = ({ place }: Candidate) => model.content.chains[place] || -1 - place;
  const taken = new Set(kept.map(chainOf));
  return ROLES.flatMap((role) =>
    candidates
      .filter((candidate) => candidate.role === role)
      .map((candidate) => ({ candidate, priority: priorityOf(candidate) }))
      .sort((a, b) => b.priority - a.priority)
      .map(({ candidate }) => candidate)
      .filter((candidate) => !taken.has(chainOf(candidate)) && taken.add(chainOf(candidate)))
      .slice(0, outing.parameters.roles[role][anchors ? "nearby" : "best"]),
  );
}

/**
 * A quick search among the best places sketches where the day goes. A longer one adds what lies along that way, such as
 * somewhere for lunch. The outing's end must be within reach.
 */
export function searchSchedule(
  model: Model,
  outing: Outing,
  candidates: Candidate[],
  required: Candidate[],
): Schedule {
  const best = bestCandidates(model, outing, candidates, required);
  const sketch = bestSchedule(model, outing, best, required, outing.parameters.steps.sketch);
  const sketched = sketch.stops.map(({ candidate }) => candidate);
  const anchors = [
    outing.start,
    outing.end ?? outing.start,
    ...sketched.map(({ place }) => pointOf(model, place)),
  ];
  const kept = best.filter((candidate, position) => sketched.includes(candidate) || position < 20);
  const tried = [...kept, ...bestCandidates(model, outing, candidates, [...required, ...kept], anchors)];
  const route = bestSchedule(
    model,
    outing,
    [...tried, ...freeTimesFor(outing, sketch)],
    required,
    outing.parameters.steps.final,
  );
  // Where no place is worth its way, the user would still rather go somewhere.
  return route.stops.length > 0
    ? route
    : bestSchedule(model, outing, tried, required, outing.parameters.steps.sketch, 1e-4);
}

/** For each meal that a route lacks, an hour near any of its stops. */
function freeTimesFor({ day, parameters }: Outing, { stops }: Schedule): Candidate[] {
  const { availability, visits } = freeTime(day);
  const lacking = visits.filter(({ group }) => !stops.some(({ visit }) => visit.group === group));
  if (day.minutes < parameters.longDayMinutes) return [];
  return stops.flatMap(({ candidate }) =>
    lacking.map((visit) => ({ ...candidate, availability, visits: [visit], isFreeTime: true })),
  );
}
