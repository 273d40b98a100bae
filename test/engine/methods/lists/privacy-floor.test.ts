import fc from "fast-check";
import { expect, test } from "vitest";
import { searchPlaces, starterPlaces } from "../../../../shared/engine/index.ts";
import { SIMILARITY_NAMES } from "../../../../shared/engine/methods/lists/measures.ts";
import { recommend } from "../../../../shared/engine/recommend.ts";
import {
  cityFacts,
  listFact,
  listsIn,
  modelOf,
  placeFact,
  placesIn,
  profilesIn,
  ratingsIn,
  userFact,
} from "../../../support/cities.ts";

const FLOOR = { privacyFloor: true };
const listsModel = (facts) => modelOf(facts, { methods: ["lists"] });
const ask = (model, query, context = FLOOR) => recommend(model, { limit: 100, ...query }, context).items;
const like = (model, id, similarity, context = FLOOR) =>
  ask(model, { method: "lists", similarity, ratings: new Map([[id, 5]]) }, context);
const ids = (items) => items.map((item) => item.placeId);

/** A person with one list, and a visit that sets them apart from others who have that list. */
const person = (id, placeIds) => [
  placeFact(`only-${id}`),
  userFact(id, [`only-${id}`]),
  listFact(`list-${id}`, placeIds, { ownerId: id }),
];
const places = (...placeIds) => placeIds.map((id) => placeFact(id));

test("one person's places come no nearer the top than an unrelated person's", async () => {
  const cases = cityFacts.chain((facts) => fc.tuple(fc.constant(facts), ratingsIn(facts), fc.boolean()));
  await fc.assert(
    fc.asyncProperty(cases, async ([facts, ratings, areCommon]) => {
      // The stranger's ids come first, so that a tie goes to them.
      const [secret, unrelated] = ["z", "y"].map((letter) => [1, 2, 3].map((i) => `${letter}${i}`));
      const others = [1, 2].flatMap((i) => [
        ...person(`z-fan${i}`, secret),
        ...person(`y-fan${i}`, unrelated),
      ]);
      const model = await listsModel([
        ...facts,
        ...places(...secret, ...unrelated),
        ...person("ann", [...ratings.keys(), ...secret]),
        ...person("stranger", unrelated),
        ...(areCommon ? others : []),
      ]);
      for (const similarity of SIMILARITY_NAMES) {
        for (const order of ["best", "worst"]) {
          const items = ask(model, { method: "lists", similarity, order, ratings });
          const [hers, theirs] = [secret, unrelated].map((set) =>
            items.filter((item) => set.includes(item.placeId)),
          );
          const shown = ({ score, because }) => ({ score, because });
          expect(hers.map(shown)).toEqual(theirs.map(shown));
          if (hers.length > 0) expect(items.indexOf(hers[0])).toBeGreaterThan(items.indexOf(theirs[0]));
        }
      }
    }),
    { numRuns: 25 },
  );
});

test("a link counts its editorial lists, and its owned ones only if the floor's rules hold", async () => {
  await fc.assert(
    fc.asyncProperty(cityFacts, async (facts) => {
      const lists = listsIn(facts);
      const placesOf = ({ id, visits, ratings, tips }) => {
        const listed = lists.filter((list) => list.ownerId === id).flatMap((list) => list.placeIds);
        const all = [...visits.keys(), ...ratings.keys(), ...tips.map((tip) => tip.placeId), ...listed];
        return JSON.stringify([...new Set(all)].sort());
      };
      const personOf = new Map(profilesIn(facts).map((profile) => [profile.id, placesOf(profile)]));
      const isCommon = (id) =>
        [...new Set(personOf.values())].filter((own) => JSON.parse(own).includes(id)).length >= 3;
      const model = await listsModel(facts);
      for (const { id } of placesIn(facts)) {
        for (const { placeId, score, because } of like(model, id, "intersection")) {
          const both = lists.filter((list) => list.placeIds.includes(id) && list.placeIds.includes(placeId));
          const owned = both.filter((list) => list.ownerId !== null);
          const supporters = new Set(owned.map((list) => personOf.get(list.ownerId))).size;
          const expected =
            2 * (both.length - (isCommon(id) && isCommon(placeId) && supporters >= 2 ? 0 : owned.length));
          expect(score ?? 0).toBe(expected);
          if (because.length > 0) expect(because[0].contribution).toBe(expected);
        }
      }
    }),
    { numRuns: 60 },
  );
});

test.each(SIMILARITY_NAMES)(
  "%s: three people's lists count in full, and three copies of one don't",
  async (similarity) => {
    const base = [...places("clinic", "east", "west"), listFact("guide", ["west"])];
    const people = await listsModel([
      ...base,
      ...["a", "b", "c"].flatMap((id) => person(id, ["clinic", "east"])),
    ]);
    const scored = (items) => items.filter((item) => item.source === "lists");
    expect(scored(like(people, "clinic", similarity))).toEqual(
      scored(like(people, "clinic", similarity, {})),
    );
    expect(like(people, "clinic", similarity)[0]).toMatchObject({ placeId: "east", source: "lists" });

    const copies = ["a", "b", "c"].map((ownerId) => listFact(ownerId, ["clinic", "east"], { ownerId }));
    expect(like(await listsModel([...base, ...copies]), "clinic", similarity)).toMatchObject([
      { placeId: "west", source: "popular" },
      { placeId: "east", source: "popular" },
    ]);
  },
);

test("a place that fewer than three people have gains no popularity from them, in any answer", async () => {
  const model = await listsModel([
    ...places("a-empty", "copied", "hub", "pair"),
    ...["u1", "u2", "u3"].flatMap((id) => [
      placeFact(`z-${id}`),
      userFact(id, ["hub", `z-${id}`, ...(id < "u3" ? ["pair"] : [])]),
    ]),
    ...["c1", "c2", "c3", "c4"].map((id) => userFact(id, ["copied"])),
    listFact("own", ["pair"], { ownerId: "u1" }),
  ]);
  const floored = ["hub", "a-empty", "copied", "pair", "z-u1", "z-u2", "z-u3"];
  expect(ask(model, { method: "popular" }).map((item) => item.score)).toEqual([3, 0, 0, 0, 0, 0, 0]);
  for (const method of ["popular", "lists"]) {
    expect(ids(ask(model, { method }))).toEqual(floored);
    expect(ids(ask(model, { method, candidates: floored }))).toEqual(floored);
    expect(ids(ask(model, { method }, {})).slice(0, 3)).toEqual(["copied", "hub", "pair"]);
  }
  expect(ids(searchPlaces(model, "", {}, FLOOR))).toEqual(floored);
  expect(ids(starterPlaces(model, { limit: 2 }, FLOOR))).toEqual(["hub", "a-empty"]);
});
