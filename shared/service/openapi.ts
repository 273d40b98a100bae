import * as z from "zod";
import { ROLES } from "../domain/role.ts";
import type { Route } from "./routes/route.ts";

const problemSchema = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  detail: z.string().describe("What is wrong, in words for the developer."),
  field: z.string().optional().describe("The request field at fault, such as `near.lat`."),
});

const PATH_ID_RULE = "Write each UTF-8 byte outside A-Za-z0-9_- as ~XX in hex: `node/123` is `node~2F123`.";

/** OpenAPI 3.1, from the very schemas that validate requests. */
export function openApiDocument(routes: readonly Route[], city: string) {
  const paths: Record<string, Record<string, unknown>> = {};
  for (const route of routes) {
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: operation(route) };
  }
  return {
    openapi: "3.1.0",
    info: {
      title: `Placewise: ${city}`,
      version: "1",
      "x-city": city,
      license: { name: "MIT", identifier: "MIT" },
    },
    servers: [{ url: "/" }],
    paths,
    components: {
      securitySchemes: {
        key: { type: "http", scheme: "bearer", description: `Roles: ${ROLES.join(" < ")}.` },
        token: { type: "http", scheme: "bearer", description: "A public key's rights, and its own user's." },
      },
      schemas: { Problem: jsonSchema(problemSchema, "output") },
    },
  };
}

function operation(route: Route) {
  const problem = { "application/problem+json": { schema: { $ref: "#/components/schemas/Problem" } } };
  return {
    operationId: route.name,
    summary: route.summary,
    tags: [route.path.split("/")[2]],
    security: security(route),
    parameters: [...parameters(route.params, "path"), ...parameters(route.query, "query")],
    requestBody: route.body && {
      required: !route.body.safeParse({}).success,
      content: jsonContent(route.body, "input"),
    },
    responses: {
      [route.status ?? 200]: {
        description: route.answer ? "The answer." : "Done.",
        content: route.answer && {
          ...jsonContent(route.answer, "output"),
          ...Object.fromEntries(route.formats?.map(({ mediaType }) => [mediaType, {}]) ?? []),
        },
      },
      default: { description: "A refusal or a failure. Retry a 429 or a 503.", content: problem },
    },
  };
}

function security({ role, ownToken }: Route) {
  if (role === null) return [];
  return [{ key: [role] }, ...(ownToken || role === "public" ? [{ token: [] }] : [])];
}

function parameters(schema: z.ZodType | undefined, location: "path" | "query") {
  if (!schema) return [];
  const { properties = {}, required = [] } = jsonSchema(schema, "input");
  return Object.entries(properties).map(([name, property]) => ({
    name,
    in: location,
    required: required.includes(name),
    description: location === "path" ? PATH_ID_RULE : undefined,
    schema: property,
  }));
}

const jsonContent = (schema: z.ZodType, io: "input" | "output") => ({
  "application/json": { schema: jsonSchema(schema, io) },
});

function jsonSchema(schema: z.ZodType, io: "input" | "output") {
  const { $schema: _, ...converted } = z.toJSONSchema(schema, {
    io,
    // Custom checks describe themselves through `meta`.
    unrepresentable: "any",
    // Later releases may add fields to an answer, so generated clients must not refuse them.
    override: ({ jsonSchema: part }) => {
      if (io === "output" && part.additionalProperties === false) delete part.additionalProperties;
    },
  });
  return converted;
}
