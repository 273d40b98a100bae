import { capitalised, formatCount } from "../format.ts";

interface Props {
  title: string;
  /** The series, from the palest to the darkest. In each bar, the smaller values stand in front. */
  series: string[];
  bars: { label: string; values: number[] }[];
  format?(value: number): string;
}

const MOST_LABELS = 10;

/** Plain boxes, so that the text keeps its size on any screen. A screen reader gets each bar's figures. */
export function BarChart({ title, series, bars, format = formatCount }: Props) {
  const top = Math.max(...bars.flatMap(({ values }) => values), 0);
  const isDense = bars.length > MOST_LABELS;
  const shade = (index: number) => `shade-${series.length - 1 - index}`;
  return (
    <figure class="chart" aria-label={title}>
      <figcaption class="heading">
        <h3>{title}</h3>
        <span class="hint">
          {series.length > 1 &&
            series.map((name, index) => (
              <span key={name} class="key">
                <i class={shade(index)} /> {name}
              </span>
            ))}
        </span>
      </figcaption>
      <p class="hint">{format(top)}</p>
      <div class="bars">
        {bars.map(({ label, values }) => {
          const text = `${label}: ${values.map((value, index) => `${format(value)} ${series[index]}`).join(", ")}`;
          return (
            <div key={label} role="img" aria-label={text} title={text}>
              {values.map((value, index) => (
                <i
                  key={series[index]}
                  class={shade(index)}
                  style={{
                    height: `${(100 * value) / (top || 1)}%`,
                    zIndex: values.filter((other) => other > value).length,
                  }}
                />
              ))}
            </div>
          );
        })}
      </div>
      <p class={isDense ? "axis hint" : "axis hint full"} aria-hidden="true">
        {(isDense ? [bars[0], bars[bars.length - 1]] : bars).map(({ label }) => (
          <span key={label}>{label}</span>
        ))}
      </p>
    </figure>
  );
}

/** Named counts, in large type. */
export const Counts = ({ of }: { of: Record<string, number> }) => (
  <dl class="counts">
    {Object.entries(of).map(([name, count]) => (
      <div key={name}>
        <dt>{capitalised(name)}</dt>
        <dd>{formatCount(count)}</dd>
      </div>
    ))}
  </dl>
);
