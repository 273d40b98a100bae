import { useState } from "preact/hooks";
import type { AnswerOf } from "../../client/index.ts";
import type { Client } from "../api.ts";
import { Select, Status, Table } from "../controls.tsx";
import { daysAfter, formatCount, formatDay, formatShare, nameOf } from "../format.ts";
import { useAnswer } from "../requests.ts";
import { BarChart, Counts } from "./charts.tsx";

const PERIODS = [7, 30, 90];
const PLACES = 5;
const POSITIONS = 20;

export const ScenarioSelect = (props: {
  scenarios: string[];
  value: string;
  onChange(value: string): void;
}) => (
  <Select
    label="Scenario"
    values={["", ...props.scenarios]}
    value={props.value}
    describe={(name) => name || "All"}
    onChange={props.onChange}
  />
);

export function Usage({ client, scenarios }: { client: Client; scenarios: string[] }) {
  const [days, setDays] = useState(30);
  const [scenario, setScenario] = useState("");
  const from = daysAfter(new Date().toJSON().slice(0, 10), 1 - days);
  const asked = useAnswer(
    () => client.getUsage({ from, scenario: scenario || undefined, limit: PLACES }),
    [from, scenario],
  );
  const usage = asked.answer;
  return (
    <section class="card" aria-label="Usage">
      <div class="heading">
        <h2>Usage</h2>
        <div class="inline">
          <Select
            label="Period"
            values={PERIODS}
            value={days}
            describe={(count) => `Last ${count} days`}
            onChange={(count) => setDays(count)}
          />
          <ScenarioSelect scenarios={scenarios} value={scenario} onChange={setScenario} />
        </div>
      </div>
      <Status of={asked} waiting={!usage && "Loading usage…"} />
      {usage && usage.totals.answers > 0 && <Figures {...usage} />}
      <p class="hint">
        {usage?.totals.answers === 0 && "Nothing has been counted in this time. "}
        The counts come from what your app sends to <code>POST /v1/feedback</code>. This console sends none,
        so your own clicks here don't count.
      </p>
    </section>
  );
}

function Figures({ from, until, totals, days, positions, places }: AnswerOf<"getUsage">) {
  const byDay = [];
  for (let day = from; day <= until; day = daysAfter(day, 1)) {
    const { answers = 0, clicked = 0, saved = 0 } = days.find((each) => each.day === day) ?? {};
    byDay.push({
      label: formatDay(day, { day: "numeric", month: "short" }),
      values: [answers, clicked, saved],
    });
  }
  const last = Math.min(POSITIONS, Math.max(0, ...positions.map(({ position }) => position)));
  const byPosition = Array.from({ length: last }, (_, index) => {
    const { shown = 0, clicked = 0 } = positions.find(({ position }) => position === index + 1) ?? {};
    return { label: String(index + 1), values: [clicked / (shown || 1)] };
  });
  return (
    <>
      <Counts of={totals} />
      <div class="overview">
        <BarChart title="By day, in UTC" series={["answers", "clicked", "saved"]} bars={byDay} />
        <BarChart
          title="Share clicked, by position in the list"
          series={["clicked"]}
          bars={byPosition}
          format={formatShare}
        />
      </div>
      <Table
        label="Most clicked"
        rows={places}
        columns={[
          ["Most clicked", nameOf],
          ["Shown", ({ shown }) => formatCount(shown)],
          ["Clicked", ({ clicked }) => formatCount(clicked)],
          ["Saved", ({ saved }) => formatCount(saved)],
        ]}
      />
    </>
  );
}
