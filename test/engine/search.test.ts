import fc from "fast-check";
import { expect, test } from "vitest";
import { nameInLanguage } from "../../shared/domain/place.ts";
import { searchPage, searchPlaces } from "../../shared/engine/search/search.ts";
import { buildSearchIndex } from "../../shared/engine/search/search-index.ts";
import { modelOf, placeFact } from "../support/cities.ts";

const at = (lat) => ({ lat, lon: 0 });
const model = await modelOf([
  placeFact("met", { name: "The Metropolitan Museum of Art" }),
  placeFact("shack", { name: "Shake Shack" }),
  placeFact("orla", { name: "St. Orla's Well" }),
  placeFact("bride", { name: "Saint Bride" }),
  placeFact("fern", { name: "Fish & Fern" }),
  placeFact("salt", { name: "Salt and Pepper" }),
  placeFact("sun", { name: "Sunflower" }),
  placeFact("tower", { name: "Λευκός Πύργος", names: { en: "White Tower", ja: "ホワイトタワー" } }),
  placeFact("noodles", { name: "Baan", categories: ["Thai food"] }),
  placeFact("rolls", { name: "Umi", attributes: { cuisine: ["sushi", "ramen"], alt_name: "Wave;The Tide" } }),
  placeFact("leaf", {
    name: "Leaf",
    kind: "cafe",
    ...at(5),
    attributes: { "diet:vegan": "only", "diet:kosher": "no" },
  }),
  placeFact("far", { name: "Far Cafe", ...at(9) }),
  placeFact("moss", { name: "Moss", kind: "bar" }),
  placeFact("barley", { name: "Barley Books" }),
  placeFact("mars", { name: "Mass Hall" }),
  placeFact("k1", { name: "Blue Kettle", ...at(1) }),
  placeFact("k2", { name: "Blue Kettle", ...at(2) }),
  placeFact("k3", { name: "Blue Kettle Annex", ...at(3) }),
  placeFact("k0", { name: "Blue Kettle" }),
]);
const ids = (items) => items.map((item) => item.placeId);

test.each([
  ["metropolitan musem", ["met"]],
  ["metorpolitan", ["met"]],
  ["metropolitn mus", ["met"]],
  ["art museum in metropolitan", ["met"]],
  ["shakeshack", ["shack"]],
  ["shakeshak", ["shack"]],
  ["sun flower", ["sun"]],
  ["Saint Orla", ["orla"]],
  ["st bride", ["bride"]],
  ["fish and fern", ["fern"]],
  ["fish n fern", ["fern"]],
  ["fishandfern", ["fern"]],
  ["salt&pepper", ["salt"]],
  ["white tower", ["tower"]],
  ["タワー", ["tower"]],
  ["λεφκος", ["tower"]],
  ["thai", ["noodles"]],
  ["baan thai", ["noodles"]],
  ["ramen", ["rolls"]],
  ["tide", ["rolls"]],
  ["vegan cafe", ["leaf"]],
  ["kosher", []],
  ["bar", ["moss", "barley"]],
  ["bars", ["moss"]],
  ["moss", ["moss"]],
  ["zebra", []],
  ["met zebra", ["met"]],
  ["cheap shake shack", ["shack"]],
  ["met zebra gnu", []],
  ["zebra ropo", []],
])("searching for %j", (text, expected) => {
  expect(ids(searchPlaces(model, text))).toEqual(expected);
});

const scripts = await modelOf(
  Object.entries({
    fort: "قـلـعـة الرمل",
    grill: "مشويات ٤٢",
    garden: "باغ کوچک",
    home: "بيت سلمى",
    curry: "うみねこカレー食堂",
    hill: "松ヶ谷広場",
    bus: "バス広場",
    pass: "パス広場前",
    library: "臺南雲海圖書館",
    tea: "东门陶艺茶馆",
    market: "바다전통시장",
    temple: "วัดน้ำใส ๙",
  }).map(([id, name]) => placeFact(id, { name })),
);

