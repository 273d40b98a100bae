/** What the service adds to a recommendation: the city's adopted defaults, a running experiment, and the answer's id. */

import type { Defaults, Experiment, Experiments } from "../control/experiments.ts";
import { isGuestId } from "../domain/guest.ts";
import { QueryError } from "../engine/errors.ts";
import type { Model } from "../engine/model/model.ts";
import { partsFor } from "../engine/model-file/parts.ts";
import { hashRequest, hashText, servedCount } from "../engine/pipeline/cursor.ts";
import type { Query, Recommendations, ServingContext } from "../engine/pipeline/query.ts";
import { recommend } from "../engine/recommend.ts";
import { type Draft, signAnswer } from "../feedback/answer-id.ts";
import { type Asked, type Asker, defaultsFor, experimentFor, withChallenger } from "../feedback/defaults.ts";
import { interleavedPage } from "../feedback/interleaved-page.ts";
import { dayOf } from "../feedback/log.ts";
import { sha3With } from "../feedback/signature.ts";
import { seededRandom } from "../math/random.ts";
import { Problem } from "../ports/problem.ts";
import { type Caller, isTrusted } from "./caller.ts";
import { type Live, type Serving, serving } from "./live.ts";

type PlannedRequest = Pick<Query, "method" | "novelty" | "order" | "cursor"> & {
  userId?: string;
  people?: readonly { userId?: string }[];
  scenario?: string;
};

export interface AnswerPlan {
  source: Serving;
  /** Stands in for the engine's `recommend`. */
  rank: typeof recommend;
  /** The id of the page that `rank` gave. */
  answerId(page: Pick<Recommendations, "items">): string;
}

export function checkScenario({ scenarios }: Experiments, scenario: string | undefined): void {
  if (scenario === undefined || scenarios.includes(scenario)) return;
  const known = scenarios.join(", ") || "none yet";
  throw new Problem(
    400,
    `scenario: must be one of this city's (${known}); PUT /v1/scenarios sets them`,
    "scenario",
  );
}

/** Loads what a request needs. `alreadyShown` are places to leave out, which the request's cursor is not tied to. */
export async function planAnswer(
  live: Live,
  request: PlannedRequest,
  caller: Caller,
  alreadyShown: readonly string[] = [],
): Promise<AnswerPlan> {
  const { scenario, people } = request;
  // The first stored user of a group votes for it.
  const userId = request.userId ?? people?.find((person) => person.userId !== undefined)?.userId;
  const experiments = await live.experiments();
  checkScenario(experiments, scenario);
  const asker: Asker = { scenario, mayUseNeighbours: isTrusted(caller) && request.userId !== undefined };
  const running = experimentFor(experiments, scenario);
  const isSignedIn = userId !== undefined && !isGuestId(userId);
  const experiment = running?.signedInOnly && !isSignedIn ? undefined : running;

  // Asked again of the final query, which may have gained fields, and so can only have less room for these.
  function settingsFor(query: Asked) {
    const current = defaultsFor(experiments, query, asker);
    return {
      current,
      challenger: experiment && withChallenger(current, experiment.challenger, query, asker),
    };
  }
  const asked: Asked = request;
  const expected = settingsFor(asked);
  const isAdjusted = experiments.adopted.length > 0 || experiment !== undefined;
  const partsWith = (defaults: Defaults) => partsFor(isAdjusted ? { ...asked, ...defaults } : asked);
  const parts = partsWith(expected.current);
  if (expected.challenger) parts.push(...partsWith(expected.challenger));
  const earlierId = experiment?.challenger.model;
  const [source, secret, earlier] = await Promise.all([
    serving(live, parts),
    live.tokenSecret(),
    earlierId === undefined ? undefined : live.challengerModel(parts),
  ]);
  let draft: Draft | null = null;

  function rank(model: Model, query: Query = {}, context: ServingContext = {}): Recommendations {
    const exclude = alreadyShown.length > 0 && { exclude: [...(query.exclude ?? []), ...alreadyShown] };
    if (!isAdjusted && !exclude) return recommend(model, query, context);
    const { current, challenger } = settingsFor(query);
    const ranker = (ranking: Model, defaults: Defaults) => ({
      model: ranking,
      context: { ...context, overrides: { ...defaults, ...exclude } },
    });
    const ours = ranker(model, current);
    if (experiment && challenger && earlier !== null) {
      const voter = voterOf(experiment, query, { userId, caller, secret, now: source.now });
      const random = voter === null ? Math.random : seededRandom(hashText(voter) ^ hashRequest(query));
      try {
        const { page, credits } = interleavedPage(query, ours, ranker(earlier ?? model, challenger), random);
        draft = { experiment: experiment.id, credits, voter };
        return page;
      } catch (error) {
        // A request that the challenger can't answer stays out. If it is itself at fault, it is refused below.
        if (!(error instanceof QueryError)) throw error;
      }
    }
    return recommend(model, query, ours.context);
  }

  function answerId({ items }: Pick<Recommendations, "items">): string {
    const placeIds = items.map(({ placeId }) => placeId);
    const offset = servedCount(request.cursor);
    return signAnswer(
      { time: source.now, model: source.id, scenario: scenario ?? null, offset, placeIds, draft },
      secret,
    );
  }
  return { source, rank, answerId };
}

/**
 * One person's answers are not independent, so only one a day may count. They share their coins, so that a reload
 * shows the same page. Without a user, a browser is known by its IP address. A server's address is all its users', who
 * are known only by the profile that it sends. A request with neither could be anyone's: it gets null, and coins of its own.
 */
function voterOf(
  { id }: Experiment,
  { ratings, interests, people }: Query,
  { userId, caller, secret, now }: { userId?: string; caller: Caller; secret: string; now: number },
): string | null {
  const user = userId ?? caller.userId;
  const address = isTrusted(caller) ? undefined : caller.address;
  const hasProfile = ratings?.size || interests?.size || people;
  if (user === undefined && address === undefined && !hasProfile) return null;
  const person = user ?? [address ?? hashRequest({ ratings, interests, people })];
  return sha3With(secret)(JSON.stringify(["voter", id, dayOf(now), person])).slice(0, 16);
}
