import { Button, type Parent, Status } from "../controls.tsx";
import { useAttention } from "../places/attention.ts";
import { partyOf } from "../request-fields.ts";
import { type Session, useSession } from "../session.tsx";
import { Filters } from "./filters.tsx";
import { Methods } from "./methods.tsx";
import { SavedPanel, TastePanel } from "./taste.tsx";
import { StoredUserBar, WhoPanel } from "./who.tsx";

/** Each drawer, with how many of its settings are in force, so that none acts unseen. */
const DRAWERS = {
  Who: {
    Content: WhoPanel,
    count: ({ user, role, question, taste }: Session) =>
      Object.values(partyOf(question)).flat().length +
      taste.companions.length +
      Number(role !== "public" && user.id !== ""),
  },
  Taste: {
    Content: TastePanel,
    count: ({ taste, question, dismissals }: Session) =>
      dismissals.places.length +
      taste.ratings.length +
      Object.keys(taste.interests).length +
      Number(question.novelty !== ""),
  },
  Saved: { Content: SavedPanel, count: ({ bookmarks }: Session) => bookmarks.places.length },
  Filters: {
    Content: Filters,
    count: ({ question: { category, circle, where } }: Session) =>
      [category, circle, ...where].filter(Boolean).length,
  },
  Methods: {
    Content: Methods,
    count: ({ question }: Session) =>
      [question.method.method !== "auto", question.compare].filter(Boolean).length,
  },
};
export type DrawerName = keyof typeof DRAWERS;

interface ToolbarProps extends Parent {
  drawer: DrawerName | null;
  onDrawer(name: DrawerName | null): void;
  names: DrawerName[];
}

export function Toolbar({ drawer, onDrawer, names, children }: ToolbarProps) {
  const session = useSession();
  const attention = useAttention();

  function toggle(name: DrawerName): void {
    // A card would cover the drawer.
    attention.open(null);
    onDrawer(name === drawer ? null : name);
  }

  return (
    <div class="toolbar">
      {children}
      <div class="drawer-buttons">
        {names.map((name) => {
          const count = DRAWERS[name].count(session);
          return (
            <Button key={name} aria-expanded={name === drawer} onClick={() => toggle(name)}>
              {name} {count > 0 && <span class="count">{count}</span>}
            </Button>
          );
        })}
      </div>
      <StoredUserBar />
      <Status of={session.bookmarks.progress} waiting="Saving…" />
      <Status of={session.dismissals.progress} waiting="Saving…" />
    </div>
  );
}

export function Drawer({ name, onClose }: { name: DrawerName | null; onClose(): void }) {
  if (!name) return null;
  const { Content } = DRAWERS[name];

  function close(): void {
    document.querySelector<HTMLElement>(".toolbar [aria-expanded=true]")?.focus();
    onClose();
  }

  return (
    <aside key={name} class="drawer" aria-label={name} onKeyDown={({ key }) => key === "Escape" && close()}>
      <div class="heading">
        <h2>{name}</h2>
        <Button class="icon close" aria-label="Close" onClick={close} />
      </div>
      <Content />
    </aside>
  );
}
