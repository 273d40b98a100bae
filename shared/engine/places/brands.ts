import { KINDS, type Kind } from "../../domain/kinds.ts";
import { cachedPer } from "../../math/cached.ts";
import { type Reading, STRENGTH } from "./names.ts";
import vocabulary from "./words/vocabulary.json" with { type: "json" };

interface Brand {
  key: string;
  kind: Kind;
  tastes: string[];
  /** Empty for a brand that is known worldwide. */
  countries: string[];
}

const brandsBySpelling = cachedPer(({ brands }: typeof vocabulary) => {
  const bySpelling = new Map<string, Brand[]>();
  for (const [meaning, list] of Object.entries(brands)) {
    const [kind, ...tastes] = meaning.split(",");
    for (const entry of list.split("|")) {
      const [names, countries] = entry.split("@");
      const spellings = names.split("=");
      const brand = { key: spellings[0], kind: kind as Kind, tastes, countries: countries?.split(",") ?? [] };
      for (const spelling of spellings)
        bySpelling.set(spelling, [...(bySpelling.get(spelling) ?? []), brand]);
    }
  }
  return bySpelling;
});

/** Fewer national brands than this could all match by chance. */
const LEAST_NATIONAL_BRANDS = 3;

/** The country with the most of its brands in the city. A Polish chain's name is only a name in Lisbon. */
function countryOf(keys: Iterable<string>): string | undefined {
  const votes = new Map<string, number>();
  for (const key of keys) {
    const countries = brandsBySpelling(vocabulary)
      .get(key)
      ?.flatMap((brand) => brand.countries);
    for (const country of new Set(countries)) votes.set(country, (votes.get(country) ?? 0) + 1);
  }
  const [country, count] = [...votes].sort(([, a], [, b]) => b - a)[0] ?? [];
  return count >= LEAST_NATIONAL_BRANDS ? country : undefined;
}

/** Branches of these add their district to the brand, and seldom a word that gives their kind. */
const NAMED_BY_DISTRICT = new Set<Kind>(["hotel", "cinema"]);

/** Finds the brand that a name is, or that it starts with, given how many of a city's places have each key. */
export function brandFinder(uses: Map<string, number>): (key: string, named: Reading) => Brand | undefined {
  const country = countryOf(uses.keys()) ?? "";
  const spelled = (spelling: string) => {
    const brands = brandsBySpelling(vocabulary).get(spelling);
    return (
      brands?.find(({ countries }) => countries.includes(country)) ??
      brands?.find(({ countries }) => !countries[0])
    );
  };

  return (key, named) => {
    const whole = spelled(key);
    if (whole) return whole;
    for (let end = key.lastIndexOf(" "); end > 0; end = key.lastIndexOf(" ", end - 1)) {
      const start = key.slice(0, end);
      const brand = spelled(start);
      if (!brand) continue;
      // One word may match by chance, unless the city has branches that go by it.
      const hasBranches = (uses.get(start) ?? 0) > 2;
      const isSure = hasBranches || start.includes(" ") || NAMED_BY_DISTRICT.has(brand.kind);
      const isAlike = named.kind !== null && KINDS[named.kind].group === KINDS[brand.kind].group;
      if (
        isSure ? isAlike || named.strength < STRENGTH.taste : named.kind === brand.kind && !brand.countries[0]
      )
        return brand;
    }
    return undefined;
  };
}