test.each([
  ["قلعه الرمل", "fort"],
  ["42", "grill"],
  ["۴۲", "grill"],
  ["كوچك", "garden"],
  ["سلمي", "home"],
  ["かれー", "curry"],
  ["ｳﾐﾈｺ", "curry"],
  ["松ケ谷", "hill"],
  ["パス広場", "pass"],
  ["バス広場", "bus"],
  ["图书馆", "library"],
  ["図書館", "library"],
  ["台南图书馆", "library"],
  ["東門茶館", "tea"],
  ["바다시장", "market"],
  ["9", "temple"],
])("%s finds its place in another spelling", (text, expected) => {
  expect(ids(searchPlaces(scripts, text))).toEqual([expected]);
});

test("an index keeps only the folds that its city needs, and one with none still answers", () => {
  expect(model.search.letterFolds.filter(([letter]) => /\p{sc=Han}/u.test(letter))).toEqual([]);
  const unfolded = { ...scripts, search: buildSearchIndex(scripts) };
  expect(ids(searchPlaces(unfolded, "カレー"))).toEqual(["curry"]);
  expect(ids(searchPlaces(unfolded, "圖書館"))).toEqual(["library"]);
});

test.each([
  ["zh-TW", ["zh", "zh-Hans", "zh-Hant"], "zh-Hant"],
  ["zh_hk", ["zh", "zh-TW"], "zh-TW"],
  ["zh-CN", ["zh", "zh-Hans", "zh-Hant"], "zh-Hans"],
  ["zh-SG", ["zh-Hant", "zh"], "zh"],
  ["zh-TW", ["zh", "zh-Hans"], "zh"],
  ["zh", ["zh_pinyin", "zh-Hans"], "zh-Hans"],
  ["sr-ME", ["sr", "sr-Latn"], "sr-Latn"],
  ["pt-BR", ["pt-PT", "pt"], "pt"],
  ["ja-JP", ["ja_rm", "ja-Hira", "en"], undefined],
])("the language %s, among %j, gets the name in %s", (language, tags, expected) => {
  expect(nameInLanguage(Object.fromEntries(tags.map((tag) => [tag, tag])), language)).toBe(expected);
});

test("of equal matches the nearer comes first, and a better match before both", () => {
  expect(ids(searchPlaces(model, "blue kettle", { near: at(3) }))).toEqual(["k2", "k1", "k0", "k3"]);
  expect(ids(searchPlaces(model, "kettle", { near: at(3) }))).toEqual(["k3", "k2", "k1", "k0"]);
});

test("a kind alone gives the nearest of that kind, whatever its name", () => {
  expect(ids(searchPlaces(model, "cafe", { near: at(4) }))).toEqual(["leaf", "far"]);
});

test("a chain's name gives its nearest branch, however that one is spelt", async () => {
  const branches = [1, 2, 3, 4].map((i) => placeFact(`b${i}`, { name: "Zorbo", kind: "cafe", ...at(i) }));
  const city = await modelOf([
    ...branches,
    placeFact("b5", { name: "Zorbo Coffee", kind: "cafe", ...at(5) }),
  ]);
  expect(ids(searchPlaces(city, "zorbo", { near: at(5), limit: 2 }))).toEqual(["b5", "b4"]);
  expect(ids(searchPlaces(city, "zorbo")).at(-1)).toBe("b5");
});

test("any one edit of a long word still finds it", () => {
  const word = "sunflower";
  const edited = fc.tuple(fc.nat(word.length - 1), fc.constantFrom("", "x", "qe"), fc.boolean());
  fc.assert(
    fc.property(edited, ([i, letters, swaps]) => {
      const middle = swaps ? word.slice(i + 1, i + 2) + word[i] : letters;
      expect(ids(searchPlaces(model, word.slice(0, i) + middle + word.slice(i + 1 + Number(swaps))))).toEqual(
        ["sun"],
      );
    }),
  );
});

test.each(["", "e", "ketle"])("the pages of %j add up to the one ranking", (text) => {
  const served = [];
  for (let cursor; cursor !== null; ) {
    const page = searchPage(model, text, { limit: 3, cursor });
    served.push(...ids(page.items));
    cursor = page.nextCursor;
  }
  expect(served.length).toBeGreaterThan(3);
  expect(served).toEqual(ids(searchPlaces(model, text, { limit: 100 })));
});

test("a cursor belongs to its text", () => {
  const cursor = searchPage(model, "kettle", { limit: 1 }).nextCursor;
  expect(() => searchPage(model, "blue", { cursor })).toThrow(/different request/);
});
