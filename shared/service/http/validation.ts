import type * as z from "zod";
import { Problem } from "../../ports/problem.ts";

const LONGEST_ECHO = 300;

/** Checks a part of a request, and refuses its first fault by the field's name. */
export function validate<T>(schema: z.ZodType<T>, input: unknown): T {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  // A misspelt field also leaves a required one missing, and the misspelling is the better clue.
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  const path = issue.code === "unrecognized_keys" ? [...issue.path, issue.keys[0]] : issue.path;
  if (path.length === 0) {
    throw new Problem(400, issue.code === "invalid_type" ? "The body must be a JSON object." : issue.message);
  }
  const field = path.map(String).join(".").slice(0, LONGEST_ECHO).toWellFormed();
  throw new Problem(400, `${field}: ${describeIssue(issue, valueAt(input, path))}`, field);
}

function describeIssue(issue: z.core.$ZodIssue, value: unknown): string {
  if (issue.code === "unrecognized_keys") return "is not a field of this request";
  if (issue.code === "invalid_type" && value === undefined) return "is required";
  return issue.message.replace(/^(Invalid input|Invalid option|Too big|Too small): /, "");
}

function valueAt(input: unknown, path: readonly PropertyKey[]): unknown {
  let value = input;
  for (const key of path) {
    if (typeof value !== "object" || value === null) return value;
    value = Reflect.get(value, key);
  }
  return value;
}
