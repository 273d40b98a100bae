import { emptyProfile } from "../domain/profile.ts";
import { placeCount, userCount } from "../engine/dataset/city.ts";
import {
  historyFromCity,
  historyFromProfile,
  historyOf,
  interactionsIn,
  type UserHistory,
} from "../engine/dataset/user-history.ts";
import type { Model } from "../engine/model/model.ts";
import type { Query } from "../engine/pipeline/query.ts";
import { ranksOf } from "../engine/pipeline/rank.ts";
import { EARTH_RADIUS_METERS } from "../math/geography.ts";
import { findAscending, rowLength } from "../math/sparse.ts";
import { createWorkspace } from "../math/workspace.ts";
import { topPlaces } from "./ranking.ts";
import { EvaluationError, eachWithProgress, type ProtocolOptions } from "./run.ts";
import { type LaterVisit, sampleOf } from "./split.ts";
import { mean } from "./statistics.ts";

/** A new place counts if the user's last visit was at most this long before. */
const ON_THE_MOVE_SECONDS = 6 * 3600;
const NEW_PLACE_DEPTH = 20;
/** A place ranked below this adds nothing to the MRR. */
const ANY_PLACE_DEPTH = 100;
/** Added to a distance before it is squared, so that the same building is not infinitely near. */
const DOORSTEP_METERS = 10;

export interface NextOptions extends ProtocolOptions {
  novelty: number;
  /** Score a sample of at most this many visits in each protocol. */
  visits?: number;
}

interface Protocol<Row> {
  visits: number;
  results: ({ method: string } & Row)[];
}
type AnyPlace = Protocol<{ acc1: number; acc5: number; acc10: number; mrr: number }>;

/** A protocol is null where no visit is of its sort. */
export interface NextResult {
  novelty: number;
  newPlaces: Protocol<{ hit10: number; ndcg20: number }> | null;
  /** With every earlier visit in the profile. */
  anyPlace: AnyPlace | null;
  /** With the training visits and those of the same trip only. */
  anyPlaceInTrip: AnyPlace | null;
}

/** A visit to predict, and the user's visits between the cut and it. */
interface Question {
  visit: LaterVisit;
  earlier(): LaterVisit[];
}

/** What a method knows when it is asked. */
interface Situation {
  history: UserHistory;
  /** The place of the user's last visit; -1 for none. */
  last: number;
  lastSeconds: number;
}

/** Replays the visits after the cut, and asks before each one that counts. The model must hold the training part only. */
export function evaluateNext(
  model: Model,
  laterVisits: readonly LaterVisit[],
  options: NextOptions,
): NextResult {
  const questions = questionsOf(laterVisits);
  const onTheMove = questions.filter((question) => {
    const { history, last, lastSeconds } = situationOf(model, question);
    const { place, seconds } = question.visit;
    const isSoon = last >= 0 && seconds - lastSeconds <= ON_THE_MOVE_SECONDS;
    return isSoon && !Number.isNaN(model.places.lat[last]) && findAscending(history.places, place) < 0;
  });
  const marked = questions.filter(({ visit }) => visit.scored);
  if (onTheMove.length + marked.length === 0) {
    throw new EvaluationError(
      "No later visit is to a new place within 6 hours of a visit to a place with coordinates, and none is marked as scored.",
    );
  }
  const inTrip = marked
    .filter(({ visit }) => visit.trip)
    .map(({ visit, earlier }) => ({
      visit,
      earlier: () => earlier().filter(({ trip }) => trip === visit.trip),
    }));

  const anyPlace = (asked: Question[], step: string) =>
    run(model, asked, { ...options, step, isAnyPlace: true }, (ranks) => ({
      acc1: shareWithin(ranks, 1),
      acc5: shareWithin(ranks, 5),
      acc10: shareWithin(ranks, 10),
      mrr: mean(ranks.map((rank) => (rank <= ANY_PLACE_DEPTH ? 1 / rank : 0))),
    }));
  return {
    novelty: options.novelty,
    newPlaces: run(model, onTheMove, { ...options, step: "new places", isAnyPlace: false }, (ranks) => ({
      hit10: shareWithin(ranks, 10),
      ndcg20: mean(ranks.map((rank) => (rank <= NEW_PLACE_DEPTH ? 1 / Math.log2(rank + 1) : 0))),
    })),
    anyPlace: anyPlace(marked, "any place"),
    anyPlaceInTrip: anyPlace(inTrip, "any place, in the trip"),
  };
}

const shareWithin = (ranks: number[], depth: number): number =>
  mean(ranks.map((rank) => Number(rank <= depth)));

