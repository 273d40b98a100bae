/** Starting, reading and ending experiments. An experiment's status is which list of the control state holds it. */

import {
  type Challenger,
  challengerModelId,
  type Experiment,
  type ExperimentRecord,
  type Experiments,
  NO_EXPERIMENTS,
} from "../control/experiments.ts";
import { newId } from "../control/names.ts";
import { hasExpired, withActivated } from "../control/pointer.ts";
import { type ControlState, DAY_MS, type ModelRecord } from "../control/records.ts";
import { emptyProfile } from "../domain/profile.ts";
import { fitTogether } from "../engine/build/capacity.ts";
import { QueryError } from "../engine/errors.ts";
import { partsFor } from "../engine/model-file/parts.ts";
import { recommend } from "../engine/recommend.ts";
import { hasEffect } from "../feedback/defaults.ts";
import { dayOf } from "../feedback/log.ts";
import { readTallies } from "../feedback/usage.ts";
import { intervalOf, NO_VOTES, verdictOf } from "../feedback/verdict.ts";
import { Problem } from "../ports/problem.ts";
import { checkScenario } from "./answer-plan.ts";
import type { Services } from "./services.ts";

/** Every instance reads the adopted ones every few seconds. */
const MAX_ADOPTED = 50;
const KEPT_STOPPED = 100;

/** An adopted model counts only while it serves: the next rebuild that is asked for ends its adoption. */
export function experimentsIn({ experiments = NO_EXPERIMENTS, active }: ControlState): Experiments {
  const stands = ({ challenger: { model } }: Experiment) => model === undefined || model === active?.id;
  return { ...experiments, adopted: experiments.adopted.filter(stands) };
}

export const withExperiments = (state: ControlState, change: Partial<Experiments>): ControlState => ({
  ...state,
  experiments: { ...experimentsIn(state), ...change },
});

const holds = (list: readonly Experiment[], id: string) => list.some((each) => each.id === id);
const without = (list: readonly Experiment[], id: string) => list.filter((each) => each.id !== id);

function statusOf(state: ControlState, id: string) {
  const { running, adopted } = experimentsIn(state);
  return holds(running, id) ? "running" : holds(adopted, id) ? "adopted" : "stopped";
}

// Another instance's clock may be ahead, so this reads until tomorrow.
const talliesSince = (time: number, { usage, now }: Services) =>
  readTallies(usage, dayOf(time), dayOf(now() + DAY_MS));

export async function describeExperiments(records: ExperimentRecord[], services: Services) {
  const starts = records.filter(({ ended }) => !ended).map(({ startedAt }) => startedAt);
  const [state, tallies] = await Promise.all([
    services.control.readState(),
    starts.length > 0 ? talliesSince(Math.min(...starts), services) : undefined,
  ]);
  return records.map(({ id, name, scenario, challenger, signedInOnly, startedAt, ended }) => {
    const tally = ended ?? tallies?.get(id) ?? NO_VOTES;
    const status = statusOf(state, id);
    const { model } = challenger;
    const lacksModel = model !== undefined && (model === state.active?.id || !state.modelIds.includes(model));
    return {
      ...{ id, name, scenario, challenger, signedInOnly },
      status: status === "running" && (lacksModel || !hasEffect(challenger)) ? ("paused" as const) : status,
      verdict: verdictOf(tally),
      wins: tally.wins,
      losses: tally.losses,
      interval: intervalOf(tally).map((share) => Number(share.toFixed(4))),
      startedAt: new Date(startedAt).toISOString(),
      endedAt: ended && new Date(ended.at).toISOString(),
    } as const;
  });
}

async function checkChallengerModel(id: string, { control, now, requestMemoryMb = Infinity }: Services) {
  const field = "challenger.model";
  const [{ active, modelIds }, records] = await Promise.all([
    control.readState(),
    control.listRecords("model"),
  ]);
  const [record, served] = [id, active?.id].map((wanted) => records.find((each) => each.id === wanted));
  if (!record || !modelIds.includes(id) || hasExpired(record, now())) {
    throw new Problem(400, `${field}: must be a model that GET /v1/models lists`, field);
  }
  if (!served || served === record) throw new Problem(400, `${field}: is the active model already`, field);
  // While a new model arrives, an instance holds the active one twice.
  const memoryOf = ({ bytes, memoryBytes = bytes }: ModelRecord) => memoryBytes;
  if (fitTogether(2 * memoryOf(served), memoryOf(record), requestMemoryMb)) return;
  throw new Problem(409, `${field}: doesn't fit beside the active one; raise requestMemoryMb`, field);
}

