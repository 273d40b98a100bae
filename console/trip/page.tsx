import type { Point, Trip } from "../api.ts";
import { Button, Checkbox, Notice, Select, TypedField } from "../controls.tsx";
import { SearchBox, SearchResults, useSearch } from "../explore/search.tsx";
import { HereHandle, LocateMe } from "../map/here.tsx";
import { Line } from "../map/layers.tsx";
import { type Mark, numbered } from "../map/pins.tsx";
import { TripButton } from "../places/summary.tsx";
import { useSession } from "../session.tsx";
import { Workspace } from "../workspace.tsx";
import { Plan } from "./plan.tsx";
import { colourOf, MAX_DAYS, PACES, spanOf, TRAVEL, usePlanning } from "./planning.ts";

export function TripPage() {
  const { question, centre } = useSession();
  const start = question.start ?? centre;
  if (start) return <PlannedTrip start={start} />;
  return (
    <div class="welcome">
      <Notice>These places have no coordinates, so no trip can be planned.</Notice>
    </div>
  );
}

/** Along the streets where a router gave them, and otherwise straight. */
const lineOf = ({ start, stops, end }: Trip["days"][number]): Point[] => [
  start,
  ...[...stops, ...(end ? [end] : [])].flatMap((leg) => [
    ...(leg.path ?? []).map(([lon, lat]) => ({ lat, lon })),
    leg,
  ]),
];

function PlannedTrip({ start }: { start: Point }) {
  const session = useSession();
  const { ask, centre } = session;
  const planning = usePlanning(start);
  const search = useSearch({});
  const days = planning.trip?.days ?? [];
  const stops = days.flatMap((day) => day.stops);
  const marks = days.flatMap((day, index): Mark[] =>
    numbered(day.stops, "side-a", (rank) => `day ${index + 1}, stop ${rank}`).map((mark) => ({
      ...mark,
      colour: colourOf(index),
    })),
  );
  const moveStart = (point: Point | null) => ask({ start: point }, "push");
  const isAway = centre && (centre.lat !== start.lat || centre.lon !== start.lon);

  return (
    <Workspace
      class="trip"
      drawers={["Who", "Taste", "Saved", "Filters"]}
      controls={
        <>
          <SearchBox search={search} placeholder="Search for a stop to add" />
          <SpanFields />
        </>
      }
      listed={[...stops, ...search.places]}
      map={{
        marks: [...marks, ...numbered(search.places, "side-found", (rank) => `match ${rank}`)],
        subject: { places: [start, ...stops, ...search.places], isWhole: true },
        onClick: moveStart,
        tools: () => (
          <>
            {isAway && <Button onClick={() => moveStart(null)}>Start from the centre</Button>}
            <LocateMe onFound={moveStart} />
          </>
        ),
        children: (
          <>
            {days.map((day, index) => (
              <Line key={day.start.leave} through={lineOf(day)} look="route" colour={colourOf(index)} />
            ))}
            <HereHandle name="The start" at={start} onMove={moveStart} />
          </>
        ),
      }}
    >
      {search.text ? (
        <SearchResults search={search} back="Back to the trip">
          {(place) => <TripButton place={place} onAdded={search.leave} />}
        </SearchResults>
      ) : (
        <Plan planning={planning} />
      )}
    </Workspace>
  );
}

const DAY_COUNTS = Array.from({ length: MAX_DAYS }, (_, index) => index + 1);
const namesIn = <Name extends string>(choices: Record<Name, string>) => Object.keys(choices) as Name[];

function SpanFields() {
  const session = useSession();
  const { question, ask } = session;
  const span = spanOf(session);
  const typed = (name: "date" | "from" | "until") => ({
    value: span[name],
    onChange: (value: string) => ask({ [name]: value }),
  });
  return (
    <div class="span">
      <TypedField label="Date" type="date" {...typed("date")} />
      <Select
        label="Days"
        values={DAY_COUNTS}
        value={span.days}
        onChange={(days) =>
          ask({ days: String(days), fill: question.edited && days > span.days ? "yes" : "" })
        }
      />
      <TypedField label="From" type="time" {...typed("from")} />
      <TypedField label="Until" type="time" {...typed("until")} />
      <Select
        label="Travel"
        values={namesIn(TRAVEL)}
        value={span.travel}
        describe={(travel) => TRAVEL[travel]}
        onChange={(travel) => ask({ travel })}
      />
      <Select
        label="Pace"
        values={namesIn(PACES)}
        value={span.pace}
        describe={(pace) => PACES[pace]}
        onChange={(pace) => ask({ pace })}
      />
      <Checkbox checked={question.end !== ""} onChange={(isOn) => ask({ end: isOn ? "start" : "" })}>
        End at the start
      </Checkbox>
    </div>
  );
}
