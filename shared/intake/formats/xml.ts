import { Parser } from "htmlparser2";
import { assertAtMost, damaged, FILE_LIMITS } from "../input-file.ts";

export type XmlAttributes = Record<string, string | undefined>;

/** Is told all the text inside an element, once that has ended. */
export type TextHandler = (text: string) => void;

export interface XmlHandlers {
  /**
   * `path` holds the names of the open elements, without prefixes, and ends with this one. To get the element's text,
   * return a function; the elements inside it are then not reported.
   */
  open(path: readonly string[], attributes: XmlAttributes): TextHandler | undefined;
  close?(name: string): void;
}

/**
 * Streams XML through handlers, and gives what they emit in batches. Only the open tags and one text are kept, and both
 * are limited. The parser forgives what map programs write: bare ampersands, undeclared prefixes and HTML in a text.
 */
export async function* xmlItems<Item>(
  { name: fileName, format }: { name: string; format: string },
  pieces: AsyncIterable<string>,
  handlersFor: (emit: (item: Item) => void) => XmlHandlers,
): AsyncGenerator<Item[]> {
  let items: Item[] = [];
  const { open, close } = handlersFor((item) => items.push(item));
  const path: string[] = [];
  let reading: { depth: number; text: string; onText: TextHandler } | undefined;
  let hasRoot = false;
  let isJustOpened = false;
  let sinceLastTag = 0;

  const parser = new Parser(
    {
      onopentag(name, attributes) {
        path.push(name.slice(name.indexOf(":") + 1));
        assertAtMost(fileName, path.length, FILE_LIMITS.xmlDepth, "XML may be nested at most N deep");
        hasRoot = true;
        isJustOpened = true;
        if (reading) return;
        sinceLastTag = 0;
        const onText = open(path, attributes);
        if (onText) reading = { depth: path.length, text: "", onText };
      },
      ontext(text) {
        isJustOpened = false;
        if (reading) reading.text += text;
      },
      onclosetag(_, isImplied) {
        const name = path.pop() ?? "";
        const isUnclosed = isImplied && !isJustOpened;
        isJustOpened = false;
        if (reading && path.length >= reading.depth) return;
        if (isUnclosed) throw damaged(fileName, format, "an element is not closed");
        reading?.onText(reading.text);
        reading = undefined;
        close?.(name);
      },
    },
    { xmlMode: true },
  );

  for await (const piece of pieces) {
    sinceLastTag += piece.length;
    const limit = "an XML tag or text may have at most N characters";
    assertAtMost(fileName, sinceLastTag, FILE_LIMITS.xmlTextLength, limit);
    parser.write(piece);
    yield items;
    items = [];
  }
  if (!hasRoot || path.length > 0)
    throw damaged(fileName, format, hasRoot ? "it ends inside an element" : "it holds no XML");
}
