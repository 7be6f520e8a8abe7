// cast.yaml: the corrections that the report was built with, and the reader's changes on top.
import { book } from "./book.js";

/** Each change has an `action`, the character `who`, and a `value`: a name, a gender or another character. */
function applyChanges(changes) {
  const file = structuredClone(book.corrections);
  const entries = (section) => new Map(Object.entries(file[section] ?? {}));
  const said = { rename: entries("rename"), gender: entries("gender") };
  const names = (who) => [who.handle, ...who.typed];
  const forget = (section, who) => names(who).map((name) => said[section].delete(name));
  const ofKind = (...actions) => changes.filter(({ action }) => actions.includes(action));

  for (const { action, who, value } of ofKind("rename", "gender")) {
    forget(action, who);
    said[action].set(who.handle, value);
  }
  const joined = new Map();
  const party = (who) => joined.get(who) ?? [who];
  for (const { who, value: into } of ofKind("merge")) {
    const sides = [party(who), party(into)];
    if (sides[0] === sides[1]) continue;
    file.merge = [...(file.merge ?? []), [into.handle, who.handle]];
    // The newer word wins: the two are no longer kept apart, and they have one name and one gender.
    const apart = (group) => !sides.every((side) => side.flatMap(names).some((name) => group.includes(name)));
    file.split = file.split?.flatMap((group) => (apart(group) ? [group] : pairsOf(group).filter(apart)));
    for (const section of ["rename", "gender"]) {
      const setNow = ofKind(section).some((change) => sides[0].includes(change.who));
      const [winners, losers] = setNow ? sides : sides.toReversed();
      if (winners.flatMap(names).some((name) => said[section].has(name)))
        for (const each of losers) forget(section, each);
    }
    const both = sides.flat();
    for (const each of both) joined.set(each, both);
  }
  file.drop = [...(file.drop ?? []), ...ofKind("drop").map(({ who }) => who.handle)];
  return { ...file, rename: Object.fromEntries(said.rename), gender: Object.fromEntries(said.gender) };
}

const pairsOf = (names) => names.flatMap((name, index) => names.slice(index + 1).map((other) => [name, other]));

// A JSON string is a YAML string, once the characters that YAML forbids or folds are escaped too.
const quoted = (value) =>
  JSON.stringify(value).replace(
    /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g,
    (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
const inline = (value) => (Array.isArray(value) ? `[${value.map(quoted).join(", ")}]` : quoted(value));

function yamlLines(mapping, section) {
  return Object.entries(mapping).flatMap(([name, value]) => {
    if (value === undefined) return [];
    const plain = [undefined, "places", "mentions", "narrator"].includes(section);
    const key = plain ? name : quoted(name);
    if (value === null || typeof value !== "object") return [`${key}: ${quoted(value)}`];
    const inner = Array.isArray(value) ? value.map((item) => `- ${inline(item)}`) : yamlLines(value, name);
    return inner.length ? [`${key}:`, ...inner.map((line) => `  ${line}`)] : [];
  });
}

export const castFile = (changes) =>
  ["# Corrections to the cast. Apply them with: llmnet build FOLDER", ...yamlLines(applyChanges(changes)), ""].join(
    "\n",
  );
