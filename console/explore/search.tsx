import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { InputOf } from "../../client/index.ts";
import type { Place } from "../api.ts";
import { Button, Status } from "../controls.tsx";
import { NothingFound, UnknownHours } from "../drawers/filters.tsx";
import { PlaceList, PlaceRow, Rank } from "../places/list.tsx";
import { Facts, SaveButton, whereabouts } from "../places/summary.tsx";
import { isBusy } from "../requests.ts";
import { useSession } from "../session.tsx";
import { usePages, useScrolling } from "./pages.ts";

const MAX_SEARCH_LENGTH = 200;
const PAGE_SIZE = 20;

export function useSearch(filters: InputOf<"searchPlaces">) {
  const session = useSession();
  const [typed, type] = useState("");
  const text = typed.trim();
  const found = usePages(
    text ? { q: text, limit: PAGE_SIZE, ...filters } : null,
    session.client.searchPlaces,
  );
  return { ...found, filters, typed, type, text, places: found.pages.flatMap(({ items }) => items) };
}

type Search = ReturnType<typeof useSearch>;

export const SearchBox = ({ search, placeholder }: { search: Search; placeholder: string }) => (
  <input
    type="search"
    aria-label="Search places"
    placeholder={placeholder}
    maxLength={MAX_SEARCH_LENGTH}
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
        <Status of={progress} />
        {request && places.length === 0 && <NothingFound>No place matches</NothingFound>}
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
        <Button class="quiet" onClick={() => search.type("")}>
          {back}
        </Button>
      </div>
    </section>
  );
}
