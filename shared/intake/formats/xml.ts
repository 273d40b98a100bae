import { SaxesParser } from "saxes";
import { FILE_LIMITS, formatCount, IntakeError } from "../input-file.ts";

export type XmlAttributes = Record<string, string | undefined>;

/** Names come without their prefix. */
export interface XmlHandlers {
  open?(name: string, attributes: XmlAttributes): void;
  text?(text: string): void;
  close?(name: string): void;
}

/** Hand-written files have bare ampersands and the like. Only faults of structure mean that something is lost. */
const STRUCTURAL_FAULT = /unclosed tag|unexpected end|must contain a root|unmatched closing|unexpected close/;

const localName = (name: string): string => name.slice(name.indexOf(":") + 1);

/**
 * Streams XML through handlers, and gives what they emit in batches. Nothing is kept but the open tags and one text,
 * and both are limited. Entities that a document declares are never expanded.
 */
export async function* xmlItems<Item>(
  fileName: string,
  pieces: AsyncIterable<string>,
  handlersFor: (emit: (item: Item) => void) => XmlHandlers,
): AsyncGenerator<Item[]> {
  let items: Item[] = [];
  const { open, text, close } = handlersFor((item) => items.push(item));
  const parser = new SaxesParser();
  const fail = (cause: string) => new IntakeError(fileName, cause, parser.line);
  let depth = 0;
  let sinceLastTag = 0;
  parser.on("error", ({ message }) => {
    if (STRUCTURAL_FAULT.test(message))
      throw fail(`is not valid XML, or was cut short (${message.replace(/^[\d:]+ /, "").slice(0, 80)})`);
  });
  parser.on("opentag", ({ name, attributes }) => {
    if (++depth > FILE_LIMITS.xmlDepth) throw fail(`XML may be nested at most ${FILE_LIMITS.xmlDepth} deep`);
    sinceLastTag = 0;
    open?.(localName(name), attributes);
  });
  parser.on("closetag", ({ name }) => {
    depth--;
    close?.(localName(name));
  });
  if (text) for (const event of ["text", "cdata"] as const) parser.on(event, text);

  for await (const piece of pieces) {
    sinceLastTag += piece.length;
    if (sinceLastTag > FILE_LIMITS.xmlTextLength)
      throw fail(`a tag or a text may have at most ${formatCount(FILE_LIMITS.xmlTextLength)} characters`);
    parser.write(piece);
    yield items;
    items = [];
  }
  parser.close();
  yield items;
}
