import { DAY_MS } from "../control/records.ts";
import { Problem, StoreUnavailableError } from "../ports/problem.ts";
import {
  ACTIONS,
  type Action,
  type Cell,
  type LogEntry,
  type Marks,
  type Receipt,
  type UsageStore,
} from "../ports/usage-store.ts";
import { ANSWER_LIFETIME_MS, type ServedAnswer } from "./answer-id.ts";
import { appendToLog, SETTLED_MS } from "./log.ts";
import { voteOf } from "./team-draft.ts";
import { addTally, tallyOf } from "./verdict.ts";

/** Place ids, by what the user did with them. */
export type Report = Partial<Record<Action, readonly string[]>>;
type KnownAnswer = ServedAnswer & { key: string };

const NO_MARKS: Marks = { shown: [], clicked: [], saved: [] };
/** Each conflict means that another report of the same answer was stored. */
const MAX_CONFLICTS = 30;

function marksOf({ placeIds }: ServedAnswer, report: Report): Marks {
  const [shown, clicked, saved] = ACTIONS.map((action) =>
    (report[action] ?? []).map((placeId, i) => {
      const index = placeIds.indexOf(placeId);
      if (index >= 0) return index;
      throw new Problem(400, `${action}.${i}: this place was not in the answer`, `${action}.${i}`);
    }),
  );
  // Whoever clicked or saved a place has seen it.
  return { shown: [...shown, ...clicked, ...saved], clicked, saved };
}

function union(a: Marks, b: Marks): Marks {
  const [shown, clicked, saved] = ACTIONS.map((action) => [...new Set([...a[action], ...b[action]])]);
  return { shown, clicked, saved };
}

const sizeOf = ({ shown, clicked, saved }: Marks): number => shown.length + clicked.length + saved.length;

const voteBy = ({ draft }: ServedAnswer, { clicked, saved }: Marks): number =>
  draft ? voteOf(draft.credits, [...clicked, ...saved]) : 0;

/** What a receipt's latest report added. A later click may change the answer's vote, and so take some of it away. */
function entryOf(answer: KnownAnswer, { revision, marks, latest: { at, before }, votes }: Receipt): LogEntry {
  const places = marks.shown.flatMap((index): [string, Cell][] => {
    const [shown, clicked, saved] = ACTIONS.map((action) =>
      Number(marks[action].includes(index) && !before[action].includes(index)),
    );
    const cell: Cell = [answer.offset + index + 1, shown, clicked, saved];
    return shown + clicked + saved > 0 ? [[answer.placeIds[index], cell]] : [];
  });
  const [was, is] = [voteBy(answer, before), voteBy(answer, marks)];
  const gained = addTally(tallyOf(is), tallyOf(was), -1);
  return {
    key: `${new Date(at).toISOString()}#${answer.key}#${revision}`,
    counts: {
      scenarios: [{ scenario: answer.scenario, answers: Number(revision === 1), places }],
      experiments: answer.draft && votes && was !== is ? [[answer.draft.experiment, gained]] : [],
    },
  };
}

/** Counts whatever a report adds to the earlier ones of its answer. Gives the log's new entry, or null for a repeat. */
export async function recordFeedback(
  store: UsageStore,
  answer: KnownAnswer,
  report: Report,
  now: () => number,
): Promise<LogEntry | null> {
  const reported = marksOf(answer, report);
  const expiresAt = answer.time + ANSWER_LIFETIME_MS + DAY_MS;
  for (let conflicts = 0; conflicts < MAX_CONFLICTS; conflicts++) {
    const stored = await store.readReceipt(answer.key);
    const before = stored?.marks ?? NO_MARKS;
    const marks = union(before, reported);
    if (stored && sizeOf(marks) === sizeOf(before)) {
      // This may be the retry of a report that failed between its receipt and its entry.
      if (now() - stored.latest.at < SETTLED_MS) await appendToLog(store, entryOf(answer, stored));
      return null;
    }
    let votes = stored?.votes;
    if (votes === undefined && voteBy(answer, marks) !== 0) {
      const voter = answer.draft?.voter;
      votes = !voter || (await store.claimVote(voter, answer.key, expiresAt + DAY_MS));
    }
    const receipt = { revision: (stored?.revision ?? 0) + 1, marks, latest: { at: now(), before }, votes };
    if (!(await store.writeReceipt(answer.key, receipt, expiresAt))) continue;
    const entry = entryOf(answer, receipt);
    await appendToLog(store, entry);
    return entry;
  }
  throw new StoreUnavailableError("Too many reports of one answer arrived at once.");
}
