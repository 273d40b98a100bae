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
  putEdit,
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
    editHome: creating((_, id, home) => editHome(table, id, home, now())),
    editInterests: creating((_, id, interests) => editInterests(table, id, interests, now())),
    putEvent: creating((_, kind, id, event) => putEdit(table, id, { type: "event", kind, event }, now())),
    deleteEvents: changing((_, kind, id, placeId) => deleteEvents(table, { kind, id, placeId, now: now() })),
    readOwnList: reading(readOwnList),
    reviseOwnList: creating((_, id, listId, revise) =>
      reviseOwnList(table, { id, listId, now: now() }, revise),
    ),
    addFriend: creating((_, id, friendId) => addFriend(table, id, friendId, now())),
    deleteFriend: changing((_, id, friendId) => deleteFriend(table, id, friendId, now())),
    mergeUser: changing((_, into, from) => mergeUser(table, into, from, now)),
    eraseUser: changing((_, id) => eraseUser(table, id, now)),

    readPlace: reading(readPlace),
    readPlaces: reading(readPlaces),
    putPlace: creating((_, id, fields) => putPlace(table, id, fields, now())),
    patchPlace: changing((_, id, fields) => patchPlace(table, id, fields, now())),
    deletePlace: changing((_, id) => deletePlace(table, id, now())),
    hiddenPlaces: hiddenPlacesReader(table, format),

    readList: reading(readList),
    putList: creating((_, list) => putList(table, list, now())),
    deleteList: changing((_, id) => deleteList(table, id, now())),
  };
}
