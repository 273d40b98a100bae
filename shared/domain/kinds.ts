/** Kinds of one group can stand in for each other: someone who likes museums may well like a gallery. */
export const KIND_GROUPS = [
  "meals",
  "snacks",
  "nightlife",
  "exhibits",
  "shows",
  "sights",
  "outdoors",
  "leisure",
  "shopping",
  "transport",
  "lodging",
  "services",
] as const;
export type KindGroup = (typeof KIND_GROUPS)[number];

export interface KindInfo {
  label: string;
  /** As in "you like museums". */
  plural: string;
  group: KindGroup;
  /** People go there because they must, so nobody needs it recommended. */
  errand: boolean;
  visitMinutes: number;
  /** When people usually go, in hours after local midnight. An end above 24 is in the next day. */
  usualHours: readonly [from: number, until: number];
  /** From 0 to 1: how much a visitor would want such a place when nothing else is known of it. */
  appeal: number;
}

const ERRAND_GROUPS: readonly KindGroup[] = ["transport", "lodging", "services"];

const kind = (
  label: string,
  plural: string,
  group: KindGroup,
  visitMinutes: number,
  usualHours: KindInfo["usualHours"],
  appeal = 0,
): KindInfo => ({
  label,
  plural,
  group,
  errand: ERRAND_GROUPS.includes(group),
  visitMinutes,
  usualHours,
  appeal,
});

/** The plain types of place. The lengths, hours and appeal are estimates, not measurements. */
export const KINDS = {
  restaurant: kind("Restaurant", "restaurants", "meals", 75, [11.5, 22.5], 0.5),
  fast_food: kind("Fast food", "quick bites", "meals", 25, [10.5, 23], 0.3),
  cafe: kind("Café", "cafés", "snacks", 35, [8, 18], 0.45),
  bakery: kind("Bakery", "bakeries", "snacks", 15, [7, 18], 0.45),
  dessert: kind("Ice cream and sweets", "ice cream and sweets", "snacks", 20, [11, 22], 0.4),
  bar: kind("Bar", "bars", "nightlife", 60, [16, 25], 0.45),
  brewery: kind("Brewery or winery", "breweries and wineries", "nightlife", 60, [12, 23], 0.5),
  nightclub: kind("Nightclub", "nightclubs", "nightlife", 120, [22, 28], 0.35),
  museum: kind("Museum", "museums", "exhibits", 90, [10, 17], 1),
  gallery: kind("Gallery", "galleries", "exhibits", 40, [11, 18], 0.65),
  library: kind("Library", "libraries", "exhibits", 30, [9, 18], 0.4),
  theatre: kind("Theatre", "theatres", "shows", 150, [19, 23], 0.6),
  music_venue: kind("Music venue", "live music", "shows", 120, [19, 25], 0.6),
  cinema: kind("Cinema", "cinemas", "shows", 130, [13, 24], 0.35),
  attraction: kind("Attraction", "attractions", "sights", 45, [9, 19], 0.95),
  historic_site: kind("Historic site", "historic sites", "sights", 50, [9, 18], 0.95),
  monument: kind("Monument or public art", "monuments and public art", "sights", 10, [7, 22], 0.55),
  place_of_worship: kind("Place of worship", "places of worship", "sights", 25, [9, 18], 0.55),
  viewpoint: kind("Viewpoint", "viewpoints", "sights", 25, [8, 22], 0.75),
  square: kind("Square", "squares", "sights", 20, [7, 23], 0.6),
  bridge: kind("Bridge", "bridges", "sights", 15, [7, 22], 0.35),
  neighbourhood: kind("Neighbourhood", "neighbourhoods", "sights", 45, [8, 22], 0.4),
  park: kind("Park", "parks", "outdoors", 45, [7, 20], 0.7),
  garden: kind("Garden", "gardens", "outdoors", 50, [9, 18], 0.75),
  beach: kind("Beach", "beaches", "outdoors", 120, [8, 20], 0.75),
  waterfront: kind("Waterfront", "waterfronts", "outdoors", 30, [7, 22], 0.55),
  nature: kind("Nature", "nature", "outdoors", 90, [7, 19], 0.65),
  playground: kind("Playground", "playgrounds", "outdoors", 40, [8, 19], 0.2),
  cemetery: kind("Cemetery", "cemeteries", "outdoors", 30, [8, 17], 0.25),
  zoo: kind("Zoo or aquarium", "zoos and aquariums", "leisure", 150, [10, 17], 0.95),
  amusement: kind("Amusements", "amusements", "leisure", 120, [11, 22], 0.6),
  casino: kind("Casino", "casinos", "leisure", 90, [16, 27], 0.2),
  tour: kind("Tour", "tours", "leisure", 120, [9, 18], 0.25),
  stadium: kind("Stadium", "stadiums", "leisure", 150, [12, 23], 0.55),
  sports: kind("Sports", "sports", "leisure", 75, [8, 21], 0.25),
  spa: kind("Spa", "spas", "leisure", 90, [10, 20], 0.25),
  event_venue: kind("Event venue", "event venues", "leisure", 90, [9, 22], 0.25),
  market: kind("Market", "markets", "shopping", 45, [8, 17], 0.65),
  mall: kind("Mall or department store", "malls and department stores", "shopping", 60, [10, 20], 0.4),
  bookshop: kind("Bookshop", "bookshops", "shopping", 30, [10, 19], 0.4),
  clothes_shop: kind("Clothes shop", "clothes shops", "shopping", 30, [10, 19], 0.25),
  food_shop: kind("Food or wine shop", "food and wine shops", "shopping", 15, [9, 19], 0.3),
  shop: kind("Shop", "shops", "shopping", 25, [10, 19], 0.25),
  airport: kind("Airport", "airports", "transport", 90, [0, 24]),
  station: kind("Station or stop", "stations", "transport", 10, [5, 25]),
  road: kind("Road or parking", "roads and parking", "transport", 5, [0, 24]),
  fuel: kind("Fuel and car services", "fuel and car services", "transport", 10, [6, 22]),
  hotel: kind("Hotel", "hotels", "lodging", 30, [0, 24]),
  home: kind("Home", "homes", "lodging", 60, [0, 24]),
  grocery: kind("Groceries", "grocery shops", "services", 20, [8, 21]),
  pharmacy: kind("Pharmacy", "pharmacies", "services", 10, [8, 20]),
  clinic: kind("Hospital or clinic", "hospitals and clinics", "services", 45, [8, 18]),
  bank: kind("Bank", "banks", "services", 10, [9, 17]),
  office: kind("Office", "offices", "services", 60, [8, 18]),
  school: kind("School or university", "schools and universities", "services", 60, [8, 18]),
  gym: kind("Gym", "gyms", "services", 60, [6, 22]),
  salon: kind("Salon", "salons", "services", 45, [9, 19]),
  service: kind("Everyday service", "everyday services", "services", 15, [9, 18]),
} satisfies Record<string, KindInfo>;

