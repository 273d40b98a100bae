import { useMemo } from "preact/hooks";
import type { MethodChoice } from "../address.ts";
import type { Recommendation, RecommendationRequest, Recommendations } from "../api.ts";
import {
  hasAny,
  listFieldsOf,
  noveltyOf,
  profileOf,
  sharedFiltersOf,
  unknownsIn,
} from "../request-fields.ts";
import { type Session, useSession } from "../session.tsx";
import { type Pages, usePages } from "./pages.ts";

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

/** One method's answer to the session's question. */
export function useRecommendations(method: MethodChoice | null): Answer {
  const session = useSession();
  const { client, question, taste, revision } = session;
  const wanted = {
    ...profileOf(session),
    ...method,
    novelty: noveltyOf(question),
    ...sharedFiltersOf(session),
    ...listFieldsOf(session),
  };
  // The time stands still for as long as the question does, or each render would ask anew.
  const now = useMemo(() => new Date().toISOString(), [JSON.stringify([wanted, taste.here]), revision]);
  const time = ["", "now"].includes(question.open) ? now : question.open;
  const request: RecommendationRequest = { ...wanted, at: taste.here ? { ...taste.here, time } : undefined };
  const lacksUser = method?.method === "neighbours" && !taste.userId.trim();
  const answer = usePages(method && !lacksUser ? request : null, client.recommend);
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
