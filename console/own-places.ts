/** The places that the reader has saved or dismissed, in this browser or with a stored user. */
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Client, lasting, nullIfMissing, type Place, type User } from "./api.ts";
import { type Progress, useAnswer } from "./requests.ts";

export const LIST_ID = "saved";
const TYPING_PAUSE_MS = 300;

export interface StoredUser {
  /** Empty for none. */
  id: string;
  /** Null where the city has nothing under this id, and undefined until it has answered. */
  record: User | null | undefined;
  progress: Progress;
}

export function useStoredUser(client: Client, id: string, revision: number): StoredUser {
  const read = async () => ({ id, record: await client.getUser(id).catch(nullIfMissing) });
  const asked = useAnswer(id ? read : null, [id, revision], TYPING_PAUSE_MS);
  return { id, record: asked.answer?.id === id ? asked.answer.record : undefined, progress: asked };
}

export interface PlaceSet {
  /** Newest first. Those of a stored user have only their ids: `useCurrent` gives the rest. */
  places: Place[];
  /** Whether a stored user keeps them. */
  isStored: boolean;
  has(place: Place): boolean;
  isWriting(place: Place): boolean;
  toggle(place: Place): void;
  progress: Progress;
}

interface Sources {
  user: StoredUser;
  /** A first write makes a user, which only a token's holder can mean: a typed id may be a slip. */
  mayCreate: boolean;
  local: Place[];
  changeLocal(change: (places: Place[]) => Place[]): void;
  /** Oldest first. */
  idsIn(record: User): string[];
  write(userId: string, placeId: string, isIn: boolean): Promise<unknown>;
  onWritten(): void;
}

interface Write {
  userId: string;
  place: Place;
  isIn: boolean;
  isDone?: boolean;
}

export const onlyId = (placeId: string): Place => ({
  placeId,
  name: null,
  lat: null,
  lon: null,
  categories: [],
});

function changed(places: Place[], place: Place, isIn: boolean): Place[] {
  const others = places.filter(({ placeId }) => placeId !== place.placeId);
  return isIn ? [lasting(place), ...others] : others;
}

/** A change shows at once, and is written in its turn. */
export function usePlaceSet({
  user,
  mayCreate,
  local,
  changeLocal,
  idsIn,
  write,
  onWritten,
}: Sources): PlaceSet {
  const [writes, setWrites] = useState<Write[]>([]);
  const [failure, setFailure] = useState<Progress>();
  const queue = useRef(Promise.resolve());
  // A record that arrives after a write has that write in it.
  useLayoutEffect(() => setWrites((all) => all.filter(({ isDone }) => !isDone)), [user.record]);

  function send(sent: Write): void {
    setFailure(undefined);
    setWrites((all) => [...all, sent]);
    queue.current = queue.current.then(async () => {
      try {
        await write(sent.userId, sent.place.placeId, sent.isIn);
        setWrites((all) => all.map((each) => (each === sent ? { ...sent, isDone: true } : each)));
      } catch (error) {
        setWrites((all) => all.filter((each) => each !== sent));
        setFailure({ state: "failed", error, retry: () => send(sent) });
      }
      onWritten();
    });
  }

  const isStored = user.id !== "" && (user.record !== null || mayCreate);
  const own = writes.filter(({ userId }) => userId === user.id);
  const recorded = user.record ? idsIn(user.record).toReversed().map(onlyId) : [];
  const places = isStored ? own.reduce((all, { place, isIn }) => changed(all, place, isIn), recorded) : local;
  const has = (place: Place) => places.some(({ placeId }) => placeId === place.placeId);

  function toggle(place: Place): void {
    const isIn = !has(place);
    if (!isStored) changeLocal((all) => changed(all, place, isIn));
    else if (user.record || mayCreate) send({ userId: user.id, place, isIn });
  }
  return {
    places,
    isStored,
    has,
    isWriting: ({ placeId }) => own.some(({ place, isDone }) => place.placeId === placeId && !isDone),
    toggle,
    progress: failure ?? { state: writes.every(({ isDone }) => isDone) ? "idle" : "waiting", retry() {} },
  };
}
