// The page's side of the server: sending changes, undoing them, and following what is changed elsewhere.
import { book, cast, characterById, load, mentions, placeById, spots } from "../../output/assets/book.js";
import { showDetail } from "../../output/assets/panel.js";
import { $, el, fill } from "../../output/assets/parts.js";
import { readPosition, restorePosition } from "../../output/assets/position.js";
import { address, state } from "../../output/assets/state.js";
import { live } from "../../output/assets/views.js";

const POLL = 1500;
const GONE = "llmnet open is no longer running. All your changes are saved: run it again to go on.";

const files = el("span", { className: "note" }, "Saved");
const undoButton = el("button", { id: "undo", className: "action", onclick: undo }, "Undo");
const trouble = el("p", { id: "trouble", className: "warning", role: "alert", hidden: true });
const toast = el("div", { id: "toast", role: "status" });
let [sent, busy, closed, redo, toastTimer] = [0, false, false, [], null];

function say(words, button, failed = false) {
  clearTimeout(toastTimer);
  fill(toast, el("span", {}, words), button, el("button", { ariaLabel: "Dismiss", onclick: () => fill(toast) }, "×"));
  toast.classList.toggle("failed", failed);
  if (!failed) toastTimer = setTimeout(() => fill(toast), 9000);
}

function showStatus({ building, buildError } = {}, lost = false) {
  const words = lost ? GONE : book.problem || (buildError && `The output files are not up to date. ${buildError}`);
  if (trouble.textContent !== (words || "")) trouble.textContent = words || "";
  trouble.hidden = !words;
  files.textContent = lost ? "Closed" : building ? "Updating…" : "Saved";
  undoButton.disabled = !book.undo;
  undoButton.title = book.undo ? `Undo: ${book.undo}` : "Nothing to undo";
}

/** Ids come from names, so after a change a selection is found again by the words that it had. */
function follower(thing, key, list, byId, all) {
  if (!thing) return () => null;
  const own = new Set(list().flatMap((each) => (each[key] === thing ? each.start : [])));
  return () => {
    const heirs = d3.rollup(
      list().filter(({ start }) => own.has(start)),
      (group) => group.length,
      (each) => each[key],
    );
    const same = byId().get(thing.id);
    if (same && (heirs.has(same) || !heirs.size)) return same;
    const heir = d3.greatest(heirs, ([, count]) => count)?.[0];
    return heir ?? (own.size ? null : all().find(({ aliases }) => aliases.includes(thing.aliases[0])));
  };
}

function show(data) {
  if (data.textHash !== book.textHash) return location.reload();
  const position = readPosition();
  const [who, other] = [state.who, state.other].map((each) =>
    follower(
      each,
      "who",
      () => mentions,
      () => characterById,
      () => cast,
    ),
  );
  const place = follower(
    state.place,
    "place",
    () => spots,
    () => placeById,
    () => book.places,
  );
  load(data);
  const selection = { who: who(), other: who() && other() !== who() ? other() : null, place: place() };
  history.replaceState(null, "", address(selection));
  dispatchEvent(new PopStateEvent("popstate", { state: position }));
}

/** Ask for a change. Gives the server's answer if it was made. One that comes while another is on its way is dropped. */
async function send(path, change) {
  if (busy) return say("Still saving the last change. Please try again.", null, true);
  [busy, document.body.ariaBusy] = [true, "true"];
  sent += 1;
  try {
    const body = JSON.stringify({ ...change, version: book.version });
    const response = await fetch(path, { method: "POST", headers: { "Content-Type": "application/json" }, body }).catch(
      () => null,
    );
    if (!response) return say(`Your change was not made. ${GONE}`, null, true);
    const isJson = response.headers.get("Content-Type") === "application/json";
    const answer = isJson ? await response.json() : { error: await response.text() };
    if (answer.data) show(answer.data);
    showStatus(answer);
    return answer.error ? say(answer.error, null, true) : answer;
  } finally {
    [busy, document.body.ariaBusy] = [false, null];
  }
}

export const isBusy = () => busy;

export async function correct(change, stillUndone = []) {
  const answer = await send("change", change);
  if (!answer) return false;
  redo = stillUndone;
  say(answer.effects.join(" ") || `${change.label}.`, el("button", { onclick: undo }, "Undo"));
  return true;
}

export async function undo() {
  const answer = await send("undo", {});
  if (!answer) return;
  redo.push(answer.step);
  say(`Undone: ${answer.step.label}.`, el("button", { onclick: doAgain }, "Redo"));
}

function doAgain() {
  if (redo.length) correct(redo.at(-1), redo.slice(0, -1));
}

live.fetchPassages = async (tie) => {
  const response = await fetch(
    `passages?${new URLSearchParams({ first: tie.a.id, second: tie.b.id, kind: state.tieKind?.id ?? "" })}`,
  ).catch(() => null);
  if (!response?.ok) return;
  tie.passages = tie.row[3] = await response.json();
  if (![tie.a, tie.b].every((who) => who === state.who || who === state.other)) return;
  const position = readPosition();
  showDetail();
  restorePosition(position);
};

/** While a dialog is open, the page keeps the data that it was opened on, and the server refuses a stale change. */
async function poll() {
  const occupied = () => busy || document.querySelector("dialog[open]");
  if (occupied() || document.hidden) return;
  const [before, revision] = [sent, book.revision];
  const response = await fetch(`state?revision=${revision}`).catch(() => null);
  const answer = response?.ok ? await response.json() : {};
  if (occupied() || before !== sent || revision !== book.revision) return;
  if (answer.data) show(answer.data);
  closed = !response || response.status === 403;
  showStatus(response?.ok || closed ? answer : { buildError: await response.text() }, closed);
}

async function keepPolling() {
  await poll().finally(() => closed || setTimeout(keepPolling, POLL));
}

$("bar")
  .querySelector("nav")
  .after(el("div", { id: "saving" }, files, undoButton));
$("bar").append(trouble);
document.body.append(toast);
document.body.classList.add("live");
showStatus();
setTimeout(keepPolling, POLL);
addEventListener("focus", poll);
addEventListener("keydown", (event) => {
  if (
    !(event.ctrlKey || event.metaKey) ||
    event.key.toLowerCase() !== "z" ||
    event.target.closest("input:not([type=range]), dialog")
  )
    return;
  event.preventDefault();
  if (event.shiftKey) doAgain();
  else undo();
});
