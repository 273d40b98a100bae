import { emptyProfile } from "../../../shared/domain/profile.ts";
import { strengthAt } from "../../../shared/engine/auto/candidates/links.ts";
import { defaultMixture } from "../../../shared/engine/auto/candidates/sources.ts";
import { featuresOf } from "../../../shared/engine/auto/features/features.ts";
import { requestOf } from "../../../shared/engine/auto/request.ts";
import { indexOfString, stringAt } from "../../../shared/engine/dataset/strings.ts";
import { historyFromProfile } from "../../../shared/engine/dataset/user-history.ts";
import { recommend } from "../../../shared/engine/recommend.ts";
import { networkLength } from "../../../shared/math/network.ts";
import { seededRandom, shuffle } from "../../../shared/math/random.ts";
import { rowOf } from "../../../shared/math/sparse.ts";
import { createWorkspace } from "../../../shared/math/workspace.ts";
import { listFact, modelOf, placeFact, userFact } from "../../support/cities.ts";

export const THEMES = ["art", "bars", "cafes", "parks"];
export const LANDMARKS = ["tower", "square"];
const DAY = 86_400_000;

export const themeOf = (placeId) => placeId.split("-")[0];
export const placesOf = (theme, count) => Array.from({ length: count }, (_, i) => `${theme}-${i}`);
export const rated = (placeIds, rating = 5) => new Map(placeIds.map((id) => [id, rating]));
export const idsOf = (model, query) => recommend(model, query).items.map(({ placeId }) => placeId);
export const scoresOf = (model, query) =>
  new Map(recommend(model, { limit: 100, ...query }).items.map(({ placeId, score }) => [placeId, score]));

/**
 * A made-up town. Each user keeps to one theme, sees the landmarks, and strays once. `has` names what the town
 * knows of that: visits, times, lists (editorial), ownedLists, coordinates, categories.
 */
export function townFacts(has, { users = 80, placesPerTheme = 20, seed = 1 } = {}) {
  const random = seededRandom(seed);
  const all = THEMES.flatMap((theme) => placesOf(theme, placesPerTheme));
  const places = [...all, ...LANDMARKS].map((id) =>
    placeFact(id, {
      ...(has.includes("coordinates") && {
        lat: 40 + THEMES.indexOf(themeOf(id)) / 20 + random() / 200,
        lon: 22 + random() / 200,
      }),
      categories: has.includes("categories") ? [themeOf(id)] : [],
    }),
  );
  const outings = Array.from({ length: users }, (_, user) => {
    const own = shuffle(placesOf(THEMES[user % THEMES.length], placesPerTheme), random);
    const stray = all[Math.floor(random() * all.length)];
    const chosen = [
      ...own.slice(0, Math.min(6, placesPerTheme - 2)),
      ...LANDMARKS.filter(() => random() < 0.6),
    ];
    return shuffle([...new Set([...chosen, stray])], random);
  });
  const timed = (placeIds, user) =>
    new Map(
      placeIds.map((id, i) => [id, { times: [Date.UTC(2024, 0) + user * DAY + i * 3_600_000], untimed: 0 }]),
    );
  const people = outings.map((placeIds, user) =>
    userFact(
      `u${user}`,
      has.includes("visits") ? placeIds : [],
      has.includes("times") && { visits: timed(placeIds, user) },
    ),
  );
  const lists = (kind, ownerOf) =>
    has.includes(kind)
      ? outings.map((placeIds, i) => listFact(`${kind}${i}`, placeIds, { ownerId: ownerOf(i) }))
      : [];
  return [...places, ...people, ...lists("lists", () => null), ...lists("ownedLists", (i) => `u${i}`)];
}

export const EVERYTHING = ["visits", "times", "ownedLists", "coordinates", "categories"];

/** With the default weights and no ranker, which is far quicker to build. */
export const unfittedModelOf = (facts) => modelOf(facts, { methods: [] });

/** A model that serves through a network with made-up weights, so that every feature has some effect on the scores. */
export async function townWithNetwork(facts) {
  const model = await unfittedModelOf(facts);
  const random = seededRandom(1);
  const predictorFor = (task) => {
    const features = featuresOf(task);
    const network = new Float32Array(networkLength(features.length + 1)).map(() => (random() - 0.5) / 10);
    return { mixture: defaultMixture(task), ranker: { features, network, adviceNetwork: null } };
  };
  const auto = {
    ...model.auto,
    general: predictorFor("general"),
    next: predictorFor("next"),
    validation: null,
  };
  return { ...model, auto };
}

/** A profile's visits, from pairs of a place and a time in milliseconds. */
export function visitsAt(pairs) {
  const visits = new Map(pairs.map(([id]) => [id, { times: [], untimed: 0 }]));
  for (const [id, time] of pairs.toSorted((a, b) => a[1] - b[1])) visits.get(id).times.push(time);
  return visits;
}

export const numberOf = (model, id, among = "places") => indexOfString(model[among].ids, id);
export const idAt = (model, place) => stringAt(model.places.ids, place);

export function historyFor(model, { profile = emptyProfile(""), ratings = profile.ratings }) {
  return historyFromProfile(model, { ...profile, ratings }, true);
}

export const requestFor = (model, query) =>
  requestOf({ city: model, signals: model.auto.signals }, historyFor(model, query), query, createWorkspace());

/** One place's links of one sort, the strongest first: id → strength. */
export function linksOf(model, name, id) {
  const links = model.auto.signals.links[name];
  const place = numberOf(model, id);
  return new Map(
    Array.from(rowOf(links, place), (to, i) => [
      idAt(model, to),
      strengthAt(links, place, links.offsets[place] + i),
    ]),
  );
}
