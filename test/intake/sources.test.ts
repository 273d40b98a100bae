import { expect, test } from "vitest";
import { applyPlaceChange } from "../../shared/intake/apply-changes.ts";
import { anyPlace, csv, feature, geoJson, jsonLines, read } from "./files.ts";

// Made-up rows, in the forms that each source's exports have.

async function placesOf(files, options) {
  const { places, problems } = await read(files, options);
  expect(problems).toEqual([]);
  return places;
}
const HERE = { lat: 51.5, lon: 4.25 };
const point = { type: "Point", coordinates: [4.25, 51.5] };
const square = { type: "MultiPolygon", coordinates: JSON.parse("[[[[4,51],[4.5,51],[4.5,52],[4,51]]]]") };
const TAGS = { name: "Tide Mill", tourism: "museum" };
const overpass = (elements, more) => JSON.stringify({ version: 0.6, elements, ...more }, null, 1);

test.for([
  [
    "overpass-turbo",
    "way/7",
    geoJson(feature(square, { "@id": "way/7", ...TAGS, type: "multipolygon" }, "way/7")),
  ],
  ["OSMnx 1", "way/7", geoJson(feature(square, { element_type: "way", osmid: 7, shop: null, ...TAGS }))],
  ["OSMnx 2", "node/7", geoJson(feature(point, { element: "node", id: 7, ...TAGS }))],
  ["OSMnx's to_json", "way/7", geoJson(feature(square, TAGS, "('way', 7)"))],
  [
    "QuickOSM",
    "relation/7",
    geoJson(feature(square, { full_id: "r7", osm_id: "7", osm_type: "relation", ...TAGS })),
  ],
  [
    "GDAL's points",
    "node/7",
    geoJson(feature(point, { osm_id: "7", name: "Tide Mill", other_tags: '"tourism"=>"museum"' })),
  ],
  ["GDAL's areas", "way/7", geoJson(feature(square, { osm_id: null, osm_way_id: "7", ...TAGS }))],
  [
    "Geofabrik",
    "node/7",
    geoJson(feature(point, { osm_id: "7", code: 2722, fclass: "museum", name: "Tide Mill" })),
  ],
])("OpenStreetMap as GeoJSON from %s", async ([, id, text]) => {
  expect(await placesOf({ "export.geojson": text })).toMatchObject([
    { id, name: "Tide Mill", categories: ["museum"], ...HERE },
  ]);
});

test.for([
  [
    "out center",
    [{ type: "way", id: 7, center: HERE, tags: TAGS, user: "mapper", uid: 1, timestamp: "2020-01-01" }],
  ],
  [
    "out geom",
    [{ type: "way", id: 7, bounds: { minlat: 51, maxlat: 52, minlon: 4, maxlon: 4.5 }, tags: TAGS }],
  ],
  [
    "out skel",
    [
      { type: "way", id: 7, nodes: [1, 2], tags: TAGS },
      { type: "node", id: 1, lat: 51, lon: 4, tags: { entrance: "main" } },
      { type: "node", id: 2, lat: 52, lon: 4.5 },
    ],
  ],
])("Overpass's JSON after %s, under any name", async ([, elements]) => {
  expect(await placesOf({ interpreter: overpass(elements) })).toMatchObject([
    { id: "way/7", name: "Tide Mill", categories: ["museum"], ...HERE },
  ]);
});

test("a node and a way with one number are two places, and a query that timed out gets a note", async () => {
  const text = "@id\t@type\t@lat\t@lon\tname\tshop\n7\tnode\t1\t2\tA\tbooks\n7\tway\t1\t2\tB\t\n";
  expect((await placesOf({ "out.tsv": text })).map(({ id }) => id)).toEqual(["node/7", "way/7"]);
  const { notes } = await read({ "places.json": overpass([], { remark: "runtime error: Query timed out" }) });
  expect(notes).toMatch(/incomplete.*timed out/);
});

