import * as L from "leaflet";
import { createPortal } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Place } from "../api.ts";
import { Button } from "../controls.tsx";
import { nameOf, splitName } from "../format.ts";
import { pointing, useAttention } from "../places/attention.ts";
import { type Box, bringIntoView, layOut, type Placement, type Spot } from "./layout.ts";
import { positionOf } from "./positions.ts";

/** One thing to say of a place. A place that is in both answers, or rated too, gets one pin with several badges. */
export interface Mark {
  place: Place;
  look: "side-a" | "side-b" | "side-found" | "liked" | "unliked" | "saved" | "plain";
  text?: string | number;
  meaning: string;
  colour?: string;
}

export const numbered = (places: Place[], look: Mark["look"], describe: (rank: number) => string): Mark[] =>
  places.map((place, index) => ({ place, look, text: index + 1, meaning: describe(index + 1) }));

interface Pin {
  place: Place;
  position: L.LatLng;
  badges: Mark[];
}

function pinsFor(marks: Mark[], alsoShown: (Place | null)[]): Pin[] {
  const pins = new Map<string, Pin>();
  const plain = alsoShown.flatMap((place): Mark[] => (place ? [{ place, look: "plain", meaning: "" }] : []));
  for (const mark of [...marks, ...plain]) {
    const { place } = mark;
    const position = positionOf(place);
    const pin = pins.get(place.placeId);
    if (pin && mark.look !== "plain") pin.badges.push(mark);
    if (!pin && position) pins.set(place.placeId, { place, position, badges: [mark] });
  }
  return [...pins.values()];
}

/** Labelled pins that keep out of each other's way. Earlier marks get the better spots. */
export function Pins({ map, marks }: { map: L.Map; marks: Mark[] }) {
  const attention = useAttention();
  const [pane] = useState(() => map.createPane("pins"));
  const pins = pinsFor(marks, [attention.opened, attention.pointed]);
  const current = useRef(pins);
  current.current = pins;

  useLayoutEffect(() => {
    pane.classList.add("leaflet-zoom-hide");
    L.DomEvent.disableClickPropagation(pane);
    const rearrange = () => arrange(map, pane, current.current);
    map.on("moveend zoom", rearrange);
    return () => void map.off("moveend zoom", rearrange);
  }, []);
  useLayoutEffect(() => arrange(map, pane, pins));

  return createPortal(
    pins.map(({ place, badges }) => (
      <div key={place.placeId} class="pin" {...pointing(attention, place)}>
        <span class="pin-stem" />
        <Button
          class="pin-head"
          aria-label={[nameOf(place), ...badges.flatMap(({ meaning }) => meaning || [])].join(", ")}
          onClick={() => attention.open(place)}
        >
          {badges.map(({ look, text, colour }) => (
            <span key={look} class={`rank ${look}`} style={{ background: colour }}>
              {text}
            </span>
          ))}
        </Button>
        <span class="pin-label" aria-hidden="true">
          {splitName(place).short}
        </span>
      </div>
    )),
    pane,
  );
}

const sizeOf = ({ offsetWidth, offsetHeight }: HTMLElement) => ({ width: offsetWidth, height: offsetHeight });

function obstaclesOn(container: HTMLElement): Box[] {
  const origin = container.getBoundingClientRect();
  const controls = container.parentElement?.querySelectorAll(
    ".leaflet-control, .handle, .map-tools, .map-note",
  );
  return [...(controls ?? [])].map((control) => {
    const { left, top, width, height } = control.getBoundingClientRect();
    return { left: left - origin.left, top: top - origin.top, width, height };
  });
}

function arrange(map: L.Map, pane: HTMLElement, pins: Pin[]): void {
  const view = sizeOf(map.getContainer());
  const parts = [...pane.children].map((root) => [root, ...root.children] as HTMLElement[]);
  // The map can move between a render and its arrival in the page.
  if (parts.length !== pins.length) return;
  const spots = pins.map(({ position }) => map.latLngToContainerPoint(position));
  const shown = bringIntoView(spots, view);
  const anchors = parts.map(([, , head, label], index) => ({
    ...shown[index],
    pin: sizeOf(head),
    label: sizeOf(label),
  }));
  const placements = layOut(anchors, view, obstaclesOn(map.getContainer()));
  for (const [index, [root, stem]] of parts.entries()) {
    const { x, y } = map.latLngToLayerPoint(pins[index].position);
    root.style.left = `${x}px`;
    root.style.top = `${y}px`;
    stem.toggleAttribute("data-arrow", shown[index] !== spots[index]);
    move(parts[index], spots[index], placements[index]);
  }
}

/** The stem joins a head that had to make way to its true position, or points to one that is out of view. */
function move(
  [root, stem, head, label]: HTMLElement[],
  spot: Spot,
  { pin, label: labelBox }: Placement,
): void {
  const offset = ({ left, top }: Box) => `${Math.round(left - spot.x)}px ${Math.round(top - spot.y)}px`;
  const across = pin.left + pin.width / 2 - spot.x;
  const down = pin.top + pin.height / 2 - spot.y;
  head.style.translate = offset(pin);
  stem.style.translate = `${across}px ${down}px`;
  stem.style.rotate = `${Math.atan2(-down, -across)}rad`;
  stem.style.setProperty("--length", `${Math.hypot(across, down)}px`);
  // A label with no room still shows while its place is highlighted.
  label.style.translate = offset(labelBox ?? { ...pin, left: pin.left + pin.width });
  root.toggleAttribute("data-crowded", labelBox === null);
}
