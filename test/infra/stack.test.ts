import { beforeAll, describe, expect, test } from "vitest";
import { faultsOf } from "./aws-rules.ts";
import { cdkContext, resourceOf, resourcesOf, scratchFolder, synthesize } from "./synth.ts";
import { arnOf, isAllowed, resolveTemplate, statementsOf } from "./template.ts";

const CERTIFICATE = "arn:aws:acm:us-east-1:123456789012:certificate/made-up";
const folder = scratchFolder();
const templates = {};
let assembly;

beforeAll(() => {
  assembly = synthesize(folder, {
    ...cdkContext.cities,
    watched: {
      alarmEmail: "ops@example.com",
      requestMemoryMb: 2048,
      rebuildHourUtc: 21,
      region: "eu-central-1",
    },
    restored: { existingTableName: "restored-table", allowedOrigins: ["https://example.com"] },
    capped: { requestMemoryMb: 512, rebuildMemoryMb: 512 },
    zoned: { domain: { name: "zoned.example.com", hostedZoneId: "Z123" } },
    named: { domain: { name: "named.example.com", certificateArn: CERTIFICATE } },
    trial: { deleteDataOnDestroy: true, allowedOrigins: [] },
  });
  for (const { stackName, template } of assembly.stacks) {
    templates[stackName.replace("placewise-", "")] = resolveTemplate(template);
  }
});

const plain = (type, part) => resourceOf(templates.thessaloniki, type, part);
const ofCity = (type) => resourcesOf(templates.thessaloniki, type);

