// One deployed city's life, in order: each test builds on the one before, and the last ones judge all that was recorded.
import { execFile } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, cpSync, readdirSync, readFileSync, statSync } from "node:fs";
import { request } from "node:http";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { gunzipSync } from "node:zlib";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { createClient } from "../../client/index.ts";
import { ROOT } from "../../scripts/bundles.ts";
import { scratchFolder } from "../infra/synth.ts";
import { isAllowed } from "../infra/template.ts";
import { assistantAt, ERAS } from "../support/assistant.ts";
import { examplesIn, runExample } from "../support/doc-examples.ts";
import { startCloud } from "./cloud.ts";

const USER = "guest/ü?#% 1";
const FRIEND = "guest-friend";
const TIP = "A wonderful view over the gulf";
const TIME = "2026-05-01T10:00:00Z";
const TILE_URL = "http://{s}.tiles.example.com/{z}/{x}/{y}.png";

const folder = scratchFolder();
const keys = {};
let cloud;
let admin;
let server;
let browser;

beforeAll(async () => {
  cloud = await startCloud(folder, "thessaloniki", {
    requestMemoryMb: 512,
    rebuildMemoryMb: 512,
    tileUrl: TILE_URL,
  });
});
afterEach(() => cloud.jobsEnded());
afterAll(() => cloud?.close());

async function placewise(...args) {
  const env = { ...process.env, AWS_ENDPOINT_URL_DYNAMODB: cloud.tableEndpoint };
  if (keys.admin) Object.assign(env, { PLACEWISE_URL: cloud.privateUrl, PLACEWISE_KEY: keys.admin });
  const command = [join(ROOT, "dist/cli.mjs"), ...args, "--json"];
  return JSON.parse((await promisify(execFile)(process.execPath, command, { env, cwd: folder })).stdout);
}

/** The sample city with a made-up crowd: enough for worker threads, in a file too large for a Lambda event. */
function crowdedCity() {
  const city = join(folder, "thessaloniki");
  cpSync(join(ROOT, "sample/thessaloniki"), city, { recursive: true });
  const rows = readFileSync(join(city, "places.csv"), "utf8").trim().split("\n").slice(1);
  const places = rows.map((row) => row.split(",")[0]);
  const visits = Array.from({ length: 140_000 }, (_, visit) => {
    const user = visit % 700;
    const place = places[(7 * user + (Math.floor(visit / 700) % 40)) % places.length];
    return `crowd-${user},${place},${new Date(Date.UTC(2025, 0, 1, 0, visit)).toISOString()}\n`;
  });
  appendFileSync(join(city, "visits.csv"), visits.join(""));
  expect(statSync(join(city, "visits.csv")).size).toBeGreaterThan(6 * 2 ** 20);
  return city;
}

const placeIds = ({ items }) => items.map((item) => item.placeId);
const servingModel = async () => (await admin.listModels()).items.find((model) => model.active).id;
/** Another instance of the function may hold its view of the city for five seconds more. */
const soon = (read) => expect.poll(read, { timeout: 60_000, interval: 250 });

