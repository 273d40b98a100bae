import { join } from "node:path";
import { buildFunctions } from "../../scripts/bundles.ts";
import { startLocalTable } from "../../shared/stores/local-table.ts";
import { s3BlobStore } from "../../shared/stores/s3.ts";
import { resourceOf, resourcesOf, synthesize } from "../infra/synth.ts";
import { gatewayOf, resolveTemplate, statementsOf } from "../infra/template.ts";
import { startFaultyProxy } from "../support/faulty-proxy.ts";
import { startMinio } from "../support/minio.ts";
import { listen, startGateway } from "./gateway.ts";
import { hostFunction } from "./lambda.ts";
import { dynamoNeeds, invokeNeed, s3Needs } from "./needs.ts";

async function createStorage(template, dynamo, minio) {
  for (const { id, Properties } of resourcesOf(template, "AWS::DynamoDB::Table")) {
    const { KeySchema, AttributeDefinitions, BillingMode } = Properties;
    const table = { TableName: id.toLowerCase(), KeySchema, AttributeDefinitions, BillingMode };
    await dynamo.table.call("CreateTable", table);
  }
  const bucket = resourceOf(template, "AWS::S3::Bucket").id.toLowerCase();
  await minio.createBucket(bucket);
  const { endpoint, region, credentials } = minio;
  return s3BlobStore({ bucket, endpoint, region, credentials });
}

/** One city's synthesized stack, stood up on loopback: dynalite, MinIO, and the bundles on Node 24. */
export async function startCloud(folder, city, settings = {}) {
  const bundles = join(folder, "bundles");
  await buildFunctions(bundles);
  const assembly = synthesize(folder, { [city]: settings }, bundles);
  const template = resolveTemplate(assembly.stacks[0].template);

  const started = [];
  const keep = (part) => started.push(part) && part;
  const dynamo = keep(await startLocalTable());
  const minio = keep(await startMinio());
  const bucket = await createStorage(template, dynamo, minio);

  const running = new Set();
  function invokeJob(event, timeoutMs) {
    const run = rebuild.invoke(event, timeoutMs).finally(() => running.delete(run));
    running.add(run);
    return run;
  }

  /** Each function has proxies of its own, so a call, or a use of a URL that it signed, is charged to its role. */
  async function startFunction(name) {
    const toTable = keep(await startFaultyProxy(dynamo.endpoint));
    const toBucket = keep(await startFaultyProxy(minio.endpoint));
    const invoked = [];
    const toLambda = keep(
      await listen(({ url, headers }, body) => {
        const target = url.split("/")[3];
        invoked.push(target);
        if (target !== rebuild.name || headers["x-amz-invocation-type"] !== "Event") return { status: 400 };
        invokeJob(JSON.parse(body));
        return { status: 202 };
      }),
    );
    const endpoints = {
      AWS_ENDPOINT_URL: toLambda.endpoint,
      AWS_ENDPOINT_URL_DYNAMODB: toTable.endpoint,
      AWS_ENDPOINT_URL_S3: toBucket.endpoint,
    };
    const resource = resourceOf(template, "AWS::Lambda::Function", name);
    const hosted = keep(
      hostFunction(resource, assembly.directory, { endpoints, credentials: minio.credentials }),
    );
    const needs = () => [
      ...toTable.calls.flatMap(dynamoNeeds),
      ...toBucket.calls.flatMap(s3Needs),
      ...invoked.map(invokeNeed),
    ];
    return Object.assign(hosted, { toTable, toBucket, needs, statements: statementsOf(template, name) });
  }

  const rebuild = await startFunction("Rebuild");
  const request = await startFunction("Request");

  /** Sends the job what the rule "Nightly" or "Inbox" would: its own input if it has one, or else the event. */
  function fire(rule, event, timeoutMs) {
    const [{ Input }] = resourceOf(template, "AWS::Events::Rule", rule).Properties.Targets;
    return invokeJob(Input ? JSON.parse(Input) : event, timeoutMs);
  }

  return {
    request,
    rebuild,
    bucket,
    tableEndpoint: dynamo.endpoint,
    tableName: template.Outputs.Table.Value,
    url: keep(await startGateway(gatewayOf(template, "Public"), request)).endpoint,
    privateUrl: keep(await startGateway(gatewayOf(template, "Private"), request)).endpoint,
    runNightly: (timeoutMs) =>
      fire("Nightly", { source: "aws.events", "detail-type": "Scheduled Event", detail: {} }, timeoutMs),
    async copyToInbox(name, text) {
      await bucket.write(`inbox/${name}`, Buffer.from(text));
      fire("Inbox", { source: "aws.s3", "detail-type": "Object Created" });
    },
    async jobsEnded() {
      while (running.size > 0) await Promise.all(running);
    },
    async close() {
      for (const part of started.reverse()) await part.close();
    },
  };
}
