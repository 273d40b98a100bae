import fc from "fast-check";
import { expect, test } from "vitest";
import { newImport } from "../../shared/control/import-records.ts";
import { takeLease } from "../../shared/control/lease.ts";
import { newId, uploadKey } from "../../shared/control/names.ts";
import { runImports } from "../../shared/jobs/imports.ts";
import { lookAtInbox } from "../../shared/jobs/inbox.ts";
import { NoSuchUserError } from "../../shared/ports/fact-store.ts";
import { silentLog } from "../../shared/ports/log.ts";
import { dynamoControlStore } from "../../shared/stores/dynamo/control-store.ts";
import { backUp } from "../support/backup.ts";
import { memoryBlobs } from "../support/memory-blobs.ts";
import { openDirectTable } from "../support/table.ts";
import { placesNamed, referenceCity } from "./reference-city.ts";

/** Random runs of everything that changes a city, on the real job and stores and on reference-city.ts. */

const PLACES = ["p1", "p2", "p3"];
const USERS = ["user-ann", "user-bo", "user-cy"];
const LISTS = ["walk", "top"];

const oneOf = (all) => fc.constantFrom(...all);
const [placeId, user, listId] = [PLACES, USERS, LISTS].map(oneOf);
const [name, likes, rating, city] = [
  ["Fort", "Pier"],
  [1, 2],
  [1, 5],
  ["Volos", "Patras"],
].map(oneOf);
const time = oneOf([Date.UTC(2020, 0, 1, 9), Date.UTC(2021, 0, 1, 9)]);
const pair = fc.shuffledSubarray(USERS, { minLength: 2, maxLength: 2 });
const fields = fc.record({ name, likes }, { requiredKeys: [], noNullPrototype: true });
const someOf = (ids) => fc.shuffledSubarray(ids, { minLength: 1 });
const few = (rows) => fc.array(rows, { minLength: 1, maxLength: 3 }).map((all) => all.flat());

/** A file's rows, for each table. See reference-city.ts for their form. */
function fileRows(places, { withOwners = true } = {}) {
  const named = oneOf(places);
  const owner = withOwners
    ? fc.oneof(fc.constant({}), fc.record({ ownerId: fc.option(user, { freq: 4 }) }))
    : fc.constant({});
  const placeRows = ([id, given]) =>
    Object.entries({ id: true, ...given }).map(([field, value]) => [["places", id, field], value]);
  return {
    places: few(fc.tuple(placeId, fields).map(placeRows)),
    lists: fc
      .uniqueArray(fc.tuple(listId, someOf(places), owner), { minLength: 1, selector: ([id]) => id })
      .map((all) => all.map(([id, placeIds, rest]) => [["lists", id], { placeIds, ...rest }])),
    visits: few(
      fc
        .tuple(user, named, fc.option(time, { freq: 2 }), oneOf([1, 2, 3]))
        .map(([who, where, when, count]) => [[["visits", who, where, when], when ? 1 : count]]),
    ),
    ratings: few(
      fc.tuple(user, named, rating).map(([who, where, value]) => [[["ratings", who, where], value]]),
    ),
    dismissed: few(fc.tuple(user, named).map(([who, where]) => [[["dismissed", who, where], true]])),
    users: few(fc.tuple(user, city).map(([who, value]) => [[["users", who], value]])),
    friends: few(
      pair.map(([a, b]) => [
        [["friends", a, b], true],
        [["friends", b, a], true],
      ]),
    ),
  };
}

const LINES = {
  places: ([place_id, field], value) => ({ place_id, ...(field !== "id" && { [field]: value }) }),
  lists: ([list_id], { placeIds, ownerId }) => ({ list_id, place_id: placeIds, user_id: ownerId }),
  visits: ([user_id, place_id, when], count) => ({ user_id, place_id, time: when && new Date(when), count }),
  ratings: ([user_id, place_id], value) => ({ user_id, place_id, rating: value }),
  dismissed: ([user_id, place_id]) => ({ user_id, place_id }),
  users: ([user_id], value) => ({ user_id, city: value }),
  friends: ([user_id, friend_id]) => ({ user_id, friend_id }),
};
const textOf = (rows) =>
  rows.map(([[table, ...key], value]) => `${JSON.stringify(LINES[table](key, value))}\n`).join("");
const textsOf = (tables) =>
  Object.fromEntries(Object.entries(tables).map(([table, rows]) => [`${table}.jsonl`, textOf(rows)]));

/** A city's source always has these places, so that its other files stay valid. */
const SOURCE_PLACES = PLACES.slice(0, 2);
const someTables = (rows) =>
  fc
    .tuple(fc.record(rows), fc.subarray(Object.keys(rows)))
    .map(([all, tables]) => Object.fromEntries(tables.map((table) => [table, all[table]])));
const inboxRows = fileRows(PLACES, { withOwners: false });