export type Kind = keyof typeof KINDS;
export const KIND_NAMES = Object.keys(KINDS) as [Kind, ...Kind[]];

export const isKind = (name: string): name is Kind => Object.hasOwn(KINDS, name);

/** What a place of unknown kind is taken to be. */
export const UNKNOWN_KIND: KindInfo = kind("Place", "places", "leisure", 40, [9, 21], 0.25);

export const kindInfo = (name: Kind | null): KindInfo => (name === null ? UNKNOWN_KIND : KINDS[name]);

/** Names that `interests` takes besides kinds and tastes, each with the kinds that it stands for. */
export const BROAD_INTERESTS = {
  food: ["restaurant", "cafe", "bakery", "dessert", "market", "food_shop"],
  culture: ["museum", "gallery", "theatre", "music_venue", "historic_site"],
  nightlife: ["bar", "brewery", "nightclub", "music_venue"],
  outdoors: ["park", "garden", "beach", "waterfront", "nature", "viewpoint"],
  shopping: ["market", "mall", "bookshop", "clothes_shop", "shop"],
  // It is also the name of a taste, which puts history museums before others.
  history: ["historic_site", "museum"],
  architecture: ["historic_site", "place_of_worship", "attraction", "bridge", "square"],
  kids: ["zoo", "playground", "amusement", "park", "beach"],
} satisfies Record<string, Kind[]>;

/** As OpenStreetMap spells them after `diet:`. */
export const DIETS = ["vegan", "vegetarian", "halal", "kosher", "gluten_free"] as const;
export type Diet = (typeof DIETS)[number];

/** The taste that places which serve a diet have, such as "gluten-free food". */
export const tasteOfDiet = (diet: Diet): string => `${diet.replace("_", "-")} food`;
