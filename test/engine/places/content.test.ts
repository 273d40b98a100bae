import { describe, expect, test } from "vitest";
import { stringAt } from "../../../shared/engine/dataset/strings.ts";
import { cityFromFacts, emptyPlace, emptyProfile } from "../../../shared/engine/index.ts";
import { buildContent } from "../../../shared/engine/places/build.ts";
import { kindOf } from "../../../shared/engine/places/content.ts";
import { rowOf } from "../../../shared/math/sparse.ts";

/** The content of places in the order given; a string is a name. */
function contentOf(places, facts = []) {
  const placeFacts = places.map((fields, i) => ({
    kind: "place",
    place: { ...emptyPlace(`p${100 + i}`), ...(typeof fields === "string" ? { name: fields } : fields) },
  }));
  return buildContent(cityFromFacts([...placeFacts, ...facts]));
}
const kindOfOne = (place) => kindOf({ content: contentOf([place]) }, 0);

function tastesOfOne(place) {
  const content = contentOf([place]);
  return [...rowOf(content.tastes, 0)]
    .filter((t) => t < content.firstCategory)
    .map((t) => stringAt(content.tasteNames, t));
}

describe("kinds", () => {
  test.each([
    ["Salt Museum", "museum"],
    ["Museum of Salt", "museum"],
    ["Salt Museum Café", "cafe"],
    ["Café du Musée", "cafe"],
    ["Museo del Parque", "museum"],
    ["Hotel Linden Park", "hotel"],
    ["Linden Park", "park"],
    ["Town Hall Park", "park"],
    ["Linden Square Dog Park", "service"],
    ["Moss Lounge", "bar"],
    ["Moss Railway First Class Lounge", "station"],
    ["Park Lane Dental", "clinic"],
    ["Church Street Tavern", "bar"],
    ["Mill Street—Linden Park Station", "station"],
    ["Moss Sushi Bar", "restaurant"],
    ["Moss Espresso Bar", "cafe"],
    ["Szechuan Garden", "restaurant"],
    ["Lobby Bar at the Moss Hotel", "bar"],
    ["QRS Lindenfield International", "airport"],
    ["Salzmuseum", "museum"],
    ["Marienkirche", "place_of_worship"],
    ["Église Saint-Roch", "place_of_worship"],
    ["Piazza del Sale", "square"],
    ["Plaza de la Sal", "square"],
    ["Saltmuseet", "museum"],
    ["Muzeum Soli", "museum"],
    ["ΜΟΥΣΕΙΟ ΑΛΑΤΙΟΥ", "museum"],
    ["Starbucks", "cafe"],
    ["Hilton Linden Square", "hotel"],
    ["Korean War Memorial", "monument"],
    ["Moss Milk Bar", "dessert"],
    ["HAIR at the Moss Theatre", "theatre"],
    ["Chapel Street", "road"],
    ["Moss—Linden Square", null],
    ["Botanical Garden North Station", "station"],
    ["青山博物館", "museum"],
    ["白鷺公園", "park"],
    ["白鷺公園駅", "station"],
    ["青山美术馆", "museum"],
    ["ホテル青山", "hotel"],
    ["青山寺", "place_of_worship"],
    ["寺田商事", null],
    ["พิพิธภัณฑ์ริมคลอง", "museum"],
    ["สวนสัตว์ริมคลอง", "zoo"],
    ["วัดริมคลอง", "place_of_worship"],
    ["소금박물관", "museum"],
    ["Harbour Tower", "attraction"],
    ["Aoba Jingu", "place_of_worship"],
    ["AirBnB", "hotel"],
    ["van Beers", null],
    ["3 Linden Square", null],
    ["Moss Hotel Slottsparken", "hotel"],
    ["Moss Hotel Linden Tiergarten", "hotel"],
    ["Blue Kettle", null],
    ["constructor", null],
  ])("the name %s gives %s", (name, kind) => expect(kindOfOne(name)).toBe(kind));

  test.each([
    [["place_of_worship"], "place_of_worship"],
    [["artwork"], "monument"],
    [["doityourself"], "service"],
    [["attraction", "castle"], "historic_site"],
    [["thai_restaurant"], "restaurant"],
    [["Dining and Drinking > Bar > Dive Bar"], "bar"],
    [["Gym / Fitness Center"], "gym"],
    [["Food", "Coffee & Tea"], "cafe"],
    [["Nightlife", "Jazz & Blues", "Arts & Entertainment"], "music_venue"],
    [["Sushi Bars", "Restaurants"], "restaurant"],
    [["Shopping", "Tobacco Shops"], "shop"],
    [["Schuhgeschäft"], "clothes_shop"],
    [["博物館"], "museum"],
    [["公園"], "park"],
    [["Landmarks and Outdoors > Park > Dog Park"], "service"],
    [["Hundepark"], "service"],
    [["พิพิธภัณฑ์"], "museum"],
    [["bankruptcy_law"], "office"],
    [["rv_park", "park"], "hotel"],
    [["home_and_garden"], "service"],
    [["wildlife_control"], "service"],
    [["pediatric_cardiology"], "clinic"],
    [["auto_body_shop"], "fuel"],
    [["aviation_museum"], "museum"],
    [["historical_landmark", "tourist_attraction"], "historic_site"],
    [["point_of_interest", "night_club"], "nightclub"],
    [["Landmarks & Historical Buildings"], "historic_site"],
    [["Active Life", "Parks"], "park"],
    [["Event Planning & Services", "Caterers", "Restaurants"], "restaurant"],
    [["Community and Government > Education > College and University > College Quad"], "school"],
    [["Landmarks and Outdoors > Well"], "park"],
    [["Landmarks and Outdoors > States and Municipalities > County"], "neighbourhood"],
    [["circus_venue"], "amusement"],
    [["film_festival_venue"], "event_venue"],
    [["periodontics"], "clinic"],
    [["drinking_fountain"], "service"],
    [["pharmacy_and_drug_store"], "pharmacy"],
    [["Convention Center"], "event_venue"],
    [["call_center"], null],
    [["Towers"], "attraction"],
    [["Casinos"], "casino"],
    [["boat_tours"], "tour"],
    [["townhall", "attraction"], "attraction"],
    [["__proto__"], null],
  ])("the categories %j give %s", (categories, kind) => expect(kindOfOne({ categories })).toBe(kind));

  test("the main category decides, and a name chooses only where they come in no order", () => {
    expect(kindOfOne({ name: "The Old Bank", categories: ["pub"] })).toBe("bar");
    expect(kindOfOne({ name: "Saltmuseet", categories: ["cafe", "museum"] })).toBe("cafe");
    expect(kindOfOne({ name: "Moss Grill", categories: ["Bars", "Restaurants"] })).toBe("restaurant");
    const inNoOrder = ["Arts & Entertainment", "Art Galleries", "Museums", "Restaurants"];
    expect(kindOfOne({ name: "Salt Museum", categories: inNoOrder })).toBe("museum");
    expect(kindOfOne({ name: "Moss Restaurant", categories: inNoOrder })).toBe("restaurant");
    expect(kindOfOne({ name: "Lakeside Woods", categories: ["storage_facility", "lake"] })).toBe("service");
    expect(kindOfOne({ name: "Rathaus", categories: ["bus_stop"] })).toBe("station");
    expect(kindOfOne({ name: "Moss", categories: ["shopping", "botanical_garden"] })).toBe("shop");
  });

  test("a name narrows a broad category, but only to a kind that it covers", () => {
    expect(kindOfOne({ name: "Moss Bridge", categories: ["Transport"] })).toBe("bridge");
    expect(kindOfOne({ name: "Moss Market", categories: ["Shopping"] })).toBe("market");
    expect(kindOfOne({ name: "Moss Square", categories: ["Restaurants"] })).toBe("restaurant");
  });

  test("OpenStreetMap's key settles a value that means something else alone", () => {
    const tagged = (key, value) => kindOfOne({ categories: [value], attributes: { [key]: value } });
    expect(tagged("office", "museum")).toBe("office");
    expect(tagged("historic", "building")).toBe("historic_site");
    expect(tagged("shop", "unheard_of")).toBe("shop");
    expect(tagged("shop", "seafood")).toBe("food_shop");
    expect(tagged("tourism", "apartment")).toBe("hotel");
  });

  test("in a whole city's file, a doubtful word counts only for a well-known place", () => {
    const others = Array.from({ length: 400 }, () => ({}));
    const names = ["Moss Tower", "Moss Palace", "Linden Park", "Moss Linden Park", "The Garden"];
    const content = contentOf([...names, { name: "Fern Building", likes: 500 }, ...others]);
    expect([0, 1, 2, 3, 4, 5].map((place) => kindOf({ content }, place))).toEqual([
      null,
      null,
      "park",
      null,
      null,
      "attraction",
    ]);
  });

  test.each([
    ["Lindenparken", "park"],
    ["Moss Lindenplatz", null],
    ["Lindenbrunnen-Center", null],
    ["The Library", null],
    ["Linden Park", "park"],
    ["Royal Garden", null],
    [{ name: "Royal Garden", likes: 500 }, "garden"],
  ])("in a large city of parks, %j gives %s", (place, kind) => {
    const others = Array.from({ length: 800 }, (_, i) => (i < 3 ? `Elm${i} Park` : {}));
    expect(kindOf({ content: contentOf([place, ...others]) }, 0)).toBe(kind);
  });

  test("finer tastes come from names and categories, where they suit the kind", () => {
    expect(tastesOfOne("Moss Jazz Club")).toEqual(["jazz"]);
    expect(tastesOfOne({ name: "Moss", categories: ["Thai", "Restaurants"] })).toEqual(["Thai food"]);
    expect(tastesOfOne("Bank of China")).toEqual([]);
  });

  test("a café among an airport's gates is an errand, and one in town is not", () => {
    const airport = ["QRS Airport", "Terminal 1 at QRS", "QRS Terminal 2", "Moss Café"];
    const places = [
      ...airport.map((name) => ({ name, lat: 50, lon: 8 })),
      { name: "Fern Café", lat: 50.1, lon: 8 },
    ];
    expect([...contentOf(places).errands]).toEqual([1, 1, 1, 1, 0]);
  });
});

