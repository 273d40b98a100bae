import type { Point } from "../api.ts";
import { Button, Notice } from "../controls.tsx";
import { listOf, splitName } from "../format.ts";
import { onlyId } from "../own-places.ts";
import { useCurrent } from "../places/current.ts";
import { useAnswer } from "../requests.ts";
import { useSession } from "../session.tsx";
import { chipsOf, MOST_NAMED, type Names } from "./chip-words.ts";
import type { Wish } from "./recommendations.ts";
import { circlesIn, keyOf, type Part } from "./wish.ts";

function placeIdsIn({ field, name, value }: Part): string[] {
  if (field === "ratings") return [String(name)];
  return field === "candidates" || field === "exclude" ? (value as string[]).slice(0, MOST_NAMED) : [];
}

/** A wish's fields hold only ids and positions, so the city is asked for the names. */
function useNames(parts: Part[]): Names {
  const { client, taste } = useSession();
  const { places } = useCurrent(parts.flatMap(placeIdsIn).map(onlyId));
  const centres = circlesIn(parts).map(({ lat, lon }) => ({ lat, lon, radiusMeters: 1 }));
  const find = () => Promise.all(centres.map((near) => client.searchPlaces({ near, limit: 1 })));
  const landmarks = useAnswer(find, [centres]).answer?.flatMap(({ items }) => items) ?? [];
  const isAt = (point: Point) => (other: { lat: unknown; lon: unknown }) =>
    Math.hypot(point.lat - Number(other.lat), point.lon - Number(other.lon)) < 1e-5;
  return {
    kinds: CHOICES.kinds,
    ofPlace(id) {
      const place = places.find(({ placeId }) => placeId === id);
      return place && splitName(place).short;
    },
    ofPoint(point) {
      const landmark = landmarks.find(isAt(point));
      return taste.here && isAt(point)(taste.here) ? "you" : landmark && splitName(landmark).short;
    },
  };
}

/** What the city made of the wish. Pressing a chip drops that part of it. */
export function WishChips({ wish: { parts, ignored, notes } }: { wish: Wish }) {
  const { question, ask } = useSession();
  const chips = chipsOf(parts, useNames(parts));
  const drop = (some: Part[]) =>
    ask(
      chips.length > 1 ? { dropped: [...question.dropped, ...some.map(keyOf)] } : { q: "", dropped: [] },
      "push",
    );
  // A note that quotes a word has said why it wasn't used.
  const unexplained = ignored.filter((word) => !notes.some((note) => note.includes(`"${word}"`)));
  return (
    <div class="group wish">
      <fieldset class="chips" aria-label="Your wish">
        {chips.map((chip) => (
          <Button
            key={keyOf(chip.parts[0])}
            class="removable"
            aria-label={`Remove: ${chip.label}`}
            onClick={() => drop(chip.parts)}
          >
            {chip.label}
          </Button>
        ))}
      </fieldset>
      {unexplained.length > 0 && (
        <p class="hint">Not used: {listOf(unexplained.map((word) => `“${word}”`))}.</p>
      )}
      {notes.length > 0 && <Notice>{notes.join(" ")}</Notice>}
    </div>
  );
}
