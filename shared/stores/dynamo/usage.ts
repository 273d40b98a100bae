/** The usage table. docs/internals/feedback.md describes its items; stored tables rely on each string here. */

import { gunzipSync, gzipSync } from "node:zlib";
import type { AttributeValue } from "@aws-sdk/client-dynamodb";
import { Problem } from "../../ports/problem.ts";
import type { StoredSummary, UsageStore } from "../../ports/usage-store.ts";
import { deleteItems, fromWire, getItem, type Item, type Key, putItem, type Table } from "./client.ts";
import { guarded } from "./retries.ts";

const FORMAT = 1;
/** The log's keys rise with time, so one partition would take every write. Each of these takes a quarter. */
const LOG_PARTITIONS = ["log#0", "log#1", "log#2", "log#3"];
const SUMMARIES = "summaries";

const receiptKey = (answer: string): Key => ({ pk: `answer#${answer}`, sk: "receipt" });
const voteKey = (voter: string): Key => ({ pk: `voter#${voter}`, sk: "vote" });
const summaryKey = (day: string, part: number): Key => ({
  pk: SUMMARIES,
  sk: `${day}#${String(part).padStart(6, "0")}`,
});
function logKey(key: string): Key {
  const sum = Buffer.from(key).reduce((total, byte) => total + byte, 0);
  return { pk: LOG_PARTITIONS[sum % LOG_PARTITIONS.length], sk: key };
}

/** DynamoDB's time to live reads `expiresAt`, in seconds. */
const stamped = (key: Key, expiresAt: number): Item => ({
  ...key,
  format: FORMAT,
  expiresAt: Math.ceil(expiresAt / 1000),
});

function bodyOf<Body>({ format, body }: Item): Body {
  if (format === FORMAT) return JSON.parse(String(body));
  throw new Problem(
    503,
    `This city's usage is in format ${format}, which needs a newer release of Placewise.`,
  );
}

function summaryIn(item: Item): StoredSummary {
  const packed = item.scenarios as Uint8Array;
  return {
    ...bodyOf<Pick<StoredSummary, "day" | "part" | "experiments">>(item),
    through: String(item.through),
    bytes: packed.length,
    scenarios: () => JSON.parse(gunzipSync(packed).toString()),
  };
}

export function dynamoUsageStore(table: Table): UsageStore {
  /** A partition's items with sort keys from `from` to `until`, a page at a time; or only the last of them. */
  async function* between(pk: string, from: string, until: string, onlyLast = false): AsyncIterable<Item> {
    let after: Record<string, AttributeValue> | undefined;
    do {
      const call = table.call("Query", {
        TableName: table.name,
        KeyConditionExpression: "pk = :pk AND sk BETWEEN :from AND :until",
        ExpressionAttributeValues: { ":pk": { S: pk }, ":from": { S: from }, ":until": { S: until } },
        ConsistentRead: true,
        ExclusiveStartKey: after,
        ...(onlyLast && { ScanIndexForward: false, Limit: 1 }),
      });
      const page = await guarded(call);
      yield* (page.Items ?? []).map(fromWire);
      after = page.LastEvaluatedKey;
    } while (after && !onlyLast);
  }

  return {
    async readReceipt(answer) {
      const item = await getItem(table, receiptKey(answer));
      return item && bodyOf(item);
    },
    writeReceipt(answer, receipt, expiresAt) {
      const { revision } = receipt;
      const item = { ...stamped(receiptKey(answer), expiresAt), revision, body: JSON.stringify(receipt) };
      const condition = revision === 1 ? "attribute_not_exists(#pk)" : "#revision = :before";
      return putItem(table, item, { condition, values: { before: revision - 1 } });
    },
    claimVote: (voter, answer, expiresAt) =>
      putItem(
        table,
        { ...stamped(voteKey(voter), expiresAt), answer },
        { condition: "attribute_not_exists(#pk) OR #answer = :answer", values: { answer } },
      ),

    async append({ key, counts }, expiresAt) {
      await putItem(table, { ...stamped(logKey(key), expiresAt), body: JSON.stringify(counts) });
    },
    async readLog(from, until) {
      const items: Item[] = [];
      await Promise.all(
        LOG_PARTITIONS.map(async (pk) => {
          for await (const item of between(pk, from, until)) items.push(item);
        }),
      );
      return items
        .sort((a, b) => (a.sk < b.sk ? -1 : 1))
        .map((item) => ({ key: item.sk, counts: bodyOf(item) }));
    },
    deleteFromLog: (keys) => deleteItems(table, keys.map(logKey)),

    async lastSummary() {
      for await (const item of between(SUMMARIES, "0", "~", true)) return summaryIn(item);
      return null;
    },
    async *readSummaries(from, until) {
      for await (const item of between(SUMMARIES, from, `${until}~`)) yield summaryIn(item);
    },
    async writeSummary({ day, part, through, scenarios, experiments }, replaces, expiresAt) {
      const item = {
        ...stamped(summaryKey(day, part), expiresAt),
        through,
        body: JSON.stringify({ day, part, experiments }),
        scenarios: gzipSync(JSON.stringify(scenarios)),
      };
      const condition = replaces === null ? "attribute_not_exists(#pk)" : "#through = :replaces";
      return (await putItem(table, item, { condition, values: { replaces } })) && summaryIn(item);
    },
  };
}
