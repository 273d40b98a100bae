import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { InputOf } from "../../client/index.ts";
import type { Place } from "../api.ts";
import { Button, Status } from "../controls.tsx";
import { NothingFound, UnknownHours } from "../drawers/filters.tsx";
import { PlaceList, PlaceRow, Rank } from "../places/list.tsx";
import { Facts, SaveButton, whereabouts } from "../places/summary.tsx";
import { isBusy, useWhenChanged } from "../requests.ts";
import { useSession } from "../session.tsx";
import { usePages, useScrolling } from "./pages.ts";

const MAX_NAME_LENGTH = 200;
const MAX_WISH_LENGTH = 300;
const PAGE_SIZE = 20;

/** Typing finds places by name. Where the box `takesWishes`, Enter makes the text the wish, and clearing it ends that. */
export function useSearch(filters: InputOf<"searchPlaces">, { takesWishes = false } = {}) {
  const { client, question, ask } = useSession();
  const wish = takesWishes ? question.q : "";
  const [typed, setTyped] = useState(wish);
  useWhenChanged(() => setTyped(wish), [wish]);
  const text = typed.trim() === wish ? "" : typed.trim();
  const found = usePages(
    text ? { q: text.slice(0, MAX_NAME_LENGTH), limit: PAGE_SIZE, ...filters } : null,
    client.searchPlaces,
  );
  const setWish = (q: string) => ask({ q, dropped: [] }, "push");
  return {
    ...found,
    filters,
    typed,
    text,
    places: found.pages.flatMap(({ items }) => items),
    type(value: string): void {
      setTyped(value);
      if (wish && value === "") setWish("");
    },
    leave: () => setTyped(wish),
    makeWish: takesWishes ? () => setWish(typed.trim()) : null,
  };
}

type Search = ReturnType<typeof useSearch>;

export const SearchBox = ({ search, placeholder }: { search: Search; placeholder: string }) => (
  <input
    type="search"
    aria-label="Search places"
    placeholder={placeholder}
    maxLength={MAX_WISH_LENGTH}
    enterkeyhint="search"
    onKeyDown={({ key, isComposing, currentTarget }) => {
      if (key !== "Enter" || isComposing) return;
      search.makeWish?.();
      // A phone's keyboard would hide the answer.
      if (matchMedia("(pointer: coarse)").matches) currentTarget.blur();
    }}
    value={search.typed}
    onInput={(event) => search.type(event.currentTarget.value)}
  />
);

interface ResultsProps {
  search: Search;
  /** The label of the button that leaves them. */
  back: string;
  /** What can be done with a match. */
  children(place: Place): ComponentChildren;
}

export function SearchResults({ search, back, children }: ResultsProps) {
  const { centre } = useSession();
  const { request, progress, places, showMore } = search;
  const scroller = useScrolling(search);
  return (
    <section class="panel matches" aria-label="Search results">
      <div class="panel-head">
        <h2>{request ? `Matches for “${request.q}”` : "Searching…"}</h2>
        {search.filters.openAt && <UnknownHours />}
      </div>
      <div class="messages">
        {search.makeWish && (
          <Button class="primary" onClick={search.makeWish}>
            Ask for this as a wish ↵
          </Button>
        )}
        <Status of={progress} />
        {request && places.length === 0 && <NothingFound>No place has such a name</NothingFound>}
      </div>
      <div class="scrolls" ref={scroller}>
        <PlaceList label="Matches" isBusy={isBusy(progress)}>
          {places.map((place, index) => (
            <PlaceRow
              key={place.placeId}
              place={place}
              action={<SaveButton place={place} />}
              lead={<Rank side="found">{index + 1}</Rank>}
            >
              <Facts place={place} />
              <p class="reasons">{whereabouts(place, centre)}</p>
              {children(place)}
            </PlaceRow>
          ))}
        </PlaceList>
      </div>
      <div class="panel-foot">
        <Status of={search.moreProgress} />
        {showMore && <Button onClick={showMore}>Show more</Button>}
        <Button class="quiet" onClick={search.leave}>
          {back}
        </Button>
      </div>
    </section>
  );
}