test.for([
  [{ amenity: "cafe", tourism: "museum" }, { categories: ["museum", "cafe"] }],
  [{ tourism: "attraction", historic: "castle" }, { categories: ["castle", "attraction"] }],
  [{ historic: "yes", building: "mill" }, { categories: ["historic"] }],
  [
    { amenity: "bar;cafe", cuisine: "thai;lao" },
    { categories: ["bar", "cafe"], attributes: { cuisine: ["thai", "lao"] } },
  ],
  [{ place: "square" }, { id: "node/7", categories: ["square"] }],
  [
    { tourism: "hotel", stars: "4S" },
    { rating: null, attributes: { stars: "4S" } },
  ],
  [{ "disused:amenity": "pub" }, { categories: ["pub"], closed: true }],
  [
    { "disused:amenity": "pub", amenity: "cafe" },
    { categories: ["cafe"], closed: false },
  ],
  [{ "name:pt-BR": "Moinho", "name:etymology": "x" }, { names: { "pt-BR": "Moinho" } }],
  [{ "addr:street": "Mill Lane", "addr:housenumber": "3" }, { attributes: { address: "3 Mill Lane" } }],
  [
    { "addr:street": "Molenweg", "addr:housenumber": "3", "addr:city": "Zand" },
    { attributes: { address: "Molenweg 3, Zand" } },
  ],
  [
    { opening_hours: "24/7", "contact:phone": "1", "diet:vegan": "only" },
    { openingHours: "24/7", attributes: { phone: "1", "diet:vegan": "only" } },
  ],
  [{ "demolished:tourism": "museum", building: "yes" }, { closed: true }],
  [{ "proposed:amenity": "cafe" }, { closed: true }],
  [{ tourism: "hotel", abandoned: "yes" }, { closed: true }],
  [{ leisure: "garden", access: "private" }, { closed: true }],
  [{ man_made: "bridge", access: "no", foot: "yes" }, { closed: false }],
  [{ historic: "castle", access: "private", wikidata: "Q1" }, { closed: false }],
  [
    { "abandoned:amenity": "place_of_worship", ruins: "yes" },
    { closed: false, categories: ["ruins"] },
  ],
  [{ tourism: "museum", end_date: "2019" }, { attributes: { end_date: "2019" } }],
])("the tags %j give %j, as properties and as Overpass's tags", async ([more, expected]) => {
  const tags = { name: "Tide Mill", ...more };
  expect(
    await placesOf({ "a.geojson": geoJson(feature(point, { "@id": "node/7", ...tags })) }),
  ).toMatchObject([expected]);
  expect(await placesOf({ "a.json": overpass([{ type: "node", id: 7, ...HERE, tags }]) })).toMatchObject([
    expected,
  ]);
});

test("a table that only refers to OpenStreetMap keeps its own ids and categories", async () => {
  const text = "id,osm_id,osm_type,name,category,amenity\nmill,7,way,Tide Mill,sight,cafe\n";
  expect(await placesOf({ "places.csv": text })).toMatchObject([{ id: "mill", categories: ["sight"] }]);
});

const OVERTURE = {
  id: "g1",
  names: { primary: "Tide Mill", common: { nl: "Molen" } },
  categories: { primary: "museum", alternate: ["cafe"] },
  websites: ["https://mill.example"],
  emails: ["owner@mill.example"],
  addresses: [{ freeform: "3 Mill Lane", locality: "Zand" }],
  brand: { wikidata: "Q1", names: { primary: "Mills" } },
  confidence: 0.912345,
};

test("Overture's confidence of 0 closes a place", async () => {
  const places = [0, 0.2].map((confidence, i) => feature(point, { ...OVERTURE, id: `g${i}`, confidence }));
  expect(await placesOf({ "a.geojson": geoJson(...places) })).toMatchObject([
    { closed: true },
    { closed: false },
  ]);
});

const { categories: _, ...uncategorised } = OVERTURE;
const asText = (value) => (typeof value === "object" ? JSON.stringify(value) : value);

