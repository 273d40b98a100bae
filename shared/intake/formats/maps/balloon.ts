import { Parser } from "htmlparser2";

const LONGEST_BALLOON = 20_000;

/**
 * The words of the balloon that a map shows for a mark, which may be HTML. My Maps repeats each of the map's `columns`
 * in it, and those lines are no description.
 */
export function descriptionIn(balloon = "", columns: readonly string[] = []): string | undefined {
  const html = balloon.slice(0, LONGEST_BALLOON).trim();
  if (!html.includes("<")) return html || undefined;
  // A table in a balloon holds a GIS layer's own columns, which nobody chose to publish.
  if (/<table\b/i.test(html)) return undefined;
  let words = "";
  let isCode = false;
  new Parser({
    onopentag(name) {
      isCode = name === "script" || name === "style";
    },
    ontext(text) {
      if (!isCode) words += text;
    },
    onclosetag(name) {
      isCode = false;
      if (/^(br|p|div|li)$/.test(name)) words += "\n";
    },
  }).end(html);
  const isColumn = (line: string): boolean => columns.some((column) => line.startsWith(`${column}:`));
  const lines = words.split("\n").map((line) => line.trim());
  return lines.filter((line) => line !== "" && !isColumn(line)).join("\n") || undefined;
}
