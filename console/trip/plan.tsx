import { useState } from "preact/hooks";
import { hasStatus, type Trip } from "../api.ts";
import { Button, Failure, Notice, Status } from "../controls.tsx";
import { Copy, CopyAsCurl } from "../copy.tsx";
import { ClearFilters } from "../drawers/filters.tsx";
import { countOf, nameOf } from "../format.ts";
import { unknownsIn } from "../request-fields.ts";
import { isBusy, useTask } from "../requests.ts";
import { useSession } from "../session.tsx";
import { commonNotes, Days } from "./days.tsx";
import { editsOf, type Planning } from "./planning.ts";

export function Plan({ planning }: { planning: Planning }) {
  const session = useSession();
  const { trip, request } = planning;
  const edits = editsOf(session);
  const stops = trip?.days.flatMap((day) => day.stops) ?? [];
  return (
    <section class="panel" aria-label="Your trip">
      <div class="scrolls">
        <div class="panel-head">
          <div class="heading">
            <h2>Your trip</h2>
            {session.question.edited && (
              <span>
                <Button class="quiet" onClick={edits.fill}>
                  Fill the gaps
                </Button>
                <Button class="quiet" onClick={edits.startAgain}>
                  Plan afresh
                </Button>
              </span>
            )}
          </div>
          <p class="hint">
            {trip && `${countOf(stops.length, "stop")}. Times are local, in ${zonesOf(trip)}. `}
            <span class="on-screen">Click the map to start elsewhere.</span>
          </p>
        </div>
        <div class="messages">
          <Outcome planning={planning} />
          {trip?.leftOut.map((place) => (
            <Notice key={place.placeId}>
              {nameOf(place)} is left out. {place.reason}
              <Button onClick={() => edits.remove(place.placeId)}>Do without it</Button>
            </Notice>
          ))}
          {trip &&
            unknownsIn(session, { ...trip, unknownPlaces: [] }).map((text) => (
              <Notice key={text}>{text}</Notice>
            ))}
        </div>
        {trip && <Days trip={trip} isBusy={isBusy(planning)} />}
        {trip && (
          <p class="hint notes">
            {[...trip.notes, ...commonNotes(trip)].join(" ")}{" "}
            <span class="on-screen">
              Planned by model <code>{trip.model}</code>.
            </span>
          </p>
        )}
      </div>
      {trip && stops.length > 0 && (
        <div class="panel-foot">
          <Downloads planning={planning} trip={trip} />
          <Copy label="Copy link" text={location.href} advice="Whoever opens it needs a key to this city." />
          <CopyAsCurl path="/v1/trips" bodies={[request]} />
        </div>
      )}
    </section>
  );
}

const zonesOf = ({ days }: Trip): string =>
  [...new Set(days.map(({ timeZone }) => timeZone.replaceAll("_", " ")))].join(" and ");

/** The service's first sentence gives the cause. The rest tells a programmer which field to change. */
function Outcome({ planning }: { planning: Planning }) {
  const { state, error, trip } = planning;
  if (state !== "failed" || !hasStatus(error, 400) || !(error instanceof Error))
    return <Status of={planning} waiting={!trip && "Planning…"} />;
  return (
    <Failure>
      {error.message.replace(/(?<=\.) [A-Z].*/s, "")} Try another start, other hours or fewer filters.
      <ClearFilters />
    </Failure>
  );
}

const FORMATS = { ics: "Calendar", gpx: "GPX", geojson: "GeoJSON" };

const timesOf = ({ days }: Trip): string =>
  JSON.stringify(
    days.map(({ stops }) => stops.map(({ placeId, arrive, leave }) => [placeId, arrive, leave])),
  );

function save(name: string, text: string): void {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function Downloads({ planning, trip }: { planning: Planning; trip: Trip }) {
  const { client } = useSession();
  const { request } = planning;
  const task = useTask();
  const [hasChanged, setChanged] = useState(false);

  function download(format: keyof typeof FORMATS): void {
    task.run(
      () => Promise.all([client.planTripAs(format, request), client.planTrip(request)]),
      ([text, now]) => {
        // The stops are the same, but one may have closed, or have other hours, since the plan was shown.
        const isSame = timesOf(now) === timesOf(trip);
        setChanged(!isSame);
        if (isSame) save(`trip-${request.days[0].from.slice(0, 10)}.${format}`, text);
        else planning.refresh();
      },
    );
  }

  return (
    <>
      <Status of={task} />
      {hasChanged && (
        <Notice>The city's places have changed, and so has this plan. Check it, and download again.</Notice>
      )}
      <div class="fields">
        <Button onClick={() => print()}>Print</Button>
        {Object.entries(FORMATS).map(([format, label]) => (
          <Button
            key={format}
            title={`Download a .${format} file`}
            disabled={isBusy(planning)}
            onClick={() => download(format as keyof typeof FORMATS)}
          >
            {label}
          </Button>
        ))}
      </div>
    </>
  );
}
