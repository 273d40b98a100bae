import type { GuestStore } from "../../ports/guest-store.ts";
import { deleteItems, getItem, type Key, putItem, type Table, updateItem } from "./client.ts";
import { GUEST, userKey } from "./layout.ts";

const counterKey = (counter: string): Key => ({ pk: "guests", sk: counter });
const LAST_DELETION: Key = { pk: "guests", sk: "deleted" };

/** Also records the time, which tells a local city to compact its table's files. No model or export holds a guest. */
export async function deleteGuest(table: Table, items: readonly Key[], now: () => number): Promise<void> {
  await deleteItems(table, items);
  await putItem(table, { ...LAST_DELETION, at: now() });
}

export async function lastGuestDeletionAt(table: Table): Promise<number | null> {
  const item = await getItem(table, LAST_DELETION);
  return item && Number(item.at);
}

/** A fixed-window counter in one item. `isNewWindow` is the condition under which the count starts again. */
async function spend(
  table: Table,
  key: Key,
  { window, amount, limit }: Record<"window" | "amount" | "limit", number>,
  isNewWindow: string,
): Promise<boolean> {
  const values = { window, amount, room: limit - amount };
  const attempt = async (update: string, condition: string) =>
    (await updateItem(table, key, { update, condition, values })) !== null;
  // An instance whose clock is behind counts in the later window.
  const add = () => attempt("ADD #spent :amount", "#window >= :window AND #spent <= :room");
  const restart = () => attempt("SET #window = :window, #spent = :amount", isNewWindow);
  // Another request may have started the window between the first two.
  return (await add()) || (await restart()) || add();
}

/** A guest's own item is in their partition, so the read of their profile brings it along. */
export function dynamoGuestStore(table: Table): GuestStore {
  return {
    async create(id, activeAt) {
      await putItem(table, { ...userKey(id, GUEST), activeAt, window: 0, spent: 0 });
    },
    async markActive(id, activeAt) {
      await updateItem(table, userKey(id, GUEST), {
        update: "SET #activeAt = :activeAt",
        condition: "attribute_exists(#pk)",
        values: { activeAt },
      });
    },
    countWrite: (id, window, limit) =>
      spend(table, userKey(id, GUEST), { window, amount: 1, limit }, "#window < :window"),
    async spent(counter, window) {
      const item = await getItem(table, counterKey(counter));
      return item && Number(item.window) >= window ? Number(item.spent) : 0;
    },
    async spend(counter, window, amount) {
      const spending = { window, amount, limit: Number.MAX_SAFE_INTEGER };
      await spend(table, counterKey(counter), spending, "attribute_not_exists(#pk) OR #window < :window");
    },
  };
}
