import { isDeepStrictEqual } from "node:util";
import { emptyPlace } from "../../../shared/domain/place.ts";
import { emptyProfile } from "../../../shared/domain/profile.ts";

const tipKey = ({ placeId, time, text }) => JSON.stringify([placeId, time, time ? "" : text]);

/**
 * The rules of docs/internals/storage.md, done the plain way: imported rows in one Map per table, and the API's writes in a
 * log that is replayed over them for each read.
 */
export function referenceFacts() {
  const rows = Object.fromEntries(
    ["places", "lists", "visits", "tips", "ratings", "dismissed", "friends", "users", "edits"].map(
      (table) => [table, new Map()],
    ),
  );
  const everPlaces = new Set();
  const erased = new Set();
  const log = [];
  const setRow = (table, key, row) => rows[table].set(JSON.stringify(key), row);
  const rowsOf = (table, id) => [...rows[table].values()].filter((row) => row.user === id);

  function importUser({ id: user, home, ratings, visits, tips, friends }) {
    for (const [level, name] of Object.entries(home)) setRow("users", [user, level], { user, level, name });
    for (const [place, rating] of ratings) setRow("ratings", [user, place], { user, place, rating });
    for (const [place, { times, untimed }] of visits) {
      for (const time of times) setRow("visits", [user, place, time], { user, place, time });
      if (untimed !== null) setRow("visits", [user, place], { user, place, time: null, count: untimed });
    }
    for (const tip of tips) setRow("tips", [user, tipKey(tip)], { user, tip });
    for (const friend of friends) setRow("friends", [user, friend], { user, friend });
  }

  function importChanges(changes, replace) {
    const before = structuredClone(rows);
    for (const table of replace) rows[table].clear();
    for (const place of changes.places()) {
      rows.places.set(place.id, { ...emptyPlace(place.id), ...rows.places.get(place.id), ...place });
      everPlaces.add(place.id);
      const old = before.places.get(place.id) ?? emptyPlace(place.id);
      const changed = Object.entries(place).filter(([field, value]) => value !== old[field]);
      log.push({ op: "correctPlace", place: place.id, fields: changed });
    }
    for (const change of changes.lists()) {
      const { id } = change;
      const row = { ownerId: null, size: null, collaborative: false, ...rows.lists.get(id), ...change };
      rows.lists.set(id, row);
      const edited = log.findLast(({ listId }) => listId === id)?.list;
      if (erased.has(row.ownerId)) rows.lists.delete(id);
      else if (edited && !isDeepStrictEqual(row, before.lists.get(id))) {
        log.push({ listId: id, list: { ...edited, ...change } });
      }
    }
    for (const user of changes.users()) importUser(user);
  }

  /** Imported rows are hidden up to the deletion's time, and posted ones if they came before it. */
  function timed(id, imported, add, remove) {
    let all = imported.map((row) => ({ ...row, isImported: true }));
    for (const entry of log.filter(({ user }) => user === id)) {
      if (entry.op === add) all.push(entry);
      const outlasts = (row) =>
        row.isImported && row.time !== null && row.time > entry.until && !entry.times.includes(row.time);
      if (entry.op === remove) all = all.filter((row) => row.place !== entry.place || outlasts(row));
    }
    return all;
  }
  const visitsOf = (id) => timed(id, rowsOf("visits", id), "addVisit", "deleteVisits");
  function tipsOf(id) {
    const imported = rowsOf("tips", id).map(({ tip }) => ({ tip, place: tip.placeId, time: tip.time }));
    return timed(id, imported, "addTip", "deleteTips");
  }

  function user(id) {
    if (erased.has(id)) return null;
    const profile = emptyProfile(id);
    const home = Object.fromEntries(rowsOf("users", id).map(({ level, name }) => [level, name]));
    const friends = new Set(rowsOf("friends", id).map(({ friend }) => friend));
    for (const { place, rating } of rowsOf("ratings", id)) profile.ratings.set(place, rating);
    for (const entry of log) {
      const other = entry.user === id ? entry.friend : entry.friend === id && entry.user;
      if (other && entry.op === "addFriend") friends.add(other);
      if (other && entry.op === "deleteFriend") friends.delete(other);
      if (entry.user !== id) continue;
      if (entry.op === "editHome") Object.assign(home, entry.home);
      if (entry.op === "putRating") profile.ratings.set(entry.place, entry.rating);
      if (entry.op === "deleteRating") profile.ratings.delete(entry.place);
    }
    for (const { place, time, count } of visitsOf(id)) {
      const { times, untimed } = profile.visits.get(place) ?? { times: [], untimed: 0 };
      const allTimes = time === null ? times : [...new Set([...times, time])].sort((a, b) => a - b);
      profile.visits.set(place, { times: allTimes, untimed: count ?? untimed });
    }
    return {
      ...profile,
      home: Object.fromEntries(Object.entries(home).filter(([, name]) => name)),
      dismissed: [],
      tips: [...new Map(tipsOf(id).map(({ tip }) => [tipKey(tip), tip])).values()],
      friends: [...friends].filter((friend) => !erased.has(friend)).sort(),
    };
  }

  function place(id) {
    const imported = rows.places.get(id);
    let [exists, pinned] = [imported !== undefined, {}];
    for (const { op, fields } of log.filter((entry) => entry.place === id)) {
      if (op === "putPlace") [exists, pinned] = [true, { ...emptyPlace(id), ...fields }];
      if (op === "patchPlace") pinned = { ...pinned, ...fields };
      if (op === "correctPlace")
        for (const [field, value] of fields) if (field in pinned) pinned[field] = value;
      if (op === "deletePlace") exists = false;
    }
    return exists ? { ...emptyPlace(id), ...imported, ...pinned } : null;
  }

  function list(id) {
    const written = log.findLast((entry) => entry.listId === id);
    return written ? (written.list ?? null) : (rows.lists.get(id) ?? null);
  }

  function erase(id) {
    const listIds = [...rows.lists.keys(), ...log.flatMap(({ listId }) => listId ?? [])];
    for (const listId of listIds) {
      if (list(listId)?.ownerId === id) log.push({ op: "deleteList", listId });
      if (rows.lists.get(listId)?.ownerId === id) rows.lists.delete(listId);
    }
    erased.add(id);
  }

  /** Takes a write that the store acknowledged. */
  function record(entry, now) {
    if (entry.op === "eraseUser") return erase(entry.user);
    if (entry.op === "putPlace") everPlaces.add(entry.place);
    const present = entry.op === "deleteTips" ? tipsOf(entry.user) : visitsOf(entry.user);
    const times = present.filter((row) => row.place === entry.place).map(({ time }) => time);
    log.push({ ...entry, until: now, times });
  }

  const hidden = () => new Set([...everPlaces].filter((id) => place(id)?.closed ?? true));
  return { importChanges, record, user, place, list, hidden, erased };
}
