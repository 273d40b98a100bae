import * as L from "leaflet";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Circle } from "../address.ts";
import type { Place, Point, Recommendation } from "../api.ts";
import { nameOf } from "../format.ts";
import { useAttention } from "../places/attention.ts";
import { filtersOf } from "../request-fields.ts";
import { useAnswer, useWhenChanged } from "../requests.ts";
import { useSession } from "../session.tsx";
import { useMap } from "./map.tsx";
import { boxOf, pointAt, positionOf, positionsOf } from "./positions.ts";

/** Draws Leaflet's own layers, and draws them anew whenever `inputs` change as JSON. */
function useLayers(draw: () => L.Layer[], inputs: unknown[]): void {
  const map = useMap();
  useLayoutEffect(() => {
    const group = L.layerGroup(draw()).addTo(map);
    return () => void group.remove();
  }, [JSON.stringify(inputs)]);
}

const PAUSE_MS = 200;
const DOTS = 100;

/** Dots for the best-known places in view. They open a card, and give the city its shape without tiles. */
export function Backdrop() {
  const map = useMap();
  const session = useSession();
  const { open } = useAttention();
  const [bbox, setBox] = useState(() => boxOf(map.getBounds()));
  const query = { ...filtersOf(session.question), near: undefined, attributes: [], bbox, limit: DOTS };
  // The lists report a service that fails.
  const places = useAnswer(() => session.client.searchPlaces(query), [query], PAUSE_MS).answer?.items ?? [];

  function dotFor(place: Place): L.Layer[] {
    const position = positionOf(place);
    if (!position) return [];
    const className = `dot ${session.kinds.find(({ kind }) => kind === place.kind)?.group ?? ""}`;
    const dot = L.circleMarker(position, { radius: 3.5, className, bubblingMouseEvents: false });
    // A title shows on hover, as a tooltip would, and keeps a hundred dots out of the tab order.
    const title = Object.assign(L.SVG.create("title"), { textContent: nameOf(place) });
    return [dot.on("click", () => open(place)).on("add", () => dot.getElement()?.append(title))];
  }

  useLayoutEffect(() => void map.on("moveend", () => setBox(boxOf(map.getBounds()))), []);
  useLayers(() => places.flatMap(dotFor), [places.map(({ placeId }) => placeId)]);
  return null;
}

export function Line({
  through,
  look,
  colour,
}: {
  through: Pick<Place, "lat" | "lon">[];
  look: string;
  colour?: string;
}) {
  const positions = positionsOf(through);
  const style = { className: look, color: colour, interactive: false };
  useLayers(() => [L.polyline(positions, style)], [positions, style]);
  return null;
}

/** For the one of these that the reader is looking at. */
export function ReasonLines({ items }: { items: Recommendation[] }) {
  const { pointed, opened } = useAttention();
  const item = items.find(({ placeId }) => placeId === (pointed ?? opened)?.placeId);
  return item && <LinesTo key={item.placeId} item={item} />;
}

/** Joins a recommendation to the places that are its reasons. A stored user's places are known only to the city. */
function LinesTo({ item }: { item: Recommendation }) {
  const { client, taste } = useSession();
  const locate = (id: string) =>
    taste.ratings.find(({ place }) => place.placeId === id)?.place ?? client.getPlace(id);
  const ids = item.because.flatMap(({ placeId }) => placeId ?? []);
  const { answer: places = [] } = useAnswer(() => Promise.all(ids.map(locate)), [ids]);
  const look = item.because[0]?.contribution > 0 ? "reason-line" : "reason-line against";
  const ends = positionsOf(places);
  useLayers(
    () => ends.map((end) => L.circleMarker(end, { radius: 4, className: "reason-end", interactive: false })),
    [ends],
  );
  return places.map((place) => <Line key={place.placeId} through={[place, item]} look={look} />);
}

const KEY_STEP_PIXELS = 20;
const DIRECTIONS = new Map([
  ["ArrowLeft", L.point(-1, 0)],
  ["ArrowRight", L.point(1, 0)],
  ["ArrowUp", L.point(0, -1)],
  ["ArrowDown", L.point(0, 1)],
]);

interface HandleProps {
  name: string;
  look: string;
  at: Point;
  onMove(point: Point): void;
}

/** A point that moves by dragging, or under the arrow keys. */
export function Handle({ name, look, at, onMove }: HandleProps) {
  const map = useMap();
  const report = useRef(onMove);
  report.current = onMove;
  const [marker] = useState(() => {
    const icon = L.divIcon({ className: `handle ${look}`, iconSize: [24, 24] });
    const title = `${name}: drag it, or use the arrow keys`;
    const handle = L.marker([at.lat, at.lon], { icon, title, draggable: true });
    handle.on("dragend", () => report.current(pointAt(handle.getLatLng())));
    return handle.on("keydown", ({ originalEvent }) => {
      const step = DIRECTIONS.get(originalEvent.key)?.multiplyBy(KEY_STEP_PIXELS);
      if (!step) return;
      L.DomEvent.stop(originalEvent);
      report.current(pointAt(map.unproject(map.project(handle.getLatLng()).add(step))));
    });
  });
  useLayers(() => [marker], []);
  useWhenChanged(() => marker.setLatLng([at.lat, at.lon]), [at]);
  return null;
}

export function Outline({ circle, isAvoided }: { circle: Circle; isAvoided?: boolean }) {
  const className = isAvoided ? "circle-outline avoided" : "circle-outline";
  const style = { radius: circle.radiusMeters, interactive: false, className };
  useLayers(() => [L.circle([circle.lat, circle.lon], style)], [circle]);
  return null;
}

export function CircleFilter({ circle }: { circle: Circle }) {
  const { ask } = useSession();
  const move = (point: Point) => ask({ circle: { ...circle, ...point } });
  return (
    <>
      <Outline circle={circle} />
      <Handle name="Centre of the circle" look="circle-handle" at={circle} onMove={move} />
    </>
  );
}
