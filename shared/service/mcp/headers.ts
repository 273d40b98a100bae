/** The protocol's own request headers, which a browser sends only if a preflight allows them. */
export const MCP_HEADERS = ["mcp-protocol-version", "mcp-method", "mcp-name"];
