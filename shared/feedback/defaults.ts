/** Which of a city's own settings, adopted or on trial, apply to a request. What the request says always wins. */

import type { Challenger, Defaults, Experiment, Experiments } from "../control/experiments.ts";
import { DEFAULT_PARAMETERS } from "../engine/auto/parameters.ts";
import { DEFAULT_METHOD, type Query } from "../engine/pipeline/query.ts";

/** Only `auto` ranks by these, so a request that has one keeps that method. */
const AUTO_FIELDS = ["novelty", "interests", "at", "party"];

export interface Asker {
  scenario?: string;
  /** Whether `neighbours` could answer: it needs a stored user and a server key. */
  mayUseNeighbours: boolean;
}

export type Asked = Pick<Query, "method" | "novelty" | "order">;

/** A later release may drop a parameter that was stored. */
const knownParameters = ({ parameters = {} }: Challenger) =>
  Object.entries(parameters).filter(([name]) => Object.hasOwn(DEFAULT_PARAMETERS, name));

/** Whether a challenger still changes anything in this release. */
export const hasEffect = (challenger: Challenger): boolean =>
  (challenger.model ?? challenger.method ?? challenger.novelty) !== undefined ||
  knownParameters(challenger).length > 0;

/** `defaults` with a challenger laid over them, or null if the request leaves no room for it. */
export function withChallenger(
  defaults: Defaults,
  given: Challenger,
  request: Asked,
  { mayUseNeighbours }: Asker,
): Defaults | null {
  if (!hasEffect(given) || request.order === "worst") return null;
  const { model, ...challenger } = given;
  const { method, novelty, parameters } = challenger;
  if (method !== undefined) {
    const needsAuto = AUTO_FIELDS.some((field) => Reflect.get(request, field) !== undefined);
    if (request.method !== undefined || needsAuto) return null;
    if (method === "neighbours" && !mayUseNeighbours) return null;
  }
  if (novelty !== undefined && request.novelty !== undefined) return null;
  const isAuto = (request.method ?? method ?? defaults.method ?? DEFAULT_METHOD) === "auto";
  if ((novelty ?? parameters) !== undefined && !isAuto) return null;
  if (!parameters) return { ...defaults, ...challenger };
  const known = Object.fromEntries(knownParameters(challenger));
  return { ...defaults, ...challenger, parameters: { ...defaults.parameters, ...known } };
}

/** What the adopted experiments set for this request. */
export function defaultsFor({ adopted }: Experiments, request: Asked, asker: Asker): Defaults {
  let defaults: Defaults = {};
  for (const { scenario, challenger } of adopted) {
    if (scenario !== null && scenario !== asker.scenario) continue;
    defaults = withChallenger(defaults, challenger, request, asker) ?? defaults;
  }
  return defaults;
}

/** The scenario's own experiment, or else the whole city's. */
export const experimentFor = ({ running }: Experiments, scenario?: string): Experiment | undefined =>
  running.find((each) => each.scenario === scenario) ?? running.find((each) => each.scenario === null);
