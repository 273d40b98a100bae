/** Every user's recommendations in one file. Users go in the order of their ids, so the last id is a checkpoint. */

import { NO_EXPERIMENTS } from "../control/experiments.ts";
import { exportFolder } from "../control/names.ts";
import { type ExportRecord, MINUTE_MS, unpackRequest } from "../control/records.ts";
import type { Profile } from "../domain/profile.ts";
import { compareIds } from "../engine/dataset/strings.ts";
import { openModel } from "../engine/model-file/file.ts";
import { defaultsFor } from "../feedback/defaults.ts";
import { BYTE_ORDER_MARK, spreadsheetCsv } from "../intake/spreadsheet.ts";
import { BlobGoneError } from "../ports/blob-store.ts";
import { answerRecommendation, type RecommendationRequest } from "../service/routes/recommendations.ts";
import type { Ending, Run } from "./context.ts";

type Answer = Awaited<ReturnType<typeof answerRecommendation>>;
type Checkpoint = NonNullable<ExportRecord["checkpoint"]>;

/** Each part costs a scan, and holds its users' profiles in memory. */
const USERS_PER_PART_PER_MB = 40;
const MOST_USERS_PER_PART = 250_000;
/** Ample for ending a part, and for passing the lease on. */
const RESERVE_MS = MINUTE_MS;

const FORMATS = {
  jsonl: {
    header: "",
    rows: (userId: string, { model, items }: Answer) => `${JSON.stringify({ userId, model, items })}\n`,
  },
  csv: {
    header:
      BYTE_ORDER_MARK + spreadsheetCsv([["user_id", "rank", "place_id", "name", "kind", "score", "because"]]),
    rows: (userId: string, { items }: Answer) =>
      spreadsheetCsv(
        items.map(({ placeId, name, kind, score, because: [reason] }, index) => [
          ...[userId, index + 1, placeId, name, kind, score],
          reason ? (reason.text ?? reason.name ?? reason.placeId) : null,
        ]),
      ),
  },
};

/** The first users after an id, and whether there are others. A scan has no order. */
async function nextUsers(run: Run, after: string | null): Promise<{ users: Profile[]; hasMore: boolean }> {
  const most = Math.min(MOST_USERS_PER_PART, USERS_PER_PART_PER_MB * run.rebuildMemoryMb);
  const first = (users: Profile[]) => users.sort((a, b) => compareIds(a.id, b.id)).slice(0, most);
  let users: Profile[] = [];
  let count = 0;
  for await (const fact of run.facts.scanFacts()) {
    if (fact.kind !== "user" || (after !== null && compareIds(fact.profile.id, after) <= 0)) continue;
    count++;
    if (users.push(fact.profile) > 1.25 * most) users = first(users);
  }
  return { users: first(users), hasMore: count > most };
}

/** Answers as the API would now, to a server key, with the adopted defaults and no running experiment. */
async function createAnswerer(run: Run, request: string): Promise<(profile: Profile) => Promise<Answer>> {
  const { active, experiments = NO_EXPERIMENTS } = await run.lease.check();
  const bytes = active && (await run.blobs.read(active.blobKey));
  if (!active || !bytes) throw new BlobGoneError();
  const serving = {
    id: active.id,
    model: openModel(bytes),
    hidden: await run.facts.hiddenPlaces(),
    now: run.now(),
  };
  const parsed = unpackRequest<RecommendationRequest>(request);
  const defaults = defaultsFor(experiments, parsed, { scenario: parsed.scenario, mayUseNeighbours: true });
  return (profile) =>
    answerRecommendation(
      serving,
      { ...parsed, ...defaults, userId: profile.id },
      new Map([[profile.id, profile]]),
      {
        role: "server",
      },
    );
}

export async function writeRecommendations(
  run: Run,
  { id, format, recommendations = "{}", checkpoint }: ExportRecord,
  save: (checkpoint: Checkpoint) => Promise<void>,
): Promise<Ending> {
  const { header, rows } = FORMATS[format];
  const partKey = (part: number) => `${exportFolder(id)}parts/${part}`;
  let { after, parts, hasMore }: Checkpoint = checkpoint ?? { after: null, parts: 0, hasMore: true };

  const answer = hasMore ? await createAnswerer(run, recommendations) : null;
  while (answer && hasMore) {
    const next = await nextUsers(run, after);
    const { users } = next;
    let answered = 0;
    const texts = async function* () {
      while (answered < users.length && (answered === 0 || run.remainingMs() > RESERVE_MS)) {
        const profile = users[answered++];
        yield Buffer.from(rows(profile.id, await answer(profile)));
      }
    };
    await run.blobs.write(partKey(parts++), texts());
    after = users[answered - 1]?.id ?? after;
    hasMore = next.hasMore || answered < users.length;
    await save({ after, parts, hasMore });
    // Neither a scan nor the joining of the parts can be resumed.
    if (!run.isFresh() || answered < users.length) return "out of time";
  }

  async function* whole() {
    yield Buffer.from(header);
    for (let part = 0; part < parts; part++) yield* run.blobs.stream(partKey(part));
  }
  await run.blobs.write(`${exportFolder(id)}recommendations.${format}`, whole());
  for (let part = 0; part < parts; part++) await run.blobs.delete(partKey(part));
  return "finished";
}
