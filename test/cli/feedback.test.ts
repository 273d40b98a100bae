import { expect, test } from "vitest";
import { DEFAULT_PARAMETERS } from "../../shared/engine/auto/parameters.ts";
import { SAMPLE_CITY, terminal } from "../support/command-line.ts";

test("a local city keeps its usage, experiments and answers' ids through a kill", async () => {
  const { serve, run } = await terminal();
  const first = await serve([SAMPLE_CITY]);
  const [name] = Object.keys(DEFAULT_PARAMETERS);
  const started = await run(["experiments", "start", "Flat", "--parameter", `${name}=0`, "--json"]);
  const { id, challenger } = JSON.parse(started.stdout);
  expect(challenger).toEqual({ parameters: { [name]: 0 } });
  const { answerId, items } = await first.client.recommend({ scenario: "home" });
  await first.client.sendFeedback({ answerId, shown: items.map(({ placeId }) => placeId) });
  await first.stop("SIGKILL");

  const second = await serve([SAMPLE_CITY]);
  await second.client.sendFeedback({ answerId, shown: [items[0].placeId], clicked: [items[1].placeId] });
  await second.stop();

  const { stdout } = await run(["usage"]);
  expect(stdout).toMatch(/home +│ +1 │ +10 │ +1 │ +0 │ 10\.0%/);
  expect(stdout).toContain(items[1].name);
  expect((await run(["experiments"])).stdout).toMatch(new RegExp(`${id}.*${name}=0.*running.*undecided`));
  const refused = await run(["experiments", "start", "Nothing", "--scenario", "home"]);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("needs a novelty") });
});
