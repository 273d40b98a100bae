/**
 * Letters that people type in place of each other, beyond case and accents. The table is worked out at the build, for
 * the city's own letters, and stored in the search index. So a request loads no dictionary.
 */

import hongKongForms from "opencc-js/dict/HKVariantsRev";
import japaneseForms from "opencc-js/dict/JPShinjitaiCharacters";
import simplifiedForms from "opencc-js/dict/TSCharacters";
import taiwanForms from "opencc-js/dict/TWVariantsRev";
import type { LetterFold as Fold } from "../model/search-index.ts";

/** Arabic, Persian and Urdu keyboards differ in these letters. The tatweel only stretches a word. */
const ARABIC = Object.entries({ ٱ: "ا", ىیےې: "ي", کڪ: "ك", ةۀہھەۃ: "ه", ـ: "" }).flatMap(
  ([letters, folded]) => [...letters].map((letter): Fold => [letter, folded]),
);

/** The zero of Arabic, Persian, Devanagari, Bengali, Tamil, Thai, Lao, Tibetan, Myanmar and Khmer digits. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xbe6, 0xe50, 0xed0, 0xf20, 0x1040, 0x17e0];
const digitFolds = (): Fold[] =>
  ZEROS.flatMap((zero) => [..."0123456789"].map((digit, i): Fold => [String.fromCharCode(zero + i), digit]));

const [FIRST_HIRAGANA, LAST_HIRAGANA, KATAKANA_OFFSET] = [0x3041, 0x3096, 0x60];

/** Katakana becomes hiragana. Voicing marks, which tell パン from バン, become letters, or they would be dropped as accents. */
function kanaFolds(): Fold[] {
  const folds: Fold[] = [];
  for (let code = FIRST_HIRAGANA; code <= LAST_HIRAGANA; code++) {
    const letter = String.fromCharCode(code);
    const folded = letter
      .normalize("NFD")
      .replace("\u3099", "ʺ")
      .replace("\u309a", "ʹ")
      // Names write the same word with ヶ and with ケ.
      .replace("ゖ", "け")
      .replace("ゕ", "か");
    folds.push([letter, folded], [String.fromCharCode(code + KATAKANA_OFFSET), folded]);
  }
  return folds;
}

/** Each of OpenCC's entries is a character and its other form, with a space between. */
const entriesOf = (dictionary: string): Map<string, string> =>
  new Map(dictionary.split("|").map((entry) => entry.split(" ") as Fold));

/** Traditional, regional and Japanese characters become simplified ones. */
function hanFolds(): Fold[] {
  const simplified = entriesOf(simplifiedForms);
  const steps = [...[japaneseForms, hongKongForms, taiwanForms].map(entriesOf), simplified];
  const alreadySimplified = new Set(simplified.values());
  const simplify = (letter: string) => steps.reduce((form, step) => step.get(form) ?? form, letter);
  return [...new Set(steps.flatMap((step) => [...step.keys()]))].map((letter): Fold => {
    const folded = alreadySimplified.has(letter) ? letter : simplify(letter);
    return [letter, folded];
  });
}

/** The folds that matter where places are described with these letters. */
export function letterFolds(letters: Set<string>): Fold[] {
  const hasScript = (script: RegExp) => [...letters].some((letter) => script.test(letter));
  const han = hasScript(/\p{sc=Han}/u) ? new Map(hanFolds()) : new Map<string, string>();
  const foldedLetters = new Set([...letters].map((letter) => han.get(letter) ?? letter));
  const folds = [
    ...digitFolds(),
    ...(hasScript(/\p{sc=Arabic}/u) ? ARABIC : []),
    ...(hasScript(/[\p{sc=Hiragana}\p{sc=Katakana}]/u) ? kanaFolds() : []),
    ...[...han].filter(([, folded]) => foldedLetters.has(folded)),
  ];
  return folds.filter(([letter, folded]) => letter !== folded);
}
