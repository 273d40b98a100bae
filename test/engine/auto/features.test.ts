import { beforeAll, expect, test } from "vitest";
import {
  findCandidates,
  shareOf,
  topCandidatesOf,
} from "../../../shared/engine/auto/candidates/candidates.ts";
import { defaultMixture, SOURCE_NAMES } from "../../../shared/engine/auto/candidates/sources.ts";
import { FEATURE_GROUPS, featuresOf } from "../../../shared/engine/auto/features/features.ts";
import { computeFeatures } from "../../../shared/engine/auto/ranker.ts";
import { cachedPer } from "../../../shared/math/cached.ts";
import { distanceMeters } from "../../../shared/math/geography.ts";
import { MOST_ROWS } from "../../../shared/math/network.ts";
import { placeFact, placesIn, profilesIn, userFact } from "../../support/cities.ts";
import {
  EVERYTHING,
  idAt,
  linksOf,
  numberOf,
  placesOf,
  requestFor,
  townFacts,
  unfittedModelOf,
  visitsAt,
} from "./towns.ts";

const [HOUR, DAY] = [3_600, 86_400];
/** Noon on a Wednesday, by the town's clocks. Its visits run from January to the week before. */
const NOW = Date.UTC(2024, 2, 27, 10) / 1_000;
const ago = (seconds) => 1_000 * (NOW - seconds);

/** Six people come here and nowhere else that others do, each so long ago and a week before the last. */
const withCrowd = (id, fields, ...agos) => [
  placeFact(id, { lat: 40.3, lon: 22, ...fields }),
  ...placesOf(id, 6).flatMap((user, week) => [
    placeFact(`own-${user}`),
    userFact(user, [], {
      visits: visitsAt([
        [`own-${user}`, ago(80 * DAY)],
        ...agos.map((age) => [id, ago(age + 7 * week * DAY)]),
      ]),
    }),
  ]),
];

const FACTS = [
  ...townFacts([...EVERYTHING, "lists"], { seed: 2 }),
  ...["bars-4", "bars-6"].map((id) =>
    userFact(`companion-${id}`, [], {
      visits: visitsAt(["cafes-0", "bars-3", id].map((at, i) => [at, ago((7 + i) * DAY)])),
    }),
  ),
  ...withCrowd("lunch", { categories: ["deli"] }, 7 * DAY),
  ...withCrowd("club", { categories: ["nightclub"] }, 38 * DAY + 13 * HOUR),
  ...withCrowd("airport", { categories: ["airport"], lat: 40.4 }, 8 * DAY, 43 * DAY),
  placeFact("praised", { rating: 4.9, likes: 500 }),
  placeFact("plain", { rating: 3, likes: 5 }),
];

/** She has just repeated the start of last Wednesday's round, which went on to a café. */
const VISITS = [
  ["art-0", 7 * DAY + 2 * HOUR],
  ["art-1", 7 * DAY + HOUR],
  ["cafes-0", 7 * DAY],
  ["art-1", 7 * DAY - HOUR],
  ["parks-0", 3 * DAY],
  ["art-0", 2 * HOUR],
  ["art-1", HOUR],
];
const ANN = userFact("ann", [], {
  visits: visitsAt(VISITS.map(([id, age]) => [id, ago(age)])),
  friends: ["u0", "u4", "u8"],
}).profile;
const RECENCY = { "art-1": 1, "art-0": 1 / 2, "parks-0": 1 / 3, "cafes-0": 1 / 4 };
const RETURNS = { "art-1": Math.log(3), "art-0": Math.log(2), "parks-0": 0, "cafes-0": 0 };
const LIKES = Object.keys(RECENCY);

let model;
/** The batch of the request whose feature is being checked. */
let batch;
beforeAll(async () => {
  model = await unfittedModelOf(FACTS);
  // The references below know of no copied accounts.
  expect(model.auto.signals.likeCounts).not.toContain(0);
});

function batchFor(task, query = { profile: ANN, ...(task === "next" && { at: { time: ago(0) } }) }) {
  const request = requestFor(model, query);
  const candidates = findCandidates(request, defaultMixture(task));
  const topSlots = topCandidatesOf(candidates).slice();
  const places = topSlots.map((slot) => candidates.sums.places[slot]);
  const rows = new Uint16Array(model.auto.signals.popularity.length);
  for (const [row, place] of places.entries()) rows[place] = row + 1;
  return {
    request,
    candidates,
    topSlots,
    places,
    rows,
    ids: Array.from(places, (place) => idAt(model, place)),
  };
}

