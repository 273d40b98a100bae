import { Duration } from "aws-cdk-lib";
import type { IFunction } from "aws-cdk-lib/aws-lambda";
import type { Construct } from "constructs";
import { EXPORTS, MODELS, REPORTS, UPLOADS } from "../shared/control/names.ts";
import { BundledFunction, TABLE_WRITES } from "./bundled-function.ts";
import type { Settings } from "./settings.ts";
import type { Storage } from "./storage.ts";

/** Just inside the gateway's 30 s, so that nothing runs on after its caller has gone. */
const TIMEOUT = Duration.seconds(29);

export interface RequestFunctionProps {
  settings: Settings;
  storage: Storage;
  rebuild: IFunction;
}

/** Answers every HTTP request. It can neither scan the table nor write a model. */
export class RequestFunction extends BundledFunction {
  constructor(scope: Construct, id: string, { settings, storage, rebuild }: RequestFunctionProps) {
    super(scope, id, {
      bundle: "request",
      settings,
      storage,
      memorySize: settings.requestMemoryMb,
      timeout: TIMEOUT,
      environment: {
        PLACEWISE_USAGE_TABLE: storage.usageTable.tableName,
        PLACEWISE_REBUILD_FUNCTION: rebuild.functionName,
        PLACEWISE_BUCKET_ORIGIN: `https://${storage.bucket.bucketRegionalDomainName}`,
        PLACEWISE_ALLOWED_ORIGINS: settings.allowedOrigins.join(),
        ...(settings.tileUrl && { PLACEWISE_TILE_URL: settings.tileUrl }),
        ...(settings.tileCredit && { PLACEWISE_TILE_CREDIT: settings.tileCredit }),
        ...(settings.routingUrl && { PLACEWISE_ROUTING_URL: settings.routingUrl }),
      },
    });

    this.allowOnTable(["GetItem", "BatchGetItem", "Query", ...TABLE_WRITES]);
    this.allowOnTable(["GetItem", "Query", "PutItem", "BatchWriteItem"], storage.usageTable);
    // An upload or download URL acts with the rights of the role that signed it.
    this.allowOnObjects(["GetObject"], [MODELS, UPLOADS, EXPORTS, REPORTS]);
    this.allowOnObjects(["PutObject"], [UPLOADS]);
    this.allow(["lambda:InvokeFunction"], [rebuild.functionArn]);
  }
}
