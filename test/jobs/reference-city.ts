import { isDeepStrictEqual } from "node:util";

/**
 * "Whose change wins", from docs/internals/storage.md, done the plain way. A city is two Maps: `files` has the rows that
 * imports gave, and `edits` what the API wrote, with its time. Keys are lists of words:
 *
 *   places ID FIELD, lists ID, ratings USER PLACE, dismissed USER PLACE, visits USER PLACE TIME, users USER,
 *   friends USER FRIEND
 *
 * An import is a list of `[key, value]`. A visit's TIME is null for a count, and a place's FIELD "id" says that it exists.
 */

const text = JSON.stringify;
const entries = (map, ...prefix) =>
  [...map]
    .map(([key, value]) => [JSON.parse(key), value])
    .filter(([key]) => prefix.every((word, position) => key[position] === word));
const union = (...lists) => [...new Set(lists.flat())];

export const placesNamed = ([[table, , place], value]) =>
  ({ lists: value?.placeIds, visits: [place], ratings: [place], dismissed: [place] })[table] ?? [];

/** Within one import, the parts of a list are joined, counts add up, and otherwise the later row wins. */
function combined(rows) {
  const all = new Map();
  for (const [key, value] of rows) {
    const earlier = all.get(text(key));
    if (earlier && key[0] === "lists")
      all.set(text(key), { ...value, placeIds: union(earlier.placeIds, value.placeIds) });
    else all.set(text(key), key[0] === "visits" && key[3] === null ? value + (earlier ?? 0) : value);
  }
  return entries(all);
}

