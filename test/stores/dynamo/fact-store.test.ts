import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { expect, test } from "vitest";
import { emptyProfile } from "../../../shared/domain/profile.ts";
import { TABLES } from "../../../shared/intake/changes.ts";
import { NoSuchUserError } from "../../../shared/ports/fact-store.ts";
import { restore } from "../../support/backup.ts";
import { importOf, openDirectTable, tipOn } from "../../support/table.ts";

/** What must hold after any run, with every kind of row and awkward ids. test/jobs/whose-change-wins.test.ts checks the values. */

const PLACES = ["p", "p#1", "007"];
const USERS = ["__proto__", "a/b", "é"];
const LISTS = ["edit", "l#"];

const place = fc.constantFrom(...PLACES);
const user = fc.constantFrom(...USERS);
const listId = fc.constantFrom(...LISTS);
/** The clock reads 0 at the first step and 1 at the next, so these lie on both sides of a deletion. */
const time = fc.constantFrom(-5, 0, 12, 40);
const rating = fc.constantFrom(1, 3.5, 5);
const partial = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
const homeWith = (cleared) =>
  partial({ city: fc.constantFrom("Volos", cleared), state: fc.constantFrom("A", "B") });
const placeFields = partial({
  name: fc.constantFrom("Tower", "Quay", null),
  likes: fc.nat(1),
  closed: fc.boolean(),
});
const listFields = { ownerId: fc.option(user), size: fc.option(fc.nat(9)), collaborative: fc.boolean() };
const placeIds = fc.shuffledSubarray(PLACES, { minLength: 1 });
const keyed = (ids, fields) =>
  fc.dictionary(ids, fields).map((byId) => Object.entries(byId).map(([id, given]) => ({ id, ...given })));

const userRows = partial({
  home: homeWith(""),
  ratings: fc.dictionary(place, rating),
  visits: fc.dictionary(
    place,
    fc.oneof(fc.integer({ min: 1, max: 3 }), fc.uniqueArray(time, { minLength: 1 })),
  ),
  tips: fc.array(
    fc.tuple(place, fc.constantFrom("Good", "Bad"), fc.option(time)).map((tip) => tipOn(...tip)),
    { maxLength: 1 },
  ),
});
const files = fc
  .record({
    places: keyed(place, placeFields),
    lists: keyed(
      listId,
      fc.tuple(placeIds, partial(listFields)).map(([placeIds, rest]) => ({ placeIds, ...rest })),
    ),
    users: keyed(user, userRows),
    allFriends: fc.boolean(),
  })
  .map(({ allFriends, users, ...rest }) => {
    const othersOf = (id) => users.map((other) => other.id).filter((other) => allFriends && other !== id);
    return { ...rest, users: users.map((one) => ({ ...one, friends: othersOf(one.id) })) };
  });

const step = (op, fields) => fc.record({ op: fc.constant(op), ...fields });
const betweenTwo = (op) => step(op, { user, friend: user }).filter((pair) => pair.user !== pair.friend);
const steps = fc.oneof(
  {
    weight: 5,
    arbitrary: step("import", { files, replace: fc.oneof(fc.constant([]), fc.subarray([...TABLES])) }),
  },
  step("scan", {}),
  step("editHome", { user, home: homeWith(null) }),
  step("putRating", { user, place, rating }),
  step("addVisit", { user, place, time }),
  step("addTip", { user, place, time }).map((entry) => ({
    ...entry,
    tip: tipOn(entry.place, "Posted", entry.time),
  })),
  ...["deleteRating", "deleteVisits", "deleteTips"].map((op) => step(op, { user, place })),
  betweenTwo("addFriend"),
  betweenTwo("deleteFriend"),
  step("eraseUser", { user }),
  ...["putPlace", "patchPlace"].map((op) => step(op, { place, fields: placeFields })),
  step("deletePlace", { place }),
  step("putList", { listId, list: fc.record({ placeIds, ...listFields }) }).map((entry) => ({
    ...entry,
    list: { id: entry.listId, ...entry.list },
  })),
  step("deleteList", { listId }),
);

