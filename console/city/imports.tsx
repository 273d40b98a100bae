import { useState } from "preact/hooks";

import { type Client, type Import, nullIfMissing } from "../api.ts";
import { Button, Notice, Select, Status } from "../controls.tsx";
import { formatBytes, formatTime } from "../format.ts";
import { isBusy, useAnswer, usePolling, useTask, useWhenChanged } from "../requests.ts";
import { ImportOptions, type Options } from "./import-options.tsx";
import { Report } from "./report.tsx";

async function upload(client: Client, files: File[], options: Options): Promise<string> {
  const listed = files.map(({ name, size }) => ({ name, bytes: size }));
  const started = await client.startImport({ files: listed, ...options });
  for (const [position, file] of files.entries()) {
    const response = await fetch(started.files[position].url, { method: "PUT", body: file }).catch(
      () => null,
    );
    if (!response?.ok) {
      throw new Error(
        `${file.name} could not be uploaded. If it is a folder, or has changed since you chose it, choose the files again.`,
      );
    }
  }
  await client.commitImport(started.id);
  return started.id;
}

/** An import's files need different names, so a second `places.csv` becomes `2/places.csv`. */
function withFreeName(file: File, listed: File[]): File {
  let name = file.name;
  for (let count = 2; listed.some((other) => other.name === name); count++) name = `${count}/${file.name}`;
  return name === file.name ? file : new File([file], name);
}

/** Files wait in a list until the admin says so, since an import changes what everyone is served. */
export function Imports({ client, onProgress }: { client: Client; onProgress(): void }) {
  const [files, setFiles] = useState<File[]>([]);
  const [options, setOptions] = useState<Options>({});
  const [chosenId, setChosenId] = useState<string>();
  const [sent, setSent] = useState<{ id: string; files: File[] }>();
  const [replaced, setReplaced] = useState<string[]>([]);
  const uploading = useTask();
  const recent = useAnswer(() => client.listImports(), []);
  const imports = recent.answer?.items ?? [];
  const shownId = chosenId ?? imports.at(0)?.id;

  function add(added: FileList | null | undefined): void {
    const fresh = [...(added ?? [])];
    // Only a file that has been tried is replaced by its namesake, which is then the same file, mended.
    const mended = files.filter(
      (file) => sent?.files.includes(file) && fresh.some(({ name }) => name === file.name),
    );
    const kept = files.filter((file) => !mended.includes(file));
    for (const file of fresh) kept.push(withFreeName(file, kept));
    setFiles(kept);
    setReplaced(mended.map(({ name }) => name));
  }

  // The options' fields leave with the last file, and nothing unseen may shape the next import.
  useWhenChanged(() => setOptions({}), [files.length === 0]);

  function start(): void {
    uploading.run(
      () => upload(client, files, options),
      (id) => {
        setChosenId(id);
        setSent({ id, files });
        recent.refresh();
      },
    );
  }

  function onStatus(status: Import["status"]): void {
    // After a failure the files stay, to be tried with other options.
    if (status === "succeeded" && shownId === sent?.id)
      setFiles(files.filter((file) => !sent?.files.includes(file)));
    onProgress();
  }

  return (
    <section class="card" aria-label="Import">
      <h2>Import files</h2>
      <DropZone onFiles={add} />
      {files.length > 0 && (
        <>
          <ul class="files">
            {files.map((file) => (
              <li key={file.name}>
                <span>{file.name}</span>{" "}
                <span class="hint">
                  {formatBytes(file.size)}
                  {replaced.includes(file.name) && ", in place of the one that was tried"}
                </span>
                <Button
                  class="icon close"
                  aria-label={`Remove ${file.name}`}
                  onClick={() => setFiles(files.filter((other) => other !== file))}
                />
              </li>
            ))}
          </ul>
          <ImportOptions options={options} onChange={(changes) => setOptions({ ...options, ...changes })} />
          <Button class="primary" disabled={isBusy(uploading)} onClick={start}>
            Import
          </Button>
        </>
      )}
      {isBusy(uploading) ? (
        <Notice>Uploading…</Notice>
      ) : (
        files.length > 0 && <Status of={{ ...uploading, retry: start }} />
      )}
      <Status of={recent} />
      {shownId && imports.length > 1 && (
        <Select
          label="Report of"
          values={imports.map(({ id }) => id)}
          value={shownId}
          describe={(id) => describeImport(imports.find((each) => each.id === id))}
          onChange={(id) => setChosenId(id)}
        />
      )}
      {shownId && <FollowedImport key={shownId} client={client} id={shownId} onStatus={onStatus} />}
    </section>
  );
}

function describeImport(summary: Pick<Import, "createdAt" | "files"> | undefined): string {
  return summary
    ? `${formatTime(summary.createdAt)}: ${summary.files.map(({ name }) => name).join(", ")}`
    : "This import";
}

function DropZone({ onFiles }: { onFiles(files: FileList | null | undefined): void }) {
  const [isOver, setOver] = useState(false);
  return (
    <label
      class={isOver ? "drop-zone over" : "drop-zone"}
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        onFiles(event.dataTransfer?.files);
      }}
    >
      <strong>Drop files here, or choose them</strong>
      <span class="hint">Places, lists or visits, as CSV, JSON, a workbook or a map file</span>
      <input
        type="file"
        multiple
        onChange={({ currentTarget }) => {
          onFiles(currentTarget.files);
          currentTarget.value = "";
        }}
      />
    </label>
  );
}

function FollowedImport({
  client,
  id,
  onStatus,
}: {
  client: Client;
  id: string;
  onStatus(status: Import["status"]): void;
}) {
  async function read() {
    const details = await client.getImport(id);
    const { status, rebuild } = details;
    return {
      details,
      rebuild:
        status === "succeeded" && rebuild ? await client.getRebuild(rebuild).catch(nullIfMissing) : null,
    };
  }
  const asked = useAnswer(read, []);
  const { details, rebuild = null } = asked.answer ?? {};
  const status = details?.status;
  usePolling(
    asked,
    [status, rebuild?.status].some((each) => each === "queued" || each === "running"),
  );
  useWhenChanged(() => status && onStatus(status), [status, rebuild?.status]);
  return (
    <div class="group" role="status">
      <Status of={asked} />
      {details && <Report of={details} rebuild={rebuild} />}
    </div>
  );
}
