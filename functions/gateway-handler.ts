import { OTHER_ORIGIN } from "../shared/service/http/responses.ts";
import { routeRunner } from "../shared/service/http/run-route.ts";
import { recommendationRoutes } from "../shared/service/routes/recommendations.ts";
import type { Services } from "../shared/service/services.ts";
import type { gatewayApp, HttpApiEvent } from "./gateway-app.ts";

/** Most requests are for recommendations, so a cold start loads the other routes and the web framework only if asked. */
export function gatewayHandler(services: Services) {
  const [recommendation] = recommendationRoutes;
  const runRecommendation = routeRunner(recommendation, services);

  async function recommend(event: HttpApiEvent) {
    const bytes = new Uint8Array(Buffer.from(event.body ?? "", event.isBase64Encoded ? "base64" : "utf8"));
    const request = {
      url: event.rawQueryString ? `${event.rawPath}?${event.rawQueryString}` : event.rawPath,
      // The gateway gives names in lower case.
      headers: {
        get: (name: string) =>
          name === "content-length" ? `${bytes.length}` : (event.headers[name] ?? null),
      },
      body: null,
      arrayBuffer: async () => bytes.buffer,
    };
    const { status, headers, body } = await runRecommendation(
      request,
      {},
      OTHER_ORIGIN,
      event.requestContext.http.sourceIp,
    );
    return { statusCode: status, headers, body, isBase64Encoded: false };
  }

  let app: ReturnType<typeof gatewayApp> | undefined;

  return async (event: HttpApiEvent) => {
    if (event.rawPath === recommendation.path && event.requestContext.http.method === recommendation.method)
      return recommend(event);
    app ??= (await import("./gateway-app.ts")).gatewayApp(services);
    return app(event);
  };
}
