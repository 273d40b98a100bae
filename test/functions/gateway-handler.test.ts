import { expect, onTestFinished, test, vi } from "vitest";
import { gatewayApp } from "../../functions/gateway-app.ts";
import { gatewayHandler } from "../../functions/gateway-handler.ts";
import { startService } from "../support/service.ts";
import { smallTown } from "../support/small-town.ts";

test("the handler's short way to recommendations answers as the whole app does", async () => {
  const service = await startService({ facts: smallTown });
  onTestFinished(service.close);
  vi.stubEnv("PLACEWISE_BUCKET_ORIGIN", "http://127.0.0.1:9");
  const handler = gatewayHandler(service.services);
  const whole = gatewayApp(service.services);

  const path = "/v1/recommendations";
  const eventWith = (fields) => ({
    version: "2.0",
    rawPath: path,
    rawQueryString: "",
    headers: { authorization: `Bearer ${service.keys.public}` },
    requestContext: { domainName: "localhost", http: { method: "POST", path, sourceIp: "127.0.0.1" } },
    ...fields,
  });
  const inBase64 = (bytes) => ({ body: Buffer.from(bytes).toString("base64"), isBase64Encoded: true });
  const cases = [
    [200, {}],
    [200, { body: '{"ratings":{"塔":5}}' }],
    [200, inBase64('{"ratings":{"塔":5}}')],
    [400, inBase64([0x22, 0xff, 0x22])],
    [400, { body: "{" }],
    [400, { rawQueryString: "limit=3" }],
    [401, { headers: {} }],
    [403, { body: '{"userId":"ann"}' }],
    [413, { body: JSON.stringify({ q: "é".repeat(140_000) }) }],
    [405, { requestContext: { domainName: "localhost", http: { method: "GET", path } } }],
  ];
  const withoutId = ({ body, ...rest }) => ({ ...rest, body: { ...JSON.parse(body), answerId: null } });
  for (const [statusCode, fields] of cases) {
    const answer = withoutId(await handler(eventWith(fields)));
    expect(answer).toEqual({ ...withoutId(await whole(eventWith(fields))), statusCode });
  }
});
