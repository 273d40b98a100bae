import { isDeepStrictEqual } from "node:util";
import type * as z from "zod";
import { queueRebuild } from "../../control/queue.ts";
import { emptyPlace } from "../../domain/place.ts";
import { PLACE_FIELD_CHECKS, placeFieldsSchema } from "../../domain/place-checks.ts";
import type { FactStore, PlaceEdit } from "../../ports/fact-store.ts";
import { Problem } from "../../ports/problem.ts";
import type { Live } from "../live.ts";
import { storedPlace } from "./answer-fields.ts";
import { assertSameId, noSuchPlace } from "./fact-checks.ts";
import { id, idParams } from "./fields.ts";
import { recordsOfPlace, shownPlace } from "./places.ts";
import { route } from "./route.ts";

const placeEdit = placeFieldsSchema.extend({
  placeId: id.optional().describe("If given, the id in the path."),
  derivedKind: PLACE_FIELD_CHECKS.kind
    .optional()
    .describe("Lets what GET gave be sent back: a `kind` that equals it is not stated."),
  duplicateOf: id.optional().describe("Lets what GET gave be sent back. It is ignored."),
});

function checkedFields(
  pathId: string,
  { placeId, derivedKind, duplicateOf: _, ...fields }: z.infer<typeof placeEdit>,
): PlaceEdit {
  assertSameId("placeId", placeId, pathId);
  if (typeof fields.lat !== typeof fields.lon) {
    const field = typeof fields.lat === "number" || fields.lon === undefined ? "lon" : "lat";
    throw new Problem(400, `${field}: lat and lon go together, as two numbers or two nulls`, field);
  }
  if (derivedKind && fields.kind === derivedKind) fields.kind = null;
  return fields;
}

/** A forgotten body would empty every field, and importing the same file would not fill them again. */
async function assertNothingLost(facts: FactStore, id: string): Promise<void> {
  const stored = await facts.readPlace(id);
  if (stored === null || isDeepStrictEqual(stored, emptyPlace(id))) return;
  throw new Problem(400, 'The body has no fields. To empty this place on purpose, send { "name": null }.');
}

/**
 * Closing a place closes its duplicates too, or the next rebuild would show one of them instead. Closing a duplicate
 * that is not shown closes only that record.
 */
async function closeDuplicates(
  id: string,
  { facts, live }: { facts: FactStore; live: Live },
): Promise<string[]> {
  const [shownId, ...duplicates] = await recordsOfPlace(id, live);
  if (shownId !== id) return [];
  for (const duplicate of duplicates) await facts.patchPlace(duplicate, { closed: true });
  return duplicates;
}

const placeRoute = { path: "/v1/places/{id}", role: "admin", params: idParams } as const;

export const placeEditRoutes = [
  route({
    name: "putPlace",
    method: "PUT",
    ...placeRoute,
    summary: "Create or replace a place, and queue a rebuild",
    body: placeEdit,
    answer: storedPlace,
    async handle({ params, body }, services) {
      if (Object.keys(body).length === 0) await assertNothingLost(services.facts, params.id);
      const place = await services.facts.putPlace(params.id, checkedFields(params.id, body));
      const closedToo = body.closed ? await closeDuplicates(params.id, services) : [];
      for (const id of [params.id, ...closedToo]) await queueRebuild(services, "edit", ["places", id]);
      return shownPlace(place, services.live);
    },
  }),
  route({
    name: "patchPlace",
    method: "PATCH",
    ...placeRoute,
    summary: "Change some fields of a place, or close it, and queue a rebuild",
    body: placeEdit,
    answer: storedPlace,
    async handle({ params, body }, services) {
      const place = await services.facts.patchPlace(params.id, checkedFields(params.id, body));
      if (!place) throw noSuchPlace();
      const closedToo = body.closed ? await closeDuplicates(params.id, services) : [];
      for (const id of [params.id, ...closedToo]) await queueRebuild(services, "edit", ["places", id]);
      return shownPlace(place, services.live);
    },
  }),
  route({
    name: "deletePlace",
    method: "DELETE",
    ...placeRoute,
    summary: "Delete a place, and queue a rebuild",
    status: 204,
    async handle({ params }, services) {
      if (!(await services.facts.deletePlace(params.id))) throw noSuchPlace();
      await queueRebuild(services, "edit", ["places", params.id]);
    },
  }),
];
