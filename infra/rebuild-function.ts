import { Duration, Validations } from "aws-cdk-lib";
import { Match, Rule, RuleTargetInput, Schedule } from "aws-cdk-lib/aws-events";
import { LambdaFunction } from "aws-cdk-lib/aws-events-targets";
import { Effect, Policy, PolicyStatement } from "aws-cdk-lib/aws-iam";
import { RecursiveLoop } from "aws-cdk-lib/aws-lambda";
import { SqsDestination } from "aws-cdk-lib/aws-lambda-destinations";
import { Queue, QueueEncryption } from "aws-cdk-lib/aws-sqs";
import type { Construct } from "constructs";
import { EXPORTS, INBOX, LAST_READ, MODELS, REPORTS, UPLOADS } from "../shared/control/names.ts";
import { BundledFunction, TABLE_WRITES } from "./bundled-function.ts";
import type { Settings } from "./settings.ts";
import type { Storage } from "./storage.ts";

/** Runs the job: imports, exports, rebuilds and tidying. Woken nightly, by the inbox, and by requests. */
export class RebuildFunction extends BundledFunction {
  readonly failures: Queue;

  constructor(scope: Construct, id: string, { settings, storage }: { settings: Settings; storage: Storage }) {
    super(scope, id, {
      bundle: "rebuild",
      settings,
      storage,
      memorySize: settings.rebuildMemoryMb,
      timeout: Duration.minutes(15),
      // Lambda would otherwise stop a long import, or a busy city's job, after 16 runs that each woke the next.
      recursiveLoop: RecursiveLoop.ALLOW,
      environment: {
        PLACEWISE_REQUEST_MEMORY_MB: String(settings.requestMemoryMb),
        PLACEWISE_REBUILD_MEMORY_MB: String(settings.rebuildMemoryMb),
      },
    });
    this.failures = this.queueFailures();
    this.grantStorage(storage);

    // A job that runs short of time wakes its successor. In the role's own policy this would be a cycle.
    const wake = new PolicyStatement({
      actions: ["lambda:InvokeFunction"],
      resources: [this.lambda.functionArn],
    });
    new Policy(this, "WakeItself", { roles: [this.role], statements: [wake] });

    new Rule(this, "Nightly", {
      schedule: Schedule.cron({ hour: String(settings.rebuildHourUtc), minute: "0" }),
      targets: [new LambdaFunction(this.lambda)],
    });
    new Rule(this, "Inbox", {
      eventPattern: {
        source: ["aws.s3"],
        detailType: ["Object Created"],
        detail: { bucket: { name: [storage.bucket.bucketName] }, object: { key: Match.prefix(INBOX) } },
      },
      // The job lists the inbox itself, so no file's name need reach it or the failure queue.
      targets: [new LambdaFunction(this.lambda, { event: RuleTargetInput.fromObject({ source: "aws.s3" }) })],
    });
  }

  private queueFailures(): Queue {
    const queue = new Queue(this, "Failures", {
      retentionPeriod: Duration.days(14),
      encryption: QueueEncryption.SQS_MANAGED,
      enforceSSL: true,
    });
    Validations.of(queue).acknowledge({ id: "AwsSolutions-SQS3", reason: "This is the dead-letter queue." });
    // Nothing reads the queue, since a consumer would poll and bill while idle.
    this.lambda.configureAsyncInvoke({ retryAttempts: 2, onFailure: new SqsDestination(queue) });
    return queue;
  }

  private grantStorage({ table }: Storage): void {
    this.allowOnTable(["GetItem", "BatchGetItem", "Query", "Scan", ...TABLE_WRITES]);
    this.allowOnObjects(["GetObject", "DeleteObject"], [INBOX, MODELS, UPLOADS, EXPORTS, REPORTS, LAST_READ]);
    // Never the inbox, whose events would wake the job again.
    this.allowOnObjects(
      ["PutObject", "AbortMultipartUpload"],
      [MODELS, UPLOADS, EXPORTS, REPORTS, LAST_READ],
    );

    // The function that parses outside files can't make or revoke a key.
    this.role.addToPrincipalPolicy(
      new PolicyStatement({
        effect: Effect.DENY,
        actions: TABLE_WRITES.map((operation) => `dynamodb:${operation}`),
        resources: [table.tableArn],
        conditions: { "ForAnyValue:StringLike": { "dynamodb:LeadingKeys": ["keys"] } },
      }),
    );
  }
}
