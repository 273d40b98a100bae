/** A day or a trip for maps, navigators and calendars. */
import { hash } from "node:crypto";
import type { Itinerary, ItineraryStop, PlannedDay, PlannedTrip } from "./query.ts";
import { type Point, type Position, TRAVEL_WORDS } from "./travel.ts";

type Plan = Itinerary | PlannedTrip;

const daysOf = (plan: Plan): PlannedDay[] => ("days" in plan ? plan.days : [plan]);
const titleOf = ({ name, placeId }: ItineraryStop): string => name ?? placeId;
const inUtc = (time: string): string => new Date(time).toISOString().replace(".000", "");
const positionOf = ({ lat, lon }: Point): Position => [lon, lat];

function describeStop({ meal, at, travel, travelMinutes, path, hoursAssumed }: ItineraryStop): string {
  return [
    meal && `For ${meal}.`,
    at && "Booked.",
    `About ${travelMinutes} min ${TRAVEL_WORDS[travel]} from the place before${path ? "" : ", estimated from distance"}.`,
    hoursAssumed && !at && "Opening hours are unknown, so the usual ones are assumed.",
  ]
    .filter(Boolean)
    .join(" ");
}

const arrivalsOf = ({ stops, end }: PlannedDay) => [...stops, ...(end ? [end] : [])];

/** Along the streets where a router gave them, and otherwise straight. */
const lineOf = (day: PlannedDay): Position[] => [
  positionOf(day.start),
  ...arrivalsOf(day).flatMap((arrival) => [...(arrival.path ?? []), positionOf(arrival)]),
];

/** RFC 7946: for each day a point for each stop, then a line through them. The plan's other fields stand beside `features`. */
function toGeoJson(plan: Plan): string {
  const feature = (type: string, coordinates: unknown, properties: object) => ({
    type: "Feature",
    geometry: { type, coordinates },
    properties,
  });
  const features = daysOf(plan).flatMap((planned, index) => {
    const day = index + 1;
    const line = lineOf(planned);
    return [
      ...planned.stops.map(({ path, ...stop }, before) =>
        feature("Point", positionOf(stop), { day, order: before + 1, ...stop }),
      ),
      ...(line.length > 1 ? [feature("LineString", line, { day, travel: planned.travel })] : []),
    ];
  });
  const rest =
    "days" in plan
      ? { ...plan, days: plan.days.map(({ stops, ...day }) => day) }
      : { ...plan, stops: undefined };
  return JSON.stringify({ type: "FeatureCollection", features, ...rest });
}

/** XML 1.0 can't hold control characters, even escaped. */
const xmlText = (text: string): string =>
  text.replace(/[\p{Cc}\p{Cs}\uFFFE\uFFFF]/gu, " ").replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** GPX 1.1: the stops as waypoints, a route through each day's, and a track where a router gave the streets. */
function toGpx(plan: Plan): string {
  const days = daysOf(plan);
  const at = ([lon, lat]: Position) => `lat="${lat.toFixed(7)}" lon="${lon.toFixed(7)}"`;
  const point = (tag: string, where: Point, time: string, name: string, description?: string) =>
    `<${tag} ${at(positionOf(where))}><time>${inUtc(time)}</time><name>${xmlText(name)}</name>` +
    `${description ? `<desc>${xmlText(description)}</desc>` : ""}</${tag}>`;
  const nameOf = ({ start }: PlannedDay) => `<name>${start.leave.slice(0, 10)}</name>`;
  const routeOf = (day: PlannedDay) => [
    `<rte>${nameOf(day)}`,
    point("rtept", day.start, day.start.leave, day.start.name ?? "Start"),
    ...day.stops.map((stop) => point("rtept", stop, stop.arrive, titleOf(stop))),
    ...(day.end ? [point("rtept", day.end, day.end.arrive, day.end.name ?? "End")] : []),
    "</rte>",
  ];
  const trackOf = (day: PlannedDay) => [
    `<trk>${nameOf(day)}<trkseg>`,
    ...lineOf(day).map((position) => `<trkpt ${at(position)}/>`),
    "</trkseg></trk>",
  ];
  const notes = new Set([...days, plan].flatMap(({ notes }) => notes));
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<gpx version="1.1" creator="Placewise" xmlns="http://www.topografix.com/GPX/1/1">',
    `<metadata><desc>${xmlText([...notes].join(" "))}</desc></metadata>`,
    ...days
      .flatMap(({ stops }) => stops)
      .map((stop) => point("wpt", stop, stop.arrive, titleOf(stop), describeStop(stop))),
    ...days.flatMap(routeOf),
    ...days.filter((day) => arrivalsOf(day).some(({ path }) => path)).flatMap(trackOf),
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
function toCalendar(plan: Plan, now: number): string {
  const stamp = (time: string | number) => new Date(time).toISOString().replace(/[-:]|\.\d+/g, "");
  const keys = new Set<string>();
  const events = daysOf(plan)
    .flatMap(({ stops }) => stops)
    .flatMap((stop) => {
      let key = `${stop.arrive.slice(0, 10)} ${stop.placeId}`;
      while (keys.has(key)) key += " again";
      keys.add(key);
      const { address } = stop.attributes;
      return [
        "BEGIN:VEVENT",
        `UID:${hash("sha256", key).slice(0, 32)}@placewise`,
        `DTSTAMP:${stamp(now)}`,
        `SEQUENCE:${Math.max(0, Math.floor((now - FIRST_REVISION) / 1_000))}`,
        `DTSTART:${stamp(stop.arrive)}`,
        `DTEND:${stamp(stop.leave)}`,
        `SUMMARY:${calendarText(titleOf(stop))}`,
        `LOCATION:${calendarText(typeof address === "string" ? address : titleOf(stop))}`,
        `GEO:${stop.lat.toFixed(6)};${stop.lon.toFixed(6)}`,
        `DESCRIPTION:${calendarText(describeStop(stop))}`,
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
