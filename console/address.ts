/** The page, the filters, the methods and the trip live in the address, as `#explore?kind=cafe`, so a reload or a link keeps them. */
import { useEffect, useRef, useState } from "preact/hooks";
import type { Meal, Point, RecommendationRequest } from "./api.ts";

const METHOD_OPTIONS = ["method", "similarity", "order", "strategy", "level", "k", "preferences"] as const;
export type MethodChoice = Pick<RecommendationRequest, (typeof METHOD_OPTIONS)[number]>;

export interface Circle extends Point {
  radiusMeters: number;
}

export interface PlannedStop {
  /** From 0. */
  day: number;
  placeId: string;
  minutes?: number;
  /** Null for no meal. Unless it is given, the planner decides. */
  meal?: Meal | null;
  /** A booking, as `19:30`. */
  at?: string;
}

/** Those that stand in the address as they are. Each is empty unless it was chosen. */
const TEXTS = [
  ...(["q", "kind", "category", "open", "hours", "novelty"] as const),
  ...(["children", "wheelchair", "diet", "maxPrice"] as const),
  ...(["date", "days", "from", "until", "travel", "pace", "end", "edited", "fill"] as const),
];

/** The service checks the values, and says which one it refuses. */
export interface Question extends Record<(typeof TEXTS)[number], string> {
  circle: Circle | null;
  /** Conditions on attributes, as they are typed: `yes, only` or `<=2`. */
  where: [attribute: string, condition: string][];
  method: MethodChoice;
  /** The method that stands beside the first. */
  compare: MethodChoice | null;
  /** The parts of the wish `q` that the reader has removed. */
  dropped: string[];
  /** Where each day of the trip starts. */
  start: Point | null;
  /** In order. */
  plan: PlannedStop[];
  /** The ids of the places that the trip must have, and of those that it must not. */
  added: string[];
  skipped: string[];
}

export const NO_FILTERS: Partial<Question> = {
  kind: "",
  category: "",
  open: "",
  hours: "",
  circle: null,
  where: [],
};

/** Whether "open" means now, and not at a chosen time. */
export const isAboutNow = ({ open }: Question): boolean => open === "" || open === "now";

function readMethod(parameters: URLSearchParams, prefix: string): MethodChoice | null {
  const entries = METHOD_OPTIONS.flatMap((name) => {
    const text = parameters.get(prefix + name);
    return text ? [[name, /^\d+$/.test(text) ? Number(text) : text]] : [];
  });
  return parameters.get(`${prefix}method`) ? Object.fromEntries(entries) : null;
}

function readPoint(text: string | null): Point | null {
  const [lat, lon] = (text ?? "").split(",").map(Number);
  return Math.abs(lat) <= 90 && Math.abs(lon) <= 180 ? { lat, lon } : null;
}

function readCircle(text: string | null): Circle | null {
  const centre = readPoint(text);
  const radiusMeters = Number(text?.split(",")[2]);
  return centre && radiusMeters > 0 && radiusMeters <= 2e7 ? { ...centre, radiusMeters } : null;
}

/** The day, the minutes, the meal, the booking and the id, as in `1,90,dinner,19:30,mourga`. */
const STOP = /^([1-9]\d?),([1-9]\d*|),(breakfast|lunch|dinner|any|),(\d\d:\d\d|),(.+)$/s;

const writeStop = ({ day, minutes, meal = "any" as Meal, at, placeId }: PlannedStop) => [
  day + 1,
  minutes,
  meal,
  at,
  placeId,
];

function readPlan(texts: string[]): PlannedStop[] {
  const stops = texts.flatMap((text): [string, PlannedStop][] => {
    const [, day, minutes, meal, at, placeId] = STOP.exec(text) ?? [];
    const stop = {
      day: Number(day) - 1,
      placeId,
      minutes: Number(minutes) || undefined,
      meal: meal === "any" ? undefined : (meal as Meal) || null,
      at: at || undefined,
    };
    return placeId ? [[placeId, stop]] : [];
  });
  return [...new Map(stops).values()].sort((a, b) => a.day - b.day);
}

const WHERE = "where.";

export function readLink(hash: string): { page: string; question: Question } {
  const [, page, query] = /^#?([^?]*)\??(.*)$/s.exec(hash) ?? [];
  const parameters = new URLSearchParams(query);
  const texts = Object.fromEntries(TEXTS.map((name) => [name, parameters.get(name) ?? ""]));
  const question: Question = {
    ...(texts as Pick<Question, (typeof TEXTS)[number]>),
    open: /^(\d{4}-\d\d-\d\dT\d\d:\d\d)?$/.test(texts.open) ? texts.open : "now",
    circle: readCircle(parameters.get("near")),
    where: [...parameters].flatMap(([name, text]) =>
      name.startsWith(WHERE) ? [[name.slice(WHERE.length), text]] : [],
    ),
    method: readMethod(parameters, "") ?? { method: "auto" },
    compare: readMethod(parameters, "b."),
    dropped: parameters.getAll("drop"),
    start: readPoint(parameters.get("start")),
    plan: readPlan(parameters.getAll("stop")),
    added: parameters.getAll("add"),
    skipped: parameters.getAll("skip"),
  };
  return { page, question };
}

export function linkTo(page: string, question: Question): string {
  const { circle, where, method, compare, dropped, start, plan, added, skipped, ...texts } = question;
  const entries = [
    ...Object.entries(texts),
    ["near", circle && [circle.lat, circle.lon, circle.radiusMeters]],
    ...where.map(([name, text]) => [WHERE + name, text]),
    ...Object.entries(method.method === "auto" ? {} : method),
    ...Object.entries(compare ?? {}).map(([name, value]) => [`b.${name}`, value]),
    ...dropped.map((part) => ["drop", part]),
    ["start", start && [start.lat, start.lon]],
    ...plan.map((stop) => ["stop", writeStop(stop)]),
    ...added.map((id) => ["add", id]),
    ...skipped.map((id) => ["skip", id]),
  ];
  const given = entries.filter(([, value]) => (value ?? "") !== "").map((entry) => entry.map(String));
  const query = String(new URLSearchParams(given)).replaceAll("%2C", ",").replaceAll("%3A", ":");
  return `#${page}${query && `?${query}`}`;
}

export interface Address {
  page: string;
  question: Question;
  /** With `push`, the browser's Back undoes the change. */
  ask(changes: Partial<Question>, entry?: "push"): void;
}

const EXPLORE_ONLY = ["q", "dropped", "kind", "open", "hours", "method", "compare"];

export function useAddress(): Address {
  const [link, setLink] = useState(() => readLink(location.hash));
  const latest = useRef(link);
  latest.current = link;

  useEffect(() => addEventListener("hashchange", () => setLink(readLink(location.hash))), []);

  function ask(changes: Partial<Question>, entry?: "push"): void {
    const { page, question: before } = latest.current;
    // Until the reader has edited a plan, whatever shapes the trip plans it again.
    const isReplanned = !before.edited && Object.keys(changes).some((name) => !EXPLORE_ONLY.includes(name));
    const question = { ...before, ...(isReplanned && !changes.edited && { plan: [] }), ...changes };
    latest.current = { page, question };
    setLink(latest.current);
    const address = linkTo(page || "explore", question);
    if (entry) history.pushState(null, "", address);
    else history.replaceState(history.state, "", address);
  }
  return { ...link, ask };
}
