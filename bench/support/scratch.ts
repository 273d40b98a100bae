import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { copyHoursLibrary } from "../../scripts/bundles.ts";

export const DIST = join(import.meta.dirname, "../../dist");

/** The whole environment of a process under test: nothing in it can lead to an AWS account. */
export const OFFLINE_ENVIRONMENT = {
  AWS_EC2_METADATA_DISABLED: "true",
  AWS_REGION: "us-east-1",
  AWS_ACCESS_KEY_ID: "local",
  AWS_SECRET_ACCESS_KEY: "local",
};

/** Bundles one of `probes/`, so that no TypeScript loader is part of what is measured. */
export async function compileProbe(name: string, folder: string): Promise<string> {
  const outfile = join(folder, `${name}.mjs`);
  const entryPoints = [join(import.meta.dirname, `../probes/${name}.ts`)];
  await build({ entryPoints, outfile, bundle: true, platform: "node", format: "esm" });
  await copyHoursLibrary(folder);
  return outfile;
}

/** Works in a temporary folder that is removed afterwards, or else in `keepIn`, which stays. */
export async function withScratchFolder<Result>(
  use: (folder: string) => Promise<Result>,
  keepIn?: string,
): Promise<Result> {
  if (keepIn) return use(keepIn);
  const folder = await mkdtemp(join(tmpdir(), "placewise-bench-"));
  try {
    return await use(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