describe("by default", () => {
  test("each city is a stack that depends on no other and exports nothing", () => {
    expect(assembly.stacks).toHaveLength(7);
    for (const stack of assembly.stacks) {
      expect(stack.dependencies.map(({ id }) => id)).toEqual([`${stack.id}.assets`]);
      expect(JSON.stringify(stack.template)).not.toMatch(/ImportValue|"Export"/);
    }
  });

  test("the synth needs nothing looked up in an account", () => {
    expect(assembly.manifest.missing).toBeUndefined();
  });

  test("the stack holds only kinds of resource that bill by use or by storage", () => {
    const resources = Object.values(templates.thessaloniki.Resources);
    const types = new Set(resources.map(({ Type }) => Type.replace("AWS::", "")));
    expect([...types].sort()).toEqual([
      ...["Api", "Integration", "Route", "Stage"].map((type) => `ApiGatewayV2::${type}`),
      ...["DynamoDB::Table", "Events::Rule", "IAM::Policy", "IAM::Role"],
      ...["Lambda::EventInvokeConfig", "Lambda::Function", "Lambda::Permission", "Logs::LogGroup"],
      ...["S3::Bucket", "S3::BucketPolicy", "SQS::Queue", "SQS::QueuePolicy"],
    ]);
    expect(plain("AWS::DynamoDB::Table", "StorageTable").Properties.BillingMode).toBe("PAY_PER_REQUEST");
  });

  test("both functions fit a new account", () => {
    const functions = ofCity("AWS::Lambda::Function");
    expect(functions).toHaveLength(2);
    for (const { Properties } of functions) {
      expect(Properties).toMatchObject({ Runtime: "nodejs24.x", Architectures: ["arm64"] });
      expect(Properties.MemorySize).toBeLessThanOrEqual(3008);
      expect(Properties.ReservedConcurrentExecutions).toBeUndefined();
    }
  });

  test("data outlives the stack, under logical ids that must never change", () => {
    const [table, bucket] = [plain("AWS::DynamoDB::Table", "StorageTable"), plain("AWS::S3::Bucket")];
    expect([table.id, bucket.id]).toMatchInlineSnapshot(`
      [
        "CityStorageTableBE594D6F",
        "CityStorageBucket46BDB6CD",
      ]
    `);
    for (const kept of [table, bucket]) {
      expect(kept).toMatchObject({
        DeletionPolicy: expect.stringMatching(/^Retain/),
        UpdateReplacePolicy: "Retain",
      });
    }
    expect(table.Properties).toMatchObject({
      PointInTimeRecoverySpecification: { PointInTimeRecoveryEnabled: true, RecoveryPeriodInDays: 14 },
    });
  });

  test("the table is protected by its own property, and no rollback tries to delete it", () => {
    expect(plain("AWS::DynamoDB::Table", "StorageTable")).toMatchObject({
      Properties: { DeletionProtectionEnabled: true },
      DeletionPolicy: "Retain",
    });
  });

  test("usage has a table of its own, which expires its items and which the job can't read", () => {
    const { id, Properties, DeletionPolicy } = plain("AWS::DynamoDB::Table", "UsageTable");
    expect(id).toMatchInlineSnapshot(`"CityStorageUsageTable4A156A25"`);
    expect(DeletionPolicy).toBe("Retain");
    expect(Properties).toMatchObject({
      BillingMode: "PAY_PER_REQUEST",
      TimeToLiveSpecification: { AttributeName: "expiresAt", Enabled: true },
    });
    const resource = arnOf("AWS::DynamoDB::Table", id.toLowerCase());
    const may = (name, action) =>
      isAllowed(statementsOf(templates.thessaloniki, name), { action: `dynamodb:${action}`, resource });
    expect([may("Request", "PutItem"), may("Request", "Scan"), may("Rebuild", "Scan")]).toEqual([
      true,
      false,
      false,
    ]);
  });

  test("a city can be deployed where no function may have more than 512 MB", () => {
    for (const { Properties } of resourcesOf(templates.capped, "AWS::Lambda::Function")) {
      expect(Properties.MemorySize ?? 128).toBeLessThanOrEqual(512);
    }
  });

  test("the bucket is private and encrypted, and keeps nothing but models for 30 days", () => {
    const { Properties } = plain("AWS::S3::Bucket");
    expect(Object.values(Properties.PublicAccessBlockConfiguration)).toEqual([true, true, true, true]);
    expect(JSON.stringify(Properties.BucketEncryption)).toContain("AES256");
    expect(Properties.VersioningConfiguration).toBeUndefined();
    const expiring = Properties.LifecycleConfiguration.Rules.filter((rule) => rule.ExpirationInDays < 30);
    expect(expiring.map((rule) => rule.Prefix).sort()).toEqual([
      "exports/",
      "inbox/",
      "reports/",
      "uploads/",
    ]);
  });

  test("every log expires", () => {
    const groups = resourcesOf(templates.thessaloniki, "AWS::Logs::LogGroup");
    expect(groups.map(({ Properties }) => Properties.RetentionInDays)).toEqual([30, 30, 30, 30]);
  });

  test("the schedule and the inbox wake the job, and its failures reach a queue", () => {
    const rebuild = arnOf(
      "AWS::Lambda::Function",
      plain("AWS::Lambda::Function", "Rebuild").id.toLowerCase(),
    );
    expect(plain("AWS::Events::Rule", "Nightly").Properties).toMatchObject({
      ScheduleExpression: "cron(0 3 * * ? *)",
      Targets: [{ Arn: rebuild }],
    });
    const bucket = plain("AWS::S3::Bucket");
    expect(bucket.Properties.NotificationConfiguration.EventBridgeConfiguration.EventBridgeEnabled).toBe(
      true,
    );
    expect(plain("AWS::Events::Rule", "Inbox").Properties).toMatchObject({
      EventPattern: {
        detail: { bucket: { name: [bucket.id.toLowerCase()] }, object: { key: [{ prefix: "inbox/" }] } },
      },
      Targets: [{ Arn: rebuild }],
    });
    const queue = plain("AWS::Lambda::EventInvokeConfig").Properties.DestinationConfig.OnFailure.Destination;
    expect(queue).toBe(`${plain("AWS::SQS::Queue").id.toLowerCase()}.Arn`);
    const send = { action: "sqs:SendMessage", resource: queue };
    expect(isAllowed(statementsOf(templates.thessaloniki, "Rebuild"), send)).toBe(true);
  });

  test.each([
    ["Request", "s3:GetObject", "models/m.bin", true],
    ["Request", "s3:PutObject", "models/m.bin", false],
    ["Request", "s3:PutObject", "inbox/places.csv", false],
    ["Request", "s3:DeleteObject", "models/m.bin", false],
    ["Request", "dynamodb:Scan", "control", false],
    ["Request", "dynamodb:PutItem", "keys", true],
    ["Rebuild", "dynamodb:PutItem", "control", true],
    ["Rebuild", "dynamodb:PutItem", "keys", false],
    ["Rebuild", "dynamodb:DeleteTable", "control", false],
    ["Rebuild", "s3:PutObject", "inbox/places.csv", false],
    ["Rebuild", "s3:PutObject", ".last-read/hashes", true],
  ])("%s: %s on %s is allowed: %s", (name, action, key, allowed) => {
    const nameOf = (type, part) => arnOf(type, plain(type, part).id.toLowerCase());
    const resource = action.startsWith("s3")
      ? `${nameOf("AWS::S3::Bucket")}/${key}`
      : nameOf("AWS::DynamoDB::Table", "StorageTable");
    const need = { action, resource, partitionKeys: [key] };
    expect(isAllowed(statementsOf(templates.thessaloniki, name), need)).toBe(allowed);
  });

  test("no role of the city has a managed policy, a wildcard action or every resource", () => {
    for (const { Properties } of ofCity("AWS::IAM::Role")) {
      expect(Properties.ManagedPolicyArns).toBeUndefined();
    }
    for (const name of ["Request", "Rebuild"]) {
      for (const { Action, Resource } of statementsOf(templates.thessaloniki, name)) {
        expect(String(Action)).not.toContain("*");
        for (const arn of [Resource].flat()) expect(arn).toMatch(/^[^*]+$|^arn:aws:s3:::\w+\/[\w.-]+\/\*$/);
      }
    }
  });
});

