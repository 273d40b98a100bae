import * as z from "zod";
import { isLive } from "../../control/lease.ts";
import { exportFolder, newId } from "../../control/names.ts";
import { EXPORT_KILLED, wakeIfAbandoned } from "../../control/queue.ts";
import { EXPORT_FORMATS, type ExportRecord, packRequest } from "../../control/records.ts";
import { Problem } from "../../ports/problem.ts";
import type { Caller } from "../caller.ts";
import type { Services } from "../services.ts";
import { findOr404, idParams, isoTime, toIsoTime } from "./fields.ts";
import {
  checkRecommendationRequest,
  type RecommendationRequest,
  recommendationRequest,
} from "./recommendations.ts";
import { route } from "./route.ts";

const format = z.enum(EXPORT_FORMATS);

const exportDetails = z.object({
  id: z.string(),
  format,
  status: z.enum(["queued", "running", "succeeded", "failed"]),
  createdAt: isoTime,
  error: z.string().nullable(),
  files: z
    .array(z.object({ name: z.string(), bytes: z.number(), url: z.string() }))
    .describe("Once it has succeeded. Each URL needs no key, and lasts an hour."),
});
type ExportAnswer = z.infer<typeof exportDetails>;

async function filesOf({ blobs }: Services, record: ExportRecord): Promise<ExportAnswer["files"]> {
  if (record.status !== "succeeded") return [];
  const folder = exportFolder(record.id);
  return Promise.all(
    (await blobs.list(folder)).map(async ({ key, bytes }) => ({
      name: key.slice(folder.length),
      bytes,
      url: await blobs.downloadUrl(key),
    })),
  );
}

/** The request is kept in the export's record, which is one item of the table. */
const MOST_REQUEST_BYTES = 150_000;

async function checkedRequest(request: RecommendationRequest, caller: Caller, { control }: Services) {
  for (const field of ["userId", "people", "cursor"] as const) {
    const path = `recommendations.${field}`;
    if (request[field] !== undefined)
      throw new Problem(400, `${path}: has no place in a request for every user`, path);
  }
  checkRecommendationRequest({ ...request, userId: "any" }, caller);
  const packed = packRequest(request);
  if (Buffer.byteLength(packed) > MOST_REQUEST_BYTES) {
    throw new Problem(
      400,
      `recommendations: takes at most ${MOST_REQUEST_BYTES / 1_000} KB`,
      "recommendations",
    );
  }
  if (!(await control.activeModel()))
    throw new Problem(409, "This city has no model yet. Import its data first.");
  return packed;
}

export const exportRoutes = [
  route({
    name: "startExport",
    method: "POST",
    path: "/v1/exports",
    summary: "Write out the city's files, or every user's recommendations",
    role: "admin",
    body: z.strictObject({
      format: format.default("jsonl"),
      recommendations: recommendationRequest
        .optional()
        .describe("A request to answer for every stored user."),
    }),
    status: 202,
    answer: z.object({ id: z.string() }),
    async handle({ body, caller }, services) {
      const { control, now, wakeJob } = services;
      const recommendations =
        body.recommendations && (await checkedRequest(body.recommendations, caller, services));
      const id = newId(now());
      const record = { id, format: body.format, recommendations, createdAt: now(), error: null };
      await control.addRecord("export", { ...record, status: "queued" });
      await wakeJob();
      return { id };
    },
  }),
  route({
    name: "getExport",
    method: "GET",
    path: "/v1/exports/{id}",
    summary: "Read an export's status, and its download URLs",
    role: "admin",
    params: idParams,
    answer: exportDetails,
    async handle({ params }, services) {
      const { control, now } = services;
      const record = await findOr404("export", params.id, (id) => control.readRecord("export", id));
      const answer = {
        id: record.id,
        format: record.format,
        status: record.status === "queued" && record.checkpoint ? "running" : record.status,
        error: record.error,
        createdAt: toIsoTime(record.createdAt),
        files: await filesOf(services, record),
      };
      if (record.status === "queued") await wakeIfAbandoned(services);
      if (record.status !== "running") return answer;
      const { lease } = await control.readState();
      const wasKilled = lease !== null && !isLive(lease, now());
      return wasKilled ? { ...answer, status: "failed" as const, error: EXPORT_KILLED } : answer;
    },
  }),
];
