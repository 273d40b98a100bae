import { createWriteStream } from "node:fs";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { type Random, randomBelow, seededRandom, shuffle } from "../../shared/math/random.ts";
import { range } from "../../shared/math/sparse.ts";

const SEED = 1;
const PLACES_PER_DISTRICT = 400;
const DISTRICT_DEGREES = 0.01;
/** The share of a user's places that are in their own district; the rest are anywhere. */
const LOCAL_SHARE = 0.7;
const YEAR_2024_SECONDS = Date.UTC(2024, 0) / 1000;
const SECONDS_PER_YEAR = 365 * 86_400;

/** A rank below `count`, drawn with a probability that falls as rank^-0.8. */
const zipf = (random: Random, count: number): number =>
  Math.floor((1 + random() * ((count + 1) ** 0.2 - 1)) ** 5) - 1;

/** Pareto with a tail index of 2, whose mean is twice its least value. */
const heavyTailed = (random: Random, mean: number, most: number): number =>
  Math.min(most, Math.round(mean / 2 / Math.sqrt(1 - random())));

/**
 * Writes a seeded city, all of it made up, whose places' popularity and users' activity follow power laws.
 * A scale of 1 is 40,000 places, 30,000 users, 800,000 visits and 10,000 lists.
 */
export async function writeMadeUpCity(folder: string, { scale }: { scale: number }): Promise<void> {
  const random = seededRandom(SEED);
  const [places, users, lists] = [40_000, 30_000, 10_000].map((count) => Math.round(count * scale));
  const districts = Math.max(1, Math.floor(places / PLACES_PER_DISTRICT));
  // Place n is the n-th most popular and lies in district n mod `districts`. Its id says neither.
  const ids = shuffle(range(places), random);
  const localPlace = (user: number) =>
    (user % districts) + districts * zipf(random, Math.floor(places / districts));

  function placesOf(user: number, count: number): Set<number> {
    const chosen = new Set<number>();
    while (chosen.size < Math.min(count, places / 2))
      chosen.add(ids[random() < LOCAL_SHARE ? localPlace(user) : zipf(random, places)]);
    return chosen;
  }

  function* placeRows() {
    const side = Math.ceil(Math.sqrt(districts));
    for (let place = 0; place < places; place++) {
      const district = place % districts;
      const lat = 40 + DISTRICT_DEGREES * (Math.floor(district / side) + random());
      const lon = 20 + DISTRICT_DEGREES * ((district % side) + random());
      yield `p${ids[place]},Made-up place ${ids[place]},${lat.toFixed(6)},${lon.toFixed(6)},kind ${zipf(random, 200)}\n`;
    }
  }

  function* visitRows() {
    for (let user = 0; user < users; user++) {
      const visited = placesOf(user, heavyTailed(random, 800 / 30, 2_000));
      const time = () => YEAR_2024_SECONDS + randomBelow(random, SECONDS_PER_YEAR);
      yield Array.from(visited, (place) => `u${user},p${place},${time()}\n`).join("");
    }
  }

  function* listRows() {
    for (let list = 0; list < lists; list++) {
      const user = randomBelow(random, users);
      const count = heavyTailed(random, 12, 200);
      const owner = list % 10 === 0 ? "" : `u${user}`;
      yield Array.from(placesOf(user, count), (place) => `l${list},p${place},${owner}\n`).join("");
    }
  }

  function* friendRows() {
    for (let user = 0; user < users; user++) {
      for (let left = heavyTailed(random, 2, 500); left > 0; left--) {
        const friend = (user % districts) + districts * randomBelow(random, Math.floor(users / districts));
        if (friend !== user) yield `u${user},u${friend}\n`;
      }
    }
  }

  await mkdir(folder, { recursive: true });
  const tables: [name: string, header: string, rows: Iterable<string>][] = [
    ["places", "place_id,name,lat,lon,categories", placeRows()],
    ["visits", "user_id,place_id,time", visitRows()],
    ["lists", "list_id,place_id,user_id", listRows()],
    ["friends", "user_id,friend_id", friendRows()],
  ];
  for (const [name, header, rows] of tables) {
    const file = createWriteStream(join(folder, `${name}.csv`));
    file.write(`${header}\n`);
    await pipeline(rows, file);
  }
}
