/** Cuts a wish into terms: first the phrases that are known, then the names of places, then what each "no" applies to. */
import { KINDS, type Kind, kindInfo } from "../../domain/kinds.ts";
import type { Model } from "../model/model.ts";
import type { Query, ServingContext } from "../pipeline/query.ts";
import { kindOf } from "../places/content.ts";
import { splitWords } from "../places/lexicon.ts";
import { tastesNamed } from "../places/taste-names.ts";
import { areaOf, FAMOUS, flagNamed, type Names } from "./city-words.ts";
import { negate } from "./negation.ts";
import { correctionOf, isArticle, NUMBERED, type Sense, senseOf, type Term } from "./terms.ts";

/** A wish's request, and the city that it is for. */
export interface Asking {
  model: Model;
  names: Names;
  isPlan: boolean;
  request: Query;
  context: ServingContext;
  idsOf(places: number[], most?: number): string[];
}

const LONGEST_PHRASE = 4;
const LONGEST_NAME = 8;
/** A part of a name stands for a famous place if only so many have it: "Uffizi" does, but not "grand" or the city's name. */
const FEW_NAMESAKES = { ofWord: 12, ofPhrase: 50 };

const HAS_ROOM = new Set<Kind | null>([
  "neighbourhood",
  "square",
  "park",
  "garden",
  "waterfront",
  "market",
  "mall",
  "station",
  "airport",
  "road",
]);
const ENDS_A_NAME = /^(square|street|road|avenue|park)$/;

/** Folded words, with the commas between them. A number keeps its decimal point. */
const wordsIn = (text: string): string[] =>
  text
    .split(/([,;!?、，]|(?<=\p{L}{4})\.|\d+\.\d+)/u)
    .flatMap((part, i) => (i % 2 === 0 ? splitWords(part) : /\d/.test(part) ? part : ","));

function senseIn({ model, isPlan }: Asking, phrase: string): Sense | undefined {
  const known = senseOf(phrase, isPlan);
  if (known && known.role !== "vague") return known;
  // "Romantic" is enough for "Ambience.romantic", but "street" is not for "Parking.street".
  const isQuality = known && !ENDS_A_NAME.test(phrase);
  const attribute = flagNamed(model, phrase) ?? (isQuality ? flagNamed(model, `.${phrase}`) : undefined);
  if (!attribute && tastesNamed(model.content, phrase).length === 0) return known;
  const senses = phrase.split(" ").map((word) => senseOf(word, isPlan));
  // An attribute such as "Good for Kids" must not take the place of a need, which is never relaxed, or of a meal.
  if (senses.some((sense) => sense?.need ?? sense?.time?.meal)) return undefined;
  if (attribute) return { attribute };
  // The category "Thai Restaurant" says no more than "Thai", which more places have.
  return known ?? (senses[0]?.subject?.taste ? undefined : { subject: { kinds: [], taste: phrase } });
}

function termAt(asking: Asking, words: string[]): Term {
  if (words[0] === ",") return { words: ",", role: "comma" };
  const text = words.slice(0, LONGEST_NAME).join(" ");
  for (const [pattern, senseFrom] of NUMBERED) {
    const match = pattern.exec(text);
    const sense = match && senseFrom(match);
    if (sense) return { words: match[0], ...sense };
  }
  const comma = words.indexOf(",");
  for (let length = Math.min(LONGEST_PHRASE, comma < 0 ? words.length : comma); length > 0; length--) {
    const phrase = words.slice(0, length).join(" ");
    const sense = senseIn(asking, phrase);
    if (sense) return { words: phrase, ...sense };
  }
  const [word] = words;
  if (asking.names.hasWord(word)) return { words: word, role: "unknown" };
  const correction = correctionOf(word);
  const sense = correction && senseIn(asking, correction);
  return sense ? { words: word, ...sense } : { words: asking.names.corrected(word) ?? word, role: "unknown" };
}

const textOf = (terms: Term[]): string => terms.map(({ words }) => words).join(" ");
const isUnknown = ({ role }: Term) => role === "unknown";
/** The index of names leaves these out, so a name must not start or end with one. */
const isJoint = ({ words }: Term) => /^(and|the|of|in|at)$/.test(words);
const isNoun = (term: Term) => isUnknown(term) || term.role === "vague" || !!term.subject;

