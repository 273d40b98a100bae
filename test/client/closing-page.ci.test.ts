import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { listen } from "../../cli/local/listener.ts";
import { eventually, launchChromium } from "../console/browser.ts";
import { startService } from "../support/service.ts";
import { smallTown } from "../support/small-town.ts";

test("a page of another origin sends its first feedback as it closes", async () => {
  const service = await startService({ facts: smallTown });
  onTestFinished(service.close);
  const contents = `
    import { createClient } from "../../client/index.ts";
    const city = createClient(${JSON.stringify({ url: service.url, key: service.keys.public })});
    const { answerId, items } = await city.recommend();
    document.addEventListener("visibilitychange", () => {
      if (document.hidden) city.sendFeedback({ answerId, clicked: [items[0].placeId] });
    });
    document.title = "ready";`;
  const stdin = { contents, resolveDir: import.meta.dirname };
  const [script] = (await build({ stdin, bundle: true, format: "esm", write: false })).outputFiles;
  const html = `<script type="module">${script.text}</script>`;
  const site = await listen(0, async () => new Response(html, { headers: { "content-type": "text/html" } }));
  onTestFinished(site.close);
  const browser = await launchChromium();
  onTestFinished(() => browser.close());

  const page = await (await browser.newContext()).newPage();
  await page.goto(site.url);
  await eventually(() => page.title()).toBe("ready");
  const clicks = async () => (await service.client.getUsage()).totals.clicked;
  expect(await clicks()).toBe(0);
  await page.close();
  await eventually(clicks).toBe(1);
});
