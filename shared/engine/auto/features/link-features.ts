import { rowLength } from "../../../math/sparse.ts";
import { scratchPer } from "../../../math/workspace.ts";
import { FLOOR_SUPPORTERS } from "../../dataset/privacy.ts";
import type { Signals } from "../../model/auto-index.ts";
import { SOURCE_NAMES, type SourceName } from "../candidates/sources.ts";
import { likersOf, overlapsOf, strideOver } from "../candidates/votes.ts";
import { featureGroup } from "./feature.ts";

// How a place is tied to the profile by other people.

const REVERSE_LINKS = 32;

const scratchOf = scratchPer(({ popularity, likeCounts }: Signals) => ({
  /** Two values a place: whether the profile likes it, and its part of the best score. */
  marks: new Float32Array(2 * popularity.length),
  /** Three values a user: their weight in the first hop, then in the second by way of the profile and of the top candidates. */
  hops: new Float32Array(3 * likeCounts.length),
}));

export const MIXTURE = featureGroup({
  features: { mixture: 0, mixtureToBest: 0 },
  write({ candidates: { sums }, topSlots, places }, { mixture, mixtureToBest }) {
    let best = 0;
    for (let i = 0; i < topSlots.length; i++) best = Math.max(best, sums.scores[topSlots[i]]);
    for (let row = 0; row < places.length; row++) {
      mixture[row] = sums.scores[sums.slots[places[row]]];
      mixtureToBest[row] = mixture[row] / best;
    }
  },
});

/** The share that one source gives a place, under the source's name. */
export const sourceShare = (name: SourceName) =>
  featureGroup<string>({
    features: { [name]: 0.0005 },
    write({ candidates: { sums, scales }, places }, columns) {
      const source = SOURCE_NAMES.indexOf(name);
      const shares = columns[name];
      for (let row = 0; row < places.length; row++)
        shares[row] = scales[source] * sums.cells[sums.slots[places[row]] * sums.width + source];
    },
  });

/** How the co-visit sum is made up: one strong link and many faint ones mean different things. */
export const COVISIT_LINKS = featureGroup({
  task: "general",
  features: { linkCount: 1, bestLink: 0.01, bestOverlap: 0.1, overlaps: 0.05 },
  write({ request, candidates, rows }, { linkCount, bestLink, bestOverlap, overlaps }) {
    const { offsets, columns, strengths, units, support } = request.signals.links.covisits;
    for (const { place } of request.likes) {
      const perUser = 1 / Math.sqrt(rowLength(request.city.visitors, place) + 1);
      const end = Math.min(offsets[place + 1], offsets[place] + candidates.mostLinks);
      for (let link = offsets[place]; link < end; link++) {
        const row = rows[columns[link]] - 1;
        if (row < 0) continue;
        const strength = units[place] * strengths[link] * strengths[link];
        const overlap = (support?.[link] ?? 0) * perUser;
        linkCount[row]++;
        overlaps[row] += overlap * overlap;
        if (strength > bestLink[row]) bestLink[row] = strength;
        if (overlap > bestOverlap[row]) bestOverlap[row] = overlap;
      }
    }
  },
});

/** How much of a place's own strongest links leads to the profile, and to the rest of the top candidates. */
export const REVERSE = featureGroup({
  task: "general",
  needsGraph: true,
  features: { linksToProfile: 0.02, linksToCandidates: 0.02 },
  write({ request, candidates: { sums }, topSlots, places }, { linksToProfile, linksToCandidates }) {
    if (request.isShortProfile) return;
    const { offsets, columns, strengths } = request.signals.links.covisits;
    const { marks } = scratchOf(request.workspace, request.signals);
    let best = 0;
    for (let i = 0; i < topSlots.length; i++) best = Math.max(best, sums.scores[topSlots[i]]);
    const mark = (level: number): void => {
      for (const { place } of request.likes) marks[2 * place] = level;
      for (let i = 0; i < topSlots.length; i++)
        marks[2 * sums.places[topSlots[i]] + 1] = (level * sums.scores[topSlots[i]]) / best;
    };
    mark(1);
    for (let row = 0; row < places.length; row++) {
      const from = offsets[places[row]];
      const to = Math.min(offsets[places[row] + 1], from + REVERSE_LINKS);
      let toProfile = 0;
      let toTop = 0;
      let total = 1;
      for (let link = from; link < to; link++) {
        const strength = strengths[link] * strengths[link];
        toProfile += strength * marks[2 * columns[link]];
        toTop += strength * marks[2 * columns[link] + 1];
        total += strength;
      }
      linksToProfile[row] = toProfile / total;
      linksToCandidates[row] = toTop / total;
    }
    mark(0);
  },
});