/** Refuses a strategy that needs data which this city lacks, such as friends. */
async function checkAnswers(challenger: Challenger, { live }: Services) {
  const served = await live.model(partsFor(challenger));
  try {
    if (served) recommend(served.model, { ...challenger, profile: emptyProfile("") });
  } catch (error) {
    if (!(error instanceof QueryError)) throw error;
    throw new Problem(400, `challenger.${error.field}: ${error.message}`, `challenger.${error.field}`);
  }
}

export async function startExperiment(
  { name, ...wanted }: Omit<Experiment, "id"> & { name: string },
  services: Services,
): Promise<ExperimentRecord> {
  const { control, now } = services;
  const experiment = { id: newId(now()), ...wanted };
  const { scenario, challenger } = experiment;
  if (challenger.model !== undefined) await checkChallengerModel(challenger.model, services);
  else await checkAnswers(challenger, services);

  function withStarted(state: ControlState): ControlState {
    const experiments = experimentsIn(state);
    checkScenario(experiments, scenario ?? undefined);
    const rival = experiments.running.find((each) => each.scenario === scenario);
    if (rival) {
      const where = scenario === null ? "for the whole city" : `in "${scenario}"`;
      throw new Problem(
        409,
        `Experiment ${rival.id} is running ${where}. Stop or adopt it first.`,
        "scenario",
      );
    }
    if (challenger.model !== undefined && challengerModelId(experiments) !== undefined) {
      throw new Problem(409, "Only one experiment at a time may try a model.", "challenger.model");
    }
    return withExperiments(state, { running: [...experiments.running, experiment] });
  }

  // The record comes first, so that no failure leaves an experiment running which can't be listed or stopped.
  const record = { ...experiment, name, startedAt: now(), ended: null };
  await control.addRecord("experiment", record);
  const state = await control.updateState(withStarted).catch(async (error) => {
    if (error instanceof Problem) await control.deleteRecord("experiment", record.id);
    throw error;
  });
  const stopped = (await control.listRecords("experiment")).filter(
    ({ id }) => statusOf(state, id) === "stopped",
  );
  for (const { id } of stopped.slice(0, -KEPT_STOPPED)) await control.deleteRecord("experiment", id);
  return record;
}

/** Keeps the tally as it stands, which then outlives the counts that it came from. */
async function withEnd(record: ExperimentRecord, services: Services): Promise<ExperimentRecord> {
  if (record.ended) return record;
  const tally = (await talliesSince(record.startedAt, services)).get(record.id) ?? NO_VOTES;
  const ended = { ...tally, at: services.now() };
  await services.control.updateRecord("experiment", record.id, (stored) => ({ ...stored, ended }));
  return { ...record, ended };
}

/** Ends it, and makes its challenger the default. `model` is the challenger's, checked for serving. */
export async function adoptExperiment(
  record: ExperimentRecord,
  model: ModelRecord | undefined,
  services: Services,
): Promise<ExperimentRecord> {
  const { id, scenario, challenger, signedInOnly } = record;
  await services.control.updateState((state) => {
    const { running, adopted } = experimentsIn(state);
    if (holds(adopted, id)) return state;
    if (adopted.length >= MAX_ADOPTED) {
      throw new Problem(409, `A city holds at most ${MAX_ADOPTED} adopted experiments. Undo one first.`);
    }
    if (model && !state.modelIds.includes(model.id)) throw new Problem(409, "Its model is no longer kept.");
    return withExperiments(model ? withActivated(state, model) : state, {
      running: without(running, id),
      adopted: [...adopted, { id, scenario, challenger, signedInOnly }],
    });
  });
  return withEnd(record, services);
}

/** Stops it, or undoes its adoption. If it made an earlier model serve, the newest serves again. */
export async function stopExperiment(record: ExperimentRecord, services: Services): Promise<void> {
  const { id, challenger } = record;
  const models = challenger.model === undefined ? [] : await services.control.listRecords("model");
  await services.control.updateState((state) => {
    const { running, adopted } = experimentsIn(state);
    const newest = holds(adopted, id) && models.find((model) => model.id === state.modelIds[0]);
    const lists = { running: without(running, id), adopted: without(adopted, id) };
    return withExperiments(newest ? withActivated(state, newest) : state, lists);
  });
  await withEnd(record, services);
}
