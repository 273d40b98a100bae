import type { Model } from "../api.ts";
import { formatCount } from "../format.ts";
import { Counts } from "./charts.tsx";

export const formatMetric = (score: number | undefined): string => score?.toFixed(3) ?? "–";

export const Overview = ({ model: { counts, validation } }: { model: Model }) => (
  <div class="overview">
    <section class="card">
      <h2>In the model that is serving</h2>
      <Counts of={counts} />
    </section>
    <section class="card">
      <h2>Accuracy of auto</h2>
      {validation ? (
        <Scores {...validation} />
      ) : (
        <p class="hint">There is too little data to hold some aside and measure.</p>
      )}
    </section>
  </div>
);

function Scores({
  metric,
  users,
  blend,
  bestSignal,
  popularity,
  latest,
  serving,
}: NonNullable<Model["validation"]>) {
  const scores = [
    { name: "Blend", score: blend },
    { name: `Best signal: ${bestSignal.name}`, score: bestSignal.score },
    { name: "Popularity", score: popularity },
  ];
  const max = Math.max(...scores.map(({ score }) => score)) || 1;
  const notes = [
    `${metric.toUpperCase()} on places held aside from ${formatCount(users)} profiles.`,
    latest &&
      `On users' latest places alone: blend ${formatMetric(latest.blend)}, popularity ${formatMetric(latest.popularity)}.`,
    serving === "blend" ? "The blend is serving." : `The blend didn't win, so “${serving}” is serving.`,
  ];
  return (
    <>
      <div class="scores">
        {scores.map(({ name, score }) => (
          <div key={name}>
            <span>{name}</span>
            <strong>{formatMetric(score)}</strong>
            <progress max={max} value={score} aria-hidden="true" />
          </div>
        ))}
      </div>
      <p class="hint">{notes.filter(Boolean).join(" ")}</p>
    </>
  );
}
