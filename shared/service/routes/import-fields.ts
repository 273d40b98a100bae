import * as z from "zod";
import { FILE_SIZE_RULE, MAX_IMPORT_FILES } from "../../control/import-records.ts";
import { FATES, IMPORT_STATUSES } from "../../control/records.ts";
import { FACT_LIMITS } from "../../domain/limits.ts";
import { keyed } from "../../domain/schemas.ts";
import { TABLES } from "../../intake/changes.ts";
import { FILE_LIMITS } from "../../intake/input-file.ts";
import { BBOX_RULE, DATE_ORDERS, isBbox } from "../../intake/options.ts";
import { importReport } from "../../intake/report-schema.ts";
import { boundedList, isoTime, text } from "./fields.ts";

const table = z.enum(TABLES);
const count = z.number().int();

const MAPPED_FIELDS = 100;
const path = text(FACT_LIMITS.attributeNameLength).min(1, "must not be empty");

const file = z.strictObject({
  name: text(300).min(1, "must not be empty").describe("Says which table it holds, and in which format."),
  bytes: count.min(0).max(FILE_LIMITS.fileBytes, FILE_SIZE_RULE),
});

export const importRequest = z.strictObject({
  files: boundedList(file, MAX_IMPORT_FILES)
    .refine((files) => files.length > 0, "must name at least one file")
    .refine(
      (files) => new Set(files.map(({ name }) => name)).size === files.length,
      "must not repeat a name",
    ),
  as: table.optional().describe("The table that every file holds, whatever its name."),
  columns: boundedList(text(40), FILE_LIMITS.columns)
    .optional()
    .describe("The columns of files with no header; `-` passes over one."),
  encoding: text(40).optional(),
  dateOrder: z.enum(DATE_ORDERS).optional().describe("How to read a date such as 01/02/2024."),
  map: keyed(text(120), path, MAPPED_FIELDS)
    .transform((entries) => Object.fromEntries(entries))
    .optional()
    .describe("By field, the heading or the path into JSON that holds it."),
  attributes: boundedList(path, MAPPED_FIELDS)
    .optional()
    .describe("Columns to keep as public attributes of places, besides the well-known ones."),
  user: text(FACT_LIMITS.idBytes)
    .min(1, "must not be empty")
    .optional()
    .describe("Whose rows they are, where they name no user."),
  bbox: z
    .tuple([z.number(), z.number(), z.number(), z.number()], BBOX_RULE)
    .refine(isBbox, BBOX_RULE)
    .optional()
    .describe("West, south, east and north, in degrees. Places outside are left out."),
  replace: boundedList(table, TABLES.length).optional().describe("Tables whose earlier imported rows go."),
  skipInvalid: z.boolean().optional().describe("Store the good rows even if some are bad."),
});

const report = importReport.extend({
  unreadable: z.array(z.object({ file: z.string(), message: z.string() })),
});

export const importSummary = z.object({
  id: z.string(),
  source: z.enum(["upload", "inbox"]),
  status: z.enum(IMPORT_STATUSES),
  files: z.array(z.object({ name: z.string(), bytes: count, fate: z.enum(FATES).optional() })),
  createdAt: isoTime,
  rebuild: z.string().nullable().describe("The rebuild that takes it in, once it is committed."),
  progress: z.object({ step: z.enum(["checking", "storing"]), done: count, total: count }).nullable(),
  error: z.string().nullable(),
});

export const importDetails = importSummary.extend({
  report: report.nullable().describe("Once it has ended."),
  rejectedRowsUrl: z.string().nullable().describe("Every rejected row. It needs no key, and lasts an hour."),
});
