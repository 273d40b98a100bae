import { resourceOf, resourcesOf } from "./synth.ts";

const ACCOUNT = "123456789012";
export const REGION = "us-east-1";

const PSEUDO = {
  "AWS::AccountId": ACCOUNT,
  "AWS::Region": REGION,
  "AWS::Partition": "aws",
  "AWS::URLSuffix": "amazonaws.com",
};

const ARNS = {
  "AWS::S3::Bucket": (name) => `arn:aws:s3:::${name}`,
  "AWS::DynamoDB::Table": (name) => `arn:aws:dynamodb:${REGION}:${ACCOUNT}:table/${name}`,
  "AWS::Lambda::Function": (name) => `arn:aws:lambda:${REGION}:${ACCOUNT}:function:${name}`,
};
export const arnOf = (type, name) => ARNS[type](name);

/** Fills in a template's references as CloudFormation would. A resource's name is its logical id in lower case. */
export function resolveTemplate(template) {
  function resolve(value) {
    if (Array.isArray(value)) return value.map(resolve);
    if (typeof value !== "object" || value === null) return value;
    if (value.Ref) return PSEUDO[value.Ref] ?? value.Ref.toLowerCase();
    if (value["Fn::Join"]) return resolve(value["Fn::Join"][1]).join(value["Fn::Join"][0]);
    if (value["Fn::Sub"]) return value["Fn::Sub"];
    if (value["Fn::GetAtt"]) {
      const [id, attribute] = value["Fn::GetAtt"];
      const { Type } = template.Resources[id];
      return Type in ARNS && attribute === "Arn"
        ? arnOf(Type, id.toLowerCase())
        : `${id.toLowerCase()}.${attribute}`;
    }
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, resolve(inner)]));
  }
  return resolve(template);
}

/** Every statement attached to the role of the function "Request" or "Rebuild", in a resolved template. */
export function statementsOf(template, name) {
  const role = resourceOf(template, "AWS::Lambda::Function", name).Properties.Role.replace(".Arn", "");
  return resourcesOf(template, "AWS::IAM::Policy")
    .filter(({ Properties }) => Properties.Roles.includes(role))
    .flatMap(({ Properties }) => Properties.PolicyDocument.Statement);
}

export const like = (patterns, text) =>
  [patterns].flat().some((pattern) => {
    const literals = pattern.split("*").map((literal) => literal.replace(/[^\w/:-]/g, "\\$&"));
    return new RegExp(`^${literals.join(".*")}$`, "s").test(text);
  });

function conditionHolds({ Condition }, { partitionKeys = [] }) {
  if (!Condition) return true;
  const patterns = Condition["ForAnyValue:StringLike"]?.["dynamodb:LeadingKeys"];
  if (!patterns || Object.keys(Condition).length > 1) throw new Error("The test can't judge this condition.");
  return partitionKeys.some((key) => like(patterns, key));
}

const statementCovers = (statement, need) =>
  like(statement.Action, need.action) &&
  like(statement.Resource, need.resource) &&
  conditionHolds(statement, need);

/** IAM's rule for `{ action, resource, partitionKeys? }`: some statement allows it and none denies it. */
export function isAllowed(statements, need) {
  const effects = statements
    .filter((statement) => statementCovers(statement, need))
    .map(({ Effect }) => Effect);
  return effects.includes("Allow") && !effects.includes("Deny");
}

/** The stage of the gateway "Public" or "Private", and the route key that it picks for a request, if any. */
export function gatewayOf(template, name) {
  const stage = resourceOf(template, "AWS::ApiGatewayV2::Stage", name);
  const routes = resourcesOf(template, "AWS::ApiGatewayV2::Route").filter(({ id }) => id.includes(name));
  const keys = routes.map(({ Properties }) => Properties.RouteKey);

  // A full match first, then the longest greedy match, then $default.
  function routeFor(method, path) {
    const greedy = keys.filter((key) => {
      const [keyMethod, keyPath = ""] = key.split(" ");
      const prefix = keyPath.replace("{proxy+}", "");
      const takesPath = prefix !== keyPath && path.startsWith(prefix);
      return takesPath && [method, "ANY"].includes(keyMethod);
    });
    greedy.sort((a, b) => b.length - a.length);
    return [`${method} ${path}`, greedy[0], "$default"].find((key) => keys.includes(key));
  }
  return { stage, routes, routeFor };
}
