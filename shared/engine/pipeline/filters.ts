import type { Kind } from "../../domain/kinds.ts";
import type { Profile } from "../../domain/profile.ts";
import { cachedPer } from "../../math/cached.ts";
import { boxAround, distanceMeters, isInBox } from "../../math/geography.ts";
import { range, rowOf, transpose } from "../../math/sparse.ts";
import { pointsInBox } from "../../math/spatial-index.ts";
import { type Condition, placesMeeting } from "../dataset/attribute-index.ts";
import { categoriesNamed, categoryTableOf } from "../dataset/categories.ts";
import { type Places, placeCount, placeNumber } from "../dataset/city.ts";
import { stringCount } from "../dataset/strings.ts";
import { CLOSED, OPEN, statesAt } from "../hours/hours.ts";
import type { Model } from "../model/model.ts";
import type { Content } from "../places/content.ts";
import { tastesNamed } from "../places/taste-names.ts";
import { isIndoors, priceLevel } from "../places/traits.ts";
import { suitsParty } from "./party.ts";
import { type Filters, momentOf, type Query, type ServingContext } from "./query.ts";
import { type PlaceTest, visibilityOf } from "./visibility.ts";

/** Which places may appear in an answer. */
export interface Eligibility {
  allows: PlaceTest;
  /** Distinct places that include all the allowed ones, where a filter narrows them down that way. */
  within: Uint32Array | null;
  /** Whether their popularity is taken under the privacy floor. */
  privacyFloor?: boolean;
}

interface Restriction {
  allows: PlaceTest;
  /** Lists distinct places that include all the allowed ones. */
  within?(): Iterable<number>;
  /** The same, where those may be too many to rank one by one. */
  among?: Uint32Array;
}

/** Null for a value that restricts nothing. */
type Filter<Value> = (
  value: Value,
  model: Model,
  request: Filters,
  context: ServingContext,
) => Restriction | null;
type FilterValues = Required<Filters & Pick<Query, "party">>;

/** Every filter, the cheapest tests first. */
const FILTERS: { [Name in keyof FilterValues]: Filter<FilterValues[Name]> } = {
  candidates(ids, { places }) {
    const candidates = knownPlaces(places, ids);
    return { allows: (place) => candidates.has(place), within: () => candidates };
  },
  exclude(ids, { places }) {
    const excluded = knownPlaces(places, ids);
    return { allows: (place) => !excluded.has(place) };
  },
  bbox: (box, { places, spatial }) => ({
    allows: (place) => isInBox(box, places.lat[place], places.lon[place]),
    within: () => pointsInBox(spatial, box),
  }),
  near({ lat, lon, radiusMeters }, { places, spatial }) {
    if (radiusMeters === undefined) return null;
    return {
      allows: (place) => distanceMeters(lat, lon, places.lat[place], places.lon[place]) <= radiusMeters,
      within: () => pointsInBox(spatial, boxAround(lat, lon, radiusMeters)),
    };
  },
  where: whereFilter,
  kinds: (kinds, model) => (kinds.length > 0 ? { allows: hasAnyKind(model, kinds) } : null),
  excludeKinds(kinds, model) {
    const isExcluded = hasAnyKind(model, kinds);
    return { allows: (place) => !isExcluded(place) };
  },
  minRating: (least, { places }) => ({ allows: (place) => places.rating[place] >= least }),
  minPrice: (least, model) => ({ allows: (place) => (priceLevel(model, place) ?? 0) >= least }),
  indoors: (wanted, model) => ({ allows: (place) => isIndoors(model, place) === wanted }),
  party: (party, model) => ({ allows: suitsParty(model, party) }),
  awayFrom: (circles, { places }) => ({
    allows: (place) =>
      !circles.some(
        ({ lat, lon, radiusMeters }) =>
          distanceMeters(lat, lon, places.lat[place], places.lon[place]) <= radiusMeters,
      ),
  }),
  tastes: (names, model) => (names.length > 0 ? withAnyTaste(model, names) : null),
  excludeTastes(names, model) {
    const isExcluded = withAnyTaste(model, names).allows;
    return { allows: (place) => !isExcluded(place) };
  },
  categories: (names, { places }) => (names.length > 0 ? { allows: hasAnyCategory(places, names) } : null),
  allCategories(names, { places }) {
    const tests = names.map((name) => hasAnyCategory(places, [name]));
    return { allows: (place) => tests.every((test) => test(place)) };
  },
  excludeCategories(names, { places }) {
    const isExcluded = hasAnyCategory(places, names);
    return { allows: (place) => !isExcluded(place) };
  },
  openAt(_, model, request, context) {
    const stateOf = statesAt(model.hours, momentOf(request, context));
    const keepsUnknown = request.unknownHours === "keep";
    return {
      allows: (place) => (keepsUnknown ? stateOf(place) !== CLOSED : stateOf(place) === OPEN),
      among: allPlacesOf(model),
    };
  },
  unknownHours: () => null,
};

const FILTER_NAMES = Object.keys(FILTERS) as (keyof FilterValues)[];

