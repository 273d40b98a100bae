import { useMemo } from "preact/hooks";
import { isAboutNow, type MethodChoice } from "../address.ts";
import type { Recommendation, RecommendationRequest, Recommendations } from "../api.ts";
import {
  hasAny,
  listFieldsOf,
  noveltyOf,
  profileOf,
  sharedFiltersOf,
  unknownsIn,
} from "../request-fields.ts";
import { type Progress, useAnswer } from "../requests.ts";
import { type Session, useSession } from "../session.tsx";
import { PAUSE_MS, type Pages, usePages } from "./pages.ts";
import { type Part, withoutDropped } from "./wish.ts";

const PAGE_SIZE = 10;
/** The API gives at most 100 places an answer. */
const PAGES_A_REQUEST = 100 / PAGE_SIZE;
const NEEDS_USER = "This method starts from a stored user's history. Give a user id under Who.";

export interface Answer extends Pages<RecommendationRequest, Recommendations> {
  items: Recommendation[];
  caveats: string[];
  /** The fewest requests that give all the items on show. */
  requests: RecommendationRequest[];
}

/** What the session asks, before a method and a wish are added. */
export function useRequest(): RecommendationRequest {
  const session = useSession();
  const { question, taste, revision } = session;
  const wanted = {
    ...profileOf(session),
    novelty: noveltyOf(question),
    ...sharedFiltersOf(session),
    ...listFieldsOf(session),
  };
  // The time stands still for as long as the question does, or each render would ask anew.
  const now = useMemo(() => new Date().toISOString(), [JSON.stringify([wanted, taste.here]), revision]);
  const time = isAboutNow(question) ? now : question.open;
  return { ...wanted, at: taste.here ? { ...taste.here, time } : undefined };
}

export interface Wish {
  parts: Part[];
  ignored: string[];
  notes: string[];
  /** With the wish in it: as words or, once a part has been dropped, as fields. Null until those are known. */
  request: RecommendationRequest | null;
  progress: Progress;
}

export function useWish(request: RecommendationRequest): Wish {
  const { client, question } = useSession();
  const { q, dropped } = question;
  const read = async () => ({ q, asked: request, ...(await client.recommend({ ...request, q, limit: 1 })) });
  const progress = useAnswer(q ? read : null, [request, q], PAUSE_MS);
  const reading = progress.answer?.q === q ? progress.answer : undefined;
  const { asked = request, understood = {}, ignored = [], notes = [] } = reading ?? {};
  const { parts, fields } = withoutDropped(understood, asked, dropped);
  if (!q || dropped.length === 0)
    return { parts, ignored, notes, progress, request: { ...request, q: q || undefined } };
  // The notes were about the whole wish.
  return { parts, ignored, notes: [], progress, request: reading ? { ...asked, ...fields } : null };
}

/** One method's answer. */
export function useRecommendations(wished: Wish["request"], method: MethodChoice | null): Answer {
  const session = useSession();
  const request = { ...wished, ...method };
  const lacksUser = method?.method === "neighbours" && !session.user.id;
  const answer = usePages(wished && method && !lacksUser ? request : null, session.client.recommend);
  const { pages } = answer;
  return {
    ...answer,
    items: pages.flatMap((page) => page.items),
    caveats: answer.request ? caveatsOf(session, answer.request, pages[0]) : lacksUser ? [NEEDS_USER] : [],
    requests: answer.request && pages.length > 1 ? requestsFor(answer.request, pages) : [request],
  };
}

function requestsFor(request: RecommendationRequest, pages: Recommendations[]): RecommendationRequest[] {
  return Array.from({ length: Math.ceil(pages.length / PAGES_A_REQUEST) }, (_, index) => {
    const from = index * PAGES_A_REQUEST;
    const limit = PAGE_SIZE * Math.min(PAGES_A_REQUEST, pages.length - from);
    return { ...request, limit, cursor: pages[from - 1]?.nextCursor ?? undefined };
  });
}

/** What the reader should know about an answer before trusting it. */
function caveatsOf(session: Session, request: RecommendationRequest, page: Recommendations): string[] {
  const caveats = unknownsIn(session, page);
  const hasProfile = hasAny([request.ratings, request.interests, request.userId && !page.unknownUser]);
  const isAllPopular = page.items.length > 0 && page.items.every(({ source }) => source === "popular");
  if (hasProfile && isAllPopular && request.method !== "popular") {
    caveats.push("This method has nothing to go on here, so these are general picks.");
  }
  return caveats;
}
