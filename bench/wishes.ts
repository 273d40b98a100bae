import { readFileSync } from "node:fs";
import { join } from "node:path";
import { loadCity } from "../cli/city-files.ts";
import { buildModel, listCategories, recommend, understand } from "../shared/engine/index.ts";
import { cityBenchmark, fromUsersFolder } from "./support/command.ts";
import { median, percentile, printFigures } from "./support/measure.ts";

/** A cuisine is common if the city has a category of its name with this many places. */
const COMMON = 10;
const CHEAP = /cheap|inexpensive|low|budget|afford|reasonabl|not (too )?expensive/;
/** A Wednesday, so that every run reads "tonight" alike. */
const context = { now: Date.UTC(2027, 4, 5, 15) };

/** The same for the label "burger" and the category "Burgers", or "sushi" and "Sushi Bars". */
const keyOf = (name: string) =>
  name
    .toLowerCase()
    .replace(/ bars$| \(.*| & .*/, "")
    .replace(/s$|\W/g, "");

/** Each line's words, and its labelled parts by label. The labels are in the BIO format, one for each word. */
function readQueries(folder: string) {
  const [queries, labels] = ["queries.txt", "labels.txt"].map((name) =>
    readFileSync(join(folder, name), "utf8").trim().split("\n"),
  );
  return queries.map((text, line) => {
    const words = text.trim().split(" ");
    const parts: Record<string, string[]> = { Cuisine: [], Price: [] };
    for (const [i, label] of labels[line].trim().split(" ").entries()) {
      const ofLabel = parts[label.slice(2)];
      ofLabel?.push(label.startsWith("I") ? `${ofLabel.pop()} ${words[i]}` : words[i]);
    }
    return { text, parts };
  });
}

await cityBenchmark(
  "ask labelled restaurant queries as wishes, and check the cuisine and price of the top five",
)
  .requiredOption(
    "--queries <folder>",
    "the MIT Restaurant corpus, as queries.txt and labels.txt",
    fromUsersFolder,
  )
  .option("--held-out", "score every third query, which is kept out of development, in place of the others")
  .option("--misses", "print the queries that fail")
  .action(async (city: string, options: { queries: string; heldOut?: true; misses?: true }) => {
    const model = await buildModel((await loadCity(city)).city, { methods: ["auto"] });
    const common = new Set(
      listCategories(model).flatMap(({ name, places }) => (places >= COMMON ? keyOf(name) : [])),
    );
    const queries = readQueries(options.queries).filter((_, line) => (line % 3 === 2) === !!options.heldOut);
    const timesMs: number[] = [];
    let [scored, right, empty] = [0, 0, 0];
    for (const { text, parts } of queries) {
      const before = performance.now();
      const { query, understood } = understand(model, text, { limit: 5 }, context);
      timesMs.push(performance.now() - before);
      const { items } = recommend(model, query, context);
      if (items.length === 0) empty++;
      const [cuisine, ...others] = parts.Cuisine.map(keyOf);
      if (others.length > 0 || !common.has(cuisine)) continue;
      const isCheap = parts.Price.some((price) => CHEAP.test(price));
      const fitting = items.filter(
        ({ categories, attributes }) =>
          categories.map(keyOf).includes(cuisine) && (!isCheap || Number(attributes.price) <= 2),
      );
      scored++;
      if (fitting.length >= 4) right++;
      else if (options.misses)
        console.error(text, JSON.stringify(understood).slice(0, 200), `${fitting.length} of ${items.length}`);
    }
    printFigures({
      queries: queries.length,
      empty,
      withOneCuisine: scored,
      rightPercent: (100 * right) / scored,
      p50Ms: median(timesMs),
      p95Ms: percentile(timesMs, 95),
    });
  })
  .parseAsync();
