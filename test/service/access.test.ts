import { afterAll, beforeAll, expect, test } from "vitest";
import { ROLES } from "../../shared/domain/role.ts";
import { SIMILARITY_NAMES } from "../../shared/engine/methods/lists/measures.ts";
import { hashKey } from "../../shared/service/keys.ts";
import { ROUTES } from "../../shared/service/routes/index.ts";
import { queryItems } from "../../shared/stores/dynamo/client.ts";
import { movedClock, startService } from "../support/service.ts";
import { smallTown } from "../support/small-town.ts";

const clock = movedClock();
let service;
let holders;
let otherGuest;
beforeAll(async () => {
  service = await startService({ facts: smallTown, now: clock.now });
  const { key } = await service.client.createKey({ role: "public", guests: true });
  const createGuest = async () => (await service.call("POST", "/v1/guests", { key })).body;
  holders = [
    { userId: "ann", ...(await service.client.createToken({ userId: "ann" })) },
    await createGuest(),
  ];
  otherGuest = await createGuest();
});
afterAll(() => service.close());

/** Written apart from the route table, so that a new route needs an admin key until someone says otherwise here. */
function lowestRole({ method, path }) {
  if (path === "/v1/health") return null;
  if (/^\/v1\/(recommendations|rows|feedback|itineraries|trips|guests)$/.test(path)) return "public";
  if (method === "GET" && /^\/v1\/(places|starter-places|categories|kinds|interests)/.test(path))
    return "public";
  return /^\/v1\/(users|predictions|tokens)/.test(path) ? "server" : "admin";
}

const someUrl = ({ path }) => path.replaceAll(/\{\w+\}/g, "nothing");

test.each(ROUTES.map((route) => [route.method, route.path, route]))(
  "%s %s lets in the right roles",
  async (method, _, route) => {
    const needed = lowestRole(route);
    for (const key of [null, "pw_admin_wrong", ...ROLES]) {
      // The unknown parameter stops the request right after the key check, so nothing is changed.
      const { status } = await service.call(method, `${someUrl(route)}?unknown=1`, { key });
      const isKey = ROLES.includes(key);
      const isAllowed = needed === null || (isKey && ROLES.indexOf(key) >= ROLES.indexOf(needed));
      expect([key, status]).toEqual([key, isAllowed ? 400 : isKey ? 403 : 401]);
    }
  },
);

const isOwnRoute = ({ path }) => path.startsWith("/v1/users/") && !/friends|merge/.test(path);

test.each(ROUTES.map((route) => [route.method, route.path, route]))(
  "%s %s lets a token in as a public key, or for its own user alone",
  async (method, path, route) => {
    const isOpen = [null, "public"].includes(lowestRole(route));
    for (const { userId, token } of holders) {
      for (const id of [userId, "bob", "nobody", `${userId}~00`, otherGuest.userId]) {
        const url = someUrl({ path: path.replace("{id}", id) });
        const { status } = await service.call(method, `${url}?unknown=1`, { key: token });
        expect([id, status]).toEqual([id, isOpen || (id === userId && isOwnRoute(route)) ? 400 : 403]);
      }
    }
  },
);

test("nothing but MCP, the description and the console is mounted outside the route table", () => {
  const fromTable = new Set(ROUTES.map(({ path }) => path.replaceAll(/\{(\w+)\}/g, ":$1")));
  const others = service.app.routes.map(({ path }) => path).filter((path) => !fromTable.has(path));
  expect(others).toEqual(["/mcp", "/openapi.json", "/", "/assets/:name"]);
});

test("with no key stored, every route but health refuses", async () => {
  const empty = await startService();
  for (const { id } of await empty.services.keys.list()) await empty.services.keys.delete(id);
  for (const route of ROUTES.filter(({ name }) => name !== "health")) {
    for (const key of [null, "", "undefined", "admin"]) {
      expect((await empty.call(route.method, someUrl(route), { key })).status).toBe(401);
    }
  }
  expect((await empty.call("GET", "/v1/health", { key: null })).body).toEqual({
    status: "ok",
    city: "testville",
    model: null,
    timeZone: null,
  });
  await empty.close();
});

