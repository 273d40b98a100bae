import { Token } from "aws-cdk-lib";
import type { FunctionOptions } from "aws-cdk-lib/aws-lambda";
import type { ILogGroup } from "aws-cdk-lib/aws-logs";
import * as z from "zod";
import { DEFAULT_REBUILD_MEMORY_MB, DEFAULT_REQUEST_MEMORY_MB } from "../shared/engine/build/capacity.ts";
import { TILE_URL, TILE_URL_FORM } from "../shared/service/console-assets.ts";
import { ROUTING_URL, ROUTING_URL_FORM } from "../shared/service/valhalla.ts";

export class SettingsError extends Error {
  override name = "SettingsError";
}

/** Text of a given form, or a value that CloudFormation fills in, such as a distribution's domain name. */
const text = (form: RegExp, expected: string) =>
  z.string().refine((value) => Token.isUnresolved(value) || form.test(value), `expected ${expected}`);

const MAX_LAMBDA_MEMORY_MB = 10_240;
const memoryMb = (least: number) => z.int().min(least).max(MAX_LAMBDA_MEMORY_MB);
const rate = z.int().min(1).max(10_000);

/** Requests a second for each method under /v1/users. An app may send a write or a read for every recommendation that it shows. */
const USER_RATE = 20;

export const cityName = z
  .string()
  .regex(
    /^[a-z][a-z0-9-]{0,39}$/,
    "expected up to 40 lower-case letters, digits and hyphens, such as new-york",
  );

const citySettings = z.strictObject({
  requestMemoryMb: memoryMb(256).default(DEFAULT_REQUEST_MEMORY_MB),
  rebuildMemoryMb: memoryMb(512).default(DEFAULT_REBUILD_MEMORY_MB),
  // The nightly run can be moved but not turned off: it is what clears erased users out of old files.
  rebuildHourUtc: z.int().min(0).max(23).default(3),
  allowedOrigins: z
    .array(text(/^(\*|https?:\/\/[^\s/*,A-Z]+)$/, "* or an origin with no path, such as https://example.com"))
    .refine((origins) => origins.length < 2 || !origins.includes("*"), "expected * alone, or only origins")
    .default(["*"]),
  requestsPerSecond: z
    .strictObject({
      public: rate.default(20),
      server: rate.default(4),
      user: rate.optional(),
      itineraries: rate.default(5),
      trips: rate.default(1),
      rows: rate.default(5),
      feedback: rate.optional(),
      mcp: rate.default(2),
      guests: rate.default(2),
      admin: rate.default(1),
      private: rate.default(20),
    })
    .transform((rates) => ({
      ...rates,
      feedback: rates.feedback ?? rates.public,
      user: rates.user ?? Math.max(USER_RATE, rates.server),
    }))
    .prefault({}),
  domain: z
    .strictObject({
      name: text(/^([a-z0-9-]+\.)+[a-z0-9-]{2,}$/, "a host name in lower case, such as lisbon.example.com"),
      hostedZoneId: text(/^Z[A-Z0-9]+$/, "the id of a Route 53 hosted zone").optional(),
      certificateArn: text(
        /^arn:[\w-]+:acm:/,
        "the ARN of an ACM certificate in the stack's region",
      ).optional(),
    })
    .refine(
      (domain) => domain.hostedZoneId ?? domain.certificateArn,
      "expected a hostedZoneId, a certificateArn or both",
    )
    .optional(),
  tileUrl: text(TILE_URL, TILE_URL_FORM).optional(),
  tileCredit: z.string().max(200).optional(),
  routingUrl: text(ROUTING_URL, ROUTING_URL_FORM).optional(),
  logRetentionDays: z.literal([1, 3, 5, 7, 14, 30, 60, 90, 120, 150, 180, 365]).default(30),
  alarmEmail: text(/^[^\s@]+@[^\s@]+\.[^\s@]+$/, "an email address").optional(),
  existingTableName: text(/^[\w.-]{3,255}$/, "a table's name, not its ARN").optional(),
  deleteDataOnDestroy: z.boolean().default(false),
});

export const stackSettings = citySettings.extend({
  data: z.string().min(1).optional(),
  account: text(/^\d{12}$/, "12 digits, in quotes").optional(),
  region: text(/^[a-z]+(-[a-z]+)+-\d+$/, "a region, such as eu-central-1").optional(),
});

/** Properties of a Lambda function, laid over the construct's own. */
export type FunctionOverrides = Omit<FunctionOptions, "memorySize" | "role" | "logGroup"> & {
  logGroup?: ILogGroup;
};

const overrides = z
  .custom<FunctionOverrides>((value) => typeof value === "object" && value !== null, "expected an object")
  .refine(
    (value) => !("memorySize" in value),
    "set memory by requestMemoryMb or rebuildMemoryMb, which also bound the model",
  )
  .refine((value) => !("role" in value), "the construct makes the role: add rights with addToRolePolicy");

export const cityProps = citySettings.extend({
  city: cityName,
  requestFunctionProps: overrides.optional(),
  rebuildFunctionProps: overrides.optional(),
});

/** A city's name and settings, as given. */
export type CityProps = z.input<typeof cityProps>;
/** The same, checked and with defaults filled in. */
export type Settings = z.output<typeof cityProps>;

/** Throws one line for each fault, naming the setting as `where.setting`. */
export function checked<T>(schema: z.ZodType<T>, given: unknown, where: string): T {
  const result = schema.safeParse(given);
  if (result.success) return result.data;
  const lines = result.error.issues.flatMap((issue) => {
    const name = [where, ...issue.path].join(".");
    if (issue.code === "unrecognized_keys") return issue.keys.map((key) => `${name}.${key}: no such setting`);
    return `${name}: ${issue.message}`;
  });
  throw new SettingsError(lines.join("\n"));
}