const step = (weight, op, given) => ({ weight, arbitrary: fc.record({ op: fc.constant(op), ...given }) });
const ofTwo = (weight, op, given) => ({
  weight,
  arbitrary: fc.tuple(pair, fc.record(given)).map(([[a, b], rest]) => ({ op, user: a, other: b, ...rest })),
});
const steps = fc.oneof(
  step(8, "import", { tables: someTables(fileRows(PLACES)), replaces: fc.boolean() }),
  step(4, "inbox", {
    files: fc.array(fc.oneof(inboxRows.places, inboxRows.lists, inboxRows.visits), {
      minLength: 1,
      maxLength: 4,
    }),
  }),
  step(4, "restart", { saved: someTables(fileRows(SOURCE_PLACES)) }),
  step(5, "backup", { format: oneOf(["jsonl", "csv"]) }),
  step(4, "restore", { which: fc.nat(5) }),
  step(1, "startAfresh", {}),
  step(2, "rate", { user, placeId, rating: fc.option(rating, { freq: 3 }) }),
  step(2, "dismiss", { user, placeId, isDismissed: fc.boolean() }),
  step(1, "visit", { user, placeId, time }),
  step(1, "deleteVisits", { user, placeId }),
  step(1, "setHome", { user, city }),
  ofTwo(1, "setFriends", { areFriends: fc.boolean() }),
  step(2, "bookmark", { user, listId, placeId }),
  step(1, "deleteOwnList", { user, listId }),
  step(2, "putList", { listId, placeIds: someOf(PLACES), ownerId: fc.option(user, { freq: 2 }) }),
  step(1, "deleteList", { listId }),
  step(1, "putPlace", { placeId, fields }),
  step(2, "patchPlace", { placeId, fields }),
  step(1, "deletePlace", { placeId }),
  ofTwo(2, "merge", {}),
  step(1, "erase", { user }),
);

const WRITES = {
  rate: (facts, { user, placeId, rating }) =>
    rating
      ? facts.putEvent("ratings", user, { placeId, rating })
      : facts.deleteEvents("ratings", user, placeId),
  dismiss: (facts, { user, placeId, isDismissed }) =>
    isDismissed
      ? facts.putEvent("dismissed", user, { placeId })
      : facts.deleteEvents("dismissed", user, placeId),
  visit: (facts, { user, placeId, time }) => facts.putEvent("visits", user, { placeId, time, count: 1 }),
  deleteVisits: (facts, { user, placeId }) => facts.deleteEvents("visits", user, placeId),
  setHome: (facts, { user, city }) => facts.editHome(user, { city }),
  async setFriends(facts, { user, other, areFriends }) {
    await facts.addFriend(user, other);
    if (!areFriends) await facts.deleteFriend(user, other);
  },
  bookmark: (facts, { user, listId, placeId }) =>
    facts.reviseOwnList(user, listId, (list) => ({
      name: null,
      placeIds: [...new Set([...(list?.placeIds ?? []), placeId])],
    })),
  deleteOwnList: (facts, { user, listId }) => facts.reviseOwnList(user, listId, () => null),
  putList: (facts, { listId, placeIds, ownerId }) =>
    facts.putList({ id: listId, placeIds, ownerId, size: null, collaborative: false }),
  deleteList: (facts, { listId }) => facts.deleteList(listId),
  putPlace: (facts, { placeId, fields }) => facts.putPlace(placeId, fields),
  patchPlace: (facts, { placeId, fields }) => facts.patchPlace(placeId, fields),
  deletePlace: (facts, { placeId }) => facts.deletePlace(placeId),
  merge: (facts, { user, other }) => facts.mergeUser(user, other),
  erase: (facts, { user }) => facts.eraseUser(user),
};

/** The real stores, and the job's part of a rebuild up to the scan. No model is built. */
async function realCity(now) {
  const stores = await openDirectTable({ now });
  const [blobs, control] = [memoryBlobs(), dynamoControlStore(stores.table, now)];
  const job = {
    facts: stores.bulk,
    blobs,
    control,
    now,
    log: silentLog,
    sleep: async () => {},
    remainingMs: () => Infinity,
  };
  const run = { ...job, lease: await takeLease(job), isFresh: () => true };
  async function rebuild() {
    await runImports(run, { id: newId(now()) }, (await lookAtInbox(run)).files);
    await stores.scan();
  }
  async function upload(texts, more) {
    const files = Object.entries(texts).map(([name, text]) => ({
      name,
      bytes: Buffer.byteLength(text),
      version: null,
    }));
    const record = { ...newImport(newId(now()), files, now()), status: "queued", ...more };
    for (const [position, { name }] of files.entries())
      await blobs.write(uploadKey(record.id, position), Buffer.from(texts[name]));
    await control.addRecord("import", record);
    await rebuild();
    expect(await control.readRecord("import", record.id)).toMatchObject({ status: "succeeded", error: null });
  }
  async function drop(files) {
    for (const [position, rows] of files.entries()) {
      await blobs.write(`inbox/${now()}/${rows[0][0][0]}-${position}.jsonl`, Buffer.from(textOf(rows)));
    }
    await rebuild();
  }
  return { ...stores, upload, drop };
}

