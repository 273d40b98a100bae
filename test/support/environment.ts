import fc from "fast-check";
import { afterAll, vi } from "vitest";

// No test may reach AWS or the instance metadata address, even by mistake.
delete process.env.AWS_PROFILE;
delete process.env.AWS_SESSION_TOKEN;
Object.assign(process.env, {
  AWS_ACCESS_KEY_ID: "dummy-access-key",
  AWS_SECRET_ACCESS_KEY: "dummy-secret-key",
  AWS_REGION: "us-east-1",
  AWS_ENDPOINT_URL: "http://127.0.0.1:9",
  AWS_EC2_METADATA_DISABLED: "true",
  CDK_DISABLE_CLI_TELEMETRY: "true",
});

// Files share a process, so none may leave its settings to the next.
afterAll(() => vi.unstubAllEnvs());

fc.configureGlobal({ seed: Number(process.env.SEED ?? 20261231) });
