import * as z from "zod";
import { DEFAULT_PARAMETERS, parametersWith } from "../../engine/auto/parameters.ts";
import { VERDICTS } from "../../feedback/verdict.ts";
import { Problem } from "../../ports/problem.ts";
import {
  adoptExperiment,
  describeExperiments,
  experimentsIn,
  startExperiment,
  stopExperiment,
  withExperiments,
} from "../experiments.ts";
import { toProblem } from "../http/responses.ts";
import type { Services } from "../services.ts";
import { collection, findOr404, id, idParams, isoTime, scenarioName, text } from "./fields.ts";
import { withImpliedMethod } from "./method-fields.ts";
import { servableModel } from "./models.ts";
import { recommendationRequest } from "./recommendations.ts";
import { route } from "./route.ts";

const MAX_SCENARIOS = 50;
/** A parameter may be 1, or this many times its default. Some are depths and powers, and a huge one would stall every request. */
const MAX_TIMES_DEFAULT = 10;

const { novelty, method, similarity, strategy } = recommendationRequest.shape;

const challengerFields = {
  ...{ novelty, method, similarity, strategy },
  parameters: z.record(z.string(), z.number()).optional().describe("Some of `auto`'s parameters, by name."),
  model: id.optional().describe("A model that `GET /v1/models` lists. It is tried alone."),
};

const challenger = z.strictObject(challengerFields).overwrite(withImpliedMethod);

function checkChallenger(given: z.output<typeof challenger>): void {
  function refuse(field: string, rule: string): never {
    throw new Problem(400, `${field}: ${rule}`, field);
  }
  const { model, method, similarity, strategy, novelty, parameters } = given;
  const isForAuto = novelty !== undefined || Object.keys(parameters ?? {}).length > 0;
  if (!model && !method && !isForAuto)
    refuse("challenger", "needs a novelty, a method, a model or parameters");
  if (model && Object.keys(given).length > 1) refuse("challenger.model", "is tried alone");
  if (isForAuto && (method ?? "auto") !== "auto")
    refuse("challenger.method", 'must be "auto" beside novelty or parameters');
  if (similarity && method !== "lists") refuse("challenger.similarity", 'is for method "lists"');
  if (strategy && method !== "neighbours") refuse("challenger.strategy", 'is for method "neighbours"');
  try {
    parametersWith(parameters);
  } catch (error) {
    refuse("challenger.parameters", toProblem(error).message);
  }
  for (const [name, usual] of Object.entries(DEFAULT_PARAMETERS)) {
    const most = Math.max(1, MAX_TIMES_DEFAULT * usual);
    if ((parameters?.[name] ?? 0) > most) refuse("challenger.parameters", `${name} must be at most ${most}`);
  }
}

const experiment = z.object({
  id: z.string(),
  name: z.string(),
  scenario: z.string().nullable(),
  challenger: z.object(challengerFields),
  signedInOnly: z.boolean(),
  status: z
    .enum(["running", "paused", "adopted", "stopped"])
    .describe("`paused` if the challenger's model is the active one or is gone, or its parameters are gone."),
  verdict: z.enum(VERDICTS).describe("It may be read at any time."),
  wins: z.number().describe("The votes for the challenger. An answer's clicks and saves give at most 1."),
  losses: z.number(),
  interval: z
    .array(z.number())
    .length(2)
    .describe("The challenger's true share of wins, with 95% confidence."),
  startedAt: isoTime,
  endedAt: isoTime.nullable(),
});

const scenarios = z.object({ scenarios: z.array(z.string()) });

const findExperiment = (wanted: string, { control }: Services) =>
  findOr404("experiment", wanted, (id) => control.readRecord("experiment", id));

export const experimentRoutes = [
  route({
    name: "listScenarios",
    method: "GET",
    path: "/v1/scenarios",
    summary: "List the labels that a request's `scenario` may be",
    role: "admin",
    answer: scenarios,
    handle: async (_, { control }) => ({ scenarios: experimentsIn(await control.readState()).scenarios }),
  }),
  route({
    name: "putScenarios",
    method: "PUT",
    path: "/v1/scenarios",
    summary: "Replace that list. A request that names another scenario is refused",
    role: "admin",
    body: z.strictObject({ scenarios: z.array(scenarioName).max(MAX_SCENARIOS) }),
    answer: scenarios,
    async handle({ body }, { control }) {
      const scenarios = [...new Set(body.scenarios)];
      await control.updateState((state) => {
        const { running } = experimentsIn(state);
        const orphan = running.find(({ scenario }) => scenario !== null && !scenarios.includes(scenario));
        if (!orphan) return withExperiments(state, { scenarios });
        throw new Problem(
          409,
          `scenarios: experiment ${orphan.id} is running in "${orphan.scenario}"`,
          "scenarios",
        );
      });
      return { scenarios };
    },
  }),
  route({
    name: "startExperiment",
    method: "POST",
    path: "/v1/experiments",
    summary: "Try a challenger against the city's defaults, by drawing each answer from both",
    role: "admin",
    body: z.strictObject({
      name: text(200).min(1, "must not be empty"),
      scenario: scenarioName
        .optional()
        .describe("Unless given, every scenario with no experiment of its own."),
      challenger,
      signedInOnly: z
        .boolean()
        .optional()
        .describe("Only requests with a `userId` that is no guest's take part."),
    }),
    status: 201,
    answer: experiment,
    async handle({ body }, services) {
      checkChallenger(body.challenger);
      const { scenario = null, signedInOnly = false } = body;
      const record = await startExperiment({ ...body, scenario, signedInOnly }, services);
      return (await describeExperiments([record], services))[0];
    },
  }),
  route({
    name: "listExperiments",
    method: "GET",
    path: "/v1/experiments",
    summary: "List the experiments, newest first",
    role: "admin",
    answer: collection(experiment),
    async handle(_, services) {
      const records = (await services.control.listRecords("experiment")).sort(
        (a, b) => b.startedAt - a.startedAt,
      );
      return { items: await describeExperiments(records, services) };
    },
  }),
  route({
    name: "getExperiment",
    method: "GET",
    path: "/v1/experiments/{id}",
    summary: "Read an experiment's verdict",
    role: "admin",
    params: idParams,
    answer: experiment,
    handle: async ({ params }, services) =>
      (await describeExperiments([await findExperiment(params.id, services)], services))[0],
  }),
  route({
    name: "adoptExperiment",
    method: "POST",
    path: "/v1/experiments/{id}/adopt",
    summary: "End an experiment, and make its challenger the default",
    role: "admin",
    params: idParams,
    body: z.strictObject({ force: z.boolean().optional().describe("Adopts a challenger that lost.") }),
    answer: experiment,
    async handle({ params, body }, services) {
      const record = await findExperiment(params.id, services);
      const [{ verdict, status }] = await describeExperiments([record], services);
      if (verdict === "current" && status !== "adopted" && !body.force) {
        throw new Problem(
          409,
          "The challenger lost. Stop the experiment to keep the winner, or adopt with force.",
        );
      }
      const { model } = record.challenger;
      const servable = model === undefined ? undefined : await servableModel(model, services);
      return (await describeExperiments([await adoptExperiment(record, servable, services)], services))[0];
    },
  }),
  route({
    name: "stopExperiment",
    method: "DELETE",
    path: "/v1/experiments/{id}",
    summary: "Stop an experiment, or undo its adoption. Its result is kept",
    role: "admin",
    params: idParams,
    status: 204,
    handle: async ({ params }, services) =>
      stopExperiment(await findExperiment(params.id, services), services),
  }),
];