function inputsOf({ user, place, friend, home, fields, listId, list }) {
  return [user, place, friend, home, fields, list ?? listId].filter((input) => input !== undefined);
}

function send(facts, entry) {
  const { op, user, place: placeId, time, rating, tip } = entry;
  const deleted = { deleteRating: "ratings", deleteVisits: "visits", deleteTips: "tips" }[op];
  if (deleted) return facts.deleteEvents(deleted, user, placeId);
  if (op === "putRating") return facts.putEvent("ratings", user, { placeId, rating });
  if (op === "addVisit") return facts.putEvent("visits", user, { placeId, time, count: 1 });
  return tip ? facts.putEvent("tips", user, tip) : facts[op](...inputsOf(entry));
}

/** Requests read one partition and a rebuild scans them all, so the two must show the same. */
async function expectReadsAsScanned({ facts, scan }) {
  const { users, places, lists } = await scan();
  const orEmpty = (id, profile) => profile ?? emptyProfile(id);
  for (const id of USERS) expect(orEmpty(id, await facts.readUser(id))).toEqual(orEmpty(id, users.get(id)));
  for (const id of LISTS) expect(await facts.readList(id)).toEqual(lists.get(id) ?? null);
  const hidden = await facts.hiddenPlaces();
  for (const id of PLACES) {
    expect(await facts.readPlace(id)).toEqual(places.get(id) ?? null);
    expect(hidden.has(id)).toBe(places.get(id)?.closed ?? true);
  }
}

test("a city and one restored from its backup behave alike from then on, and read as they scan", async () => {
  const run = (most) => fc.array(steps, { minLength: 3, maxLength: most, size: "max" });
  async function apply(city, entry) {
    if (entry.op === "import")
      return city.bulk.importChanges(importOf(entry.files), { replace: entry.replace });
    if (entry.op === "scan") return city.scan();
    return send(city.facts, entry).catch((error) => expect(error).toBeInstanceOf(NoSuchUserError));
  }
  // A user of whom nothing is left may exist in one city and not in the other.
  const isEmpty = (profile) => isDeepStrictEqual(profile, emptyProfile(profile.id));
  async function stateOf(city) {
    const { users, ...others } = await city.scan();
    return { ...others, users: new Map([...users].filter(([, profile]) => !isEmpty(profile))) };
  }
  const property = fc.asyncProperty(
    run(20),
    run(10),
    fc.constantFrom("jsonl", "csv"),
    async (before, after, format) => {
      let now = 0;
      const [first, second] = [
        await openDirectTable({ now: () => now }),
        await openDirectTable({ now: () => now }),
      ];
      await apply(first, { op: "import", files: { places: PLACES.map((id) => ({ id })) } });
      for (const entry of before) {
        await apply(first, entry);
        now++;
        await expectReadsAsScanned(first);
      }
      await restore(first, second, "jsonl");
      expect(await stateOf(second)).toEqual(await stateOf(first));
      // A city's own export changes nothing in it.
      const unchanged = await stateOf(second);
      await restore(second, second, format);
      expect(await stateOf(second)).toEqual(unchanged);
      for (const city of [first, second]) {
        for (const id of USERS) await apply(city, { op: "editHome", user: id, home: {} });
      }
      // The earlier files come again, as they would each night.
      for (const entry of [...before.filter(({ op }) => op === "import"), ...after]) {
        for (const city of [first, second]) await apply(city, entry);
        now++;
        expect(await stateOf(second)).toEqual(await stateOf(first));
      }
      await expectReadsAsScanned(first);
    },
  );
  await fc.assert(property, {
    seed: Number(process.env.SEED ?? 10),
    numRuns: Number(process.env.RUNS ?? 12),
  });
});
