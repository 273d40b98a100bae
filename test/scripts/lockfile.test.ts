import { expect, test } from "vitest";
import manifest from "../../package.json" with { type: "json" };
import lockfile from "../../package-lock.json" with { type: "json" };

// shared/stores/local-database.ts replaces some of their internals, and a user's install doesn't read our lockfile.
test.each(["dynalite", "classic-level"])("package.json pins %s to the version that is tested", (name) => {
  expect(manifest.dependencies[name]).toBe(lockfile.packages[`node_modules/${name}`].version);
});

test("the lockfile pins each package by its hash, and names no registry", () => {
  const packages = Object.entries(lockfile.packages).filter(([path, { inBundle }]) => path && !inBundle);
  expect(packages.length).toBeGreaterThan(100);
  expect(packages.filter(([, { resolved, integrity }]) => resolved || !integrity)).toEqual([]);
});
