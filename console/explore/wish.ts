/** A wish in words. The city says which request fields it became, and the reader may drop any part of those. */
import type { Circle } from "../address.ts";
import type { RecommendationRequest, Recommendations } from "../api.ts";

export type Understood = NonNullable<Recommendations["understood"]>;

/** One thing that a wish asks for, such as `{ field: "party", name: "diet", value: "vegan" }`. */
export interface Part {
  field: Exclude<keyof Understood, "pinned" | "unknownHours">;
  name?: string;
  value: unknown;
}

const BY_NAME = ["party", "where", "ratings", "interests"];
const BY_ITEM = ["kinds", "excludeKinds", "categories", "tastes", "excludeTastes", "diet", "awayFrom"];
/** A word such as "sightseeing" stands for many kinds, which are one part. */
const MOST_KINDS = 4;

/** Stands in the address. It holds no time, nor the reader's position, which change while the words stay the same. */
export function keyOf({ field, name, value }: Part): string {
  const item = field === "awayFrom" ? (value as Circle).lat : !Array.isArray(value) && value;
  return [field, name, BY_ITEM.includes(name ?? field) && item].filter(Boolean).join(".");
}

/** The areas that a wish keeps to, or out of. */
export const circlesIn = (parts: Part[]) =>
  parts.flatMap(({ field, value }) =>
    field === "near" || field === "awayFrom" ? { ...(value as Circle), isAvoided: field === "awayFrom" } : [],
  );

function partsOf(fields: object): Part[] {
  const split = (part: Part): Part[] =>
    BY_ITEM.includes(part.name ?? part.field) &&
    (part.field !== "kinds" || [part.value].flat().length <= MOST_KINDS)
      ? [part.value].flat().map((value) => ({ ...part, value }))
      : [part];
  return (Object.entries(fields) as [Part["field"], object][]).flatMap(([field, value]) =>
    BY_NAME.includes(field)
      ? Object.entries(value ?? {}).flatMap(([name, inner]) => split({ field, name, value: inner }))
      : split({ field, value }),
  );
}

function fieldsOf(parts: Part[]): Understood {
  const join = (same: Part[]) =>
    BY_ITEM.includes(same[0].name ?? same[0].field) ? same.flatMap(({ value }) => value) : same[0].value;
  const gather = (some: Part[], by: "field" | "name", merge: (same: Part[]) => unknown) =>
    Object.fromEntries(some.map((part) => [part[by], merge(some.filter((other) => other[by] === part[by]))]));
  return gather(parts, "field", (same) =>
    same[0].name === undefined ? join(same) : gather(same, "name", join),
  );
}

/**
 * `understood` repeats what the request itself says of the same fields. This gives the `parts` that the words added
 * and that are still wanted, and the `fields` to lay over the request in place of the words.
 */
export function withoutDropped(understood: Understood, request: RecommendationRequest, dropped: string[]) {
  // `pinned` puts first the places that meet the whole wish.
  const { pinned, unknownHours, ...wished } = understood;
  const own = new Set(partsOf(request).map((part) => JSON.stringify(part)));
  const isOwn = (part: Part) => own.has(JSON.stringify(part));
  const kept = partsOf(wished).filter((part) => isOwn(part) || !dropped.includes(keyOf(part)));
  const fields = fieldsOf(kept);
  const withoutOwnIds = (part: Part): Part =>
    part.field === "exclude"
      ? { ...part, value: (part.value as string[]).filter((id) => !request.exclude?.includes(id)) }
      : part;
  return {
    parts: kept.filter((part) => !isOwn(part)).map(withoutOwnIds),
    fields: { ...fields, ...(fields.openAt && unknownHours && { unknownHours }) },
  };
}
