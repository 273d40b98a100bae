/** Turns terms into wishes: the fields that each asks for, and how they may be loosened. */
import { BROAD_INTERESTS, KINDS, type Kind } from "../../domain/kinds.ts";
import { cachedPer } from "../../math/cached.ts";
import { distanceMeters } from "../../math/geography.ts";
import { hasAttribute, placesMeeting } from "../dataset/attribute-index.ts";
import type { Places } from "../dataset/city.ts";
import type { Model } from "../model/model.ts";
import { eligibilityOf } from "../pipeline/filters.ts";
import { momentOf, type Query } from "../pipeline/query.ts";
import { mostPopular } from "../pipeline/rank.ts";
import { kindOf } from "../places/content.ts";
import { tastesNamed } from "../places/taste-names.ts";
import { timeZoneAt } from "../time-zones/time-zones.ts";
import type { Circle, Understood } from "./fields.ts";
import type { Asking } from "./read.ts";
import type { Wish } from "./relax.ts";
import { guess, hasPrices, isSubject, isToEat, subjectWishes, wordsOfAll } from "./subjects.ts";
import { singularOf, type Term } from "./terms.ts";
import { clockTimeOf, hourOf, timeOf } from "./times.ts";

type Point = { lat: number; lon: number };
type Meaning = Omit<Wish, "words">;

/** "Near" is a short walk, and then a longer one or a ride. A whole day needs more room. */
const NEAR_METERS = [700, 1_500, 4_000, 10_000];
const PLAN_NEAR_METERS = [2_000, 5_000, 10_000];
/** A chain may have many branches. A public key may exclude 2,000 places. */
const MOST_EXCLUDED = 1_000;
/** What "good" means, in stars out of five. */
const GOOD_STARS = 4;
/** OpenStreetMap's ways to say yes. */
const YES = ["yes", "only", "wlan", "leashed", "recommended", "required"];
const LOVED = 5;
/** A word may name two kinds, as "exhibitions" does, and still be a wish for a stop of each. */
const MOST_KINDS_NAMED = 2;
/** A plan asks these only of places to eat. Any other attribute, as in "coffee with wifi", would have to hold at every stop. */
const OF_MEALS = /^(outdoor_seating|takeaway|delivery|reservation)$/;

/** The top of the scale that the places' ratings are on; 0 if they have none. */
const ratingScaleOf = cachedPer(({ rating }: Places) => {
  const most = rating.reduce((most, each) => Math.max(most, each || 0), 0);
  return [0, 1, 5, 10, 100].find((scale) => most <= scale) ?? most;
});

const need = (fields: Understood): Meaning => ({ strength: "need", steps: [fields] });
const detail = (fields: Understood): Meaning => ({ strength: "detail", steps: [fields], slack: 1 });

function having({ attributeIndex }: Model, attribute: string): Meaning {
  const values = YES.filter((value) => placesMeeting(attributeIndex, attribute, value)[0].length > 0);
  return detail({ where: { [attribute]: values.length > 1 ? values : (values[0] ?? "yes") } });
}

export function positionIn({ at, near }: Query): Point | undefined {
  const { lat, lon } = at?.lat === undefined ? (near ?? {}) : at;
  return lat === undefined || lon === undefined ? undefined : { lat, lon };
}

function around({ isPlan }: Asking, point: Point | undefined, meters?: number): Meaning | undefined {
  if (!point || Number.isNaN(point.lat)) return undefined;
  const radii = meters
    ? [1, 2, 4, 8].map((times) => times * meters)
    : isPlan
      ? PLAN_NEAR_METERS
      : NEAR_METERS;
  const steps = radii.map((radiusMeters) => ({ near: { ...point, radiusMeters } }));
  const ifLoosened = "No such place is known that near, so these are farther away.";
  return { strength: "place", steps, slack: meters ? 0 : 2, ifLoosened };
}

