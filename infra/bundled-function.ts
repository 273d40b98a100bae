import { join } from "node:path";
import { RemovalPolicy, Validations } from "aws-cdk-lib";
import { ManagedPolicy, PolicyStatement, Role, ServicePrincipal } from "aws-cdk-lib/aws-iam";
import {
  Architecture,
  Code,
  type FunctionOptions,
  Function as Lambda,
  Runtime,
} from "aws-cdk-lib/aws-lambda";
import { LogGroup } from "aws-cdk-lib/aws-logs";
import { Construct } from "constructs";
import type { Settings } from "./settings.ts";
import type { Storage } from "./storage.ts";

/** The same path leads there from infra/ in a checkout and from dist/cdk.mjs in the package. */
const BUILT_BUNDLES = join(import.meta.dirname, "../dist");

export const TABLE_WRITES = ["PutItem", "UpdateItem", "DeleteItem", "BatchWriteItem"];

export interface BundledFunctionProps extends FunctionOptions {
  bundle: "request" | "rebuild";
  settings: Settings;
  storage: Storage;
}

/** One of the shipped bundles, with a log group, and a role that can write to it and do nothing else yet. */
export class BundledFunction extends Construct {
  readonly lambda: Lambda;
  readonly role: Role;
  private readonly storage: Storage;

  constructor(scope: Construct, id: string, { bundle, settings, storage, ...options }: BundledFunctionProps) {
    super(scope, id);
    this.storage = storage;
    const overrides = settings[`${bundle}FunctionProps`] ?? {};
    const logGroup =
      overrides.logGroup ??
      new LogGroup(this, "Logs", {
        retention: settings.logRetentionDays,
        removalPolicy: RemovalPolicy.DESTROY,
      });
    // The default role's managed policy may write to every log group in the account.
    this.role = new Role(this, "Role", { assumedBy: new ServicePrincipal("lambda.amazonaws.com") });
    logGroup.grantWrite(this.role);
    // The CDK adds this only to a role of its own making.
    if (overrides.vpc)
      this.role.addManagedPolicy(
        ManagedPolicy.fromAwsManagedPolicyName("service-role/AWSLambdaVPCAccessExecutionRole"),
      );

    this.lambda = new Lambda(this, "Lambda", {
      ...options,
      description: `Placewise ${bundle} function for ${settings.city}`,
      runtime: Runtime.NODEJS_24_X,
      architecture: Architecture.ARM_64,
      code: Code.fromAsset(join(this.node.tryGetContext("placewise:bundles") ?? BUILT_BUNDLES, bundle)),
      handler: "index.handler",
      role: this.role,
      logGroup,
      ...overrides,
      environment: {
        ...overrides.environment,
        PLACEWISE_CITY: settings.city,
        PLACEWISE_TABLE: storage.table.tableName,
        PLACEWISE_BUCKET: storage.bucket.bucketName,
        ...options.environment,
      },
    });
    Validations.of(this.lambda).acknowledge({
      id: "AwsSolutions-L1",
      reason: "The runtime is pinned to the Node version that the bundles are tested on.",
    });
    Validations.of(this.role).acknowledge({
      id: "AwsSolutions-IAM5",
      reason:
        "Object names are made at run time, so S3 grants end in a wildcard, each under one named prefix.",
    });

    // Without a grant to list the whole bucket, S3 reports a missing object as forbidden.
    this.allow(["s3:ListBucket"], [storage.bucket.bucketArn]);
  }

  allow(actions: string[], resources: string[]): void {
    this.role.addToPrincipalPolicy(new PolicyStatement({ actions, resources }));
  }

  allowOnTable(operations: string[], table = this.storage.table): void {
    const actions = operations.map((operation) => `dynamodb:${operation}`);
    this.allow(actions, [table.tableArn]);
  }

  allowOnObjects(operations: string[], prefixes: string[]): void {
    const objects = prefixes.map((prefix) => this.storage.bucket.arnForObjects(`${prefix}*`));
    const actions = operations.map((operation) => `s3:${operation}`);
    this.allow(actions, objects);
  }
}
