import { type Client, checkHealth, type Model, type Rebuild } from "../api.ts";
import { Button, Failure, Notice, Status, Table } from "../controls.tsx";
import { formatBytes, formatCount, formatTime } from "../format.ts";
import { isBusy, useAnswer, usePolling, useTask, useWhenChanged } from "../requests.ts";
import { Experiments } from "./experiments.tsx";
import { Imports } from "./imports.tsx";
import { Keys } from "./keys.tsx";
import { formatMetric, Overview } from "./overview.tsx";
import { Usage } from "./usage.tsx";

const isUnderWay = ({ status }: Rebuild) => status === "queued" || status === "running";

async function look(client: Client) {
  // In this order, a rebuild is never shown as finished beside a list that lacks its model.
  const { items: rebuilds } = await client.listRebuilds();
  const { items: models, rolledBack } = await client.listModels();
  return { rebuilds, models, rolledBack, loadedId: (await checkHealth()).model };
}

/** The admin's page. It tells `onServing` which model serves. */
export function CityPage({ client, onServing }: { client: Client; onServing(modelId: string | null): void }) {
  const city = useAnswer(() => look(client), []);
  const { scenarios = [] } = useAnswer(() => client.listScenarios(), []).answer ?? {};
  const action = useTask();
  const { rebuilds = [], models = [], rolledBack, loadedId } = city.answer ?? {};
  const active = models.find((model) => model.active);
  usePolling(city, rebuilds.some(isUnderWay));
  useWhenChanged(() => loadedId !== undefined && onServing(loadedId), [loadedId, city.answer === undefined]);

  function activate({ id, builtAt }: Model): void {
    if (!confirm(`Serve the model built ${formatTime(builtAt)} to everyone who uses this city?`)) return;
    action.run(() => client.activateModel(id), city.refresh);
  }

  return (
    <div class="city-page">
      {active && <Overview model={active} />}
      <Imports client={client} onProgress={city.refresh} />
      <section class="card" aria-label="Models">
        <div class="heading">
          <h2>Models</h2>
          <Button onClick={() => isBusy(action) || action.run(() => client.startRebuild(), city.refresh)}>
            Rebuild now
          </Button>
        </div>
        <div class="messages" role="status">
          <Status of={action} />
          <Status of={city} waiting={!city.answer && "Loading models…"} />
          {city.answer && <LastRebuild rebuild={rebuilds.find(isUnderWay) ?? rebuilds.at(0)} />}
          {rolledBack && (
            <Notice>Rolled back. Newer models wait until you serve one, rebuild or import.</Notice>
          )}
          {active && active.id !== loadedId && (
            <Notice>
              The chosen model isn't loaded.{" "}
              {loadedId ? `Answers come from ${loadedId}.` : "The city can't answer."} If this lasts, roll
              back or rebuild; the log has the cause. <Button onClick={city.refresh}>Look again</Button>
            </Notice>
          )}
        </div>
        <ModelTable models={models} onActivate={activate} />
      </section>
      {active && <Usage client={client} scenarios={scenarios} />}
      {active && <Experiments {...{ client, models, scenarios }} onChange={city.refresh} />}
      <Keys client={client} />
    </div>
  );
}

function LastRebuild({ rebuild }: { rebuild: Rebuild | undefined }) {
  if (!rebuild) return <Notice>Nothing has been built yet.</Notice>;
  const { status, requestedAt, finishedAt, error, built, model } = rebuild;
  const subject = `The rebuild of ${formatTime(finishedAt ?? requestedAt)}`;
  if (status === "queued") return <Notice>A rebuild is queued…</Notice>;
  if (status === "running") return <Notice>Rebuilding…</Notice>;
  if (status === "failed") return <Failure>{`${subject} failed: ${error}`}</Failure>;
  if (model === null) return <Notice>{subject} found no places to build from.</Notice>;
  return <p class="hint">{`${subject} ${built ? "made a new model" : "found nothing new"}.`}</p>;
}

/** `models` are newest first. */
function ModelTable({ models, onActivate }: { models: Model[]; onActivate(model: Model): void }) {
  const activeIndex = models.findIndex(({ active }) => active);
  const state = (model: Model) =>
    model.active ? (
      <span class="tag serving">Serving</span>
    ) : (
      <Button onClick={() => onActivate(model)}>
        {models.indexOf(model) > activeIndex ? "Roll back to this" : "Serve this"}
      </Button>
    );
  return (
    <Table
      label="Models"
      rows={models}
      columns={[
        ["Model", ({ id }) => <code>{id}</code>],
        ["Built", ({ builtAt }) => formatTime(builtAt)],
        ["Took", ({ buildMs }) => `${(buildMs / 1000).toFixed(1)} s`],
        ["Size", ({ bytes }) => formatBytes(bytes)],
        ["Places", ({ counts }) => formatCount(counts.places)],
        ["Users", ({ counts }) => formatCount(counts.users)],
        ["Auto", ({ validation }) => formatMetric(validation?.blend)],
        ["Popularity", ({ validation }) => formatMetric(validation?.popularity)],
        ["State", state],
      ]}
    />
  );
}
