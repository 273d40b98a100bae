// Fits the prior's weights to the sights that travel guides name, and writes shared/engine/places/prior-weights.json.
//
//   npx tsx scripts/fit-prior.ts FOLDER [--lists]
//
// FOLDER has a folder of places for each city, and CITY.guide.csv beside it. Each city is also scored by the `sights`
// protocol with weights fitted on the others alone, and --lists prints those answers. docs/evaluation.md has the results.

import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { loadCity } from "../cli/city-files.ts";
import { readGuide } from "../cli/evaluate/guide.ts";
import { buildModel } from "../shared/engine/build/build.ts";
import {
  PRIOR_FEATURES,
  type PriorWeights,
  priorFeaturesOf,
  priorOf,
} from "../shared/engine/places/prior.ts";
import { evaluateSights, placesOfSights } from "../shared/evaluation/sights.ts";

const GUIDE_SUFFIX = ".guide.csv";
/** The strength of the L2 penalty. There are only some 140 sights to learn from. */
const PENALTY = 3;
const STEPS = 400;
/** Per sight. */
const STEP_SIZE = 0.2;

interface Row {
  values: number[];
  /** What the weights that aren't fitted give its places. */
  base: number;
}

async function readExample(folder: string, name: string) {
  const { city } = await loadCity(join(folder, name));
  const guide = await readGuide(join(folder, name + GUIDE_SUFFIX));
  const model = await buildModel(city);
  const featuresOf = priorFeaturesOf(model, model.content);
  const noWeights = weightsOf(PRIOR_FEATURES.map(() => 0));
  const base = priorOf(model, model.content, noWeights);
  /** Places with the same features are one row, which makes the fit quick. */
  function rowsOf(places: number[]): Row[] {
    const rows = new Map<string, Row>();
    for (const place of places) {
      const features = featuresOf(place);
      const values = PRIOR_FEATURES.map((feature) => features[feature]);
      rows.set(values.join(), { values, base: base[place] + (rows.get(values.join())?.base ?? 0) });
    }
    return [...rows.values()];
  }
  const isShown = (place: number) => (model.places.shownAs?.[place] ?? place) === place;
  const sights = placesOfSights(model, guide).map((places) => rowsOf(places.filter(isShown)));
  const everywhere = rowsOf([...base.keys()].filter(isShown));
  return { name, city, guide, everywhere, sights: sights.filter((rows) => rows.length > 0) };
}
type Example = Awaited<ReturnType<typeof readExample>>;

const weightsOf = (values: number[]) =>
  Object.fromEntries(
    PRIOR_FEATURES.map((feature, i) => [feature, Number(values[i].toFixed(2))]),
  ) as PriorWeights;

/** The mean of each feature over some places, each counted by its prior. */
function meanFeatures(rows: Row[], weights: number[]): number[] {
  const sums = weights.map(() => 0);
  let total = 0;
  for (const { values, base } of rows) {
    const prior = base * Math.exp(values.reduce((sum, value, i) => sum + value * weights[i], 0));
    total += prior;
    for (let i = 0; i < sums.length; i++) sums[i] += prior * values[i];
  }
  return sums.map((sum) => sum / total);
}

/**
 * A softmax regression: the guide picks each sight from its city's places with a chance in proportion to the prior.
 * Gradient ascent finds the likeliest weights. None may be negative, so that recording a detail never harms a place.
 */
function fit(examples: Example[]): PriorWeights {
  const sightCount = examples.reduce((sum, { sights }) => sum + sights.length, 0);
  let weights = PRIOR_FEATURES.map(() => 0);
  for (let step = 0; step < STEPS; step++) {
    const gradient = weights.map((weight) => -PENALTY * weight);
    for (const example of examples) {
      const expected = meanFeatures(example.everywhere, weights);
      for (const rows of example.sights) {
        const picked = meanFeatures(rows, weights);
        for (let i = 0; i < gradient.length; i++) gradient[i] += picked[i] - expected[i];
      }
    }
    weights = weights.map((weight, i) => Math.max(0, weight + (STEP_SIZE * gradient[i]) / sightCount));
  }
  return weightsOf(weights);
}

const { values, positionals } = parseArgs({
  options: { lists: { type: "boolean" } },
  allowPositionals: true,
});
const [folder] = positionals;
const guides = folder ? readdirSync(folder).filter((file) => file.endsWith(GUIDE_SUFFIX)) : [];
if (guides.length < 2)
  throw new Error(`Give a folder with two or more cities, each with its CITY${GUIDE_SUFFIX}.`);
const examples: Example[] = [];
for (const file of guides.sort())
  examples.push(await readExample(folder, file.slice(0, -GUIDE_SUFFIX.length)));

const total = { found: 0, possible: 0 };
for (const example of examples) {
  const priorWeights = fit(examples.filter((other) => other !== example));
  const { found, possible, answer } = evaluateSights(
    await buildModel(example.city, { priorWeights }),
    example.guide,
  );
  total.found += found;
  total.possible += possible;
  console.log(`${example.name}: ${found} of ${possible}`);
  if (values.lists)
    for (const { name, kind, sight } of answer) console.log(`  ${sight ? "*" : " "} ${name} (${kind})`);
}
console.log(`With each city left out: ${total.found} of ${total.possible}`);

const json = JSON.stringify(fit(examples), null, 2);
writeFileSync(new URL("../shared/engine/places/prior-weights.json", import.meta.url), `${json}\n`);
console.log(`Fitted on all: ${json}`);
