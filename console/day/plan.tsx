import { type Itinerary, type ItineraryRequest, lasting } from "../api.ts";
import { Button, Notice, Status } from "../controls.tsx";
import { CopyAsCurl } from "../copy.tsx";
import { NothingFound } from "../drawers/filters.tsx";
import {
  capitalised,
  clockOf,
  formatDay,
  formatDistance,
  formatMinutes,
  nameOf,
  splitName,
} from "../format.ts";
import { PlaceList, PlaceRow, Rank } from "../places/list.tsx";
import { Sort } from "../places/sort.tsx";
import { unknownsIn } from "../request-fields.ts";
import { type Asked, isBusy, useTask } from "../requests.ts";
import { useSession } from "../session.tsx";

export function Plan({ asked, request }: { asked: Asked<Itinerary>; request: ItineraryRequest }) {
  const plan = asked.answer;
  return (
    <section class="panel" aria-label="Your day">
      <div class="panel-head">
        <h2>{plan ? formatDay(plan.start.leave) : "Your day"}</h2>
        <p class="hint">{plan && totalsOf(plan)} Click the map to start elsewhere.</p>
        <Wishes />
      </div>
      <div class="messages">
        <Status of={asked} waiting={!plan && "Planning…"} />
        {plan?.leftOut.map((place) => (
          <Notice key={place.placeId}>
            {nameOf(place)} is left out. {place.reason}
          </Notice>
        ))}
        {plan && unknownsIn(request, plan).map((caveat) => <Notice key={caveat}>{caveat}</Notice>)}
        {plan?.stops.length === 0 && <NothingFound>No stop fits</NothingFound>}
      </div>
      <div class="scrolls">{plan && <Timeline plan={plan} isBusy={isBusy(asked)} />}</div>
      {plan && plan.stops.length > 0 && <Downloads request={request} />}
    </section>
  );
}

function totalsOf({ stops, end }: Itinerary): string {
  const meters = stops.reduce((sum, stop) => sum + stop.travelMeters, end?.travelMeters ?? 0);
  return `${stops.length} ${stops.length === 1 ? "stop" : "stops"}, about ${formatDistance(meters)}.`;
}

/** The places that the reader has asked for or skipped. Pressing one takes the wish back. */
function Wishes() {
  const { taste, changeTaste } = useSession();
  const lists = [
    { list: "included", look: "more", undo: "Don't insist on" },
    { list: "skipped", look: "less", undo: "Allow" },
  ] as const;
  return (
    <div class="chips">
      {lists.map(({ list, look, undo }) =>
        taste[list].map((place) => (
          <Button
            key={place.placeId}
            class={look}
            title={`${undo} ${nameOf(place)}`}
            aria-label={`${undo} ${nameOf(place)}`}
            onClick={() => changeTaste({ [list]: taste[list].filter((other) => other !== place) })}
          >
            {splitName(place).short}
          </Button>
        )),
      )}
    </div>
  );
}

const minutesBetween = (from: string, until: string) => (Date.parse(until) - Date.parse(from)) / 60_000;
const LEAST_FREE_MINUTES = 10;

function legTo(next: NonNullable<Itinerary["end"]>, leave: string): string {
  const free = minutesBetween(leave, next.arrive) - next.travelMinutes;
  const travel =
    next.travelMeters < 10
      ? "Right here"
      : `${formatMinutes(next.travelMinutes)}${next.travel === "transit" ? " by public transport" : ""} · ${formatDistance(next.travelMeters)}`;
  return free >= LEAST_FREE_MINUTES ? `${travel} · ${formatMinutes(free)} free` : travel;
}

const Time = ({ of }: { of: string }) => <time dateTime={of}>{clockOf(of)}</time>;

function Timeline({
  plan: { start, stops, end, notes, model },
  isBusy,
}: {
  plan: Itinerary;
  isBusy: boolean;
}) {
  const { taste, changeTaste } = useSession();
  const legAfter = (index: number, leave: string) => {
    const next = stops.at(index + 1) ?? end;
    return next && <p class="hint leg">{legTo(next, leave)}</p>;
  };

  function skip(stop: Itinerary["stops"][number]): void {
    const included = taste.included.filter(({ placeId }) => placeId !== stop.placeId);
    changeTaste({ included, skipped: [...taste.skipped, lasting(stop)] });
  }

  const terminal = (time: string, name: string, leg?: preact.ComponentChild) => (
    <div class="place">
      <Time of={time} />
      <span class="rank plain" />
      <div class="place-body">
        <strong>{name}</strong>
        {leg}
      </div>
    </div>
  );

  return (
    <div class="timeline">
      {terminal(start.leave, "Start", legAfter(-1, start.leave))}
      <PlaceList label="Stops" isBusy={isBusy}>
        {stops.map((stop, index) => (
          <PlaceRow
            key={stop.placeId}
            place={stop}
            lead={
              <>
                <Time of={stop.arrive} />
                <Rank>{index + 1}</Rank>
              </>
            }
            action={
              <Button
                class="icon close"
                title="Skip"
                aria-label={`Skip ${nameOf(stop)}`}
                onClick={() => skip(stop)}
              />
            }
          >
            <p class="hint facts">
              {stop.meal && <span class="meal">{capitalised(stop.meal)}</span>}
              <Sort place={stop} />
              <span>until {clockOf(stop.leave)}</span>
              {stop.hoursAssumed && <span>hours assumed</span>}
            </p>
            {legAfter(index, stop.leave)}
          </PlaceRow>
        ))}
      </PlaceList>
      {end && terminal(end.arrive, "Back at the start")}
      <p class="hint notes">
        {notes.join(" ")} Planned by model <code>{model}</code>.
      </p>
    </div>
  );
}

const FORMATS = { ics: "Calendar", gpx: "GPX", geojson: "GeoJSON" };

function Downloads({ request }: { request: ItineraryRequest }) {
  const { client } = useSession();
  const task = useTask();

  function download(format: keyof typeof FORMATS): void {
    task.run(
      () => client.planItineraryAs(format, request),
      (text) => {
        const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
        Object.assign(document.createElement("a"), {
          href,
          download: `day-${request.from.slice(0, 10)}.${format}`,
        }).click();
        setTimeout(() => URL.revokeObjectURL(href), 60_000);
      },
    );
  }

  return (
    <div class="panel-foot">
      <Status of={task} />
      <div class="fields">
        {Object.entries(FORMATS).map(([format, label]) => (
          <Button
            key={format}
            title={`Download a .${format} file`}
            onClick={() => download(format as keyof typeof FORMATS)}
          >
            {label}
          </Button>
        ))}
      </div>
      <CopyAsCurl path="/v1/itineraries" bodies={[request]} />
    </div>
  );
}
