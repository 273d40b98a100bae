import { useState } from "preact/hooks";
import type { AnswerOf } from "../../client/index.ts";
import type { Client, Model } from "../api.ts";
import { Button, Field, Select, Status } from "../controls.tsx";
import { capitalised, formatCount, formatShare, formatTime } from "../format.ts";
import { isBusy, useAnswer, useTask, useWhenChanged } from "../requests.ts";
import { ScenarioSelect } from "./usage.tsx";

type Experiment = AnswerOf<"getExperiment">;
type Challenger = Experiment["challenger"];

const USUAL: [label: string, challenger: Challenger][] = [
  ["More discoveries", { novelty: 0.8 }],
  ["More safe bets", { novelty: 0.2 }],
  ["The method lists", { method: "lists" }],
  ["The method popular", { method: "popular" }],
];

const VERDICTS: Record<Experiment["verdict"], string> = {
  undecided: "Undecided so far.",
  challenger: "The challenger is better.",
  current: "The challenger is worse.",
  "no difference": "They do equally well.",
};

const describe = ({ parameters, ...fields }: Challenger): string =>
  Object.entries({ ...fields, ...parameters })
    .map((entry) => entry.join(" "))
    .join(", ");

interface Props {
  client: Client;
  models: Model[];
  scenarios: string[];
  /** An adoption may change the model that serves. */
  onChange(): void;
}

export function Experiments({ client, models, scenarios, onChange }: Props) {
  const asked = useAnswer(() => client.listExperiments(), []);
  const action = useTask();
  const [form, setForm] = useState({ name: "", scenario: "", label: USUAL[0][0] });
  const earlier = models.filter(({ active }) => !active);
  const offered = new Map([
    ...USUAL,
    ...earlier.map(({ id }): [string, Challenger] => [`The model ${id}`, { model: id }]),
  ]);
  const rival = asked.answer?.items.find(
    ({ status, scenario }) => ["running", "paused"].includes(status) && (scenario ?? "") === form.scenario,
  );
  // "Try again" would repeat what the form said before.
  useWhenChanged(() => action.state === "failed" && action.cancel(), [form]);

  function act(write: () => Promise<unknown>): void {
    if (isBusy(action)) return;
    action.run(write, () => {
      asked.refresh();
      onChange();
    });
  }

  function start(event: Event): void {
    event.preventDefault();
    const { name, scenario, label } = form;
    const challenger = offered.get(label) ?? {};
    act(() =>
      client.startExperiment({ name: name.trim() || label, scenario: scenario || undefined, challenger }),
    );
  }

  function adopt({ id, name, verdict }: Experiment): void {
    if (confirm(`${VERDICTS[verdict]} Make “${name}” the default for everyone?`))
      act(() => client.adoptExperiment(id, { force: verdict === "current" }));
  }

  function stop({ id, name, status }: Experiment): void {
    if (
      confirm(
        status === "adopted" ? `Go back to the default from before “${name}”?` : `Stop “${name}” for good?`,
      )
    )
      act(() => client.stopExperiment(id));
  }

  return (
    <section class="card" aria-label="Experiments">
      <div class="heading">
        <h2>Experiments</h2>
        <Button class="quiet" onClick={asked.refresh}>
          Refresh
        </Button>
      </div>
      <p class="hint">
        While one runs, each answer mixes the challenger's places with the usual ones. A click or a save is a
        vote for the side that chose the place, or part of a vote where the two nearly agree about it.
      </p>
      <form class="fields" onSubmit={start}>
        <Select
          label="Challenger"
          values={[...offered.keys()]}
          value={form.label}
          onChange={(label) => setForm({ ...form, label })}
        />
        <ScenarioSelect
          scenarios={scenarios}
          value={form.scenario}
          onChange={(scenario) => setForm({ ...form, scenario })}
        />
        <Field label="Name">
          <input
            maxLength={200}
            placeholder={form.label}
            value={form.name}
            onInput={({ currentTarget }) => setForm({ ...form, name: currentTarget.value })}
          />
        </Field>
        <button type="submit" disabled={rival !== undefined}>
          Start
        </button>
      </form>
      {rival && <p class="hint">To start another in the same scenario, end “{rival.name}” first.</p>}
      <Status of={action} />
      <Status of={asked} />
      {asked.answer?.items.map((experiment) => (
        <article key={experiment.id} class="experiment" aria-label={experiment.name}>
          <Result {...experiment} />
          <div class="fields">
            {experiment.status === "running" && (
              <Button
                class={experiment.verdict === "challenger" ? "primary" : ""}
                onClick={() => adopt(experiment)}
              >
                Adopt
              </Button>
            )}
            {experiment.status !== "stopped" && (
              <Button onClick={() => stop(experiment)}>
                {experiment.status === "adopted" ? "Undo" : "Stop"}
              </Button>
            )}
          </div>
        </article>
      ))}
    </section>
  );
}

function Result({
  name,
  status,
  challenger,
  scenario,
  startedAt,
  verdict,
  wins,
  losses,
  interval,
}: Experiment) {
  const [low, high] = interval;
  return (
    <>
      <div>
        <h3>
          {name} <span class={status === "running" ? "tag serving" : "tag"}>{capitalised(status)}</span>
        </h3>
        <p class="hint">
          {capitalised(describe(challenger))}
          {scenario && `, in ${scenario}`}. Started {formatTime(startedAt)}.
          {status === "paused" &&
            (challenger.model
              ? " It gets no votes, since its model is gone or is the one that serves."
              : " It gets no votes, since this release lacks its parameters.")}
        </p>
      </div>
      <div>
        <p>
          <strong>{VERDICTS[verdict]}</strong> Votes: {formatCount(wins)} for it, {formatCount(losses)}{" "}
          against.
        </p>
        <div class="interval" aria-hidden="true">
          <i style={{ left: `${100 * low}%`, right: `${100 * (1 - high)}%` }} />
        </div>
        <p class="hint">
          Its true share of the votes is {formatShare(low)} to {formatShare(high)}, with 95% confidence. The
          line marks a tie.
        </p>
      </div>
    </>
  );
}