/** The runs of terms from the first on, the longest first. */
const runsOf = (terms: Term[]): Term[][] =>
  terms
    .slice(0, LONGEST_NAME)
    .map((_, last) => terms.slice(0, last + 1))
    .filter((run) => run.every(({ role }) => role !== "comma") && !isJoint(run[run.length - 1]))
    .reverse();

/** The place that "near", "in" or "like" is followed by. It takes the terms that it used from `rest`. */
function objectOf(asking: Asking, { role, words }: Term, rest: Term[]): Term | undefined {
  const { model, names } = asking;
  const skipped = Number(isArticle(rest[0]));
  const take = (run: Term[], sense: Sense) => ({
    words: `${words} ${textOf(rest.splice(0, skipped + run.length))}`,
    ...sense,
  });
  const as = role === "like" ? "like" : "near";
  const runs = runsOf(rest.slice(skipped));
  for (const run of runs) {
    const text = textOf(run);
    const district = role !== "like" && names.district(text);
    if (district)
      return take(run, { area: role === "near" && district.circle ? { circle: district.circle } : district });
    const meant = run.length === 1 && meantBy(asking, rest[0], run[0]);
    if (meant) return take(run, { named: { places: meant, as } });
    if (!run.some(isNoun) || (run.length === 1 && !isUnknown(run[0]))) continue;
    // "In Boston" is not about the Boston Market, so "in" needs the whole name of a place that one can be in.
    const whole = names.whole(text).filter((place) => role !== "in" || HAS_ROOM.has(kindOf(model, place)));
    // "Like sushi bars" names no place.
    if (role === "like" && !run.some(isUnknown) && !(names.rankOf(whole[0]) < FAMOUS)) continue;
    // "The East Village" is not a place called East, and "Harvard Square" is not the Harvard Club.
    const next = rest[skipped + run.length];
    if (next && (ENDS_A_NAME.test(next.words) || (role === "in" && isUnknown(next)))) continue;
    const places =
      role === "in" || !isNoun(run[run.length - 1]) ? whole : bestOf(names, whole, names.partly(text));
    const area =
      role !== "like" && whole.length === 0 && run.every(isNoun) && areaOf(model, names.partly(text));
    if (area && !(names.rankOf(places[0]) < FAMOUS)) return take(run, { area: { circle: area } });
    if (places.length > 0) return take(run, { named: { places, as } });
  }
  const [first] = rest.slice(skipped);
  const isOwn = /^(my|our)$/.test(rest[0]?.words ?? "");
  if ((role === "near" || words === "by") && first?.subject && !isOwn && !rest[skipped + 1]?.subject)
    return take([first], { subject: first.subject, named: { places: [], as } });
  // An unknown place's words must not be read as wishes: "near Elm Park" asks for no park.
  const unfound = runs.find(
    (run) => run.every(isNoun) && (role === "near" || isUnknown(run[0]) || (role === "in" && skipped > 0)),
  );
  return unfound && take(unfound, role === "near" ? { named: { places: [], as } } : { role: "vague" });
}

/** A famous place that has the words in its name beats an obscure one of just that name. */
const bestOf = ({ rankOf }: Names, whole: number[], partly: number[]): number[] =>
  whole.length === 0 || (rankOf(partly[0]) < FAMOUS && rankOf(whole[0]) > 10 * FAMOUS) ? partly : whole;

/** "The Duomo" and "the Strand" are each one famous place, though the words also mean a church and a beach. */
function meantBy(
  { names }: Asking,
  article: Term | undefined,
  { words, subject }: Term,
): number[] | undefined {
  if (article?.words !== "the" || subject?.kinds.length !== 1 || subject.taste || words.endsWith("s"))
    return undefined;
  const { label, errand } = KINDS[subject.kinds[0]];
  const [first] = errand || splitWords(label).includes(words) ? [] : names.partly(words);
  return names.rankOf(first) < FAMOUS ? [first] : undefined;
}

