import { gzipSync } from "node:zlib";
import { strToU8, zipSync } from "fflate";
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, test } from "vitest";
import { FILE_LIMITS } from "../../shared/intake/input-file.ts";
import { csv, jsonLines, read, recordsOf, townAs } from "./files.ts";

const clean = await read(townAs("csv", (rows) => csv(rows)));

const zipOf = (entries) =>
  zipSync(Object.fromEntries(Object.entries(entries).map(([name, text]) => [name, strToU8(text)])));
const xmlText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

function cellXml(value, reference) {
  if (value === null) return "";
  if (value instanceof Date)
    return `<c r="${reference}" s="1"><v>${value.getTime() / 86_400_000 + 25_569}</v></c>`;
  if (typeof value === "string")
    return `<c r="${reference}" t="inlineStr"><is><t>${xmlText(value)}</t></is></c>`;
  return `<c r="${reference}"${typeof value === "boolean" ? ' t="b"' : ""}><v>${Number(value)}</v></c>`;
}
const rowsXml = (rows) =>
  rows
    .map(
      (row, r) =>
        `<row r="${r + 1}">${row.map((cell, c) => cellXml(cell, `${String.fromCharCode(65 + c)}${r + 1}`)).join("")}</row>`,
    )
    .join("");

/** From sheets' names and their rows, or the XML of those. */
function workbook(sheets) {
  const all = Object.entries(sheets);
  const type = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
  return zipOf({
    "xl/workbook.xml": `<workbook xmlns:r="${type}"><sheets>${all.map(([name], i) => `<sheet name="${name}" sheetId="${i + 1}" r:id="s${i}"/>`).join("")}</sheets></workbook>`,
    "xl/_rels/workbook.xml.rels": `<Relationships>${all.map((_, i) => `<Relationship Id="s${i}" Type="${type}/worksheet" Target="worksheets/s${i}.xml"/>`).join("")}<Relationship Id="t" Type="${type}/styles" Target="styles.xml"/></Relationships>`,
    "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>',
    ...Object.fromEntries(
      all.map(([, rows], i) => [
        `xl/worksheets/s${i}.xml`,
        `<worksheet><sheetData>${Array.isArray(rows) ? rowsXml(rows) : rows}</sheetData></worksheet>`,
      ]),
    ),
  });
}

const withDates = (rows) =>
  rows.map((row) => row.map((cell) => (/^\d{4}-.*Z$/.test(cell) ? new Date(cell) : cell)));
const parquet = ([header, ...rows]) =>
  parquetWriteBuffer({
    columnData: header.map((name, i) => ({ name, data: rows.map((row) => row[i]) })),
    rowGroupSize: 2,
  });

test.for([
  ["csv.gz", (rows) => gzipSync(csv(rows))],
  ["jsonl.gz", (rows) => gzipSync(jsonLines(recordsOf(rows)))],
  [
    "xlsx",
    (rows, table) => workbook({ About: [["Made up"]], [table]: [["A title"], [], ...withDates(rows)] }),
  ],
  ["parquet", (rows) => parquet(withDates(rows))],
])("all seven tables read the same from .%s", async ([extension, write]) => {
  const { facts, problems } = await read(townAs(extension, write), { chunkBytes: 100 });
  expect(problems).toEqual([]);
  expect(facts).toEqual(clean.facts);
});

test("Parquet's long integers stay exact, and bare bytes of geometry are a position", async () => {
  const wkb = Buffer.from("010100000000000000000011400000000000c04940", "hex");
  const columnData = [
    { name: "id", data: [9_007_199_254_740_993n], type: "INT64" },
    { name: "geometry", data: [new Uint8Array(wkb)], type: "BYTE_ARRAY" },
    { name: "name", data: ["Tide Mill"], type: "STRING" },
  ];
  expect((await read({ "part-0.parquet": parquetWriteBuffer({ columnData }) })).places).toMatchObject([
    { id: "9007199254740993", name: "Tide Mill", lat: 51.5, lon: 4.25 },
  ]);
});

