import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { onTestFinished } from "vitest";

/** How the official client opens: with the handshake of 2025, or with the protocol's revision of 2026. */
export const ERAS = { older: "legacy", newer: { pin: "2026-07-28" } };

/** The official client. `ask` gives a tool's result, and `refusal` the text of its error. */
export async function assistantOn(transport, era = "newer") {
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode: ERAS[era] } });
  onTestFinished(() => client.close());
  await client.connect(transport);
  async function textOf(name, args, shouldFail) {
    const { content, isError = false } = await client.callTool({ name, arguments: args });
    if (isError !== shouldFail) throw new Error(`${name} gave ${content[0].text}`);
    return content[0].text;
  }
  return {
    client,
    ask: async (name, args = {}) => JSON.parse(await textOf(name, args, false)),
    refusal: (name, args) => textOf(name, args, true),
  };
}

export const assistantAt = (url, key, era) =>
  assistantOn(
    new StreamableHTTPClientTransport(new URL(`${url}/mcp`), {
      requestInit: { headers: { authorization: `Bearer ${key}` } },
    }),
    era,
  );
