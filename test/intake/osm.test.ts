import { deflateSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { PbfWriter } from "pbf";
import { expect, test } from "vitest";
import { FILE_LIMITS, IntakeError } from "../../shared/intake/input-file.ts";
import { csv, feature, geoJson, read } from "./files.ts";

const node = (id, lat, lon, tags) => ({ type: "node", id, lat, lon, tags });
const way = (id, nodes, tags) => ({ type: "way", id, nodes, tags });
const outer = (ref) => ({ type: "way", ref, role: "outer" });

/** A made-up town on the equator, where a thousandth of a degree is 111.2 m both ways. */
const PLACES = [
  node(1, 0.001, 10),
  node(2, 0.001, 10.001),
  node(3, 0.002, 10.001),
  node(4, 0.002, 10),
  node(5, 0.003, 10.003),
  node(12_000_000_000, -0.5, -10.5, { name: "Café <Fig> & Co", amenity: "cafe", "name:el": "Σύκο" }),
  way(1, [1, 2, 3, 4, 1], { name: "Clock Museum", tourism: "museum" }),
  way(2, [1, 2, 5]),
  way(3, [1, 4, 5]),
  { type: "relation", id: 1, members: [outer(2), outer(3)], tags: { name: "Birch Park", leisure: "park" } },
];
const CLUTTER = [
  node(6, 0.001, 10, { amenity: "bench" }),
  way(4, [1, 5], { name: "Mill Street", highway: "residential" }),
  way(5, [1, 2, 3, 1], { building: "house" }),
  { type: "relation", id: 2, members: [outer(4)], tags: { name: "Line 7", type: "route", route: "bus" } },
];
const TOWN = [...PLACES, ...CLUTTER];

function xmlOf(elements) {
  const attributes = (values) =>
    Object.entries(values)
      .map(([key, value]) => ` ${key}="${String(value).replace(/[&<>]/g, (c) => `&#${c.charCodeAt(0)};`)}"`)
      .join("");
  const lines = elements.map(({ type, tags = {}, nodes = [], members = [], ...own }) => {
    const parts = [
      ...nodes.map((ref) => `<nd ref="${ref}"/>`),
      ...members.map((member) => `<member${attributes(member)}/>`),
      ...Object.entries(tags).map(([k, v]) => `<tag${attributes({ k, v })}/>`),
    ];
    return `<${type}${attributes(own)}>${parts.join("")}</${type}>`;
  });
  return `<?xml version="1.0"?>\n<osm version="0.6">\n${lines.join("\n")}\n</osm>`;
}

function message(write) {
  const pbf = new PbfWriter();
  write(pbf);
  return pbf.finish();
}

function framed(type, data, pack) {
  const blob = message((pbf) =>
    pack ? pbf.writeBytesField(3, deflateSync(data)) : pbf.writeBytesField(1, data),
  );
  const header = message((pbf) => {
    pbf.writeStringField(1, type);
    pbf.writeVarintField(3, blob.length);
  });
  return Buffer.concat([Buffer.from([0, 0, 0, header.length]), header, blob]);
}

function pbfOf(elements, { pack = true, feature = "DenseNodes" } = {}) {
  const deltas = (values) => values.map((value, i) => value - (values[i - 1] ?? 0));
  const blocks = ["node", "way", "relation"].map((type, index) => {
    const strings = [""];
    const numberOf = (text) => strings.push(text) - 1;
    const some = elements.filter((element) => element.type === type);
    const dense = (pbf) => {
      pbf.writePackedSVarint(1, deltas(some.map(({ id }) => id)));
      pbf.writePackedSVarint(8, deltas(some.map(({ lat }) => Math.round(lat * 1e7))));
      pbf.writePackedSVarint(9, deltas(some.map(({ lon }) => Math.round(lon * 1e7))));
      pbf.writePackedVarint(
        10,
        some.flatMap(({ tags = {} }) => [...Object.entries(tags).flat().map(numberOf), 0]),
      );
    };
    const shape =
      ({ id, tags = {}, nodes, members }) =>
      (pbf) => {
        pbf.writeVarintField(1, id);
        pbf.writePackedVarint(2, Object.keys(tags).map(numberOf));
        pbf.writePackedVarint(3, Object.values(tags).map(numberOf));
        if (nodes) return pbf.writePackedSVarint(8, deltas(nodes));
        pbf.writePackedVarint(
          8,
          members.map(({ role }) => numberOf(role)),
        );
        pbf.writePackedSVarint(9, deltas(members.map(({ ref }) => ref)));
        pbf.writePackedVarint(
          10,
          members.map(() => 1),
        );
      };
    const group = message((pbf) => {
      for (const write of type === "node" ? [dense] : some.map(shape))
        pbf.writeBytesField(index + 2, message(write));
    });
    const table = message((pbf) => {
      for (const text of strings) pbf.writeStringField(1, text);
    });
    const block = message((pbf) => {
      pbf.writeBytesField(1, table);
      pbf.writeBytesField(2, group);
    });
    return framed("OSMData", block, pack);
  });
  return Buffer.concat([
    framed(
      "OSMHeader",
      message((pbf) => pbf.writeStringField(4, feature)),
      pack,
    ),
    ...blocks,
  ]);
}

const FILES = [
  ["town.osm.pbf", pbfOf(TOWN)],
  ["town.pbf", pbfOf(TOWN, { pack: false })],
  ["town.osm", xmlOf(TOWN)],
  ["backwards.osm.gz", gzipSync(xmlOf(TOWN.toReversed()))],
  ["export.json", JSON.stringify({ elements: PLACES })],
];

test.for(FILES)("%s gives its places with positions and areas, and nothing else", async ([name, content]) => {
  const { places, problems } = await read({ [name]: content }, { chunkBytes: 7 });
  expect(problems).toEqual([]);
  expect(places).toMatchObject([
    { id: "node/12000000000", name: "Café <Fig> & Co", lat: -0.5, lon: -10.5, names: { el: "Σύκο" } },
    { id: "relation/1", lat: 0.002, lon: 10.0015, categories: ["park"], attributes: { area_m2: 30_900 } },
    { id: "way/1", name: "Clock Museum", lat: 0.0015, lon: 10.0005, attributes: { area_m2: 12_400 } },
  ]);
});

test.for(FILES)("a box cuts %s", async ([name, content]) => {
  const idsIn = async (bbox, folder = "") =>
    (await read({ [folder + name]: content }, { bbox })).places.map(({ id }) => id);
  expect(await idsIn([9.9, 0, 10.001, 1])).toEqual(["way/1"]);
  expect(await idsIn([170, -1, -10, 1])).toEqual(["node/12000000000"]);
  expect(await idsIn(undefined, "bbox=9,0,11,1/")).toEqual(["relation/1", "way/1"]);
  await expect(idsIn([0, 9, 1, 11])).rejects.toThrow(/no place lies inside --bbox/);
  await expect(idsIn(undefined, "bbox=9,0,11/")).rejects.toThrow(/bbox must be WEST,SOUTH,EAST,NORTH/);
});

test("only the places inside the box count towards an extract's limit", async ({ onTestFinished }) => {
  const before = { ...FILE_LIMITS };
  onTestFinished(() => Object.assign(FILE_LIMITS, before));
  FILE_LIMITS.mapPlaces = 2;
  const files = { "town.osm.pbf": pbfOf(TOWN) };
  await expect(read(files)).rejects.toThrow(/cut a city from it with --bbox/);
  expect((await read(files, { bbox: [-11, -1, -10, 0] })).places).toHaveLength(1);
});

test("progress covers all three readings of an extract", async () => {
  const content = xmlOf(TOWN);
  const shares = [];
  await read({ "town.osm": content }, { chunkBytes: 30, onProgress: (done, all) => shares.push(done / all) });
  expect(shares[Math.floor(shares.length / 2)]).toBeCloseTo(0.5, 1);
  expect(shares.at(-1)).toBe(1);
});

test("Overpass's centres, bounds and shapes are read from XML, and what JOSM deleted is not", async () => {
  const tags = '<tag k="name" v="A & B"/><tag k="leisure" v="park"/>';
  const corners = [
    [0, 10],
    [0, 10.001],
    [0.001, 10.001],
    [0, 10],
  ].map(([lat, lon]) => `<nd lat="${lat}" lon="${lon}"/>`);
  const { places, notes } = await read({
    "parks.osm": `<osm><node id="1" action="delete" lat="1" lon="1">${tags}</node>
<way id="1"><center lat="0.5" lon="10"/><nd ref="9"/>${tags}</way>
<way id="2"><bounds minlat="0" minlon="10" maxlat="0.001" maxlon="10.001"/>${tags}</way>
<way id="3"><nd ref="9"/>${tags}</way>
<relation id="1"><member type="way" ref="7" role="outer">${corners.join("")}</member>${tags}</relation></osm>`,
  });
  expect(places.map(({ id, name, lat, attributes }) => [id, name, lat, attributes.area_m2])).toEqual([
    ["relation/1", "A & B", 0.0005, 6180],
    ["way/1", "A & B", 0.5, undefined],
    ["way/2", "A & B", 0.0005, 12_400],
  ]);
  expect(notes).toContain("outline is not in the file");
});

test("a polygon of GeoJSON or WKT has an area, and a line has none", async () => {
  const ring = [
    [10, 60],
    [10.002, 60],
    [10.002, 60.001],
    [10, 60.001],
    [10, 60],
  ];
  const { places } = await read({
    "a.geojson": geoJson(
      feature({ type: "Polygon", coordinates: [ring] }, {}, "a"),
      feature({ type: "LineString", coordinates: ring }, {}, "b"),
    ),
    "b.csv": csv([
      ["id", "wkt"],
      ["c", "POLYGON ((179.9995 0, -179.9995 0, -179.9995 0.001, 179.9995 0.001, 179.9995 0))"],
    ]),
  });
  expect(places.map(({ attributes }) => attributes.area_m2)).toEqual([12_400, undefined, 12_400]);
});

test.for([
  ["a.osm.pbf", "", /not valid OpenStreetMap PBF/],
  ["a.osm.pbf", "<html>Not found</html>", /not valid OpenStreetMap PBF/],
  ["a.osm.pbf", pbfOf(TOWN).subarray(0, -5), /cut short/],
  ["a.osm.pbf", pbfOf(TOWN, { feature: "HistoricalInformation" }), /needs "HistoricalInformation"/],
  ["a.osm", xmlOf(TOWN).slice(0, -40), /cut short/],
  ["a.osm", xmlOf(TOWN).replace("</way>", ""), /not closed/],
  ["a.osm", "<html></html>", /starts with <osm>/],
])("a faulty %s is refused by name (%#)", async ([name, content, cause]) => {
  await expect(read({ [name]: content })).rejects.toThrow(cause);
});

test("a PBF file with any byte changed is read or refused, and never crashes", async () => {
  const whole = pbfOf(TOWN, { pack: false });
  await fc.assert(
    fc.asyncProperty(fc.nat(whole.length - 1), fc.nat(255), async (at, byte) => {
      const damaged = Buffer.from(whole).fill(byte, at, at + 1);
      await read({ "a.pbf": damaged }).catch((error) => expect(error).toBeInstanceOf(IntakeError));
    }),
    { seed: 1, numRuns: 300 },
  );
});
