import { expect, test } from "vitest";
import { readSplit } from "../../../cli/evaluate/inputs.ts";
import { buildModel } from "../../../shared/engine/build/build.ts";
import { encodeModel, openModel } from "../../../shared/engine/model-file/file.ts";
import { evaluateRanking } from "../../../shared/evaluation/ranking.ts";
import { needsRealData, realData } from "../../support/real-data.ts";

test("auto keeps its accuracy on New York, from a model file of at most 12 MB", async (context) => {
  needsRealData(context);
  const options = { test: realData("new-york.test.csv"), as: "visits", seed: 1 };
  const { training, testUsers } = await readSplit(realData("new-york"), options);
  const bytes = encodeModel(await buildModel(training));
  expect(bytes.length).toBeLessThan(12e6);

  const model = openModel(bytes);
  expect(model.auto.validation.serving).toBe("blend");
  const [auto] = evaluateRanking(model, testUsers, { methods: ["auto"], seed: 1, onProgress() {} }).results;
  expect(auto.recall).toBeGreaterThan(0.235);
  expect(auto.ndcg).toBeGreaterThan(0.18);
}, 600_000);
