import fc from "fast-check";
import { expect, test } from "vitest";
import { buildModel, reusableOf } from "../../../shared/engine/build/build.ts";
import { driftBetween } from "../../../shared/engine/build/drift.ts";
import { cityFromFacts, createCityBuilder } from "../../../shared/engine/dataset/builder.ts";
import { withEdits } from "../../../shared/engine/dataset/edits.ts";
import { encodeModel, modelChecksum, openModel } from "../../../shared/engine/model-file/file.ts";
import { seededRandom } from "../../../shared/math/random.ts";
import { rowOf } from "../../../shared/math/sparse.ts";
import { cityFacts, listFact, placeFact, userFact } from "../../support/cities.ts";
import { smallTown } from "../../support/small-town.ts";

function snapshotOf(facts) {
  const builder = createCityBuilder();
  for (const fact of facts) builder.add(fact);
  return builder.snapshot();
}

const checksumOf = (tree) => modelChecksum(encodeModel(tree));

const placeId = fc.constantFrom("007", "7", "Ω", "p5", "p6", "a new one", "zz");
const edit = fc.oneof(
  fc
    .tuple(
      placeId,
      fc.option(fc.constantFrom({}, { name: "New", lat: 1, lon: 2, categories: ["zoo"] }), { freq: 3 }),
    )
    .map(([id, fields]) => ({ kind: "place", id, fact: fields && placeFact(id, fields) })),
  fc
    .tuple(fc.constantFrom("list-0", "list-1", "a list"), fc.option(fc.uniqueArray(placeId), { freq: 3 }))
    .map(([id, placeIds]) => ({ kind: "list", id, fact: placeIds && listFact(id, placeIds) })),
);

test("edits of a stored snapshot give the very bytes that the edited facts would", () => {
  let [patched, refused] = [0, 0];
  const withOwnList = userFact("keeper", [], {
    lists: [{ id: "list-0", name: null, placeIds: ["zz", "7"] }],
  });
  const property = fc.property(
    cityFacts,
    fc.array(fc.array(edit, { maxLength: 3 }), { minLength: 2, maxLength: 4 }),
    (given, rounds) => {
      let facts = [...given, withOwnList];
      let snapshot = snapshotOf(facts);
      for (const round of rounds) {
        const edits = { places: new Map(), lists: new Map() };
        for (const { kind, id, fact } of round) {
          facts = [...facts.filter((other) => other[kind]?.id !== id), ...(fact ? [fact] : [])];
          edits[`${kind}s`].set(id, fact?.[kind] ?? null);
        }
        const edited = withEdits(openModel(encodeModel(snapshot)), edits);
        snapshot = snapshotOf(facts);
        if (edited) expect(checksumOf(edited)).toBe(checksumOf(snapshot));
        if (edited) patched++;
        else refused++;
      }
    },
  );
  fc.assert(property, { numRuns: 60 });
  expect(refused).toBeGreaterThan(0);
  expect(patched).toBeGreaterThan(2 * refused);
});

test.each([
  ["a new place", [placeFact("a first place")]],
  ["a new list", [listFact("l0", ["p0", "p5", "p6"])]],
])("after %s, reuse changes nothing of a model but auto's weights", async (_, more) => {
  const reuse = reusableOf(await buildModel(cityFromFacts(smallTown)));
  const validation = { users: 99 };
  const city = cityFromFacts([...smallTown, ...more]);
  const quick = await buildModel(city, { reuse: { ...reuse, fitted: { ...reuse.fitted, validation } } });
  const full = await buildModel(city);
  expect(checksumOf(quick)).toBe(checksumOf({ ...full, auto: { ...full.auto, validation } }));
});

test("drift is the share of places or of links that changed, whatever a new place does to the numbering", () => {
  const places = Array.from({ length: 20 }, (_, i) => placeFact(`p${i}`, { lat: i, lon: i }));
  const users = Array.from({ length: 50 }, (_, i) => userFact(`u${i}`, ["p1", `p${2 + (i % 9)}`]));
  const driftTo = (...facts) => driftBetween(cityFromFacts([...places, ...users]), cityFromFacts(facts));
  expect(driftTo(...places, ...users)).toBe(0);
  expect(driftTo(placeFact("a"), ...places, ...users)).toBe(1 / 20);
  expect(driftTo(placeFact("p0", { lat: 5, lon: 5 }), ...places.slice(1), ...users)).toBe(2 / 20);
  expect(driftTo(...places, ...users.slice(1), userFact("other", ["p1", "p2"]))).toBe(4 / 100);
  expect(driftTo(...places, ...users, listFact("l", ["p1", "p2", "p3"]))).toBe(3 / 100);
});

test("reused nearest places are those of a new search, after places come, go and move", async () => {
  const random = seededRandom(1);
  const somewhere = (id) => placeFact(id, { lat: 40 + random() / 50, lon: 22 + random() / 50 });
  const facts = [placeFact("nowhere"), ...Array.from({ length: 400 }, (_, i) => somewhere(`p${i}`))];
  const reuse = reusableOf(await buildModel(cityFromFacts(facts)));
  const city = cityFromFacts([
    ...facts.slice(5),
    placeFact("p0"),
    ...["nowhere", "p1", "a", "p99x"].map(somewhere),
  ]);
  const [again, anew] = [await buildModel(city, { reuse }), await buildModel(city)].map(({ auto }) =>
    Array.from({ length: 401 }, (_, place) => rowOf(auto.signals.links.distance, place).toSorted().join()),
  );
  expect(again).toEqual(anew);
});
