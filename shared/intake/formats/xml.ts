import { Parser } from "htmlparser2";
import { FILE_LIMITS, formatCount, IntakeError } from "../input-file.ts";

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
  const invalid = (cause: string) =>
    new IntakeError(fileName, `is not valid ${format}, or was cut short (${cause.slice(0, 80)})`);
  const path: string[] = [];
  let reading: { depth: number; text: string; onText: TextHandler } | undefined;
  let hasRoot = false;
  let isJustOpened = false;
  let sinceLastTag = 0;

  const parser = new Parser(
    {
      onopentag(name, attributes) {
        if (path.push(name.slice(name.indexOf(":") + 1)) > FILE_LIMITS.xmlDepth)
          throw new IntakeError(fileName, `XML may be nested at most ${FILE_LIMITS.xmlDepth} deep`);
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
        if (isUnclosed) throw invalid("an element is not closed");
        reading?.onText(reading.text);
        reading = undefined;
        close?.(name);
      },
    },
    { xmlMode: true },
  );

  for await (const piece of pieces) {
    sinceLastTag += piece.length;
    if (sinceLastTag > FILE_LIMITS.xmlTextLength) {
      const most = formatCount(FILE_LIMITS.xmlTextLength);
      throw new IntakeError(fileName, `an XML tag or text may have at most ${most} characters`);
    }
    parser.write(piece);
    yield items;
    items = [];
  }
  if (!hasRoot || path.length > 0) throw invalid(hasRoot ? "it ends inside an element" : "it holds no XML");
}
