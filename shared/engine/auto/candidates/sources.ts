import { positionOf, squareMetersBetween } from "../../../math/geography.ts";
import type { LinkName, Mixture } from "../../model/auto-index.ts";
import { LIMITS } from "../parameters.ts";
import type { Request } from "../request.ts";
import { addLinks, addPlace, type Column } from "./accumulator.ts";
import { placePositions } from "./content-links.ts";
import { addFriends, addNeighbours } from "./votes.ts";

/** A way to find places for a request. What it adds is scaled to sum to 1, so only the proportions matter. */
export interface CandidateSource {
  /** Its weight in each task's mixture where nothing is fitted, and where a fit starts. With 0, it is never asked. */
  general: number;
  next: number;
  collect(request: Request, column: Column, mostLinks: number): void;
  /** Set where it follows these links from each liked place, which can then be given as a reason. */
  links?: LinkName;
}

/** Which of the model's two predictors is meant. */
export type PredictionTask = "general" | "next";

const NEARBY_SQUARE_METERS = 60 ** 2;

const following = (links: LinkName) => ({
  links,
  collect({ likes, signals }: Request, column: Column, mostLinks: number): void {
    for (const { place, weight } of likes) addLinks(column, signals.links[links], place, weight, mostLinks);
  },
});

export const SOURCES = {
  covisits: { general: 0.3, next: 0.1, ...following("covisits") },
  lists: { general: 0.25, next: 0.1, ...following("lists") },
  ownedLists: { general: 0.1, next: 0.02, ...following("ownedLists") },
  distance: { general: 0.1, next: 0.02, ...following("distance") },
  categories: { general: 0.1, next: 0.05, ...following("categories") },
  neighbours: {
    general: 0.05,
    next: 0,
    collect: (request, column) => request.isShortProfile || addNeighbours(request, column),
  },
  friends: { general: 0.05, next: 0.02, collect: addFriends },
  sequence: { general: 0, next: 0.02, ...following("sequence") },
  nearby: { general: 0, next: 0.3, collect: addNearby },
  transitions: {
    general: 0,
    next: 0.1,
    collect({ signals, context }, column) {
      if (context && context.place >= 0) addLinks(column, signals.links.transitions, context.place, 1);
    },
  },
  returns: { general: 0, next: 0.2, collect: addReturns },
} satisfies Record<string, CandidateSource>;

export type SourceName = keyof typeof SOURCES;
export const SOURCE_NAMES = Object.keys(SOURCES) as SourceName[];

/** What a mixture weighs: the sources, then popularity, which gives every place a share whatever the request. */
export const SIGNAL_NAMES = [...SOURCE_NAMES, "popularity"] as const;
export type SignalName = (typeof SIGNAL_NAMES)[number];
export const POPULARITY = SOURCE_NAMES.length;

export const mixtureOf = (weightOf: (signal: SignalName, index: number) => number): Mixture =>
  Object.fromEntries(SIGNAL_NAMES.map((signal, index) => [signal, weightOf(signal, index)]));

export const defaultMixture = (task: PredictionTask): Mixture =>
  mixtureOf((signal) => (signal === "popularity" ? 0.08 : SOURCES[signal][task]));

/** From 0 to 1: how well other users' places predict in this city, beside popularity. */
export const covisitTrust = ({ covisits, neighbours, popularity }: Mixture): number =>
  Math.min(1, (covisits + neighbours) / popularity);

/** Whether they predict well enough to pay for every link, more candidates and the features of the graph. */
export const isGraphWorthwhile = (mixture: Mixture): boolean => covisitTrust(mixture) >= LIMITS.trustForGraph;

/** A gravity model around the user's position, over the nearest places and the most popular. */
function addNearby({ city, signals, context }: Request, column: Column): void {
  if (!context || context.nearest.length === 0) return;
  const { popularity, byPopularity } = signals;
  const positions = placePositions(city.places);
  const here = positionOf(context.lat, context.lon);
  const pullOf = (place: number): number =>
    popularity[place] / (NEARBY_SQUARE_METERS + squareMetersBetween(here, 0, positions, place));
  // A place's popularity differs far more than its appeal to someone who stands beside it.
  const add = (place: number): void => addPlace(column, place, pullOf(place) / Math.cbrt(popularity[place]));

  const { nearest } = context;
  const edge = squareMetersBetween(here, 0, positions, nearest[nearest.length - 1]);
  let weakest = Infinity;
  for (const place of nearest) {
    add(place);
    weakest = Math.min(weakest, pullOf(place));
  }
  for (let rank = 0; rank < Math.min(LIMITS.popularNearby, byPopularity.length); rank++) {
    const place = byPopularity[rank];
    if (pullOf(place) > weakest && squareMetersBetween(here, 0, positions, place) > edge) add(place);
  }
}

/** The user's own places, by how often and how lately they went. */
function addReturns({ context }: Request, column: Column): void {
  const places = context?.visits.places ?? [];
  for (let i = 0; i < places.length; i++) addPlace(column, places[i], 1 / (10 + places.length - i));
}