/**
 * One and two hops through the normalised graph of users and places. A good graph filter subtracts part of the
 * second from the first (Kim et al. 2025, ChebyCF): a place that is near everything the profile is near has less
 * claim to this profile. The second hop goes by way of the profile and the top candidates only, and the ranker learns
 * its weight. A place that too few people tie to the profile has neither, by the privacy floor.
 */
export const HOPS = featureGroup({
  task: "general",
  needsGraph: true,
  features: {
    firstHop: 0.002,
    graphFilter: "linear",
    secondHopByProfile: 0.01,
    secondHopByCandidates: 0.01,
    supporters: 1,
    closeSupporters: 0.001,
  },
  write({ request, candidates: { sums }, topSlots, places }, out) {
    if (request.isShortProfile) return;
    const { city, signals, likes, history, workspace } = request;
    const { likeCounts, isCommon } = signals;
    const likers = likersOf(city);
    const { offsets, columns } = likers;
    const { hops } = scratchOf(workspace, signals);
    const overlaps = overlapsOf(request);
    for (let i = 0; i < overlaps.count; i++) {
      const user = overlaps.touched[i];
      hops[3 * user] = overlaps.values[user] / likeCounts[user];
    }

    const hopThrough = (place: number, way: 1 | 2): void => {
      if (!isCommon[place]) return;
      const [from, to, stride] = [offsets[place], offsets[place + 1], strideOver(likers, place)];
      let sum = 0;
      let count = 0;
      for (let i = from; i < to; i += stride) {
        sum += hops[3 * columns[i]];
        count += +(hops[3 * columns[i]] > 0);
      }
      if (count < FLOOR_SUPPORTERS) return;
      const amount = (sum * stride * stride) / (to - from);
      for (let i = from; i < to; i += stride) hops[3 * columns[i] + way] += amount;
    };
    for (const { place } of likes) hopThrough(place, 1);
    for (let i = 0; i < topSlots.length; i++) hopThrough(sums.places[topSlots[i]], 2);

    for (let row = 0; row < places.length; row++) {
      const place = places[row];
      const [from, to, stride] = [offsets[place], offsets[place + 1], strideOver(likers, place)];
      let first = 0;
      let squares = 0;
      let byProfile = 0;
      let byTop = 0;
      let count = 0;
      for (let i = from; i < to && isCommon[place]; i += stride) {
        const user = columns[i];
        if (likeCounts[user] === 0 || user === history.user) continue;
        const weight = hops[3 * user];
        const perPlace = 1 / likeCounts[user];
        first += weight;
        squares += weight * weight * likeCounts[user];
        count += +(weight > 0);
        byProfile += hops[3 * user + 1] * perPlace;
        byTop += hops[3 * user + 2] * perPlace;
      }
      if (count < FLOOR_SUPPORTERS) continue;
      out.firstHop[row] = first * stride;
      out.secondHopByProfile[row] = byProfile / first;
      out.secondHopByCandidates[row] = byTop / first;
      out.graphFilter[row] = Math.log1p(
        500 * stride * Math.max(first / 10, first - 0.5 * (byProfile + byTop)),
      );
      out.supporters[row] = count * stride;
      out.closeSupporters[row] = squares * stride;
    }
    hops.fill(0);
  },
});