function within(asking: Asking, { area = {}, words }: Term, meters?: number): Meaning | undefined {
  const { circle, districts } = area;
  if (districts)
    return {
      ...detail({ where: { neighbourhood: districts.length > 1 ? districts : districts[0] } }),
      strength: "place",
    };
  const meaning = circle && around(asking, circle, meters ?? Math.max(NEAR_METERS[0], circle.radiusMeters));
  return meaning && { ...meaning, slack: 1, note: roughly(words, circle) };
}

const roughly = (words: string, { radiusMeters }: Circle): string =>
  `The bounds of "${words}" aren't known, so it is taken to be a circle ${(radiusMeters / 500).toFixed(1)} km across.`;

/** "The station" is the one nearest to the user, or else the best known. */
function landmarkOf({ model, request, context }: Asking, { named, subject }: Term): Point | undefined {
  const { lat, lon } = model.places;
  const here = positionIn(request);
  let places = named?.places ?? [];
  if (subject) {
    const eligibility = eligibilityOf(
      model,
      { tastes: subject.taste ? [subject.taste] : subject.kinds },
      context,
    );
    places = mostPopular(model, { ...eligibility, privacyFloor: true }, here ? 200 : 5);
  }
  places = places.filter((place) => !Number.isNaN(lat[place]));
  const metersTo = (place: number) =>
    here && subject ? distanceMeters(here.lat, here.lon, lat[place], lon[place]) : 0;
  const [place] = places.sort((a, b) => metersTo(a) - metersTo(b));
  return place === undefined ? undefined : { lat: lat[place], lon: lon[place] };
}

/** `maxPrice` keeps the places whose price is unknown, so where prices are known, a `minPrice` of 1 leaves those out. */
function priced(fields: Understood, arePricesKnown: boolean): Meaning {
  const { minPrice, party: { maxPrice = 0 } = {} } = fields;
  if (minPrice) return { strength: "price", steps: [fields, { minPrice: Math.min(2, minPrice) }], slack: 1 };
  if (!arePricesKnown) return { strength: "price", steps: [fields] };
  const known = [...new Set([maxPrice, Math.max(2, maxPrice)])].map((most) => ({
    party: { maxPrice: most },
    minPrice: 1,
  }));
  return {
    strength: "price",
    steps: [...known, { party: { maxPrice: Math.max(2, maxPrice) } }],
    slack: known.length,
  };
}

const mealOf = (meal: string) => (meal === "brunch" ? "breakfast" : meal);

function negated(asking: Asking, term: Term, terms: Term[]): Meaning | undefined {
  const { subject, named, area, attribute, role, time, words } = term;
  const without = (places: number[]) => need({ exclude: asking.idsOf(places, MOST_EXCLUDED) });
  if (area) return area.circle && { ...need({ awayFrom: [area.circle] }), note: roughly(words, area.circle) };
  if (named?.as === "near") {
    const point = landmarkOf(asking, term);
    return point && need({ awayFrom: [{ ...point, radiusMeters: NEAR_METERS[0] }] });
  }
  // A common word that is in some names, as in "not central", is too little to act on.
  if (named) return named.as === "partly" ? undefined : without(named.places);
  // "Seafood, but no oysters" is still for seafood.
  if (subject?.isNarrow && terms.some((other) => isSubject(other) && other.subject?.taste === subject.taste))
    return without(asking.names.described(singularOf(words)));
  // In "no Italian restaurants" and "no art museums", only the taste is unwanted.
  const before = terms[terms.indexOf(term) - 1];
  if (before?.isNegated && (role === "food" ? before.subject : before.subject?.taste && !subject?.taste))
    return need({});
  if (subject)
    return need(subject.taste ? { excludeTastes: [subject.taste] } : { excludeKinds: subject.kinds });
  if (role === "food") return need({ excludeKinds: ["restaurant", "fast_food"] });
  if (attribute && hasAttribute(asking.model.attributeIndex, attribute))
    return need({ where: { [attribute]: false } });
  return asking.isPlan && time?.meal ? need({ meals: { [mealOf(time.meal)]: false } }) : undefined;
}

