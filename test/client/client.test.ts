import { build } from "esbuild";
import { afterEach, expect, test, vi } from "vitest";
import { createClient, PlacewiseError } from "../../client/index.ts";
import { OPERATIONS } from "../../client/operations.ts";
import { ROUTES } from "../../shared/service/routes/index.ts";

afterEach(() => vi.useRealTimers());

/** A client whose calls get these answers in turn; an error among them is a lost connection. */
function clientGetting(answers, options = {}) {
  const calls = [];
  async function fetch(url, init) {
    calls.push({ url, ...init, at: Date.now() });
    const answer = answers[Math.min(calls.length, answers.length) - 1];
    if (answer instanceof Error) throw answer;
    return answer.clone();
  }
  return {
    calls,
    client: createClient({ url: "http://city.test/", key: "k", retryDelayMs: 0, fetch, ...options }),
  };
}

const ok = Response.json({ status: "ok" });
const refusal = (status, body = {}, headers = {}) => Response.json(body, { status, headers });

test("it has a method for every route", () => {
  expect(OPERATIONS).toEqual(
    Object.fromEntries(ROUTES.map(({ name, method, path }) => [name, [method, path]])),
  );
});

test("it bundles for a browser from its own files alone", async () => {
  const options = { bundle: true, write: false, metafile: true, platform: "browser" };
  const { metafile } = await build({ entryPoints: ["client/index.ts"], ...options });
  expect(Object.keys(metafile.inputs).filter((file) => !file.startsWith("client/"))).toEqual([]);
});

test("it escapes ids and writes filters into the query", async () => {
  const { client, calls } = clientGetting([ok]);
  await client.putRating("..", "node/1 $&", { rating: 5 });
  await client.similarPlaces("a", {
    near: { lat: 1, lon: -2 },
    awayFrom: [{ lat: 3, lon: 4, radiusMeters: 5 }],
    bbox: [1, 2, 3, 4],
    categories: ["a,b", "c"],
  });
  expect(calls[0]).toMatchObject({
    url: "http://city.test/v1/users/~2E~2E/ratings/node~2F1~20~24~26",
    method: "PUT",
    headers: { authorization: "Bearer k" },
    body: '{"rating":5}',
  });
  expect(decodeURIComponent(new URL(calls[1].url).search)).toBe(
    "?near=1,-2&awayFrom=3,4,5&bbox=1,2,3,4&categories=a,b&categories=c",
  );
});

test.each(["", undefined, "\ud800"])("it sends nothing for the id %j", async (id) => {
  const { client, calls } = clientGetting([ok]);
  await expect(client.eraseUser(id)).rejects.toBeInstanceOf(PlacewiseError);
  expect(calls).toEqual([]);
});

test("it retries 429, 503 and lost connections, and waits as long as it is asked", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] });
  const { client, calls } = clientGetting([
    refusal(503, {}, { "retry-after": "3" }),
    refusal(429),
    new TypeError(),
    ok,
  ]);
  const answer = client.health();
  await vi.waitUntil(() => vi.advanceTimersByTime(500) && calls.length === 4, {
    interval: 1,
    timeout: 60_000,
  });
  expect(await answer).toEqual({ status: "ok" });
  expect(calls[1].at - calls[0].at).toBeGreaterThanOrEqual(3_000);
});

test("it doesn't retry a limit that lasts longer than it would wait, and says how long that is", async () => {
  const { client, calls } = clientGetting([refusal(429, {}, { "retry-after": "3600" })]);
  await expect(client.health()).rejects.toMatchObject({ status: 429, retryAfterSeconds: 3_600 });
  expect(calls).toHaveLength(1);
});

test("it gives up after its retries, and never repeats another refusal", async () => {
  const busy = clientGetting([refusal(429, { message: "Too Many Requests" })], { retries: 2 });
  await expect(busy.client.health()).rejects.toMatchObject({ status: 429, message: "Too Many Requests" });
  expect(busy.calls).toHaveLength(3);

  const wrong = clientGetting([refusal(400, { detail: "limit: too big", field: "limit" })]);
  await expect(wrong.client.recommend()).rejects.toMatchObject({
    status: 400,
    field: "limit",
    message: "limit: too big",
  });
  expect(wrong.calls).toHaveLength(1);
});

test("it doesn't make a second key when the first answer was lost", async () => {
  const { client, calls } = clientGetting([new TypeError(), ok]);
  await expect(client.createKey({ role: "admin" })).rejects.toMatchObject({ status: 0 });
  expect(calls).toHaveLength(1);
});

test("it explains an answer that isn't JSON", async () => {
  await expect(clientGetting([new Response("<html>")]).client.health()).rejects.toThrow(
    /Is it a Placewise city/,
  );
  await expect(clientGetting([new Response("<html>", { status: 502 })]).client.health()).rejects.toThrow(
    /502/,
  );
});

test("an abort ends the wait for a retry", async () => {
  const controller = new AbortController();
  const { client, calls } = clientGetting([refusal(503)], {
    signal: controller.signal,
    retryDelayMs: 60_000,
  });
  const answer = client.health();
  setTimeout(() => controller.abort(), 5);
  await expect(answer).rejects.toMatchObject({ name: "AbortError" });
  expect(calls).toHaveLength(1);
});
