/** An answer's id holds all that feedback needs to know of it, and is signed. So answering stores nothing. */

import { DAY_MS } from "../control/records.ts";
import { Problem } from "../ports/problem.ts";
import { readSigned, sha3With, signValue } from "./signature.ts";

/** It also stands for the format. */
const PREFIX = "pw_answer1_";

export const ANSWER_LIFETIME_MS = 7 * DAY_MS;

export interface ServedAnswer {
  /** Milliseconds since 1970. */
  time: number;
  model: string;
  scenario: string | null;
  /** How many places the earlier pages held. */
  offset: number;
  placeIds: string[];
  draft: Draft | null;
}

/** An answer's part in an experiment. */
export interface Draft {
  experiment: string;
  /** What a click on each place is worth: above 0 for the challenger, and below for the current ranking. */
  credits: number[];
  /** The same for one person all day, and of no meaning outside this experiment. Null for an unknown person. */
  voter: string | null;
}

type Packed = [
  nonce: number,
  time: number,
  model: string,
  scenario: string | null,
  offset: number,
  placeIds: string[],
  draft: Draft | null,
];

export function signAnswer(answer: ServedAnswer, secret: string): string {
  // It only tells apart equal answers of one millisecond, so it need not be secret.
  const nonce = Math.floor(Math.random() * 1e9);
  const { time, model, scenario, offset, placeIds, draft } = answer;
  return signValue(
    PREFIX,
    [nonce, time, model, scenario, offset, placeIds, draft] satisfies Packed,
    sha3With(secret),
  );
}

/** Refuses an id that is forged, altered or too old. `key` is a short name for the answer. */
export function readAnswerId(answerId: string, secret: string, now: number): ServedAnswer & { key: string } {
  const packed = readSigned<Packed>(PREFIX, answerId, sha3With(secret));
  if (!packed) throw new Problem(400, "answerId: is damaged, or is another city's", "answerId");
  const [, time, model, scenario, offset, placeIds, draft] = packed;
  if (now - time >= ANSWER_LIFETIME_MS) throw new Problem(400, "answerId: is a week old or more", "answerId");
  const key = answerId.split(".")[1].slice(0, 22);
  return { key, time, model, scenario, offset, placeIds, draft };
}
