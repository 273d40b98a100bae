import { assertAtMost, FILE_LIMITS } from "../../input-file.ts";
import { plainText } from "../../values/row.ts";

export interface MapContext {
  /** The file's name. */
  name: string;
  note(text: string): void;
  /** Throws once the file has too many marks. */
  countMark(): void;
}

export type MarkFields = Map<string, string | string[] | undefined>;

/** Makes a handler that keeps an element's text as one of a mark's fields. */
export const fieldSetter =
  (fileName: string, fields: MarkFields, key: string) =>
  (text: string): void => {
    // A copy, since a part of a string keeps the whole piece of the file in memory.
    const copy = Buffer.from(plainText(text.trim())).toString();
    fields.set(key, copy);
    assertAtMost(fileName, fields.size, FILE_LIMITS.columns, "a mark may have at most N fields");
  };

export const featureOf = (geometry: object | null, fields: MarkFields): object => ({
  type: "Feature",
  geometry,
  properties: Object.fromEntries([...fields].filter(([, value]) => value !== undefined)),
});
