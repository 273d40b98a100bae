// A whole OpenStreetMap extract is mostly streets, houses, trees and benches. These rules pick the places from it.

export type Tags = Readonly<Record<string, string>>;

/** By key, the values that make a place of something that has a name. */
const NAMED: Record<string, RegExp> = {
  tourism: /^(?!no$|information$)/,
  amenity:
    /^(?!no$|bench$|bicycle_parking$|motorcycle_parking$|parking_(entrance|space)$|post_box$|recycling$|telephone$|vending_machine$|waste_)/,
  historic: /^(?!no$)/,
  leisure: /^(?!no$)/,
  shop: /^(?!no$)/,
  craft: /^(?!no$)/,
  healthcare: /^(?!no$)/,
  club: /^(?!no$)/,
  natural:
    /^(beach|peak|hill|volcano|cave_entrance|spring|hot_spring|geyser|arch|rock|cape|water|wood|glacier)$/,
  man_made: /^(bridge|tower|communications_tower|lighthouse|observatory|obelisk|pier|windmill|watermill)$/,
  waterway: /^waterfall$/,
  place: /^square$/,
  landuse: /^cemetery$/,
  boundary: /^national_park$/,
  railway: /^station$/,
  aeroway: /^aerodrome$/,
  building: /^(cathedral|church|chapel|mosque|synagogue|temple|shrine|castle|palace|museum|stadium)$/,
};

/** What people look for even where it has no name. */
const UNNAMED: Record<string, RegExp> = {
  tourism: /^viewpoint$/,
  amenity: /^(toilets|drinking_water|atm|pharmacy)$/,
  leisure: /^playground$/,
};

const matcher = (rules: Record<string, RegExp>): ((tags: Tags) => boolean) => {
  const entries = Object.entries(rules);
  return (tags) => entries.some(([key, values]) => key in tags && values.test(tags[key]));
};
const isNamedPlace = matcher(NAMED);
const isUnnamedPlace = matcher(UNNAMED);

export function isPlace(tags: Tags): boolean {
  if (!(tags.name ?? tags["name:en"] ?? tags.brand)) return isUnnamedPlace(tags);
  if (/^(route|route_master|network)$/.test(tags.type)) return false;
  // Each radio station's aerial is mapped as a tower.
  const isAerial =
    tags["tower:type"] === "communication" || (tags.man_made === "tower" && "frequency" in tags);
  if (isAerial && !tags.tourism) return false;
  const isSquare = tags.highway === "pedestrian" && (tags.area === "yes" || tags.type === "multipolygon");
  const isKnownBuilding = "building" in tags && Boolean(tags.wikipedia ?? tags.wikidata ?? tags.heritage);
  const isVisitorCentre = /^(office|visitor_centre)$/.test(tags.information);
  return isNamedPlace(tags) || isSquare || isKnownBuilding || isVisitorCentre;
}
