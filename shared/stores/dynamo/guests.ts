import type { GuestStore, Spending } from "../../ports/guest-store.ts";
import { deleteItems, getItem, type Key, putItem, type Table, updateItem } from "./client.ts";
import { GUEST, userKey } from "./layout.ts";

const CITY_ALLOWANCE: Key = { pk: "guests", sk: "allowance" };
const LAST_DELETION: Key = { pk: "guests", sk: "deleted" };

/** No file or model holds a guest, so all that stays is the time, by which a local city knows to compact its files. */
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
  { window, amount, limit }: Spending,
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

/** A guest's mark lies in their own partition, so that the read of their profile brings it along. */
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
    spendOfGuest: (id, spending) => spend(table, userKey(id, GUEST), spending, "#window < :window"),
    spendOfCity: (spending) =>
      spend(table, CITY_ALLOWANCE, spending, "attribute_not_exists(#pk) OR #window < :window"),
  };
}
