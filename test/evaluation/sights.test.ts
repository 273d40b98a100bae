import { expect, test } from "vitest";
import { placeColumns } from "../../shared/engine/dataset/place-columns.ts";
import { countEchoes } from "../../shared/engine/places/notability.ts";
import { evaluateSights } from "../../shared/evaluation/sights.ts";
import { modelOf, placeFact } from "../support/cities.ts";

const at = (kilometres) => ({ lat: 50 + kilometres / 111, lon: 4 });
const park = (id, name, kilometres, attributes) =>
  placeFact(id, { name, kind: "park", ...at(kilometres), attributes });

const model = await modelOf([
  park("famous", "Heron Park", 0, { wikidata: "Q5", wikipedia: "en:Heron Park" }),
  park("large", "Otter Park", 3, { area_m2: 200_000 }),
  park("echoed", "Wren Park", 6, {}),
  placeFact("kiosk", { name: "Wren Park Bank", kind: "bank", ...at(6.1) }),
  ...Array.from({ length: 25 }, (_, i) =>
    park(`a${i}`, `Green ${i}`, 10 + i, { phone: "1", address: "Here" }),
  ),
]);

test("with no activity, fame, size and being named after count for more than contact details", () => {
  const { answer } = evaluateSights(model, new Map([["Heron", ["famous"]]]));
  const firstThree = answer.slice(0, 3).map(({ placeId }) => placeId);
  expect(firstThree.sort()).toEqual(["echoed", "famous", "large"]);
});

test("a sight counts once, and one that the city lacks is missed", () => {
  const guide = new Map([
    ["The two parks", ["famous", "large"]],
    ["The bank", ["kiosk"]],
    ["The castle", ["absent"]],
  ]);
  expect(evaluateSights(model, guide)).toMatchObject({ found: 1, possible: 3 });
  expect(() => evaluateSights(model, new Map([["The castle", ["absent"]]]))).toThrow(/none of the city's/);
});

test("only nearby places echo a name, in any script, and a common word is hardly echoed", () => {
  const places = [
    ["Wren Park", 0],
    ["Pizza", 0],
    ["青雲寺", 9],
    ["Wren Park Pizza", 0.1],
    ["Hotel at Wren Park", 0.2],
    ["青雲寺前茶屋", 9.1],
    ...[2, 3, 4].map((kilometres) => [`Pizza ${kilometres}`, kilometres]),
  ].map(([name, kilometres], i) => ({ id: `${i}`, name, ...at(kilometres) }));
  expect([...countEchoes(placeColumns(places)).subarray(0, 4)]).toEqual([2, 0.25, 1, 0]);
});