describe("chains", () => {
  const at = (name, lat) => ({ name, lat, lon: 8 });
  const isOneChain = (...places) => {
    const { chains } = contentOf(places);
    return chains.every((chain) => chain > 0 && chain === chains[0]);
  };

  test("branches share a name, a brand or the start of a name", () => {
    expect(
      isOneChain("Moss Bakery", "The Moss Bakery, Old Town", "MOSS BAKERY (Harbour)", "Moss Bakery North"),
    ).toBe(true);
    expect(isOneChain("Starbucks", "Starbucks Coffee")).toBe(true);
  });

  test("copies differ in generic words, and stand together", () => {
    expect(isOneChain(at("Fern's Deli", 50), at("Ferns Delicatessen", 50.0005))).toBe(true);
    expect(isOneChain(at("Fern's Deli", 50), at("Ferns Delicatessen", 50.1))).toBe(false);
  });

  test("places that only share a landmark's name, or have none, are no chain", () => {
    expect(isOneChain(at("Linden Square", 50), at("Linden Square Café", 50))).toBe(false);
    expect(isOneChain(at("The Pond at Linden Park", 50), at("Linden Park Grill", 50))).toBe(false);
    const [bridge, palace] = [
      { ...at("Ponte Lungo", 50), kind: "bridge" },
      { ...at("Palazzo Lungo", 50.002), kind: "attraction" },
    ];
    expect(isOneChain(bridge, palace)).toBe(false);
    expect(isOneChain({}, {})).toBe(false);
  });
});

