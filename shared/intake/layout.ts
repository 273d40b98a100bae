export interface ColumnSpec {
  required?: boolean;
  /** Other names for the column, the likeliest first. Case, spaces and punctuation don't count. */
  synonyms?: readonly string[];
  /** Synonyms of another column, which stand for this one if that has a better heading and this has none. */
  fallbacks?: readonly string[];
  /** In this kind of file, the column's own name is as likely to mean something else. */
  onlySynonyms?: boolean;
}

/** The columns that one kind of file may have. */
export interface Schema<Column extends string = string> {
  /** Plural, as in "visits". */
  name: string;
  /** For a file, a sheet, or the key under which JSON holds the rows. */
  otherNames?: readonly string[];
  columns: Record<Column, ColumnSpec>;
  /** By column, what a row's value stands for, given all its values. */
  rewrites?: Record<string, (values: Record<string, unknown>) => unknown>;
  /** Takes the place of matching headings to columns by name. */
  layoutOf?(headings: readonly string[]): Layout;
  /** The headings that `layoutOf`'s rows have drawn on so far. */
  wasRead?: ReadonlySet<string>;
}

/** Where a file keeps each column. */
export interface Layout {
  headings: readonly string[];
  /** The columns that have a heading of their own. */
  own: Map<string, number>;
  /** Those, and the columns that `complete` works out, which stand after the file's cells. */
  positions: Map<string, number>;
  /** Gives the rows that one of the file's rows stands for. A cell that it leaves undefined is an absent column. */
  complete?(cells: readonly unknown[], note: (text: string) => void): unknown[][];
  /** Headings that name no column. */
  unknown: string[];
  /** Headings whose column also has a better heading. */
  outranked: { heading: string; by: string }[];
  /** A heading that occurs twice, so that it is unclear which to read. */
  repeated: string | null;
  /** How well the headings match the table: higher for more known columns, and a little higher for exact names. */
  fit: number;
}

/** One row, whatever the format. */
export interface SourceRow {
  line: number;
  cells: readonly unknown[];
  layout: Layout;
  /** As the file has it; may be empty unless there is a `fault`. */
  raw: string;
  /** Counted from 1, where JSON has several rows on one line. */
  item?: number;
  /** Why the row can't be read, if so. */
  fault: string | null;
}

export function cellOf({ cells, layout }: SourceRow, column: string): unknown {
  const position = layout.positions.get(column);
  return position === undefined ? undefined : cells[position];
}

/** "Venue ID", "venueId" and "venue_id" are one name; a unit, as in "Lat (°N)", or a type, as in "id:token", is no part of it. */
export function plainName(heading: string): string {
  if (/^[a-z]*$/.test(heading)) return heading;
  // "Point(22.9 40.6)" is a value, and has no unit.
  if (/\([\d.-]+ [\d-]/.test(heading)) return heading.toLowerCase();
  return heading
    .normalize("NFKC")
    .replace(/(?<=\S)\s?[([][^()[\]]*[)\]]\s*$|:(token|float)(_seq)?$/, "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}

export function layoutReader(schema: Schema): (headings: readonly string[]) => Layout {
  if (schema.layoutOf) return schema.layoutOf;
  const known = new Map<string, { column: string; rank: number }>();
  for (const [column, { synonyms = [], onlySynonyms }] of Object.entries(schema.columns)) {
    for (const [rank, name] of [column, ...synonyms].entries())
      if (rank > 0 || !onlySynonyms) known.set(plainName(name), { column, rank });
  }

  const fallbacks = new Map(
    Object.entries(schema.columns).flatMap(([column, spec]) =>
      (spec.fallbacks ?? []).map((name) => [plainName(name), column]),
    ),
  );

  return (headings) => {
    const positions = new Map<string, number>();
    const layout: Layout = {
      headings,
      own: positions,
      positions,
      unknown: [],
      outranked: [],
      repeated: null,
      fit: 0,
    };
    const matches = headings.flatMap((heading, position) => {
      const match = known.get(plainName(heading));
      if (!match && heading !== "") layout.unknown.push(heading);
      return match ? [{ ...match, heading, position }] : [];
    });
    const best = new Map<string, (typeof matches)[number]>();
    for (const match of matches.sort((a, b) => a.rank - b.rank)) {
      const better = best.get(match.column);
      const fallback = better && fallbacks.get(plainName(match.heading));
      if (!better) {
        best.set(match.column, match);
        layout.positions.set(match.column, match.position);
        layout.fit += match.rank === 0 ? 1.01 : 1;
      } else if (better.rank === match.rank) layout.repeated = match.heading;
      else if (
        fallback &&
        !layout.positions.has(fallback) &&
        matches.every(({ column }) => column !== fallback)
      )
        layout.positions.set(fallback, match.position);
      else layout.outranked.push({ heading: match.heading, by: better.heading });
    }
    return layout;
  };
}

export const missingColumns = (schema: Schema, layout: Layout): string[] =>
  Object.keys(schema.columns).filter(
    (column) => schema.columns[column].required && !layout.positions.has(column),
  );

export const namesOf = ({ name, otherNames = [] }: Schema): string[] => [name, ...otherNames];
