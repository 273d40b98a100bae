import * as z from "zod";
import { queueRebuild } from "../../control/queue.ts";
import { visitCount } from "../../domain/event.ts";
import { isGuestId } from "../../domain/guest.ts";
import { FACT_LIMITS } from "../../domain/limits.ts";
import { HOME_LEVELS, type HomeEdit, type Profile } from "../../domain/profile.ts";
import { interestsOf } from "../../engine/places/interests.ts";
import { Problem } from "../../ports/problem.ts";
import { profileFor } from "../caller.ts";
import { partAnswer, partOf, partQuery } from "../http/answer-size.ts";
import { serving } from "../live.ts";
import { namingUsers, noSuchUser, refuseGuests } from "./fact-checks.ts";
import { byId, id, idParams, isoTime, queryBoolean, rating, text, toIsoTime } from "./fields.ts";
import { route } from "./route.ts";
import { eventListFields, eventListsOf, userEventRoutes } from "./user-events.ts";
import { shownList, userList, userListRoutes } from "./user-lists.ts";

const homeLevel = z.enum(HOME_LEVELS);

const user = z.object({
  userId: z.string(),
  home: z.partialRecord(homeLevel, z.string()),
  ratings: z.record(z.string(), z.number()),
  visits: z.record(z.string(), z.int()).describe("How many visits to each place."),
  visitTimes: z.record(z.string(), z.array(isoTime)).optional().describe("With `times=true`."),
  ...eventListFields,
  friends: z.array(z.string()),
  lists: z.array(userList).describe("The user's own, and the city's lists that the user owns."),
  interests: z.record(z.string(), z.number()).describe("Those that were set with PATCH."),
});

function shown(profile: Profile, withTimes: boolean): z.infer<typeof user> {
  const visits = [...profile.visits];
  return {
    userId: profile.id,
    home: profile.home,
    ratings: Object.fromEntries(profile.ratings),
    visits: Object.fromEntries(visits.map(([placeId, toPlace]) => [placeId, visitCount(toPlace)])),
    ...(withTimes && {
      visitTimes: Object.fromEntries(visits.map(([placeId, { times }]) => [placeId, times.map(toIsoTime)])),
    }),
    ...eventListsOf(profile),
    friends: profile.friends,
    lists: (profile.lists ?? []).map(shownList),
    interests: Object.fromEntries(profile.interests ?? []),
  };
}

const homeName = text(FACT_LIMITS.homeLength).trim().nullable().optional();
const homeEdit = z
  .strictObject({ county: homeName, city: homeName, state: homeName, country: homeName })
  .nullable()
  .optional()
  .describe("A level that is left out stays as it is. Null clears a level, or the whole home.");
const NO_HOME: HomeEdit = { county: null, city: null, state: null, country: null };

const interestsEdit = byId(rating.nullable(), FACT_LIMITS.interestsPerUser)
  .nullable()
  .optional()
  .describe("Kinds or categories, rated as places are. Those left out stay. Null removes one, or all.");

const friendRoute = {
  path: "/v1/users/{id}/friends/{friendId}",
  role: "server",
  params: z.strictObject({ id, friendId: id }),
  status: 204,
} as const;

function assertAnotherUser(field: string, otherId: string, id: string): void {
  if (otherId === id) throw new Problem(400, `${field}: must be another user`, field);
}

