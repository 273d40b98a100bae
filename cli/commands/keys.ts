import { Command, Option } from "commander";
import type { Client } from "../../client/index.ts";
import { ROLES, type Role } from "../../shared/domain/role.ts";
import { describeKey, issueKey, listKeys, revokeKey } from "../../shared/service/keys.ts";
import { type ConnectionOptions, connectionOptions, withCity } from "../connection.ts";
import { note, printJson, printTable, say } from "../output.ts";

interface KeysOptions extends ConnectionOptions {
  table?: string;
  region?: string;
}

type Keys = Pick<Client, "listKeys" | "createKey" | "revokeKey">;

/** Straight to a deployed table with the operator's AWS credentials: the way in when there is no key, or no API. */
async function keysInTable(name: string, region: string | undefined): Promise<Keys> {
  const { connectTable } = await import("../../shared/stores/dynamo/client.ts");
  const { dynamoKeyStore } = await import("../../shared/stores/dynamo/keys.ts");
  const store = dynamoKeyStore(connectTable({ name, region }));
  return {
    listKeys: async () => ({ items: await listKeys(store) }),
    revokeKey: (id) => revokeKey(store, id),
    async createKey({ role, guests, name = null }) {
      const { key, record } = await issueKey(store, { role, guests, name, createdAt: Date.now() });
      return { ...describeKey(record), key };
    },
  };
}

async function withKeys<Result>(options: KeysOptions, use: (keys: Keys) => Promise<Result>): Promise<Result> {
  const { table, region, city } = options;
  if (table === undefined) return withCity(options, use);
  if (city !== undefined) throw new Error("--table already names the city, so leave out --city.");
  note(`Table: ${table}`);
  return use(await keysInTable(table, region));
}

function subcommand(name: string, description: string): Command {
  const table = new Option(
    "--table <name>",
    "use this DynamoDB table with your AWS credentials, not the API",
  );
  return connectionOptions(new Command(name).description(description))
    .addOption(table.conflicts(["url", "dataDir", "key"]))
    .option("--region <region>", "the table's AWS region (default: your AWS configuration's)");
}

async function list(options: KeysOptions): Promise<void> {
  const answer = await withKeys(options, (keys) => keys.listKeys());
  if (options.json) return printJson(answer);
  const rows = answer.items.map(({ id, role, guests, name, createdAt }) => [
    id,
    guests ? `${role}, guests` : role,
    name,
    createdAt,
  ]);
  printTable(["id", "role", "name", "created"], rows);
}

async function create(options: KeysOptions & { role: Role; guests?: boolean; name?: string }): Promise<void> {
  const created = await withKeys(options, (keys) =>
    keys.createKey({ role: options.role, guests: options.guests, name: options.name }),
  );
  if (options.json) return printJson(created);
  note(`Made the ${created.role} key ${created.id}. Only its hash is stored, so copy it now:`);
  say(created.key);
}

async function revoke(id: string, options: KeysOptions): Promise<void> {
  await withKeys(options, (keys) => keys.revokeKey(id));
  if (options.json) return printJson({ id, revoked: true });
  say(`Revoked the key ${id}.`);
}

export function keysCommand(): Command {
  const role = new Option("--role <role>", "what the key may do").choices(ROLES).makeOptionMandatory();
  return new Command("keys")
    .description("list, make and revoke API keys")
    .addCommand(subcommand("list", "list the keys, without their secrets").action(list), { isDefault: true })
    .addCommand(
      subcommand("create", "make a key and print it, this once")
        .addOption(role)
        .option("--guests", "let a public key make guests, for an app with no backend")
        .option("--name <text>", "a note of what the key is for")
        .action(create),
    )
    .addCommand(
      subcommand("revoke", "revoke a key").argument("<id>", "as `keys list` shows it").action(revoke),
    );
}
