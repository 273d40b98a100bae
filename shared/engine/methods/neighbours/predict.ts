import type { Profile } from "../../../domain/profile.ts";
import { placeNumber } from "../../dataset/city.ts";
import { historyFromProfile } from "../../dataset/user-history.ts";
import type { NeighbourModel } from "../../model/neighbour-index.ts";
import type { NeighbourOptions } from "../../pipeline/method-options.ts";
import { neighbourhoodOf } from "./neighbourhood.ts";
import type { PreferenceSource } from "./options.ts";
import { startVotes } from "./votes.ts";

interface PredictedRating {
  placeId: string;
  /** From 1 to 5; null where no neighbour has a value for the place. */
  rating: number | null;
  /** How many neighbours the rating rests on. */
  neighbours: number;
}

export interface Predictions {
  /** One for each id asked about, in the same order. */
  predictions: PredictedRating[];
  /** How many candidates the strategy gave. */
  compared: number;
  preferences: PreferenceSource;
  unknownPlaces: string[];
}

/** What a stored user would make of each place, going by their neighbours. */
export function predict(
  model: NeighbourModel,
  profile: Profile,
  placeIds: readonly string[],
  options: NeighbourOptions = {},
): Predictions {
  const history = historyFromProfile(model, profile, true);
  const neighbourhood = neighbourhoodOf(model, history, options, { countsCandidates: true });
  const votes = startVotes(neighbourhood);
  votes.add(neighbourhood.neighbours);

  const unknownPlaces = new Set<string>();
  const predictions = placeIds.map((placeId): PredictedRating => {
    const place = placeNumber(model.places, placeId);
    if (place < 0) unknownPlaces.add(placeId);
    const neighbours = place < 0 ? 0 : votes.voters.values[place];
    return { placeId, rating: neighbours > 0 ? votes.prediction(place) : null, neighbours };
  });
  return {
    predictions,
    compared: neighbourhood.compared,
    preferences: neighbourhood.source,
    unknownPlaces: [...unknownPlaces],
  };
}