const KML = `<?xml version="1.0"?><kml xmlns="http://www.opengis.net/kml/2.2"><Document><name>Trip</name>
<Folder><name>Sights</name><Placemark id="1"><name>Tide Mill</name><styleUrl>#pin</styleUrl>
<description><![CDATA[<img src="i.jpg"/><br>Old &amp; <b>fine</b><br>door code: 1234]]></description>
<ExtendedData><Data name="door code"><value>1234</value></Data><Data name="gx_media_links"><value>i.jpg j.jpg</value></Data></ExtendedData>
<Point><coordinates> 4.25,51.5,0 </coordinates></Point></Placemark></Folder>
<Folder><name>Untitled layer</name><Placemark id="1"><name>Weir</name><address>1 Dam</address></Placemark></Folder></Document></kml>`;

test.for([
  ["trip.kml", KML],
  ["trip.kmz", zipOf({ "images/pin.png": "", "doc.kml": KML })],
])("%s gives its marks, with layers as categories and no private column", async ([name, content]) => {
  const [mill, weir] = (await read({ [name]: content })).places;
  expect(mill).toMatchObject({ name: "Tide Mill", lat: 51.5, lon: 4.25, categories: ["Sights"] });
  expect(mill.attributes).toEqual({ description: "Old & fine", image: "i.jpg" });
  expect(weir).toMatchObject({ name: "Weir", lat: null, categories: [], attributes: { address: "1 Dam" } });
});

test("GPX gives its waypoints, and not its tracks", async () => {
  const text = `<gpx version="1.1"><wpt lat="51.5" lon="4.25"><name>Weir</name><desc>Loud</desc><link href="w"/><type>sight</type></wpt>
<trk><name>Run</name><trkseg><trkpt lat="1" lon="2"/><trkpt lat="1" lon="3"/></trkseg></trk></gpx>`;
  const { places, notes } = await read({ "walk.gpx": text });
  expect(places).toMatchObject([
    { name: "Weir", lat: 51.5, categories: ["sight"], attributes: { description: "Loud", website: "w" } },
  ]);
  expect(notes).toContain("tracks and routes were not read");
});

test.for([
  ["WKT", "Point(4.25 51.5)", 51.5, 4.25],
  ["geom", "SRID=4326;POINT Z (4.25 51.5 3)", 51.5, 4.25],
  ["the_geom", "MULTIPOLYGON (((4 51, 4.5 51, 4.5 52, 4 51)))", 51.5, 4.25],
  ["geom", "0101000020E610000000000000000011400000000000C04940", 51.5, 4.25],
  ["Location", "3 Mill Lane\n(51.5, 4.25)", 51.5, 4.25],
  ["geometry", '{"type":"Point","coordinates":[4.25,51.5]}', 51.5, 4.25],
  ["wkt", "POLYGON ((179 -17, -179.5 -17, -179.5 -16, 179 -17))", -16.5, 179.75],
  ["wkt", "LINESTRING (179.5 -17, -179 -17)", -17, -179.75],
  ["wkt", "POINT EMPTY", null, null],
  ["location", "by the river", null, null],
])("the column %s with %j is a position", async ([heading, cell, lat, lon]) => {
  const { places } = await read({
    "places.csv": csv([
      ["id", heading],
      ["a", cell],
    ]),
  });
  expect(places).toMatchObject([{ lat, lon }]);
});

test.for([
  ["POINT (530000 180000)", /save positions in WGS 84/],
  ["POINT (4.25", /lat "POINT \(4.25" is not a number/],
])("the shape %s is rejected, with the cause", async ([cell, cause]) => {
  expect((await read({ "places.csv": `id,wkt\na,${cell}\n` })).problems).toEqual([
    expect.stringMatching(cause),
  ]);
});

