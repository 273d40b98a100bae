import { MOST_PREFERENCE, NEUTRAL_RATING } from "../../domain/event.ts";
import type { ProfileView } from "../../domain/profile.ts";
import type { City } from "../dataset/city.ts";
import { withSavedPlaces } from "../dataset/saved.ts";
import { historyFromProfile, ratingOffsetAt } from "../dataset/user-history.ts";
import { type Content, isErrand, kindOf } from "./content.ts";

/**
 * A user's taste by kind, from 1 to 5 and strongest first. It names no place, so it means the same in another city
 * (Stamatelatos et al. 2021, 4.3). The kind with the largest sum gets 5, once that is as much as one top rating, and
 * others go by the root of their share of it. A disliked kind gets its mean rating. Interests that the user has set win.
 */
export function interestsOf(model: City & { content: Content }, profile: ProfileView): Map<string, number> {
  const history = withSavedPlaces(model, historyFromProfile(model, profile, true), profile);
  const byKind = new Map<string, { sum: number; places: number }>();
  history.places.forEach((place, entry) => {
    const kind = kindOf(model, place);
    // Going to an airport or an office shows no taste for them.
    if (kind === null || kind === "home" || (isErrand(model, place) && !history.ratings?.[entry])) return;
    const { sum, places } = byKind.get(kind) ?? { sum: 0, places: 0 };
    byKind.set(kind, { sum: sum + ratingOffsetAt(history, entry), places: places + 1 });
  });
  const most = Math.max(MOST_PREFERENCE, ...Array.from(byKind.values(), ({ sum }) => sum));
  const derived = Array.from(byKind, ([kind, { sum, places }]): [string, number] => {
    const offset = sum > 0 ? MOST_PREFERENCE * Math.sqrt(sum / most) : sum / places;
    return [kind, Math.round((NEUTRAL_RATING + offset) * 10) / 10];
  });
  return new Map([...new Map([...derived, ...(profile.interests ?? [])])].sort((a, b) => b[1] - a[1]));
}