test("a new city shows its health and its console, and refuses every key", async () => {
  const stranger = createClient({ url: cloud.url, key: "not-a-key" });
  expect(await stranger.health()).toMatchObject({ city: "thessaloniki", model: null });
  await expect(stranger.recommend({})).rejects.toMatchObject({ status: 401 });

  const page = await (await fetch(cloud.url)).text();
  const script = await fetch(cloud.url + page.match(/\/assets\/console\.js[^"]*/)[0]);
  const stored = readFileSync(join(folder, "bundles/request/console/console.js.gz"));
  expect(script.headers.get("content-encoding")).toBe("gzip");
  expect(await script.text()).toBe(gunzipSync(stored).toString());
  const plain = await fetch(script.url, { headers: { "accept-encoding": "identity" } });
  expect([plain.headers.get("content-encoding"), await plain.text()]).toEqual([
    null,
    `${gunzipSync(stored)}`,
  ]);
  expect(await cloud.runNightly()).toEqual({ status: "done", built: [] });
});

test("the console learns the tiles' address, and may load them and upload to the bucket", async () => {
  const settings = await fetch(`${cloud.url}/assets/settings.json`);
  expect(await settings.json()).toEqual({ tileUrl: TILE_URL, tileCredit: null });
  expect(settings.headers.get("content-security-policy")).toMatch(
    / http:\/\/\*.tiles.example.com; connect-src 'self' https:\/\/citystoragebucket/,
  );
});

test.each(["GET", "HEAD"])("%s of the public health check works, even with a body", async (method) => {
  const asking = request(`${cloud.url}/v1/health`, { method, headers: { "content-length": 2 } }).end("{}");
  const [response] = await once(asking, "response");
  expect(response.resume().statusCode).toBe(200);
});

test("the first admin key is made with AWS credentials, and makes the others", async () => {
  const first = ["keys", "create", "--role", "admin", "--table", cloud.tableName, "--region", "us-east-1"];
  keys.admin = (await placewise(...first)).key;
  admin = createClient({ url: cloud.url, key: keys.admin });
  await soon(() => admin.listKeys()).toMatchObject({ items: [{ role: "admin" }] });

  keys.server = (await placewise("keys", "create", "--role", "server")).key;
  keys.public = (await placewise("keys", "create", "--role", "public")).key;
  server = createClient({ url: cloud.privateUrl, key: keys.server });
  browser = createClient({ url: cloud.url, key: keys.public });
  await soon(() => server.getUser(USER).catch((error) => error.status)).toBe(404);
});

test("an import goes round the function, and the bundle builds its model on worker threads", async () => {
  const { tables } = await placewise("import", crowdedCity(), "--city", "thessaloniki");
  expect(tables.visits.accepted).toBeGreaterThan(140_000);
  expect((await browser.health()).model).toBe(await servingModel());
  expect(cloud.rebuild.workers > 0).toBe(availableParallelism() > 1);
});

test("an import that replaces a table removes the crowd", async () => {
  await placewise("import", join(ROOT, "sample/thessaloniki/visits.csv"), "--replace", "visits");
  await expect(server.getUser("crowd-1")).rejects.toMatchObject({ status: 404 });
});

test("a run that is short of time hands its work to another", async () => {
  await server.putRating("user-001", "white-tower", { rating: 2.5 });
  const before = await servingModel();
  expect(await cloud.runNightly(1)).toEqual({ status: "continued", built: [] });
  await cloud.jobsEnded();
  expect(await servingModel()).not.toBe(before);
});

test("a night with nothing new builds nothing", async () => {
  expect(await cloud.runNightly()).toEqual({ status: "done", built: [] });
});

test.each(["auto", "lists", "popular"])("a public key gets recommendations by %s", async (method) => {
  const answer = await browser.recommend({ method, ratings: { "white-tower": 5 }, limit: 7 });
  expect(answer).toMatchObject({ method, model: await servingModel() });
  expect(placeIds(answer)).toHaveLength(7);
  expect(placeIds(answer)).not.toContain("white-tower");
});

test("a browser's feedback is counted in the usage table", async () => {
  const [{ answerId, items }] = (await browser.recommendRows({ rows: [{ scenario: "home" }] })).rows;
  await browser.sendFeedback({ answerId, clicked: [items[0].placeId] });
  expect((await admin.getUsage()).totals).toEqual({ answers: 1, shown: 1, clicked: 1, saved: 0 });
});

test("a public key searches places, and reaches no user", async () => {
  expect(placeIds(await browser.searchPlaces({ q: "λευκος πυργος" }))).toContain("white-tower");
  expect(placeIds(await browser.similarPlaces("white-tower", { limit: 3 }))).toHaveLength(3);
  await expect(browser.getUser("user-001")).rejects.toMatchObject({ status: 403 });
});

test.each(Object.keys(ERAS))(
  "an assistant with the %s protocol plans a day through the gateway",
  async (era) => {
    const { client, ask } = await assistantAt(cloud.url, keys.public, era);
    expect((await client.listTools()).tools).toHaveLength(6);
    const day = await ask("plan_day", { date: "2040-05-09", stops: [{ place: "White Tower" }] });
    expect(day.stops.map(({ id }) => id)).toContain("white-tower");
  },
);

test("a user's writes show in their next answer, whatever their id holds", async () => {
  await server.putRating(USER, "white-tower", { rating: 5 });
  await server.addVisit(USER, { placeId: "agia-sofia", time: TIME });
  await server.addTip(USER, { placeId: "agia-sofia", text: TIP, time: TIME });
  await server.patchUser(FRIEND, { home: { city: "Thessaloniki" } });
  await server.addFriend(USER, FRIEND);
  expect(await server.getUser(USER)).toMatchObject({
    userId: USER,
    ratings: { "white-tower": 5 },
    visits: { "agia-sofia": 1 },
    friends: [FRIEND],
  });

  const [best] = placeIds(await server.recommend({ userId: USER }));
  await server.putRating(USER, best, { rating: 4 });
  expect(placeIds(await server.recommend({ userId: USER }))).not.toContain(best);
  await server.deleteRating(USER, best);
  await server.deleteTips(USER, "agia-sofia");
  expect((await server.predict({ userId: USER, placeIds: [best] })).predictions).toHaveLength(1);
});

test("a browser keeps bookmarks as a guest, and takes them along at login", async () => {
  keys.guests = (await placewise("keys", "create", "--role", "public", "--guests")).key;
  await sleep(1_000);
  const { userId, token } = await createClient({ url: cloud.url, key: keys.guests }).createGuest();
  await createClient({ url: cloud.url, key: token }).addBookmark(userId, "saved", "rotunda");
  await server.mergeUser("user-002", { from: userId });

  keys.token = (await server.createToken({ userId: "user-002" })).token;
  const phone = createClient({ url: cloud.url, key: keys.token });
  expect((await phone.getUserList("user-002", "saved")).placeIds).toEqual(["rotunda"]);
  expect(placeIds(await phone.recommend({ userId: "user-002" }))).not.toContain("rotunda");
});

test("a path that the gateway has decoded never reaches another user", async () => {
  const remove = (path) =>
    fetch(`${cloud.url}/v1/users/${path}`, {
      method: "DELETE",
      headers: { authorization: `Bearer ${keys.server}` },
    });
  expect((await remove(`${FRIEND}%23x/ratings/white-tower`)).status).toBe(404);
  expect((await remove(`user-001/ratings/..%2F..%2F${FRIEND}`)).status).toBe(404);
  const other = `${FRIEND}%3Fx`;
  for (const path of [other, `${other}/ratings/white-tower`, `${other}?confirm=${other}`, `%2F${FRIEND}`]) {
    expect(await (await remove(path)).json()).toMatchObject({ status: 400, field: "confirm" });
  }
  expect((await server.getUser(FRIEND)).friends).toEqual([USER]);

  await server.request("PUT", "/v1/users/100~25%20%C3%BC/ratings/white-tower", { body: { rating: 2 } });
  expect((await server.getUser("100% ü")).ratings).toEqual({ "white-tower": 2 });
});

test("a lone edit is built at once, and a closed place leaves the answers", async () => {
  const before = await servingModel();
  await admin.putPlace("node/1", { name: "A made-up kiosk" });
  await cloud.jobsEnded();
  expect(await servingModel()).not.toBe(before);
  await soon(async () => placeIds(await browser.searchPlaces({ q: "made-up kiosk" }))).toContain("node/1");

  // These edits are gathered for a later rebuild, which a closure doesn't wait for.
  const [closing] = placeIds(await browser.recommend({ method: "popular" }));
  await admin.patchPlace(closing, { closed: true });
  await soon(async () => placeIds(await browser.recommend({ method: "popular" }))).not.toContain(closing);
  await admin.putList("guest-list", { placeIds: ["node/1", "white-tower"], userId: USER });
  await admin.putList("short-lived", { placeIds: ["node/1", "agia-sofia"] });
  await admin.deleteList("short-lived");
});

test("erasure takes a user's friendships and lists, and the next model forgets them", async () => {
  const users = async () => (await admin.listModels()).items[0].counts.users;
  // The rebuild for the edit above didn't read the new users.
  await placewise("rebuild");
  const before = await users();
  await server.eraseUser(USER);
  await expect(server.getUser(USER)).rejects.toMatchObject({ status: 404 });
  await expect(admin.getList("guest-list")).rejects.toMatchObject({ status: 404 });
  expect((await server.getUser(FRIEND)).friends).toEqual([]);
  await placewise("rebuild");
  expect(await users()).toBe(before - 1);
});

test("a burst of inbox files in any order makes one model, and a bad file is set aside", async () => {
  const before = await servingModel();
  await cloud.copyToInbox("visits.csv", "user_id,place_id\nguest-by-inbox,new-pier\n");
  await cloud.copyToInbox("places.csv", "place_id,name\nnew-pier,A made-up pier\n");
  await cloud.copyToInbox(
    "late night/ratings.csv",
    "user_id,place_id,rating\nguest-with-a-fault,new-pier,9\n",
  );
  await cloud.jobsEnded();

  expect((await server.getUser("guest-by-inbox")).visits).toEqual({ "new-pier": 1 });
  expect((await admin.listModels()).items[1].id).toBe(before);
  expect(await cloud.bucket.list("inbox/")).toEqual([]);
  expect((await cloud.bucket.list("reports/")).some(({ key }) => key.endsWith("ratings.csv"))).toBe(true);
});

test("an export comes back through download URLs, without the erased user", async () => {
  await placewise("export", "exported");
  const files = readdirSync(join(folder, "exported"));
  const text = files.map((file) => readFileSync(join(folder, "exported", file), "utf8")).join("");
  expect(text.includes("guest-by-inbox")).toBe(true);
  expect(text.includes(USER)).toBe(false);
});

test("a rollback outlasts the night, and a rebuild ends it", async () => {
  const newest = await servingModel();
  const { id: older } = await placewise("rollback");
  expect(older).not.toBe(newest);
  await cloud.runNightly();
  await soon(async () => (await browser.recommend({})).model).toBe(older);
  await placewise("rebuild");
  expect(await servingModel()).toBe((await admin.listModels()).items[0].id);
});

test("a failing bucket fails the invocation, so that Lambda reports it, and the last model serves on", async () => {
  expect(cloud.rebuild.errors).toEqual([]);
  const good = await servingModel();
  await server.putRating(FRIEND, "white-tower", { rating: 1 });
  cloud.rebuild.toBucket.inject((call) => call.isWrite && "drop");
  await expect(placewise("rebuild")).rejects.toThrow(/bucket/i);
  await cloud.jobsEnded();
  cloud.rebuild.toBucket.inject();
  expect(cloud.rebuild.errors).toHaveLength(1);
  expect((await browser.recommend({})).model).toBe(good);
  expect((await cloud.runNightly()).built).toHaveLength(1);
});

test("a leaked key is revoked through the API, or without it", async () => {
  const idOf = async (role) => (await admin.listKeys()).items.find((key) => key.role === role).id;
  await placewise("keys", "revoke", await idOf("public"), "--table", cloud.tableName);
  await placewise("keys", "revoke", await idOf("server"));
  for (const client of [browser, server])
    await soon(() => client.recommend({}).catch(({ status }) => status)).toBe(401);
});

test("the manual's first steps and its way to revoke a key work", async () => {
  // An instance reads the keys at most once a second, and the manual's new one is used at once.
  await sleep(1_000);
  const env = {
    AWS_ENDPOINT_URL_DYNAMODB: cloud.tableEndpoint,
    TABLE: cloud.tableName,
    REGION: "us-east-1",
    PUBLIC_URL: cloud.url,
    PRIVATE_URL: cloud.privateUrl,
  };
  const [firstSteps] = examplesIn("docs/deployment.md");
  await runExample(firstSteps, { env });

  const publicKeys = async () =>
    (await admin.listKeys()).items.filter(({ role, guests }) => role === "public" && !guests);
  const [{ id }] = await publicKeys();
  const revoking = examplesIn("docs/operating.md").find(({ code }) => code.includes("keys revoke"));
  await runExample(revoking, { env: { ...env, KEY_ID: id } });
  expect(await publicKeys()).toEqual([]);
});

describe.each(["request", "rebuild"])("the %s function", (name) => {
  test("made only calls that its role allows", () => {
    const { needs, statements } = cloud[name];
    expect(needs().length).toBeGreaterThan(100);
    expect(needs().filter((need) => !isAllowed(statements, need))).toEqual([]);
  });

  test("used every grant on the table, the bucket and the job", () => {
    const { needs, statements } = cloud[name];
    const used = needs();
    const grants = statements
      .filter(({ Effect }) => Effect === "Allow")
      .flatMap(({ Action }) => [Action].flat())
      .filter((action) => /^(dynamodb|s3|lambda):/.test(action));
    const unused = grants.filter((action) => !used.some((need) => need.action === action));
    // Only a large upload that fails part way is aborted.
    expect(unused).toEqual(name === "rebuild" ? ["s3:AbortMultipartUpload"] : []);
  });

  test("read the table consistently", () => {
    const reads = cloud[name].needs().filter(({ action }) => /^dynamodb:(Query|Scan|.*GetItem)/.test(action));
    expect(reads.length).toBeGreaterThan(0);
    expect(reads.filter((read) => !read.isConsistent)).toEqual([]);
  });

  test("logged no key, user id or tip", () => {
    const { logs } = cloud[name];
    expect(logs).toContain('"city":"thessaloniki"');
    for (const secret of [...Object.values(keys), "guest-", "guest/", "pw_", "crowd-", "user-0", TIP]) {
      expect(logs.split("\n").filter((line) => line.includes(secret))).toEqual([]);
    }
  });
});

test("the city's whole life fitted the 512 MB that some new accounts allow a function", () => {
  for (const { peakMb } of [cloud.request, cloud.rebuild]) expect(peakMb).toBeLessThan(512);
});

test("the job emits the metric that the stale-model alarm watches", () => {
  const lines = cloud.rebuild.logs.split("\n").filter((line) => line.startsWith('{"_aws"'));
  const metric = lines.map((line) => JSON.parse(line)).find((line) => line.ModelCurrent === 1);
  expect(metric).toMatchObject({
    City: "thessaloniki",
    _aws: { CloudWatchMetrics: [{ Namespace: "Placewise", Dimensions: [["City"]] }] },
  });
});