function columnOf(name, from) {
  const group = FEATURE_GROUPS.find(({ features }) => name in features);
  const columns = Object.fromEntries(
    Object.keys(group.features).map((key) => [key, new Float32Array(from.ids.length)]),
  );
  group.write(from, columns);
  return columns[name];
}

// Slow references, from the facts and from the links, which have tests of their own.

const sum = (items, amountOf) => [...items].reduce((total, item) => total + amountOf(item), 0);
const overLikes = (amountOf) => sum(LIKES, amountOf);
const bestOverLikes = (amountOf) => Math.max(...LIKES.map(amountOf));
const PEOPLE = profilesIn(FACTS).map(({ visits }) => visits);
const PLACES = new Map(placesIn(FACTS).map((place) => [place.id, place]));
const VISITORS = new Map([...PLACES.keys()].map((id) => [id, PEOPLE.filter((visits) => visits.has(id))]));
const visitorsOf = (id) => VISITORS.get(id);
const FAR = 30_000;
function meters(from, to) {
  const [a, b] = [PLACES.get(from), PLACES.get(to)];
  return a.lat === null || b.lat === null ? Infinity : distanceMeters(a.lat, a.lon, b.lat, b.lon);
}
const squareMeters = (from, to) => Math.min(meters(from, to), FAR) ** 2;
const closeness = (from, to, halfAt = 300) => 1 / (1 + (meters(from, to) / halfAt) ** 2);
const link = (name, from, to) => linksOf(model, name, from).get(to) ?? 0;
const overlap = (like, id) =>
  (Math.sign(link("covisits", like, id)) * visitorsOf(like).filter((visits) => visits.has(id)).length) /
  Math.sqrt(visitorsOf(like).length + 1);
const share = (source, id) => shareOf(batch.candidates, source, numberOf(model, id));
const mixed = (id) =>
  sum(Object.values(defaultMixture("general")).entries(), ([i, weight]) => weight * share(i, id));
const bestMixed = cachedPer(({ ids }) => Math.max(...ids.map(mixed)));
const toBest = (id) => (batch.ids.includes(id) ? mixed(id) / bestMixed(batch) : 0);
function meanOverLinks(id, amountOf) {
  const links = [...linksOf(model, "covisits", id)].slice(0, 32);
  return (
    sum(links, ([to, strength]) => strength * amountOf(to)) / (sum(links, ([, strength]) => strength) || 1)
  );
}

const pull = (like) => (1 + 2 * Math.sqrt(RECENCY[like])) * (1 + RETURNS[like] / 2);
const weightOf = (like) => (LIKES.length * pull(like)) / overLikes(pull);
const likeness = (visits) =>
  overLikes((like) => (visits.has(like) ? weightOf(like) * visitorsOf(like).length ** -0.75 : 0));
function supportersOf(id) {
  const supporters = visitorsOf(id).filter(likeness);
  return visitorsOf(id).length >= 3 && supporters.length >= 2 ? supporters : [];
}
const firstHop = (id) => sum(supportersOf(id), (visits) => likeness(visits) / visits.size);
function secondHop(id, through) {
  const passedOn = (via) => (through.includes(via) ? firstHop(via) / visitorsOf(via).length : 0);
  return firstHop(id) && sum(visitorsOf(id), (visits) => sum(visits.keys(), passedOn) / visits.size);
}
const linkTotal = (id) => Math.log(sum(linksOf(model, "covisits", id).values(), Number) + 0.1);
const lightUsers = (id) =>
  Math.log((sum(visitorsOf(id), ({ size }) => 1 / size) + 0.1) / (visitorsOf(id).length + 1));
/** Place features are stored in twelfths. */
const stored = (value) => Math.round(12 * value) / 12;
const lastVisit =
  Math.max(...PEOPLE.flatMap((visits) => [...visits.values()].flatMap(({ times }) => times))) / 1_000;
const fading = (age) => 1 / (1 + age / (30 * DAY));
const [LAST_WEEK, SUNDAY] = [fading(7 * DAY), fading(3 * DAY)];

/**
 * Each feature's value before its logarithm is taken: a number for every place, a function of the place, the values
 * of some places, or some places in strictly falling order.
 */
