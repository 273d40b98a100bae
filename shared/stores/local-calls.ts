/** dynalite's actions, called without the SDK and HTTP, which take most of a call's time. */

import { createRequire } from "node:module";
import storage, { type Store } from "dynalite/db/index.js";
import checks from "dynalite/validations/index.js";
import type { Action, Table, WireItem } from "./dynamo/connection.ts";
import { guarded } from "./dynamo/retries.ts";

const load = createRequire(import.meta.url);

/** A deep copy, with each binary attribute converted. dynalite holds those in base64, and alters what it is given. */
function withBinary(value: unknown, convert: (binary: never) => unknown): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((each) => withBinary(each, convert));
  const copy: Record<string, unknown> = {};
  for (const name in value) {
    const part = Reflect.get(value, name);
    if (part !== undefined) copy[name] = name === "B" ? convert(part as never) : withBinary(part, convert);
  }
  return copy;
}

const toBase64 = (bytes: Uint8Array) => Buffer.from(bytes).toString("base64");
const fromBase64 = (text: string) => new Uint8Array(Buffer.from(text, "base64"));

interface Refusal {
  body?: { __type: string; message?: string };
}

function asSdkError(refusal: Refusal): unknown {
  if (!refusal.body) return refusal;
  const { __type, message } = refusal.body;
  return Object.assign(new Error(message), { name: __type.split("#").at(-1) });
}

function run(store: Store, action: Action, input: object): Promise<unknown> {
  return new Promise((resolve, reject) => {
    const file = checks.toLowerFirst(action);
    const { types, custom } = load(`dynalite/validations/${file}.js`);
    const data = checks.checkTypes(withBinary(input, toBase64), types);
    checks.checkValidations(data, types, custom, store);
    load(`dynalite/actions/${file}.js`)(store, data, (error: unknown, output: unknown) =>
      error ? reject(error) : resolve(withBinary(output, fromBase64)),
    );
  }).catch((refusal) => Promise.reject(asSdkError(refusal)));
}

/** Every request of a stored user reads a partition, which is one range of LevelDB's keys. */
async function readRange(store: Store, tableName: string, pk: string, limit?: number): Promise<WireItem[]> {
  const gte = `item-${tableName}~${storage.hashPrefix(pk, "S")}/${storage.toRangeStr(pk, "S")}/`;
  const items = await store.db.values({ gte, lt: `${gte}~`, limit }).all();
  return withBinary(items, fromBase64) as WireItem[];
}

/** Each call goes through `admit`, which may hold it back or refuse it. */
export function localCalls(
  store: Store,
  admit: <Answer>(call: () => Promise<Answer>) => Promise<Answer>,
): Omit<Table, "name"> {
  return {
    call: (action, input) => admit(() => run(store, action, input)) as Promise<never>,
    readPartition: (tableName, pk, limit) => guarded(admit(() => readRange(store, tableName, pk, limit))),
  };
}
