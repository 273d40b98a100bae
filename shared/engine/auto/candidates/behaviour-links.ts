import { append, growable, trimmed } from "../../../math/growable.ts";
import { seededRandom, shuffle } from "../../../math/random.ts";
import {
  columnCounts,
  filterEntries,
  gather,
  gatherRows,
  range,
  rowCount,
  rowLength,
  rowOf,
  type Sparse,
  sparseFromRows,
  transpose,
} from "../../../math/sparse.ts";
import { type City, placeCount, userCount } from "../../dataset/city.ts";
import type { VisitSequences } from "../../dataset/user-history.ts";
import { LINKS } from "../parameters.ts";
import { OUTING_SECONDS } from "../request.ts";
import type { Projection } from "./links.ts";
import { type Contributors, contributorsOf } from "./people.ts";

// Links from what people did: the places that they share, list together, or visit one after the other.

/** A longer group is split into several, or its cost would be its length squared. */
const LONGEST_GROUP = 600;
/** So that the model of a very large city still loads in time, its places get fewer co-visit links each. */
const MOST_COVISIT_LINKS = 20_000_000;
const STEPS_AHEAD = 3;

type Weighting = typeof LINKS.transitions & { weightOf(group: number): number };

/** The normalised projection of users' places (Park et al. 2024, Turbo-CF). */
export function covisitProjection(liked: Sparse, people: Contributors): Projection {
  const commonPlaces = people.isCommon.reduce((sum, mark) => sum + mark, 0);
  const projection = personalProjection(liked, range(rowCount(liked)), people, {
    ...LINKS.covisits,
    weightOf: (user) => rowLength(liked, user) ** -LINKS.covisits.alpha,
    linksPerPlace: Math.min(LINKS.covisits.linksPerPlace, Math.ceil(MOST_COVISIT_LINKS / commonPlaces)),
  });
  return { ...projection, keepsSupport: true };
}

const listWeighting = ({ lists }: City, chosen: Uint32Array): Weighting => ({
  ...LINKS.lists,
  weightOf: (group) => lists.size[chosen[group]] ** -LINKS.lists.alpha,
});

export function editorialListProjection(city: City): Projection {
  const { owner, places } = city.lists;
  const chosen = range(owner.length).filter((list) => owner[list] < 0);
  return projectionOf(gatherRows(places, chosen), null, placeCount(city), listWeighting(city, chosen));
}

export function ownedListProjection(city: City): Projection {
  const { owner, places } = city.lists;
  const chosen = range(owner.length)
    .filter((list) => owner[list] >= 0)
    .sort((a, b) => owner[a] - owner[b] || a - b);
  const listed = new Array<Set<number> | undefined>(userCount(city));
  for (const list of chosen) {
    const own = listed[owner[list]] ?? new Set();
    for (const place of rowOf(places, list)) own.add(place);
    listed[owner[list]] = own;
  }
  const byOwner = sparseFromRows(Array.from(listed, (own) => (own ? Uint32Array.from(own).sort() : [])));
  return personalProjection(
    gatherRows(places, chosen),
    new Uint32Array(gather(owner, chosen)),
    contributorsOf(byOwner, placeCount(city)),
    listWeighting(city, chosen),
  );
}

/** Pairs of different places that one user visited within a few steps, in that order. */
function visitPairs(sequences: VisitSequences, longestGapSeconds: number) {
  const [places, owners, weights] = [growable(Uint32Array), growable(Uint32Array), growable(Float32Array)];
  sequences.forEach((visits, user) => {
    // Someone who makes the same trip every day says little more than someone who made it once.
    const repeats = new Map<number, number>();
    for (let from = 0; from < visits.places.length; from++) {
      for (let to = from + 1; to <= from + STEPS_AHEAD && to < visits.places.length; to++) {
        const gapSeconds = visits.seconds[to] - visits.seconds[from];
        if (gapSeconds > longestGapSeconds) break;
        if (visits.places[to] === visits.places[from]) continue;
        const pair = visits.places[from] * 2 ** 24 + visits.places[to];
        const count = (repeats.get(pair) ?? 0) + 1;
        repeats.set(pair, count);
        append(places, visits.places[from]);
        append(places, visits.places[to]);
        append(owners, user);
        append(weights, 1 / (to - from) / (1 + (2 * gapSeconds) / OUTING_SECONDS) / count ** 2);
      }
    }
  });
  const pairs = { offsets: range(owners.length + 1).map((pair) => 2 * pair), columns: trimmed(places) };
  return { pairs, owners: trimmed(owners), weightOf: (pair: number) => weights.values[pair] };
}

/** Links the places that people went to within days of each other, in either order. */
export function sequenceProjection(sequences: VisitSequences, people: Contributors): Projection {
  const { pairs, owners, weightOf } = visitPairs(sequences, 30 * OUTING_SECONDS);
  return personalProjection(pairs, owners, people, { ...LINKS.sequence, weightOf });
}

/** Links a place to those that people went on to, on the same outing. */
export function transitionProjection(sequences: VisitSequences, people: Contributors): Projection {
  const { pairs, owners, weightOf } = visitPairs(sequences, OUTING_SECONDS);
  const both = personalProjection(pairs, owners, people, { ...LINKS.transitions, weightOf });
  const { offsets, columns } = both.placesOf;
  return {
    ...both,
    groupsOf: filterEntries(both.groupsOf, (place, pair) => columns[offsets[pair]] === place),
  };
}

/** Leaves out copied accounts, and places below the privacy floor. */
function personalProjection(
  groups: Sparse,
  owners: Uint32Array,
  { isCopy, isCommon }: Contributors,
  weighting: Weighting,
): Projection {
  const kept = filterEntries(groups, (group, place) => isCommon[place] === 1 && isCopy[owners[group]] === 0);
  return projectionOf(kept, owners, isCommon.length, weighting);
}

function projectionOf(
  groups: Sparse,
  owners: Uint32Array | null,
  places: number,
  { weightOf, beta, power, linksPerPlace }: Weighting,
): Projection {
  const { parts, origins } = splitLongGroups(groups);
  const scales = new Float32Array(columnCounts(parts, places)).map((degree) => Math.max(degree, 1) ** -beta);
  return {
    groupsOf: transpose(parts, places),
    placesOf: parts,
    weights: new Float32Array(origins.length).map((_, part) => weightOf(origins[part])),
    originScales: scales,
    targetScales: scales,
    power,
    linksPerPlace,
    owners: owners && gather(owners, origins),
    keepsSupport: false,
  };
}

/** Splits each long group at random into even parts, in place. Also gives the group that each part came from. */
function splitLongGroups({ offsets: starts, columns }: Sparse): { parts: Sparse; origins: Uint32Array } {
  const random = seededRandom(1);
  const [offsets, origins] = [growable(Uint32Array), growable(Uint32Array)];
  append(offsets, 0);
  for (let group = 0; group + 1 < starts.length; group++) {
    const start = starts[group];
    const length = starts[group + 1] - start;
    const count = Math.ceil(length / LONGEST_GROUP);
    if (count > 1) shuffle(columns.subarray(start, start + length), random);
    for (let part = 1; part <= count; part++) {
      append(offsets, start + Math.round((length * part) / count));
      append(origins, group);
    }
  }
  return { parts: { offsets: trimmed(offsets), columns }, origins: trimmed(origins) };
}