/** A name at the start of `rest`, whose terms it takes. */
function nameAt(asking: Asking, rest: Term[], before: Term | undefined): Term | undefined {
  const { model, names, isPlan } = asking;
  if (isArticle(rest[0]) || isJoint(rest[0])) return undefined;
  for (const run of runsOf(rest)) {
    const area = run.some(isNoun) && names.district(textOf(run));
    if (area) return { words: textOf(rest.splice(0, run.length)), area };
    const meant = run.length === 1 && !rest[1]?.subject && meantBy(asking, before, run[0]);
    if (meant) return { words: textOf(rest.splice(0, 1)), named: { places: meant, as: "itself" } };
    const hasUnknown = run.some(isUnknown);
    // "Best Pizza" and "Thai Restaurant" are wishes, though places have those names.
    const isPlain =
      run.length < 2 ||
      !run.some(isNoun) ||
      run.some(({ role, fields, need, time }) => fields || need || time || role === "food") ||
      run[0].role === "best";
    if (!hasUnknown && isPlain) continue;
    const text = textOf(run);
    const whole = names.whole(text);
    const partly = isNoun(run[0]) && isNoun(run[run.length - 1]) ? names.partly(text) : [];
    const isRare = partly.length <= FEW_NAMESAKES[run.length > 1 ? "ofPhrase" : "ofWord"];
    const famous = isRare ? partly.filter((place) => names.rankOf(place) < FAMOUS) : [];
    // A day should not be built around a hotel called "Stay", or an airport with "Liberty" in its name.
    const [best] = bestOf(names, whole, famous);
    if (
      isPlan &&
      run.length === 1 &&
      (best === undefined || kindInfo(kindOf(model, best)).errand || names.rankOf(best) >= 10 * FAMOUS)
    )
      continue;
    const isSure = hasUnknown
      ? whole.length > 0 || (run.length > 1 && famous.length > 0)
      : run.length > 2
        ? whole.length + famous.length > 0 && run.every(({ role }) => role !== "or")
        : names.rankOf(whole[0]) < FAMOUS;
    if (isSure) {
      const places = bestOf(names, whole, famous);
      return { words: textOf(rest.splice(0, run.length)), named: { places, as: "itself" } };
    }
    // The known words of a part of a name, as in "Katz deli", still say what is wanted.
    if (partly.length > 0 && run.every(isUnknown) && text.length > 2) {
      const as = famous.length > 0 ? "likely" : "partly";
      return { words: textOf(rest.splice(0, run.length)), named: { places: partly, as } };
    }
  }
  return undefined;
}

/** In "Darling Harbour restaurants", the place says where. */
function placeSubjects({ model }: Asking, terms: Term[]): void {
  terms.forEach(({ named, isNegated }, at) => {
    const isBeside = [terms[at - 1], terms[at + 1]].some((term) => term?.subject ?? term?.role === "food");
    if (named?.as === "itself" && !isNegated && isBeside && HAS_ROOM.has(kindOf(model, named.places[0])))
      named.as = "near";
  });
}

export function readTerms(asking: Asking, text: string): Term[] {
  const rest: Term[] = [];
  // "Gluten-free" is known, and "museum-free" is "no museum".
  const plain = text.replace(/(\p{L}+)-free\b/giu, (both, what) =>
    senseOf(splitWords(both).join(" "), false) ? both : `no ${what},`,
  );
  for (const words = wordsIn(plain); words.length > 0; ) {
    const term = termAt(asking, words);
    words.splice(0, term.words.split(" ").length);
    rest.push(term);
  }
  const terms: Term[] = [];
  while (rest.length > 0) {
    const term = nameAt(asking, rest, terms.at(-1)) ?? rest.splice(0, 1)[0];
    const takesPlace = term.role === "near" || term.role === "in" || term.role === "like";
    // "Must see the Uffizi" asks for no other sights.
    if (term.words === "must see" && rest[0] && (isArticle(rest[0]) || isNoun(rest[0]))) continue;
    if (term.role === "away" || (term.words === "outside" && rest[0]?.role === "unknown")) {
      const place = objectOf(
        asking,
        { ...term, role: term.words.startsWith("outside") ? "in" : "near" },
        rest,
      );
      terms.push(place ? { ...place, isNegated: true } : term);
      continue;
    }
    // "Within 500 m of the station" is near it.
    const isMeasured = term.meters !== undefined && /^(of|from)$/.test(rest[0]?.words ?? "");
    if (isMeasured) rest[0].role = "near";
    terms.push((takesPlace && objectOf(asking, term, rest)) || term);
  }
  negate(terms);
  if (!asking.isPlan) placeSubjects(asking, terms);
  return terms;
}
