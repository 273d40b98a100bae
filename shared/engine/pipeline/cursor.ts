import { QUERY_LIMITS } from "../../domain/limits.ts";
import { mix } from "../../math/random.ts";
import { withFields } from "../../math/with-fields.ts";
import type { Places } from "../dataset/city.ts";
import { stringAt } from "../dataset/strings.ts";
import { QueryError } from "../errors.ts";
import type { Query } from "./query.ts";

// A cursor is a seal, then a hash of each place id served so far. It names no model, so any instance can
// continue from it. With 40 bits, two of 1,000 places collide about once in two million scrolls, and the
// deepest cursor still fits a URL.
const HASH_BYTES = 5;

/** 40 bits from two independent multiplicative hashes. Not secret: a forged cursor only hides places from its forger. */
export function hashText(text: string): number {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let i = 0; i < text.length; i++) {
    const unit = text.charCodeAt(i);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul(high ^ unit, 0x5bd1e995);
    high ^= high >>> 15;
  }
  return (mix(high) & 0xff) * 2 ** 32 + (mix(low ^ high) >>> 0);
}

const stir = (hash: number, value: number): number => mix(Math.imul(hash, 31) + (value | 0));

/** The same for any order of an array's values, or of an object's or a map's entries. */
function hashValue(value: unknown): number {
  if (typeof value === "number") return stir(value, (value % 1) * 2 ** 30) ^ (value / 2 ** 32);
  if (typeof value !== "object" || value === null) return hashText(String(value)) | 0;
  let sum = 1;
  if (Array.isArray(value)) for (const each of value) sum = (sum + hashValue(each)) | 0;
  else {
    for (const [key, each] of value instanceof Map ? value : Object.entries(value)) {
      if (each !== undefined) sum = (sum + stir(hashText(key) | 0, hashValue(each))) | 0;
    }
  }
  return sum;
}

const whole = <Value>(value: Value) => value;

/** What each field of a query adds to a cursor's seal. Null for those that may change from page to page. */
const SEALED: { [Field in keyof Required<Query>]: ((value: Required<Query>[Field]) => unknown) | null } = {
  // The stored facts may change.
  profile: ({ id }) => id,
  ratings: whole,
  interests: whole,
  people: (people) => new Map(people.map((person, position) => [String(position), hashRequest(person)])),
  party: whole,
  novelty: whole,
  isCalibrated: whole,
  parameters: whole,
  explain: null,
  at: whole,
  method: whole,
  similarity: whole,
  strategy: whole,
  level: whole,
  k: whole,
  preferences: whole,
  order: whole,
  maxPerCategory: whole,
  includeSeen: whole,
  near: whole,
  awayFrom: whole,
  bbox: String,
  categories: whole,
  allCategories: whole,
  excludeCategories: whole,
  kinds: whole,
  excludeKinds: whole,
  tastes: whole,
  excludeTastes: whole,
  minRating: whole,
  minPrice: whole,
  indoors: whole,
  where: whole,
  openAt: whole,
  unknownHours: whole,
  exclude: whole,
  candidates: whole,
  pinned: null,
  limit: null,
  cursor: null,
  attributes: null,
  language: null,
};

/** A hash of all that makes a ranking what it is, apart from stored facts. `settings` has the query's defaults. */
export function hashRequest(query: Query, settings: Query = {}): number {
  const complete = withFields(query, settings);
  const hashField = <Field extends keyof Query>(field: Field, value: Required<Query>[Field] | undefined) =>
    value === undefined || !SEALED[field] ? 0 : stir(hashText(field) | 0, hashValue(SEALED[field](value)));
  let sum = 0;
  for (const field of Object.keys(complete) as (keyof Query)[])
    sum = (sum + hashField(field, complete[field])) | 0;
  return mix(sum);
}

/** Where a scroll stands: which places it has yet to serve, and the cursor that follows a page. */
export function openScroll({ ids }: Places, request: number, cursor: string | undefined) {
  const served = readCursor(request, cursor);
  const known = new Set(served);
  const hashOf = (place: number) => hashText(stringAt(ids, place));
  return {
    isUnserved: (place: number): boolean => known.size === 0 || !known.has(hashOf(place)),
    cursorAfter: (page: readonly number[]): string | null =>
      served.length + page.length < QUERY_LIMITS.pagingDepth
        ? writeCursor(request, [...served, ...page.map(hashOf)])
        : null,
  };
}

/** How many places the pages before a cursor held. */
export const servedCount = (cursor?: string): number =>
  cursor === undefined ? 0 : Buffer.from(cursor, "base64url").length / HASH_BYTES - 1;

const sealOf = (request: number, served: readonly number[]): number =>
  served.reduce((hash, place) => stir(stir(hash, place), place / 2 ** 32), request) >>> 0;

function writeCursor(request: number, served: readonly number[]): string {
  const cursor = Buffer.allocUnsafe(HASH_BYTES * (served.length + 1));
  cursor.writeUIntLE(sealOf(request, served), 0, HASH_BYTES);
  for (let i = 0; i < served.length; i++) cursor.writeUIntLE(served[i], HASH_BYTES * (i + 1), HASH_BYTES);
  return cursor.toString("base64url");
}

/** The hashes of the places that earlier pages served. */
function readCursor(request: number, text: string | undefined): number[] {
  if (text === undefined) return [];
  const cursor = Buffer.from(text, "base64url");
  const length = Math.floor(cursor.length / HASH_BYTES);
  const [seal, ...served] = Array.from({ length }, (_, i) => cursor.readUIntLE(HASH_BYTES * i, HASH_BYTES));
  if (served.length === 0 || cursor.length % HASH_BYTES !== 0 || seal !== sealOf(request, served)) {
    throw new QueryError(
      "cursor",
      "This cursor belongs to a different request, or was altered. Send it with the request that gave it; only limit may change.",
    );
  }
  return served;
}