test("with no activity, places stand by lists, shrunk ratings, kind and having a name", () => {
  const cafe = (name, rating, likes) => ({ name, categories: ["cafe"], rating, likes });
  const places = [
    cafe("Listed", 4.5, 400),
    cafe("Loved", 4.5, 400),
    cafe("Two reviews", 5, 2),
    cafe("Poor", 2, 2),
    { name: "Bank", categories: ["bank"], rating: 4, likes: 5 },
    cafe(null, 4, 5),
  ];
  const list = { id: "best", placeIds: ["p100"], ownerId: null, size: null, collaborative: false };
  const prior = [...contentOf(places, [{ kind: "list", list }]).prior];
  expect(prior).toEqual([...new Set(prior)].sort((a, b) => b - a));
});

test("a place's own kind, brand, cuisine and notability count", () => {
  expect(kindOfOne({ name: "Salt Museum", categories: ["museum"], kind: "cafe" })).toBe("cafe");
  expect(kindOfOne({ name: "塩の博物館", names: { en: "Salt Museum" } })).toBe("museum");
  expect(tastesOfOne({ categories: ["restaurant"], attributes: { cuisine: ["thai", "sushi"] } })).toContain(
    "Thai food",
  );
  const branded = contentOf(["North", "South"].map((name) => ({ name, attributes: { brand: "Moss" } })));
  expect([...branded.chains]).toEqual([1, 1]);
  const { prior } = contentOf([
    { name: "Salt Museum" },
    { name: "Clock Museum", attributes: { wikidata: "Q1" } },
    { name: "Ship Museum", attributes: { wikidata: "Q2" }, names: { de: "Schiffsmuseum" } },
  ]);
  expect(prior[0]).toBeLessThan(prior[1]);
  expect(prior[1]).toBeLessThan(prior[2]);
});