const GENERAL = {
  mixture: mixed,
  mixtureToBest: toBest,
  linkCount: (id) => overLikes((like) => Math.sign(link("covisits", like, id))),
  bestLink: (id) => bestOverLikes((like) => link("covisits", like, id)),
  bestOverlap: (id) => bestOverLikes((like) => overlap(like, id)),
  overlaps: (id) => overLikes((like) => overlap(like, id) ** 2),
  linksToProfile: (id) => meanOverLinks(id, (to) => Number(LIKES.includes(to))),
  linksToCandidates: (id) => meanOverLinks(id, toBest),
  firstHop,
  secondHopByProfile: (id) => secondHop(id, LIKES) / (firstHop(id) || 1),
  secondHopByCandidates: (id) => secondHop(id, batch.ids) / (firstHop(id) || 1),
  graphFilter: (id) =>
    Math.log1p(500 * Math.max(firstHop(id) / 10, firstHop(id) - secondHop(id, [...LIKES, ...batch.ids]) / 2)),
  supporters: (id) => supportersOf(id).length,
  closeSupporters: (id) => sum(supportersOf(id), (visits) => likeness(visits) ** 2 / visits.size),

  profileSize: Math.log(5),
  isShortProfile: 0,
  profilePopularity: overLikes((like) => Math.log1p(visitorsOf(like).length)) / 4,
  profileLinks: () => overLikes((like) => stored(linkTotal(like))) / 4,
  profileSpan: Math.log(0.2 + 7 + 1 / 24),
  idleDays: Math.log(0.2 + Math.max(0, lastVisit - (NOW - HOUR)) / DAY),
  nearestLike: (id) => Math.min(...LIKES.map((like) => squareMeters(like, id))),
  around: (id) => overLikes((like) => closeness(like, id)) / 4,
  aroundQuiet: (id) => overLikes((like) => closeness(like, id) / Math.sqrt(visitorsOf(like).length + 1)) / 4,
  aroundRecent: (id) => overLikes((like) => closeness(like, id) * RECENCY[like]),
  aroundReturns: (id) => overLikes((like) => closeness(like, id) * RETURNS[like]),
  aroundDistrict: (id) => overLikes((like) => closeness(like, id, 1_500)) / 4,
  samePeriod: ["lunch", "plain", "club"],
  kindShare: { "cafes-5": 1 / 4, "parks-5": 1 / 4, "bars-5": 0, plain: 0 },
  categoryShare: ["art-5", "cafes-5", "bars-5"],

  users: (id) => stored(Math.log1p(visitorsOf(id).length)),
  isUnvisited: (id) => Number(visitorsOf(id).length === 0),
  lightUsers: (id) => stored(lightUsers(id)),
  returnVisits: { airport: stored(Math.log(13 / 7)), lunch: 0 },
  trend: ["lunch", "club"],
  recentTrend: ["airport", "club"],
  density: ["art-5", "airport", "plain"],
  linkTotal: (id) => stored(linkTotal(id)),
  prior: ["praised", "plain"],
  isErrand: { airport: 1, club: 0 },
};

const NEXT = {
  hasTime: 1,
  hasPosition: 1,
  isAtLastVisit: 1,
  sinceLastVisit: Math.log(1 + 30 / HOUR),
  sinceVisitBefore: Math.log(2 + 30 / HOUR),
  dayCosine: -1,
  daySine: 0,

  squareMeters: (id) => squareMeters("art-1", id),
  nearerPlaces: ["parks-5", "cafes-5", "bars-5", "art-5", "art-1"],
  speed: (id) => Math.min(meters("art-1", id), FAR) / (HOUR + 30),
  fromVisitBefore: (id) => squareMeters("art-0", id),
  crowding: [...PLACES.keys()].map((id) => squareMeters("art-1", id)).sort((a, b) => a - b)[63],
  isHere: (id) => Number(id === "art-1"),
  transitionsFromHere: (id) => link("transitions", "art-1", id),
  sequenceFromHere: (id) => link("sequence", "art-1", id),
  covisitsFromHere: (id) => link("covisits", "art-1", id),
  transitionsFromRecent: (id) =>
    link("transitions", "art-0", id) +
    link("transitions", "parks-0", id) / 2 +
    link("transitions", "art-1", id) / 3,
  nextKind: ["art-5", "bars-5"],
  placeHour: ["lunch", "plain", "club"],
  typeHour: ["lunch", "club"],

  ownVisits: { "art-1": 3, "art-0": 2, "cafes-0": 1, "art-5": 0 },
  ownVisitsThisWeek: { "cafes-0": 16 / (16 + 49), "parks-0": 16 / (16 + 9), "art-5": 0 },
  secondsSinceOwnVisit: { "art-1": HOUR, "cafes-0": 7 * DAY, "art-5": 400 * DAY },
  visitsSinceOwnVisit: { "art-1": 0, "art-0": 1, "cafes-0": 4, "art-5": 1_000 },
  ownVisitsAtThisMinute: {
    "cafes-0": LAST_WEEK,
    "parks-0": SUNDAY,
    "art-0": fading(7 * DAY + 2 * HOUR) / 145,
  },
  ownVisitsAtThisHour: {
    "cafes-0": LAST_WEEK,
    "parks-0": 0.3 * SUNDAY,
    "art-0": fading(7 * DAY + 2 * HOUR) / 5,
  },
  ownVisitsOnSuchDays: { "cafes-0": LAST_WEEK, "parks-0": 0 },
  ownVisitsOnThisWeekday: { "cafes-0": LAST_WEEK, "parks-0": 0 },
  ownTransitions: { "cafes-0": LAST_WEEK, "parks-0": SUNDAY, "art-0": 0 },
  ownTransitionsAtThisPace: ["cafes-0", "parks-0", "art-0"],
  ownVisitsAfterSuchGaps: ["art-1", "cafes-0", "parks-0", "art-5"],
  ownKindAtThisHour: ["cafes-5", "parks-5", "bars-5"],
};

