import * as z from "zod";
import { FACT_LIMITS } from "../../domain/limits.ts";
import type { OwnList } from "../../domain/list.ts";
import type { FactStore, ListRevision } from "../../ports/fact-store.ts";
import { Problem } from "../../ports/problem.ts";
import { partAnswer, partOf, partQuery } from "../http/answer-size.ts";
import { assertPlaces, assertSameId, namingUsers, readVisiblePlace } from "./fact-checks.ts";
import { boundedList, collection, id, idParams, text } from "./fields.ts";
import { route } from "./route.ts";

export const userList = z.object({
  listId: z.string(),
  name: z.string().nullable(),
  placeIds: z.array(z.string()).describe("In the order of saving."),
});

export const shownList = ({ id, name, placeIds }: OwnList): z.infer<typeof userList> => ({
  listId: id,
  name,
  placeIds,
});

const listEdit = z.strictObject({
  listId: id.optional().describe("If given, the id in the path."),
  name: text(FACT_LIMITS.nameLength).trim().nullish().describe("Stays as it is if left out. Null clears it."),
  placeIds: boundedList(id, FACT_LIMITS.savedPlacesPerUser),
});

const listParams = z.strictObject({ id, listId: id });
const owners = { role: "server", ownToken: true } as const;
const listRoute = { ...owners, path: "/v1/users/{id}/lists/{listId}", params: listParams } as const;
const bookmarkRoute = {
  ...owners,
  path: "/v1/users/{id}/lists/{listId}/places/{placeId}",
  params: listParams.extend({ placeId: id }),
  status: 204,
} as const;

const noSuchList = () => new Problem(404, "listId: This user has no list with this id.", "listId");

function reviseList(facts: FactStore, { id, listId }: z.infer<typeof listParams>, revise: ListRevision) {
  const checked: ListRevision = (list) => {
    const revised = revise(list);
    // A gateway may decode these, and then the removal of one bookmark would arrive as the deletion of another list.
    if (revised && !list && /[?/]/.test(listId)) {
      throw new Problem(400, 'listId: must not hold "?" or "/"; a list\'s name may', "listId");
    }
    return revised;
  };
  return namingUsers({ id }, facts.reviseOwnList(id, listId, checked));
}

export const userListRoutes = [
  route({
    name: "listUserLists",
    method: "GET",
    path: "/v1/users/{id}/lists",
    summary: "Read a user's lists; a user of whom nothing is stored has none",
    ...owners,
    params: idParams,
    query: z.strictObject(partQuery),
    answer: collection(userList).extend(partAnswer),
    async handle({ params, query }, { facts }) {
      const profile = await facts.describeUser(params.id);
      if (!profile) await namingUsers(params, facts.assertNotErased(params.id));
      return partOf({ items: (profile?.lists ?? []).map(shownList) }, query.part);
    },
  }),
  route({
    name: "getUserList",
    method: "GET",
    ...listRoute,
    summary: "Read one of a user's lists",
    answer: userList,
    async handle({ params }, { facts }) {
      const list = await facts.readOwnList(params.id, params.listId);
      if (!list) throw noSuchList();
      return shownList(list);
    },
  }),
  route({
    name: "putUserList",
    method: "PUT",
    ...listRoute,
    summary: "Create or replace one of a user's lists; a first write creates the user",
    body: listEdit,
    answer: userList,
    addedEntries({ params, body, caller }) {
      const list = caller.profile?.lists?.find(({ id }) => id === params.listId);
      const [held, given] = [new Set(list?.placeIds), new Set(body.placeIds)];
      const added = [...given].filter((placeId) => !held.has(placeId));
      if (!list) added.push(params.listId);
      if (body.name && body.name !== list?.name) added.push(body.name);
      return added.length === 0 && given.size < held.size ? null : added;
    },
    async handle({ params, body, caller }, { facts }) {
      assertSameId("listId", body.listId, params.listId);
      const placeIds = [...new Set(body.placeIds)];
      // Only new places are checked, so a list that holds a deleted place can still be reordered.
      const held = new Set((await facts.readOwnList(params.id, params.listId))?.placeIds);
      await assertPlaces(
        facts,
        placeIds.filter((placeId) => !held.has(placeId)),
        caller,
      );
      const nameOf = (list: OwnList | null) => (body.name === undefined ? list?.name : body.name) || null;
      const { after } = await reviseList(facts, params, (list) => ({ name: nameOf(list), placeIds }));
      return { listId: params.listId, name: nameOf(after), placeIds };
    },
  }),
  route({
    name: "deleteUserList",
    method: "DELETE",
    ...listRoute,
    summary: "Delete one of a user's lists",
    status: 204,
    async handle({ params }, { facts }) {
      if (!(await reviseList(facts, params, () => null)).before) throw noSuchList();
    },
  }),
  route({
    name: "addBookmark",
    method: "PUT",
    ...bookmarkRoute,
    summary: "Save a place to a list; the first creates the list",
    async handle({ params, caller }, { facts }) {
      await readVisiblePlace(facts, params.placeId, caller, "placeId");
      await reviseList(facts, params, (list) => ({
        name: list?.name ?? null,
        placeIds: [...new Set([...(list?.placeIds ?? []), params.placeId])],
      }));
    },
  }),
  route({
    name: "deleteBookmark",
    method: "DELETE",
    ...bookmarkRoute,
    summary: "Take a place off a list, if it is there",
    async handle({ params }, { facts }) {
      const without = (placeIds: string[]) => placeIds.filter((placeId) => placeId !== params.placeId);
      const { before } = await reviseList(
        facts,
        params,
        (list) => list && { ...list, placeIds: without(list.placeIds) },
      );
      if (!before) throw noSuchList();
    },
  }),
];
