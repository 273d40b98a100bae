import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { KIND_NAMES } from "../../../shared/domain/kinds.ts";
import { emptyPlace, PLACE_FIELD_NAMES } from "../../../shared/domain/place.ts";
import { placeAt } from "../../../shared/engine/dataset/place-columns.ts";
import {
  emptyProfile,
  encodeModel,
  findPlace,
  listCategories,
  listKinds,
  openModel,
  planItinerary,
  recommend,
  SIMILARITY_NAMES,
  STRATEGY_NAMES,
  searchPlaces,
  starterPlaces,
  summariseModel,
  understand,
} from "../../../shared/engine/index.ts";
import { PART_NAMES } from "../../../shared/engine/model-file/parts.ts";
import { openFile, readHeader } from "../../../shared/engine/model-file/reader.ts";
import { modelOf } from "../../support/cities.ts";
import { EVERYTHING, townFacts } from "../auto/towns.ts";

// Made-up towns with every kind of fact, as releases wrote them. Never write these files again: users hold others like them.
const fixture = (name) => readFileSync(join(import.meta.dirname, "../fixtures", name));
const format1 = openModel(gunzipSync(fixture("format-1.bin.gz")));
const format2 = openModel(fixture("format-2.bin"));
const newModel = await modelOf(townFacts([...EVERYTHING, "lists"]));

const NOON = Date.UTC(2027, 4, 5, 10);
const LIKES = { ratings: { p0: 5, p13: 4, p2: 1 } };
const VISITOR = { visited: ["p12", "p13", "p14", "p1"] };
const HERE = { lat: 40.01, lon: 20.005 };

function queryOf({ ratings = {}, interests, visited, ...fields }) {
  const visits = new Map(visited?.map((placeId) => [placeId, { times: [Date.UTC(2024, 5)], untimed: 0 }]));
  const profile = visited && {
    ...emptyProfile("u1"),
    visits,
    friends: ["u2", "u3"],
    home: { city: "North" },
  };
  const asMap = (object) => object && new Map(Object.entries(object));
  return { ...fields, profile, ratings: asMap(ratings), interests: asMap(interests) };
}
const ask = (model, query, context = {}) => recommend(model, { ...queryOf(query), limit: 3 }, context).items;

/** A model reads these by the names that it stored itself, so a new name needs no default. */
const KEYED_BY_NAME = /\.(mixture|placeFeatures)$/;
/** Its readers allow for its absence. */
const OPTIONAL = ["model.lists.ids"];

/** The paths at which `current` has a field and `stored` has none. */
function missingFields(current, stored, path = "model") {
  const isRecord = (value) => value?.constructor === Object;
  if (!isRecord(current) || !isRecord(stored) || KEYED_BY_NAME.test(path)) return [];
  return Object.keys(current)
    .flatMap((key) =>
      key in stored ? missingFields(current[key], stored[key], `${path}.${key}`) : `${path}.${key}`,
    )
    .filter((missing) => !OPTIONAL.includes(missing));
}