function questionsOf(laterVisits: readonly LaterVisit[]): Question[] {
  const byUser = new Map<number, LaterVisit[]>();
  return laterVisits
    .toSorted((a, b) => a.seconds - b.seconds)
    .flatMap((visit) => {
      const own = byUser.get(visit.user) ?? [];
      byUser.set(visit.user, own);
      const count = own.push(visit) - 1;
      return visit.isHistory ? [] : { visit, earlier: () => own.slice(0, count) };
    });
}

function situationOf(model: Model, { visit: { user }, earlier }: Question): Situation {
  const trained =
    user < userCount(model)
      ? historyFromCity(model, user)
      : historyFromProfile(model, emptyProfile(""), false);
  const byPlace = new Map(interactionsIn(trained).map((each) => [each.place, each]));
  let [last, lastSeconds] = [-1, 0];
  const noteVisit = (place: number, seconds = 0) => {
    if (seconds > 0 && seconds >= lastSeconds) [last, lastSeconds] = [place, seconds];
  };
  for (const { place, times } of byPlace.values()) noteVisit(place, times.at(-1));
  for (const { place, seconds } of earlier()) {
    const interaction = byPlace.get(place) ?? { place, visits: 0, rating: 0, tipLevel: 0, times: [] };
    byPlace.set(place, interaction);
    interaction.visits++;
    interaction.times.splice(interaction.times.findLastIndex((time) => time <= seconds) + 1, 0, seconds);
    noteVisit(place, seconds);
  }
  const known = [...byPlace.values()].sort((a, b) => a.place - b.place);
  return { history: historyOf(trained, known), last, lastSeconds };
}

function run<Row>(
  model: Model,
  questions: Question[],
  options: NextOptions & { step: string; isAnyPlace: boolean },
  summarise: (ranks: number[]) => Row,
): Protocol<Row> | null {
  const { novelty, isAnyPlace } = options;
  const asked = sampleOf(questions, options.visits, options.seed);
  if (asked.length === 0) return null;
  const depth = isAnyPlace ? ANY_PLACE_DEPTH : NEW_PLACE_DEPTH;
  const workspace = createWorkspace();
  const rankByBaselines = baselineRanker(model);
  const ranks = Array.from(
    eachWithProgress(asked, options.step, options.onProgress),
    (question): Record<string, number> => {
      const situation = situationOf(model, question);
      const { history, last } = situation;
      const { place, seconds } = question.visit;
      const point = isAnyPlace ? {} : { lat: model.places.lat[last], lon: model.places.lon[last] };
      const query: Query = { novelty, includeSeen: isAnyPlace, at: { ...point, time: seconds * 1000 } };
      const allows = (other: number) => isAnyPlace || findAscending(history.places, other) < 0;
      const top = topPlaces(model, history, query, allows, depth, workspace);
      return { auto: top.indexOf(place) + 1 || Infinity, ...rankByBaselines(situation, place, isAnyPlace) };
    },
  );
  return {
    visits: asked.length,
    results: Object.keys(ranks[0]).map((method) => ({
      method,
      ...summarise(ranks.map((rank) => rank[method])),
    })),
  };
}

/** The rank of the visited place under each baseline, from 1. Ties go by popularity. */
function baselineRanker(model: Model) {
  const { lat, lon } = model.places;
  const count = placeCount(model);
  const order = ranksOf(model.byPopularity);
  const popularity = new Float64Array(count).map((_, place) => rowLength(model.visitors, place));
  const [nearness, pull, ownVisits] = [0, 1, 2].map(() => new Float64Array(count));

  return ({ history, last }: Situation, target: number, includeSeen: boolean) => {
    // Within a city a flat map is near enough, and ten times as fast.
    const eastward = Math.cos((lat[last] * Math.PI) / 180);
    for (let place = 0; place < count; place++) {
      const degrees = Math.sqrt((lat[place] - lat[last]) ** 2 + ((lon[place] - lon[last]) * eastward) ** 2);
      nearness[place] = 1 / (DOORSTEP_METERS + (degrees * Math.PI * EARTH_RADIUS_METERS) / 180) || 0;
      pull[place] = popularity[place] * nearness[place] ** 2;
    }
    const rankBy = (scores: Float64Array): number => {
      const isAhead = (place: number) =>
        scores[place] > scores[target] || (scores[place] === scores[target] && order[place] < order[target]);
      let rank = 1;
      for (let place = 0; place < count; place++) if (isAhead(place)) rank++;
      return includeSeen ? rank : rank - history.places.filter(isAhead).length;
    };
    const ranks = {
      popular: rankBy(popularity),
      nearest: rankBy(nearness),
      "popular-and-near": rankBy(pull),
    };
    if (!includeSeen) return ranks;
    ownVisits.fill(0);
    for (const [entry, place] of history.places.entries()) ownVisits[place] = history.visits[entry];
    return { ...ranks, "most-visited": rankBy(ownVisits) };
  };
}
