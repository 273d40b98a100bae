/** A city's files as a model and its users' profiles, from the cache where the same files were built before. */
import { createHash, hash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { deserialize, serialize } from "node:v8";
import packageJson from "../package.json" with { type: "json" };
import { isPrivateHome } from "../shared/domain/private-homes.ts";
import type { Profile } from "../shared/domain/profile.ts";
import { ENGINE_VERSION } from "../shared/engine/model/model.ts";
import { encodeModel } from "../shared/engine/model-file/file.ts";
import { applyUserChange } from "../shared/intake/apply-changes.ts";
import { tableOfFile } from "../shared/intake/plan.ts";
import type { ImportReport } from "../shared/intake/report.ts";
import type { FileOptions } from "./arguments.ts";
import { cacheFolder, readCached, writeCached } from "./cache.ts";
import { inputFiles, loadCity } from "./city-files.ts";
import { describeFailure, note, noteFindings } from "./output.ts";
import { withProgress } from "./progress.ts";

export interface FilesToBuild {
  path: string;
  options: FileOptions & { skipInvalid: boolean };
  /** Without it, `auto`'s slow fitting is left out. */
  needsAuto: boolean;
  usesCache: boolean;
}

export interface BuiltFiles {
  modelBytes: Uint8Array;
  /** Serialised one by one, since a command reads few of them. */
  profiles: Map<string, Uint8Array>;
  /** The ids that a table would report as hidden. */
  closed: string[];
  homes: string[];
  report: ImportReport;
  /** The year whose opening hours it has or, if places have dates of opening or closing, the day. It is good until that ends. */
  builtIn: string;
}

export function profileOf({ profiles }: BuiltFiles, userId: string): Profile | null {
  const bytes = profiles.get(userId);
  return bytes ? deserialize(bytes) : null;
}

export async function builtFiles({ usesCache, ...given }: FilesToBuild): Promise<BuiltFiles> {
  // Asking as a user must not make the city's editorial lists that user's own.
  const hasLists = (await inputFiles([given.path])).some(({ name }) => tableOfFile(name) === "lists");
  const files = hasLists ? { ...given, options: { ...given.options, user: undefined } } : given;
  if (!usesCache) return build(files);

  const key = await keyOf(files);
  const bytes = await readCached(key);
  const cached: BuiltFiles | null = bytes && deserialize(bytes);
  if (cached && new Date().toISOString().startsWith(cached.builtIn)) {
    noteFindings(cached.report);
    return cached;
  }
  const built = await build(files);
  // A file may have been saved meanwhile.
  if ((await keyOf(files)) !== key) return built;
  await writeCached(key, serialize(built)).catch((error) =>
    note(`The model could not be cached in ${cacheFolder()}: ${describeFailure(error)}`),
  );
  return built;
}

type Files = Omit<FilesToBuild, "usesCache">;

/** A hash of all that decides the model. The program's own bundle stands for changes that raised no version. */
async function keyOf({ path, options, needsAuto }: Files): Promise<string> {
  const contents = [];
  for (const { name, optional, open } of await inputFiles([path])) {
    const content = createHash("sha256");
    for await (const chunk of open()) content.update(chunk);
    contents.push([name, optional, content.digest("hex")]);
  }
  const program = hash("sha256", await readFile(new URL(import.meta.url)));
  const versions = [packageJson.version, ENGINE_VERSION, program, process.version];
  return hash("sha256", JSON.stringify([versions, options, needsAuto, contents]));
}

async function build({ path, options, needsAuto }: Files): Promise<BuiltFiles> {
  const { city, changes, report } = await withProgress("Reading", (onProgress) =>
    loadCity(path, { ...options, onProgress }),
  );
  noteFindings(report);
  // Its word lists take a while to load, and an answer from the cache needs none.
  const { buildOnWorkers } = await import("../shared/jobs/workers.ts");
  const now = Date.now();
  const methods = needsAuto ? undefined : [];
  const model = await buildOnWorkers(city, { methods, now, onStep: (step) => note(`${step}…`) });
  const profiles = new Map<string, Uint8Array>();
  for (const change of changes.users()) profiles.set(change.id, serialize(applyUserChange(null, change)));
  const places = [...changes.places()];
  const isDated = places.some(({ attributes }) =>
    Object.keys(attributes ?? {}).some((key) => key.endsWith("_date")),
  );
  return {
    modelBytes: encodeModel(model),
    profiles,
    closed: places.filter((place) => place.closed).map(({ id }) => id),
    homes: places.filter((place) => !place.closed && isPrivateHome(place)).map(({ id }) => id),
    report,
    builtIn: new Date(now).toISOString().slice(0, (isDated ? "YYYY-MM-DD" : "YYYY").length),
  };
}