describe.each([
  ["format-1", format1],
  ["format-2", format2],
])("a model stored as %s", (name, model) => {
  const { summary, answers } = JSON.parse(fixture(`${name}.json`));

  test("has every field of a new model; give any that it lacks a default in added-fields.ts", () => {
    expect(missingFields(newModel, model)).toEqual([]);
  });

  test("opens with all its facts", () => {
    expect(summariseModel(model).counts).toMatchObject(summary.counts);
    expect(Object.keys(placeAt(model.places, 0))).toEqual(["id", ...PLACE_FIELD_NAMES]);
  });

  test.each(answers.filter(({ query }) => query.method))("scores as it did: $query", ({ query, items }) => {
    for (const opened of [model, openModel(encodeModel(model))]) {
      expect(ask(opened, query).map(({ placeId, score }) => [placeId, score])).toEqual(
        items.map(([placeId, score]) => [placeId, expect.closeTo(score, 5)]),
      );
    }
  });

  test("answers each profile in its own way with auto", () => {
    const pages = answers.filter(({ query }) => !query.method).map(({ query }) => ask(model, query));
    expect(pages.flat().map((item) => item.source)).toEqual(new Array(3 * pages.length).fill("auto"));
    expect(new Set(pages.map((page) => page.map((item) => item.placeId).join())).size).toBe(pages.length);
  });

  test.each([
    {},
    { ...LIKES, novelty: 0 },
    { ...VISITOR, novelty: 1 },
    { interests: { museum: 5, bar: 1, "kind 1": 4 } },
    { ...VISITOR, at: { ...HERE, time: NOON } },
    { at: HERE },
    { ...LIKES, near: { ...HERE, radiusMeters: 5_000 }, maxPerCategory: 1, language: "fr" },
    { ...LIKES, bbox: [19, 39, 21, 41], excludeCategories: ["Bar"], exclude: ["p5"] },
    { ...LIKES, openAt: NOON, unknownHours: "keep" },
    ...STRATEGY_NAMES.map((strategy) => ({ ...VISITOR, method: "neighbours", strategy })),
  ])("fills a page for %j", (query) => {
    expect(ask(model, query).map(({ score }) => Number.isFinite(score ?? 0))).toEqual([true, true, true]);
  });

  test.each(SIMILARITY_NAMES)("answers by %s under the privacy floor", (similarity) => {
    const [first] = ask(model, { method: "lists", similarity, ratings: { p0: 5 } }, { privacyFloor: true });
    expect(first.score).toBeGreaterThan(0);
  });

  test("is searched and browsed", () => {
    expect(searchPlaces(model, "PLACE 17")[0].placeId).toBe("p17");
    const { query } = understand(model, findPlace(model, "p17").name, {
      people: [{}, {}],
      party: { wheelchair: true },
    });
    expect(recommend(model, query).items[0].placeId).toBe("p17");
    expect(findPlace(model, "p17").name).toMatch(/place 17$/i);
    expect(listKinds(model).map(({ kind }) => kind)).toEqual(KIND_NAMES);
    expect(listCategories(model).length).toBeGreaterThan(1);
    expect(starterPlaces(model).length).toBeGreaterThan(1);
  });

  test("plans a day on the town's clocks", () => {
    const day = { start: HERE, from: "2027-05-05T10:00", until: "2027-05-05T18:00" };
    const { start, stops } = planItinerary(model, { ...queryOf(LIKES), ...day });
    expect(start.leave).toBe("2027-05-05T10:00:00+03:00");
    expect(stops.length).toBeGreaterThan(1);
  });
});

test("format 1 keeps the first and last time of each user at each place", () => {
  const { columns: times } = format1.activity.times;
  expect([times.length, times.reduce((sum, time) => sum + time, 0)]).toEqual([1907, 3_256_703_474_400]);
});

test("format 2 keeps its kinds, hours, attributes and fitted rankers", () => {
  const filters = { kinds: ["museum"], where: { wheelchair: "no" }, openAt: NOON };
  expect(ask(format2, filters)).toMatchObject(new Array(3).fill({ kind: "museum", open: true }));
  expect(format2.auto.general.ranker.features.length).toBeGreaterThan(10);
  expect(format2.auto.next.ranker.features.length).toBeGreaterThan(10);
});

test("a field of places that is newer than the model is empty, from when its part is loaded", () => {
  const { likes: _likes, boost: _boost, ...older } = format2.places;
  const bytes = encodeModel({ ...format2, places: { ...older, details: { names: older.details.names } } });
  const file = openFile(bytes.subarray(0, readHeader(bytes).headLength));
  const load = (parts) => {
    for (const block of file.missingBlocks(parts)) block.fill(bytes.subarray(block.from, block.to));
    return file.modelWith(parts);
  };
  expect(Object.keys(load([]).places)).toEqual(expect.arrayContaining(["likes", "boost"]));
  expect(load([]).places.details).toBeUndefined();
  const { likes, boost, attributes } = emptyPlace("");
  expect(placeAt(load(PART_NAMES).places, 1)).toEqual({
    ...placeAt(format2.places, 1),
    likes,
    boost,
    attributes,
  });
});
