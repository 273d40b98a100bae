import { useState } from "preact/hooks";
import type { Question } from "../address.ts";
import type { ItineraryRequest, Point } from "../api.ts";
import { Checkbox, Field, Notice, Select } from "../controls.tsx";
import { Drawer, type DrawerName, Toolbar } from "../drawers/toolbar.tsx";
import { HereHandle, LocateMe } from "../map/here.tsx";
import { Line } from "../map/layers.tsx";
import { CityMap } from "../map/map.tsx";
import { numbered } from "../map/pins.tsx";
import { AttentionContext, useAttentionOn } from "../places/attention.ts";
import { OpenCard } from "../places/card.tsx";
import { noveltyOf, profileOf, sharedFiltersOf } from "../request-fields.ts";
import { useAnswer } from "../requests.ts";
import { type Session, useSession } from "../session.tsx";
import { Plan } from "./plan.tsx";

const PAUSE_MS = 250;
const DAY_MS = 86_400_000;
const TRAVEL = { transit: "On foot and public transport", walk: "On foot", bike: "By bike", drive: "By car" };
type Travel = keyof typeof TRAVEL;

const dayAfter = (date: string) => new Date(Date.parse(date) + DAY_MS).toJSON()?.slice(0, 10);

/** What the reader has chosen. Unless they have, it is the next whole day on the city's clocks. */
function spanOf({ date, from, until, travel }: Question, timeZone: string | undefined) {
  // Swedish writes dates as ISO 8601 does.
  const [today, now] = new Date().toLocaleString("sv", { timeZone }).split(" ");
  const begins = from || "10:00";
  return {
    date: date || (now < begins ? today : dayAfter(today)),
    from: begins,
    until: until || "21:00",
    travel: (travel || "transit") as Travel,
  };
}

function requestFor(session: Session, start: Point): ItineraryRequest {
  const { question, taste, timeZone } = session;
  const { date, from, until, travel } = spanOf(question, timeZone);
  const idsOf = (places: { placeId: string }[]) =>
    places.length > 0 ? places.map(({ placeId }) => placeId) : undefined;
  return {
    start,
    end: question.end ? start : undefined,
    from: `${date}T${from}`,
    until: `${until > from ? date : dayAfter(date)}T${until}`,
    travel,
    include: idsOf(taste.included),
    exclude: idsOf(taste.skipped),
    ...profileOf(session),
    novelty: noveltyOf(question),
    ...sharedFiltersOf(question),
  };
}

export function DayPage() {
  const { taste, centre } = useSession();
  const start = taste.here ?? centre;
  if (start) return <Day start={start} />;
  return (
    <div class="welcome">
      <Notice>These places have no coordinates, so no day can be planned.</Notice>
    </div>
  );
}

function Day({ start }: { start: Point }) {
  const session = useSession();
  const [drawer, setDrawer] = useState<DrawerName | null>(null);
  const request = requestFor(session, start);
  const asked = useAnswer(() => session.client.planItinerary(request), [request], PAUSE_MS);
  const plan = asked.answer;
  const stops = plan?.stops ?? [];
  const attention = useAttentionOn(stops);
  const route = plan ? [plan.start, ...stops, ...(plan.end ? [plan.end] : [])] : [start];

  return (
    <AttentionContext.Provider value={attention}>
      <div class="workspace">
        <Toolbar drawer={drawer} onDrawer={setDrawer} names={["Taste", "Saved", "Filters"]}>
          <SpanFields />
        </Toolbar>
        <Drawer name={drawer} onClose={() => setDrawer(null)} />
        <Plan asked={asked} request={request} />
        <OpenCard items={stops} />
        <CityMap
          marks={numbered(stops, "side-a", (rank) => `stop ${rank}`)}
          subject={{ places: route, isWhole: true }}
          onClick={(here) => session.changeTaste({ here })}
          tools={() => <LocateMe />}
        >
          <Line through={route} look="route" />
          <HereHandle name="The start" at={start} />
        </CityMap>
      </div>
    </AttentionContext.Provider>
  );
}

function SpanFields() {
  const { question, ask, timeZone } = useSession();
  const span = spanOf(question, timeZone);
  // A field is empty while it is half typed.
  const input = (name: "date" | "from" | "until") => ({
    defaultValue: span[name],
    onChange: ({ currentTarget: { value } }: { currentTarget: HTMLInputElement }) =>
      value && ask({ [name]: value }),
  });
  return (
    <>
      <Field label="Date">
        <input type="date" {...input("date")} />
      </Field>
      <Field label="From">
        <input type="time" {...input("from")} />
      </Field>
      <Field label="Until">
        <input type="time" {...input("until")} />
      </Field>
      <Select
        label="Travel"
        values={Object.keys(TRAVEL) as Travel[]}
        value={span.travel}
        describe={(travel) => TRAVEL[travel] ?? travel}
        onChange={(travel) => ask({ travel })}
      />
      <Checkbox checked={question.end !== ""} onChange={(isOn) => ask({ end: isOn ? "start" : "" })}>
        End at the start
      </Checkbox>
    </>
  );
}
