// How often is a place that we call a sight really one? Each city is read twice: with its categories, and from its
// names and positions alone. The first reading is the truth for the second.
import { basename } from "node:path";
import { Command } from "commander";
import { loadCity } from "../cli/city-files.ts";
import type { Kind } from "../shared/domain/kinds.ts";
import { emptyPlace } from "../shared/domain/place.ts";
import { cityFromFacts } from "../shared/engine/dataset/builder.ts";
import { type City, placeCount } from "../shared/engine/dataset/city.ts";
import { placeAt } from "../shared/engine/dataset/place-columns.ts";
import { buildContent } from "../shared/engine/places/build.ts";
import { isAmong } from "../shared/engine/places/categories.ts";
import { kindOf } from "../shared/engine/places/content.ts";
import { range } from "../shared/math/sparse.ts";
import { fromUsersFolder } from "./support/command.ts";

const isSight = (kind: Kind | null): boolean =>
  kind !== null && isAmong(kind, ["sights", "exhibits", "outdoors", "zoo"]);

function kindsOf(city: City): (Kind | null)[] {
  const content = buildContent(city);
  return Array.from(content.kinds, (_, place) => kindOf({ content }, place));
}

const share = <Item>(items: Item[], passes: (item: Item) => boolean): string =>
  `${((100 * items.filter(passes).length) / (items.length || 1)).toFixed(1)}% of ${items.length}`;

function measureKinds(city: City) {
  const stored = Array.from(range(placeCount(city)), (place) => placeAt(city.places, place));
  const bare = stored.map(({ id, name, lat, lon }) => ({ ...emptyPlace(id), name, lat, lon }));
  const [kinds, byName] = [city, cityFromFacts(bare.map((place) => ({ kind: "place", place })))].map(kindsOf);
  const places = stored
    .map(({ categories }, place) => ({ categories, kind: kinds[place], byName: byName[place] }))
    .filter(({ categories }) => categories.length > 0);
  const sights = places.filter(({ kind }) => isSight(kind));
  const namedSights = places.filter((place) => isSight(place.byName));

  return {
    "sights by name: precision": share(namedSights, ({ kind }) => isSight(kind)),
    "sights by name: recall": share(sights, (place) => isSight(place.byName)),
  };
}

await new Command()
  .description("Measure kinds, from categories and from names alone")
  .argument("<city...>", "a city's folder or file")
  .action(async (paths: string[]) => {
    const rows: Record<string, object> = {};
    for (const path of paths)
      rows[basename(path)] = measureKinds((await loadCity(fromUsersFolder(path))).city);
    console.table(rows);
  })
  .parseAsync();
