import { groupBy } from "../../domain/collections.ts";
import { rowCount, rowOf, type Sparse, sparseFromRows } from "../../math/sparse.ts";
import { type Activity, type City, gatherInteractions } from "./city.ts";

/** Gives the place that another was merged into, or else the place itself. */
type Target = (place: number) => number;

/** A row's entries, grouped by the place that they now belong to, in ascending order of place. */
function entryGroups(matrix: Sparse, row: number, target: Target): number[][] {
  const { offsets, columns } = matrix;
  const entries = Array.from(rowOf(matrix, row), (_, i) => offsets[row] + i);
  // The place's own entry leads, so that its rating is the one kept.
  const isMoved = (entry: number) => Number(target(columns[entry]) !== columns[entry]);
  entries.sort((a, b) => target(columns[a]) - target(columns[b]) || isMoved(a) - isMoved(b));
  return [...groupBy(entries, (entry) => target(columns[entry])).values()];
}

function mergedActivity(activity: Activity, target: Target): Activity {
  const offsets = new Uint32Array(activity.offsets.length);
  const kept = new Uint32Array(activity.columns.length);
  /** By new entry, the old entries that it takes in besides the one in `kept`. */
  const absorbed = new Map<number, number[]>();
  let count = 0;
  for (let user = 0; user < rowCount(activity); user++) {
    if (rowOf(activity, user).every((place) => target(place) === place))
      for (let entry = activity.offsets[user]; entry < activity.offsets[user + 1]; entry++)
        kept[count++] = entry;
    else
      for (const [first, ...others] of entryGroups(activity, user, target)) {
        if (others.length > 0) absorbed.set(count, others);
        kept[count++] = first;
      }
    offsets[user + 1] = count;
  }
  const entries = kept.subarray(0, count);
  const merged = gatherInteractions(activity, entries);
  for (const [entry, others] of absorbed)
    for (const other of others) {
      merged.visits[entry] += activity.visits[other];
      if (merged.ratings) merged.ratings[entry] ||= activity.ratings?.[other] ?? 0;
      if (merged.tipLevels) merged.tipLevels[entry] ||= activity.tipLevels?.[other] ?? 0;
    }
  const { times } = activity;
  if (times && absorbed.size > 0) {
    const all = { offsets: new Uint32Array(count + 1), columns: new Uint32Array(times.columns.length) };
    entries.forEach((first, entry) => {
      let end = all.offsets[entry];
      for (const old of [first, ...(absorbed.get(entry) ?? [])])
        for (let i = times.offsets[old]; i < times.offsets[old + 1]; i++)
          all.columns[end++] = times.columns[i];
      all.offsets[entry + 1] = end;
      if (absorbed.has(entry)) rowOf(all, entry).sort();
    });
    merged.times = all;
  }
  return { offsets, columns: entries.map((entry) => target(activity.columns[entry])), ...merged };
}

/** The city's visits, ratings and lists, as they would be if people had named each place's `target` all along. */
export function mergedInto({ activity, lists }: City, target: Target): Pick<City, "activity" | "lists"> {
  const isMoved = (place: number) => target(place) !== place;
  const listRows = () =>
    Array.from(lists.owner, (_, list) =>
      Uint32Array.from(new Set(rowOf(lists.places, list).map(target))).sort(),
    );
  return {
    activity: activity.columns.some(isMoved) ? mergedActivity(activity, target) : activity,
    lists: lists.places.columns.some(isMoved) ? { ...lists, places: sparseFromRows(listRows()) } : lists,
  };
}
