import type { AttributeValue } from "@aws-sdk/client-dynamodb";
import type { Item, Table } from "./client.ts";
import { fromWire } from "./client.ts";
import { isWhole, readPartition } from "./records.ts";
import { guarded } from "./retries.ts";

export interface Partition {
  pk: string;
  items: Item[];
}

async function* scanPages(table: Table): AsyncGenerator<Item[]> {
  function fetchPage(after?: Record<string, AttributeValue>) {
    const input = { TableName: table.name, ConsistentRead: true, ExclusiveStartKey: after };
    const page = guarded(table.call("Scan", input));
    // A page is fetched while the one before is in use. Its failure is met when it is awaited, if it ever is.
    page.catch(() => {});
    return page;
  }
  let next: ReturnType<typeof fetchPage> | undefined = fetchPage();
  while (next) {
    const page: Awaited<typeof next> = await next;
    next = page.LastEvaluatedKey && fetchPage(page.LastEvaluatedKey);
    yield (page.Items ?? []).map(fromWire);
  }
}

/**
 * The table's partitions. A scan is no snapshot: a partition that it caught
 * in the middle of a rewrite is read again. DynamoDB gives a partition's items together and in order, but doesn't
 * promise to, so a scan that doesn't is stopped before anything is made of half a user.
 */
export async function* scanPartitions(table: Table): AsyncGenerator<Partition> {
  const reread = async ({ pk }: Partition) => ({ pk, items: await readPartition(table, pk) });
  const seen = new Set<string>();
  let open: Partition | undefined;
  for await (const page of scanPages(table)) {
    for (const item of page) {
      const previous = item.pk === open?.pk ? open.items.at(-1) : undefined;
      if (previous ? !sortsBefore(previous.sk, item.sk) : seen.has(item.pk)) throw new Error(SCATTERED);
      if (previous) {
        open?.items.push(item);
        continue;
      }
      if (open) yield isWhole(open.items) ? open : await reread(open);
      open = { pk: item.pk, items: [item] };
      seen.add(item.pk);
    }
  }
  if (open) yield isWhole(open.items) ? open : await reread(open);
}

const SCATTERED =
  "A Scan of the table gave one partition's items apart or out of order, so its facts were not used.";

/** DynamoDB sorts by UTF-8 bytes, which differs from JavaScript's order only around surrogate pairs. */
const sortsBefore = (a: string, b: string): boolean =>
  a < b || Buffer.compare(Buffer.from(a), Buffer.from(b)) < 0;
