/** What a word or a phrase of a wish can mean, from phrases.json and from the vocabulary that gives places their kinds. */
import { DIETS, type Diet, KIND_NAMES, type Kind, tasteOfDiet } from "../../domain/kinds.ts";
import { cachedPer } from "../../math/cached.ts";
import { wordsOf } from "../fold-text.ts";
import { lexicon } from "../places/lexicon.ts";
import { meaningOf } from "../places/meaning.ts";
import type { Circle, Understood } from "./fields.ts";
import table from "./phrases.json" with { type: "json" };

// In phrases.json, "_" joins a phrase. A `filler` says nothing, and a `vague` word says something that no field can.
// `unwanted` words mean something only after a "no", and a `notBefore` is a "no" that follows what it is about.
// `narrow` words are finer than the kind or taste that they stand for: an aquarium is a `zoo`, but not every zoo will do.

export type Role = keyof typeof table.roles | "comma" | "unknown";

export interface Time {
  /** On the local clocks. Above 24 is the night after. */
  hour?: number;
  /** Said as a number, which outweighs the hour of a meal. `eitherHalf` has no "am" or "pm". */
  clock?: "exact" | "eitherHalf";
  meal?: string;
  /** From 0, for Sunday. */
  weekday?: number;
  daysAhead?: number;
  mustBeOpen?: boolean;
}

/** A term has one of these, or two that go together. */
export interface Sense {
  role?: Role;
  /** The sort of place that is wanted. With a taste, `kinds` is what such places usually are. */
  subject?: { kinds: Kind[]; taste?: string; isNarrow?: boolean };
  /** Fields that are never relaxed. */
  need?: Understood;
  fields?: Understood;
  /** The fields when the term is negated. */
  opposite?: Understood;
  attribute?: string;
  time?: Time;
  meters?: number;
  stars?: number;
  /** A part of town that the words name. `districts` are its values of the attribute `neighbourhood`, if it has any. */
  area?: { circle?: Circle; districts?: string[] };
  /**
   * The places that it names, the best known first, and what the wish does with them. A part of a name is `likely`
   * where it is a rare word of a famous place's, such as "Uffizi".
   */
  named?: { places: number[]; as: "itself" | "likely" | "partly" | "near" | "like" };
}

export interface Term extends Sense {
  words: string;
  isNegated?: boolean;
}

export const isArticle = (term?: Term): boolean => /^(the|an?|my|our)$/.test(term?.words ?? "");

const phrasesIn = (list: string): string[] => list.split(" ").map((phrase) => wordsOf(phrase).join(" "));

const tablesOf = cachedPer(
  ({ roles, needs, unwanted, preferences, plans, attributes, times, kinds, tastes }: typeof table) => {
    const rows = (senses: [list: string, sense: object][]) =>
      senses.flatMap(([list, sense]) => phrasesIn(list).map((phrase) => [phrase, sense as Sense] as const));
    const general = rows([
      ...Object.entries(roles).map(([role, lines]): [string, object] => [lines.join(" "), { role }]),
      ...needs.map(({ words, fields }): [string, object] => [words, { need: fields }]),
      ...unwanted.map(({ words, ...sense }): [string, object] => [words, sense]),
      ...preferences.map(({ words, ...sense }): [string, object] => [words, sense]),
      ...Object.entries(attributes).map(([attribute, words]): [string, object] => [words, { attribute }]),
      ...times.map(({ words, ...time }): [string, object] => [words, { time }]),
      ...Object.entries(kinds).map(([names, words]): [string, object] => [
        words,
        { subject: { kinds: names.split(" ") } },
      ]),
      ...Object.entries(tastes).map(([taste, words]): [string, object] => [
        words,
        { subject: { kinds: meaningOf(taste)?.kinds ?? [], taste } },
      ]),
    ]);
    const spelt = [
      ...general.flatMap(([phrase, { role }]) => (role && role !== "food" ? [] : phrase)),
      ...KIND_NAMES,
      ...lexicon().tasteKinds.keys(),
    ];
    return {
      general: new Map(general),
      plans: new Map(rows(plans.map(({ words, ...sense }) => [words, sense]))),
      narrow: new Set(phrasesIn(table.narrow)),
      spellings: [...new Set(spelt.flatMap(wordsOf))],
    };
  },
);

export const singularOf = (phrase: string): string => phrase.replace(/s$/, "");