export const userRoutes = [
  route({
    name: "getUser",
    method: "GET",
    path: "/v1/users/{id}",
    summary: "Read all that is stored of a user",
    role: "server",
    ownToken: true,
    params: idParams,
    query: z.strictObject({
      times: queryBoolean.optional().describe("Adds the time of each visit."),
      ...partQuery,
    }),
    answer: user.extend(partAnswer),
    async handle({ params, query }, { facts }) {
      const profile = await facts.describeUser(params.id);
      if (!profile) throw noSuchUser();
      return partOf(shown(profile, query.times ?? false), query.part);
    },
  }),
  route({
    name: "patchUser",
    method: "PATCH",
    path: "/v1/users/{id}",
    summary: "Set a user's home or interests; a first write creates the user",
    role: "server",
    ownToken: true,
    params: idParams,
    body: z.strictObject({ home: homeEdit, interests: interestsEdit }),
    status: 204,
    addedEntries({ body }) {
      const given = [...Object.entries(body.home ?? {}), ...(body.interests ?? [])];
      const added = given.filter(([, value]) => value !== null);
      return added.length > 0 ? added : null;
    },
    async handle({ params: { id }, body: { home = {}, interests } }, { facts }) {
      if (interests !== undefined) await namingUsers({ id }, facts.editInterests(id, interests));
      await namingUsers({ id }, facts.editHome(id, home ?? NO_HOME));
    },
  }),
  route({
    name: "getInterests",
    method: "GET",
    path: "/v1/users/{id}/interests",
    summary: "Read a user's taste by kind of place, to give to another city",
    role: "server",
    ownToken: true,
    params: idParams,
    answer: z.object({
      interests: z
        .record(z.string(), z.number())
        .describe("From 1 to 5: from the user's history, and those that were set."),
    }),
    async handle({ params, caller }, { facts, live }) {
      const [{ model }, profile] = await Promise.all([
        serving(live, []),
        profileFor(caller, params.id, facts),
      ]);
      if (!profile) throw noSuchUser();
      const interests = [...interestsOf(model, profile)].slice(0, FACT_LIMITS.interestsPerUser);
      return { interests: Object.fromEntries(interests) };
    },
  }),
  route({
    name: "eraseUser",
    method: "DELETE",
    path: "/v1/users/{id}",
    summary: "Erase a user with their friendships and lists, for good: the id can't be used again",
    role: "server",
    ownToken: true,
    params: idParams,
    query: z.strictObject({
      confirm: z.string().describe("The user's id again, as any query value is written."),
    }),
    status: 204,
    async handle({ params: { id }, query: { confirm } }, services) {
      // API Gateway cuts a path at `%3F` and leaves no trace, so `/v1/users/bob%3Fx/ratings/p` arrives here as bob's.
      if (confirm !== id) throw new Problem(400, "confirm: must be the id in the path", "confirm");
      await namingUsers({ id }, services.facts.eraseUser(id));
      if (!isGuestId(id)) await queueRebuild(services, "edit");
    },
  }),
  route({
    name: "mergeUser",
    method: "POST",
    path: "/v1/users/{id}/merge",
    summary: "Move all of a guest or another account into this user, and retire the other's id",
    role: "server",
    params: idParams,
    // Two fields, so that a backend which passes on a browser's id as `from` can't give away someone else's account.
    body: z.strictObject({
      from: id
        .refine(isGuestId, "must be a guest's id; to join two accounts, use fromAccount")
        .optional()
        .describe("A guest's id. It may come from the browser."),
      fromAccount: id
        .optional()
        .describe("Another user's id. Your backend must know that one person owns both."),
    }),
    status: 204,
    async handle({ params: { id }, body: { from, fromAccount } }, { facts }) {
      const other = from ?? fromAccount;
      if (other === undefined || (from !== undefined && fromAccount !== undefined)) {
        throw new Problem(400, "from: give either from, for a guest, or fromAccount", "from");
      }
      const field = from === undefined ? "fromAccount" : "from";
      assertAnotherUser(field, other, id);
      refuseGuests({ id });
      await namingUsers({ id, [field]: other }, facts.mergeUser(id, other));
    },
  }),
  ...userEventRoutes,
  ...userListRoutes,
  route({
    name: "addFriend",
    method: "PUT",
    ...friendRoute,
    summary: "Make two users friends, in both directions; it creates either if need be",
    async handle({ params }, { facts }) {
      assertAnotherUser("friendId", params.friendId, params.id);
      refuseGuests(params);
      await namingUsers(params, facts.addFriend(params.id, params.friendId));
    },
  }),
  route({
    name: "deleteFriend",
    method: "DELETE",
    ...friendRoute,
    summary: "End a friendship, in both directions",
    async handle({ params }, { facts }) {
      assertAnotherUser("friendId", params.friendId, params.id);
      await namingUsers(params, facts.deleteFriend(params.id, params.friendId));
    },
  }),
];
