import { loadCity } from "../cli/city-files.ts";
import { placeCount } from "../shared/engine/dataset/city.ts";
import { bipartiteOf, buildSimRankGraph, listedIn } from "../shared/engine/methods/lists/build.ts";
import { MEASURES, type MeasureOf } from "../shared/engine/methods/lists/measures.ts";
import { simRankScores } from "../shared/engine/methods/lists/simrank.ts";
import type { SimRankGraph } from "../shared/engine/model/list-index.ts";
import { onThisThread } from "../shared/engine/model/parallel.ts";
import { type Random, randomBelow, seededRandom, shuffle } from "../shared/math/random.ts";
import { rowLength } from "../shared/math/sparse.ts";
import { cityBenchmark } from "./support/command.ts";
import { percentile, printFigures, timed } from "./support/measure.ts";

const PLACES_ASKED = 40;
const ANSWERS_CHECKED = 5;
/** The reference's own standard error is then at most 0.0005. */
const WALK_PAIRS = 1_000_000;

/**
 * SimRank by its definition, with no diagonal: the chance that two random walks meet before a coin with the decay's
 * odds stops them (Jeh and Widom 2002). It is the one reference that a large city has room for.
 */
function walkedSimRank(graph: SimRankGraph, decay: number, x: number, y: number, random: Random): number {
  const sides = [graph.groupsOf, graph.placesOf];
  let meetings = 0;
  for (let pair = 0; pair < WALK_PAIRS; pair++) {
    let a = x;
    let b = y;
    for (let step = 0; a !== b && random() < decay; step++) {
      const side = sides[step % 2];
      a = side.columns[side.offsets[a] + randomBelow(random, rowLength(side, a))];
      b = side.columns[side.offsets[b] + randomBelow(random, rowLength(side, b))];
    }
    if (a === b) meetings++;
  }
  return meetings / WALK_PAIRS;
}

/** The errors in the best few answers for random places, which are the largest scores and so the largest errors. */
function errorsOf(graph: SimRankGraph, measure: MeasureOf<"simrank">) {
  const random = seededRandom(1);
  const asked = shuffle([...listedIn(graph)], random).slice(0, PLACES_ASKED);
  const errors = asked.flatMap((place) => {
    const scores = simRankScores(graph, measure, [place], [1]);
    const best = listedIn(graph)
      .filter((other) => other !== place)
      .sort((a, b) => scores[b] - scores[a]);
    return Array.from(best.subarray(0, ANSWERS_CHECKED), (other) =>
      Math.abs(scores[other] - walkedSimRank(graph, measure.decay, place, other, random)),
    );
  });
  return { pairs: errors.length, medianError: percentile(errors, 50), largestError: percentile(errors, 100) };
}

await cityBenchmark("measure SimRank's error against random walks")
  .action(async (folder: string) => {
    const { city } = await loadCity(folder);
    const { seconds, result: graph } = await timed(() =>
      buildSimRankGraph(bipartiteOf(city.lists.places, placeCount(city)), onThisThread),
    );
    const errors = Object.entries(MEASURES).flatMap(([name, measure]) =>
      measure.kind === "simrank" ? [[name, errorsOf(graph, measure)]] : [],
    );
    printFigures({
      listedPlaces: listedIn(graph).length,
      buildSeconds: seconds,
      ...Object.fromEntries(errors),
    });
  })
  .parseAsync();
