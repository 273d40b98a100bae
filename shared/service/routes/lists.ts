import * as z from "zod";
import { type EditedId, queueRebuild } from "../../control/queue.ts";
import { FACT_LIMITS } from "../../domain/limits.ts";
import type { PlaceList } from "../../domain/list.ts";
import { Problem } from "../../ports/problem.ts";
import { partAnswer, partOf, partQuery } from "../http/answer-size.ts";
import { assertPlaces, assertSameId, namingUsers, refuseGuests } from "./fact-checks.ts";
import { boundedList, id, idParams } from "./fields.ts";
import { route } from "./route.ts";

const OWNER = "The owner. A list with one is personal data; one without is editorial.";
const SIZE = "The declared size, where the list also holds places outside the city.";

const listEdit = z.strictObject({
  listId: id.optional().describe("If given, the id in the path."),
  placeIds: boundedList(id, FACT_LIMITS.placesPerList).refine((ids) => ids.length > 0, "must hold a place"),
  userId: id.nullish().describe(OWNER),
  size: z.int32().min(0).nullish().describe(SIZE),
  collaborative: z.boolean().optional(),
});

const storedList = z.object({
  listId: z.string(),
  placeIds: z.array(z.string()),
  userId: z.string().nullable().describe(OWNER),
  size: z.number().nullable().describe(SIZE),
  collaborative: z.boolean(),
});

function shown({ id, placeIds, ownerId, size, collaborative }: PlaceList): z.infer<typeof storedList> {
  return { listId: id, placeIds, userId: ownerId, size, collaborative };
}

const noSuchList = () => new Problem(404, "No list has this id.", "id");

const listRoute = { path: "/v1/lists/{id}", role: "admin", params: idParams } as const;

/** Writing an owned list also removes its owner's version, which a snapshot holds under no id, so it takes a scan. */
const editedId = ({ id, ownerId }: PlaceList): EditedId | undefined =>
  ownerId === null ? ["lists", id] : undefined;

export const listRoutes = [
  route({
    name: "getList",
    method: "GET",
    ...listRoute,
    summary: "Read a list as it is stored now",
    query: z.strictObject(partQuery),
    answer: storedList.extend(partAnswer),
    async handle({ params, query }, { facts }) {
      const list = await facts.readList(params.id);
      if (!list) throw noSuchList();
      return partOf(shown(list), query.part);
    },
  }),
  route({
    name: "putList",
    method: "PUT",
    ...listRoute,
    summary: "Create or replace a list, and queue a rebuild",
    body: listEdit,
    answer: storedList,
    async handle({ params, body, caller }, services) {
      const { listId, placeIds, userId = null, size = null, collaborative = false } = body;
      assertSameId("listId", listId, params.id);
      refuseGuests({ userId });
      await assertPlaces(services.facts, placeIds, caller);
      const list = { id: params.id, placeIds: [...new Set(placeIds)], ownerId: userId, size, collaborative };
      await namingUsers({ userId }, services.facts.putList(list));
      await queueRebuild(services, "edit", editedId(list));
      return shown(list);
    },
  }),
  route({
    name: "deleteList",
    method: "DELETE",
    ...listRoute,
    summary: "Delete a list, and queue a rebuild",
    status: 204,
    async handle({ params }, services) {
      const list = await services.facts.readList(params.id);
      if (!list || !(await services.facts.deleteList(params.id))) throw noSuchList();
      await queueRebuild(services, "edit", editedId(list));
    },
  }),
];
