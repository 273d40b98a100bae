import type { Place, Point, Recommendation, Stop } from "../api.ts";
import { Button } from "../controls.tsx";
import {
  capitalised,
  clockOf,
  countOf,
  formatCount,
  formatDay,
  formatDistance,
  inWords,
  listOf,
  nameOf,
  splitName,
} from "../format.ts";
import { positionOf } from "../map/positions.ts";
import { useSession } from "../session.tsx";
import { editsOf } from "../trip/planning.ts";
import { textOf } from "./details.tsx";
import { Sort } from "./sort.tsx";

const COMPASS = ["north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"];

/** Tells one branch of a chain from another. */
export function whereabouts(place: Place, centre: Point | null): string {
  const address = textOf(place.attributes?.address);
  const position = positionOf(place);
  if (address || !position || !centre) return address || (position ? "" : place.placeId);
  const meters = position.distanceTo([centre.lat, centre.lon]);
  if (meters < 50) return "In the centre";
  const east = (position.lng - centre.lon) * Math.cos((centre.lat * Math.PI) / 180);
  const eighths = Math.round((Math.atan2(east, position.lat - centre.lat) * 4) / Math.PI);
  return `${formatDistance(meters)} ${COMPASS.at(eighths)} of the centre`;
}

const SOON_MS = 20 * 3_600_000;

function Opening({ open, nextChange }: Place) {
  const chosen = useSession().question.open;
  // A chosen time is on the place's clocks, as the first 16 characters of `nextChange` are.
  const isSoon =
    nextChange &&
    (Date.parse(nextChange.slice(0, 16)) - Date.parse(chosen) || Date.parse(nextChange) - Date.now()) <=
      SOON_MS;
  const day = nextChange && !isSoon ? `${formatDay(nextChange, { weekday: "short" })} ` : "";
  return (
    <span>
      {open ? <span class="is-open">Open</span> : "Closed"}
      {nextChange && ` until ${day}${clockOf(nextChange)}`}
    </span>
  );
}

/** The source's own rating, on the source's scale, and its count of likes or reviews. */
function Opinion({ rating, likes }: Place) {
  const count = likes ? formatCount(likes) : "";
  if (typeof rating !== "number") return count ? <span>{countOf(likes ?? 0, "like")}</span> : null;
  return (
    <span>
      Rated <strong>{formatCount(rating)}</strong>
      {count && ` (${count})`}
    </span>
  );
}

const GONE = { closed: "Closed for good", deleted: "No longer in this city" };

export const Gone = ({ place: { gone } }: { place: Place }) => gone && <span class="gone">{GONE[gone]}</span>;

/** What sort of place it is, how far, and whether it is open or when a trip visits it, in a line. */
export function Facts({ place }: { place: Place | Stop }) {
  const { here } = useSession().taste;
  // An answer's distances are from a circle's centre, where one is drawn.
  const meters = here ? positionOf(place)?.distanceTo([here.lat, here.lon]) : place.distanceMeters;
  return (
    <p class="hint facts">
      <Sort place={place} />
      <Gone place={place} />
      <Opinion {...place} />
      {"arrive" in place ? (
        <span>
          Your visit: {formatDay(place.arrive, { weekday: "short" })} {clockOf(place.arrive)}–
          {clockOf(place.leave)}
        </span>
      ) : (
        <>
          {typeof meters === "number" && <span>{formatDistance(meters)}</span>}
          {typeof place.open === "boolean" && !place.gone && <Opening {...place} />}
        </>
      )}
    </p>
  );
}

export function SaveButton({ place }: { place: Place }) {
  const { bookmarks } = useSession();
  return (
    <Button
      class="save icon"
      title="Save"
      aria-label={`Save ${nameOf(place)}`}
      aria-pressed={bookmarks.has(place)}
      aria-busy={bookmarks.isWriting(place)}
      onClick={() => bookmarks.toggle(place)}
    />
  );
}

/** "Not interested": the place leaves the lists and the trip, and the taste stays as it is. */
export function DismissButton({ place, isIcon = false }: { place: Place; isIcon?: boolean }) {
  const session = useSession();
  const { dismissals } = session;
  const edits = editsOf(session);

  function toggle(): void {
    if (!dismissals.has(place) && edits.has(place.placeId)) edits.remove(place.placeId);
    dismissals.toggle(place);
  }
  return (
    <Button
      class={isIcon ? "dismiss icon" : "toggle"}
      title={isIcon ? "Not interested" : undefined}
      aria-label={`Not interested in ${nameOf(place)}`}
      aria-pressed={dismissals.has(place)}
      onClick={toggle}
    >
      {!isIcon && "Not interested"}
    </Button>
  );
}

export function TripButton({ place, onAdded }: { place: Place; onAdded?(): void }) {
  const edits = editsOf(useSession());
  const isIn = edits.has(place.placeId);
  if (place.lat === null || place.gone) return null;

  function toggle(): void {
    (isIn ? edits.remove : edits.add)(place.placeId);
    if (!isIn) onAdded?.();
  }
  return (
    <Button class="toggle" aria-pressed={isIn} onClick={toggle}>
      {isIn ? "In my trip" : "Add to my trip"}
    </Button>
  );
}

/** Why a place is in the answer. Where it has a reason in words, at most `places` places are named too. */
export function Reasons({ item, places }: { item: Recommendation; places?: number }) {
  const suited = item.suits?.map((position) => (position === 0 ? "you" : `companion ${position}`)) ?? [];
  return (
    <p class="reasons">
      {suited.length > 0 && `Suits ${listOf(suited).join("")}. `}
      {(suited.length === 0 || item.because.length > 0) && sentence(item, places)}
      {item.boosted && " Promoted."}
    </p>
  );
}

function sentence({ because, source, score, suits }: Recommendation, places?: number) {
  if (because.length > 0) {
    // An answer's reasons all push one way: up for the best places, down for the worst.
    const opening = because[0].contribution > 0 ? "Because of " : "Held back by ";
    const names = because.flatMap(({ placeId, name }) =>
      placeId === null ? [] : <bdi key={placeId}>{splitName({ placeId, name }).short}</bdi>,
    );
    // The distance itself stands among the facts.
    const texts = because.flatMap(({ text, meters }) =>
      text
        ? `${meters === undefined ? capitalised(inWords(suits ? text.replace(/^you like/, "for those who like") : text)) : "Close by"}. `
        : [],
    );
    return names.length === 0
      ? texts
      : [...texts, opening, ...listOf(names.slice(0, texts.length > 0 ? places : undefined)), "."];
  }
  if (source === "popular" || score === null) return "A general pick, not based on your taste.";
  if (source === "neighbours") return "Predicted from people with a similar history.";
  if (source === "lists" && score === 0) return "No list ties it to what you like or dislike.";
  return "Suits your taste as a whole.";
}
