import { defineConfig } from "vitest/config";

/** What `npm test` leaves to .ci/run. */
const SLOW = [
  // These need MinIO, Node 24, a browser or the registry.
  "test/**/*.ci.test.ts",
  // These start many processes or threads, synthesize stacks, run the docs' examples or build real cities.
  "test/cli/*.test.ts",
  "test/cli/evaluate/*.test.ts",
  "test/infra/*.test.ts",
  "test/jobs/workers.test.ts",
  "test/scripts/build.test.ts",
  "test/**/{docs,readme,real-*,new-york}.test.ts",
];

export default defineConfig({
  test: {
    globalSetup: ["test/support/cache-folder.ts"],
    setupFiles: ["test/support/environment.ts"],
    testTimeout: 180_000,
    hookTimeout: 180_000,
    // Node itself loads the source, once for each worker. Vitest's loader would do so for each file, and it slows hot loops.
    isolate: false,
    execArgv: ["--import", "tsx"],
    server: { deps: { external: [/^(?!.*\/test\/).*\.tsx?$/] } },
    restoreMocks: true,
    projects: [
      { extends: true, test: { name: "main", include: ["test/**/*.test.ts"], exclude: SLOW } },
      { extends: true, test: { name: "ci", include: SLOW } },
    ],
  },
});
