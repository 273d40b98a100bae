import { expect, test } from "vitest";
import { keyOf, withoutDropped } from "../../console/explore/wish.ts";

const request = { ratings: { pier: 5 }, party: { diet: ["halal"] }, kinds: undefined };
const understood = {
  kinds: ["cafe", "bakery"],
  party: { diet: ["halal", "vegan"], maxPrice: 1 },
  ratings: { pier: 5, park: 5 },
  where: { fee: ["no", "false"] },
  openAt: "now",
  unknownHours: "keep",
};

test("the parts of a wish are what its words added to the request, and together they give its fields back", () => {
  const { parts, fields } = withoutDropped({ ...understood, pinned: ["pier"] }, request, []);
  expect(parts.map(keyOf).join(" ")).toBe(
    "kinds.cafe kinds.bakery party.diet.vegan party.maxPrice ratings.park where.fee openAt",
  );
  expect(fields).toEqual(understood);
});

test("dropping every part leaves only what the request said itself", () => {
  const all = withoutDropped(understood, request, []).parts.map(keyOf);
  expect(withoutDropped(understood, request, [...all, "ratings.pier"])).toEqual({
    parts: [],
    fields: request,
  });
});
