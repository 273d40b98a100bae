import { defineConfig } from "vitest/config";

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
    unstubEnvs: true,
    restoreMocks: true,
    projects: [
      // What `npm test` runs: it needs nothing but Node.
      { extends: true, test: { name: "main", include: ["test/**/*.test.ts"], exclude: ["**/*.ci.test.ts"] } },
      // These need MinIO, Node 24, Chromium or the registry; .ci/run provides them.
      { extends: true, test: { name: "ci", include: ["test/**/*.ci.test.ts"] } },
    ],
  },
});
