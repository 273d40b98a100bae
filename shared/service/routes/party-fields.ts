/** The fields that say who is travelling. */
import * as z from "zod";
import { DIETS } from "../../domain/kinds.ts";
import { QUERY_LIMITS } from "../../domain/limits.ts";
import { emptyProfile, type Profile } from "../../domain/profile.ts";
import type { Person } from "../../engine/pipeline/query.ts";
import { withFields } from "../../math/with-fields.ts";
import type { FactStore } from "../../ports/fact-store.ts";
import { Problem } from "../../ports/problem.ts";
import { type Caller, checkActsFor, profileFor, TRUSTED_LIMITS } from "../caller.ts";
import { boundedList, byId, id, rating } from "./fields.ts";
import { price } from "./filter-fields.ts";
import { autoFields } from "./method-fields.ts";

export const party = z.strictObject({
  children: z.boolean().optional().describe("No bars, clubs or places for adults; more zoos and parks."),
  wheelchair: z.boolean().optional(),
  diet: boundedList(z.enum(DIETS), DIETS.length).optional().describe("For places to eat."),
  maxPrice: price.optional().describe("From 1 to 4, for places to eat or drink."),
});

const person = z.strictObject({
  userId: id.optional(),
  ratings: byId(rating, TRUSTED_LIMITS.ratings).optional(),
  interests: autoFields.interests,
});

export const partyFields = {
  party: party.optional().describe("Drops places known not to suit, and prefers those known to."),
  people: boundedList(person, QUERY_LIMITS.people)
    .refine(({ length }) => length >= 2, "needs at least 2 people")
    .optional()
    .describe(`From 2 to ${QUERY_LIMITS.people} profiles, in place of \`userId\`. Each gets their share.`),
};

interface Asking {
  userId?: string;
  people?: readonly (Person & { userId?: string })[];
}

/** By user id, the stored profiles of those whom a request names. */
export type StoredProfiles = ReadonlyMap<string, Profile | null>;

export function userIdsIn({ userId, people }: Asking): string[] {
  const own = userId === undefined ? [] : [userId];
  return people ? [...new Set([...own, ...people.flatMap(userIdsIn)])] : own;
}

export function checkPeople({ userId, people }: Asking, caller: Caller): void {
  if (people && userId !== undefined)
    throw new Problem(400, "people: is in place of userId, so name that user among them", "people");
  for (const [i, each] of people?.entries() ?? []) checkActsFor(caller, each.userId, `people.${i}.userId`);
}

export async function readProfiles(
  request: Asking,
  caller: Caller,
  facts: FactStore,
): Promise<StoredProfiles> {
  const reads = userIdsIn(request).map(async (id) => [id, await profileFor(caller, id, facts)] as const);
  return new Map(await Promise.all(reads));
}

export const hasUnknownUser = (request: Asking, stored: StoredProfiles): boolean =>
  userIdsIn(request).some((id) => !stored.get(id));

/** An unknown user keeps their id, so that a cursor outlives their first rating. */
export function withProfiles<Request extends Asking>(
  request: Request,
  stored: StoredProfiles,
): Request & Person {
  const { userId, people } = request;
  if (people) return { ...request, people: people.map((each) => withProfiles(each, stored)) };
  if (userId === undefined) return request;
  const profile = stored.get(userId) ?? withFields(emptyProfile(userId), { isUnknown: true as const });
  return withFields(request, { profile }) as Request & Person;
}
