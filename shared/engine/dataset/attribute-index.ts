import { QUERY_LIMITS } from "../../domain/limits.ts";
import { foldCase } from "./city.ts";
import { fieldAt, type Places } from "./place-columns.ts";
import { stringCount } from "./strings.ts";
import {
  createTermIndex,
  firstTerm,
  placesWith,
  type TermIndex,
  termsEqual,
  termsStarting,
} from "./term-index.ts";

export type AttributeScalar = string | number | boolean;
export type NumberRange = { min?: number; max?: number };
/** A value, any of several, or a range of numbers with both ends included. */
export type Condition = AttributeScalar | readonly AttributeScalar[] | NumberRange;

const DECIMAL = /^-?(0|[1-9]\d*)(\.\d+)?$/;
const FLAGS = new Map([
  ["yes", "true"],
  ["no", "false"],
]);

/** Text that sorts as the numbers do. */
function sortable(number: number): string {
  const bytes = Buffer.alloc(8);
  bytes.writeDoubleBE(Math.abs(number));
  return number < 0
    ? `-${Buffer.from(bytes.map((byte) => ~byte)).toString("hex")}`
    : `0${bytes.toString("hex")}`;
}

const nameTerm = (name: string): string => JSON.stringify(name);
const numberTerm = (name: string, number: number): string => `${nameTerm(name)}#${sortable(number)}`;

/** Files and query strings have only text, so 2 is "2", true is "yes", and letter case doesn't matter. */
function termOf(name: string, value: AttributeScalar): string {
  if (typeof value === "number") return numberTerm(name, value);
  const text = foldCase(String(value));
  const isNumber = text.length <= 15 && DECIMAL.test(text);
  return isNumber ? numberTerm(name, Number(text)) : `${nameTerm(name)}=${FLAGS.get(text) ?? text}`;
}

/**
 * Indexes every value of every attribute. Of a text too long for a `where` filter, only the attribute's name is
 * indexed.
 */
export function buildAttributeIndex(places: Places): TermIndex {
  const index = createTermIndex();
  for (let place = 0; place < stringCount(places.ids); place++) {
    for (const [name, values] of Object.entries(fieldAt(places, place, "attributes"))) {
      for (const value of [values].flat()) {
        const isTooLong = typeof value === "string" && value.length > QUERY_LIMITS.whereValueLength;
        index.add(isTooLong ? nameTerm(name) : termOf(name, value), place);
      }
    }
  }
  return index.finish();
}

export function hasAttribute(index: TermIndex, name: string): boolean {
  const [from, to] = termsStarting(index, nameTerm(name));
  return from < to;
}

const isRange = (condition: Condition): condition is NumberRange =>
  typeof condition === "object" && !Array.isArray(condition);

/**
 * The places whose attribute meets the condition, in lists that may overlap. An array meets it if any element does.
 */
export function placesMeeting(index: TermIndex, name: string, condition: Condition): Uint32Array[] {
  if (!isRange(condition)) {
    const terms = new Set([condition].flat().map((value) => termOf(name, value)));
    return [...terms].map((term) => placesWith(index, termsEqual(index, term)));
  }
  const numbers = termsStarting(index, `${nameTerm(name)}#`);
  const [least, most] = [condition.min ?? -Infinity, condition.max ?? Infinity].map((end) =>
    numberTerm(name, end),
  );
  const from = firstTerm(index.terms, numbers, (term) => term >= least);
  return [placesWith(index, [from, firstTerm(index.terms, [from, numbers[1]], (term) => term > most)])];
}
