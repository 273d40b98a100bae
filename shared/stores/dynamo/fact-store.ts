import type { FactStore } from "../../ports/fact-store.ts";
import type { Table } from "./client.ts";
import { eraseUser, mergeUser } from "./erasure.ts";
import { addFriend, deleteFriend } from "./friendships.ts";
import { hiddenPlacesReader } from "./hidden-places.ts";
import { formatGuard } from "./layout.ts";
import { deleteList, putList, readList } from "./lists.ts";
import { describeUser, readOwnList, reviseOwnList } from "./own-lists.ts";
import { deletePlace, patchPlace, putPlace, readPlace, readPlaces } from "./places.ts";
import {
  assertNotErased,
  deleteEvents,
  editHome,
  editInterests,
  putEvent,
  readAccount,
  readUser,
} from "./users.ts";

export function dynamoFactStore(table: Table, now: () => number = Date.now): FactStore {
  const format = formatGuard(table);

  const after =
    (check: () => Promise<void>) =>
    <Inputs extends unknown[], Answer>(operation: (table: Table, ...inputs: Inputs) => Promise<Answer>) =>
    async (...inputs: Inputs) => {
      await check();
      return operation(table, ...inputs);
    };
  const reading = after(format.beforeReading);
  const changing = after(format.beforeChanging);
  const creating = after(format.beforeWriting);

  return {
    readUser: reading(readUser),
    readAccount: reading(readAccount),
    assertNotErased: reading(assertNotErased),
    describeUser: reading(describeUser),
    editHome: creating(editHome),
    editInterests: creating((_, id, interests) => editInterests(table, id, interests, now())),
    putEvent: creating(putEvent),
    deleteEvents: changing((_, kind, id, placeId) => deleteEvents(table, { kind, id, placeId, now: now() })),
    readOwnList: reading(readOwnList),
    reviseOwnList: creating((_, id, listId, revise) =>
      reviseOwnList(table, { id, listId, now: now() }, revise),
    ),
    addFriend: creating(addFriend),
    deleteFriend: changing(deleteFriend),
    mergeUser: changing((_, into, from) => mergeUser(table, into, from, now)),
    eraseUser: changing((_, id) => eraseUser(table, id, now)),

    readPlace: reading(readPlace),
    readPlaces: reading(readPlaces),
    putPlace: creating(putPlace),
    patchPlace: changing(patchPlace),
    deletePlace: changing(deletePlace),
    hiddenPlaces: hiddenPlacesReader(table, format),

    readList: reading(readList),
    putList: creating((_, list) => putList(table, list, now())),
    deleteList: changing(deleteList),
  };
}