test.for([
  ["2024", { "a.geojson": geoJson(feature(point, { theme: "places", type: "place", ...OVERTURE })) }],
  [
    "2026",
    {
      "a.geojson": geoJson(
        feature(point, {
          ...uncategorised,
          basic_category: "museum",
          taxonomy: { primary: "museum", alternates: ["cafe"] },
        }),
      ),
    },
  ],
  [
    "2023",
    {
      "a.geojson": geoJson(
        feature(point, {
          ...OVERTURE,
          names: {
            common: [
              { value: "Tide Mill", language: "local" },
              { value: "Molen", language: "nl" },
            ],
          },
          categories: { main: "museum", alternate: ["cafe"] },
          brand: { wikidata: "Q1", names: { brand_names_common: [{ value: "Mills", language: "local" }] } },
        }),
      ),
    },
  ],
  [
    "CSV with JSON in its cells",
    {
      "a.csv": csv([
        [...Object.keys(OVERTURE), "geometry"],
        [...Object.values(OVERTURE).map(asText), "POINT (4.25 51.5)"],
      ]),
    },
  ],
  [
    "CSV as DuckDB prints it",
    {
      "a.csv": csv([
        ["id", "geometry", "names", "categories", "websites", "addresses", "brand", "confidence"],
        [
          "g1",
          "POINT (4.25 51.5)",
          "{'primary': Tide Mill, 'common': {'nl': Molen}, 'rules': NULL}",
          "{'primary': museum, 'alternate': [cafe]}",
          "['https://mill.example']",
          "[{'freeform': 3 Mill Lane, 'locality': Zand}]",
          "{'wikidata': Q1, 'names': {'primary': Mills}}",
          0.91,
        ],
      ]),
    },
  ],
])("Overture, %s", async ([, files]) => {
  const [place] = await placesOf(files);
  expect(place).toMatchObject({ id: "g1", name: "Tide Mill", categories: ["museum", "cafe"], ...HERE });
  expect(place.names).toEqual({ nl: "Molen" });
  expect(place.attributes).toEqual({
    address: "3 Mill Lane, Zand",
    website: "https://mill.example",
    brand: "Mills",
    "brand:wikidata": "Q1",
    confidence: 0.91,
  });
});

test.for([
  `['Dining and Drinking > Cafe, Coffee, and Tea House > Tea Room' 'Retail > Bookstore']`,
  `["Dining and Drinking > Cafe, Coffee, and Tea House > Tea Room","Retail > Bookstore"]`,
  `['Dining and Drinking > Cafe, Coffee, and Tea House > Tea Room', Retail > Bookstore]`,
  "Dining and Drinking > Cafe, Coffee, and Tea House > Tea Room, Retail > Bookstore",
])("Foursquare's labels as %s", async (labels) => {
  const text = csv([
    ["fsq_place_id", "name", "latitude", "longitude", "tel", "email", "date_closed", "fsq_category_labels"],
    ["f1", "Leaf", 51.5, 4.25, "010", "a@leaf.example", null, labels],
    ["f2", "Gone", 51.5, 4.25, null, null, "2021-04-01", null],
  ]);
  const [open, gone] = await placesOf({ "part-0.csv": text });
  expect(open).toMatchObject({
    id: "f1",
    categories: ["Tea Room", "Bookstore", "Cafe, Coffee, and Tea House"],
    closed: false,
  });
  expect(open.attributes).toEqual({ phone: "010" });
  expect(gone).toMatchObject({ closed: true, categories: [] });
});

test.for([
  [{ Monday: "7:0-20:0", Tuesday: "7:0-20:0", Friday: "9:30-0:0" }, "Mo-Tu 07:00-20:00; Fr 09:30-24:00"],
  [
    { Friday: { open: "18:00", close: "02:00" }, Saturday: { open: "12:00", close: "16:00" } },
    "Fr 18:00-02:00, Sa 12:00-16:00",
  ],
  [["Sunday 8:0-12:0", "Sunday 14:0-18:0"], "Su 08:00-12:00,14:00-18:00"],
  ["{'Monday': '0:0-0:0'}", "Mo 00:00-24:00"],
  [{}, null],
  [null, null],
])("Yelp's hours %j are %j", async ([hours, openingHours]) => {
  expect(await placesOf({ "places.jsonl": jsonLines([{ business_id: "b", hours }]) })).toMatchObject([
    { openingHours },
  ]);
});

