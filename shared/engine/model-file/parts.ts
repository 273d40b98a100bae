import { DEFAULT_SIMILARITY, MEASURES } from "../methods/lists/measures.ts";
import type { Query } from "../pipeline/query.ts";

/**
 * What a service downloads only when a request needs it, by paths in the model. Everything else is the core.
 * Until its part is loaded, a field is absent.
 */
export const MODEL_PARTS = {
  details: ["places.details"],
  search: ["search"],
  where: ["attributeIndex"],
  lists: ["listIndex"],
  simrank: ["listIndex.all.simRank", "listIndex.floored.simRank"],
  neighbours: ["neighbourIndex"],
};
export type ModelPart = keyof typeof MODEL_PARTS;
export const PART_NAMES = Object.keys(MODEL_PARTS) as ModelPart[];

export const valueAt = (tree: unknown, path: readonly string[]): unknown =>
  path.reduce((node, key) => (node as Record<string, unknown> | null)?.[key], tree);

/** The parts that answering a query reads. A search by name needs `search` too. */
export function partsFor(query: Query & { q?: string }): ModelPart[] {
  const { method, similarity = DEFAULT_SIMILARITY } = query;
  const parts: ModelPart[] = [];
  if (query.attributes?.length !== 0 || query.language) parts.push("details");
  if (query.where || query.q !== undefined) parts.push("where");
  if (query.q !== undefined) parts.push("search");
  if (method === "lists") parts.push("lists");
  if (method === "lists" && MEASURES[similarity].kind === "simrank") parts.push("simrank");
  if (method === "neighbours") parts.push("neighbours");
  return parts;
}