const cutShort = (bytes) => Buffer.from(bytes).subarray(0, -30);

test.for([
  [
    "places.csv.gz",
    cutShort(gzipSync(csv([["id"], ...Array.from({ length: 50 }, (_, i) => [i])]))),
    /not valid gzip/,
  ],
  ["places.xlsx", "id\na\n", /not valid xlsx/],
  [
    "places.xlsx",
    workbook({ a: rowsXml([["id"]]) + '<row><c r="XFD1"><v>1</v></c></row>'.repeat(1300) }),
    /far beside/,
  ],
  ["places.parquet", cutShort(parquet([["id"], ["a"]])), /not valid Parquet/],
  ["places.kml", KML.slice(0, 450), /not valid KML/],
  ["places.kmz", zipOf({ "a.txt": "" }), /holds no KML/],
  [
    "places.kml",
    "<kml><NetworkLink><Link><href>h</href></Link></NetworkLink></kml>",
    /without the network link/,
  ],
  ["places.json", '<?xml version="1.0"?><osm version="0.6"/>', /Name it .*\.osm/],
  ["places.shp", "", /save it as GeoJSON/],
])("a faulty %s is refused by name (%#)", async ([name, content, message]) => {
  await expect(read({ [name]: content })).rejects.toThrow(message);
});

const padding = " ".repeat(3 * 1024 ** 2);

test.for([
  ["places.csv.gz", "fileBytes", () => gzipSync(`id\n${`${padding.slice(0, 1023)}\n`.repeat(3000)}`)],
  ["places.kmz", "xmlBytes", () => zipOf({ "doc.kml": KML + padding })],
  ["places.xlsx", "workbookBytes", () => workbook({ a: padding })],
  [
    "places.parquet",
    "fileBytes",
    () =>
      parquet([
        ["id", "note"],
        ["a", padding],
      ]),
  ],
])("%s obeys %s by what it unpacks to", async ([name, limit, write], { onTestFinished }) => {
  const before = { ...FILE_LIMITS };
  onTestFinished(() => Object.assign(FILE_LIMITS, before));
  FILE_LIMITS[limit] = 2 * 1024 ** 2;
  const content = write();
  expect(content.byteLength).toBeLessThan(FILE_LIMITS[limit]);
  await expect(read({ [name]: content })).rejects.toThrow(/at most 2 MB, unpacked/);
});

test("GeoParquet's primary column is the position, whatever other shapes it has", async () => {
  const point = (hex) => [new Uint8Array(Buffer.from(`0101000000${hex}`, "hex"))];
  const columnData = [
    { name: "id", data: ["a"], type: "STRING" },
    { name: "geometry", data: point("000000000000f03f000000000000f03f"), type: "BYTE_ARRAY" },
    { name: "entrance", data: point("00000000000011400000000000c04940"), type: "BYTE_ARRAY" },
  ];
  const columns = { entrance: { encoding: "WKB" }, geometry: { encoding: "WKB" } };
  const kvMetadata = [{ key: "geo", value: JSON.stringify({ primary_column: "entrance", columns }) }];
  const { places } = await read({ "places.parquet": parquetWriteBuffer({ columnData, kvMetadata }) });
  expect(places).toMatchObject([{ lat: 51.5, lon: 4.25 }]);
});

test("a workbook's short rows, rich text, readings, errors and far cells read as a sheet shows them", async () => {
  const text = (runs) => `<c t="inlineStr"><is>${runs}</is></c>`;
  const rows = `${rowsXml([["id", "name", "likes"]])}
<row r="3"><c><v>1</v></c>${text("<r><t>東京</t></r><r><t>駅</t></r><rPh><t>トウキョウ</t></rPh>")}</row>
<row><c><v>2</v></c><c t="e"><v>#REF!</v></c><c><f>2*2</f><v>4</v></c><c r="XFD4"><v>1</v></c></row>
<row r="9"><c><v>3</v></c><c r="C9"><v>-1</v></c></row>`;
  const { places, problems, notes } = await read({ "places.xlsx": workbook({ a: rows }) });
  expect(places).toMatchObject([{ name: "東京駅" }, { name: null, likes: 4 }]);
  expect(problems).toEqual([expect.stringContaining("line 9: likes")]);
  expect(notes).toContain("column 16384 has no name");
});

