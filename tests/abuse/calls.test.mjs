// Calls everything in the reference with each argument and option wrong in turn.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { after, test } from "node:test";
import { binary, fence, Orbium } from "../browser/orbium.mjs";
import { ANY_NUMBER, REFUSED, SAMPLES, SETTINGS, WORK } from "./samples.mjs";

const NAN = ["sqrt(-1)", "[sqrt(-1), sqrt(-1)]"];
const HUGE = ["4294967297", "9223372036854775807", "1e300", "[4294967297, 4294967297]"];
const WRONG = [
  "0",
  "-1",
  "1e-300",
  "exp(1000)",
  "[0, 0]",
  '""',
  "[]",
  "[[]]",
  "#{}",
  "()",
  "|| 1",
  ...NAN,
  ...HUGE,
];
/** A state is stepped, since a bad value may lie quiet until then, and whatever can be is drawn. */
const USE = "try { found = found.step(1); } catch {} try { show(found); } catch {}";

const orbium = new Orbium();
after(() => orbium.close());
orbium.write("one.json", "1");
orbium.write("none.json", "[]");
await orbium.start();
const cookie = (await fetch(orbium.url, { redirect: "manual" })).headers.getSetCookie()[0];
const { topics } = await (
  await fetch(new URL("/reference", orbium.url), { headers: { cookie } })
).json();

function run(cases) {
  orbium.write(
    "page.md",
    cases.map(({ code }, n) => fence(`b${n}`, `let found = ${code};\n${USE}`)).join(""),
  );
  const flags = ["--json", "--no-cache", "--memory", "256MiB", "--timeout", "60"];
  const { stdout } = spawnSync(binary, ["run", "page.md", ...flags], {
    cwd: orbium.folder,
    maxBuffer: 2 ** 30,
  });
  return JSON.parse(stdout).boxes.map((box, n) => ({ ...cases[n], ...box }));
}

/** The good call of one signature, and then the bad ones. */
function* calls(topic, signature, options) {
  const [, receiver, name, list] = /^(?:(\w+)\.)?(\w+)\((.+)\)$/.exec(signature) ?? [];
  if (!name) return;
  const whole = receiver ? `${receiver}.${name}` : name;
  const sample = (key) => {
    const found = [signature, whole, receiver && key === "options" ? "" : name].map((owner) =>
      SAMPLES.get(`${owner}/${key}`),
    );
    return found.find(Boolean) ?? SAMPLES.get(key) ?? key;
  };
  const parameters = list.split(", ");
  const write = (changed, value) => {
    const given = parameters.map((key) => (key === changed ? value : sample(key)));
    const call = `${receiver ? `${receiver === "x" ? "(1.5)" : sample(receiver)}.` : ""}${name}(${given.join(", ")})`;
    return (SETTINGS.get(topic) ?? SETTINGS.get(name) ?? SETTINGS.get(signature) ?? "$").replace(
      "$",
      () => call,
    );
  };
  yield { code: write(), isGood: !REFUSED.has(name) };
  const keys = parameters.includes("options") ? options.map(([key]) => key) : [];
  for (const [key, isOption] of [
    ...parameters.map((key) => [key, false]),
    ...keys.map((key) => [key, true]),
  ])
    for (const value of WRONG) {
      const id = `${whole}/${key}`;
      if (HUGE.includes(value) && WORK.has(id)) continue;
      const code = isOption
        ? write("options", `${sample("options")} + #{ ${key}: ${value} }`)
        : write(key, value);
      yield { id, value, code, mustFail: isOption && NAN.includes(value) && !ANY_NUMBER.has(id) };
    }
}

for (const { title, entries } of topics)
  test(title, () => {
    const cases = entries.flatMap(({ forms, options }) =>
      forms.flatMap(([, signature]) => [...calls(title, signature, options)]),
    );
    const results = run(cases);
    const faults = results.flatMap(({ code, error, isGood, mustFail }) => {
      const isFault = error
        ? isGood || /crashed|time limit|ran past the memory/.test(error.message) || !error.line
        : mustFail;
      return isFault
        ? [`${code}: ${error?.message ?? "it was accepted"} ${error?.hint ?? ""}`]
        : [];
    });
    assert.deepEqual(faults, []);
  });
