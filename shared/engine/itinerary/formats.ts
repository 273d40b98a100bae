/** An itinerary for maps, navigators and calendars. */
import { hash } from "node:crypto";
import type { Itinerary, ItineraryStop } from "./plan.ts";
import type { Point } from "./travel.ts";

const titleOf = ({ name, placeId }: ItineraryStop): string => name ?? placeId;
const inUtc = (time: string): string => new Date(time).toISOString().replace(".000", "");

function describeStop({ meal, travelMinutes, hoursAssumed }: ItineraryStop, { travel }: Itinerary): string {
  const way = { walk: "on foot", bike: "by bike", drive: "by car" }[travel];
  return [
    meal && `For ${meal}.`,
    `About ${travelMinutes} min ${way} from the place before, estimated from distance.`,
    hoursAssumed && "Opening hours are unknown, so the usual ones are assumed.",
  ]
    .filter(Boolean)
    .join(" ");
}

/** RFC 7946: a point for each stop, then the route as straight lines. */
function toGeoJson({ stops, ...plan }: Itinerary): string {
  const position = ({ lat, lon }: Point) => [lon, lat];
  const feature = (type: string, coordinates: unknown, properties: object) => ({
    type: "Feature",
    geometry: { type, coordinates },
    properties,
  });
  const line = [plan.start, ...stops, ...(plan.end ? [plan.end] : [])].map(position);
  const features = stops.map((stop, index) =>
    feature("Point", position(stop), { order: index + 1, ...stop }),
  );
  if (line.length > 1) features.push(feature("LineString", line, { travel: plan.travel }));
  return JSON.stringify({ type: "FeatureCollection", features, ...plan });
}

/** XML 1.0 can't hold control characters, even escaped. */
const xmlText = (text: string): string =>
  text.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, " ").replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** GPX 1.1: the stops as waypoints, and a route through them. */
function toGpx(plan: Itinerary): string {
  const { start, stops, end } = plan;
  const point = (tag: string, { lat, lon }: Point, time: string, name: string, description?: string) =>
    `<${tag} lat="${lat.toFixed(7)}" lon="${lon.toFixed(7)}"><time>${inUtc(time)}</time><name>${xmlText(name)}</name>` +
    `${description ? `<desc>${xmlText(description)}</desc>` : ""}</${tag}>`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<gpx version="1.1" creator="Placewise" xmlns="http://www.topografix.com/GPX/1/1">',
    `<metadata><desc>${xmlText(plan.notes.join(" "))}</desc></metadata>`,
    ...stops.map((stop) => point("wpt", stop, stop.arrive, titleOf(stop), describeStop(stop, plan))),
    `<rte><name>${start.leave.slice(0, 10)}</name>`,
    point("rtept", start, start.leave, start.name ?? "Start"),
    ...stops.map((stop) => point("rtept", stop, stop.arrive, titleOf(stop))),
    ...(end ? [point("rtept", end, end.arrive, end.name ?? "End")] : []),
    "</rte>",
    "</gpx>\n",
  ].join("\n");
}

const calendarText = (text: string): string =>
  text
    .replace(/[\\;,]/g, "\\$&")
    .replace(/\r\n|[\r\n\u2028\u2029]/g, "\\n")
    .replace(/\p{Cc}/gu, " ");

const LINE_BYTES = 75;

function folded(line: string): string {
  let text = "";
  let bytes = 0;
  for (const character of line) {
    const size = Buffer.byteLength(character);
    if (bytes + size > LINE_BYTES) [text, bytes] = [`${text}\r\n `, 1];
    text += character;
    bytes += size;
  }
  return `${text}\r\n`;
}

/** Revisions are numbered in seconds since this time, which keeps them within iCalendar's 32 bits until 2088. */
const FIRST_REVISION = Date.UTC(2020, 0);

/**
 * RFC 5545: an event for each stop. A calendar replaces an event that has the same UID by the one with the higher
 * SEQUENCE, or else the later DTSTAMP (RFC 5546, 2.1.5). So the UID follows from the place and the date, and the other
 * two from `now`, the time at which the plan is made, in milliseconds since 1970.
 */
function toCalendar(plan: Itinerary, now: number): string {
  const stamp = (time: string | number) => new Date(time).toISOString().replace(/[-:]|\.\d+/g, "");
  const events = plan.stops.flatMap((stop) => {
    const { address } = stop.attributes;
    return [
      "BEGIN:VEVENT",
      `UID:${hash("sha256", `${stop.arrive.slice(0, 10)} ${stop.placeId}`).slice(0, 32)}@placewise`,
      `DTSTAMP:${stamp(now)}`,
      `SEQUENCE:${Math.max(0, Math.floor((now - FIRST_REVISION) / 1_000))}`,
      `DTSTART:${stamp(stop.arrive)}`,
      `DTEND:${stamp(stop.leave)}`,
      `SUMMARY:${calendarText(titleOf(stop))}`,
      `LOCATION:${calendarText(typeof address === "string" ? address : titleOf(stop))}`,
      `GEO:${stop.lat.toFixed(6)};${stop.lon.toFixed(6)}`,
      `DESCRIPTION:${calendarText(describeStop(stop, plan))}`,
      "END:VEVENT",
    ];
  });
  const head = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Placewise//Itinerary//EN"];
  return [...head, ...events, "END:VCALENDAR"].map(folded).join("");
}

export const ITINERARY_FORMATS = {
  geojson: { mediaType: "application/geo+json", write: toGeoJson },
  gpx: { mediaType: "application/gpx+xml", write: toGpx },
  ics: { mediaType: "text/calendar", write: toCalendar },
};
export type ItineraryFormat = keyof typeof ITINERARY_FORMATS;
