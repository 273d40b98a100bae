import { Validator } from "@seriousme/openapi-schema-validator";
import { Ajv2020 } from "ajv/dist/2020.js";
import { afterAll, beforeAll, expect, test } from "vitest";
import { createClient } from "../../client/index.ts";
import { startService } from "../support/service.ts";
import { smallTown } from "../support/small-town.ts";

let service;
let description;
beforeAll(async () => {
  service = await startService({ facts: smallTown });
  description = (await service.call("GET", "/openapi.json", { key: null })).body;
});
afterAll(() => service.close());

const ajv = new Ajv2020({ strict: false, validateFormats: false });
const faultsOf = (schema, value) => (ajv.validate(schema, value) ? null : ajv.errorsText());

/** The description leaves answers open to later fields. Closed, it also catches a field that it fails to mention. */
const closed = (schema) =>
  JSON.parse(JSON.stringify(schema), (name, part) =>
    part?.properties && name !== "properties" ? { additionalProperties: false, ...part } : part,
  );

const operations = () =>
  Object.entries(description.paths).flatMap(([path, byMethod]) =>
    Object.entries(byMethod).map(([method, operation]) => ({
      path,
      method: method.toUpperCase(),
      ...operation,
    })),
  );

function operationAt(method, url) {
  const matches = ({ path }) => new RegExp(`^${path.replaceAll(/\{\w+\}/g, "[^/]+")}$`).test(url.pathname);
  return operations().find((operation) => operation.method === method && matches(operation));
}

/** A client that holds every request and answer against the description. */
function checkedClient(called, key = service.keys.admin) {
  async function checkedFetch(to, init) {
    const url = new URL(to);
    const { operationId, requestBody, responses, parameters } = operationAt(init.method, url);
    const response = await fetch(url, init);
    const text = await response.text();
    called.add(operationId);
    expect(parameters.map(({ name }) => name)).toEqual(expect.arrayContaining([...url.searchParams.keys()]));
    if (init.body) {
      const { schema } = requestBody.content["application/json"];
      expect(faultsOf(schema, JSON.parse(init.body)), operationId).toBeNull();
    }
    expect(Object.keys(responses), `${operationId}: ${text}`).toContain(String(response.status));
    const answer = responses[response.status].content?.[response.headers.get("content-type")];
    if (answer || text) expect(faultsOf(closed(answer.schema), JSON.parse(text)), operationId).toBeNull();
    return new Response(text || null, { status: response.status });
  }
  return createClient({ url: service.url, key, retries: 0, fetch: checkedFetch });
}

async function read(client) {
  const near = { lat: 40, lon: 22, radiusMeters: 5_000 };
  await client.health();
  await client.recommend({
    userId: "ann",
    ratings: { p4: 4.5 },
    near,
    bbox: [21, 39, 23, 41],
    exclude: ["x"],
  });
  await client.recommend({ method: "lists", similarity: "phi", ratings: { p0: 5 }, limit: 100 });
  await client.predict({ userId: "ann", placeIds: ["p5", "gone"], strategy: "friends", level: 2 });
  await client.recommend({
    interests: { museum: 5 },
    novelty: 1,
    at: { lat: 40, lon: 22, time: "2030-01-01T10:00:00Z" },
    kinds: ["museum"],
    where: { price: { max: 2 } },
    openAt: "now",
  });
  await client.planItinerary({
    start: { placeId: "p0" },
    end: { lat: 40, lon: 22 },
    from: "2030-01-02T10:00:00Z",
    until: "2030-01-02T18:00:00Z",
    include: ["p2", "hideout"],
  });
  await client.planTrip({
    start: { placeId: "p0" },
    days: [{ from: "2030-01-02T10:00:00Z", until: "2030-01-02T18:00:00Z" }],
    stops: [{ placeId: "p2", at: "2030-01-02T15:00:00Z" }, { placeId: "hideout" }],
  });
  await client.searchPlaces({ q: "o", limit: 100 });
  await client.getPlace("__proto__");
  await client.similarPlaces("p0", { near, includeSeen: true, categories: ["cafe", "bar"] });
  await client.starterPlaces({ near });
  await client.listCategories();
  await client.listKinds();
  await client.listInterests();
}

