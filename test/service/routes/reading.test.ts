import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startService } from "../../support/service.ts";
import { placeIdsOf, smallTown } from "../../support/small-town.ts";

let service;
let browser;
let server;
beforeAll(async () => {
  service = await startService({ facts: smallTown });
  ({ public: browser, server } = service.clients);
});
afterAll(() => service.close());

describe("recommendations", () => {
  test("give equation 1's score with its reasons, and list unknown places", async () => {
    const ratings = { p0: 5, gone: 4 };
    const answer = await browser.recommend({
      method: "lists",
      similarity: "intersection",
      ratings,
      limit: 1,
    });
    expect(answer).toMatchObject({ method: "lists", unknownPlaces: ["gone"], unknownUser: false });
    expect(answer.items).toMatchObject([
      {
        placeId: "p1",
        score: 4,
        source: "lists",
        because: [{ placeId: "p0", name: "Place 0", contribution: 4 }],
      },
    ]);
  });

  test("take __proto__ as an id like any other", async () => {
    const body = '{"method": "lists", "ratings": {"__proto__": 5}, "limit": 2}';
    const answer = await service.call("POST", "/v1/recommendations", { body });
    expect(placeIdsOf(answer.body)).toEqual(["node/123", "p4"]);
  });

  test.each(["auto", "lists", "neighbours", "popular"])(
    "take every field at once under %s",
    async (method) => {
      const own = { userId: "ann", ratings: { p4: 5 }, method, order: "best", limit: 10, includeSeen: false };
      const options = { similarity: "cosine", strategy: "covisits", level: 1, k: 50, preferences: "visits" };
      const { items } = await server.recommend({ ...own, ...options });
      expect(items).toEqual((await server.recommend(own)).items);
    },
  );

  test("take their method from a similarity or a strategy, also once the schema is compiled", async () => {
    for (let round = 0; round < 12; round++) {
      expect((await browser.recommend({ ratings: { p0: 5 }, similarity: "dice" })).method).toBe("lists");
      expect((await server.recommend({ userId: "ann", strategy: "all", k: 5 })).method).toBe("neighbours");
    }
    expect((await browser.similarPlaces("p0", { similarity: "dice" })).method).toBe("lists");
  });

  test("are the same when many are asked for at once", async () => {
    const requests = Array.from({ length: 24 }, (_, i) => ({
      method: i % 2 ? "lists" : "auto",
      ratings: { [`p${i >> 1}`]: 5 },
    }));
    const together = await Promise.all(requests.map((request) => browser.recommend(request)));
    for (const [i, request] of requests.entries())
      expect(together[i]).toEqual({ ...(await browser.recommend(request)), answerId: expect.any(String) });
  });

  test("need no body", async () => {
    const { body } = await service.call("POST", "/v1/recommendations");
    expect(body.items).toHaveLength(10);
    expect(body.items).toEqual((await service.client.recommend({})).items);
  });

  test.each(["auto", "lists", "neighbours", "popular"])(
    "tell an unknown user so under %s",
    async (method) => {
      const answer = await server.recommend({ userId: "nobody", method });
      expect(answer).toMatchObject({ unknownUser: true, method: "popular" });
      const anonymous = await server.recommend({ method: method === "auto" ? "auto" : "popular" });
      expect(placeIdsOf(answer)).toEqual(placeIdsOf(anonymous));
    },
  );

  test("answer an unknown user by the interests that the request gives", async () => {
    const answer = await server.recommend({ userId: "nobody", interests: { museum: 5 } });
    expect(answer).toMatchObject({ unknownUser: true, method: "auto" });
    expect(answer.items[0].kind).toBe("museum");
  });

  test("show a new user's first rating at once, and keep their cursor good", async () => {
    const request = { userId: "newcomer", method: "lists", limit: 3 };
    const first = await server.recommend(request);
    await server.putRating("newcomer", "node/123", { rating: 5 });
    const second = await server.recommend({ ...request, cursor: first.nextCursor });
    expect(second.unknownUser).toBe(false);
    expect(placeIdsOf(second).slice(0, 2)).toEqual(["__proto__", "p4"]);
  });

  test("let given ratings override stored ones", async () => {
    await server.putRating("fickle", "p0", { rating: 5 });
    const request = { userId: "fickle", method: "lists", candidates: ["p1"] };
    expect((await server.recommend(request)).items[0].score).toBeCloseTo(2);
    expect((await server.recommend({ ...request, ratings: { p0: 1 } })).items[0].score).toBeCloseTo(-2);
  });
});

