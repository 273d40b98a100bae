import * as z from "zod";
import { isClosedNow } from "../../domain/private-homes.ts";
import { PREFERENCE_SOURCES } from "../../engine/methods/neighbours/options.ts";
import { predict } from "../../engine/methods/neighbours/predict.ts";
import { Problem } from "../../ports/problem.ts";
import { TRUSTED_LIMITS } from "../caller.ts";
import { serving } from "../live.ts";
import { unknownPlaces } from "./answer-fields.ts";
import { boundedList, id } from "./fields.ts";
import { neighbourFields } from "./method-fields.ts";
import { route } from "./route.ts";

const predictionRequest = z.strictObject({
  userId: id,
  placeIds: boundedList(id, TRUSTED_LIMITS.candidates),
  ...neighbourFields,
});

const prediction = z.object({
  placeId: z.string(),
  rating: z
    .number()
    .nullable()
    .describe("Null where no neighbour has a value, or the place is closed or unknown."),
  neighbours: z.int().describe("How many neighbours have a value for the place."),
});

const predictionAnswer = z.object({
  model: z.string(),
  predictions: z.array(prediction),
  compared: z.int().describe("How many users the strategy offered as neighbours."),
  preferences: z.enum(PREFERENCE_SOURCES),
  unknownPlaces,
});

export const predictionRoutes = [
  route({
    name: "predict",
    method: "POST",
    path: "/v1/predictions",
    summary: "Predict a user's ratings of places from their neighbours'",
    role: "server",
    body: predictionRequest,
    answer: predictionAnswer,
    async handle({ body: { userId, placeIds, ...options } }, { live, facts }) {
      const [{ id, model, hidden }, profile] = await Promise.all([
        serving(live, ["neighbours"]),
        facts.readUser(userId),
      ]);
      if (!profile) throw new Problem(404, "userId: nothing is stored for this user", "userId");
      const answer = predict(model, profile, placeIds, options);
      const predictions = answer.predictions.map((each) =>
        isClosedNow(hidden, each.placeId) ? { placeId: each.placeId, rating: null, neighbours: 0 } : each,
      );
      return { model: id, ...answer, predictions };
    },
  }),
];
