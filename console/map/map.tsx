import * as L from "leaflet";
import { createContext } from "preact";
import { useContext, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Circle } from "../address.ts";
import type { Point, Settings } from "../api.ts";
import { Button, Notice, type Parent } from "../controls.tsx";
import { useAttention } from "../places/attention.ts";
import { useWhenChanged } from "../requests.ts";
import { useSession } from "../session.tsx";
import { type Mark, Pins } from "./pins.tsx";
import { pointAt, positionOf, positionsOf, withoutStrays } from "./positions.ts";

/** Under https://operations.osmfoundation.org/policies/tiles/: credit on show, a referrer, no prefetching. */
const OSM_TILES = "https://tile.openstreetmap.org/{z}/{x}/{y}.png";
const OSM_CREDIT =
  '© <a href="https://www.openstreetmap.org/copyright" target="_blank" rel="noopener">OpenStreetMap</a> contributors';
const ZOOM = { min: 2, first: 14, closestFraming: 17, max: 19 };
const MARGIN_PIXELS = 56;
const LABEL_PIXELS = 170;

const MapContext = createContext<L.Map | null>(null);

export function useMap(): L.Map {
  const map = useContext(MapContext);
  if (!map) throw new Error("A layer must be inside a map.");
  return map;
}

export interface MapProps extends Parent {
  marks: Mark[];
  /** What to keep in view. A circle comes before the places, of which far ones are let go unless `isWhole`. */
  subject: { places: Parameters<typeof positionsOf>[0]; circle?: Circle | null; isWhole?: boolean };
  /** A click that neither hit a place nor closed a card. */
  onClick?(point: Point): void;
  /** Buttons for the map's corner. */
  tools?(middle: () => Point): Parent["children"];
}

/** The children are its layers. */
export function CityMap(props: MapProps) {
  const { centre } = useSession();
  const [first] = positionsOf(props.subject.places);
  const start = centre ?? (first && pointAt(first));
  if (start) return <OpenMap {...props} start={start} />;
  return (
    <div class="no-map">
      <Notice>These places have no coordinates, so there is no map.</Notice>
    </div>
  );
}

function OpenMap({ start, marks, subject, onClick, tools, children }: MapProps & { start: Point }) {
  const { settings } = useSession();
  const attention = useAttention();
  const container = useRef<HTMLDivElement>(null);
  const [map, setMap] = useState<L.Map>();
  const [hasTiles, setHasTiles] = useState<boolean>();
  const recentre = useFraming(map, subject);

  useLayoutEffect(() => {
    if (!container.current) return;
    const opened = openMap(container.current, start);
    streetsFor(settings)
      ?.on("tileload", () => setHasTiles(true))
      .on("tileerror", () => setHasTiles((had) => had ?? false))
      .addTo(opened);
    setMap(opened);
    return () => {
      // Leaflet ends a zoom on a timer, which must still find the map.
      setTimeout(() => opened.remove(), 500);
    };
  }, []);

  useLayoutEffect(() => {
    const click = ({ latlng }: L.LeafletMouseEvent) =>
      attention.opened ? attention.open(null) : onClick?.(pointAt(latlng));
    map?.on("click", click);
    return () => void map?.off("click", click);
  });

  useWhenChanged(() => {
    const position = attention.opened && positionOf(attention.opened);
    if (position && map) reveal(map, position);
  }, [attention.opened?.placeId]);

  return (
    <section class="map" aria-label="Map">
      <div class="map-tools">
        {recentre && <Button onClick={recentre}>Recentre</Button>}
        {map && tools?.(() => pointAt(map.getCenter()))}
      </div>
      <div ref={container} />
      {hasTiles === false && <p class="map-note">No street tiles. North is up.</p>}
      {map && (
        <MapContext.Provider value={map}>
          {children}
          <Pins map={map} marks={marks} />
        </MapContext.Provider>
      )}
    </section>
  );
}

/** Brings a position into view, and out from under a card that lies over the map's right side. */
function reveal(map: L.Map, position: L.LatLng): void {
  const view = map.getContainer().getBoundingClientRect();
  const card = document.querySelector(".place-card")?.getBoundingClientRect();
  const isOver = card && card.left > view.left + 3 * MARGIN_PIXELS && card.left < view.right;
  const covered = isOver ? view.right - card.left + Math.min(LABEL_PIXELS, (card.left - view.left) / 3) : 0;
  const margin = MARGIN_PIXELS / 4;
  map.panInside(position, {
    paddingTopLeft: [margin, margin],
    paddingBottomRight: [covered + 2 * margin, margin],
    animate: false,
  });
}