for (const [source, name] of SOURCE_NAMES.entries())
  (featuresOf("general").includes(name) ? GENERAL : NEXT)[name] = (id) => share(source, id);

const near = (value) => expect.closeTo(value, -Math.log10(0.05 * Math.abs(value) + 1e-5));

test("every feature has one name and one test", () => {
  const names = FEATURE_GROUPS.flatMap(({ features }) => Object.keys(features));
  expect([...Object.keys(GENERAL), ...Object.keys(NEXT)].sort()).toEqual(names.sort());
});

test.each([
  ...Object.entries(GENERAL).map(([name, expected]) => [name, "general", expected]),
  ...Object.entries(NEXT).map(([name, expected]) => [name, "next", expected]),
])("%s", (name, task, expected) => {
  batch = batchFor(task);
  const column = columnOf(name, batch);
  const valuesAt = (ids) => ids.map((id) => column[batch.ids.indexOf(id)]);
  if (Array.isArray(expected)) {
    const values = valuesAt(expected);
    for (let i = 1; i < values.length; i++) expect(values[i], expected[i]).toBeLessThan(values[i - 1]);
  } else if (typeof expected === "object") {
    expect(valuesAt(Object.keys(expected))).toEqual(Object.values(expected).map(near));
  } else {
    const values = batch.ids.map(typeof expected === "number" ? () => expected : (id) => expected(id));
    expect([...column]).toEqual(values.map(near));
    if (typeof expected === "function") expect(values.some((value) => value !== 0)).toBe(true);
  }
});

test.each([
  ["isShortProfile", "general", { ratings: new Map([["art-0", 5]]) }, 1],
  [
    "idleDays",
    "general",
    { profile: userFact("gone", [], { visits: visitsAt([["art-0", ago(107 * DAY)]]) }).profile },
    Math.log(100),
  ],
  ["hasTime", "next", { at: { lat: 40, lon: 22 } }, 0],
  ["hasPosition", "next", { at: { time: ago(0) } }, 0],
  ["isAtLastVisit", "next", { profile: ANN, at: { lat: 40.3, lon: 22, time: ago(0) } }, 0],
  ["daySine", "next", { at: { time: ago(6 * HOUR) } }, 1],
])("%s follows the request", (name, task, query, expected) => {
  expect(columnOf(name, batchFor(task, query))[0]).toEqual(near(expected));
});

test.each([
  ["general", undefined],
  ["general", { ratings: new Map([["plain", 5]]) }],
  ["next", undefined],
  ["next", { at: { time: ago(0) } }],
  ["next", { at: { lat: -80, lon: 170 } }],
])("the network gets finite inputs, in the order of the stored names: %s %#", (task, query) => {
  const from = batchFor(task, query);
  const names = featuresOf(task).reverse();
  const inputs = computeFeatures(from.candidates, names, from.topSlots).slice();
  for (const [i, name] of names.entries()) {
    const scale = FEATURE_GROUPS.find(({ features }) => name in features).features[name];
    const gaps = columnOf(name, from).map((value, row) =>
      Math.abs(inputs[i * MOST_ROWS + row] - (scale === "linear" ? value : Math.log(value + scale))),
    );
    expect(Math.max(...gaps), name).toBeLessThan(0.01);
  }
});
