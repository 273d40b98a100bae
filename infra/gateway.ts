import { Duration, RemovalPolicy, Stack, Validations } from "aws-cdk-lib";
import { CfnIntegration, CfnRoute, CfnStage, CorsHttpMethod, HttpApi } from "aws-cdk-lib/aws-apigatewayv2";
import { ServicePrincipal } from "aws-cdk-lib/aws-iam";
import type { IFunction } from "aws-cdk-lib/aws-lambda";
import { LogGroup } from "aws-cdk-lib/aws-logs";
import { Construct } from "constructs";
import { MCP_HEADERS } from "../shared/service/mcp/headers.ts";
import type { Settings } from "./settings.ts";
import { burstFor, type RouteRates } from "./throttles.ts";

/** No path, since paths hold user ids, and no address. The route key is a template. */
const ACCESS_LOG = {
  time: "$context.requestTime",
  requestId: "$context.requestId",
  route: "$context.routeKey",
  status: "$context.status",
  durationMs: "$context.responseLatency",
  bytes: "$context.responseLength",
  functionStatus: "$context.integration.integrationStatus",
};

export interface GatewayProps {
  settings: Settings;
  handler: IFunction;
  rates: RouteRates;
  allowedOrigins: string[];
}

/** An HTTP API in front of the request function, with a throttle for each route. */
export class Gateway extends Construct {
  readonly api: HttpApi;
  readonly stage: CfnStage;

  constructor(scope: Construct, id: string, { settings, handler, rates, allowedOrigins }: GatewayProps) {
    super(scope, id);
    const cors = {
      allowOrigins: allowedOrigins,
      allowHeaders: ["authorization", "content-type", ...MCP_HEADERS],
      allowMethods: [CorsHttpMethod.ANY],
      exposeHeaders: ["retry-after"],
      maxAge: Duration.hours(2),
    };
    this.api = new HttpApi(this, "Api", {
      apiName: `placewise-${settings.city}-${id.toLowerCase()}`,
      corsPreflight: allowedOrigins.length > 0 ? cors : undefined,
      // The default stage can't throttle routes apart.
      createDefaultStage: false,
    });

    const routes = this.addRoutes(Object.keys(rates), handler);
    this.stage = this.addStage(rates, settings);
    // A stage that names a route which isn't there yet fails to deploy.
    this.stage.node.addDependency(...routes);
  }

  private addRoutes(routeKeys: string[], handler: IFunction): CfnRoute[] {
    const { apiId } = this.api;
    // One permission for the API: one for each route would crowd the function's 20 KB policy.
    handler.addPermission(`${this.node.id}Gateway`, {
      principal: new ServicePrincipal("apigateway.amazonaws.com"),
      sourceArn: Stack.of(this).formatArn({ service: "execute-api", resource: apiId, resourceName: "*" }),
    });
    const integration = new CfnIntegration(this, "Integration", {
      apiId,
      integrationType: "AWS_PROXY",
      integrationUri: handler.functionArn,
      payloadFormatVersion: "2.0",
    });
    Validations.of(this).acknowledge({
      id: "AwsSolutions-APIG4",
      reason:
        "The function checks each request's key and role; an authorizer would add an invocation to each.",
    });
    const target = `integrations/${integration.ref}`;
    return routeKeys.map((routeKey) => new CfnRoute(this, routeKey, { apiId, routeKey, target }));
  }

  private addStage(rates: RouteRates, settings: Settings): CfnStage {
    const logs = new LogGroup(this, "AccessLogs", {
      // Log groups outside this prefix are each added to one regional policy, whose size limit then fails deploys.
      logGroupName: `/aws/vendedlogs/placewise/${settings.city}/${this.api.apiId}`,
      retention: settings.logRetentionDays,
      removalPolicy: RemovalPolicy.DESTROY,
    });
    const throttles = Object.entries(rates).map(([routeKey, rate]) => [
      routeKey,
      { ThrottlingRateLimit: rate, ThrottlingBurstLimit: burstFor(rate) },
    ]);
    // Every route has its own throttle. The default may apply to CORS preflights, so it takes the highest rate.
    const busiest = Math.max(...Object.values(rates));
    return new CfnStage(this, "Stage", {
      apiId: this.api.apiId,
      stageName: "$default",
      autoDeploy: true,
      accessLogSettings: { destinationArn: logs.logGroupArn, format: JSON.stringify(ACCESS_LOG) },
      defaultRouteSettings: { throttlingRateLimit: busiest, throttlingBurstLimit: burstFor(busiest) },
      routeSettings: Object.fromEntries(throttles),
    });
  }
}
