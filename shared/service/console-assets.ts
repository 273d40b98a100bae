import { hash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { getMimeType } from "hono/utils/mime";
import { Problem } from "../ports/problem.ts";

export interface ConsoleAsset {
  bytes: Uint8Array<ArrayBuffer>;
  etag: string;
}

export interface ConsoleSettings {
  /** Matches `TILE_URL`. OpenStreetMap's tiles unless given. */
  tileUrl?: string;
  /** Plain text, shown on the map. */
  tileCredit?: string;
  /** Where the page's uploads go, if not to its own origin. */
  uploadOrigin?: string;
}

export const TILE_URL = /^(none|https?:\/\/[\w.{}:-]+\/\S*\{z\}\S*)$/;
export const TILE_URL_FORM = '"none", or an address such as https://tiles.example.com/{z}/{x}/{y}.png';

export interface ConsoleAssets {
  /** By name. The folder is read when the console is first asked for, so that an API cold start doesn't pay for it. */
  files(): Promise<ReadonlyMap<string, ConsoleAsset>>;
  contentSecurityPolicy: string;
}

export function readConsoleAssets(folder: string, settings: ConsoleSettings = {}): ConsoleAssets {
  let files: ReadonlyMap<string, ConsoleAsset> | undefined;
  return {
    async files() {
      files ??= await readFolder(folder, settings);
      return files;
    },
    contentSecurityPolicy: contentSecurityPolicy(settings),
  };
}

async function readFolder(
  folder: string,
  { tileUrl, tileCredit }: ConsoleSettings,
): Promise<Map<string, ConsoleAsset>> {
  const files = new Map<string, ConsoleAsset>();
  const add = (name: string, content: Buffer) =>
    files.set(name, { bytes: new Uint8Array(content), etag: `"${hash("sha256", content, "base64url")}"` });
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    if (entry.isFile()) add(entry.name, await readFile(join(entry.parentPath, entry.name)));
  }
  return add(
    "settings.json",
    Buffer.from(JSON.stringify({ tileUrl: tileUrl ?? null, tileCredit: tileCredit ?? null })),
  );
}

/** The page holds a key, so it runs only its own code and calls only its own city. Tiles and places' photos may be anywhere. */
function contentSecurityPolicy({ tileUrl = "", uploadOrigin }: ConsoleSettings): string {
  const plainTileOrigin = /^http:\/\/[^/]+/.exec(tileUrl)?.[0].replace("{s}", "*");
  const directives = [
    ["default-src 'none'"],
    ["script-src 'self'"],
    ["style-src 'self'"],
    ["img-src 'self' data: https:", plainTileOrigin],
    ["connect-src 'self'", uploadOrigin],
    ["base-uri 'none'"],
    ["form-action 'none'"],
    ["frame-ancestors 'none'"],
  ];
  return directives.map((sources) => sources.filter(Boolean).join(" ")).join("; ");
}

export async function consoleResponse(
  assets: ConsoleAssets | undefined,
  name: string,
  request: Request,
): Promise<Response> {
  if (!assets) throw new Problem(404, "The console is not built.");
  const files = await assets.files();
  const gzipped = files.get(`${name}.gz`);
  const asset = gzipped ?? files.get(name);
  if (!asset) throw new Problem(404, "The console has no such file.");
  const headers = {
    "content-type": getMimeType(name) ?? "application/octet-stream",
    "cache-control": "no-cache",
    etag: asset.etag,
    vary: "accept-encoding",
    "content-security-policy": assets.contentSecurityPolicy,
    "cross-origin-opener-policy": "same-origin",
    // OpenStreetMap's tile servers refuse requests that name no origin.
    "referrer-policy": "strict-origin",
    "x-content-type-options": "nosniff",
  };
  const isUnchanged = request.headers.get("if-none-match") === asset.etag;
  if (isUnchanged) return new Response(null, { status: 304, headers });
  if (gzipped && request.headers.get("accept-encoding")?.includes("gzip"))
    return new Response(asset.bytes, { headers: { ...headers, "content-encoding": "gzip" } });
  return new Response(gzipped ? new Uint8Array(gunzipSync(asset.bytes)) : asset.bytes, { headers });
}
