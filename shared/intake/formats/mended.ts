import { type Layout, layoutReader, type Schema, type SourceRow } from "../layout.ts";
import { tidy, widthChecker } from "./cells.ts";
import { splitRows } from "./split-lines.ts";
import { blankLineCounter } from "./text.ts";

// Reads rejected-rows.csv after the user has corrected it. It is CSV in sections. Each has a header that names its table and that table's columns.

/** The first headings of a section. Below them stand a row's file, line and cause. */
export const sectionHeadings = (table: string): string[] => [`rejected ${table}`, "line", "cause"];

const SECTION = /^"?rejected ([a-z]+)"?([,;\t])"?line"?\2"?cause\b/;

/** What the line says, if it is a section's header. A spreadsheet may have changed the delimiter. */
export function sectionOf(line: string): { table: string; delimiter: string } | null {
  const match = SECTION.exec(line);
  return match && { table: match[1], delimiter: match[2] };
}

/** The rows of the sections that belong to the schema's table. */
export async function* mendedRows(
  fileName: string,
  lines: AsyncIterable<string[]>,
  delimiter: string,
  schema: Schema,
): AsyncGenerator<SourceRow[]> {
  const layoutOf = layoutReader({ name: schema.name, columns: schema.columns });
  let section: { layout: Layout; widthFault: ReturnType<typeof widthChecker> } | null = null;
  const countLine = blankLineCounter(fileName);
  for await (const batch of splitRows(lines, { delimiter, width: Infinity })) {
    const rows: SourceRow[] = [];
    for (const { line, cells, raw } of batch) {
      if (!countLine(tidy(cells), line)) continue;
      const table = sectionOf(raw)?.table;
      if (table === schema.name) {
        const headings = cells.slice(0, cells.findLastIndex((cell) => cell !== "") + 1);
        const layout = layoutOf(headings.map((heading, position) => (position < 3 ? "" : heading)));
        section = { layout, widthFault: widthChecker({ headings, line }) };
      } else if (table) section = null;
      else if (section)
        rows.push({ line, cells, layout: section.layout, raw, fault: section.widthFault(cells) });
    }
    yield rows;
  }
}
