import { withoutFormulaGuard } from "../spreadsheet.ts";
import type { SheetHeader } from "./header.ts";

/** Exports write ="007" to keep a spreadsheet from turning 007 into 7. */
const TEXT_FORMULA = /^="([^"]*)"$/;

/** Tidies the cells of a CSV or TSV row in place, and says whether any holds something. */
export function tidy(cells: string[]): boolean {
  let isFilled = false;
  for (let i = 0; i < cells.length; i++) {
    const cell = cells[i].trim();
    cells[i] = withoutFormulaGuard(cell[0] === "=" ? cell.replace(TEXT_FORMULA, "$1") : cell);
    if (cells[i] !== "") isFilled = true;
  }
  return isFilled;
}

type Headings = Pick<SheetHeader, "headings" | "line">;

/** Empty headings at the end count only where the user gave them, to pass over a column. */
export const widthOf = ({ headings, line }: Headings): number =>
  line === 0 ? headings.length : headings.findLastIndex((heading) => heading !== "") + 1;

/** Checks that a row's cells line up with the header's. Empty cells past the last heading don't count. */
export function widthChecker(header: Headings): (cells: readonly string[]) => string | null {
  const { headings } = header;
  const width = widthOf(header);
  return (cells) => {
    if (cells.length >= width && cells.length <= headings.length) return null;
    if (cells.length > width && cells.slice(headings.length).every((cell) => cell === "")) return null;
    const hint =
      cells.length > width ? "put quotes around a value that holds the separator" : "write empty cells too";
    return `the row has ${cells.length} ${cells.length === 1 ? "cell" : "cells"} for ${width} columns; ${hint}`;
  };
}
