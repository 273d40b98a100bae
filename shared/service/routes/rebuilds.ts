import * as z from "zod";
import {
  listRebuilds,
  queueRebuild,
  type RebuildStatus,
  readRebuild,
  wakeIfAbandoned,
} from "../../control/queue.ts";
import { REBUILD_REASONS } from "../../control/records.ts";
import { collection, findOr404, idParams, isoTime, toIsoTime, toIsoTimeOrNull } from "./fields.ts";
import { route } from "./route.ts";

const rebuild = z.object({
  id: z.string(),
  status: z.enum(["queued", "running", "succeeded", "failed"]),
  reasons: z.array(z.enum(REBUILD_REASONS)),
  requestedAt: isoTime,
  startedAt: isoTime.nullable(),
  finishedAt: isoTime.nullable(),
  error: z.string().nullable().describe("Why it failed."),
  model: z.string().nullable().describe("The model of the current facts; null for a city with no places."),
  built: z.boolean().describe("False where nothing was new."),
  activated: z.boolean().describe("False where a rollback kept another model serving."),
});
type RebuildAnswer = z.infer<typeof rebuild>;

function describeRebuild({ modelId, ...status }: RebuildStatus): RebuildAnswer {
  return {
    ...status,
    model: modelId,
    requestedAt: toIsoTime(status.requestedAt),
    startedAt: toIsoTimeOrNull(status.startedAt),
    finishedAt: toIsoTimeOrNull(status.finishedAt),
  };
}

export const rebuildRoutes = [
  route({
    name: "startRebuild",
    method: "POST",
    path: "/v1/rebuilds",
    summary: "Build a new model and serve it, even after a rollback",
    role: "admin",
    status: 202,
    answer: z.object({ id: z.string() }),
    handle: async (_, services) => ({ id: await queueRebuild(services, "request") }),
  }),
  route({
    name: "listRebuilds",
    method: "GET",
    path: "/v1/rebuilds",
    summary: "List recent rebuilds, newest first",
    role: "admin",
    answer: collection(rebuild),
    handle: async (_, { control, now }) => ({
      items: (await listRebuilds(control, now())).map(describeRebuild),
    }),
  }),
  route({
    name: "getRebuild",
    method: "GET",
    path: "/v1/rebuilds/{id}",
    summary: "Read a rebuild's status",
    role: "admin",
    params: idParams,
    answer: rebuild,
    async handle({ params }, services) {
      const { control, now } = services;
      const found = await findOr404("rebuild", params.id, (id) => readRebuild(control, id, now()));
      if (found.status === "queued") await wakeIfAbandoned(services);
      return describeRebuild(found);
    },
  }),
];
