import { isKind } from "../../domain/kinds.ts";
import type { Table } from "../changes.ts";
import { CARRIED_PLACES, PLACE_WORDS } from "../columns.ts";
import { fileStemOf, type InputFile } from "../input-file.ts";
import { type Layout, layoutReader, plainName, type Schema } from "../layout.ts";
import type { ReadOptions } from "../options.ts";
import { detailsReader, isDetail } from "./details.ts";
import { sourceOf } from "./index.ts";
import {
  closedIn,
  isYesOrNo,
  listedCategories,
  madeId,
  positionIn,
  type RowValues,
  SHAPES,
} from "./inferred.ts";
import { type Fields, fieldsReader, pathFinder, read, type Source, TAG_OBJECTS } from "./source.ts";

// A column's value comes from the first of: the user's --map, the file's source, a heading that names the column.

/** What --map means by a field: a column, `attributes.KEY` or `names.LANGUAGE`. Undefined if the table has none such. */
export function targetOf(field: string, { name, columns }: Schema): string | undefined {
  if (Object.hasOwn(columns, field)) return field;
  if (/^(attributes|names)\../s.test(field)) return "attributes" in columns ? field : undefined;
  const [column] = layoutReader({ name, columns })([field]).positions.keys();
  if (column || !("attributes" in columns)) return column;
  return isDetail(field) && !field.startsWith("name") ? `attributes.${field}` : undefined;
}

interface MappingContext {
  file: Pick<InputFile, "name">;
  options: ReadOptions;
  /** Called with each path of --map and --attributes that is found in a row. */
  onFound?(path: string): void;
  /** For files whose ids may only number their rows: whether another place has this one's. */
  isTaken?(place: RowValues): boolean;
}

type Note = (text: string) => void;

/** Works out some columns of a row. A value that it leaves undefined stays as the steps before gave it. */
interface Step {
  columns: string[];
  values(row: Fields, sofar: RowValues, note: Note): RowValues;
}

/** One reading of one file, under one set of its headings. */
interface Mapping {
  schema: Schema;
  context: MappingContext;
  headings: readonly string[];
  find: ReturnType<typeof pathFinder>;
  source?: Source;
  /** By target, the user's paths. */
  paths: [target: string, path: string][];
  follow(row: Fields, path: string): unknown;
  /** Whether an earlier row of the file had an id of its own. */
  seen: { ids: boolean };
}

const step = (column: string, cellOf: (row: Fields, sofar: RowValues, note: Note) => unknown): Step => ({
  columns: [column],
  values: (row, sofar, note) => ({ [column]: cellOf(row, sofar, note) }),
});

function sourceSteps({ source, schema, find }: Mapping): Step[] {
  return Object.entries(source?.tables[schema.name as Table] ?? {})
    .filter(([column]) => column !== "place_id" || !find("place_id"))
    .map(([column, getter]) => step(column, (row) => read(getter, row)));
}

/** Keeps a column of flags, such as "POI" with "Y" in every row, from being taken for the names or the ids. */
function flagSteps({ schema, headings }: Mapping, { own }: Layout): Step[] {
  if (schema.name !== "places") return [];
  return ["place_id", "name"]
    .filter((column) => PLACE_WORDS.includes(plainName(headings[own.get(column) ?? -1] ?? "")))
    .map((column) => step(column, (_, sofar) => (isYesOrNo(sofar[column]) ? null : undefined)));
}

function idStep({ seen, find, context }: Mapping, canMakeIds: boolean): Step {
  // QGIS gives a new layer a column "id", which few people fill.
  const mayBeEmpty = !find("place_id");
  function values(row: Fields, sofar: RowValues, note: Note): RowValues {
    const hasId = mayBeEmpty ? (sofar.place_id ?? "") !== "" : sofar.place_id !== undefined;
    seen.ids ||= hasId;
    if (hasId && sofar.lat && context.isTaken?.(sofar)) {
      note("places whose number an earlier place had got an id from their name and position");
      return { place_id: madeId(sofar, row) };
    }
    // Among rows that have ids, one with neither id nor position is more likely a slip than a place.
    if (!canMakeIds || hasId || (seen.ids && !sofar.lat)) return {};
    note("places with no id got one from their name and position; --map place_id=HEADING names the ids");
    return { place_id: madeId(sofar, row) };
  }
  return { columns: canMakeIds ? ["place_id"] : [], values };
}

/** Check-ins that name their places, but give them no ids, get the ids that those places get. */
function visitedPlaceSteps({ context, headings }: Mapping): Step[] {
  const { own, positions, complete } = layoutReader(mappedSchema(CARRIED_PLACES, context))(headings);
  if (!own.has("name")) return [];
  return [step("place_id", (row) => complete?.(row.cells, () => {})[0][positions.get("place_id") ?? -1])];
}

function detailSteps({ headings, find, source, paths, follow }: Mapping): Step[] {
  const under = (prefix: string) =>
    new Map(
      paths.flatMap(([target, path]) =>
        target.startsWith(prefix) ? [[target.slice(prefix.length), path]] : [],
      ),
    );
  const rules = { source, find, follow, attributes: under("attributes."), names: under("names.") };
  let detailsOf: ReturnType<typeof detailsReader> | undefined;
  return [
    step("closed", (row, { closed }) => (closed ? undefined : closedIn(row))),
    // Other people's files have a column "kind" too, with words of their own.
    step("categories", (_, { categories, kind }) =>
      categories === undefined && kind && !isKind(String(kind).toLowerCase())
        ? kind
        : listedCategories(categories),
    ),
    {
      columns: ["names", "attributes", "covered"],
      values(row, { names, attributes }, note) {
        if (source?.name) note(`read as ${source.name}`);
        detailsOf ??= detailsReader(headings, { ...rules, note });
        return detailsOf(row, { names, attributes });
      },
    },
  ];
}

