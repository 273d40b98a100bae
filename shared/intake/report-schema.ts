/** An import's report, as it is stored and as the API gives it. report.ts takes its types from here. */
import * as z from "zod";
import { TABLES } from "./changes.ts";
import type { IgnoredCause } from "./ignored-causes.ts";
import type { ProblemKind } from "./input-file.ts";

const table = z.enum(TABLES);
const count = z.number().int();

/** `read` is always the sum of the other three. */
const rowCounts = z.object({ read: count, accepted: count, duplicates: count, rejected: count });

const rejectedRow = z.object({
  file: z.string(),
  line: count.describe("Counted from 1. A row over several lines has its first."),
  name: z.string().optional().describe("The row's own name, where it has one."),
  cause: z.string(),
  kind: z.custom<ProblemKind>().meta({ type: "string" }),
});

/** Rows that add up to one fact, such as visits without a time, count once. */
const ignoredRows = z.object({
  table,
  cause: z.custom<IgnoredCause>().meta({ type: "string" }),
  rows: count,
  advice: z.string(),
});

const onlyUnknownPlaces = z
  .boolean()
  .describe("Rows were rejected, and all only for naming an unknown place.");

export const importReport = z.object({
  tables: z.partialRecord(table, rowCounts),
  files: z.array(rowCounts.extend({ name: z.string(), table, onlyUnknownPlaces })),
  problems: z.array(rejectedRow).describe("The first rejected rows."),
  notes: z.array(z.string()).describe("What was passed over or decided, though no row was rejected for it."),
  ignored: z
    .array(ignoredRows)
    .optional()
    .describe("Accepted rows that had no effect, or replaced a larger count, by cause."),
});
