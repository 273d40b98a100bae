import { hash } from "node:crypto";
import knownHeadings from "../headings.json" with { type: "json" };
import type { WrittenPosition } from "../values/positions.ts";
import type { Fields, Source } from "./source.ts";

// Google Takeout: "Saved Places.json" and "Reviews.json", and a CSV file for each saved list.
// Their notes and comments are the owner's own, and are never kept unasked.

// A list's headings are in the language of its owner's account.
const TITLES = knownHeadings.takeout.title.split(" ");
const NOTES = knownHeadings.takeout.note.split(" ");
const URLS = ["url", "网址", "網址"];
const RATINGS = ["five_star_rating_published", "Star Rating"];
const GOOGLE_MAPS =
  /^https?:\/\/(maps\.google\.|(www\.)?google\.[a-z.]+\/maps|maps\.app\.goo\.gl|goo\.gl\/maps)/;
const COORDINATES = /(?:!3d|[?&]q=|\/search\/|\/place\/)(-?\d+\.\d+)(?:!4d|(?:,|%2C)\+?)(-?\d+\.\d+)/;

const urlOf = (row: Fields): string => row.text("google_maps_url", ...URLS);

/** A list's link ends in a hexadecimal number that is the `cid` of a saved place, so both get one id. */
function idOf(row: Fields): string | undefined {
  const url = urlOf(row);
  if (url === "") return undefined;
  const number = /[?&]cid=(\d+)/.exec(url)?.[1] ?? /0x[\da-f]+(?::|%3A)(0x[\da-f]+)/i.exec(url)?.[1];
  if (number) return `google-${BigInt(number)}`;
  return `google-${hash("sha256", COORDINATES.exec(url)?.slice(1).join() ?? url, "hex").slice(0, 16)}`;
}

/** Takeout writes 0,0 where the position is only in the link. */
function positionOf(row: Fields): Partial<WrittenPosition> {
  const [lon, lat] = [0, 1].map((axis) => row.get(`geometry.coordinates.${axis}`));
  if (Number(lat) || Number(lon)) return { lat, lon };
  const inUrl = COORDINATES.exec(urlOf(row));
  return {
    lat: row.get("Geo Coordinates.Latitude") ?? inUrl?.[1],
    lon: row.get("Geo Coordinates.Longitude") ?? inUrl?.[2],
  };
}

/** A saved place at 0,0 has no name either, but its link has one: `?q=Name,+Street` or `/place/Name/`. */
function wordsInUrl(row: Fields): { name?: string; address?: string } {
  const [, query, path] = /[?&]q=([^&#]+)|\/maps\/(?:place|search)\/([^/?#@&]+)/.exec(urlOf(row)) ?? [];
  const words = new URLSearchParams(`q=${query ?? path ?? ""}`).get("q") ?? "";
  // A dropped pin has coordinates there.
  if (!/\p{L}/u.test(words) || /^(place_id:|data=|\d+°)/.test(words)) return {};
  const [name, ...address] = words.split(",");
  return { name: name.trim(), address: address.join().trim() || undefined };
}

export const TAKEOUT: Source = {
  name: "Google Takeout",
  recognises: (has, headings) =>
    !has("place_id", "id", "lat", "categories", "category") &&
    ((has("google_maps_url") && has("geometry")) ||
      (has(...TITLES) && has(...URLS) && has(...NOTES) && headings.length <= 5)),
  tables: {
    places: {
      place_id: idOf,
      name: (row) => row.get("name", "Business Name", ...TITLES) ?? wordsInUrl(row).name,
      lat: (row) => positionOf(row).lat,
      lon: (row) => positionOf(row).lon,
    },
    // Everybody's list is called "Want to go", so an owner's id tells them apart.
    lists: { list_id: ({ fileStem, user }) => (user ? `${user}/${fileStem}` : fileStem), place_id: idOf },
    ratings: { place_id: idOf, rating: RATINGS },
  },
  details: { address: (row) => row.get("address") ?? wordsInUrl(row).address },
  hides: ["url", "tags", "Star Rating"],
  // A list can also hold images and pages that were saved from a search.
  skips: (row, table) => !GOOGLE_MAPS.test(urlOf(row)) || (table === "ratings" && !row.get(...RATINGS)),
  holds(row) {
    if (row.get("geometry") === undefined) return ["places", "lists"];
    if (row.user === undefined) return ["places"];
    return ["places", row.get(...RATINGS) === undefined ? "lists" : "ratings"];
  },
};
