/** What is stored of scenarios and experiments. The part that requests need is in the control state, which they read anyway. */

import type { Query } from "../engine/pipeline/query.ts";
import type { Tally } from "../ports/usage-store.ts";

/** The fields of a query that a city may set for requests that leave them out. */
export type Defaults = Pick<Query, "novelty" | "method" | "similarity" | "strategy" | "parameters">;

/** What is tried against the city's defaults. `model` is the id of a model that is kept. */
export type Challenger = Defaults & { model?: string };

export interface Experiment {
  id: string;
  /** Null for every request whose scenario has no experiment of its own. */
  scenario: string | null;
  challenger: Challenger;
  /** Only stored users take part, and no guests. */
  signedInOnly: boolean;
}

export interface Experiments {
  /** The labels that a request may carry. */
  scenarios: string[];
  running: Experiment[];
  /** Oldest first. Their challengers are the city's defaults, and a later one overrides an earlier. */
  adopted: Experiment[];
}

export const NO_EXPERIMENTS: Experiments = {
  scenarios: ["home", "nearby", "search", "place", "email"],
  running: [],
  adopted: [],
};

export interface ExperimentRecord extends Experiment {
  name: string;
  startedAt: number;
  /** Once it was stopped or adopted. Later feedback doesn't change its tally. */
  ended: (Tally & { at: number }) | null;
}

/** The model that a running experiment tries, which the job must keep. */
export const challengerModelId = ({ running }: Experiments = NO_EXPERIMENTS): string | undefined =>
  running.find(({ challenger }) => challenger.model !== undefined)?.challenger.model;
