// CloudFormation's step, the keys file and the choice of files.
// The rest runs against the stand-ins in test/e2e/deploy.ci.test.ts.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseEnv } from "node:util";
import { expect, test, vi } from "vitest";
import { deployCity } from "../../cli/deploy/deploy.ts";
import { saveUrl } from "../../cli/deploy/launch.ts";
import { scratchFolder } from "../infra/synth.ts";

const folder = scratchFolder();
const cities = { lisbon: {}, porto: { rebuildHourUtc: 99 }, faro: { data: "no-such-folder" } };

function deploy(args, cdk, cdkJson = JSON.stringify({ context: { cities } })) {
  writeFileSync(join(folder, "cdk.json"), cdkJson);
  return deployCity(folder, args, cdk);
}

const failing = (errors) => async () => ({ succeeded: false, errors });

test("asks the CDK for the one stack with the operator's options, and claims nothing if it deployed nothing", async () => {
  const cdk = vi.fn(async (args) => {
    writeFileSync(args[args.indexOf("--outputs-file") + 1], "{}");
    return { succeeded: true, errors: "" };
  });
  expect(await deploy(["lisbon", "--profile", "work"], cdk)).toBe("Nothing was deployed for lisbon.");
  expect(cdk.mock.calls[0][0].join(" ")).toMatch(
    /^deploy placewise-lisbon --context city=lisbon .* --profile work$/,
  );
});

test.each([
  [
    512,
    'at most 512 MB, as new accounts often do. Set "requestMemoryMb": 512, "rebuildMemoryMb": 512 for "lisbon"',
  ],
  [2048, 'Set "rebuildMemoryMb": 2048 for'],
])("an account that caps functions at %i MB is told the cause and the settings", async (cap, advice) => {
  const refusal = `Resource handler returned message: "'MemorySize' value failed to satisfy constraint: Member must have value less than or equal to ${cap} (Service: Lambda)"`;
  await expect(deploy(["lisbon"], failing(refusal))).rejects.toThrow(advice);
});

test("any other failure is the CDK's to explain", async () => {
  await expect(deploy(["lisbon"], failing("Access denied"))).rejects.toThrow("The CDK has said why");
});

test("a cdk.json with a stray comma is refused by name", async () => {
  await expect(deploy(["lisbon"], vi.fn(), '{ "context": {}, }')).rejects.toThrow(
    "cdk.json is not valid JSON",
  );
});

test.each([
  [[], "Name a city"],
  [["--all"], "Name a city"],
  [["madrid"], 'no city "madrid"'],
  [["porto"], "cities.porto.rebuildHourUtc"],
  [["faro"], "no such file or folder"],
])("%j is refused before AWS is called", async (args, message) => {
  const cdk = vi.fn();
  await expect(deploy(args, cdk)).rejects.toThrow(message);
  expect(cdk).not.toHaveBeenCalled();
});

test("the keys file follows a stack that was made anew, and keeps its keys", async () => {
  const file = join(folder, "table.env");
  await saveUrl(file, "https://old.example");
  appendFileSync(file, "export PLACEWISE_KEY=made-up\n");
  await saveUrl(file, "https://new.example");
  const text = readFileSync(file, "utf8");
  expect({ ...parseEnv(text) }).toEqual({ PLACEWISE_URL: "https://new.example", PLACEWISE_KEY: "made-up" });
  await saveUrl(file, "https://new.example");
  expect(readFileSync(file, "utf8")).toBe(text);
});
