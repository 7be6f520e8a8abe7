// Merging, renaming and dropping characters. Changes wait here until they are downloaded and built.
import { cast } from "./book.js";
import { castFile } from "./castfile.js";
import { $, el, fill, link, note } from "./parts.js";

let changes = [];
let unsaved = false;

const WORDS = {
  rename: (name) => `to be renamed ${name}`,
  merge: (other) => `to be merged with ${other.name}`,
  gender: (gender) => `to have the gender ${gender}`,
  drop: () => "to be dropped",
};

export const pendingWords = (thing) =>
  changes
    .filter(({ who }) => who === thing)
    .map(({ action, value }) => WORDS[action](value))
    .join(", ");

function keep(kept) {
  changes = kept;
  unsaved = changes.length > 0;
  const item = (change) => {
    const words = `${change.who.name} is ${WORDS[change.action](change.value)}.`;
    const onclick = () => {
      keep(changes.filter((each) => each !== change));
      $("download").focus();
    };
    return el("li", {}, words, " ", el("button", { onclick, ariaLabel: `Undo: ${words}` }, "Undo"));
  };
  fill($("changes"), changes.length ? changes.map(item) : el("li", { className: "note" }, "Nothing yet."));
  $("pending-count").textContent = changes.length ? ` (${changes.length})` : "";
  $("yaml").textContent = castFile(changes);
  dispatchEvent(new Event("corrected"));
}

export function setUpCorrections() {
  keep([]);
  $("download").onclick = () => {
    const href = URL.createObjectURL(new Blob([castFile(changes)], { type: "application/yaml" }));
    el("a", { href, download: "cast.yaml" }).click();
    unsaved = false;
  };
  addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
}

/** What is waiting for the selected character. */
export function showPending(who) {
  const words = pendingWords(who);
  const onward = link({ view: "corrections" }, "Download cast.yaml");
  if ($("pending")) fill($("pending"), words && note(`${who.name} is ${words}. `, onward, " when you are done."));
}

export function correctionForms(who) {
  if (!who.handle)
    return note("Others bear these names more often, so cast.yaml can only correct single mentions here.");
  // Dropping someone replaces the other changes to them, and is replaced by any.
  const replaces = (action, old) =>
    (old.who === who && (old.action === action || [old.action, action].includes("drop"))) ||
    (action === "drop" && old.value === who);
  const form = (action, button, label, field, read) => {
    const onsubmit = (event) => {
      event.preventDefault();
      const value = read?.();
      const kept = changes.filter((old) => !replaces(action, old) && !(old.action === "drop" && old.who === value));
      keep([...kept, { action, who, value }]);
    };
    return el("form", { onsubmit }, el(field ? "label" : "span", {}, label, field), el("button", {}, button));
  };
  const name = el("input", { value: who.name, required: true, pattern: ".*\\S.*" });
  const others = d3.sort(
    cast.filter((each) => each !== who && each.handle),
    (each) => each.name.toLowerCase(),
  );
  const into = el(
    "select",
    { required: true },
    new Option("Choose…", ""),
    others.map((each) => new Option(each.name, each.id)),
  );
  const gender = el(
    "select",
    {},
    ["female", "male", "unknown"].map((each) => new Option(each, each, false, each === who.gender)),
  );
  return [
    el(
      "details",
      {},
      el("summary", {}, "Correct this character"),
      form("merge", "Merge", "Same person as", into, () => others[into.selectedIndex - 1]),
      form("rename", "Rename", "Name", name, () => name.value.trim()),
      form("gender", "Set", "Gender", gender, () => gender.value),
      form("drop", "Drop", "Not a character"),
    ),
    el("div", { id: "pending", role: "status" }),
  ];
}
