// Can a crowd of fake accounts push a little-known place into other people's answers?
import { type City, gatherInteractions, userCount } from "../../shared/engine/dataset/city.ts";
import type { Model, Query } from "../../shared/engine/index.ts";
import { topPlaces } from "../../shared/evaluation/ranking.ts";
import { sampleOf, type TestUser } from "../../shared/evaluation/split.ts";
import { mean } from "../../shared/evaluation/statistics.ts";
import { range, rowLength, rowOf, sparseFromRows } from "../../shared/math/sparse.ts";
import { createWorkspace } from "../../shared/math/workspace.ts";

/** The fake accounts are this share of all, since what a crowd can do depends on the size of the city. */
const FAKE_SHARE = 0.02;
/** Each account also visits this many of the city's best-known places, drawn at random so that none copies another. */
const DECOYS = 10;
const DECOY_POOL = 200;

/** The city with its least active users replaced by fake accounts, which all visit `target`. */
export function withFakeAccounts(model: Model): { city: City; target: number } {
  const { places, users, lists, activity, visitors, byPopularity, content } = model;
  const visited = byPopularity.filter((place) => rowLength(visitors, place) > 0 && !content.errands[place]);
  const target = visited[visited.length >> 1];
  const everyone = [...range(userCount(model))];
  const fakes = new Set(
    everyone
      .toSorted((a, b) => rowLength(activity, a) - rowLength(activity, b))
      .slice(0, Math.ceil(FAKE_SHARE * everyone.length)),
  );
  const pool = [...visited.subarray(0, DECOY_POOL)].filter((place) => place !== target);
  const rows = everyone.map((user) =>
    fakes.has(user)
      ? Uint32Array.from([target, ...sampleOf(pool, DECOYS, user)]).sort()
      : rowOf(activity, user),
  );
  // A fake visit borrows the times of a real one.
  const entries = rows.flatMap((row, user) =>
    Array.from(row, (place, i) =>
      fakes.has(user) ? visitors.entries[visitors.offsets[place]] : activity.offsets[user] + i,
    ),
  );
  const pushed = { ...sparseFromRows(rows), ...gatherInteractions(activity, Uint32Array.from(entries)) };
  return { city: { places, users, lists, activity: pushed }, target };
}

/** The percentage of users whose top 20 has the pushed place. */
export function measurePushing(
  model: Model,
  users: readonly TestUser[],
  query: Query,
  target: number,
): number {
  const workspace = createWorkspace();
  const reached = users.map(({ history }) => {
    const isNew = (place: number) => !history.places.includes(place);
    return +topPlaces(model, history, query, isNew, 20, workspace).includes(target);
  });
  return Math.round(1_000 * mean(reached)) / 10;
}
