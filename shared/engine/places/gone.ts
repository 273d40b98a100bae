import { cachedPer } from "../../math/cached.ts";
import { wordsOf } from "../fold-text.ts";
import { isAmong } from "./categories.ts";
import type { Description, Identity } from "./identify.ts";
import lists from "./words/traits.json" with { type: "json" };

const closedPhrasesOf = cachedPer(
  ({ closed }: typeof lists) => new Set(closed.split(" ").map((phrase) => wordsOf(phrase).join(" "))),
);

/** People note that a place has shut in brackets, between stars, or beside a dash or a colon, or in capitals at the end. */
const SEPARATORS = /[()[\]（）【】*:]|\s[-–—]\s|(?<=\p{Ll}) (?=CLOSED$)/u;

/** "Linden Bistro (closed)" and "Linden Bistro - closed in 2019", but not "(closed Mondays)" or "The Closed Door". */
function saysClosed(name: string): boolean {
  const pieces = name.split(SEPARATORS);
  const phraseOf = (piece: string) =>
    wordsOf(piece)
      .join(" ")
      .replace(/( in| since)? \d{4}$/, "");
  // "(closed: Mondays)" is about hours.
  return (
    pieces.length > 1 &&
    !/\([^)]*:/.test(name) &&
    pieces.some((piece) => closedPhrasesOf(lists).has(phraseOf(piece)))
  );
}

/** A year, a month or a day, as ISO 8601 spells it. "~2015" counts as 2015, and vaguer dates such as "C19" say nothing. */
function dateOf(value: unknown): string | undefined {
  const text = String(value).replace(/^(~|before |early |mid |late )/, "");
  if (/^\d{4}(-\d\d){0,2}$/.test(text)) return text;
  // A spreadsheet respells a date, as in 25/03/2019. Only its year is sure.
  return /^\w{1,9}[-/., ]+\w{1,9}[-/., ]+\d{2,4}$/.test(text) ? /^\d{4}|\d{4}$/.exec(text)?.[0] : undefined;
}

/** What a place's dates say at `now`, in milliseconds since 1970. */
export function stageOf(
  attributes: Description["attributes"],
  now: number,
): "unopened" | "ended" | "current" {
  const opens = dateOf(attributes.opening_date) ?? dateOf(attributes.start_date);
  const ended = dateOf(attributes.end_date);
  if (opens === undefined && ended === undefined) return "current";
  const today = new Date(now).toISOString();
  if (opens !== undefined && opens > today) return "unopened";
  return ended !== undefined && ended < today.slice(0, ended.length) ? "ended" : "current";
}

/** Whether a place's name or dates say that it is shut for good, or not open yet. */
export function isGone({ name, attributes }: Description, { kind }: Identity, now: number): boolean {
  const stage = stageOf(attributes, now);
  // A ruin's end date is when it fell out of use.
  const isRelic = "historic" in attributes || (kind !== null && isAmong(kind, ["historic_site"]));
  return saysClosed(name) || stage === "unopened" || (stage === "ended" && !isRelic);
}
