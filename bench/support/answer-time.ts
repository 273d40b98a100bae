// What an answer's id and an experiment add to a request, from its bytes to the answer's, with no network or table.
import { type Challenger, type Experiments, NO_EXPERIMENTS } from "../../shared/control/experiments.ts";
import type { Model } from "../../shared/engine/model/model.ts";
import { partsFor } from "../../shared/engine/model-file/parts.ts";
import { mean } from "../../shared/evaluation/statistics.ts";
import { seededRandom, shuffle } from "../../shared/math/random.ts";
import { createLog } from "../../shared/ports/log.ts";
import { routeRunner } from "../../shared/service/http/run-route.ts";
import { hashKey, indexKeys } from "../../shared/service/keys.ts";
import { type Live, serving } from "../../shared/service/live.ts";
import { readProfiles } from "../../shared/service/routes/party-fields.ts";
import {
  answerRecommendation,
  checkRecommendationRequest,
  recommendationRoutes,
} from "../../shared/service/routes/recommendations.ts";
import type { Route } from "../../shared/service/routes/route.ts";
import type { Services } from "../../shared/service/services.ts";
import { cpuTimed, median } from "./measure.ts";
import { scenariosFor } from "./scenarios.ts";

const ROUNDS = 40;
const WARM_UP = 15;
const KEY = "pw_public_bench";
const [served] = recommendationRoutes;

/** The same route with no feedback at all. */
const bare: typeof served = {
  ...served,
  async handle({ body, caller }, { live, facts }) {
    checkRecommendationRequest(body, caller);
    const { at, people, ...query } = body;
    const [source, stored] = await Promise.all([
      serving(live, partsFor(query)),
      readProfiles(body, caller, facts),
    ]);
    return Object.assign(await answerRecommendation(source, body, stored, caller), { answerId: "" });
  },
};

function runnerOf(route: Route, model: Model, challenger?: Challenger) {
  const running = challenger ? [{ id: "bench", scenario: null, challenger, signedInOnly: false }] : [];
  const experiments: Experiments = { ...NO_EXPERIMENTS, running };
  const keys = indexKeys([{ id: "bench", hash: hashKey(KEY), role: "public", name: null, createdAt: 0 }]);
  const hidden = new Set<string>();
  const live: Partial<Live> = {
    model: async () => ({ id: "20270101-000000-00000000", model }),
    hidden: async () => hidden,
    experiments: async () => experiments,
    key: async (find) => find(keys),
    tokenSecret: async () => "0".repeat(64),
    now: Date.now,
  };
  return routeRunner(route, {
    live,
    now: Date.now,
    log: createLog({ city: "bench", write() {} }),
  } as Services);
}

/** Anonymous requests, which are the quickest and so lose the largest share. The routes take turns, in random order. */
export async function measureAnswerTime(model: Model) {
  const bodies = scenariosFor(model).auto.bodies.map((body) => JSON.stringify(body));
  const runners = [runnerOf(bare, model), runnerOf(served, model), runnerOf(served, model, { novelty: 0.8 })];
  const random = seededRandom(1);
  const times = runners.map(() => bodies.map((): number[] => []));
  for (let i = 0; i < ROUNDS * bodies.length; i++) {
    for (const [which, run] of shuffle([...runners.entries()], random)) {
      // Each route is at another body, so that none finds the processor's caches warmed for it.
      const index = (i + 67 * which) % bodies.length;
      const body = bodies[index];
      const headers = { authorization: `Bearer ${KEY}`, "content-length": String(Buffer.byteLength(body)) };
      const { ms } = await cpuTimed(async () => {
        const reply = await run(new Request("http://127.0.0.1/", { method: "POST", headers, body }), {}, {});
        if (reply.status !== 200) throw new Error(String(reply.body));
      });
      if (i >= WARM_UP * bodies.length) times[which][index].push(ms);
    }
  }
  function compareBy(average: (times: number[]) => number) {
    const [bareMs, plainMs, testedMs] = times.map((byBody) => mean(byBody.map(average)));
    return {
      bareMs,
      percentAddedWithNoExperiment: 100 * (plainMs / bareMs - 1),
      timesWithExperiment: testedMs / bareMs,
    };
  }
  // The mean includes garbage collection, and is noisier.
  return { median: compareBy(median), mean: compareBy(mean) };
}
