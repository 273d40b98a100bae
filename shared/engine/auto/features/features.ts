import { type PredictionTask, SOURCE_NAMES, SOURCES } from "../candidates/sources.ts";
import { CONTEXT, HOURS, ONWARD, TRAVEL } from "./context-features.ts";
import type { FeatureGroup } from "./feature.ts";
import { HABITS } from "./habit-features.ts";
import { COVISIT_LINKS, HOPS, MIXTURE, REVERSE, sourceShare } from "./link-features.ts";
import { PLACE } from "./place-features.ts";
import { SAME_CONTENT, SAME_PERIOD, SURROUNDINGS, USER } from "./profile-features.ts";

/** All that the ranker may be told of a place. A model stores the names of those that its ranker was fitted on. */
export const FEATURE_GROUPS: readonly FeatureGroup[] = [
  MIXTURE,
  ...SOURCE_NAMES.map((name) => {
    const { general, next } = SOURCES[name];
    const task: PredictionTask | undefined = general === 0 ? "next" : next === 0 ? "general" : undefined;
    return { ...sourceShare(name), task };
  }),
  COVISIT_LINKS,
  REVERSE,
  HOPS,
  USER,
  SURROUNDINGS,
  SAME_PERIOD,
  SAME_CONTENT,
  PLACE,
  CONTEXT,
  TRAVEL,
  ONWARD,
  HOURS,
  HABITS,
];

export const featuresOf = (task: PredictionTask, hasGraph = true): string[] =>
  FEATURE_GROUPS.filter((group) => (group.task ?? task) === task && (hasGraph || !group.needsGraph)).flatMap(
    (group) => Object.keys(group.features),
  );
