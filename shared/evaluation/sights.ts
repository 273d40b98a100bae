/** The `sights` protocol: how many of the sights that a travel guide names are in a newcomer's first answer. */
import { placeNumber } from "../engine/dataset/city.ts";
import type { Model } from "../engine/model/model.ts";
import { recommend } from "../engine/recommend.ts";
import { EvaluationError } from "./run.ts";

/** Each sight's name, and the ids of the places that stand for it. */
export type Guide = Map<string, string[]>;

const ANSWER_LENGTH = 20;

export interface SightsResult {
  /** Distinct sights of the guide in the answer. */
  found: number;
  /** The most that the answer could hold: 20, or fewer if the guide names fewer. */
  possible: number;
  /** `sight` is the guide's name for the place, or null if it names none. */
  answer: { placeId: string; name: string | null; kind: string | null; sight: string | null }[];
}

/** The places that stand for each sight. A sight that the city lacks has none. */
export const placesOfSights = ({ places }: Pick<Model, "places">, guide: Guide): number[][] =>
  [...guide.values()].map((ids) =>
    [...new Set(ids.map((id) => placeNumber(places, id)))].filter((place) => place >= 0),
  );

/** It asks with no profile and the default settings. */
export function evaluateSights(model: Model, guide: Guide): SightsResult {
  const sights = placesOfSights(model, guide);
  if (sights.flat().length === 0) throw new EvaluationError("The guide names none of the city's places.");
  const names = [...guide.keys()];
  const answer = recommend(model, { limit: ANSWER_LENGTH }).items.map(({ placeId, name, kind }) => {
    const place = placeNumber(model.places, placeId);
    return { placeId, name, kind, sight: names.find((_, i) => sights[i].includes(place)) ?? null };
  });
  const found = new Set(answer.flatMap(({ sight }) => sight ?? [])).size;
  return { found, possible: Math.min(ANSWER_LENGTH, guide.size), answer };
}
