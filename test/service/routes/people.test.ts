import { afterAll, beforeAll, expect, test } from "vitest";
import { createClient } from "../../../client/index.ts";
import { startService } from "../../support/service.ts";
import { placeIdsOf, smallTown } from "../../support/small-town.ts";

let service;
beforeAll(async () => {
  service = await startService({ facts: smallTown });
});
afterAll(() => service.close());

const day = { start: { lat: 40, lon: 22 }, from: "2027-05-05T10:00", until: "2027-05-05T22:00" };

test("reads each stored user, and leaves out the places of all", async () => {
  const answer = await service.clients.server.recommend({
    people: [{ userId: "ann" }, { userId: "eve" }],
    limit: 50,
  });
  expect(answer.unknownUser).toBe(false);
  expect(placeIdsOf(answer)).toContain("p3");
  for (const seen of ["p0", "p2", "p4", "p6"]) expect(placeIdsOf(answer)).not.toContain(seen);
  const strangers = await service.clients.server.recommend({
    people: [{ userId: "nobody" }, { interests: { zzz: 5 } }],
  });
  expect(strangers).toMatchObject({ unknownUser: true, unknownInterests: ["zzz"] });
});

test("a token names only its own user, and a public key none", async () => {
  const { token } = await service.clients.server.createToken({ userId: "ann" });
  const ann = createClient({ url: service.url, key: token });
  const people = [{ interests: { bar: 5 } }, { userId: "ann" }];
  expect((await ann.recommend({ people })).items[0].suits).toBeInstanceOf(Array);
  const refusal = { status: 403, field: "people.1.userId" };
  await expect(ann.recommend({ people: [{}, { userId: "bob" }] })).rejects.toMatchObject(refusal);
  await expect(service.clients.public.recommend({ people })).rejects.toMatchObject(refusal);
  await expect(service.clients.public.planItinerary({ ...day, people })).rejects.toMatchObject(refusal);
  await expect(ann.recommend({ userId: "ann", people })).rejects.toMatchObject({
    status: 400,
    field: "people",
  });
});

test("a day takes party and people", async () => {
  const people = [{ interests: { bar: 5 } }, { interests: { museum: 5 } }];
  const { stops } = await service.clients.public.planItinerary({ ...day, people, party: { children: true } });
  expect(stops.map(({ kind }) => kind)).not.toContain("bar");
  expect(stops.find(({ kind }) => kind === "museum").suits).toContain(1);
});
