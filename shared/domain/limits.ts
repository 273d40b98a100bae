/** Limits on single facts. Files and the API refuse the same things. */
export const FACT_LIMITS = {
  idBytes: 256,
  nameLength: 500,
  categoryLength: 200,
  categoriesPerPlace: 500,
  namesBytes: 16 * 1024,
  openingHoursLength: 1_000,
  attributesBytes: 8 * 1024,
  attributeNameLength: 100,
  boost: 1_000,
  homeLength: 200,
  tipLength: 5_000,
  placesPerList: 50_000,
  visitCount: 1_000_000,
  listsPerUser: 500,
  savedPlacesPerUser: 10_000,
  interestsPerUser: 200,
} as const;

/** Limits on one question to the engine. */
export const QUERY_LIMITS = {
  limit: 100,
  pagingDepth: 1_000,
  neighbours: 300,
  people: 8,
  wishLength: 300,
  pinned: 200,
  awayFrom: 50,
  whereConditions: 50,
  whereValueLength: 200,
} as const;

export const DEFAULT_LIMIT = 10;
