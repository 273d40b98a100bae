import { expect, test } from "vitest";
import { applyPlaceChange } from "../../shared/intake/apply-changes.ts";
import { csv, feature, geoJson, read } from "./files.ts";

// Files as open-data portals, Google and data frames give them. All values are made up.

const ROWS = [
  { _id: 1, name: "Clock Museum", latitude: "25.03", longitude: "121.5" },
  { _id: 2, name: "Birch Park", latitude: "25.04", longitude: "121.5" },
];
const namesIn = async (files) => (await read(files)).places.map(({ name }) => name);

test.for([
  { result: { count: 2, results: ROWS } },
  { success: true, result: { fields: [{ id: "name", type: "text" }], records: ROWS } },
  { result: ROWS },
  { response: { data: { venues: ROWS } } },
  { head: { updated: "2024", infos: { info: ROWS } } },
])("rows are found inside a portal's wrapping (%#)", async (document) => {
  expect(await namesIn({ "sights.json": JSON.stringify(document) })).toEqual(["Clock Museum", "Birch Park"]);
});

test("rows that can't be told from other arrays get a message that says where they are", async () => {
  const text = JSON.stringify({ payload: { things: [{ id: 1 }, { id: 2 }] } });
  await expect(read({ "places.json": text })).rejects.toThrow(/under "payload.things", but are looked for/);
});

test("one place's own array of positions is not its rows", async () => {
  const text = JSON.stringify({ id: "a", name: "Zoo", gates: ROWS });
  expect(await namesIn({ "places.json": text })).toEqual(["Zoo"]);
});

test.for([
  ["id,", "POI"],
  ["", "POI"],
  ["id,", "title"],
  ["", "name"],
])("a column of flags is neither names nor ids: %j", async ([id, heading]) => {
  const rows = [1, 2].map((n) => `${id && `${n},`}Sight ${n},Y,25.0${n},121.5`);
  const { places, notes } = await read({
    "sights.csv": `${id}wording,${heading},lat,lon\n${rows.join("\n")}`,
  });
  expect(places.map(({ name }) => name)).toEqual([null, null]);
  expect(notes).toContain("--map name=HEADING");
});

test("Overture's categories, as pandas prints them, are read under any headings", async () => {
  const { places } = await read({
    "places.csv": csv([
      ["id", "name", "categories"],
      ["a", "A", "{'primary': 'cafe', 'alternate': array(['bakery', 'bar'],\n      dtype=object)}"],
      ["b", "B", "{'primary': 'museum', 'alternate': None}"],
    ]),
  });
  expect(places.map(({ categories }) => categories)).toEqual([["cafe", "bakery", "bar"], ["museum"]]);
});

const googlePlace = (periods) => ({
  name: "places/A1",
  id: "A1",
  displayName: { text: "Fig Bar", languageCode: "en" },
  primaryType: "wine_bar",
  types: ["bar", "wine_bar", "point_of_interest", "establishment"],
  location: { latitude: 48.2, longitude: 16.37 },
  userRatingCount: 900,
  priceLevel: "PRICE_LEVEL_MODERATE",
  businessStatus: "CLOSED_PERMANENTLY",
  formattedAddress: "1 Elm Road",
  websiteUri: "https://example.org",
  accessibilityOptions: { wheelchairAccessibleEntrance: false },
  regularOpeningHours: { periods },
});
const readGoogle = async (periods) =>
  (await read({ "answer.json": JSON.stringify({ places: [googlePlace(periods)] }) })).places[0];

test("Google's current Places format is read", async () => {
  expect(await readGoogle([])).toMatchObject({
    id: "A1",
    name: "Fig Bar",
    lat: 48.2,
    categories: ["wine_bar", "bar"],
    likes: 900,
    closed: true,
    attributes: { address: "1 Elm Road", website: "https://example.org", price: 2, wheelchair: "no" },
  });
});

const period = (day, hour, lastDay, lastHour) => ({
  open: { day, hour },
  close: { day: lastDay, hour: lastHour },
});

test.for([
  [[{ open: { day: 0, hour: 0, minute: 0 } }], "24/7"],
  [[period(1, 11, 1, 14), period(1, 17, 2, 0)], "Mo 11:00-14:00,17:00-24:00"],
  [[period(0, 12, 0, 18), period(6, 20, 0, 3)], "Sa 20:00-03:00, Su 12:00-18:00"],
  [[period(5, 8, 0, 2)], "Fr 08:00-24:00, Sa 00:00-24:00, Su 00:00-02:00"],
  [[{ open: { day: 2, time: "0930" }, close: { day: 2, time: "1700" } }], "Tu 09:30-17:00"],
  [[period(9, 1, 9, 2)], null],
])("Google's periods become opening hours (%#)", async ([periods, hours]) => {
  expect((await readGoogle(periods)).openingHours).toBe(hours);
});

test("Google's legacy format keeps its name and price, and gains hours", async () => {
  const place = {
    place_id: "B2",
    name: "Old Bar",
    geometry: { location: { lat: 48.2, lng: 16.37 } },
    types: ["bar"],
    price_level: 3,
    user_ratings_total: 7,
    opening_hours: { periods: [{ open: { day: 0, time: "0000" } }] },
  };
  expect((await read({ "answer.json": JSON.stringify({ results: [place] }) })).places).toMatchObject([
    { id: "B2", name: "Old Bar", lat: 48.2, likes: 7, openingHours: "24/7", attributes: { price: 3 } },
  ]);
});