test.for(["places.xlsx", "Our city.xlsx"])(
  "the cover sheet of %s is passed over for the table",
  async (name) => {
    const cover = [["A guide to Moss"], ["Date", "May 2024"], ["Name", "Ana"]];
    const table = [["All venues"], ["id", "name", "lat", "lon"], ["a", "Mill", 40.5, 22.5]];
    const { places, notes } = await read({ [name]: workbook({ Cover: cover, Data: table }) });
    expect(places).toMatchObject([{ id: "a", name: "Mill", lat: 40.5 }]);
    expect(notes).toContain('only the sheet "Data" was read');
  },
);

test("a first sheet with a table of one column is no cover sheet", async () => {
  const sheets = {
    Ours: [["name"], ["Mill"]],
    Theirs: [
      ["id", "name"],
      ["b", "Quay"],
    ],
  };
  expect((await read({ "places.xlsx": workbook(sheets) })).places).toMatchObject([{ name: "Mill" }]);
});

test("a date of a place is the same as a date cell, as a spreadsheet's day number and as text", async () => {
  const rows = [
    ["id", "name", "opening_date", "end_date"],
    ["a", "Mill", 1998, new Date("2019-03-25T00:00:00Z")],
    ["b", "Quay", 35_796, 43_549],
  ];
  const expected = [
    { opening_date: "1998", end_date: "2019-03-25" },
    { opening_date: "1998-01-01", end_date: "2019-03-25" },
  ];
  const csv = "id,name,opening_date,end_date\na,Mill,1998,2019-03-25\nb,Quay,35796,43549.0";
  for (const files of [{ "places.xlsx": workbook({ rows }) }, { "places.csv": csv }])
    expect((await read(files)).places.map(({ attributes }) => attributes)).toEqual(expected);
});

const blank = (line) => line.repeat(200);
const placemark = (inner) => `<kml><Placemark>${inner}</Placemark></kml>`;

test.for([
  ["places.csv", "blankLines", `id,name\na,A\n${blank("\n")}`],
  ["places.csv", "blankLines", `id,name\na,A\n${blank(", \n")}`],
  ["places.csv", "blankLines", blank("id,name\n")],
  ["places.jsonl", "blankLines", `{"id":"a"}${blank("\n")}`],
  ["places.json", "blankLines", `[{"id":"a"}${blank("\n")}]`],
  ["places.json", "shapeCorners", `[{"id":"a","geometry":[${blank("[0,0],")}[0,0]]}]`],
  [
    "places.kml",
    "shapeCorners",
    placemark(`<LineString><coordinates>${blank("1,1 ")}</coordinates></LineString>`),
  ],
  ["places.kml", "mapPlaces", `<kml>${blank("<Placemark/>")}</kml>`],
  ["places.gpx", "mapPlaces", `<gpx>${blank("<wpt/>")}</gpx>`],
  ["places.kml", "xmlDepth", blank("<Folder>")],
  ["places.kml", "xmlTextLength", placemark(`<name>${blank("<b>a</b>")}</name>`)],
  ["places.parquet", "parquetValues", parquet([["id"], ...Array(200).fill(["a"])])],
])("%s is refused past %s (%#)", async ([name, limit, content], { onTestFinished }) => {
  const before = { ...FILE_LIMITS };
  onTestFinished(() => Object.assign(FILE_LIMITS, before));
  FILE_LIMITS[limit] = 100;
  await expect(read({ [name]: content }, { chunkBytes: 50 })).rejects.toThrow(/at most 100 /);
});
