import { createHash } from "node:crypto";
import * as z from "zod";
import { hasExpired, withActivated } from "../../control/pointer.ts";
import type { ControlState, ModelRecord } from "../../control/records.ts";
import { fitsMemory } from "../../engine/build/capacity.ts";
import type { ModelSummary } from "../../engine/model/model.ts";
import { BlobGoneError, type BlobStore } from "../../ports/blob-store.ts";
import { Problem } from "../../ports/problem.ts";
import type { Services } from "../services.ts";
import { collection, findOr404, idParams, isoTime, toIsoTime, toIsoTimeOrNull } from "./fields.ts";
import { route } from "./route.ts";

const count = z.number().int();

const model = z.object({
  id: z.string(),
  active: z.boolean(),
  builtAt: isoTime,
  buildMs: z.number(),
  fittedAt: isoTime.describe(
    "Before `builtAt` where a small change reused `auto`'s weights and their `validation`.",
  ),
  bytes: count,
  counts: z.object({
    places: count,
    lists: count,
    users: count,
    visits: count,
    ratings: count,
    tips: count,
    friendships: count,
  }),
  validation: z
    .custom<ModelSummary["validation"]>()
    .meta({ type: ["object", "null"] })
    .describe("How `auto` scored on data held aside, beside popularity and the best single signal."),
  expiresAt: isoTime.nullable().describe("Set once the model may hold a user who has since been erased."),
});

function describeModel(
  { id, builtAt, buildMs, bytes, summary, expiresAt, reusedFit }: ModelRecord,
  state: ControlState,
) {
  return {
    id,
    active: id === state.active?.id,
    builtAt: toIsoTime(builtAt),
    buildMs,
    fittedAt: toIsoTime(reusedFit?.fittedAt ?? builtAt),
    bytes,
    ...summary,
    expiresAt: toIsoTimeOrNull(expiresAt),
  };
}

/** Streamed, since this function's memory already holds the model that is serving. */
async function matchesChecksum(blobs: BlobStore, { blobKey, sha256 }: ModelRecord): Promise<boolean> {
  const hash = createHash("sha256");
  try {
    for await (const chunk of blobs.stream(blobKey)) hash.update(chunk);
  } catch (error) {
    if (error instanceof BlobGoneError) return false;
    throw error;
  }
  return hash.digest("hex") === sha256;
}

/** The record of a model that could serve. Any other is refused. */
export async function servableModel(wanted: string, services: Services): Promise<ModelRecord> {
  const { control, blobs, now, requestMemoryMb = Infinity } = services;
  const record = await findOr404("model", wanted, (id) => control.readRecord("model", id));
  if (hasExpired(record, now())) {
    throw new Problem(409, "This model may hold a user who has been erased, and is being deleted.", "id");
  }
  if (!fitsMemory(record, requestMemoryMb)) {
    const detail = `This model is too large for a request function of ${requestMemoryMb} MB.`;
    throw new Problem(409, `${detail} Choose another, or raise requestMemoryMb.`, "id");
  }
  if (!(await matchesChecksum(blobs, record))) {
    throw new Problem(409, "This model's file is damaged or missing. Choose another, or rebuild.", "id");
  }
  return record;
}

export const modelRoutes = [
  route({
    name: "listModels",
    method: "GET",
    path: "/v1/models",
    summary: "List the models that are kept, newest first",
    role: "admin",
    answer: collection(model).extend({
      rolledBack: z.boolean().describe("An operator chose the active model, and newer ones wait beside it."),
    }),
    async handle(_, { control }) {
      const state = await control.readState();
      const records = await control.listRecords("model");
      const listed = state.modelIds.flatMap((id) => records.filter((record) => record.id === id));
      return { items: listed.map((record) => describeModel(record, state)), rolledBack: state.rolledBack };
    },
  }),
  route({
    name: "activateModel",
    method: "POST",
    path: "/v1/models/{id}/activate",
    summary:
      "Serve this model. An older one stays until a rebuild is asked for, or an import changes something",
    role: "admin",
    params: idParams,
    answer: model,
    async handle({ params }, services) {
      const { control, log } = services;
      const record = await servableModel(params.id, services);
      const state = await control.updateState((stored) => {
        if (!stored.modelIds.includes(record.id))
          throw new Problem(404, "This model is no longer kept.", "id");
        return withActivated(stored, record);
      });
      log.info("model activated", { model: record.id });
      return describeModel(record, state);
    },
  }),
];
