import { Duration, RemovalPolicy, Stack, Validations } from "aws-cdk-lib";
import { AttributeType, BillingMode, type ITable, Table, type TableProps } from "aws-cdk-lib/aws-dynamodb";
import { BlockPublicAccess, Bucket, BucketEncryption, CfnBucket, HttpMethods } from "aws-cdk-lib/aws-s3";
import { AwsCustomResource, AwsCustomResourcePolicy, PhysicalResourceId } from "aws-cdk-lib/custom-resources";
import { Construct, type IConstruct } from "constructs";
import { EXPORTS, INBOX, REPORTS, UPLOADS } from "../shared/control/names.ts";
import type { Settings } from "./settings.ts";

const RECOVERY_DAYS = 14;

/**
 * The job deletes these files itself, sooner. The rules keep the 30-day erasure promise when it can't run.
 * Models have no rule, since it would delete the active model of a city where nothing changes.
 */
const EXPIRING_PREFIXES = [INBOX, UPLOADS, EXPORTS, REPORTS];
const EXPIRY_DAYS = 14;

/** The table of facts, the table of usage and the bucket of files: all that outlives the stack. */
export class Storage extends Construct {
  readonly table: ITable;
  readonly usageTable: ITable;
  readonly bucket: Bucket;
  /** With `existingTableName`: the step of the deploy that turns on that table's backups. */
  readonly backupsCall?: IConstruct;

  constructor(scope: Construct, id: string, settings: Settings) {
    super(scope, id);
    const { existingTableName, deleteDataOnDestroy } = settings;

    const tableProps: TableProps = {
      partitionKey: { name: "pk", type: AttributeType.STRING },
      sortKey: { name: "sk", type: AttributeType.STRING },
      billingMode: BillingMode.PAY_PER_REQUEST,
      pointInTimeRecoverySpecification: {
        pointInTimeRecoveryEnabled: true,
        recoveryPeriodInDays: RECOVERY_DAYS,
      },
      deletionProtection: !deleteDataOnDestroy,
      // Kept even if the first deploy fails, since a rollback that tried to delete a protected table would fail too.
      removalPolicy: deleteDataOnDestroy ? RemovalPolicy.DESTROY : RemovalPolicy.RETAIN,
    };

    if (existingTableName) {
      // A table that was restored from a backup, or kept from an earlier stack. The stack never deletes it.
      const existing = new Construct(this, "ExistingTable");
      this.table = Table.fromTableName(existing, "Table", existingTableName);
      this.backupsCall = turnOnBackups(existing, this.table);
    } else {
      this.table = new Table(this, "Table", tableProps);
    }

    // Apart from the facts, because a rebuild's scan pays for every item of its table.
    this.usageTable = new Table(this, "UsageTable", { ...tableProps, timeToLiveAttribute: "expiresAt" });

    // Not versioned: an old version would keep an erased user.
    this.bucket = new Bucket(this, "Bucket", {
      blockPublicAccess: BlockPublicAccess.BLOCK_ALL,
      encryption: BucketEncryption.S3_MANAGED,
      enforceSSL: true,
      // For the console's uploads. Each needs a signed URL, so the origin grants nothing.
      cors: [{ allowedMethods: [HttpMethods.PUT], allowedOrigins: ["*"], allowedHeaders: ["*"] }],
      lifecycleRules: [
        ...EXPIRING_PREFIXES.map((prefix) => ({ prefix, expiration: Duration.days(EXPIRY_DAYS) })),
        { abortIncompleteMultipartUploadAfter: Duration.days(1) },
      ],
      autoDeleteObjects: deleteDataOnDestroy,
      // A first deploy that fails removes it again, since it can hold nothing yet.
      removalPolicy: deleteDataOnDestroy ? RemovalPolicy.DESTROY : RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE,
    });
    Validations.of(this.bucket).acknowledge({
      id: "AwsSolutions-S1",
      reason:
        "The bucket is private to two functions and the operator; a log bucket would grow and bill while idle.",
    });

    // The bucket's own `eventBridgeEnabled` would deploy a third function just to set this.
    const resource = this.bucket.node.defaultChild;
    if (CfnBucket.isCfnBucket(resource)) {
      resource.notificationConfiguration = { eventBridgeConfiguration: { eventBridgeEnabled: true } };
    }
  }
}

/**
 * A restored table has no backups of its own, and is no resource of the stack, so only a call can turn them on. This
 * also stops the deploy if there is no such table. Gives the call alone, without the IAM policy that allows it.
 */
function turnOnBackups(scope: Construct, { tableName, tableArn }: ITable): IConstruct {
  const backups = { PointInTimeRecoveryEnabled: true, RecoveryPeriodInDays: RECOVERY_DAYS };
  const resource = new AwsCustomResource(scope, "Backups", {
    onUpdate: {
      service: "DynamoDB",
      action: "UpdateContinuousBackups",
      parameters: { TableName: tableName, PointInTimeRecoverySpecification: backups },
      physicalResourceId: PhysicalResourceId.of(tableName),
      // The answer may be larger than the 4 KB that CloudFormation takes.
      outputPaths: [],
    },
    policy: AwsCustomResourcePolicy.fromSdkCalls({ resources: [tableArn] }),
    installLatestAwsSdk: false,
  });
  const providerId = `AWS${AwsCustomResource.PROVIDER_FUNCTION_UUID.replaceAll("-", "")}`;
  const reason = "The CDK makes this function and its role, and it runs only during a deploy.";
  const basicRole = "arn:<AWS::Partition>:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole";
  Validations.of(Stack.of(scope).node.findChild(providerId)).acknowledge(
    { id: "AwsSolutions-L1", reason },
    { id: `AwsSolutions::AwsSolutions-IAM4[Policy::${basicRole}]`, reason },
  );
  return resource.node.findChild("Resource");
}
