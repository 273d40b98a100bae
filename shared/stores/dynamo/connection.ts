import {
  type AttributeValue,
  BatchGetItemCommand,
  BatchWriteItemCommand,
  CreateTableCommand,
  DeleteItemCommand,
  DescribeTableCommand,
  DynamoDBClient,
  GetItemCommand,
  PutItemCommand,
  QueryCommand,
  ScanCommand,
  UpdateItemCommand,
} from "@aws-sdk/client-dynamodb";

export type WireItem = Record<string, AttributeValue>;

const COMMANDS = {
  BatchGetItem: BatchGetItemCommand,
  BatchWriteItem: BatchWriteItemCommand,
  CreateTable: CreateTableCommand,
  DeleteItem: DeleteItemCommand,
  DescribeTable: DescribeTableCommand,
  GetItem: GetItemCommand,
  PutItem: PutItemCommand,
  Query: QueryCommand,
  Scan: ScanCommand,
  UpdateItem: UpdateItemCommand,
};

export type Action = keyof typeof COMMANDS;
type CommandOf<Name extends Action> = InstanceType<(typeof COMMANDS)[Name]>;
export type InputOf<Name extends Action> = CommandOf<Name>["input"];
export type OutputOf<Name extends Action> = Awaited<
  ReturnType<ReturnType<CommandOf<Name>["resolveMiddleware"]>>
>["output"];

/** A city's table: string keys `pk` and `sk`, no indexes. */
export interface Table {
  name: string;
  /** One action of DynamoDB's API. A refusal is an error with DynamoDB's name for it. */
  call<Name extends Action>(action: Name, input: InputOf<Name>): Promise<OutputOf<Name>>;
  /** A table in this process gives a partition's items without the steps of a Query. */
  readPartition?(tableName: string, pk: string, limit?: number): Promise<WireItem[]>;
}

export interface TableOptions {
  name: string;
  endpoint?: string;
  region?: string;
  credentials?: { accessKeyId: string; secretAccessKey: string; sessionToken?: string };
  /** Tries of one call. The default suits a request; a job can afford more. */
  maxAttempts?: number;
  /** The longest wait for one try. */
  timeoutMs?: number;
}

export function connectTable({
  name,
  maxAttempts = 4,
  timeoutMs = 5_000,
  ...where
}: TableOptions): Table & { disconnect(): void } {
  // Releases bundle their SDK, so its warning about what later versions will need is no concern of users.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";
  // The SDK waits for ever by default, and only warns of a timeout unless told to throw.
  const requestHandler = {
    connectionTimeout: timeoutMs,
    requestTimeout: timeoutMs,
    socketTimeout: timeoutMs,
    throwOnRequestTimeout: true,
  };
  const client = new DynamoDBClient({ ...where, maxAttempts, requestHandler, cacheMiddleware: true });
  return {
    name,
    call: (action, input) => client.send(Reflect.construct(COMMANDS[action], [input])) as Promise<never>,
    disconnect: () => client.destroy(),
  };
}
