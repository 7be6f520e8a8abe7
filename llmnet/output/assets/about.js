// What the page says about itself: its summary, its corrections and its method.
import { book, cast } from "./book.js";
import { $, counted, el, fill, link, note } from "./parts.js";
import { state } from "./state.js";
import { live } from "./views.js";

export function showSummary() {
  const rows = state.tieKind?.rows() ?? book.ties;
  $("counts").textContent = `${counted(cast.length, "character")} and ${counted(rows.length, "tie")}`;
  $("corrected").textContent = book.entries.length ? "with corrections from cast.yaml" : "and not yet corrected";
  $("tie-words").textContent = state.tieKind?.counts ?? book.counts;
  const words = `${counted(book.unused.length, "correction")} had no effect. `;
  fill(
    $("unused"),
    book.unused.length > 0 && el("p", { className: "warning" }, words, link({ view: "corrections" }, "See which"), "."),
  );
}

export function showCorrections() {
  const entry = (each) =>
    el(
      "li",
      {},
      el("div", {}, each.effect && el("p", {}, each.effect), el("code", {}, each.yaml)),
      live.entryActions?.(each),
    );
  fill(
    $("applied"),
    live.correctionActions?.(),
    book.unused.length > 0 && [
      el("h3", {}, "Without effect"),
      el(
        "ul",
        {},
        book.unused.map((message) => el("li", {}, message)),
      ),
    ],
    el("h3", {}, "In cast.yaml"),
    book.entries.length
      ? el("ul", { className: "entries" }, book.entries.toReversed().map(entry))
      : note("Nothing yet."),
  );
}

export function showMethod() {
  $("for-a-paper").textContent = book.method;
}
