import { fileURLToPath } from "node:url";
import { build, type Metafile } from "esbuild";
import { ENGINE_CHOICES } from "./engine-choices.ts";

const source = (name: string) => fileURLToPath(new URL(name, import.meta.url));

/** Writes `index.html` and, beside it, the files that the service serves under `/assets/`. */
export async function buildConsole(outDir: string): Promise<Metafile> {
  const { metafile } = await build({
    entryPoints: [
      { in: source("index.html"), out: "index" },
      { in: source("main.tsx"), out: "console" },
      { in: source("styles/index.css"), out: "console" },
      { in: source("icon.svg"), out: "icon" },
    ],
    outdir: outDir,
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
    // Its main file is a UMD one, from which nothing unused can be left out.
    alias: { leaflet: "leaflet/dist/leaflet-src.esm.js", "leaflet/dist": "leaflet/dist" },
    define: { CHOICES: JSON.stringify(ENGINE_CHOICES) },
    // Leaflet's style sheet names pictures for a marker and a control that the console doesn't use.
    loader: { ".html": "copy", ".svg": "copy", ".png": "empty" },
    metafile: true,
    logLevel: "warning",
  });
  return metafile;
}