test("Yelp's folder is a city, but for the files that name no user or no place", async () => {
  const attributes = {
    RestaurantsPriceRange2: "2",
    WheelchairAccessible: "True",
    WiFi: "u'free'",
    Parking: "{'lot': False}",
    Music: "None",
  };
  const business = {
    business_id: "b",
    name: "Keg",
    stars: 4.5,
    review_count: 31,
    is_open: 0,
    attributes,
    categories: "Beer, Wine & Spirits, Bars",
  };
  const files = {
    business: [business],
    checkin: [{ business_id: "b", date: "2020-01-01 10:00:00, 2020-01-02 10:00:00" }],
    review: [{ review_id: "r", user_id: "u", business_id: "b", stars: 2, text: "Flat", date: "2020-01-01" }],
    tip: [{ user_id: "v", business_id: "b", text: "Good", date: "2020-01-01" }],
    user: [
      { user_id: "u", name: "U", friends: "v, w" },
      { user_id: "x", name: "X", friends: "None" },
    ],
  };
  const { places, users, notes, problems } = await read(
    Object.fromEntries(
      Object.entries(files).map(([name, rows]) => [`yelp_dataset_${name}.json`, jsonLines(rows)]),
    ),
    { optional: true },
  );
  expect(problems).toEqual([]);
  expect(places).toMatchObject([
    { rating: 4.5, likes: 31, closed: true, categories: ["Beer, Wine & Spirits", "Bars"] },
  ]);
  expect(places[0].attributes).toEqual({
    RestaurantsPriceRange2: 2,
    WheelchairAccessible: true,
    WiFi: "free",
    "Parking.lot": false,
    price: 2,
    wheelchair: "yes",
  });
  expect(
    users.map(({ id, friends, ratings, tips }) => `${id}:${friends}:${ratings.size}:${tips.length}`),
  ).toEqual(["u:v,w:1:0", "v:u:0:1", "w:u:0:0", "x::0:0"]);
  expect(notes).toContain("yelp_dataset_checkin.json was not read");
});

const nowhere = { type: "Point", coordinates: [0, 0] };
const TAKEOUT = {
  "Saved Places.json": geoJson(
    feature(point, {
      google_maps_url: "http://maps.google.com/?cid=255",
      location: { name: "Tide Mill", address: "3 Mill Lane" },
    }),
    feature(nowhere, { google_maps_url: "http://maps.google.com/?q=51.6,4.3", Comment: "our secret" }),
  ),
  "Reviews.json": geoJson(
    feature(point, {
      "Google Maps URL": "https://www.google.com/maps?cid=255",
      "Star Rating": 4,
      Location: { "Business Name": "Tide Mill" },
    }),
  ),
  "Labeled places.json": geoJson(feature(point, { name: "Home", address: "1 Our Street" })),
  "Want to go.csv":
    "For the spring\n\nTitle,Note,URL,Tags,Comment\n,,,,\nTide Mill,our secret,https://www.google.com/maps/place/x/data=!4m2!3m1!1s0x9:0xff,,\nA recipe,,https://food.example,,\n",
};

test("Takeout's files agree on ids, and keep neither notes nor labelled homes", async () => {
  const { places, lists, facts } = await read(TAKEOUT, { optional: true });
  expect(places.toSorted((a, b) => a.lat - b.lat)).toMatchObject([
    { id: "google-255", name: "Tide Mill", ...HERE, attributes: { address: "3 Mill Lane" } },
    { name: null, lat: 51.6, lon: 4.3 },
  ]);
  expect(lists).toMatchObject([{ id: "Want to go", placeIds: ["google-255"], ownerId: null }]);
  expect(JSON.stringify(facts)).not.toMatch(/secret|Our Street|google\.com/);
});

test("with --user, Takeout's lists and reviews are that user's", async () => {
  const { lists, users } = await read(TAKEOUT, { optional: true, user: "ana" });
  expect(lists.map(({ id, ownerId, placeIds }) => [id, ownerId, placeIds.length])).toEqual([
    ["ana/Saved Places", "ana", 2],
    ["ana/Want to go", "ana", 1],
  ]);
  expect(users).toMatchObject([{ id: "ana", ratings: new Map([["google-255", 4]]) }]);
});

