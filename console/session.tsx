import { createContext } from "preact";
import { useContext, useState } from "preact/hooks";
import type { Access } from "./access.tsx";
import type { Address, Question } from "./address.ts";
import {
  explain,
  type Health,
  type Interest,
  type KindInfo,
  lasting,
  type Place,
  type Point,
  type Settings,
} from "./api.ts";
import { Button, Failure, Notice, type Parent, Status } from "./controls.tsx";
import { middleOf, pointAt, positionsOf } from "./map/positions.ts";
import { LIST_ID, type PlaceSet, type StoredUser, usePlaceSet, useStoredUser } from "./own-places.ts";
import { useAnswer } from "./requests.ts";
import { useRemembered } from "./storage.ts";

export interface Person {
  /** A stored user; empty for none. */
  userId: string;
  /** By name, rated as places are. */
  interests: Record<string, number>;
}

/** Who is asking. It stays in the tab, and out of the address, which people share. */
export interface Taste extends Person {
  /** Newest first. */
  ratings: { place: Place; rating: number }[];
  companions: Person[];
  here: Point | null;
  /** Not interested, where no stored user keeps these. */
  dismissed: Place[];
}

const NO_TASTE: Taste = { ratings: [], userId: "", interests: {}, companions: [], here: null, dismissed: [] };

/** What the pages that ask for places share. */
export interface Session extends Access, Pick<Address, "question" | "ask"> {
  settings: Settings;
  timeZone: string | undefined;
  kinds: KindInfo[];
  interests: Interest[];
  user: StoredUser;
  bookmarks: PlaceSet;
  dismissals: PlaceSet;
  /** Rises when the same request may get another answer, as after a write. Every list then asks again. */
  revision: number;
  refresh(): void;
  /** Well-known, varied places. */
  starters: Place[];
  /** The middle of those; null in a city with no coordinates. */
  centre: Point | null;
  taste: Taste;
  changeTaste(changes: Partial<Taste>): void;
  /** A null rating forgets the place. */
  rate(place: Place, rating: number | null): void;
}

const Context = createContext<Session | null>(null);

export function useSession(): Session {
  const session = useContext(Context);
  if (!session) throw new Error("This part of the console needs a session.");
  return session;
}

const STARTERS = 12;

interface Props extends Parent {
  access: Access;
  health: Health;
  settings: Settings;
  address: Address;
  lookAgain(): void;
}

export function SessionProvider({ access, health, settings, address, lookAgain, children }: Props) {
  const { client, role, tokenUserId = "" } = access;
  // On a laptop, one address serves different cities in turn.
  const [stored, storeTaste] = useRemembered("sessionStorage", `taste:${health.city}`, NO_TASTE);
  const taste =
    role === "public"
      ? {
          ...stored,
          userId: tokenUserId,
          companions: stored.companions.map((each) => ({ ...each, userId: "" })),
        }
      : stored;
  const [saved, storeSaved] = useRemembered("localStorage", `saved:${health.city}`, {
    places: [] as Place[],
  });
  const [revision, setRevision] = useState(0);
  const refresh = () => setRevision((count) => count + 1);
  const user = useStoredUser(client, taste.userId.trim(), revision);
  const writer = { user, mayCreate: tokenUserId !== "", onWritten: refresh };
  const bookmarks = usePlaceSet({
    ...writer,
    local: saved.places,
    changeLocal: (change) => storeSaved(({ places }) => ({ places: change(places) })),
    idsIn: ({ lists }) => lists.find(({ listId }) => listId === LIST_ID)?.placeIds ?? [],
    write: (id, placeId, isIn) => (isIn ? client.addBookmark : client.deleteBookmark)(id, LIST_ID, placeId),
  });
  const dismissals = usePlaceSet({
    ...writer,
    local: taste.dismissed,
    changeLocal: (change) => storeTaste(({ dismissed }) => ({ dismissed: change(dismissed) })),
    idsIn: ({ dismissed }) => dismissed.map(({ placeId }) => placeId),
    write: (id, placeId, isIn) => (isIn ? client.putDismissal : client.deleteDismissal)(id, placeId),
  });
  const open = () =>
    Promise.all([client.starterPlaces({ limit: STARTERS }), client.listKinds(), client.listInterests()]);
  const opening = useAnswer(health.model ? open : null, []);

  if (!opening.answer) {
    return (
      <div class="welcome">
        {health.model ? (
          <Status of={opening} waiting="Opening the city…" />
        ) : (
          <NoModel {...{ health, lookAgain }} />
        )}
      </div>
    );
  }

  function changeTaste(changes: Partial<Taste>): void {
    storeTaste(changes);
    const { plan, edited } = address.question;
    if (plan.length > 0 && !edited && !("here" in changes)) address.ask({ plan: [] });
  }

  function rate(place: Place, rating: number | null): void {
    const { ratings } = stored;
    const others = ratings.filter((rated) => rated.place.placeId !== place.placeId);
    const position = ratings.findIndex((rated) => rated.place.placeId === place.placeId);
    if (rating === null) changeTaste({ ratings: others });
    else
      changeTaste({ ratings: others.toSpliced(Math.max(0, position), 0, { place: lasting(place), rating }) });
  }

  const [{ items: starters }, { items: kinds }, { items: interests }] = opening.answer;
  const middle = middleOf(positionsOf(starters));
  const session: Session = {
    ...access,
    ask: address.ask,
    question: role === "public" ? withoutNeighbours(address.question) : address.question,
    settings,
    starters: starters.map(lasting),
    centre: middle ? pointAt(middle) : null,
    timeZone: health.timeZone ?? undefined,
    kinds,
    interests,
    dismissals,
    user,
    bookmarks,
    revision,
    refresh,
    taste,
    changeTaste,
    rate,
  };
  return <Context.Provider value={session}>{children}</Context.Provider>;
}

/** A link made with a server key may name a method that a public key can't use. */
const withoutNeighbours = ({ method, compare, ...filters }: Question): Question => ({
  ...filters,
  method: method.method === "neighbours" ? { method: "auto" } : method,
  compare: compare?.method === "neighbours" ? null : compare,
});

function NoModel({ health, lookAgain }: Pick<Props, "health" | "lookAgain">) {
  const again = <Button onClick={lookAgain}>Look again</Button>;
  if (health.error) {
    return (
      <Failure>
        {explain(health.error)} {again}
      </Failure>
    );
  }
  return (
    <Notice>
      This city has no model yet. An admin can drop its files on the City page, or run “placewise import”.
      This page opens as soon as one is built.
    </Notice>
  );
}
