import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { ClassicLevel } from "classic-level";
import { expect, onTestFinished, test, vi } from "vitest";
import { dynamoBulkFactStore } from "../../shared/stores/dynamo/bulk-fact-store.ts";
import { deleteItem, getItem, putItem, putItems, queryItems } from "../../shared/stores/dynamo/client.ts";
import { dynamoFactStore } from "../../shared/stores/dynamo/fact-store.ts";
import { connectLocalTable, startLocalTable } from "../../shared/stores/local-table.ts";

async function newFolder() {
  const folder = await mkdtemp(join(tmpdir(), "placewise-table-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

async function start(folder) {
  const local = await startLocalTable(folder);
  onTestFinished(local.close);
  return local;
}

test("acknowledged writes survive kill -9, and an interrupted friendship gets both ends", async () => {
  const folder = await newFolder();
  const script = join(import.meta.dirname, "writing-child.ts");
  const child = spawn(process.execPath, ["--import", "tsx", script, folder], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  const exited = once(child, "exit");
  const acknowledged = [];
  for await (const line of createInterface(child.stdout)) {
    if (acknowledged.push(Number(line)) === 25) child.kill("SIGKILL");
  }
  expect(await exited).toEqual([null, "SIGKILL"]);

  const { table } = await start(folder);
  const facts = dynamoFactStore(table);
  const ana = await facts.readUser("ana");
  expect(ana.visits.get("tower").times).toEqual(expect.arrayContaining(acknowledged));
  expect(ana.friends).toEqual(expect.arrayContaining(acknowledged.map((round) => `friend${round}`)));
  await dynamoBulkFactStore(table).finishIntents();
  for (const friend of (await facts.readUser("ana")).friends) {
    expect((await facts.readUser(friend)).friends).toEqual(["ana"]);
  }
});

test("a first start that was cut short is begun again", async () => {
  const folder = await newFolder();
  await mkdir(join(folder, "leveldb.new"));
  await writeFile(join(folder, "leveldb.new", "CURRENT"), "half written");
  expect(await putItem((await start(folder)).table, { pk: "a", sk: "b" })).toBe(true);
});

test("a folder from a newer release is refused at the start", async () => {
  const folder = await newFolder();
  const local = await startLocalTable(folder);
  await putItem(local.table, { pk: "format", sk: "format", version: 99 });
  await local.close();
  await expect(startLocalTable(folder)).rejects.toThrow(/format 99.*upgrade Placewise/);
});

test("a folder that is in use is refused by name", async () => {
  const folder = await newFolder();
  await start(folder);
  await expect(startLocalTable(folder)).rejects.toThrow(/in use/);
});

test("a damaged folder is refused by name, and left as it is", async () => {
  const folder = await newFolder();
  await (await startLocalTable(folder)).close();
  const current = join(folder, "leveldb", "CURRENT");
  await writeFile(current, "damaged");
  await expect(startLocalTable(folder)).rejects.toThrow(`${join(folder, "leveldb")} can't be opened`);
  expect(await readFile(current, "utf8")).toBe("damaged");
});

test("a caller who knows only the port is refused, and one that hangs up does no harm", async () => {
  const { table, endpoint } = await start();
  const stranger = connectLocalTable(new URL(endpoint).origin);
  onTestFinished(stranger.disconnect);
  await expect(getItem(stranger, { pk: "a", sk: "b" })).rejects.toThrow(/can't be used/);
  const fromPage = request(new URL(endpoint).origin, {
    method: "OPTIONS",
    headers: { origin: "https://example.org" },
  });
  const [answer] = await once(fromPage.end(), "response");
  expect([answer.statusCode, answer.headers["access-control-allow-origin"]]).toEqual([403, undefined]);

  const halfSent = request(endpoint, {
    method: "POST",
    headers: { "content-length": 9, expect: "100-continue" },
  });
  await once(halfSent, "continue");
  await once(halfSent.destroy(), "error");
  expect(await getItem(table, { pk: "a", sk: "b" })).toBeNull();
});

test("closing while calls are under way lets them end", async () => {
  const { table, endpoint, close } = await startLocalTable(await newFolder());
  const remote = connectLocalTable(endpoint);
  onTestFinished(remote.disconnect);
  // Writes of one key wait for each other, so most are still waiting when the first is answered.
  const [own, others] = [table, remote].map((each) =>
    Array.from({ length: 40 }, (_, n) => putItem(each, { pk: "a", sk: "b", n })),
  );
  const settled = Promise.allSettled(others);
  await Promise.race(others);
  await close();
  expect((await settled).map(({ status }) => status)).toContain("rejected");
  expect(await Promise.all(own)).not.toContain(false);
  await expect(queryItems(table, "a")).rejects.toThrow(/can't be used/);
});

test("calls in this process give what the SDK gets over HTTP", async () => {
  const { table, endpoint } = await start(await newFolder());
  const remote = connectLocalTable(endpoint);
  onTestFinished(remote.disconnect);
  const partitions = ["a", "ab", "a/", "東🗼", "~"];
  const values = { bytes: Buffer.from([0, 255, 66]), text: "B", n: -1.5, flag: false, none: null };
  const items = partitions.flatMap((pk) => ["!", "b", "~", "塔"].map((sk) => ({ pk, sk, ...values })));
  await putItems(table, items.slice(0, 10));
  await putItems(remote, items.slice(10));
  const plain = (found) => found.map((item) => ({ ...item, bytes: [...item.bytes] }));
  for (const pk of [...partitions, "absent"]) {
    for (const limit of [undefined, 1, 9]) {
      const expected = plain(items.filter((item) => item.pk === pk).slice(0, limit));
      for (const each of [table, remote])
        expect(plain(await queryItems(each, pk, { limit }))).toEqual(expected);
    }
  }
  for (const each of [table, remote]) {
    expect(await putItem(each, items[0], { condition: "attribute_not_exists(#pk)" })).toBe(false);
    await expect(putItem(each, { pk: "", sk: "b" })).rejects.toMatchObject({ name: "ValidationException" });
  }
});

test("a query leaves no iterator open, to hold memory and old files", async () => {
  const values = vi.spyOn(ClassicLevel.prototype, "values");
  const { table } = await start(await newFolder());
  onTestFinished(() => values.mockRestore());
  await dynamoFactStore(table).putEvent("ratings", "ann", { placeId: "tower", rating: 5 });
  await queryItems(table, "user#ann");
  for await (const _ of dynamoBulkFactStore(table).scanFacts());
  expect(values).toHaveBeenCalled();
  for (const { value: iterator } of values.mock.results) {
    await vi.waitFor(() => expect(iterator.next()).rejects.toThrow("not open"));
  }
});

test("items that are written together can each be read at once, under keys of any length and letters", async () => {
  const { table } = await start(await newFolder());
  const items = Array.from({ length: 120 }, (_, n) => ({
    pk: "place",
    sk: `${"é東🗼".repeat(n >> 2)}${"x".repeat(n % 4)}塔`,
    n,
  }));
  await putItems(table, items);
  for (const item of items) expect(await getItem(table, item)).toEqual(item);
});

test("compacting takes deleted values out of the files, however old they are", async () => {
  const folder = await newFolder();
  const { table, compact } = await start(folder);
  const database = join(folder, "leveldb");
  const secrets = ["Zq7-Xv3_Kw9+Jm5=", "Yb1!Hc4%Td8&Rf2*", "Ug6?Np0^Ls~Ei;Oa"];
  async function onDisk() {
    const files = await Promise.all((await readdir(database)).map((name) => readFile(join(database, name))));
    return secrets.filter((secret) => files.some((bytes) => bytes.includes(secret)));
  }
  for (const [n, text] of secrets.entries()) await putItem(table, { pk: `user${n}`, sk: "tip", text });
  for (const n of secrets.keys()) {
    await deleteItem(table, { pk: `user${n}`, sk: "tip" });
    await compact();
    expect(await onDisk()).toEqual(secrets.slice(n + 1));
  }
});