function openMap(container: HTMLElement, { lat, lon }: Point): L.Map {
  const map = L.map(container, {
    center: [lat, lon],
    zoom: ZOOM.first,
    minZoom: ZOOM.min,
    maxZoom: ZOOM.max,
    zoomSnap: 0.25,
    trackResize: false,
    // On a phone, one finger must scroll the page past the map. Two still move it.
    dragging: !L.Browser.mobile,
  });
  map.attributionControl.setPrefix("Leaflet");
  // The grid keeps a sense of movement and distance when no tile loads.
  L.gridLayer({ className: "grid-lines", tileSize: 64, maxZoom: ZOOM.max }).addTo(map);
  L.control.scale({ imperial: false }).addTo(map);
  return map;
}

function streetsFor({ tileUrl, tileCredit }: Settings): L.TileLayer | null {
  if (tileUrl === "none") return null;
  // Leaflet reads a credit as HTML.
  const credit =
    tileCredit && Object.assign(document.createElement("span"), { textContent: tileCredit }).outerHTML;
  return L.tileLayer(tileUrl ?? OSM_TILES, {
    className: "streets",
    attribution: credit || OSM_CREDIT,
    maxZoom: ZOOM.max,
    referrerPolicy: "strict-origin",
    updateWhenIdle: true,
    updateWhenZooming: false,
  });
}

/**
 * Keeps the subject in view. Once the user has moved the map, it stays put unless it would show none of it.
 * It gives the way back, where the map has been moved.
 */
function useFraming(map: L.Map | undefined, subject: MapProps["subject"]): (() => void) | null {
  const [isMoved, setMoved] = useState(false);
  const state = useRef({ subject, isFollowing: true, isFraming: false, radiusMeters: 0 }).current;
  state.subject = subject;

  function frame(): void {
    const { circle, places, isWhole } = state.subject;
    const crowd = isWhole ? positionsOf(places) : withoutStrays(positionsOf(places));
    if (!map || (!circle && crowd.length === 0)) return;
    const bounds = circle
      ? L.latLng(circle.lat, circle.lon).toBounds(2 * circle.radiusMeters)
      : L.latLngBounds(crowd);
    const margin = Math.min(MARGIN_PIXELS, map.getSize().x / 10);
    state.isFraming = true;
    map.fitBounds(bounds, { padding: [margin, margin], maxZoom: ZOOM.closestFraming, animate: false });
    state.isFraming = false;
    state.isFollowing = true;
    setMoved(false);
  }

  useLayoutEffect(() => {
    if (!map) return;
    function moved(): void {
      state.isFollowing &&= state.isFraming;
      setMoved(!state.isFollowing);
    }
    // Not at every move: one that makes way for a card isn't the user's.
    map.on("dragstart zoomstart", moved);
    map.on("keydown", ({ originalEvent }) => originalEvent.key.startsWith("Arrow") && moved());
    const observer = new ResizeObserver(() => {
      map.invalidateSize();
      if (state.isFollowing) frame();
    });
    observer.observe(map.getContainer());
    // A page is laid out for paper with no chance to react, so the map takes its printed size beforehand.
    function onPrint({ type }: Event): void {
      map?.getContainer().classList.toggle("printed", type === "beforeprint");
      map?.invalidateSize();
      frame();
    }
    const ending = new AbortController();
    for (const type of ["beforeprint", "afterprint"])
      addEventListener(type, onPrint, { signal: ending.signal });
    return () => {
      observer.disconnect();
      ending.abort();
    };
  }, [map]);

  const { circle, places } = subject;
  useWhenChanged(() => {
    if (!map) return;
    const view = map.getBounds();
    const isResized = (circle?.radiusMeters ?? 0) !== state.radiusMeters;
    state.radiusMeters = circle?.radiusMeters ?? 0;
    // Recentring at each step would make a moved circle seem to stand still.
    const isKept = circle
      ? !isResized && view.contains([circle.lat, circle.lon])
      : !state.isFollowing && positionsOf(places).some((position) => view.contains(position));
    if (!isKept) frame();
  }, [map === undefined, circle, positionsOf(places)]);
  return isMoved ? frame : null;
}