/** The broad interest that these kinds make up most of. A day would promise each kind a stop, however slight its best place. */
const broadInterestOf = (kinds: Kind[]): string | undefined =>
  Object.entries<Kind[]>(BROAD_INTERESTS).find(
    ([, all]) => kinds.length > all.length / 2 && kinds.every((kind) => all.includes(kind)),
  )?.[0];

/** A day needs sights and meals both, so what is named becomes an interest or a stop, and not a filter. */
function onPlan(asking: Asking, terms: Term[], at: number): Meaning | undefined {
  const { subject, named, time, role, words } = terms[at];
  const { model, idsOf } = asking;
  if (named) return named.as === "partly" ? undefined : need({ include: idsOf(named.places, 1) });
  const [before, after] = [terms[at - 1], terms[at + 1]];
  if (time?.meal) {
    const clock = after?.time?.clock && clockTimeOf(hourOf([time, after.time]) ?? 0);
    return need({ meals: { [mealOf(time.meal)]: clock ? [clock, clock] : true } });
  }
  if (time?.clock && before?.time?.meal) return need({});
  // The "bar" of "sushi bar" and the "food" of "vegan food" add nothing.
  const isPart = before?.subject?.taste ?? before?.need?.party?.diet;
  if (
    isPart &&
    !subject?.taste &&
    (role === "food" || subject?.kinds.some((kind) => kind === "bar" || kind === "shop"))
  )
    return need({});
  if (subject?.kinds.length && subject.kinds.every((kind) => KINDS[kind].errand)) return undefined;
  const taste = role === "food" ? "food" : subject?.taste;
  // The narrowest name that the city knows: "castles" are not just any historic sites.
  const known = [
    subject?.isNarrow && singularOf(words),
    taste,
    subject && broadInterestOf(subject.kinds),
  ].find((name) => name && tastesNamed(model.content, name).length > 0);
  // Museums can stand in for art and bars for cocktails, but restaurants not for a cuisine that the city lacks.
  const kinds = taste && isToEat(terms[at]) ? [] : (subject?.kinds ?? []);
  // "Sightseeing" stands for any of many kinds, which a day has without being asked.
  if (!known && kinds.length > MOST_KINDS_NAMED) return need({});
  const unwanted = terms.flatMap(
    (term) => (term.isNegated && !term.subject?.taste && term.subject?.kinds) || [],
  );
  const interests = known ? [known] : kinds.filter((kind) => !unwanted.includes(kind) && !KINDS[kind].errand);
  return interests.length > 0
    ? need({ interests: Object.fromEntries(interests.map((name) => [name, LOVED])) })
    : undefined;
}