test.for([
  ["http://maps.google.com/?q=Caf%C3%A9+Fig,+1+Elm+Road&ftid=0x1:0x2", "Café Fig", "1 Elm Road"],
  ["https://www.google.com/maps/place/Tide+Mill/data=!4m2!3m1!1s0x1:0x3", "Tide Mill", undefined],
  ["http://maps.google.com/?q=48.2,16.37", null, undefined],
])("a Takeout place at 0,0 is named by its link %s", async ([url, name, address]) => {
  const saved = geoJson(feature({ type: "Point", coordinates: [0, 0] }, { google_maps_url: url }));
  const [place] = (await read({ "Saved Places.json": saved })).places;
  expect([place.name, place.attributes.address]).toEqual([name, address]);
});

const mark = (name, shape, points) =>
  `<Placemark><name>${name}</name><${shape}><coordinates>${points}</coordinates></${shape}></Placemark>`;
const folder = (name, ...marks) => `<Folder><name>${name}</name>${marks.join("")}</Folder>`;

test.for([
  ["Route von Fig & Co nach Museum", ""],
  ["Tuesday", "<styleUrl>#line-1267FF-5000-nodesc</styleUrl>"],
])("My Maps' directions in the layer %s add only their new stops", async ([layer, style]) => {
  const route = "Route von Fig & Co nach Museum";
  const directions = folder(
    layer,
    mark(route, "LineString", "16.37,48.2 16.39,48.21").replace("</name>", `</name>${style}`),
    mark("Fig & Co", "Point", "16.3701,48.2001"),
    mark("Clock Museum", "Point", "16.39, 48.21, 0"),
  );
  const { places } = await read({
    "map.kml": `<kml>${directions}${folder("Cafés", mark("Fig & Co", "Point", "16.37,48.2"))}</kml>`,
  });
  expect(places).toMatchObject([
    { name: "Clock Museum", lat: 48.21, categories: [] },
    { name: "Fig & Co", lat: 48.2, categories: ["Cafés"] },
  ]);
});

test("a map of nothing but lines has them as its places", async () => {
  const { places } = await read({ "map.kml": `<kml>${mark("Quay", "LineString", "16,48 17,49")}</kml>` });
  expect(places).toMatchObject([{ name: "Quay", lat: 48.5, lon: 16.5 }]);
});

test("places with addresses and no positions get a note, and an update of names gets none", async () => {
  const kml = "<kml><Placemark><name>Weir</name><address>1 Dam</address></Placemark></kml>";
  expect((await read({ "map.kml": kml })).notes).toContain("no place has a position");
  expect((await read({ "places.csv": "id,name\na,Weir\n" })).notes).toBe("");
});

test("a place that is imported again as a point loses its area", async () => {
  const changeOf = async (wkt) =>
    [...(await read({ "places.csv": `id,name,wkt\na,Linden Park,"${wkt}"` })).changes.places()][0];
  const park = applyPlaceChange(null, await changeOf("POLYGON((16 48,16.01 48,16.01 48.01,16 48))"));
  expect(park.attributes.area_m2).toBeGreaterThan(1000);
  expect(applyPlaceChange(park, await changeOf("POINT(16 48)")).attributes).toEqual({});
});

test("hours are read under a heading in another language", async () => {
  const { places } = await read({ "places.csv": "id,名稱,開放時間,簡介\na,青山博物館,每日09:00~17:00,小館" });
  expect(places).toMatchObject([{ openingHours: "每日09:00~17:00", attributes: { description: "小館" } }]);
});

test.for([
  [true, { tourism: "museum", removed: "yes" }],
  [true, { tourism: "museum", closed: "permanently" }],
  [true, { tourism: "museum", building: "construction" }],
  [true, { tourism: "museum", opening_hours: 'closed "for renovation"' }],
  [true, { amenity: "cafe", disused: "2019-04" }],
  [true, { "former:amenity": "cafe" }],
  [true, { leisure: "garden", "garden:type": "residential" }],
  [false, { leisure: "garden", "garden:type": "residential", access: "yes" }],
  [false, { historic: "ruins", destroyed: "1945" }],
  [false, { tourism: "museum", construction: "minor", opening_hours: "Tu-Su 10:00-17:00; Mo off" }],
])("closed is %s for OpenStreetMap's tags %j", async ([closed, tags]) => {
  const elements = [{ type: "node", id: 1, lat: 48, lon: 16, tags: { name: "Moss", ...tags } }];
  expect((await read({ "export.json": JSON.stringify({ elements }) })).places).toMatchObject([{ closed }]);
});

test("a table of the user's own keeps the dates that say whether a place is there", async () => {
  const { places } = await read({ "places.csv": "id,name,opening_date,end_date\na,Moss,2001-05,2019-03-25" });
  expect(places[0].attributes).toEqual({ opening_date: "2001-05", end_date: "2019-03-25" });
});
