import { AUTO_TASKS } from "../auto/build.ts";
import { sampleDiagonals } from "../methods/lists/diagonal-sampler.ts";
import { solveDiagonal } from "../methods/lists/diagonal-solver.ts";
import { projectRows } from "../methods/lists/stored-rows.ts";
import { CENTRES_TASK } from "../methods/neighbours/centre.ts";
import type { Task } from "../model/parallel.ts";

/** All the work that a build may hand to a worker thread. */
export const TASKS: readonly Task<never, unknown>[] = [
  projectRows,
  solveDiagonal,
  sampleDiagonals,
  CENTRES_TASK,
  ...AUTO_TASKS,
];
