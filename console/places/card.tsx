import { useLayoutEffect, useRef } from "preact/hooks";
import { isAboutNow } from "../address.ts";
import { lasting, type Place, type Recommendation } from "../api.ts";
import { Button, Status } from "../controls.tsx";
import { nameOf, splitName } from "../format.ts";
import { useAnswer } from "../requests.ts";
import { useSession } from "../session.tsx";
import { pointing, useAttention } from "./attention.ts";
import { useCurrent } from "./current.ts";
import { Details } from "./details.tsx";
import { PlaceName } from "./list.tsx";
import { Stars } from "./stars.tsx";
import { DismissButton, Facts, Reasons, SaveButton, TripButton } from "./summary.tsx";

const SIMILAR_PLACES = 4;

export function OpenCard({ listed }: { listed: (Place | Recommendation)[] }) {
  const { opened } = useAttention();
  const row = listed.find(({ placeId }) => placeId === opened?.placeId);
  return opened && <Card key={opened.placeId} opened={opened} row={row} />;
}

function Card({ opened, row }: { opened: Place; row?: Place | Recommendation }) {
  const { client, question } = useSession();
  const attention = useAttention();
  const root = useRef<HTMLElement>(null);
  // A rated or saved place is kept without its details, and its hours have moved on.
  const current = useCurrent([lasting(opened)]);
  // The row has the last word, so that the two agree. Without one, "open" is known only for now.
  const place = { ...current.places[0], ...(!isAboutNow(question) && { open: null }), ...row };
  const similar = useAnswer(() => client.similarPlaces(place.placeId, { limit: SIMILAR_PLACES }), []);
  const alike = similar.answer?.items.filter(({ source }) => source !== "popular") ?? [];

  useLayoutEffect(() => {
    const opener = document.activeElement;
    const card = root.current;
    card?.focus({ preventScroll: true });
    return () => {
      const hasFocus = card?.contains(document.activeElement);
      if (hasFocus && opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    };
  }, []);

  return (
    <section
      ref={root}
      class="card place-card"
      role="dialog"
      aria-label={nameOf(place)}
      tabIndex={-1}
      onKeyDown={({ key }) => key === "Escape" && attention.open(null)}
    >
      <div class="place-head">
        <h2>
          <PlaceName place={place} />
        </h2>
        <SaveButton place={place} />
        <Button class="icon close" aria-label="Close" onClick={() => attention.open(null)} />
      </div>
      <Facts place={place} />
      {row && "because" in row && <Reasons item={row} />}
      <Stars place={place} />
      <div class="fields">
        <TripButton place={place} />
        <DismissButton place={place} />
      </div>
      <Status of={current.progress} />
      <Details place={place} />
      {alike.length > 0 && (
        <div class="chips">
          <h3>Similar places</h3>
          {alike.map((other) => (
            <Button key={other.placeId} {...pointing(attention, other)} onClick={() => attention.open(other)}>
              {splitName(other).short}
            </Button>
          ))}
        </div>
      )}
    </section>
  );
}
