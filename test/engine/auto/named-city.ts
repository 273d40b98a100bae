import { seededRandom } from "../../../shared/math/random.ts";
import { placeFact, userFact } from "../../support/cities.ts";
import { placesOf } from "./towns.ts";

const SORTS = {
  airport: "Airport",
  hotel: "Hotel",
  square: "Square",
  museum: "Museum",
  park: "Park",
  pizza: "Pizzeria",
  thai: "Thai Kitchen",
  cafe: "Café",
  jazz: "Jazz Club",
  nightclub: "Nightclub",
};
export const CENTRE = { lat: 40.62, lon: 22.92 };
export const at = (hour) => ({ ...CENTRE, time: Date.UTC(2027, 0, 5, hour - 2) });

/** A made-up city with only names. People go at random, the more often the earlier a sort stands in `SORTS`. */
export function cityFacts({ users = 200, fieldsOf = () => ({}) } = {}) {
  const random = seededRandom(1);
  const spot = () => ({ lat: 40.6 + random() / 25, lon: 22.9 + random() / 25 });
  const named = Object.entries(SORTS).flatMap(([sort, noun]) =>
    placesOf(sort, sort === "airport" ? 2 : 60).map((id, i) => [id, `Z${sort.slice(0, 2)}${i} ${noun}`]),
  );
  const branches = placesOf("chain", 6).map((id) => [id, "Moss Bean Coffee"]);
  const all = [...named.slice(0, 2), ...branches, ["nameless-0", null], ...named.slice(2)];
  const places = all.map(([id, name]) => placeFact(id, { name, ...spot(), ...fieldsOf(id) }));
  const outing = () => Array.from({ length: 15 }, () => all[Math.floor(all.length * random() ** 3)][0]);
  return [...places, ...placesOf("u", users).map((id) => userFact(id, outing()))];
}
