import { experimentRoutes } from "./experiments.ts";
import { exportRoutes } from "./exports.ts";
import { feedbackRoutes } from "./feedback.ts";
import { healthRoutes } from "./health.ts";
import { importRoutes } from "./imports.ts";
import { itineraryRoutes } from "./itineraries.ts";
import { keyRoutes } from "./keys.ts";
import { listRoutes } from "./lists.ts";
import { modelRoutes } from "./models.ts";
import { placeEditRoutes } from "./place-edits.ts";
import { placeRoutes } from "./places.ts";
import { predictionRoutes } from "./predictions.ts";
import { rebuildRoutes } from "./rebuilds.ts";
import { recommendationRoutes } from "./recommendations.ts";
import type { Route } from "./route.ts";
import { rowRoutes } from "./rows.ts";
import { tokenRoutes } from "./tokens.ts";
import { userRoutes } from "./users.ts";

const table = [
  ...healthRoutes,
  ...recommendationRoutes,
  ...rowRoutes,
  ...feedbackRoutes,
  ...itineraryRoutes,
  ...placeRoutes,
  ...predictionRoutes,
  ...userRoutes,
  ...placeEditRoutes,
  ...listRoutes,
  ...importRoutes,
  ...exportRoutes,
  ...rebuildRoutes,
  ...modelRoutes,
  ...experimentRoutes,
  ...keyRoutes,
  ...tokenRoutes,
];

/** Every route under /v1. Nothing is mounted any other way, so each has a role. */
export const ROUTES: readonly Route[] = table;

export type AnyRoute = (typeof table)[number];