describe("every list of places", () => {
  const lists = {
    recommendations: (filters) => browser.recommend({ ratings: { hideout: 5 }, ...filters }),
    similar: (filters) => browser.similarPlaces("hideout", filters),
    search: (filters) => browser.searchPlaces({ q: "place", ...filters }),
    starters: (filters) => browser.starterPlaces(filters),
  };
  const cases = [
    [{ near: { lat: 40, lon: 22, radiusMeters: 250 } }, ["p0", "p1", "p2"]],
    [{ bbox: [21, 40.0025, 23, 40.0055], categories: ["CAFE", "bar"] }, ["p3", "p4"]],
    [{ candidates: ["p7", "p8", "gone"], exclude: ["p8"] }, ["p7"]],
    [{ candidates: [] }, []],
    [{ categories: ["coffee", "Café"], candidates: ["p0", "p1"] }, ["p0"]],
  ];

  test.each(Object.keys(lists))("takes the filters: %s", async (name) => {
    for (const [filters, expected] of cases) {
      const answer = await lists[name](filters);
      expect(placeIdsOf(answer).sort()).toEqual(expected);
      expect(answer.unknownPlaces).toEqual(filters.candidates?.includes("gone") ? ["gone"] : []);
      expect(answer.unknownCategories).toEqual(filters.categories?.includes("coffee") ? ["coffee"] : []);
    }
  });
});

describe("places", () => {
  test("are found whatever the case and accents, and read by an escaped id", async () => {
    expect(placeIdsOf(await browser.searchPlaces({ q: "ΚΑΦΕ ρωμαικο" }))).toEqual(["node/123"]);
    expect((await service.call("GET", "/v1/places/node~2F123")).body).toMatchObject({
      placeId: "node/123",
      name: "Καφέ Ρωμαϊκό",
      closed: false,
    });
  });

  test("are similar as a profile of one 5 would have them, page after page", async () => {
    const first = await browser.similarPlaces("p0", { limit: 4 });
    const second = await browser.similarPlaces("p0", { limit: 4, cursor: first.nextCursor });
    const { items } = await browser.recommend({ ratings: { p0: 5 }, limit: 8 });
    expect([...first.items, ...second.items]).toEqual(items);
  });

  test("have a page as soon as they are added, and none once deleted", async () => {
    await service.client.putPlace("opening", { name: "Opening" });
    expect((await browser.getPlace("opening")).name).toBe("Opening");
    expect((await browser.similarPlaces("opening")).unknownPlaces).toEqual(["opening"]);
    await service.client.deletePlace("p10");
    for (const id of ["p10", "never"]) {
      await expect(browser.getPlace(id)).rejects.toMatchObject({ status: 404 });
      await expect(browser.similarPlaces(id)).rejects.toMatchObject({ status: 404 });
    }
  });

  test("are counted by category", async () => {
    expect((await browser.listCategories({ limit: 1 })).items).toEqual([{ name: "cafe", places: 5 }]);
  });
});

describe("predictions", () => {
  test("come in the order asked, with none for unknown or closed places", async () => {
    const request = { userId: "ann", placeIds: ["p5", "gone", "p6"] };
    expect(await server.predict(request)).toMatchObject({
      predictions: [
        { placeId: "p5", rating: 1, neighbours: 3 },
        { placeId: "gone", rating: null, neighbours: 0 },
        { placeId: "p6", rating: 1, neighbours: 1 },
      ],
      compared: 3,
      preferences: "visits",
      unknownPlaces: ["gone"],
    });
    await service.client.patchPlace("p6", { closed: true });
    expect((await server.predict(request)).predictions[2].rating).toBeNull();
  });

  test("need a stored user, and name the file that a strategy lacks", async () => {
    await expect(server.predict({ userId: "nobody", placeIds: ["p0"] })).rejects.toMatchObject({
      status: 404,
    });
    await expect(server.predict({ userId: "ann", placeIds: ["p0"], strategy: "residence" })).rejects.toThrow(
      /users/,
    );
  });
});

test("before the first build, answers that need a model say so with a 503", async () => {
  const empty = await startService();
  await expect(empty.client.recommend()).rejects.toMatchObject({
    status: 503,
    message: expect.stringContaining("no model yet"),
  });
  await empty.close();
});