export function senseOf(phrase: string, isPlan: boolean): Sense | undefined {
  const { general, plans, narrow } = tablesOf(table);
  const listed = (isPlan && plans.get(phrase)) || general.get(phrase);
  if (listed) return listed;
  const { kinds, tastes: [taste] = [] } = meaningOf(phrase) ?? meaningOf(singularOf(phrase)) ?? {};
  if (!kinds || (kinds.length === 0 && !taste)) return undefined;
  // "Chinatown" says where, as any other name does.
  if (kinds[0] === "neighbourhood" && !phrase.startsWith("neighb")) return undefined;
  const diet: Diet | undefined = DIETS.find((each) => tasteOfDiet(each) === taste);
  if (diet) return { need: { party: { diet: [diet] } } };
  // Art and history are tastes of no one kind.
  return {
    subject: {
      kinds: kinds.length > 0 ? kinds : ["museum", "gallery"],
      taste,
      isNarrow: narrow.has(singularOf(phrase)),
    },
  };
}

/** Shorter words are too often one letter from another. */
const SHORTEST_CORRECTED = 6;

/** Whether two words start alike and differ by one letter, or by one swap. */
export function isTypoOf(word: string, known: string): boolean {
  if (known[0] !== word[0] || Math.abs(known.length - word.length) > 1) return false;
  let same = 0;
  while (same < word.length && word[same] === known[same]) same++;
  const [typed, meant] = [word.slice(same), known.slice(same)];
  const swapped = typed.slice(1, 2) + typed.slice(0, 1) + typed.slice(2);
  return (
    swapped === meant || [typed, typed.slice(1)].some((rest) => rest === meant || rest === meant.slice(1))
  );
}

export function correctionOf(word: string): string | undefined {
  const { spellings } = tablesOf(table);
  // "Piza" and "cofee" only miss a double letter.
  if (word.length < SHORTEST_CORRECTED)
    return spellings.find(
      (known) => word.length > 3 && isTypoOf(word, known) && known.replace(/(.)\1/, "$1") === word,
    );
  const correct = (typed: string) => spellings.find((known) => isTypoOf(typed, known));
  return correct(word) ?? (word.length > SHORTEST_CORRECTED ? correct(singularOf(word)) : undefined);
}

const NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
const NUMBER = `(\\d+(?:\\.\\d+)?|${NUMBER_WORDS.join("|")}|an?(?= ))`;
const numberOf = (text: string): number =>
  /^an?$/.test(text) ? 1 : Number(text) || Math.max(0, NUMBER_WORDS.indexOf(text));

/** By a unit's first letters. A minute is one on foot. */
const METERS: Record<string, number> = { mil: 1_609, km: 1_000, kil: 1_000, min: 80, blo: 100 };
/** Open until ten means open a little before it. */
const HOURS_OFF: Record<string, number> = {
  before: -0.5,
  until: -0.25,
  till: -0.25,
  til: -0.25,
  after: 0.25,
  past: 0.25,
};

function clockSense([, side, hours, minutes = "0", half]: string[]): Sense | undefined {
  const said = numberOf(hours) + Number(minutes) / 60;
  if (said > 24 || !(side || half || minutes !== "0")) return undefined;
  const hour = half ? (said % 12) + (half.startsWith("p") ? 12 : 0) : said;
  return {
    time: {
      hour: hour + (hour < 5 && half ? 24 : 0) + (HOURS_OFF[side] ?? 0),
      clock: half ? "exact" : "eitherHalf",
    },
  };
}

const startingWith = (pattern: string) => new RegExp(`^${pattern}(?= |$)`);

/** Phrases with a number in them. Amounts of money are read as dollars, euros or pounds for one meal. */
export const NUMBERED: [RegExp, (match: string[]) => Sense | undefined][] = [
  [
    startingWith(`${NUMBER} years? olds?`),
    ([, age]) => (numberOf(age) < 18 ? { need: { party: { children: true } } } : undefined),
  ],
  [startingWith(`(?:at least )?${NUMBER} stars?`), ([, stars]) => ({ stars: Math.min(5, numberOf(stars)) })],
  [
    startingWith(
      `(?:within |under |less than )?${NUMBER} ?(miles?|km|kilomet(?:er|re)s?|met(?:er|re)s?|m|blocks?|min(?:ute)?s?)(?: walk)?`,
    ),
    ([, count, unit]) => ({
      meters: Math.max(1, Math.round(numberOf(count) * (METERS[unit.slice(0, 3)] ?? 1))),
    }),
  ],
  [
    startingWith(`(?:under|below|less than) ${NUMBER}(?: 00)?(?: dollars?| bucks| euros?| pounds?)?`),
    ([, amount]) =>
      numberOf(amount) > 60
        ? undefined
        : {
            fields: {
              party: { maxPrice: 1 + Number(numberOf(amount) > 15) + Number(numberOf(amount) > 30) },
            },
          },
  ],
  [
    startingWith(
      `(?:(at|before|after|past|until|till?) )?(\\d\\d?|${NUMBER_WORDS.join("|")})(?:[ .]?([0-5]\\d))? ?([ap] ?m)?(?: ?oclock)?`,
    ),
    clockSense,
  ],
];
