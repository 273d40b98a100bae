import type { Import, Rebuild } from "../api.ts";
import { Failure, Notice, Table } from "../controls.tsx";
import { capitalised, formatCount, formatTime } from "../format.ts";

interface Props {
  of: Import;
  /** The one that takes in a stored import, while the city still knows of it. */
  rebuild: Rebuild | null;
}

function Outcome({ of: { status, progress, error, createdAt }, rebuild }: Props) {
  const subject = `The import of ${formatTime(createdAt)}`;
  if (rebuild?.status === "queued" || rebuild?.status === "running")
    return <Notice>Building the model. Answers won't have these rows until it is done…</Notice>;
  if (rebuild?.status === "failed")
    return (
      <Failure>{`${subject} is stored, but answers lack it: the model's build failed. ${rebuild.error}`}</Failure>
    );
  if (status === "succeeded") return <Notice>{subject} is stored.</Notice>;
  if (status === "failed") return <Failure>{`${subject} failed. ${error}`}</Failure>;
  if (status === "uploading") return <Notice>{subject} has not had all its files. Nothing is stored.</Notice>;
  return (
    <Notice>
      {progress ? `${capitalised(progress.step)} the rows…` : "Waiting for the job…"}
      {progress && <progress max={progress.total} value={progress.done} />}
      {error && `The last try failed: ${error}`}
    </Notice>
  );
}

export function Report({ of, rebuild }: Props) {
  const { files = [], problems = [], unreadable = [], notes = [] } = of.report ?? {};
  return (
    <>
      <Outcome of={of} rebuild={rebuild} />
      {unreadable.map(({ file, message }) => (
        <Failure key={file}>{message}</Failure>
      ))}
      <Table
        label="Files"
        rows={files}
        columns={[
          ["File", ({ name }) => name],
          ["Holds", ({ table }) => table],
          ["Rows", ({ read }) => formatCount(read)],
          [of.status === "succeeded" ? "Stored" : "Valid", ({ accepted }) => formatCount(accepted)],
          ["Duplicates", ({ duplicates }) => formatCount(duplicates)],
          ["Rejected", ({ rejected }) => formatCount(rejected)],
        ]}
      />
      <Findings title="Notes" lines={notes} />
      <Findings
        title="Rejected rows"
        lines={problems.map(
          ({ file, line, name, cause }) => `${file}, line ${line}${name ? ` (${name})` : ""}: ${cause}`,
        )}
      />
      {of.rejectedRowsUrl && (
        <a href={of.rejectedRowsUrl} download="rejected-rows.csv" target="_blank" rel="noopener">
          Download every rejected row
        </a>
      )}
    </>
  );
}

function Findings({ title, lines }: { title: string; lines: string[] }) {
  if (lines.length === 0) return null;
  return (
    <>
      <h3>{title}</h3>
      <ul class="findings">
        {lines.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </>
  );
}
