import type { MessagePort } from "node:worker_threads";
import { isPrivateHome } from "../../shared/domain/private-homes.ts";
import type { Profile } from "../../shared/domain/profile.ts";
import { encodeModel } from "../../shared/engine/model-file/file.ts";
import { applyUserChange } from "../../shared/intake/apply-changes.ts";
import { tableOfFile } from "../../shared/intake/plan.ts";
import { buildOnWorkers } from "../../shared/jobs/workers.ts";
import type { FileOptions } from "../arguments.ts";
import { inputFiles, loadCity } from "../city-files.ts";
import { describeFailure, noteFindings } from "../output.ts";

export interface FilesThreadData {
  path: string;
  options: FileOptions & { skipInvalid: boolean };
}

/** `closed` and `homes` are the ids that a table would report as hidden. */
export type FilesThreadMessage =
  { bytes: Uint8Array; users: Map<string, Profile>; closed: string[]; homes: string[] } | { failure: string };

/** Reads a city's files and builds its model, on a thread of its own so that the command can answer meanwhile. */
export async function runFilesThread({ path, options }: FilesThreadData, port: MessagePort): Promise<void> {
  const post = (message: FilesThreadMessage) => port.postMessage(message);
  try {
    // Advising a user must not make the city's editorial lists that user's own.
    const hasLists = (await inputFiles([path])).some(({ name }) => tableOfFile(name) === "lists");
    const { city, changes, report } = await loadCity(
      path,
      hasLists ? { ...options, user: undefined } : options,
    );
    noteFindings(report);
    const bytes = encodeModel(await buildOnWorkers(city));
    const users = new Map(
      Array.from(changes.users(), (change) => [change.id, applyUserChange(null, change)]),
    );
    const hidden = [...changes.places()].filter((place) => place.closed || isPrivateHome(place));
    const [closed, homes] = [true, false].map((isClosed) =>
      hidden.filter((place) => Boolean(place.closed) === isClosed).map(({ id }) => id),
    );
    post({ bytes, users, closed, homes });
  } catch (error) {
    post({ failure: describeFailure(error) });
  }
}
