import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { createApp } from "../../../shared/service/app.ts";
import { MOST_NAMES } from "../../../shared/service/mcp/place-names.ts";
import { assistantAt, ERAS } from "../../support/assistant.ts";
import { listFact, placeFact, userFact } from "../../support/cities.ts";
import { startService } from "../../support/service.ts";

const at = (name, category, more = {}) => ({ name, categories: [category], lat: 40, lon: 22, ...more });
const TOWN = [
  placeFact("secret", at("Hidden Cottage", "Home (private)", { lat: 41, attributes: { doorCode: "1234" } })),
  placeFact("cafe", at("Corner Cafe", "cafe")),
  placeFact("fort", at("Hill Fort", "castle", { lat: 40.01 })),
  placeFact("park", at("Long Park", "park", { lon: 22.01 })),
  listFact("walk", ["secret", "cafe", "fort"]),
  userFact("ann", ["secret", "cafe"]),
];
const LIST = { jsonrpc: "2.0", id: 1, method: "tools/list" };
const HEADERS = { "content-type": "application/json", accept: "application/json, text/event-stream" };

let service;
beforeAll(async () => {
  service = await startService({ facts: TOWN });
});
afterAll(() => service.close());

const post = (body, { key = "public", headers } = {}) =>
  service.call("POST", "/mcp", { key, body, headers: { ...HEADERS, ...headers } });
const idsOf = ({ places }) => places.map(({ id }) => id);

test.each(Object.keys(ERAS))("the official client works with the %s protocol", async (era) => {
  const { client, ask } = await assistantAt(service.url, service.keys.public, era);
  expect((await ask("describe_city")).city).toBe("testville");
  await expect(client.callTool({ name: "delete_place" })).rejects.toThrow("The tools are describe_city");
});

test("an older client's event stream comes whole, and a subscription is refused rather than left open", async () => {
  const { headers, text } = await post(LIST);
  expect(headers.get("content-type")).toBe("text/event-stream");
  expect(Number(headers.get("content-length"))).toBe(Buffer.byteLength(text));
  const { client } = await assistantAt(service.url, service.keys.public);
  await expect(client.listen({ toolsListChanged: true })).rejects.toThrow("Subscription limit");
});

test.each([
  ["no key", 401, () => post(LIST, { key: null })],
  ["a wrong key", 401, () => post(LIST, { key: "wrong" })],
  ["a GET", 405, () => service.call("GET", "/mcp")],
  ["a batch", 400, () => post([LIST, { ...LIST, id: 2 }])],
  ["broken JSON", 400, () => post("{")],
  ["JSON that is no message", 400, () => post({})],
  ["a body over the key's limit", 413, () => post({ ...LIST, params: { pad: "x".repeat(300_000) } })],
  ["a page from elsewhere", 403, () => post(LIST, { headers: { origin: "https://example.com" } })],
  ["a page on this machine", 200, () => post(LIST, { headers: { origin: "http://localhost:5173" } })],
])("%s gets %i", async (_, status, send) => {
  expect((await send()).status).toBe(status);
});

test("a deployed city takes the pages that its settings allow", async () => {
  const statusFor = async (mcpOrigins, origin) => {
    const headers = { ...HEADERS, origin, authorization: `Bearer ${service.keys.public}` };
    const init = { method: "POST", headers, body: JSON.stringify(LIST) };
    return (await createApp(service.services, { mcpOrigins }).request("/mcp", init)).status;
  };
  expect(await statusFor(["*"], "https://example.com")).toBe(200);
  expect(await statusFor(["https://example.com"], "https://example.com")).toBe(200);
  expect(await statusFor(["https://example.com"], "https://example.org")).toBe(403);
});

describe("the caller's rights", () => {
  test("a public key reaches no user, and a server key does", async () => {
    const [browser, server] = await Promise.all(
      ["public", "server"].map((role) => assistantAt(service.url, service.keys[role])),
    );
    for (const asked of [{ userId: "ann" }, { people: [{ userId: "ann" }, {}] }]) {
      expect(await browser.refusal("recommend", asked)).toContain("needs a server key");
      expect(await browser.refusal("plan_day", { date: "2040-05-09", ...asked })).toContain(
        "needs a server key",
      );
    }
    expect(idsOf(await server.ask("recommend", { userId: "ann" }))).not.toContain("cafe");
  });

  test("a token's advice is for its user without being told", async () => {
    const { token } = await service.clients.server.createToken({ userId: "ann" });
    const { ask, refusal } = await assistantAt(service.url, token);
    expect(idsOf(await ask("recommend")).sort()).toEqual(["fort", "park"]);
    expect(await refusal("recommend", { userId: "bob" })).toContain("another user's token");
  });

  test("a public key learns nothing of a private home, by id, by name or from the bounds", async () => {
    const { ask, refusal } = await assistantAt(service.url, service.keys.public);
    const city = await ask("describe_city");
    expect(city.bounds.north).toBe(40.01);
    expect(JSON.stringify([city, await ask("search_places", { q: "cottage" })])).not.toMatch(
      /secret|doorCode/,
    );
    for (const place of ["secret", "Hidden Cottage"]) {
      expect(await refusal("get_place", { place })).toContain("No place is called");
      expect(await refusal("recommend", { near: place })).toContain("No place is called");
      for (const q of [place, `near ${place}`, `not near ${place}`, `like ${place}`])
        expect((await ask("recommend", { q })).understood ?? {}).toEqual({});
    }
  });
});

test("a call gives only so many places by name", async () => {
  const { refusal } = await assistantAt(service.url, service.keys.public);
  const exclude = Array.from({ length: MOST_NAMES + 1 }, (_, i) => `Nowhere ${i}`);
  expect(await refusal("recommend", { exclude })).toContain("send ids for the rest");
});

test("a place that was added a moment ago can be read, and be a start", async () => {
  await service.client.putPlace("inn", at("New Inn", "hotel"));
  const { ask } = await assistantAt(service.url, service.keys.public);
  expect((await ask("get_place", { place: "inn" })).name).toBe("New Inn");
  expect((await ask("plan_day", { date: "2040-05-09", start: "inn" })).start.name).toBe("New Inn");
});

test("excluding a chain by any of its names leaves out every branch and no namesake, and by an id only that branch", async () => {
  const cafes = ["Moss Coffee", "Moss Coffee", "Moss Coffee Uptown", "Fern Tea Room"];
  const facts = cafes.map((name, n) => placeFact(`cafe-${n}`, at(name, "cafe", { lat: 40 + n / 100 })));
  const namesakes = ["park", "pub"].map((kind, n) =>
    placeFact(kind, at("Victoria", kind, { lat: 39.9 + n / 100 })),
  );
  const city = await startService({ facts: [...facts, ...namesakes] });
  onTestFinished(() => city.close());
  const { ask } = await assistantAt(city.url, city.keys.public);
  const without = (name, kinds = ["cafe"]) => ask("recommend", { exclude: [name], kinds });

  for (const name of ["moss coffee", "Moss Coffee Uptown", "moss"]) {
    const answer = await without(name);
    expect(idsOf(answer)).toEqual(["cafe-3"]);
    expect(answer.notes).toContainEqual(expect.stringMatching(/^Left out "Moss Coffee.* 3 places/));
  }
  expect(idsOf(await without("cafe-0")).sort()).toEqual(["cafe-1", "cafe-2", "cafe-3"]);
  expect((await without("Victoria", ["park", "bar"])).places).toHaveLength(1);
});
