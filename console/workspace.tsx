/** What Explore and Trip share: a toolbar with its drawers, a panel, a place's card and a map. */
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Place } from "./api.ts";
import { Button, type Parent } from "./controls.tsx";
import { Drawer, type DrawerName, Toolbar } from "./drawers/toolbar.tsx";
import { CircleFilter } from "./map/layers.tsx";
import { CityMap, type MapProps } from "./map/map.tsx";
import { AttentionContext, useAttentionOn } from "./places/attention.ts";
import { OpenCard } from "./places/card.tsx";
import { useSession } from "./session.tsx";

/** The children are the panel. */
interface Props extends Parent {
  class: string;
  controls: ComponentChildren;
  drawers: DrawerName[];
  /** The places in the panel. A card says of its place what the row does. */
  listed: Place[];
  map: MapProps;
}

export function Workspace({ controls, drawers, listed, map, children, ...props }: Props) {
  const { circle } = useSession().question;
  const [drawer, setDrawer] = useState<DrawerName | null>(null);
  const attention = useAttentionOn(map.marks.map(({ place }) => place));
  useBackToClose(attention.opened !== null || drawer !== null, () => {
    attention.open(null);
    setDrawer(null);
  });

  // The map comes last for the keyboard, since the lists do all that its many pins do.
  return (
    <AttentionContext.Provider value={attention}>
      <div class={`workspace ${props.class}`}>
        <Button class="skip" onClick={() => document.querySelector<HTMLElement>(".panel .places")?.focus()}>
          Skip to the list
        </Button>
        <Toolbar drawer={drawer} onDrawer={setDrawer} names={drawers}>
          {controls}
        </Toolbar>
        <Drawer name={drawer} onClose={() => setDrawer(null)} />
        {children}
        <OpenCard listed={listed} />
        <CityMap {...map}>
          {map.children}
          {circle && <CircleFilter circle={circle} />}
        </CityMap>
      </div>
    </AttentionContext.Provider>
  );
}

/**
 * Makes the browser's Back close what is open, by adding an entry to the history. The entry stays when the thing is
 * closed in another way, since removing it would race with the next click. Back then passes over it.
 */
function useBackToClose(isOpen: boolean, close: () => void): void {
  const last = useRef({ isOpen, close, entry: "", address: "" });
  useLayoutEffect(() => {
    if (isOpen && !last.current.isOpen && history.state !== "added") {
      history.replaceState("beneath", "");
      history.pushState("added", "");
    }
    last.current = { isOpen, close, entry: history.state, address: location.href };
  });

  useLayoutEffect(() => {
    function onMove(): void {
      const { isOpen, close, entry, address } = last.current;
      last.current.entry = history.state;
      close();
      if (entry !== "added" || history.state !== "beneath") return;
      // What was chosen meanwhile stays chosen.
      history.replaceState("beneath", "", address);
      if (!isOpen) history.back();
    }
    addEventListener("popstate", onMove);
    return () => removeEventListener("popstate", onMove);
  }, []);
}