test("a key is shown once, and only its hash is stored", async () => {
  const { id, key } = await service.client.createKey({ role: "public", name: "web app" });
  const stored = JSON.stringify(await queryItems(service.table, "keys"));
  expect(stored).toContain(hashKey(key));
  expect(stored).not.toContain(key);
  const listed = (await service.client.listKeys()).items.find((each) => each.id === id);
  expect(listed).toEqual({
    id,
    role: "public",
    guests: false,
    name: "web app",
    createdAt: new Date(clock.now()).toISOString(),
  });
  expect((await service.call("GET", "/v1/categories", { key: hashKey(key) })).status).toBe(401);
});

test("keys start and stop at once on this instance, and within seconds on another", async () => {
  const other = await service.startInstance();
  const statusOn = async (instance, key) => (await instance.call("GET", "/v1/categories", { key })).status;
  await statusOn(other, "public");

  const { id, key } = await service.client.createKey({ role: "public" });
  expect(await statusOn(service, key)).toBe(200);
  clock.advance(1_000);
  expect(await statusOn(other, key)).toBe(200);

  await service.client.revokeKey(id);
  expect(await statusOn(service, key)).toBe(401);
  clock.advance(5_000);
  expect(await statusOn(other, key)).toBe(401);
  await expect(service.client.revokeKey(id)).rejects.toMatchObject({ status: 404 });
});

test("a public key learns nothing of users, not even whether one exists", async () => {
  const ask = (body) => service.call("POST", "/v1/recommendations", { key: "public", body });
  const [known, unknown] = [await ask({ userId: "ann" }), await ask({ userId: "nobody" })];
  expect(known.body).toMatchObject({ status: 403, field: "userId" });
  expect(unknown.body).toEqual(known.body);
  expect((await ask({ method: "neighbours", ratings: { p0: 5 } })).body).toMatchObject({ status: 403 });
});

const scoreOfCompanion = ({ items }) => items.find(({ placeId }) => placeId === "p11").score ?? 0;

/** Both ways for a public key to ask what goes with the place that only one person has been to. */
const askingAboutHideout = (options) => [
  (client) => client.recommend({ ...options, limit: 100, ratings: { hideout: 5 } }),
  (client) => client.similarPlaces("hideout", { ...options, limit: 100 }),
];

test.each(SIMILARITY_NAMES)(
  "one person's trip is hidden from a public key under lists, %s",
  async (similarity) => {
    for (const ask of askingAboutHideout({ method: "lists", similarity })) {
      expect(scoreOfCompanion(await ask(service.clients.server))).toBeGreaterThan(0);
      expect(scoreOfCompanion(await ask(service.clients.public))).toBe(0);
    }
  },
);

test.each(["auto", "popular"])("under %s, that trip is no place's reason for any key", async (method) => {
  for (const ask of askingAboutHideout({ method })) {
    for (const client of Object.values(service.clients)) {
      const { items } = await ask(client);
      expect(items.find(({ placeId }) => placeId === "p11").because).toEqual([]);
      expect(items[0].placeId).not.toBe("p11");
    }
  }
});

test.each([
  ["ratings", Object.fromEntries(Array.from({ length: 501 }, (_, i) => [`x${i}`, 4]))],
  ["exclude", Array.from({ length: 2_001 }, (_, i) => `x${i}`)],
  ["candidates", Array.from({ length: 2_001 }, (_, i) => `x${i}`)],
])("a public key may send fewer %s than a server key", async (field, value) => {
  const body = { [field]: value };
  await expect(service.clients.public.recommend(body)).rejects.toMatchObject({ status: 400, field });
  expect((await service.clients.server.recommend(body)).unknownPlaces.length).toBeGreaterThan(500);
});
