import fc from "fast-check";
import { expect, test } from "vitest";
import { linkTo, readLink } from "../../console/address.ts";

const text = fc.string({ unit: fc.constantFrom(..."a é&=#?%+,:.<"), minLength: 1 });

test("a link gives back the question that made it, whatever its texts hold", () => {
  const changes = fc.record({
    category: text,
    where: fc.array(fc.tuple(fc.oneof(text, fc.constant("__proto__")), text)),
    circle: fc.constantFrom(null, { lat: -33.5, lon: 0, radiusMeters: 800 }),
    method: fc.constantFrom({ method: "auto" }, { method: "neighbours", level: 2, k: 10 }),
    start: fc.constantFrom(null, { lat: 0, lon: -0.5 }),
    q: text,
    dropped: fc.array(text),
    added: fc.array(text),
    skipped: fc.array(text),
    plan: fc
      .uniqueArray(
        fc.record({
          day: fc.nat(13),
          placeId: text,
          minutes: fc.constantFrom(undefined, 5, 720),
          meal: fc.constantFrom(undefined, null, "dinner"),
          at: fc.constantFrom(undefined, "00:30"),
        }),
        { selector: ({ placeId }) => placeId },
      )
      .map((stops) => stops.sort((a, b) => a.day - b.day)),
    compare: fc.constantFrom(null, { method: "auto" }, { method: "lists", similarity: "simrank-0.6" }),
  });
  fc.assert(
    fc.property(changes, (changed) => {
      const question = { ...readLink("").question, ...changed };
      expect(readLink(linkTo("trip", question))).toEqual({ page: "trip", question });
    }),
    { seed: 1 },
  );
});

test.each(["", "1,2", "91,0,5", "a,b,c", "1,2,-3", "1,2,Infinity"])("near=%s draws no circle", (near) => {
  expect(readLink(`#explore?near=${near}`).question.circle).toBeNull();
});
