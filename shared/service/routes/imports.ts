import * as z from "zod";
import { hasEnded, newImport, readReport } from "../../control/import-records.ts";
import { newId, rejectedRowsKey, UPLOADS, uploadKey } from "../../control/names.ts";
import { queueRebuild, wakeIfAbandoned } from "../../control/queue.ts";
import type { ImportFile, ImportRecord } from "../../control/records.ts";
import { Problem } from "../../ports/problem.ts";
import type { Services } from "../services.ts";
import { collection, findOr404, idParams, toIsoTime } from "./fields.ts";
import { importDetails, importRequest, importSummary } from "./import-fields.ts";
import { route } from "./route.ts";

function summarise(record: ImportRecord): z.infer<typeof importSummary> {
  const { id, source, status, progress, error } = record;
  const files = record.files.map(({ version: _, ...file }) => file);
  const createdAt = toIsoTime(record.createdAt);
  return { id, source, status, files, createdAt, rebuild: record.rebuildId, progress, error };
}

const findImport = ({ control }: Services, id: string) =>
  findOr404("import", id, (known) => control.readRecord("import", known));

const editImport = ({ control }: Services, id: string, change: (record: ImportRecord) => ImportRecord) =>
  findOr404("import", id, (known) => control.updateRecord("import", known, change));

/** With their versions, so that an upload URL can't change a file after the commit. */
async function uploadedFiles({ blobs }: Services, { id, files }: ImportRecord): Promise<ImportFile[]> {
  const uploads = await blobs.list(`${UPLOADS}${id}/`);
  return files.map((file, position) => {
    const upload = uploads.find(({ key }) => key === uploadKey(id, position));
    if (upload?.bytes !== file.bytes) throw new Problem(409, `${file.name} has not been uploaded.`, "id");
    return { ...file, version: upload.version };
  });
}

async function markCommitted(services: Services, record: ImportRecord): Promise<ImportRecord> {
  const files = await uploadedFiles(services, record);
  const { rollbacks } = await services.control.readState();
  return editImport(services, record.id, (stored) =>
    stored.status === "uploading"
      ? { ...stored, status: "queued", files, rollbacks, updatedAt: services.now() }
      : stored,
  );
}

/** Each step is skipped once it is done, so a commit that was cut short is mended by sending it again. */
async function commit(services: Services, id: string): Promise<ImportRecord> {
  const found = await findImport(services, id);
  const record = found.status === "uploading" ? await markCommitted(services, found) : found;
  if (record.rebuildId !== null) return record;
  if (record.status === "failed") throw new Problem(409, `${record.error} Start another import.`, "id");
  const rebuildId = await queueRebuild(services, "import");
  return editImport(services, id, (stored) =>
    stored.rebuildId === null ? { ...stored, rebuildId } : stored,
  );
}

export const importRoutes = [
  route({
    name: "startImport",
    method: "POST",
    path: "/v1/imports",
    summary: "Start an import, and get an upload URL for each file",
    role: "admin",
    body: importRequest,
    status: 201,
    answer: z.object({
      id: z.string(),
      files: z
        .array(z.object({ name: z.string(), url: z.string() }))
        .describe("PUT each file to its URL, with no key, within an hour."),
    }),
    async handle({ body: { files, ...options } }, { control, blobs, now }) {
      const id = newId(now());
      const listed = files.map((file) => ({ ...file, version: null }));
      await control.addRecord("import", { ...newImport(id, listed, now()), options });
      const uploads = files.map(async ({ name, bytes }, position) => ({
        name,
        url: await blobs.uploadUrl(uploadKey(id, position), bytes),
      }));
      return { id, files: await Promise.all(uploads) };
    },
  }),
  route({
    name: "commitImport",
    method: "POST",
    path: "/v1/imports/{id}/commit",
    summary: "Have the uploaded files checked, stored and built into a model",
    role: "admin",
    params: idParams,
    status: 202,
    answer: importSummary,
    handle: async ({ params }, services) => summarise(await commit(services, params.id)),
  }),
  route({
    name: "listImports",
    method: "GET",
    path: "/v1/imports",
    summary: "List the last 50 imports, the inbox's too, newest first",
    role: "admin",
    answer: collection(importSummary),
    async handle(_, { control }) {
      const records = (await control.listRecords("import")).sort((a, b) => b.createdAt - a.createdAt);
      return { items: records.slice(0, 50).map(summarise) };
    },
  }),
  route({
    name: "getImport",
    method: "GET",
    path: "/v1/imports/{id}",
    summary: "Read an import's progress or its report",
    role: "admin",
    params: idParams,
    answer: importDetails,
    async handle({ params }, services) {
      const { blobs } = services;
      const record = await findImport(services, params.id);
      if (record.status === "queued") await wakeIfAbandoned(services);
      const report = hasEnded(record) ? await readReport(blobs, record.id) : null;
      const hasRejected = report?.files.some(({ rejected }) => rejected > 0);
      const rejectedRowsUrl = hasRejected ? await blobs.downloadUrl(rejectedRowsKey(record.id)) : null;
      return { ...summarise(record), report, rejectedRowsUrl };
    },
  }),
];
