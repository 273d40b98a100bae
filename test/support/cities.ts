import fc from "fast-check";
import { emptyPlace } from "../../shared/domain/place.ts";
import { emptyProfile } from "../../shared/domain/profile.ts";
import { buildModel } from "../../shared/engine/build/build.ts";
import { cityFromFacts } from "../../shared/engine/dataset/builder.ts";
import { encodeModel, openModel } from "../../shared/engine/model-file/file.ts";

/** Built, written and opened again, as a served model is. */
export const modelOf = async (facts, options = {}) =>
  openModel(encodeModel(await buildModel(cityFromFacts(facts), options)));

export const placeFact = (id, fields = {}) => ({ kind: "place", place: { ...emptyPlace(id), ...fields } });

export const listFact = (id, placeIds, fields = {}) => ({
  kind: "list",
  list: { id, placeIds, ownerId: null, size: null, collaborative: false, ...fields },
});

/** A user who visited each of these places once. */
export const userFact = (id, placeIds = [], fields = {}) => ({
  kind: "user",
  profile: {
    ...emptyProfile(id),
    visits: new Map(placeIds.map((placeId) => [placeId, { times: [], untimed: 1 }])),
    ...fields,
  },
});

export const placesIn = (facts) => facts.filter((fact) => fact.kind === "place").map((fact) => fact.place);
export const listsIn = (facts) => facts.filter((fact) => fact.kind === "list").map((fact) => fact.list);
export const profilesIn = (facts) => facts.filter((fact) => fact.kind === "user").map((fact) => fact.profile);

const AWKWARD_IDS = ["007", "7", "__proto__", "a/b", "Ω"];
export const CATEGORIES = ["cafe", "Cafe", "bar", "museum", "park"];
export const rating = fc.constantFrom(1, 2, 2.5, 3, 4, 4.5, 5);

const placeFields = fc.record({
  name: fc.option(fc.constantFrom("Old Market", "Καφέ Ρωμαϊκό", "North Park", "Café Noir")),
  position: fc.option(
    fc.record({
      lat: fc.integer({ min: 0, max: 40 }).map((step) => 40.6 + step / 1000),
      lon: fc.integer({ min: 0, max: 40 }).map((step) => 22.9 + step / 1000),
    }),
  ),
  categories: fc.shuffledSubarray(CATEGORIES, { maxLength: 2 }),
  closed: fc.integer({ min: 0, max: 9 }).map((draw) => draw === 9),
});

function userFields(placeIds, userIds) {
  const placeId = fc.constantFrom(...placeIds);
  const time = fc.integer({ min: 0, max: 400 }).map((day) => Date.UTC(2024, 0, day));
  const visits = fc.record({
    times: fc.uniqueArray(time, { maxLength: 2 }),
    untimed: fc.integer({ min: 1, max: 6 }),
  });
  const tip = fc.record({
    placeId,
    time,
    text: fc.constant("made-up"),
    polarity: fc.constantFrom(null, -0.8, -0.2, 0, 0.6),
    judgedWords: fc.constant(1),
  });
  const byPlace = (value, maxLength) =>
    fc.array(fc.tuple(placeId, value), { maxLength }).map((pairs) => new Map(pairs));
  return fc.record({
    visits: byPlace(visits, 8),
    ratings: byPlace(rating, 3),
    tips: fc.uniqueArray(tip, { maxLength: 2, selector: (tip) => tip.time }),
    friends: fc.subarray(userIds, { maxLength: Math.min(2, userIds.length) }),
    home: fc.constantFrom({}, { city: "North", country: "GR" }, { city: "south", country: "gr" }),
  });
}

const listFields = (placeIds, userIds) =>
  fc.record({
    placeIds: fc.shuffledSubarray(placeIds, { minLength: 1, maxLength: Math.min(7, placeIds.length) }),
    ownerId: fc.constantFrom(null, ...userIds),
    size: fc.option(fc.integer({ min: 1, max: 30 }), { freq: 2 }),
  });

function factsOf([placeIds, userIds], places, users, lists) {
  const friendsOf = (id, i) =>
    userIds.filter(
      (other, j) => i !== j && (users[i].friends.includes(other) || users[j].friends.includes(id)),
    );
  return [
    // Numbered, since neighbours of one name would be shown as one place.
    ...places.map(({ position, name, ...fields }, i) =>
      placeFact(placeIds[i], { ...fields, ...position, name: name && `${name} ${i}` }),
    ),
    ...users.map((fields, i) => userFact(userIds[i], [], { ...fields, friends: friendsOf(userIds[i], i) })),
    ...lists.map((fields, i) => listFact(`list-${i}`, fields.placeIds, fields)),
  ];
}

/** Small made-up cities, with every kind of fact and some awkward ids. */
export const cityFacts = fc
  .tuple(fc.integer({ min: 1, max: 24 }), fc.integer({ min: 0, max: 12 }))
  .chain(([placeCount, userCount]) => {
    const placeIds = Array.from({ length: placeCount }, (_, i) => AWKWARD_IDS[i] ?? `p${i}`);
    const userIds = Array.from({ length: userCount }, (_, i) => `u${i}`);
    const exactly = (length) => ({ minLength: length, maxLength: length });
    return fc
      .tuple(
        fc.array(placeFields, exactly(placeCount)),
        fc.array(userFields(placeIds, userIds), exactly(userCount)),
        fc.array(listFields(placeIds, userIds), { maxLength: 14, size: "max" }),
      )
      .map((parts) => factsOf([placeIds, userIds], ...parts));
  });

/** An anonymous profile over a city's places. */
export const ratingsIn = (facts) =>
  fc
    .array(fc.tuple(fc.constantFrom(...placesIn(facts).map((place) => place.id)), rating), {
      minLength: 1,
      maxLength: 6,
    })
    .map((pairs) => new Map(pairs));
