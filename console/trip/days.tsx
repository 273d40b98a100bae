/** Each day as a timeline. Its rows are the address's stops, so a move shows at once, before it has been timed. */
import { useRef, useState } from "preact/hooks";
import type { PlannedStop } from "../address.ts";
import type { Trip } from "../api.ts";
import { Button, Field, type Parent, Select } from "../controls.tsx";
import { capitalised, clockOf, formatDay, formatDistance, formatMinutes, nameOf } from "../format.ts";
import { onlyId } from "../own-places.ts";
import { textOf } from "../places/details.tsx";
import { PlaceList, PlaceRow, Rank } from "../places/list.tsx";
import { Sort } from "../places/sort.tsx";
import { useSession } from "../session.tsx";
import { Grip, useRefocus } from "./grip.tsx";
import { colourOf, editsOf, positionOf, spanOf } from "./planning.ts";

type Day = Trip["days"][number];

const LEAST_FREE_MINUTES = 10;
const MAX_VISIT_MINUTES = 720;
const WAYS = { walk: "on foot", transit: "by public transport", bike: "by bike", drive: "by car" };

/** The way to the day's next stop, or to its end. */
function Leg({ day, from }: { day: Day; from: number }) {
  const next = day.stops.at(from + 1) ?? day.end;
  if (!next) return null;
  const { leave } = day.stops[from] ?? day.start;
  const free = (Date.parse(next.arrive) - Date.parse(leave)) / 60_000 - next.travelMinutes;
  return (
    <p class="hint leg">
      {next.travelMeters < 10
        ? "Right here"
        : `${formatMinutes(next.travelMinutes)} ${WAYS[next.travel]} · ${formatDistance(next.travelMeters)}`}
      {free >= LEAST_FREE_MINUTES && ` · ${formatMinutes(free)} free`}
    </p>
  );
}

const Time = ({ of = "" }: { of?: string }) => <time dateTime={of}>{clockOf(of)}</time>;

const Terminal = ({ time, name, children }: Parent & { time: string; name: string }) => (
  <div class="place">
    <Time of={time} />
    <span class="rank plain" />
    <div class="place-body">
      <strong>{name}</strong>
      {children}
    </div>
  </div>
);

/** The notes that every day has, which are said once. */
export const commonNotes = ({ days }: Trip): string[] =>
  days[0].notes.filter((note) => days.every(({ notes }) => notes.includes(note)));

export function Days({ trip, isBusy }: { trip: Trip; isBusy: boolean }) {
  const { plan } = useSession().question;
  const common = commonNotes(trip);
  useRefocus();
  return trip.days.map((day, index) => (
    <section
      key={index}
      class="timeline"
      aria-label={`Day ${index + 1}`}
      data-day={index}
      style={{ "--day": colourOf(index) }}
    >
      <h3>
        {formatDay(day.start.leave)} <span class="hint">{formatDistance(day.walkMeters)} on foot</span>
      </h3>
      <Terminal time={day.start.leave} name="Start">
        <Leg day={day} from={-1} />
      </Terminal>
      <PlaceList label={`Stops of day ${index + 1}`} isBusy={isBusy}>
        {plan
          .filter((planned) => planned.day === index)
          .map((planned) => (
            <StopRow key={planned.placeId} planned={planned} trip={trip} />
          ))}
      </PlaceList>
      {day.end && <Terminal time={day.end.arrive} name="Back at the start" />}
      <p class="hint notes">{day.notes.filter((note) => !common.includes(note)).join(" ")}</p>
    </section>
  ));
}

