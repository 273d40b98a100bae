import type { HttpApi } from "aws-cdk-lib/aws-apigatewayv2";
import type { ITable } from "aws-cdk-lib/aws-dynamodb";
import type { IFunction } from "aws-cdk-lib/aws-lambda";
import type { IBucket } from "aws-cdk-lib/aws-s3";
import type { IQueue } from "aws-cdk-lib/aws-sqs";
import { Construct } from "constructs";
import { Alarms } from "./alarms.ts";
import { CustomDomain } from "./domain.ts";
import { Gateway } from "./gateway.ts";
import { RebuildFunction } from "./rebuild-function.ts";
import { RequestFunction } from "./request-function.ts";
import { type CityProps, checked, cityProps } from "./settings.ts";
import { Storage } from "./storage.ts";
import { privateRates, publicRates } from "./throttles.ts";

/**
 * All that one city needs. The ids of the constructs inside are part of each resource's identity:
 * renaming `Storage` would give every deployed city a new, empty table.
 */
export class PlacewiseCity extends Construct {
  /** The address to give to browsers and apps. */
  readonly url: string;
  /** The same service behind throttles of its own, for your backend and for you. Don't publish it. */
  readonly privateUrl: string;
  /** The HTTP APIs behind the two addresses. A route that you add is deployed with the others. */
  readonly publicApi: HttpApi;
  readonly privateApi: HttpApi;
  /** With `domain`: the host name that its DNS record must point at. */
  readonly domainTarget?: string;
  readonly table: ITable;
  /** Counts of feedback, which name no user. */
  readonly usageTable: ITable;
  readonly bucket: IBucket;
  readonly failureQueue: IQueue;
  readonly requestFunction: IFunction;
  readonly rebuildFunction: IFunction;

  constructor(scope: Construct, id: string, props: CityProps) {
    super(scope, id);
    const settings = checked(cityProps, props, id);

    const storage = new Storage(this, "Storage", settings);
    const rebuild = new RebuildFunction(this, "Rebuild", { settings, storage });
    const request = new RequestFunction(this, "Request", { settings, storage, rebuild: rebuild.lambda });

    // A throttle counts requests before any key is checked, so whoever knows an address can use up its
    // admin routes' allowance. A second API costs nothing, and has an address that no browser is given.
    const shared = { settings, handler: request.lambda };
    const open = new Gateway(this, "Public", {
      ...shared,
      rates: publicRates(settings),
      allowedOrigins: settings.allowedOrigins,
    });
    const closed = new Gateway(this, "Private", {
      ...shared,
      rates: privateRates(settings),
      allowedOrigins: [],
    });

    const { domain } = settings;
    if (domain) this.domainTarget = new CustomDomain(this, "Domain", open, domain).target;

    if (settings.alarmEmail) {
      new Alarms(this, "Alarms", {
        city: settings.city,
        email: settings.alarmEmail,
        rebuild: rebuild.lambda,
        apis: { Public: open.api, Private: closed.api },
      });
    }

    // A new IAM policy takes some seconds to work (aws/aws-cdk issue 18237), so the call that needs one comes last.
    storage.backupsCall?.node.addDependency(rebuild, request, open, closed);

    this.publicApi = open.api;
    this.privateApi = closed.api;
    this.url = domain ? `https://${domain.name}` : open.api.apiEndpoint;
    this.privateUrl = closed.api.apiEndpoint;
    this.table = storage.table;
    this.usageTable = storage.usageTable;
    this.bucket = storage.bucket;
    this.failureQueue = rebuild.failures;
    this.requestFunction = request.lambda;
    this.rebuildFunction = rebuild.lambda;
  }
}
