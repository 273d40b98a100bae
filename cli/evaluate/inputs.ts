import { realpath } from "node:fs/promises";
import { basename, dirname } from "node:path";
import { type City, userCount } from "../../shared/engine/dataset/city.ts";
import { secondsOf } from "../../shared/engine/dataset/interactions.ts";
import { indexOfString, stringAt, stringCount } from "../../shared/engine/dataset/strings.ts";
import {
  givenSplit,
  hasTimes,
  knownAtCut,
  type LaterVisit,
  randomSplit,
  type Split,
  timeSplit,
  withoutLaterPlaces,
} from "../../shared/evaluation/split.ts";
import { applyUserChange } from "../../shared/intake/apply-changes.ts";
import type { Table } from "../../shared/intake/changes.ts";
import { SCHEMAS } from "../../shared/intake/columns.ts";
import { type ImportReport, readImport } from "../../shared/intake/import.ts";
import { formatCount, IntakeError, quote, RowFault } from "../../shared/intake/input-file.ts";
import type { Schema } from "../../shared/intake/layout.ts";
import { describeProblems, rejectedCount } from "../../shared/intake/report.ts";
import { type DiskFile, loadCity } from "../city-files.ts";
import { note } from "../output.ts";
import { withProgress } from "../progress.ts";
import { placeIn } from "./answers.ts";
import { type DecodingOptions, oneFile, readRecords } from "./records.ts";

export async function readCity(
  path: string,
  { encoding, dateOrder }: DecodingOptions,
): Promise<{ city: City; report: ImportReport }> {
  const { city, report } = await withProgress("reading", (onProgress) =>
    loadCity(path, { encoding, dateOrder, onProgress }),
  );
  for (const text of report.notes) note(text);
  return { city, report };
}

interface SplitOptions extends DecodingOptions {
  test?: string;
  /** By time where the city has times, unless given. */
  split?: "time" | "random";
  /** The table that the test file holds. */
  as: Table;
  seed: number;
}

/** The city, and a test file that is none of its own. */
async function readCityAndTest(
  path: string,
  test: string,
  options: DecodingOptions,
): Promise<{ city: City; file: DiskFile }> {
  const file = await oneFile(test);
  const { city, report } = await readCity(path, options);
  const isInCity = (await realpath(dirname(file.path))) === (await realpath(path));
  if (isInCity && report.files.some(({ name }) => name === basename(file.path))) {
    throw new IntakeError(
      file.name,
      "is one of the city's own files, so it would be trained on; move it out of the folder",
    );
  }
  return { city, file };
}

export async function readSplit(path: string, options: SplitOptions): Promise<Split> {
  const { test, split, as, seed, encoding, dateOrder } = options;
  if (test === undefined) {
    const { city } = await readCity(path, options);
    if (split === "random" || (split === undefined && !hasTimes(city))) return randomSplit(city, seed);
    note("testing on the last 20% of the visits, for users known before them");
    return timeSplit(city);
  }
  if (split === "random") throw new Error("--split random makes its own test part: leave out --test.");
  const { city, file } = await readCityAndTest(path, test, options);
  const { ids } = city.places;
  const knownPlaces = async () =>
    new Set(Array.from({ length: stringCount(ids) }, (_, place) => stringAt(ids, place)));
  const checked = await readImport([file], { as, knownPlaces, encoding, dateOrder });
  if (rejectedCount(checked.report) > 0)
    throw new IntakeError(file.name, `has invalid rows\n${describeProblems(checked.report)}`);
  for (const text of checked.report.notes) note(text);
  const profiles = Array.from(checked.changes.users(), (change) => applyUserChange(null, change));
  // Ids that a spreadsheet has changed would otherwise only show as poor figures.
  const strangers = profiles.filter(({ id }) => indexOfString(city.users.ids, id) < 0);
  if (strangers.length > 0) {
    const share = `${formatCount(strangers.length)} of ${formatCount(profiles.length)} users`;
    note(
      `${file.name}: the city's files lack ${share}, such as ${quote(strangers[0].id)}; ${split === "time" ? "they are left out" : "they count as new users"}`,
    );
  }
  return split === "time" ? knownAtCut(givenSplit(city, profiles)) : givenSplit(city, profiles);
}

const LATER_VISITS = {
  name: "visits",
  columns: {
    ...SCHEMAS.visits.columns,
    time: { ...SCHEMAS.visits.columns.time, required: true },
    trip: {},
    scored: {},
  },
} satisfies Schema;

/** The city to train on, and the visits after it: those of the files, or else the last 20% of its own. */
export async function readLaterVisits(
  path: string,
  { test, history, ...options }: DecodingOptions & { test?: string; history?: string },
): Promise<{ training: City; laterVisits: LaterVisit[] }> {
  if (test === undefined) {
    if (history !== undefined) throw new Error("--history needs --test.");
    return timeSplit((await readCity(path, options)).city);
  }
  const { city } = await readCityAndTest(path, test, options);
  const strangers = new Map<string, number>();
  const userOf = (id: string): number => {
    const known = indexOfString(city.users.ids, id);
    if (known < 0 && !strangers.has(id)) strangers.set(id, userCount(city) + strangers.size);
    return strangers.get(id) ?? known;
  };
  const read = (visitsPath: string, isHistory: boolean) =>
    readRecords(visitsPath, LATER_VISITS, options, (row): LaterVisit => {
      const time = row.time("time");
      if (time === null) throw new RowFault("time is missing");
      const [user, place] = [userOf(row.id("user_id")), placeIn(city, row.id("place_id"))];
      const [trip, scored] = [row.optionalId("trip"), row.flag("scored") ?? false];
      return { user, place, seconds: secondsOf(time), trip, scored, isHistory };
    });
  const between = history === undefined ? [] : await read(history, true);
  const laterVisits = [...between, ...(await read(test, false))];
  return { training: withoutLaterPlaces(city, laterVisits), laterVisits };
}
