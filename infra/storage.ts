import { Duration, RemovalPolicy, Stack, Validations } from "aws-cdk-lib";
import { AttributeType, BillingMode, type ITable, Table } from "aws-cdk-lib/aws-dynamodb";
import { BlockPublicAccess, Bucket, BucketEncryption, CfnBucket, HttpMethods } from "aws-cdk-lib/aws-s3";
import {
  AwsCustomResource,
  AwsCustomResourcePolicy,
  type AwsCustomResourceProps,
  type AwsSdkCall,
  PhysicalResourceId,
} from "aws-cdk-lib/custom-resources";
import { Construct } from "constructs";
import { EXPORTS, INBOX, REPORTS, UPLOADS } from "../shared/control/names.ts";
import type { Settings } from "./settings.ts";

const RECOVERY_DAYS = 14;

/**
 * The job deletes these files itself, sooner. The rules keep the 30-day erasure promise when it can't run.
 * Models have no rule, since it would take the active model of a city where nothing changes.
 */
const EXPIRING_PREFIXES = [INBOX, UPLOADS, EXPORTS, REPORTS];
const EXPIRY_DAYS = 14;

/** The table of facts and the bucket of files: all that outlives the stack. */
export class Storage extends Construct {
  readonly table: ITable;
  readonly bucket: Bucket;

  constructor(scope: Construct, id: string, settings: Settings) {
    super(scope, id);
    const { existingTableName, deleteDataOnDestroy } = settings;
    // A first deploy that fails takes both away again, since they can hold nothing yet.
    const removalPolicy = deleteDataOnDestroy
      ? RemovalPolicy.DESTROY
      : RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE;

    this.table = existingTableName
      ? adoptTable(new Construct(this, "ExistingTable"), existingTableName)
      : new Table(this, "Table", {
          partitionKey: { name: "pk", type: AttributeType.STRING },
          sortKey: { name: "sk", type: AttributeType.STRING },
          billingMode: BillingMode.PAY_PER_REQUEST,
          pointInTimeRecoverySpecification: {
            pointInTimeRecoveryEnabled: true,
            recoveryPeriodInDays: RECOVERY_DAYS,
          },
          removalPolicy,
        });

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
      removalPolicy,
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

/** A table that was restored from a backup, or kept from an earlier stack. The stack never deletes it. */
function adoptTable(scope: Construct, tableName: string): ITable {
  const table = Table.fromTableName(scope, "Table", tableName);
  // A restored table has no backups of its own. This also stops the deploy if there is no such table.
  const backups = { PointInTimeRecoveryEnabled: true, RecoveryPeriodInDays: RECOVERY_DAYS };
  callDuringDeploy(scope, "Backups", table, {
    onUpdate: tableCall(table, "UpdateContinuousBackups", { PointInTimeRecoverySpecification: backups }),
  });
  return table;
}

/**
 * Sets deletion protection once all the rest of `city` exists. As a property of the table, it would keep
 * CloudFormation from rolling back a first deploy that fails. Only such a rollback takes it off again.
 */
export function protectTable(city: Construct, table: ITable, isWanted: boolean): void {
  const others = city.node.children;
  const protection = (isOn: boolean) => tableCall(table, "UpdateTable", { DeletionProtectionEnabled: isOn });
  callDuringDeploy(city, "TableProtection", table, {
    onUpdate: protection(isWanted),
    onDelete: protection(false),
    removalPolicy: RemovalPolicy.RETAIN_ON_UPDATE_OR_DELETE,
  }).node.addDependency(...others);
}

const tableCall = ({ tableName }: ITable, action: string, parameters: object): AwsSdkCall => ({
  service: "DynamoDB",
  action,
  parameters: { TableName: tableName, ...parameters },
  physicalResourceId: PhysicalResourceId.of(tableName),
  // The answer may be larger than the 4 KB that CloudFormation takes.
  outputPaths: [],
});

function callDuringDeploy(
  scope: Construct,
  id: string,
  table: ITable,
  calls: Pick<AwsCustomResourceProps, "onUpdate" | "onDelete" | "removalPolicy">,
): AwsCustomResource {
  const resource = new AwsCustomResource(scope, id, {
    ...calls,
    policy: AwsCustomResourcePolicy.fromSdkCalls({ resources: [table.tableArn] }),
    installLatestAwsSdk: false,
  });
  const providerId = `AWS${AwsCustomResource.PROVIDER_FUNCTION_UUID.replaceAll("-", "")}`;
  const reason = "The CDK makes this function and its role, and it runs only during a deploy.";
  const basicRole = "arn:<AWS::Partition>:iam::aws:policy/service-role/AWSLambdaBasicExecutionRole";
  Validations.of(Stack.of(scope).node.findChild(providerId)).acknowledge(
    { id: "AwsSolutions-L1", reason },
    { id: `AwsSolutions::AwsSolutions-IAM4[Policy::${basicRole}]`, reason },
  );
  return resource;
}
