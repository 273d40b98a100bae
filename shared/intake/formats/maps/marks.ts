import { assertAtMost, FILE_LIMITS } from "../../input-file.ts";
import { detached } from "../../tables/pair-log.ts";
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
    fields.set(key, detached(plainText(text.trim())));
    assertAtMost(fileName, fields.size, FILE_LIMITS.columns, "a mark may have at most N fields");
  };

export const featureOf = (geometry: object | null, fields: MarkFields): object => ({
  type: "Feature",
  geometry,
  properties: Object.fromEntries([...fields].filter(([, value]) => value !== undefined)),
});
