import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isAboutNow } from "../address.ts";
import type { Place } from "../api.ts";
import { isBusy, type Progress, useAnswer, useTask, useWhenChanged, useWhenPast } from "../requests.ts";
import { useSession } from "../session.tsx";

/** Long enough for a dragged slider, a held arrow key or a typed word to cost one request. */
export const PAUSE_MS = 150;

export interface Pages<Request, Page> {
  /** What the pages on show answer, which is the question before while a new one is awaited. */
  request: Request | undefined;
  pages: Page[];
  progress: Progress;
  /** Null on the last page. */
  showMore: (() => void) | null;
  moreProgress: Progress;
}

/** The answer to a request, with as many of its pages as the reader has asked for. A null request has none. */
export function usePages<Request, Page extends { items: Place[]; nextCursor: string | null }>(
  request: Request | null,
  ask: (request: Request & { cursor?: string }) => Promise<Page>,
): Pages<Request, Page> {
  const { revision, refresh, question } = useSession();
  const more = useTask();
  const [grown, setGrown] = useState<Page[]>([]);
  const shown = useRef({ key: "", count: 1 });

  /** The same request, asked again, keeps as many pages as were on show. */
  async function read(asked: Request) {
    const count = shown.current.key === JSON.stringify(asked) ? shown.current.count : 1;
    const pages: Page[] = [];
    let cursor: string | undefined;
    do {
      pages.push(await ask({ ...asked, cursor }));
      cursor = pages.at(-1)?.nextCursor ?? undefined;
    } while (cursor && pages.length < count);
    return { request: asked, pages };
  }

  const first = useAnswer(request ? () => read(request) : null, [request, revision], PAUSE_MS);
  useWhenChanged(more.cancel, [request, revision]);

  const { answer } = first;
  const pages = answer ? (grown[0] === answer.pages[0] ? grown : answer.pages) : [];
  const cursor = pages.at(-1)?.nextCursor;
  shown.current = { key: JSON.stringify(answer?.request), count: pages.length };
  useWhenPast(isAboutNow(question) ? pages.flatMap(({ items }) => items) : [], refresh);

  function showMore(): void {
    if (!answer || !cursor || isBusy(first) || isBusy(more)) return;
    more.run(
      () => ask({ ...answer.request, cursor }),
      (page) => setGrown([...pages, page]),
    );
  }
  return {
    request: answer?.request,
    pages,
    progress: first,
    showMore: cursor ? showMore : null,
    moreProgress: more,
  };
}

/** A new answer is read from its top. A further page begins below the fold, where nobody would see it arrive. */
export function useScrolling({ request, pages }: Pages<unknown, { items: unknown[] }>) {
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const box = scroller.current;
    if (pages.length > 1) {
      const row = box?.querySelectorAll("li")[pages.slice(0, -1).flatMap(({ items }) => items).length];
      row?.querySelector("button")?.focus({ preventScroll: true });
      row?.scrollIntoView({ block: "center" });
    } else if (!box?.contains(document.activeElement)) box?.scrollTo(0, 0);
  }, [JSON.stringify(request), pages.length]);
  return scroller;
}
