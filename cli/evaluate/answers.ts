import { basename } from "node:path";
import { RATING_RANGE } from "../../shared/domain/event.ts";
import type { City } from "../../shared/engine/dataset/city.ts";
import { placeAt } from "../../shared/engine/dataset/place-columns.ts";
import { indexOfString } from "../../shared/engine/dataset/strings.ts";
import type { Answers } from "../../shared/evaluation/survey.ts";
import { PLACE_ID, RATING, USER_ID } from "../../shared/intake/columns.ts";
import { IntakeError, quote, RowFault } from "../../shared/intake/input-file.ts";
import { plainName, type Schema } from "../../shared/intake/layout.ts";
import { BYTE_ORDER_MARK, spreadsheetCsv } from "../../shared/intake/spreadsheet.ts";
import type { Row } from "../../shared/intake/values/row.ts";
import { type DecodingOptions, readRecords } from "./records.ts";

/** A survey and a questionnaire are the same kind of file. `name` and `categories` are for people to read. */
const ANSWERS = {
  name: "answers",
  columns: {
    user_id: {
      ...USER_ID,
      synonyms: ["respondent_id", "respondent", "participant_id", "participant", ...(USER_ID.synonyms ?? [])],
    },
    place_id: PLACE_ID,
    name: {},
    categories: {},
    rating: { ...RATING, synonyms: ["answer", "response", ...(RATING.synonyms ?? [])] },
  },
} satisfies Schema;

type AnswerRow = Row<keyof typeof ANSWERS.columns>;

/** The wording of the lists paper's survey. */
const SCALE = ["very uninteresting", "uninteresting", "neutral", "interesting", "very interesting"].map(
  plainName,
);
const NO_OPINION = plainName("no opinion");

function answerIn(row: AnswerRow): number | null {
  const words = plainName(String(row.cell("rating")));
  if (words === NO_OPINION) return null;
  if (SCALE.includes(words)) return SCALE.indexOf(words) + 1;
  return row.number("rating", RATING_RANGE);
}

/** The number of the place that a row names. */
export function placeIn(city: City, placeId: string): number {
  const place = indexOfString(city.places.ids, placeId);
  if (place >= 0) return place;
  throw new RowFault(`place_id ${quote(placeId)} is not a place of this city`, "unknown-place");
}

/** Throws IntakeError, with the line, at the first bad row. */
export async function readAnswers(path: string, city: City, options: DecodingOptions): Promise<Answers> {
  const answers = new Map<string, Map<string, number | null>>();
  await readRecords(path, ANSWERS, options, (row) => {
    const [respondent, placeId, answer] = [row.id("user_id"), row.id("place_id"), answerIn(row)];
    placeIn(city, placeId);
    const own = answers.get(respondent) ?? new Map<string, number | null>();
    const earlier = own.get(placeId) ?? null;
    if (earlier !== null && answer !== null && earlier !== answer)
      throw new RowFault(`${quote(respondent)} gave another answer for ${quote(placeId)} earlier; keep one`);
    answers.set(respondent, own.set(placeId, answer ?? earlier));
  });
  if (answers.size === 0) throw new IntakeError(basename(path), "has no answers");
  return answers;
}

/** To be filled in and read back by `readAnswers`. */
export function questionnaireCsv(
  city: City,
  questions: readonly { respondent: string; placeId: string }[],
): string {
  const rows = questions.map(({ respondent, placeId }) => {
    const { name, categories } = placeAt(city.places, indexOfString(city.places.ids, placeId));
    return [respondent, placeId, name, categories.join("|"), null];
  });
  return BYTE_ORDER_MARK + spreadsheetCsv([Object.keys(ANSWERS.columns), ...rows]);
}