describe("settings", () => {
  test("alarms email the operator, and CloudWatch may publish them", () => {
    const { watched } = templates;
    const topic = resourceOf(watched, "AWS::SNS::Topic").id.toLowerCase();
    const alarms = resourcesOf(watched, "AWS::CloudWatch::Alarm").map(({ Properties }) => Properties);
    expect(alarms.map(({ MetricName }) => MetricName).sort()).toEqual([
      "5xx",
      "5xx",
      "Errors",
      "InboxFilesSetAside",
      "ModelCurrent",
      "RebuildFailed",
    ]);
    for (const { AlarmActions } of alarms) expect(AlarmActions).toEqual([topic]);
    expect(resourceOf(watched, "AWS::SNS::Subscription").Properties.Endpoint).toBe("ops@example.com");
    expect(resourceOf(watched, "AWS::SNS::TopicPolicy").Properties.PolicyDocument.Statement).toContainEqual(
      expect.objectContaining({ Effect: "Allow", Principal: { Service: "cloudwatch.amazonaws.com" } }),
    );
  });

  test("the alarm on failed runs still sees an error that is dated a whole timeout ago", () => {
    const alarm = resourceOf(templates.watched, "AWS::CloudWatch::Alarm", "RunFailed").Properties;
    const { Timeout } = plain("AWS::Lambda::Function", "Rebuild").Properties;
    expect(alarm.Period * (alarm.EvaluationPeriods - 2)).toBeGreaterThanOrEqual(Timeout);
    expect(alarm.DatapointsToAlarm).toBe(1);
  });

  test("the job learns the request function's memory, which bounds the model", () => {
    const { watched } = templates;
    expect(resourceOf(watched, "AWS::Lambda::Function", "Request").Properties.MemorySize).toBe(2048);
    const { Variables } = resourceOf(watched, "AWS::Lambda::Function", "Rebuild").Properties.Environment;
    expect(Variables.PLACEWISE_REQUEST_MEMORY_MB).toBe("2048");
    expect(resourceOf(watched, "AWS::Events::Rule", "Nightly").Properties.ScheduleExpression).toContain(
      " 21 ",
    );
    expect(assembly.getStackByName("placewise-watched").environment.region).toBe("eu-central-1");
  });

  test("a restored table is adopted by both functions", () => {
    const { restored } = templates;
    expect(resourcesOf(restored, "AWS::DynamoDB::Table").map(({ id }) => id)).toEqual([
      expect.stringContaining("UsageTable"),
    ]);
    const query = { action: "dynamodb:Query", resource: arnOf("AWS::DynamoDB::Table", "restored-table") };
    for (const name of ["Request", "Rebuild"]) {
      const { Variables } = resourceOf(restored, "AWS::Lambda::Function", name).Properties.Environment;
      expect(Variables.PLACEWISE_TABLE).toBe("restored-table");
      expect(isAllowed(statementsOf(restored, name), query)).toBe(true);
    }
  });

  test("a restored table gets its 14 days of backups back", () => {
    const { Create, InstallLatestAwsSdk } = resourceOf(templates.restored, "Custom::AWS").Properties;
    expect(InstallLatestAwsSdk).toBe(false);
    expect(JSON.parse(Create)).toMatchObject({
      action: "UpdateContinuousBackups",
      parameters: {
        TableName: "restored-table",
        PointInTimeRecoverySpecification: plain("AWS::DynamoDB::Table", "StorageTable").Properties
          .PointInTimeRecoverySpecification,
      },
    });
  });

  test("that call waits for both functions and its IAM policy doesn't, so the policy has time to take effect", () => {
    const functions = ["Request", "Rebuild"].map(
      (name) => resourceOf(templates.restored, "AWS::Lambda::Function", name).id,
    );
    expect(resourceOf(templates.restored, "Custom::AWS").DependsOn).toEqual(
      expect.arrayContaining(functions),
    );
    expect(resourceOf(templates.restored, "AWS::IAM::Policy", "Backups").DependsOn).toBeUndefined();
  });

  test("a domain in Route 53 gets a certificate and a record, and leads to the public API alone", () => {
    const of = (type, part) => resourceOf(templates.zoned, type, part);
    expect(of("AWS::CertificateManager::Certificate").Properties.DomainValidationOptions).toEqual([
      { DomainName: "zoned.example.com", HostedZoneId: "Z123" },
    ]);
    expect(of("AWS::Route53::RecordSet").Properties).toMatchObject({
      HostedZoneId: "Z123",
      Name: "zoned.example.com",
      AliasTarget: { DNSName: templates.zoned.Outputs.DomainTarget.Value },
    });
    expect(of("AWS::ApiGatewayV2::ApiMapping").Properties).toMatchObject({
      ApiId: of("AWS::ApiGatewayV2::Api", "Public").id.toLowerCase(),
      Stage: of("AWS::ApiGatewayV2::Stage", "Public").id.toLowerCase(),
    });
    expect(templates.zoned.Outputs.Url.Value).toBe("https://zoned.example.com");
  });

  test("a domain elsewhere uses the certificate that is given, and leaves DNS to the operator", () => {
    const { DomainNameConfigurations } = resourceOf(
      templates.named,
      "AWS::ApiGatewayV2::DomainName",
    ).Properties;
    expect(DomainNameConfigurations).toMatchObject([{ CertificateArn: CERTIFICATE }]);
    expect(JSON.stringify(templates.named)).not.toMatch(/AWS::(Route53|CertificateManager)/);
  });

  test("data goes with the stack when asked", () => {
    const table = resourceOf(templates.trial, "AWS::DynamoDB::Table", "StorageTable");
    expect(table.DeletionPolicy).toBe("Delete");
    expect(table.Properties.DeletionProtectionEnabled).toBe(false);
    expect(resourceOf(templates.trial, "AWS::S3::Bucket").DeletionPolicy).toBe("Delete");
    expect(resourcesOf(templates.trial, "Custom::S3AutoDeleteObjects")).toHaveLength(1);
  });

  test("only the public address lets other pages call it", () => {
    const cors = (city, name) =>
      resourceOf(templates[city], "AWS::ApiGatewayV2::Api", name).Properties.CorsConfiguration;
    expect(cors("thessaloniki", "Public")).toMatchObject({
      AllowOrigins: ["*"],
      AllowHeaders: ["authorization", "content-type", "mcp-protocol-version", "mcp-method", "mcp-name"],
    });
    expect(cors("restored", "Public").AllowOrigins).toEqual(["https://example.com"]);
    expect(cors("trial", "Public")).toBeUndefined();
    expect(cors("thessaloniki", "Private")).toBeUndefined();
  });
});

describe("what AWS would refuse, though the CDK's validation passes it", () => {
  test("is in no template", async () => {
    for (const template of Object.values(templates)) expect(await faultsOf(template)).toEqual([]);
  });

  test.each([
    ["dynamodb:GetItem", "dynamodb:GetItme"],
    ["dynamodb:GetItem", "dynamo:GetItem"],
    ["dynamodb:GetItem", "dynamodb:Gte*"],
    ['"MemorySize":1024', '"MemorySize":20000'],
    ['"Timeout":900', '"Timeout":901'],
    ['"POST /v1/guests":{', '"POST /v1/gests":{'],
  ])("is found when %s becomes %s", async (right, wrong) => {
    const broken = JSON.parse(JSON.stringify(templates.thessaloniki).replace(right, wrong));
    expect(await faultsOf(broken)).toHaveLength(1);
  });
});
