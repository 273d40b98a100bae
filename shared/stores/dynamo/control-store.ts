import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import {
  CONTROL_FORMAT,
  type ControlRecords,
  type ControlState,
  type ControlStore,
  INITIAL_STATE,
  type RecordKind,
} from "../../control/records.ts";
import { StoreUnavailableError } from "../../ports/problem.ts";
import { deleteItem, getItem, type Item, type Key, putItem, queryItems, type Table } from "./client.ts";

const STATE_KEY: Key = { pk: "control", sk: "state" };
const partitionOf = (kind: RecordKind): string => `job#${kind}`;
const recordKey = (kind: RecordKind, id: string): Key => ({ pk: partitionOf(kind), sk: id });

const MAX_CONFLICTS = 20;

function bodyOf<Body>(item: Item): Body {
  if (item.format !== CONTROL_FORMAT) {
    throw new Error(`A control record has format ${item.format}, which needs a newer release of Placewise.`);
  }
  return JSON.parse(String(item.body));
}

export function dynamoControlStore(table: Table): ControlStore {
  /** Revisions are random, so the SDK's retry of a write whose answer was lost recognises its own work. */
  function replace(key: Key, stored: Item | null, body: unknown): Promise<boolean> {
    const revision = randomUUID();
    const unchanged = stored ? "#revision = :stored" : "attribute_not_exists(#pk)";
    return putItem(
      table,
      { ...key, format: CONTROL_FORMAT, revision, body: JSON.stringify(body) },
      { condition: `${unchanged} OR #revision = :revision`, values: { revision, stored: stored?.revision } },
    );
  }

  async function update<Body>(key: Key, absent: Body, change: (body: Body) => Body): Promise<Body> {
    for (let conflicts = 0; conflicts < MAX_CONFLICTS; conflicts++) {
      const stored = await getItem(table, key);
      const current = stored ? bodyOf<Body>(stored) : absent;
      const next = change(current);
      if (next === current || (await replace(key, stored, next))) return next;
      await sleep(Math.random() * 10 * conflicts);
    }
    throw new StoreUnavailableError("Too many writers are changing the job's records at once.");
  }

  async function read<Body>(key: Key, absent: Body): Promise<Body> {
    const stored = await getItem(table, key);
    return stored ? bodyOf(stored) : absent;
  }

  const readState = () => read<ControlState>(STATE_KEY, INITIAL_STATE);

  return {
    readState,
    activeModel: async () => (await readState()).active,
    updateState: (change) => update(STATE_KEY, INITIAL_STATE, change),
    readRecord: (kind, id) => read(recordKey(kind, id), null),
    deleteRecord: async (kind, id) => void (await deleteItem(table, recordKey(kind, id))),
    addRecord: async (kind, record) => void (await replace(recordKey(kind, record.id), null, record)),

    async listRecords<Kind extends RecordKind>(kind: Kind) {
      return (await queryItems(table, partitionOf(kind))).map(bodyOf<ControlRecords[Kind]>);
    },

    updateRecord<Kind extends RecordKind>(
      kind: Kind,
      id: string,
      change: (record: ControlRecords[Kind]) => ControlRecords[Kind],
    ) {
      return update<ControlRecords[Kind] | null>(
        recordKey(kind, id),
        null,
        (record) => record && change(record),
      );
    },
  };
}