/** The steps that give a row the columns which it has no plain heading for. They add to the layout's `own` and `fit`. */
function stepsFor(mapping: Mapping, layout: Layout, mapped: Mapping["paths"]): Step[] {
  const { schema, context, find, follow } = mapping;
  const plainCount = layout.own.size;
  const steps = [...flagSteps(mapping, layout), ...sourceSteps(mapping)];
  for (const [column, path] of mapped) {
    steps.push(step(column, (row) => follow(row, path)));
    layout.own.set(column, find(path)?.position ?? -1);
  }
  const named = () => new Set([...layout.own.keys(), ...steps.flatMap(({ columns }) => columns)]);
  const { user } = context.options;
  if (user !== undefined && "user_id" in schema.columns && !named().has("user_id"))
    steps.push(step("user_id", () => user));
  for (const [column, rewrite] of Object.entries(schema.rewrites ?? {}))
    if (named().has(column)) steps.push(step(column, (_, sofar) => rewrite(sofar)));
  if (schema.name === "visits" && !named().has("place_id")) steps.push(...visitedPlaceSteps(mapping));
  if (
    schema.name === "places" &&
    SHAPES.some(find) &&
    typeof mapping.source?.tables.places?.lat !== "function"
  )
    steps.push({
      columns: ["lat", "lon"],
      values: (row, sofar, note) => ({ ...positionIn(row, sofar, note) }),
    });
  layout.fit += named().size - plainCount;

  const hasDetails = "attributes" in schema.columns;
  if (schema.name === "places")
    steps.push(idStep(mapping, named().has("name") || (hasDetails && named().has("lat"))));
  return hasDetails ? [...steps, ...detailSteps(mapping)] : steps;
}

function layoutOf(
  mapping: Mapping,
  plainLayout: (headings: string[]) => Layout,
  wasRead: Set<string>,
): Layout {
  const { schema, context, headings, find, source, paths } = mapping;
  const mapped = paths.filter(
    ([target, path]) => target in schema.columns && [path, ...TAG_OBJECTS].some(find),
  );
  // A heading that --map uses is not also read as a synonym. It still fills a column of exactly its name.
  const taken = mapped.map(([, path]) => path).filter((path) => !(plainName(path) in schema.columns));
  const hidden = new Set([...(source?.hides ?? []), ...taken].map(plainName));
  const layout = plainLayout(headings.map((heading) => (hidden.has(plainName(heading)) ? "" : heading)));
  const plain = new Map(layout.own);
  const steps = stepsFor(mapping, layout, mapped);
  if (steps.length === 0) return layout;

  const columns = [...new Set(steps.flatMap((each) => each.columns))];
  const isKept = (heading: string) =>
    isDetail(heading) || heading === "wkt" || paths.some(([, path]) => path === heading);
  const about = { fileStem: fileStemOf(context.file.name), user: context.options.user };
  const fieldsOf = fieldsReader(headings, find, about, (heading) => wasRead.add(heading));
  return {
    ...layout,
    headings,
    positions: new Map([
      ...plain,
      ...columns.map((column, index) => [column, headings.length + index] as const),
    ]),
    unknown:
      "attributes" in schema.columns ? layout.unknown.filter((heading) => !isKept(heading)) : layout.unknown,
    repeated: source?.name ? null : layout.repeated,
    complete(cells, note) {
      const row = fieldsOf(cells);
      if (source?.skips?.(row, schema.name as Table)) return [];
      const values: RowValues = {};
      for (const [column, position] of plain) values[column] = cells[position];
      for (const { values: valuesOf } of steps)
        for (const [column, value] of Object.entries(valuesOf(row, values, note)))
          if (value !== undefined) values[column] = value;
      const rowOf = (each: RowValues) => [
        ...headings.map((_, position) => cells[position]),
        ...columns.map((column) => each[column]),
      ];
      const friends = values.friend_id;
      return Array.isArray(friends)
        ? friends.map((id) => rowOf({ ...values, friend_id: id }))
        : [rowOf(values)];
    },
  };
}

/** A schema for one reading of one file, with the file's source and the user's mapping in front of its headings. */
export function mappedSchema(schema: Schema, context: MappingContext): Schema {
  const { map = {}, attributes = [] } = context.options;
  const paths = [...attributes.map((path) => [`attributes.${path}`, path]), ...Object.entries(map)].flatMap(
    ([field, path]): Mapping["paths"] => {
      const target = targetOf(field, schema);
      return target ? [[target, path]] : [];
    },
  );
  function follow(row: Fields, path: string): unknown {
    const value = row.get(path);
    if (value !== undefined) context.onFound?.(path);
    return value;
  }
  const plainLayout = layoutReader(schema);
  const wasRead = new Set<string>();
  const shared = { schema, context, paths, follow, seen: { ids: false } };
  return {
    ...schema,
    wasRead,
    layoutOf(headings) {
      const source = schema === CARRIED_PLACES ? undefined : sourceOf(headings, schema.name);
      return layoutOf({ ...shared, headings, source, find: pathFinder(headings) }, plainLayout, wasRead);
    },
  };
}
