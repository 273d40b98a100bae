import { FILE_LIMITS, formatCount, quote } from "../input-file.ts";
import { type Layout, layoutReader, type Schema, type SourceRow } from "../layout.ts";
import { positionOf } from "../values/positions.ts";
import { isObject, type JsonObject } from "../values/printed.ts";
import type { JsonValue } from "./json.ts";

/** Objects whose own fields are columns, as in `"location": { "lat": 40.6, "lng": 22.9 }`. */
const GROUP = /^(location|position|coordinates|home)$/i;
const COORDINATE = /^(lat|latitude|lon|lng|long|longitude)$/i;
const CACHED_LAYOUTS = 1_000;

/** A feature's properties, with its geometry in place of any coordinates among them. */
function featureFields({ id, geometry, properties }: JsonObject): JsonObject {
  const own = isObject(properties) ? properties : {};
  const keys = Object.keys(own);
  // OpenStreetMap exports repeat the feature's id as "@id".
  const hasId = id === undefined || id === null || keys.some((key) => /^\W?id$/i.test(key));
  const fields: JsonObject = { ...(hasId ? {} : { id }), ...own, ...(geometry ? { geometry } : {}) };
  if (geometry) for (const key of keys) if (COORDINATE.test(key)) delete fields[key];
  return fields;
}

/** A record's columns. GeoJSON keeps them under `properties`, ArcGIS under `attributes`, and Opendatasoft under `fields`. */
function ownFields(record: JsonObject): JsonObject {
  const { geometry, attributes, recordid, fields } = record;
  if (record.type === "Feature" || ("geometry" in record && "properties" in record))
    return featureFields(record);
  if (
    isObject(attributes) &&
    Object.keys(record).every((key) => /^(attributes|geometry|centroid)$/.test(key))
  )
    return featureFields({ geometry, properties: attributes });
  return recordid && isObject(fields)
    ? featureFields({ id: recordid, geometry, properties: fields })
    : record;
}

/** A check-in of Swarm or Foursquare holds its whole venue. */
function withVenue({ venue, ...checkIn }: JsonObject): JsonObject {
  const { id, name, categories, lat, lng } = flatten(venue as JsonObject);
  const fields = Object.entries({ venue_id: id, venue_name: name, categories, lat, lng });
  return { ...checkIn, ...Object.fromEntries(fields.filter(([, value]) => value !== undefined)) };
}

function flatten(record: JsonObject): JsonObject {
  let fields = isObject(record.venue) && "id" in record.venue ? withVenue(record) : ownFields(record);
  for (const name of Object.keys(fields).filter((key) => GROUP.test(key) && isObject(fields[key]))) {
    const { [name]: group, ...others } = fields;
    if (isObject(group)) fields = { ...("coordinates" in group ? positionOf(group) : group), ...others };
  }
  return fields;
}

/** Rows from JSON objects or GeoJSON features. Each object has its own columns: an absent key is an absent column. */
export async function* recordRows(
  batches: AsyncIterable<JsonValue[]>,
  schema: Schema,
): AsyncGenerator<SourceRow[]> {
  const readLayout = layoutReader(schema);
  const layouts = new Map<string, Layout>();
  let last: { keys: string[]; layout: Layout } = { keys: [], layout: readLayout([]) };

  const layoutOf = (keys: string[]): Layout => {
    if (keys.length === last.keys.length && keys.every((key, i) => key === last.keys[i])) return last.layout;
    const signature = JSON.stringify(keys);
    let layout = layouts.get(signature);
    if (!layout) {
      layout = readLayout(keys);
      if (layouts.size < CACHED_LAYOUTS) layouts.set(signature, layout);
    }
    last = { keys, layout };
    return layout;
  };

  const rowOf = ({ line, value, raw, fault }: JsonValue): SourceRow => {
    const refused = (cause: string): SourceRow => ({
      line,
      cells: [],
      layout: last.layout,
      raw: raw ?? JSON.stringify(value),
      fault: cause,
    });
    if (!isObject(value))
      return refused(fault ?? `a row must be an object with named fields, not ${quote(value)}`);
    const fields = flatten(value);
    const keys = Object.keys(fields);
    if (keys.length > FILE_LIMITS.columns)
      return refused(`a row may have at most ${formatCount(FILE_LIMITS.columns)} fields`);
    const layout = layoutOf(keys);
    if (layout.repeated !== null)
      return refused(`two fields are called ${quote(layout.repeated)}; remove or rename one`);
    return { line, cells: Object.values(fields), layout, raw: "", fault: null };
  };

  let items = 0;
  let lastLine = 0;
  for await (const values of batches) {
    yield values.map((value) => {
      const row = rowOf(value);
      items++;
      if (row.line === lastLine) row.item = items;
      lastLine = row.line;
      return row;
    });
  }
}
