import type { TargetedKeyboardEvent } from "preact";
import type { Place } from "../api.ts";
import { Button } from "../controls.tsx";
import { nameOf } from "../format.ts";
import { useSession } from "../session.tsx";

const MEANINGS = ["Hate it", "Dislike it", "Neutral", "Like it", "Love it"];

/**
 * One tab stop. Arrows only move between the stars, where radio buttons would rate at each step and so
 * take a recommendation out of its list.
 */
export function Stars({ place }: { place: Place }) {
  const { taste, rate, user } = useSession();
  const stored = user.record?.ratings ?? {};
  const rating =
    taste.ratings.find((rated) => rated.place.placeId === place.placeId)?.rating ??
    (Object.hasOwn(stored, place.placeId) ? Math.round(stored[place.placeId]) : undefined);

  function onKeyDown(event: TargetedKeyboardEvent<HTMLButtonElement>): void {
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    const { previousElementSibling, nextElementSibling } = event.currentTarget;
    if (event.key === "ArrowLeft") (previousElementSibling as HTMLElement | null)?.focus();
    else if (event.key === "ArrowRight") (nextElementSibling as HTMLElement | null)?.focus();
    else if (/^[1-5]$/.test(event.key)) rate(place, Number(event.key));
    else return;
    event.preventDefault();
  }

  return (
    <fieldset class="stars" aria-label={`Rate ${nameOf(place)}`}>
      {MEANINGS.map((meaning, index) => {
        const value = index + 1;
        return (
          <Button
            key={meaning}
            class={value <= (rating ?? 0) ? "star filled" : "star"}
            title={meaning}
            aria-label={`${value} of 5`}
            aria-pressed={value === rating}
            tabIndex={value === (rating ?? MEANINGS.length) ? 0 : -1}
            onClick={() => rate(place, value === rating ? null : value)}
            onKeyDown={onKeyDown}
          />
        );
      })}
    </fieldset>
  );
}