export function referenceCity(now) {
  const [files, edits, erased] = [new Map(), new Map(), new Set()];
  const edited = (...key) => edits.get(text(key));
  const write = (key, value, more) => edits.set(text(key), { value, at: now(), ...more });
  const current = (...key) => (edited(...key) ? edited(...key).value : files.get(text(key)));
  const isNameable = (id, replace = []) =>
    Boolean(
      edited("places", id, "id") ?? (!replace.includes("places") && files.get(text(["places", id, "id"]))),
    );

  const place = (id) =>
    current("places", id, "id")
      ? { name: current("places", id, "name") ?? null, likes: current("places", id, "likes") ?? null }
      : null;

  function list(id) {
    const ofCity = current("lists", id) ?? null;
    const own = ofCity && edited("own", ofCity.ownerId, id)?.value;
    return own === "deleted" ? null : ofCity && { ...ofCity, placeIds: own ?? ofCity.placeIds };
  }

  function listsOf(user) {
    const ids = union([...entries(files, "lists"), ...entries(edits, "lists")].map(([key]) => key[1]));
    const owned = ids.filter((id) => list(id)?.ownerId === user).map((id) => [id, list(id).placeIds]);
    const own = entries(edits, "own", user).filter(([, { value }]) => Array.isArray(value));
    return Object.fromEntries([...owned, ...own.map(([key, { value }]) => [key[2], value])]);
  }

  /** A user's visits, ratings and dismissals that show, each with the user whose files it came from, if it came from files. */
  function eventsOf(user) {
    const deletedAt = (placeId) => edited("deleted", user, placeId)?.at ?? -1;
    const imported = (table) =>
      entries(files, table, user).map(([key, value]) => [key, { value, filesOf: user }]);
    const written = [...entries(edits, "ratings", user), ...entries(edits, "dismissed", user)];
    const oneForEachPlace = new Map(
      [
        ...written.filter(([, edit]) => edit.filesOf),
        ...imported("ratings"),
        ...imported("dismissed"),
        ...written.filter(([, edit]) => !edit.filesOf),
      ].map(([key, edit]) => [text(key), edit]),
    );
    return [
      ...imported("visits").filter(([key]) => deletedAt(key[2]) < 0),
      ...entries(edits, "visits", user).filter(([key, { at }]) => at > deletedAt(key[2])),
      ...entries(oneForEachPlace),
    ].filter(([, { value }]) => value);
  }

  /** What an export's tables show of a user. */
  function rowsOf(user) {
    if (erased.has(user)) return [];
    const keys = (table) =>
      [...entries(files, table, user), ...entries(edits, table, user)].map(([key]) => key);
    const others = [...keys("users"), ...keys("friends")].filter(
      (key) => current(...key) && !erased.has(key[2]),
    );
    const events = eventsOf(user).map(([key, { value }]) => [key.slice(0, 4), value]);
    return combined([...events, ...others.map((key) => [key, current(...key)])]);
  }

  const isListedIn = (rows, key) =>
    rows.some(([row]) => text(row) === text([key[0], edited(...key).filesOf, ...key.slice(2, 4)]));

  /** A count that grows by all that merges brought, and that files no longer list, is taken to include that. */
  function absorbMerged(rows, listed) {
    for (const [key, count] of rows.filter(([key]) => key[0] === "visits" && key[3] === null)) {
      const copies = entries(edits, ...key).filter(([copy]) => !isListedIn(listed, copy));
      const merged = copies.reduce((sum, [, { value }]) => sum + value, 0);
      if (count >= (files.get(text(key)) ?? 0) + merged)
        for (const [copy] of copies) edits.delete(text(copy));
    }
  }

  function importRows(given, { replace = [], backup, isRestart } = {}) {
    const rows = combined(given);
    const before = new Map(files);
    if (!backup && !isRestart) absorbMerged(rows, rows);
    for (const table of replace) for (const [key] of entries(files, table)) files.delete(text(key));
    for (const [key, row] of rows) {
      const value = key[0] === "lists" ? { ownerId: null, ...files.get(text(key)), ...row } : row;
      files.set(text(key), value);
      const isOfErased = key[0] === "lists" && erased.has(value.ownerId);
      if (isOfErased) files.delete(text(key));
      // A value of a place or list that differs from the last file's replaces the API's.
      const isNews = !backup && !isOfErased && !isDeepStrictEqual(value, before.get(text(key)) ?? null);
      if (isNews && key[0] === "lists" && edited(...key)?.value)
        write(key, { ...edited(...key).value, ...row });
      if (isNews && key[0] === "places" && key[2] !== "id" && edited(...key)) write(key, value);
    }
    for (const [key, { filesOf }] of entries(edits).filter(([, edit]) => edit.filesOf)) {
      const isReplaced = replace.includes(key[0]) || backup?.erased.has(filesOf);
      if (isReplaced && !isListedIn(rows, key) && !backup?.edits.has(text(key))) edits.delete(text(key));
    }
  }

  function erase(user) {
    erased.add(user);
    for (const [key] of [...entries(files, "lists"), ...entries(edits, "lists")]) {
      if (current(...key)?.ownerId === user) write(key, null, { at: edited(...key)?.at ?? 0 });
      if (files.get(text(key))?.ownerId === user) files.delete(text(key));
    }
  }

  function setFriends(a, b, areFriends) {
    write(["friends", a, b], areFriends);
    write(["friends", b, a], areFriends);
  }

  function merge(into, from) {
    const has = new Set(rowsOf(into).map(([key]) => text(key)));
    for (const [[table, , ...rest], { value, filesOf }] of eventsOf(from)) {
      const key = [table, into, ...rest];
      if (table === "visits") write([...key, from], value, { filesOf });
      else if (!has.has(text(key))) write(key, value, { filesOf: edited(...key) ? undefined : filesOf });
    }
    for (const [[table, , friend], value] of rowsOf(from)) {
      if (table === "users" && !has.has(text([table, into]))) write([table, into], value);
      if (table === "friends" && friend !== into && !has.has(text([table, into, friend])))
        setFriends(into, friend, true);
    }
    for (const [id, placeIds] of Object.entries(listsOf(from))) {
      write(["own", into, id], union(listsOf(into)[id] ?? [], placeIds));
    }
    erase(from);
  }

  function backUp(users) {
    const rows = entries(files).filter(([[table, id]]) =>
      table === "places" ? place(id) : table === "lists" && current(table, id),
    );
    // An exported place or user has every column.
    const shown = union(
      [...entries(files, "places"), ...entries(edits, "places")].map(([key]) => key[1]),
    ).filter(place);
    const empty = shown.flatMap((id) =>
      Object.entries({ id: true, name: null, likes: null }).map(([field, value]) => [
        ["places", id, field],
        value,
      ]),
    );
    const ofUsers = users.flatMap(rowsOf).map(([key, value]) => {
      const isCount = key[0] === "visits" && key[3] === null;
      const imported = edited("deleted", key[1], key[2]) ? 0 : (files.get(text(key)) ?? 0);
      return [key, isCount ? imported : value];
    });
    const living = entries(edits).filter(
      ([[table, user]]) => table === "places" || table === "lists" || !erased.has(user),
    );
    return {
      rows: [...empty, ...rows, ...users.map((user) => [["users", user], null]), ...ofUsers],
      edits: new Map(living.map(([key, edit]) => [text(key), edit])),
      erased: new Set(erased),
    };
  }

  function restore(backup) {
    for (const user of backup.erased) erased.add(user);
    importRows(backup.rows, { backup });
    for (const [key, edit] of backup.edits) {
      if (edit.at >= (edits.get(key)?.at ?? 0) && !erased.has(edit.value?.ownerId)) edits.set(key, edit);
    }
    for (const user of backup.erased) erase(user);
  }

  /** Each arrival is its files that wait, and the rows of those that are stored. */
  const arrivals = [];
  function tryArrival(arrival) {
    const brought = arrival.waiting.flat().flatMap(([key]) => (key[0] === "places" ? key[1] : []));
    const isReady = (file) => file.flatMap(placesNamed).every((id) => isNameable(id) || brought.includes(id));
    const rows = arrival.waiting.filter(isReady).flat();
    arrival.waiting = arrival.waiting.filter((file) => !isReady(file));
    arrival.stored.push(...rows);
    importRows(arrival.stored.filter(([key]) => rows.some(([other]) => text(other) === text(key))));
  }
  function inbox(dropped = []) {
    const isPlaces = ([[[table]]]) => table === "places";
    importRows(dropped.filter(isPlaces).flat());
    arrivals.push({ waiting: dropped.filter((file) => !isPlaces(file)), stored: [] });
    for (const arrival of arrivals) tryArrival(arrival);
  }

  let lastRead = new Set();
  function restart(source, changedTables) {
    const rows = combined(source);
    const isNew = (row) => !lastRead.has(text(row));
    const stored = (key) => files.get(text(key[0] === "places" ? [key[0], key[1], "id"] : key));
    const dropped = [...lastRead].filter((row) => !rows.some((other) => text(other) === row)).map(JSON.parse);
    const hasChanged = (table) =>
      changedTables.includes(table) && [...rows.filter(isNew), ...dropped].some(([key]) => key[0] === table);
    const isMissing = ([key]) => hasChanged(key[0]) && !stored(key);
    absorbMerged(rows.filter(isNew), rows);
    importRows(
      rows.filter((row) => isNew(row) || isMissing(row)),
      { isRestart: true },
    );
    lastRead = new Set(rows.map((row) => text(row)));
  }

  function setList(id, value) {
    const ownerId = (value ?? list(id)).ownerId;
    if (edited("own", ownerId, id)) write(["own", ownerId, id], undefined);
    write(["lists", id], value);
  }

  const api = {
    rate: ({ user, placeId, rating }) => write(["ratings", user, placeId], rating),
    dismiss: ({ user, placeId, isDismissed }) => write(["dismissed", user, placeId], isDismissed || null),
    visit: ({ user, placeId, time }) => write(["visits", user, placeId, time], 1),
    deleteVisits: ({ user, placeId }) => write(["deleted", user, placeId], true),
    setHome: ({ user, city }) => write(["users", user], city),
    setFriends: ({ user, other, areFriends }) => setFriends(user, other, areFriends),
    bookmark({ user, listId, placeId }) {
      const saved = listsOf(user)[listId] ?? [];
      if (!saved.includes(placeId)) write(["own", user, listId], [...saved, placeId]);
    },
    deleteOwnList: ({ user, listId }) => listsOf(user)[listId] && write(["own", user, listId], "deleted"),
    putList: ({ listId, placeIds, ownerId }) => setList(listId, { placeIds, ownerId }),
    deleteList: ({ listId }) => list(listId) && setList(listId, null),
    putPlace({ placeId, fields }) {
      for (const [field, value] of Object.entries({ id: true, name: null, likes: null, ...fields }))
        write(["places", placeId, field], value);
    },
    patchPlace({ placeId, fields }) {
      for (const [field, value] of place(placeId) ? Object.entries(fields) : [])
        write(["places", placeId, field], value);
    },
    deletePlace: ({ placeId }) => place(placeId) && write(["places", placeId, "id"], false),
    merge: ({ user, other }) => merge(user, other),
    erase: ({ user }) => erase(user),
  };

  return {
    api,
    importRows,
    inbox,
    restart,
    backUp,
    restore,
    place,
    list,
    listsOf,
    rowsOf,
    isNameable,
    erased,
  };
}