test("a name that says daytime is doubted where people come at night", () => {
  const visitors = (hour) =>
    Array.from({ length: 6 }, (_, i) => ({
      kind: "user",
      profile: {
        ...emptyProfile(`u${i}`),
        visits: new Map([
          ["p100", { times: [Date.UTC(2024, 0, 1 + i, hour)], untimed: 0 }],
          [`p${101 + i}`, { times: [], untimed: 1 }],
        ]),
      },
    }));
  const kindAt = (hour, fields) =>
    kindOf(
      {
        content: contentOf(
          [{ name: "Moss Garden", lat: 51, lon: 0, ...fields }, ..."abcdef"],
          visitors(hour),
        ),
      },
      0,
    );
  expect([kindAt(12), kindAt(21), kindAt(21, { categories: ["garden"] })]).toEqual([
    "garden",
    null,
    "garden",
  ]);
});

test("a place with only a name is guessed to be like those that people go to at the same hours", () => {
  const hours = { "Moss Bar": 22, "Moss Café": 7, "Moss Museum": 13, Kettle: 22, Lantern: 13, Seldom: 22 };
  const names = Object.keys(hours);
  const people = Array.from({ length: 120 }, (_, i) => {
    const visited = names.slice(0, i < 3 ? 6 : 5);
    const timed = visited.map((name, p) => [
      `p${100 + p}`,
      { times: [Date.UTC(2024, 0, 2, hours[name], 30)], untimed: 0 },
    ]);
    const visits = new Map([...timed, [`p${106 + i}`, { times: [], untimed: 1 }]]);
    return { kind: "user", profile: { ...emptyProfile(`u${i}`), visits } };
  });
  const places = [...names.map((name) => ({ name, lat: 51, lon: 0 })), ...people.map(() => ({}))];
  const { kinds, likelyKinds, kindNames } = contentOf(places, people);
  // Only the guess of an attraction is sure enough to show.
  expect([...kinds.subarray(3, 6)].map((kind) => kindNames[kind - 1])).toEqual([
    undefined,
    "attraction",
    undefined,
  ]);
  expect([...likelyKinds.subarray(3, 6)].map((kind) => kindNames[kind - 1])).toEqual([
    "bar",
    "attraction",
    undefined,
  ]);
});
