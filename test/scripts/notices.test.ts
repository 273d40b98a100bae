import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DIST } from "../../scripts/bundles.ts";

const notices = readFileSync(join(DIST, "THIRD-PARTY-NOTICES.txt"), "utf8").split(
  `\n\n${"-".repeat(80)}\n\n`,
);
const noticeOf = (name) => notices.find((notice) => notice.startsWith(`${name} `));

test("every library's notice has the text of a licence, also where its package has no such file", () => {
  const libraries = notices.filter((notice) => /^\S+ \d\S* \(/.test(notice));
  expect(libraries.length).toBeGreaterThan(50);
  const lacking = libraries.filter((notice) => !/warrant/i.test(notice));
  expect(lacking.map((notice) => notice.split("\n")[0])).toEqual([]);
  expect(noticeOf("@terraformer/wkt")).toMatch(
    /Copyright .* Environmental Systems.*Permission is hereby granted/s,
  );
  expect(noticeOf("opening_hours")).toContain("GNU LESSER GENERAL PUBLIC LICENSE");
});

test.each(["@openstreetmap/id-tagging-schema", "name-suggestion-index"])(
  "data from %s has its licence",
  (name) => {
    expect(noticeOf(name)).toMatch(/Copyright.*WARRANTIES/s);
  },
);