export function eligibilityOf(
  model: Model,
  request: Filters & Pick<Query, "profile" | "party">,
  context: ServingContext,
): Eligibility {
  const restrictionOf = <Name extends keyof FilterValues>(
    name: Name,
    value: FilterValues[Name] | undefined,
  ) => (value === undefined ? null : FILTERS[name](value, model, request, context));
  let allows = visibilityOf(model.places, context, request.profile);
  if (request.profile?.dismissed.length) allows = both(allows, notDismissed(model.places, request.profile));
  let within: Uint32Array | null = null;
  let among: Uint32Array | undefined;
  for (const name of FILTER_NAMES) {
    const restriction = restrictionOf(name, request[name]);
    if (restriction) allows = both(allows, restriction.allows);
    if (restriction?.within) within ??= new Uint32Array(restriction.within());
    if (restriction?.among && restriction.among.length < (among?.length ?? Infinity))
      among = restriction.among;
  }
  if (among) within ??= ifFew(among, allows, placeCount(model));
  return { allows, within, privacyFloor: context.privacyFloor };
}

function notDismissed(places: Places, { dismissed }: Pick<Profile, "dismissed">): PlaceTest {
  const unwanted = knownPlaces(places, dismissed);
  return (place) => !unwanted.has(place);
}

const both =
  (first: PlaceTest, second: PlaceTest): PlaceTest =>
  (place) =>
    first(place) && second(place);

export const narrowed = ({ allows, within, privacyFloor }: Eligibility, test: PlaceTest): Eligibility => ({
  allows: both(allows, test),
  within,
  privacyFloor,
});

export function knownPlaces(places: Places, ids: Iterable<string>): Set<number> {
  const known = new Set<number>();
  for (const id of ids) known.add(placeNumber(places, id));
  known.delete(-1);
  return known;
}

function hasAnyCategory(places: Places, names: readonly string[]): PlaceTest {
  const { canonical } = categoryTableOf(places);
  const wanted = new Set(names.flatMap((name) => categoriesNamed(places, name)));
  const { offsets, columns } = places.categories;
  return (place) => {
    for (let entry = offsets[place]; entry < offsets[place + 1]; entry++) {
      if (wanted.has(canonical[columns[entry]])) return true;
    }
    return false;
  };
}

function hasAnyKind({ content: { kinds, kindNames } }: Model, wanted: readonly Kind[]): PlaceTest {
  const isWanted = [false, ...kindNames.map((kind) => wanted.includes(kind))];
  return (place) => isWanted[kinds[place]];
}

const placesByTasteOf = cachedPer(({ tastes, tasteNames }: Content) =>
  transpose(tastes, stringCount(tasteNames)),
);

function withAnyTaste({ content }: Model, names: readonly string[]): Restriction {
  const { kinds, kindNames } = content;
  const firstTaste = kindNames.length + 1;
  const isKindWanted = new Uint8Array(firstTaste);
  const hasTaste = new Uint8Array(kinds.length);
  const among: number[] = [];
  for (const taste of new Set(names.flatMap((name) => tastesNamed(content, name)))) {
    if (taste < firstTaste) isKindWanted[taste] = 1;
    else {
      for (const place of rowOf(placesByTasteOf(content), taste - firstTaste)) {
        if (hasTaste[place] === 0) among.push(place);
        hasTaste[place] = 1;
      }
    }
  }
  return {
    allows: (place) => (hasTaste[place] | isKindWanted[kinds[place]]) === 1,
    among: isKindWanted.includes(1) ? undefined : new Uint32Array(among),
  };
}

/** Where at most this share of the places passes, ranking them alone beats testing the best of all. */
const FEW_PLACES = 1 / 16;
/** So many places, spread over a list, tell roughly what share of it passes. */
const SAMPLED_PLACES = 256;

/** The allowed ones of some places, or null where they are many. */
function ifFew(places: Uint32Array, allows: PlaceTest, cityPlaces: number): Uint32Array | null {
  const stride = Math.ceil(places.length / SAMPLED_PLACES);
  let estimate = 0;
  for (let i = 0; i < places.length; i += stride) if (allows(places[i])) estimate += stride;
  if (estimate > FEW_PLACES * cityPlaces) return null;
  const allowed: number[] = [];
  for (let i = 0; i < places.length; i++) if (allows(places[i])) allowed.push(places[i]);
  return new Uint32Array(allowed);
}

const allPlacesOf = cachedPer((model: Model) => range(placeCount(model)));

/** An app has a few fixed conditions, such as a switch for wheelchairs, and sends them again and again. */
const recentWheresOf = cachedPer((_: Model) => new Map<string, Restriction>());
const WHERES_KEPT = 8;

function whereFilter(where: FilterValues["where"], model: Model): Restriction | null {
  const conditions = Object.entries(where);
  if (conditions.length === 0) return null;
  const recent = recentWheresOf(model);
  const key = JSON.stringify(conditions);
  const restriction = recent.get(key) ?? meetingAll(conditions, model);
  if (recent.size >= WHERES_KEPT) recent.clear();
  recent.set(key, restriction);
  return restriction;
}

function meetingAll(conditions: [string, Condition][], model: Model): Restriction {
  // How many conditions each place has met, for as long as it has met them all.
  const met = new Uint16Array(placeCount(model));
  const passing = new Uint32Array(met.length + 1);
  let count = 0;
  conditions.forEach(([name, condition], turn) => {
    count = 0;
    for (const places of placesMeeting(model.attributeIndex, name, condition)) {
      // Without a branch, since the processor can't predict which places pass.
      for (let i = 0; i < places.length; i++) {
        const passes = Number(met[places[i]] === turn);
        met[places[i]] += passes;
        passing[count] = places[i];
        count += passes;
      }
    }
  });
  return { allows: (place) => met[place] === conditions.length, among: passing.slice(0, count) };
}
