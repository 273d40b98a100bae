import { join } from "node:path";
import { App, CfnParameter, Duration, Stack } from "aws-cdk-lib";
import { Template } from "aws-cdk-lib/assertions";
import { HttpUrlIntegration } from "aws-cdk-lib/aws-apigatewayv2-integrations";
import { Vpc } from "aws-cdk-lib/aws-ec2";
import { Tracing } from "aws-cdk-lib/aws-lambda";
import { expect, test } from "vitest";
import { readCities } from "../../infra/cities.ts";
import { PlacewiseCity } from "../../infra/index.ts";
import { emptyBundles, resourceOf, scratchFolder } from "./synth.ts";

const folder = scratchFolder();

function ownStack(outdir) {
  const context = { "placewise:bundles": emptyBundles(join(folder, "bundles")) };
  return new Stack(new App({ context, outdir: join(folder, outdir) }), "Mine");
}

test.each([
  [{ requestMemoryMb: 64 }, "requestMemoryMb"],
  [{ rebuildMemoryMb: 20_000 }, "rebuildMemoryMb"],
  [{ rebuildMemoryMb: "3008" }, "rebuildMemoryMb"],
  [{ rebuildHourUtc: 24 }, "rebuildHourUtc"],
  [{ allowedOrigins: "https://example.com" }, "allowedOrigins"],
  [{ allowedOrigins: ["https://example.com/"] }, "allowedOrigins.0"],
  [{ allowedOrigins: ["example.com"] }, "allowedOrigins.0"],
  [{ allowedOrigins: ["*", "https://example.com"] }, "allowedOrigins"],
  [{ requestsPerSecond: { public: 0 } }, "requestsPerSecond.public"],
  [{ requestsPerSecond: { browser: 5 } }, "requestsPerSecond.browser: no such setting"],
  [{ routingUrl: "valhalla.example.com" }, "routingUrl"],
  [{ logRetentionDays: 10 }, "logRetentionDays"],
  [{ alarmEmail: "ops" }, "alarmEmail"],
  [{ existingTableName: "arn:aws:dynamodb:us-east-1:123456789012:table/t" }, "existingTableName"],
  [{ deleteDataOnDestroy: "false" }, "deleteDataOnDestroy"],
  [{ account: 123456789012 }, "account"],
  [{ region: "Frankfurt" }, "region"],
  [{ domain: { name: "lisbon.example.com" } }, "domain: expected a hostedZoneId"],
  [{ domain: { name: "https://example.com", hostedZoneId: "Z1" } }, "domain.name"],
  [{ data: ["a"] }, "data"],
  [{ alarmMail: "ops@example.com" }, "alarmMail: no such setting"],
])("%j is refused by name", (settings, name) => {
  expect(() => readCities({ lisbon: settings })).toThrow(`cities.lisbon.${name}`);
});

test("routingUrl reaches the request function", () => {
  const stack = ownStack("routed");
  new PlacewiseCity(stack, "City", { city: "lisbon", routingUrl: "https://valhalla.example.com" });
  Template.fromStack(stack).hasResourceProperties("AWS::Lambda::Function", {
    Environment: { Variables: { PLACEWISE_ROUTING_URL: "https://valhalla.example.com" } },
  });
});

test("all of a city's faults are reported at once", () => {
  expect(() => readCities({ lisbon: { region: "x", rebuildHourUtc: -1 } })).toThrow(
    /rebuildHourUtc.*\n.*region/,
  );
});

test("a city's name must suit a stack, and the cities must be an object", () => {
  expect(() => readCities({ "New York": {} })).toThrow(/cities.New York: .*new-york/);
  expect(() => readCities(["lisbon"])).toThrow(/^cities: expected an object/);
  expect(() => readCities(undefined)).toThrow(/^cities: expected an object/);
});

test("one city deploys whatever is wrong with another", () => {
  const cities = { lisbon: {}, porto: { region: "x" } };
  expect(readCities(cities, "lisbon").map(({ stackName }) => stackName)).toEqual(["placewise-lisbon"]);
  expect(() => readCities(cities, "constructor")).toThrow(/no city "constructor".*lisbon, porto/);
});

test("the construct checks its props too", () => {
  const props = { city: "lisbon", requestMemoryMb: 1 };
  expect(() => new PlacewiseCity(ownStack("bad"), "Lisbon", props)).toThrow("Lisbon.requestMemoryMb");
});

test("two cities fit in a user's own stack, with values that CloudFormation fills in", () => {
  const stack = ownStack("two");
  const site = new CfnParameter(stack, "Site").valueAsString;
  const email = new CfnParameter(stack, "Email").valueAsString;
  new PlacewiseCity(stack, "Lisbon", {
    city: "lisbon",
    allowedOrigins: [`https://${site}`],
    alarmEmail: email,
  });
  new PlacewiseCity(stack, "Porto", { city: "porto" });
  // This also refuses a template whose resources depend on each other in a cycle.
  Template.fromStack(stack).resourceCountIs("AWS::DynamoDB::Table", 4);
});

test("the construct's users add routes to its APIs and override its functions, but for what it must know", () => {
  const stack = ownStack("overrides");
  const city = new PlacewiseCity(stack, "Lisbon", {
    city: "lisbon",
    requestFunctionProps: {
      timeout: Duration.seconds(10),
      tracing: Tracing.ACTIVE,
      environment: { MINE: "1", PLACEWISE_CITY: "x" },
    },
    rebuildFunctionProps: { vpc: new Vpc(stack, "Vpc"), reservedConcurrentExecutions: 2 },
  });
  city.privateApi.addRoutes({
    path: "/mine",
    integration: new HttpUrlIntegration("Mine", "https://example.com"),
  });
  expect(city.publicApi).not.toBe(city.privateApi);

  const template = Template.fromStack(stack).toJSON();
  expect(resourceOf(template, "AWS::Lambda::Function", "Request").Properties).toMatchObject({
    Timeout: 10,
    TracingConfig: { Mode: "Active" },
    Environment: { Variables: { MINE: "1", PLACEWISE_CITY: "lisbon" } },
  });
  expect(resourceOf(template, "AWS::Lambda::Function", "Rebuild").Properties).toMatchObject({
    Timeout: 900,
    ReservedConcurrentExecutions: 2,
  });
  expect(JSON.stringify(resourceOf(template, "AWS::IAM::Role", "Rebuild"))).toContain("VPCAccess");
  expect(resourceOf(template, "AWS::ApiGatewayV2::Route", "mine").Properties.ApiId.Ref).toContain("Private");

  const props = { city: "porto", rebuildFunctionProps: { memorySize: 512 } };
  expect(() => new PlacewiseCity(ownStack("memory"), "Porto", props)).toThrow("rebuildMemoryMb");
});
