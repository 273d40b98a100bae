const LOCALE = "en-GB";

export const formatCount = (count: number): string =>
  count.toLocaleString(LOCALE, { maximumFractionDigits: 1 });

export const formatShare = (share: number): string => `${Math.round(100 * share)}%`;

const DAY_MS = 86_400_000;

export const daysAfter = (date: string, days: number): string =>
  new Date(Date.parse(date) + days * DAY_MS).toJSON().slice(0, 10);

export const countOf = (count: number, noun: string): string =>
  `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;

/** A source's code, such as `coffee_shop;tea`, as words. Any other text stays as it is. */
export const inWords = (text: string): string =>
  /^[a-z\d_;, ]+$/.test(text) ? text.replaceAll("_", " ").replace(/; */g, ", ") : text;

/** The date and the time in a time zone, as `2027-05-01T12:30`. Swedish writes them as ISO 8601 does. */
export const localTime = (timeZone: string | undefined): string =>
  new Date().toLocaleString("sv", { timeZone }).replace(" ", "T").slice(0, 16);

export const formatScore = (score: number): string =>
  score.toLocaleString(LOCALE, { minimumSignificantDigits: 3, maximumSignificantDigits: 3 });

export function formatDistance(meters: number): string {
  const rounded = Math.round(meters / 10) * 10;
  if (rounded < 1000) return `${rounded} m`;
  return `${(meters / 1000).toLocaleString(LOCALE, { maximumFractionDigits: 1 })} km`;
}

export function formatBytes(bytes: number): string {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

export const formatTime = (isoTime: string): string =>
  new Date(isoTime).toLocaleString(LOCALE, { dateStyle: "medium", timeStyle: "short" });

/** The items with commas and an "and" between them. */
export function listOf<Item>(items: Item[]): (Item | string)[] {
  const parts = new Intl.ListFormat(LOCALE).formatToParts(items.map((_, index) => String(index)));
  return parts.map(({ type, value }) => (type === "element" ? items[Number(value)] : value));
}

/** A city may give its places no names. */
export const nameOf = (place: { placeId: string; name: string | null }): string =>
  place.name || place.placeId;

/** Parts a name from an ending in brackets, which is usually a branch or another language's name. */
export function splitName(place: { placeId: string; name: string | null }): { short: string; aside: string } {
  const name = nameOf(place);
  const short = name.replace(/(?<=\S) \([^()]*\)$/, "");
  return { short, aside: name.slice(short.length + 1) };
}

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** An attribute's name, such as `outdoor_seating` or `diet:vegan`, as words. */
export const attributeLabel = (name: string): string =>
  capitalised(name.replace(/^diet:(.*)/, "$1 food").replaceAll(/[_:.]/g, " "));

/** The same for labels that differ only in case, accents, punctuation or an English plural. */
export const stemOf = (label: string): string =>
  label
    .normalize("NFD")
    .replace(/[^\p{L}\p{N}]/gu, "")
    .toLowerCase()
    .replace(/ies$/, "y")
    .replace(/e?s?$/, "");

/** Times of places come on their own clocks, which the reader's time zone must not shift. */
export const clockOf = (isoTime: string): string => isoTime.slice(11, 16);

export const formatDay = (
  isoTime: string,
  parts: Intl.DateTimeFormatOptions = { dateStyle: "full" },
): string => new Date(isoTime.slice(0, 10)).toLocaleDateString(LOCALE, { ...parts, timeZone: "UTC" });

export function formatMinutes(minutes: number): string {
  const whole = Math.round(minutes);
  return [
    whole >= 60 && `${Math.floor(whole / 60)} h`,
    (whole % 60 > 0 || whole === 0) && `${whole % 60} min`,
  ]
    .filter(Boolean)
    .join(" ");
}

const HOURS_WORDS: Record<string, string> = {
  Mo: "Mon",
  Tu: "Tue",
  We: "Wed",
  Th: "Thu",
  Fr: "Fri",
  Sa: "Sat",
  Su: "Sun",
  PH: "Public holidays",
  SH: "School holidays",
  off: "closed",
  "24/7": "Always open",
  "-": "–",
  ",": ", ",
  ";": "\n",
};

/** OpenStreetMap's opening hours for a reader, a rule on each line. A comment in quotes stays as it is. */
export const formatHours = (rules: string): string =>
  rules
    .replace(/"[^"]*"|24\/7|\b(?:[A-Z][a-zH]|off)\b|[,;]\s*|-/g, (part) => HOURS_WORDS[part.trim()] ?? part)
    .trim();