async function shownBy({ facts }) {
  const shown = { places: {}, lists: {}, users: {} };
  for (const id of PLACES)
    shown.places[id] = await facts
      .readPlace(id)
      .then((place) => place && { name: place.name, likes: place.likes });
  for (const id of LISTS)
    shown.lists[id] = await facts
      .readList(id)
      .then((list) => list && { placeIds: list.placeIds, ownerId: list.ownerId });
  for (const id of USERS) {
    const {
      home = {},
      ratings = [],
      dismissed = [],
      visits = [],
      friends = [],
      lists = [],
    } = (await facts.describeUser(id)) ?? {};
    const rows = [
      [["users", id], home.city],
      ...[...ratings].map(([place, value]) => [["ratings", id, place], value]),
      ...dismissed.map((place) => [["dismissed", id, place], true]),
      ...[...visits].flatMap(([place, { times, untimed }]) =>
        [...times, null].map((when) => [["visits", id, place, when], when ? 1 : untimed]),
      ),
      ...friends.map((friend) => [["friends", id, friend], true]),
    ];
    shown.users[id] = {
      ...Object.fromEntries(rows.filter(([, value]) => value)),
      ...Object.fromEntries(lists.map((list) => [list.id, list.placeIds])),
    };
  }
  return shown;
}

function expectedBy(reference) {
  const each = (ids, valueFor) => Object.fromEntries(ids.map((id) => [id, valueFor(id)]));
  const userOf = (id) =>
    reference.erased.has(id) ? {} : { ...Object.fromEntries(reference.rowsOf(id)), ...reference.listsOf(id) };
  return {
    places: each(PLACES, reference.place),
    lists: each(LISTS, reference.list),
    users: each(USERS, userOf),
  };
}

async function play(run) {
  let clock = Date.UTC(2030, 0, 1);
  const now = () => clock;
  const backups = [];
  let real, reference, source;
  const jobSteps = {
    async startAfresh() {
      [real, reference, source] = [await realCity(now), referenceCity(now), null];
    },
    async import({ tables, replaces }) {
      const replace = replaces ? Object.keys(tables) : [];
      const isKnown = (id) =>
        reference.isNameable(id, replace) || tables.places?.some(([key]) => key[1] === id);
      const valid = Object.entries(tables).map(([table, rows]) => [
        table,
        rows.filter((row) => placesNamed(row).every(isKnown)),
      ]);
      if (valid.length === 0) return;
      await real.upload(textsOf(Object.fromEntries(valid)), { options: { replace } });
      reference.importRows(
        valid.flatMap(([, rows]) => rows),
        { replace },
      );
      reference.inbox();
    },
    async inbox({ files }) {
      await real.drop(files);
      reference.inbox(files);
    },
    async restart({ saved }) {
      const changed = { ...saved };
      if (saved.places || !source)
        changed.places = [
          ...SOURCE_PLACES.map((id) => [["places", id, "id"], true]),
          ...(saved.places ?? []),
        ];
      source = { ...source, ...changed };
      const changedFiles = Object.keys(changed).map((table) => Object.keys(source).indexOf(table));
      await real.upload(textsOf(source), { reading: { name: "town", changedFiles } });
      reference.restart(Object.values(source).flat(), Object.keys(changed));
      reference.inbox();
    },
    async backup({ format }) {
      const texts = await backUp(real, format);
      for (const id of reference.erased) expect(Object.values(texts).join()).not.toContain(id);
      backups.push({ texts, state: reference.backUp([...(await real.scan()).users.keys()]) });
    },
    async restore({ which }) {
      if (backups.length === 0) return;
      const { texts, state } = backups[which % backups.length];
      await real.upload(texts);
      reference.restore(state);
      reference.inbox();
    },
  };

  async function write(entry) {
    const named = [entry.user, entry.other, entry.ownerId].filter(Boolean);
    if (named.some((id) => reference.erased.has(id))) return;
    try {
      await WRITES[entry.op](real.facts, entry);
      reference.api[entry.op](entry);
    } catch (error) {
      if (!(error instanceof NoSuchUserError)) throw error;
      expect(expectedBy(reference).users[error.userId]).toEqual({});
    }
  }

  await jobSteps.startAfresh();
  for (const entry of run) {
    clock += 1_000;
    await (jobSteps[entry.op] ?? write)(entry);
    expect(await shownBy(real), `step ${run.indexOf(entry)}`).toEqual(expectedBy(reference));
  }
}

test("any order of imports, writes, merges, erasures, backups and restarts gives what the rule says", async () => {
  await fc.assert(fc.asyncProperty(fc.array(steps, { maxLength: 40, size: "max" }), play), {
    seed: Number(process.env.SEED ?? 1),
    numRuns: Number(process.env.RUNS ?? 20),
    // Shrinking takes minutes, so it is only done when asked for.
    endOnFailure: !process.env.SHRINK,
  });
});