/** The wishes in some terms, and the terms that ask for something that can't be done. */
export function wishesIn(asking: Asking, terms: Term[]): { wishes: Wish[]; unused: Term[] } {
  const { model, request, context, isPlan, idsOf } = asking;
  const stated = terms.filter(({ isNegated }) => !isNegated);
  const isSought = stated.some(({ named }) => named?.as === "itself") && !stated.some(isSubject);
  const { wishes, isFood, unused } =
    isPlan || isSought ? { wishes: [], isFood: false, unused: [] } : subjectWishes(asking, terms);
  const hasSubject = wishes.some(({ words }) => words !== "");
  const meters = stated.find((term) => term.meters)?.meters;
  const hasLandmark = stated.some(({ named, area }) => area?.circle || named?.as === "near");

  function ofFields(fields: Understood, isFirm: boolean): Meaning | undefined {
    if (fields.minPrice && isPlan) return undefined;
    if (fields.minPrice || (fields.party?.maxPrice && !isFirm))
      return priced(fields, isFood && hasPrices(model));
    // Eating outside is about the tables, not the kind of place.
    const seated = fields.indoors === false && isFood && having(model, "outdoor_seating");
    if (isFirm) return need(seated ? seated.steps[0] : fields);
    if (seated) return seated;
    return fields.where && isFood ? undefined : { ...detail(fields), slack: 0 };
  }

  function ofName(term: Term, { places, as }: NonNullable<Term["named"]>): Meaning | undefined {
    if (as === "near") return around(asking, landmarkOf(asking, term), meters);
    if (as === "like") {
      const kind = kindOf(model, places[0]);
      if (kind && !hasSubject && !isPlan) wishes.push(guess([{ kinds: [kind] }], "detail"));
      const [id] = idsOf(places);
      return need({ ratings: { [id]: LOVED }, ...(isPlan && { exclude: [id] }) });
    }
    if (isPlan) return onPlan(asking, terms, terms.indexOf(term));
    const isSure = (other?: string) => other === "itself" || other === "likely";
    const sought = stated.flatMap(({ named }) =>
      named && (isSure(as) ? isSure(named.as) : named.as === as) ? named.places : [],
    );
    // In "a rainy day with my grandmother", Grandmother's Kitchen is not what is sought.
    // Nor are two parts of names, as in "read a book", unless each is a famous place's and no other word is unknown.
    const vague = stated.filter(({ role, named }) => role === "unknown" || named?.as === "partly");
    const isSentence =
      vague.length > 0 &&
      stated.filter(({ named }) => named?.as === "likely" || named?.as === "partly").length > 1;
    const hasOthers =
      isSought || isSentence || terms.some((each) => each.need ?? each.fields ?? each.isNegated);
    if (!hasSubject && (as === "itself" || (isSought && isSure(as)) || !hasOthers))
      return { strength: "subject", steps: [{ candidates: idsOf(sought), includeSeen: true }] };
    return hasSubject ? { ...detail({ candidates: idsOf(places) }), isGuess: true } : undefined;
  }

  function meaningOf(term: Term, at: number): Meaning | undefined {
    const { role, fields, opposite, attribute, named, area } = term;
    if (isPlan && attribute && !OF_MEALS.test(attribute)) return undefined;
    if (term.isNegated) return opposite ? ofFields(opposite, true) : negated(asking, term, terms);
    if (term.need) return need(term.need);
    if (fields) return ofFields(fields, false);
    if (attribute) return having(model, attribute);
    if (area) return within(asking, term, meters);
    if (named) return ofName(term, named);
    if (role === "nearMe" || role === "near" || term.meters)
      return hasLandmark ? need({}) : around(asking, positionIn(request), meters);
    if (isPlan) return onPlan(asking, terms, at);
    const scale = ratingScaleOf(model.places);
    if (scale === 0 || (role !== "best" && !term.stars)) return undefined;
    const steps = [0, 0.5, 1].map((less) => ({
      minRating: Math.max(0, (((term.stars ?? GOOD_STARS) - less) * scale) / 5),
    }));
    return { strength: "quality", steps, slack: steps.length, isGuess: !term.stars };
  }

  const times = isPlan ? [] : stated.filter(({ time }) => time);
  terms.forEach((term, at) => {
    const isTaken =
      !isPlan && !term.isNegated && (times.includes(term) || isSubject(term) || term.role === "food");
    if (isTaken || /^(filler|not|notBefore|or|comma|in|like)$/.test(term.role ?? "")) return;
    const meaning = meaningOf(term, at);
    const words =
      term.isNegated && !/^(away|far|outside) /.test(term.words) ? `not ${term.words}` : term.words;
    if (meaning) wishes.push({ words, ...meaning, ...(isPlan && { slack: 0 }) });
    else unused.push({ ...term, words });
  });

  if (times.length > 0) {
    const said = times.flatMap(({ time }) => time ?? []);
    const zone = timeZoneAt(model, positionIn(request)) || "UTC";
    const openAt = timeOf(said, zone, momentOf({ at: request.at }, context));
    const lenient: Understood = {
      openAt: openAt === "now" && request.at?.time ? new Date(request.at.time).toISOString() : openAt,
      unknownHours: "keep",
    };
    const isStrict = said.some(({ mustBeOpen }) => mustBeOpen);
    const ifLoosened = "No such place is known to be open then, so these have unknown hours.";
    const steps = isStrict ? [{ openAt: lenient.openAt }, lenient] : [lenient];
    wishes.push({ words: wordsOfAll(times), strength: "time", steps, ifLoosened, slack: steps.length - 1 });
  }
  return { wishes, unused };
}
