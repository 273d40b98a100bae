/**
 * Puts Spanish, French and Italian hours into English. The library guesses at foreign words one by one, so it takes
 * "L-V" (lunes a viernes) for Saturday to Sunday, and "mar" for March.
 */

const ENGLISH = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
const NAMES = [
  "lun(?:es|di|ed[iì])?",
  // Not in a range of months, such as "Mar-Oct" or "Nov-Mar".
  "(?<!(?:sep|oct|nov|dec|jan|feb)-)mar(?:tes|di|ted[iì])?(?!-(?:apr|may|jun|jul|aug|sep|oct|nov|dec))",
  "mi[eé](?:rcoles)?|mer(?:credi|coled[iì])?",
  "jue(?:ves)?|jeu(?:di)?|gio(?:ved[iì])?",
  "vie(?:rnes)?|ven(?:dredi|erd[iì])?",
  "s[aá]b(?:ados?|ato)?|sam(?:edi)?",
  "dom(?:ingos?|enica)?|dim(?:anche)?",
];
const words = (pattern: string): RegExp =>
  new RegExp(String.raw`(?<!\p{L})(?:${pattern})(?!\p{L})\.?`, "giu");
const DAY_NAMES = NAMES.map(words);

const INITIALS = "LMXJVSD";
const INITIAL = new RegExp(String.raw`\b[${INITIALS}]\b`, "g");
/** A range that English initials, as in "M-S", can't be. */
const INITIALS_RANGE = /\b(?:[LXJV] ?[-–a] ?[LMXJVSD]|[MS] ?[-–a] ?[XJVD])\b/;

const SMALL_WORDS: [RegExp, string][] = [
  [words("cerrado|ferm[eé]|chiuso"), "closed"],
  [words("a las|alle|alla|al|au|a|à"), "-"],
  [words("de|du|dal|dalle|le|los|il|y|et|e"), " "],
];
/** Portuguese shares its weekend's words with Spanish, and the library reads it well. */
const PORTUGUESE = words("seg(?:unda)?|ter(?:ça)?|qua(?:rta)?|qui(?:nta)?|sex(?:ta)?");

/** Any other text stays as it is. */
export function romanceInEnglish(text: string): string {
  const hasInitials = INITIALS_RANGE.test(text);
  // "Mar" alone is the month.
  const hasNames = DAY_NAMES.some((day) => text.match(day)?.some((word) => !/^mar\.?$/i.test(word)));
  if ((!hasInitials && !hasNames) || text.includes('"') || text.match(PORTUGUESE)) return text;
  let result = hasInitials ? text.replace(INITIAL, (letter) => ENGLISH[INITIALS.indexOf(letter)]) : text;
  DAY_NAMES.forEach((day, index) => {
    result = result.replace(day, ENGLISH[index]);
  });
  return SMALL_WORDS.reduce((sofar, [pattern, word]) => sofar.replace(pattern, word), result);
}
