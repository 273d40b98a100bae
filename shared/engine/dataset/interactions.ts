import { groupBy } from "../../domain/collections.ts";
import {
  EVENT_KIND_NAMES,
  EVENT_KINDS,
  type EventKind,
  eventsOf,
  type Tip,
  timeOf,
} from "../../domain/event.ts";
import type { ProfileView } from "../../domain/profile.ts";

/** All that one user did at one place; 0 stands for an absent value. */
export interface Interaction {
  place: number;
  visits: number;
  rating: number;
  tipLevel: number;
  /** Ascending, in seconds since 1970. */
  times: number[];
}

const LEVEL_CUTS = [-0.6, -0.2, 0.2, 0.6];

/** The level from 1 to 5 of a polarity. A cut belongs to the level above it, whatever rounding did to the mean. */
export const tipLevel = (polarity: number): number =>
  1 + LEVEL_CUTS.filter((cut) => polarity >= cut - 1e-9).length;

/**
 * The polarity of one user's tips on one place, or null if none has one. Weighing each by its judged
 * words gives what scoring the joined text would; polarities that the user gave take the place of ours.
 * A single negative word is ignored, since it is as often a dish ("jerk chicken") or the weather.
 */
export function joinedPolarity(tips: readonly Tip[]): number | null {
  const given = tips.filter((tip) => tip.polarity !== null && tip.judgedWords === null);
  let sum = 0;
  let weight = 0;
  for (const { polarity, judgedWords } of given.length > 0 ? given : tips) {
    if (polarity === null) continue;
    sum += polarity * (judgedWords ?? 1);
    weight += judgedWords ?? 1;
  }
  const isOneNegativeWord = given.length === 0 && weight === 1 && sum < 0;
  return weight === 0 || isOneNegativeWord ? null : sum / weight;
}

/** A profile's interactions by ascending place. `numberOf` gives -1 for a place to leave out. */
export function interactionsOf(profile: ProfileView, numberOf: (placeId: string) => number): Interaction[] {
  const byPlace = new Map<number, Interaction>();
  const known: Interaction[] = [];
  const at = (placeId: string): Interaction => {
    // Two ids may stand for one place.
    const place = numberOf(placeId);
    let interaction = byPlace.get(place);
    if (!interaction) {
      interaction = { place, visits: 0, rating: 0, tipLevel: 0, times: [] };
      byPlace.set(place, interaction);
      if (place >= 0) known.push(interaction);
    }
    return interaction;
  };

  for (const [placeId, rating] of profile.ratings) at(placeId).rating = rating;
  for (const [placeId, tips] of groupBy(profile.tips, (tip) => tip.placeId)) {
    const polarity = joinedPolarity(tips);
    if (polarity !== null) at(placeId).tipLevel = tipLevel(polarity);
  }
  const countVisits = <Kind extends EventKind>(kind: Kind) => {
    for (const event of eventsOf(kind, profile)) {
      const weight = EVENT_KINDS[kind].weight(event);
      if (weight === 0) continue;
      const interaction = at(event.placeId);
      const time = timeOf(event);
      const before = wholeVisits(interaction.visits);
      interaction.visits += weight;
      // A visit made up of several light events has the time of the one that completes it.
      if (time !== null && wholeVisits(interaction.visits) > before) interaction.times.push(secondsOf(time));
    }
  };
  EVENT_KIND_NAMES.forEach(countVisits);
  for (const interaction of known) {
    interaction.visits = wholeVisits(interaction.visits);
    if (interaction.times.length > 1) interaction.times.sort((a, b) => a - b);
  }
  return known
    .filter(({ visits, rating, tipLevel }) => visits > 0 || rating > 0 || tipLevel > 0)
    .sort((a, b) => a.place - b.place);
}

/** The margin is for rounding: ten weights of 0.1 add up to just under 1. */
const wholeVisits = (weight: number): number => Math.floor(weight + 1e-9);

/** Kept within 32 bits, and above the 0 that means no time. */
export const secondsOf = (milliseconds: number): number =>
  Math.min(Math.max(Math.floor(milliseconds / 1000), 1), 2 ** 32 - 1);
