/**
 * All that a log line may hold. There is no field for a key, a user id, a tip or a request's path,
 * and none of those may be put in the others.
 */
export interface LogFields {
  /** A route's template, such as `POST /v1/users/{id}/visits`. */
  route?: string;
  status?: number;
  role?: string;
  model?: string;
  /** The id of a rebuild, an import or an export. */
  job?: string;
  trigger?: string;
  step?: string;
  outcome?: string;
  /** From `describeError`, or fixed text. */
  cause?: string;
  count?: number;
  bytes?: number;
  durationMs?: number;
}

export type LogLevel = "info" | "warn" | "error";
export type MetricUnit = "Count" | "Milliseconds" | "Seconds" | "Bytes";

export interface Log {
  info(event: string, fields?: LogFields): void;
  warn(event: string, fields?: LogFields): void;
  error(event: string, fields?: LogFields): void;
  /** Recorded in the namespace `METRIC_NAMESPACE`, with the one dimension `City`. */
  metric(name: string, value: number, unit?: MetricUnit): void;
}

export const METRIC_NAMESPACE = "Placewise";

export interface LogOptions {
  city: string;
  /** Takes one line, without its line break. Standard output unless given. */
  write?(line: string): void;
  now?(): number;
}

/** JSON lines. Metrics are lines too, in CloudWatch's embedded metric format, so they cost no call. */
export function createLog({ city, write = writeToStdout, now = Date.now }: LogOptions): Log {
  const at = (level: LogLevel) => (event: string, fields?: LogFields) =>
    write(JSON.stringify({ level, time: new Date(now()).toISOString(), city, event, ...fields }));

  function metric(name: string, value: number, unit: MetricUnit = "Count"): void {
    const definition = {
      Namespace: METRIC_NAMESPACE,
      Dimensions: [["City"]],
      Metrics: [{ Name: name, Unit: unit }],
    };
    const _aws = { Timestamp: Math.round(now()), CloudWatchMetrics: [definition] };
    write(JSON.stringify({ _aws, City: city, [name]: value }));
  }

  return { info: at("info"), warn: at("warn"), error: at("error"), metric };
}

// Lambda puts a prefix before what console.log prints, and CloudWatch then reads neither fields nor metrics.
function writeToStdout(line: string): void {
  process.stdout.write(`${line}\n`);
}

const ignore = (): void => {};
export const silentLog: Log = { info: ignore, warn: ignore, error: ignore, metric: ignore };

const STACK_FRAMES = 4;

/** An error's kind, those of its causes, and where it was thrown. Its message may quote users' data, so it is left out. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return "a thrown value that is not an Error";
  const kinds: string[] = [];
  for (let link: unknown = error; link instanceof Error && kinds.length < 4; link = link.cause) {
    kinds.push("code" in link && typeof link.code === "string" ? `${link.name} ${link.code}` : link.name);
  }
  const stack = error.stack ?? "";
  const afterMessage = stack.slice(stack.indexOf(error.message) + error.message.length);
  const frames = afterMessage.split("\n").slice(1, 1 + STACK_FRAMES);
  return [kinds.join(" < "), ...frames.map((frame) => frame.trim())].join("; ");
}
