/** Letters whose marks Unicode doesn't separate from them, and Greek's final sigma. */
const PLAIN_LETTERS: Record<string, string> = { ς: "σ", ø: "o", ł: "l", đ: "d", ħ: "h", æ: "ae", œ: "oe" };

/** Lower-case words without accents or apostrophes, one space apart. */
export function foldForSearch(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/\p{Mn}|['’ʼ`]/gu, "")
    .toUpperCase()
    .toLowerCase()
    .replace(/[ςøłđħæœ]/g, (letter) => PLAIN_LETTERS[letter])
    .replace(/[^\p{L}\p{N}\p{Mc}\p{So}]+/gu, " ")
    .trim();
}

/** Most names and word lists are plain ASCII, which needs only its case changed. */
const PLAIN_TEXT = /^[\w $?=,.-]*$/;

export const wordsOf = (text: string): string[] =>
  PLAIN_TEXT.test(text)
    ? (text.toLowerCase().match(/[a-z\d]+/g) ?? [])
    : foldForSearch(text.replaceAll("&", " and ")).split(" ").filter(Boolean);