function StopRow({ planned, trip }: { planned: PlannedStop; trip: Trip }) {
  const edits = editsOf(useSession());
  const [isEditing, setEditing] = useState(false);
  const opener = useRef<HTMLSpanElement>(null);
  const isIt = ({ placeId }: { placeId: string }) => placeId === planned.placeId;
  const day = trip.days.find(({ stops }) => stops.some(isIt));
  const index = day?.stops.findIndex(isIt) ?? -1;
  const stop = day?.stops[index];
  const leftOut = trip.days.flatMap((each) => each.leftOut).find(isIt);
  if (!stop && !leftOut) return null;
  const place = stop ?? { ...onlyId(planned.placeId), name: leftOut?.name ?? null };

  function closeForm(): void {
    setEditing(false);
    opener.current?.querySelector("button")?.focus();
  }

  return (
    <PlaceRow
      place={place}
      lead={
        <>
          <Time of={stop?.arrive} />
          <Rank side={stop ? "a" : "found"}>{stop ? index + 1 : "!"}</Rank>
        </>
      }
      action={
        <>
          <Grip stop={planned} name={nameOf(place)} days={trip.days.length} />
          <Button
            class="icon close"
            title="Remove"
            aria-label={`Remove ${nameOf(place)}`}
            onClick={() => edits.remove(planned.placeId)}
          />
        </>
      }
    >
      <p class="hint facts">
        {stop?.meal && <span class="meal">{capitalised(stop.meal)}</span>}
        {planned.at && <span class="meal">Booked</span>}
        {stop ? <Sort place={stop} /> : <span class="left-out">Left out. {leftOut?.reason}</span>}
        {stop?.hoursAssumed && <span>hours assumed</span>}
        <span ref={opener} class={stop ? "" : "on-screen"}>
          <Button
            class="link"
            title="Set a booking or a length"
            aria-expanded={isEditing}
            onClick={() => setEditing(!isEditing)}
          >
            {stop ? `until ${clockOf(stop.leave)}` : "Change"}
          </Button>
        </span>
      </p>
      <p class="hint on-paper">{textOf(place.attributes?.address)}</p>
      {isEditing && <StopForm planned={planned} trip={trip} onSet={closeForm} />}
      {day && <Leg day={day} from={index} />}
    </PlaceRow>
  );
}

function StopForm({ planned, trip, onSet }: { planned: PlannedStop; trip: Trip; onSet(): void }) {
  const session = useSession();
  const [day, setDay] = useState(planned.day);

  /** A new booking takes its place among the day's stops by its time. Otherwise a stop stays, or ends its new day. */
  function positionFor(at: string | undefined): number {
    const others = session.question.plan.filter((each) => each.day === day && each !== planned);
    if (!at || (at === planned.at && day === planned.day))
      return day === planned.day ? positionOf(planned, session) : others.length;
    const { stops } = trip.days[day];
    const sinceStart = (clock: string) => `${Number(clock < spanOf(session).from)} ${clock}`;
    const earlier = stops.filter(({ leave }) => sinceStart(clockOf(leave)) <= sinceStart(at));
    return 1 + others.findLastIndex(({ placeId }) => earlier.some((stop) => stop.placeId === placeId));
  }

  function submit(event: SubmitEvent & { currentTarget: HTMLFormElement }): void {
    event.preventDefault();
    const form = new FormData(event.currentTarget);
    const at = String(form.get("at")) || undefined;
    editsOf(session).move(
      { ...planned, at, minutes: Number(form.get("minutes")) || undefined },
      day,
      positionFor(at),
    );
    onSet();
  }

  return (
    <form class="fields stop-fields" onSubmit={submit}>
      <Field label="Booked for">
        <input name="at" type="time" defaultValue={planned.at} />
      </Field>
      <Field label="Minutes">
        <input name="minutes" type="number" min={1} max={MAX_VISIT_MINUTES} defaultValue={planned.minutes} />
      </Field>
      {trip.days.length > 1 && (
        <Select
          label="On day"
          values={trip.days.map((_, index) => index)}
          value={day}
          describe={(index) => String(index + 1)}
          onChange={(index) => setDay(index)}
        />
      )}
      <button type="submit" class="set">
        Set
      </button>
    </form>
  );
}