const CHECK_INS =
  "userId,name,venueId,venueCategory,latitude,longitude,utcTimestamp\n1,Ana,v1,Bar,51.5,4.25,2024-01-01\n2,Bo,v2,Zoo,51.6,4.3,2024-01-02\n2,Bo,v1,Bar,51.5,4.25,2024-01-03\n";

test("check-ins bring the places that the city lacks, and nothing of their users", async () => {
  const { places, report } = await read(
    { "dataset.csv": CHECK_INS },
    { knownPlaces: async () => new Set(["v2"]) },
  );
  expect(places).toMatchObject([{ id: "v1", name: null, categories: ["Bar"], ...HERE }]);
  expect(report.tables).toMatchObject({ places: { read: 1, accepted: 1 }, visits: { accepted: 3 } });
  const beside = await read({ "visits.csv": CHECK_INS, "places.csv": "id\nv1\n" });
  expect(beside.problems).toEqual([expect.stringContaining('unknown place "v2"')]);
});

test("check-ins bring their places with no header, or with no ids", async () => {
  const columns = ["user_id", "time", "lat", "lon", "place_id"];
  expect(
    await placesOf({ "a.txt": "1\t2024-01-01\t51.5\t4.25\t9\n" }, { as: "visits", columns }),
  ).toMatchObject([{ id: "9", ...HERE }]);
  const { places, users } = await read(
    { "checkins.csv": "venue name,lat,lng,date\nKeg,51.5,4.25,2024-01-01\nKeg,51.5,4.25,2024-01-02\n" },
    { user: "ana" },
  );
  expect(places).toMatchObject([{ name: "Keg", ...HERE }]);
  expect(users[0].visits.get(places[0].id).times).toHaveLength(2);
});

test("a place with no id gets the same one from any format, and keeps it in later releases", async () => {
  const forms = {
    "a.csv": "Name,Latitude,Longitude\nCafé d'Été,51.500001,4.25\n",
    "b.csv": "the_geom;NAME\nPOINT (4.25 51.5);Cafe\u0301 d'Été\n",
    "c.geojson": geoJson(feature(point, { name: "Café d'Été" })),
  };
  for (const [name, text] of Object.entries(forms))
    expect((await placesOf({ [name]: text })).map(({ id }) => id)).toEqual(["cafe-dete-1999795de1"]);
  expect(await placesOf({ "a.csv": "name,lat,lon\nKeg,1,2\nKeg,1,3\n,1,2\n" })).toHaveLength(3);
});

test("only public details are kept, until --attributes names more", async () => {
  const files = {
    "places.csv":
      "id,Website,Price,diet:vegan,name_fr,owner email,seats,zip\na,https://a.example,$$,yes,Moulin,o@a.example,40,0123\n",
  };
  const { places, notes } = await read(files);
  expect(places[0].attributes).toEqual({ website: "https://a.example", price: 2, "diet:vegan": "yes" });
  expect(places[0].names).toEqual({ fr: "Moulin" });
  expect(notes).toMatch(/"owner email".*--attributes/);
  expect(await placesOf(files, { attributes: ["seats", "zip"] })).toMatchObject([
    { attributes: { seats: 40, zip: "0123", price: 2 } },
  ]);
});

test("a column changes its own detail, and a whole object replaces them all", async () => {
  const [stored] = await placesOf({ "places.csv": "id,phone,website,name:fr\na,1,w,F\n" });
  const after = async (files) => applyPlaceChange(stored, [...(await read(files)).changes.places()][0]);
  expect((await after({ "places.csv": "id,phone,image\na,,i\n" })).attributes).toEqual({
    website: "w",
    image: "i",
  });
  expect((await after({ "places.csv": "id,name:de\na,D\n" })).names).toEqual({ fr: "F", de: "D" });
  expect((await after({ "places.jsonl": '{"id":"a","attributes":{"__proto__":1}}' })).attributes).toEqual(
    JSON.parse('{"__proto__":1}'),
  );
  expect(await after({ "places.csv": "id,attributes,names\na,cosy,many\n" })).toEqual(stored);
  const { rejected } = await read({ "places.csv": "id,likes,image\na,x,i\n" });
  expect((await after({ "mended.csv": rejected().replace(",x,", ",1,") })).attributes).toEqual({
    ...stored.attributes,
    image: "i",
  });
});

