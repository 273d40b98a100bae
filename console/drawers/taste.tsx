import type { ComponentChildren } from "preact";
import type { Place } from "../api.ts";
import { Button, Field, Status } from "../controls.tsx";
import { nameOf } from "../format.ts";
import { LIST_ID, onlyId } from "../own-places.ts";
import { useCurrent } from "../places/current.ts";
import { PlaceList, PlaceRow } from "../places/list.tsx";
import { Stars } from "../places/stars.tsx";
import { Facts, Gone, SaveButton, TripButton } from "../places/summary.tsx";
import { noveltyOf, USUAL_NOVELTY } from "../request-fields.ts";
import { useSession } from "../session.tsx";
import { Interests } from "./interests.tsx";

interface KeptProps {
  label: string;
  places: Place[];
  children(place: Place): ComponentChildren;
}

/** A short row for each place, as it is now. */
function KeptPlaces({ label, places, children }: KeptProps) {
  const current = useCurrent(places);
  return (
    <>
      <Status of={current.progress} waiting={current.places.length < places.length && "Loading…"} />
      <PlaceList label={label} class="compact">
        {current.places.map((place) => (
          <PlaceRow key={place.placeId} place={place}>
            <Gone place={place} />
            {children(place)}
          </PlaceRow>
        ))}
      </PlaceList>
    </>
  );
}

export function TastePanel() {
  const { taste, rate, changeTaste, starters, user, dismissals } = useSession();
  const storedIds = Object.keys(user.record?.ratings ?? {});
  const unrated = starters.filter(
    ({ placeId }) =>
      !storedIds.includes(placeId) && !taste.ratings.some(({ place }) => place.placeId === placeId),
  );
  return (
    <>
      <Interests chosen={taste.interests} onChange={(interests) => changeTaste({ interests })}>
        <h3>Interests</h3>
        <p class="hint">Press once for more of it, and again for less.</p>
      </Interests>
      <Novelty />
      <div class="group">
        <div class="heading">
          <h3>Your ratings</h3>
          {taste.ratings.length > 0 && (
            <Button class="quiet" onClick={() => changeTaste({ ratings: [] })}>
              Forget all
            </Button>
          )}
        </div>
        {taste.ratings.length === 0 && (
          <p class="hint">None yet. 3 stars is neutral. They stay in this tab.</p>
        )}
        <KeptPlaces label="Your ratings" places={taste.ratings.map(({ place }) => place)}>
          {(place) => (
            <>
              <Stars place={place} />
              <Button
                class="icon close"
                aria-label={`Forget ${nameOf(place)}`}
                onClick={() => rate(place, null)}
              />
            </>
          )}
        </KeptPlaces>
      </div>
      {dismissals.places.length > 0 && (
        <div class="group">
          <h3>Not interested</h3>
          <KeptPlaces label="Not interested" places={dismissals.places}>
            {(place) => (
              <Button
                class="quiet"
                aria-label={`Allow ${nameOf(place)}`}
                onClick={() => dismissals.toggle(place)}
              >
                Allow
              </Button>
            )}
          </KeptPlaces>
        </div>
      )}
      {storedIds.length > 0 && (
        <div class="group">
          <h3>This user's stored ratings</h3>
          <p class="hint">Other stars that you give count in this tab, and change nothing that is stored.</p>
          <KeptPlaces label="Stored ratings" places={storedIds.map(onlyId)}>
            {(place) => <Stars place={place} />}
          </KeptPlaces>
        </div>
      )}
      <div class="group">
        {unrated.length > 0 && <h3>Been to any of these?</h3>}
        <PlaceList label="Places to rate">
          {unrated.map((place) => (
            <PlaceRow key={place.placeId} place={place}>
              <Facts place={place} />
              <Stars place={place} />
            </PlaceRow>
          ))}
        </PlaceList>
      </div>
    </>
  );
}

function Novelty() {
  const { question, ask } = useSession();
  return (
    <div>
      <Field label="Novelty">
        <input
          type="range"
          max={1}
          step={0.1}
          value={noveltyOf(question) ?? USUAL_NOVELTY}
          onInput={({ currentTarget: { value } }) =>
            ask({ novelty: Number(value) === USUAL_NOVELTY ? "" : value })
          }
        />
      </Field>
      <p class="heading hint">
        <span>Safe bets</span> <span>Discoveries</span>
      </p>
    </div>
  );
}

export function SavedPanel() {
  const { bookmarks, user } = useSession();
  const { places, progress } = useCurrent(bookmarks.places);
  const isLoading =
    places.length < bookmarks.places.length || (bookmarks.isStored && user.record === undefined);
  return (
    <>
      <p class="hint">
        {!isLoading && places.length === 0 && "Press a place's ribbon to save it. "}
        {bookmarks.isStored
          ? `The city keeps these, in the list “${LIST_ID}” of the user “${user.id}”.`
          : "Saved places stay in this browser."}
      </p>
      {isLoading && <p class="hint waiting">Loading…</p>}
      <Status of={progress} />
      <PlaceList label="Saved places">
        {places.map((place) => (
          <PlaceRow key={place.placeId} place={place} action={<SaveButton place={place} />}>
            <Facts place={place} />
            <TripButton place={place} />
          </PlaceRow>
        ))}
      </PlaceList>
    </>
  );
}
