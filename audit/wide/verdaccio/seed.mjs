// Writes packages into Verdaccio's storage folder, as publishing them would, but with fixed dates.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import process from "node:process";

/**
 * @typedef {object} Seed
 * @property {string} name
 * @property {string} description
 * @property {string} author
 * @property {string[]} versions Oldest first.
 * @property {string} readme
 * @property {Record<string, unknown>} fields Further fields of package.json.
 */

/** @param {string} name */
const person = (name) => ({ name, email: `${name.split(" ")[0].toLowerCase()}@example.test` });

/** @type {Seed[]} */
const packages = [
  {
    name: "@spokeworks/fares",
    description: "Works out the price of a bicycle hire",
    author: "Imogen Hale",
    versions: ["1.0.0", "1.4.2", "2.0.0", "2.1.0", "3.0.0-beta.1"],
    readme: "## Rules\n\nThe first 20 minutes are free for members.\n\nA day's charges are capped at 18 euros.\n\n## Rounding\n\nAmounts are rounded down to the nearest five cents.",
    fields: {
      license: "MIT",
      keywords: ["pricing", "tariff"],
      dependencies: { "@spokeworks/logger": "^1.2.0", "ride-clock": "^0.9.0" },
      devDependencies: { "eslint-config-spokeworks": "^4.0.0" },
      engines: { node: ">=18", npm: ">=9" },
      contributors: [person("Tomas Berg"), person("Priya Nair")],
      funding: { type: "individual", url: "https://fund.example.test/fares" },
    },
  },
  {
    name: "@spokeworks/dock-client",
    description: "Talks to docking stations and releases their locks",
    author: "Tomas Berg",
    versions: ["0.8.0", "1.0.0", "1.1.3"],
    readme: "## Heartbeat\n\nA station is reported offline after three missed heartbeats.\n\n## Configuration\n\nSet `DOCK_GATEWAY_TOKEN` before connecting.",
    fields: {
      license: "Apache-2.0",
      keywords: ["station", "lock"],
      dependencies: { "@spokeworks/logger": "^1.0.0" },
      engines: { node: ">=20" },
    },
  },
  {
    name: "@spokeworks/logger",
    description: "Structured logs with riders' details removed",
    author: "Priya Nair",
    versions: ["1.0.0", "1.2.0"],
    readme: "## Redaction\n\nCard numbers and phone numbers are masked.\n\n## Retention\n\nLogs are kept for 45 days.",
    fields: { license: "MIT", keywords: ["logging"] },
  },
  {
    name: "@spokeworks/map-widgets",
    description: "React components for the station map",
    author: "Odile Marchand",
    versions: ["5.0.0", "5.2.1"],
    readme: "## Components\n\n- StationPin\n- AvailabilityBadge\n- RouteRibbon\n\nPins turn amber when fewer than four bicycles remain.",
    fields: {
      license: "BSD-3-Clause",
      keywords: ["react", "map"],
      dependencies: { "@spokeworks/fares": "^2.0.0" },
      peerDependencies: { react: "^18.0.0" },
    },
  },
  {
    name: "ride-clock",
    description: "Measures rides across midnight and clock changes",
    author: "Imogen Hale",
    versions: ["0.9.0", "0.9.4"],
    readme: "## Pauses\n\nStops shorter than 90 seconds count as riding time.",
    fields: { license: "ISC", keywords: ["time"] },
  },
  {
    name: "eslint-config-spokeworks",
    description: "The firm's lint rules",
    author: "Odile Marchand",
    versions: ["3.1.0", "4.0.0"],
    readme: "## Style\n\nLines may be 110 characters long.",
    fields: { license: "MIT", peerDependencies: { eslint: ">=9" } },
  },
  {
    name: "kiosk-receipts",
    description: "Prints paper receipts at the old kiosks",
    author: "Tomas Berg",
    versions: ["2.3.0"],
    readme: "## Paper\n\nThe printers take 58 mm thermal rolls.",
    fields: { license: "UNLICENSED", deprecated: "The kiosks were retired in March 2024. Send receipts by email." },
  },
];

const storage = process.argv[2];
for (const [index, { name, description, author, versions, readme, fields }] of packages.entries()) {
  const folder = `${storage}/${name}`;
  const short = name.replace(/.*\//, "");
  const text = `# ${name}\n\n${description}.\n\n${readme}\n`;
  /** @type {Record<string, Record<string, unknown>>} */
  const parts = { versions: {}, time: {}, "dist-tags": {}, _attachments: {}, _uplinks: {}, _distfiles: {} };
  mkdirSync(`${folder}/package`, { recursive: true });
  for (const [month, version] of versions.entries()) {
    const manifest = {
      name,
      version,
      description,
      author: person(author),
      homepage: `https://docs.example.test/${short}`,
      bugs: { url: `https://code.example.test/${short}/issues` },
      repository: { type: "git", url: `https://code.example.test/${short}.git` },
      ...fields,
    };
    writeFileSync(`${folder}/package/package.json`, JSON.stringify(manifest));
    writeFileSync(`${folder}/package/README.md`, text);
    const tarball = execFileSync("tar", ["-cz", "--mtime=2024-01-01", "--sort=name", "-C", folder, "package"]);
    const file = `${short}-${version}.tgz`;
    const shasum = createHash("sha1").update(tarball).digest("hex");
    writeFileSync(`${folder}/${file}`, tarball);
    parts.versions[version] = {
      ...manifest,
      _id: `${name}@${version}`,
      maintainers: [person(author)],
      dist: { shasum, tarball: `http://127.0.0.1/${name}/-/${file}` },
    };
    parts._attachments[file] = { shasum, version };
    parts["dist-tags"][version.includes("-") ? "next" : "latest"] = version;
    const date = new Date(Date.UTC(2024, month, 3 + index, 9)).toISOString();
    parts.time.created ??= date;
    parts.time.modified = parts.time[version] = date;
  }
  rmSync(`${folder}/package`, { recursive: true });
  writeFileSync(`${folder}/package.json`, JSON.stringify({ name, _id: name, _rev: "1-0", readme: text, ...parts }));
}
const list = packages.map(({ name }) => name);
writeFileSync(`${storage}/.verdaccio-db.json`, JSON.stringify({ list, secret: "audit".padEnd(32, "0") }));
