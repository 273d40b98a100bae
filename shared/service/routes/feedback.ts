import * as z from "zod";
import { DAY_MS } from "../../control/records.ts";
import { QUERY_LIMITS } from "../../domain/limits.ts";
import { placeNumber } from "../../engine/dataset/city.ts";
import { placeName } from "../../engine/pipeline/place-summary.ts";
import { readAnswerId } from "../../feedback/answer-id.ts";
import { dayOf, foldLog, isFoldDue, USAGE_KEPT_DAYS } from "../../feedback/log.ts";
import { recordFeedback } from "../../feedback/record.ts";
import { readUsage } from "../../feedback/usage.ts";
import { describeError } from "../../ports/log.ts";
import { Problem } from "../../ports/problem.ts";
import { boundedList, id, queryNumber, scenarioName } from "./fields.ts";
import { route } from "./route.ts";

const DEFAULT_DAYS = 30;
const DEFAULT_PLACES = 100;
const MAX_PLACES = 5_000;

/** An answer has at most `limit` places, but an app may list one each time that it scrolls into view. */
const placeIds = (description: string) =>
  boundedList(id, 10 * QUERY_LIMITS.limit)
    .optional()
    .describe(description);

const day = z.iso.date("must be a day such as 2027-05-08");
const actions = { shown: z.int(), clicked: z.int(), saved: z.int() };
const totals = { answers: z.int().describe("Answers that feedback was sent for."), ...actions };

export const feedbackRoutes = [
  route({
    name: "sendFeedback",
    method: "POST",
    path: "/v1/feedback",
    summary: "Say which of an answer's places were shown, clicked and saved; a repeat counts once",
    role: "public",
    body: z.strictObject({
      answerId: z.string().describe("From the answer, which must be less than a week old."),
      shown: placeIds("The places that the user could see."),
      clicked: placeIds("The places that they opened. These count as shown too."),
      saved: placeIds("The places that they saved, booked or went to. These count as shown too."),
    }),
    status: 204,
    async handle({ body }, { live, usage, now, log }) {
      const answer = readAnswerId(body.answerId, await live.tokenSecret(), now());
      const entry = await recordFeedback(usage, answer, body, now);
      if (!entry || !isFoldDue(entry)) return;
      await foldLog(usage, now()).catch((error) =>
        log.warn("usage not summed", { cause: describeError(error) }),
      );
    },
  }),
  route({
    name: "getUsage",
    method: "GET",
    path: "/v1/usage",
    summary: "Count what was shown, clicked and saved, by day, scenario, position and place",
    role: "admin",
    query: z.strictObject({
      from: day.optional().describe(`The first day, in UTC. Unless given, there are ${DEFAULT_DAYS} days.`),
      until: day.optional().describe("The last day, which is included. Today unless given."),
      scenario: scenarioName.optional().describe("Only this scenario."),
      placeId: id.optional().describe("Only this place. `answers` still counts them all."),
      limit: queryNumber(z.int().min(0).max(MAX_PLACES))
        .optional()
        .describe(`How many places to list; ${DEFAULT_PLACES} unless given.`),
    }),
    answer: z.object({
      from: day,
      until: day,
      totals: z.object(totals),
      days: z.array(z.object({ day, ...totals })).describe("Those with feedback, by when it arrived."),
      scenarios: z.array(z.object({ scenario: z.string().nullable(), ...totals })),
      positions: z.array(z.object({ position: z.int().describe("From 1, across pages."), ...actions })),
      places: z
        .array(z.object({ placeId: z.string(), name: z.string().nullable(), ...actions }))
        .describe("The most clicked first."),
    }),
    async handle({ query }, { usage, live, now }) {
      const { until = dayOf(now()), limit = DEFAULT_PLACES } = query;
      const { from = dayOf(Date.parse(until) - (DEFAULT_DAYS - 1) * DAY_MS) } = query;
      if (from > until) throw new Problem(400, `from: must not be after ${until}`, "from");
      // DynamoDB may take days to delete what has expired.
      const first = dayOf(Math.max(Date.parse(from), now() - USAGE_KEPT_DAYS * DAY_MS));
      const [report, served] = await Promise.all([
        readUsage(usage, { ...query, from: first, until, limit }),
        live.model().catch(() => null),
      ]);
      const nameOf = (placeId: string) => {
        const place = served ? placeNumber(served.model.places, placeId) : -1;
        return served && place >= 0 ? placeName(served.model.places, place, {}) : null;
      };
      const places = report.places.map(({ placeId, ...sum }) => ({ placeId, name: nameOf(placeId), ...sum }));
      return { from, until, ...report, places };
    },
  }),
];
