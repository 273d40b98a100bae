import { KINDS, type KindGroup } from "../../domain/kinds.ts";
import type { Points } from "../../math/geography.ts";
import { distanceMeters } from "../../math/geography.ts";
import type { Identity } from "./identify.ts";
import { isGenericWord } from "./lexicon.ts";

const SAME_SPOT_METERS = 200;
const SAME_GROUNDS_METERS = 700;
const SPREAD_OUT = new Set<KindGroup | null>(["sights", "outdoors", "leisure"]);
/** Past this many places with the same distinctive words, they are no copies, and comparing all pairs is slow. */
const MOST_COPIES = 40;

/** People drop the last word of such names. The name of a park or a monument without it is another place. */
const OFTEN_SHORTENED = new Set<KindGroup | null>(["meals", "snacks", "nightlife", "shows", "lodging"]);

function groupBy(count: number, keyOf: (place: number) => string): Map<string, number[]> {
  const groups = new Map<string, number[]>();
  for (let place = 0; place < count; place++) {
    const key = keyOf(place);
    if (key && !groups.get(key)?.push(place)) groups.set(key, [place]);
  }
  return groups;
}

/**
 * Numbers the chains from 1; a place on its own gets 0. Two places are of one chain if they have one brand or name,
 * if one name only adds to the other ("Joe's Pizza Uptown"), or if they stand together and one name ends the other or they differ only in generic
 * words ("Katz's Deli" and "Katz's Delicatessen").
 */
export function findChains(identities: Identity[], { lat, lon }: Points): Uint32Array {
  const count = identities.length;
  const parents = Uint32Array.from(identities.keys());
  const rootOf = (place: number): number => {
    let root = place;
    while (parents[root] !== root) root = parents[root] = parents[parents[root]];
    return root;
  };
  const join = (a: number, b: number) => {
    parents[rootOf(a)] = rootOf(b);
  };
  const groupOf = (place: number) => identities[place].kind && KINDS[identities[place].kind].group;
  const areTogether = (a: number, b: number) =>
    distanceMeters(lat[a], lon[a], lat[b], lon[b]) <
    (SPREAD_OUT.has(groupOf(a)) ? SAME_GROUNDS_METERS : SAME_SPOT_METERS);
  const isShortFor = (a: number, b: number) =>
    identities[a].key.split(" ").every((word) => identities[b].key.split(" ").includes(word));
  const distinctive = (key: string) =>
    key
      .split(" ")
      .filter((word) => !isGenericWord(word))
      .join(" ");

  // "Pizzeria Moss" and "Moss Pizzeria".
  for (const places of groupBy(count, (place) =>
    identities[place].key.split(" ").sort().join(" "),
  ).values()) {
    // "Union Square" and "Union Square, the café" are not one place.
    const firstOfGroup = new Map<string | null, number>();
    for (const place of places) {
      const group = identities[place].isBrand ? null : groupOf(place);
      const first = firstOfGroup.get(group) ?? place;
      firstOfGroup.set(group, first);
      join(place, first);
    }
  }

  const byKey = groupBy(count, (place) => identities[place].key);
  for (const [key, [place]] of byKey) {
    for (let end = key.lastIndexOf(" "); end > 0; end = key.lastIndexOf(" ", end - 1)) {
      const start = key.slice(0, end);
      const shorter = byKey.get(start)?.[0];
      if (shorter === undefined || !start.includes(" ") || !distinctive(start) || !identities[shorter].kind)
        continue;
      if (identities[place].kind === identities[shorter].kind) join(place, shorter);
    }
  }

  identities.forEach(({ key, kind }, place) => {
    for (let start = key.indexOf(" "); start > 0 && kind; start = key.indexOf(" ", start + 1)) {
      const end = key.slice(start + 1);
      const shorter = end.includes(" ") ? byKey.get(end)?.[0] : undefined;
      if (shorter !== undefined && identities[shorter].kind === kind && areTogether(place, shorter))
        join(place, shorter);
    }
  });

  for (const places of groupBy(count, (place) => distinctive(identities[place].key)).values()) {
    if (places.length > MOST_COPIES) continue;
    for (const a of places) {
      for (const b of places) {
        const [first, second] = [groupOf(a), groupOf(b)];
        // "Ponte Vecchio" is not "Palazzo Vecchio", and "The Pond at Moss Park" is not "Moss Park Grill".
        const isAlike = isShortFor(a, b)
          ? first === second || (!first && OFTEN_SHORTENED.has(second))
          : first === second && (!SPREAD_OUT.has(first) || identities[a].kind === identities[b].kind);
        if (isAlike && areTogether(a, b)) join(a, b);
      }
    }
  }

  const sizes = new Uint32Array(count);
  for (let place = 0; place < count; place++) sizes[rootOf(place)]++;
  let chains = 0;
  const numbers = sizes.map((size) => (size > 1 ? ++chains : 0));
  return numbers.map((_, place) => numbers[rootOf(place)]);
}