async function editFacts(client) {
  const time = "2030-01-01T00:00:00Z";
  await client.putPlace("new", { name: "New", lat: 1, lon: 2, categories: ["bar"] });
  await client.patchPlace("new", { rating: 8.5, name: null });
  await client.putList("mine", { placeIds: ["new"], userId: "zoe" });
  await client.getList("mine");
  await client.patchUser("zoe", { home: { city: "Testville" } });
  await client.putRating("zoe", "new", { rating: 4 });
  await client.putDismissal("zoe", "new");
  await client.addVisit("zoe", { placeId: "new", time });
  await client.addTip("zoe", { placeId: "new", text: "Great", time });
  await client.addFriend("zoe", "ann");
  await client.putUserList("zoe", "own", { name: "Own", placeIds: ["new"] });
  await client.addBookmark("zoe", "own", "p0");
  await client.patchUser("zed", { interests: { museum: 5, bar: null } });
  await client.mergeUser("zoe", { fromAccount: "zed" });
  await Promise.all([
    client.getUserList("zoe", "own"),
    client.listUserLists("zoe"),
    client.getInterests("zoe"),
  ]);
  await client.deleteBookmark("zoe", "own", "p0");
  await client.deleteUserList("zoe", "own");
  await client.getUser("zoe", { times: true });
  for (const remove of [client.deleteRating, client.deleteDismissal, client.deleteVisits, client.deleteTips])
    await remove("zoe", "new");
  await client.deleteFriend("zoe", "ann");
  await client.deleteList("mine");
  await client.eraseUser("zoe");
  await client.deletePlace("new");
}

async function operate(client) {
  const file = "place_id,lat,lon\nextra,1,2\nbad,140,2\n";
  const started = await client.startImport({
    files: [{ name: "places.csv", bytes: file.length }],
    skipInvalid: true,
  });
  await fetch(started.files[0].url, { method: "PUT", body: file });
  await client.commitImport(started.id);
  const [exported, rebuild] = [await client.startExport({ format: "csv" }), await client.startRebuild()];
  for (const step of [() => {}, service.runJob]) {
    await step();
    await Promise.all([
      client.getImport(started.id),
      client.getExport(exported.id),
      client.getRebuild(rebuild.id),
    ]);
    await Promise.all([client.listImports(), client.listRebuilds()]);
  }
  await client.activateModel((await client.listModels()).items[0].id);
  await client.revokeKey((await client.createKey({ role: "public" })).id);
  await client.listKeys();
  await client.createToken({ userId: "ann", ttlSeconds: 60 });
}

async function experiment(client) {
  await client.putScenarios({ scenarios: [...(await client.listScenarios()).scenarios, "map"] });
  const { id } = await client.startExperiment({
    name: "Bolder",
    scenario: "map",
    challenger: { novelty: 1 },
  });
  const { rows } = await client.recommendRows({ scenario: "map", rows: [{ limit: 2 }, { kinds: ["bar"] }] });
  await client.sendFeedback({ answerId: rows[0].answerId, clicked: [rows[0].items[0].placeId] });
  await Promise.all([client.getUsage({ limit: 5 }), client.getExperiment(id), client.listExperiments()]);
  await client.adoptExperiment(id);
  await client.stopExperiment(id);
}

test("the description is valid OpenAPI 3.1", async () => {
  const validator = new Validator();
  expect(await validator.validate(structuredClone(description))).toEqual({ valid: true });
  expect(validator.version).toBe("3.1");
  for (const { path, parameters } of operations()) {
    const declared = parameters.filter((parameter) => parameter.in === "path").map(({ name }) => `{${name}}`);
    expect(declared).toEqual(path.match(/\{\w+\}/g) ?? []);
  }
});

test("every operation takes and answers what the description says", async () => {
  const called = new Set();
  for (const use of [read, editFacts, operate, experiment]) await use(checkedClient(called));
  const { key } = await service.client.createKey({ role: "public", guests: true });
  await checkedClient(called, key).createGuest();
  expect(called).toEqual(new Set(operations().map(({ operationId }) => operationId)));
});

test.each([
  { limt: 3 },
  { limit: 101 },
  { ratings: { p0: 9 } },
  { ratings: [5] },
  { near: { lat: 1 } },
  { bbox: [1, 2, 3] },
  { exclude: [""] },
  { method: "lists", similarity: "magic" },
])("the description and the service both refuse %j", async (body) => {
  const { schema } = description.paths["/v1/recommendations"].post.requestBody.content["application/json"];
  expect(faultsOf(schema, body)).not.toBeNull();
  const refusal = (await service.call("POST", "/v1/recommendations", { body })).body;
  expect(refusal.status).toBe(400);
  expect(faultsOf(closed(description.components.schemas.Problem), refusal)).toBeNull();
});
