import type { AttributeValue } from "@aws-sdk/client-dynamodb";
import { deleteItems, fromWire, type Table } from "./dynamo/client.ts";

/** Does for a local table what DynamoDB's time to live does on AWS: deletes the items whose `expiresAt` has passed. */
export async function deleteExpired(table: Table, now: number): Promise<void> {
  let after: Record<string, AttributeValue> | undefined;
  do {
    const page = await table.call("Scan", {
      TableName: table.name,
      ProjectionExpression: "pk, sk",
      FilterExpression: "expiresAt <= :now",
      ExpressionAttributeValues: { ":now": { N: String(now / 1000) } },
      ExclusiveStartKey: after,
    });
    await deleteItems(table, (page.Items ?? []).map(fromWire));
    after = page.LastEvaluatedKey;
  } while (after);
}
