import { expect, onTestFinished, test } from "vitest";
import { listen } from "../../cli/local/listener.ts";
import { terminal, tinyCity } from "../support/command-line.ts";
import { button, column, expectAnswer, TWO_PLACES, useBrowser } from "./browser.ts";

const { open, shared } = useBrowser();
const town = shared({ facts: TWO_PLACES });

test("the link that serve prints opens the built console, ready to use", async () => {
  const service = await (await terminal(tinyCity("town"))).serve(["town"]);
  const [, link] = /Console +(\S+)/.exec(service.output.stdout);
  const page = await open(service, { link });
  expect(await expectAnswer(page, service, {})).toHaveLength(3);
  await page.getByRole("link", { name: "City" }).click();
  await page.getByRole("cell", { name: "Serving" }).waitFor();
});

test("the link's key leaves the address and the history, and is kept only for the tab", async () => {
  const service = await town();
  const page = await open(service);
  await expectAnswer(page, service, {});
  expect(page.url()).toBe(`${service.url}/`);
  expect(await page.content()).not.toContain(service.keys.admin);
  expect(await page.evaluate(() => [localStorage.length, document.cookie])).toEqual([0, ""]);
  await page.goBack();
  expect(page.url()).toBe("about:blank");

  const otherTab = await page.context().newPage();
  await otherTab.goto(service.url);
  await otherTab.getByLabel("Key").waitFor();
  await otherTab.goto(`${service.url}/#key=${service.keys.admin}`);
  await expectAnswer(otherTab, service, {});
  expect(otherTab.url()).toBe(`${service.url}/`);
});

test("a key can be pasted and changed, a wrong one is refused, and only an admin sees the city's page", async () => {
  const service = await town();
  const page = await open(service, { role: null });
  async function paste(key) {
    await page.getByLabel("Key").fill(key);
    await button(page, "Open").click();
  }
  for (const wrong of ["κλειδί", "pw_admin_wrong"]) {
    await paste(wrong);
    await page.getByText("doesn't accept that key").waitFor();
  }
  await paste(` ${service.keys.server} `);
  await expectAnswer(page, service, {});
  expect(await page.getByRole("link", { name: "City" }).count()).toBe(0);

  await button(page, "Change key").click();
  await paste(service.keys.admin);
  await page.getByRole("link", { name: "City" }).waitFor();
});

test("a key that is revoked while the page is open is said to be", async () => {
  const service = await town();
  const { id, key } = await service.client.createKey({ role: "public" });
  const page = await open(service, { link: `${service.url}/#key=${key}` });
  await expectAnswer(page, service, {});
  await service.client.revokeKey(id);
  await button(column(page), "5 of 5").first().click();
  await column(page).getByText("no longer accepts this key").waitFor();
});

test("another site in the same tab finds no key, can't use one, and can't frame the console", async () => {
  const service = await town();
  const html = `<iframe src="${service.url}"></iframe>`;
  const site = await listen(0, () => new Response(html, { headers: { "content-type": "text/html" } }));
  onTestFinished(site.close);
  const prepare = (page) => page.route(`${site.url}/**`, (route) => route.continue());
  const page = await open(service, { prepare, allowedFault: /frame-ancestors/ });
  await expectAnswer(page, service, {});

  await page.goto(site.url);
  const found = await page.evaluate(async (url) => {
    const read = (path) => fetch(url + path).then((response) => response.text(), String);
    const paths = ["/", "/assets/console.js", "/openapi.json", "/v1/health", "/v1/keys"];
    return JSON.stringify([
      sessionStorage,
      localStorage,
      document.referrer,
      await Promise.all(paths.map(read)),
    ]);
  }, service.url);
  expect(found).toContain("401");
  expect(found).not.toContain(service.keys.admin);
  expect(page.frames()[1].url()).not.toContain(service.url);
});

test("the page runs no script but its own", async () => {
  const service = await town();
  const page = await open(service, { allowedFault: /script-src/ });
  const refused = await page.evaluate(() => {
    const violation = new Promise((resolve) => addEventListener("securitypolicyviolation", resolve));
    document.body.append(
      Object.assign(document.createElement("script"), { textContent: "document.title = 'ran'" }),
    );
    return violation.then(({ blockedURI }) => blockedURI);
  });
  expect(refused).toBe("inline");
  expect(await page.title()).not.toBe("ran");
});