test("a long detail that nobody asked for is left out, with a note, and one that was asked for rejects its row", async () => {
  const files = { "places.csv": `id,phone,description\na,1,${"x".repeat(9000)}\n` };
  const { places, notes } = await read(files);
  expect(places[0].attributes).toEqual({ phone: "1" });
  expect(notes).toContain('"description" was left out');
  expect((await read(files, { attributes: ["description"] })).problems).toEqual([
    expect.stringContaining("8 KB"),
  ]);
});

test("--map reads headings and paths, for each file that has them", async () => {
  const record = {
    ref: "a",
    label: { text: ["Tide Mill"], nl: "Molen" },
    type: "x",
    pos: { n: 51.5, e: 4.25 },
    site: "w",
  };
  const map = {
    placeId: "ref",
    name: "label.text[0]",
    "names.nl": "label.nl",
    lat: "pos.n",
    lon: "pos.e",
    website: "site",
    "attributes.sort": "type",
    rating: "Punkte",
    user_id: "Wer",
  };
  const files = { "places.json": JSON.stringify([record]), "ratings.csv": "Titel\nWer;ref;Punkte\nu;a;4\n" };
  const { places, users } = await read(files, { map });
  expect(places).toMatchObject([
    { id: "a", name: "Tide Mill", names: { nl: "Molen" }, ...HERE, attributes: { website: "w", sort: "x" } },
  ]);
  expect(users[0].ratings).toEqual(new Map([["a", 4]]));
});

test.for([
  [{ map: { nme: "title" } }, /--map can't set "nme"/],
  [{ map: { name: "titel" } }, /no row has "titel"/],
  [{ attributes: ["seats"] }, /no row has "seats"/],
])("a mistyped %j is refused", async ([options, message]) => {
  await expect(read({ "places.csv": "id,title\na,A\n" }, options)).rejects.toThrow(message);
});

test("a file's folders can give its options, and the refusal names the option that is missing", async () => {
  const text = "Ort,stars\na,4\n";
  await expect(read({ "ratings.csv": text }, anyPlace)).rejects.toThrow(/--map user_id=HEADING, pass --user/);
  const { users } = await read({ "as=ratings/user=ana/map=place_id=Ort/x.csv": text }, anyPlace);
  expect(users).toMatchObject([{ id: "ana", ratings: new Map([["a", 4]]) }]);
});

test("a folder's maps are its places, unless it has a file of places; a list of people never is", async () => {
  const map = { "museums.geojson": geoJson(feature(point, { name: "Tide Mill" })) };
  const people = { "staff.csv": "id,name,position,phone\n1,Ana,guide,010\n" };
  expect(await placesOf({ ...map, ...people }, { optional: true })).toMatchObject([{ name: "Tide Mill" }]);
  expect(await placesOf({ ...map, "places.csv": "id\na\n" }, { optional: true })).toMatchObject([
    { id: "a" },
  ]);
  await expect(read(people)).rejects.toThrow(/--as TABLE/);
});

test.for([
  [
    "id,lat,lon\na,51,4\nb,51.1,4\nc,4,51\nd,51,4.1\n",
    /1 place lies far from the others: "c"; lat and lon may be swapped/,
  ],
  ["id,lat,lon\na,0,0\n", /0, 0 was taken to mean/],
  ["id\n12\n12.0\n", /place ids "12.0" and "12" differ only in form/],
  ["id\nzoe\u0301\nZoé\n", /differ only in form/],
  ["id,hours\na,24/7\nb,when the owner is in\n", /opening hours of "b" count as unknown/],
  ["id,kind\na,Windmill\n", /counts as a category/],
  [
    csv([
      ["id", "hours"],
      ["a", "x".repeat(2000)],
    ]),
    /opening hours .* were not read/,
  ],
])("%j is accepted with a note", async ([text, note]) => {
  const { notes, problems } = await read({ "places.csv": text });
  expect(problems).toEqual([]);
  expect(notes).toMatch(note);
});
