// Start the page, and keep it in step with the address.
import { showCorrections, showMethod, showSummary } from "./about.js";
import { book, chooseColouring, chooseTies } from "./book.js";
import { emphasise, setUpGraph } from "./graph.js";
import { setUpNetwork, showNetwork } from "./network.js";
import { showCast, showDetail } from "./panel.js";
import { $, chapterMenu, el, fill } from "./parts.js";
import { restorePosition } from "./position.js";
import { drawText, setUpReader, showText } from "./reader.js";
import { go, keepPosition, nothing, rangeWords, readAddress, state } from "./state.js";
import { showChapters, showPlaces } from "./tables.js";
import { added, addView } from "./views.js";

addView({ id: "network", title: "Network", order: 10, update: showNetwork });
addView({ id: "chapters", title: "Chapters", order: 20, draw: showChapters });
addView({ id: "places", title: "Places", order: 40, draw: showPlaces });
addView({ id: "text", title: "Text", order: 70, draw: drawText, update: showText });
addView({ id: "corrections", title: "Corrections", order: 85, draw: showCorrections });
addView({ id: "method", title: "Method", order: 90, draw: showMethod });

const upToDate = new Set();
let opener = null;

/** Draw what the address asks for. Back, a reload and a correction also give the `position` to return to. */
function render(position) {
  const before = { ...state };
  const listTop = $("panel").scrollTop;
  const focused = document.activeElement;
  const changed = (...names) => names.some((name) => before[name] !== state[name]);
  readAddress();
  state.book = book;
  for (const { id, tab, when } of added.views) {
    $(id).hidden = id !== state.view;
    tab.hidden = !(when?.() ?? true);
    tab.ariaCurrent = id === state.view ? "page" : null;
  }
  const recounted = changed("book", "from", "to", "colouring", "tieKind");
  if (recounted) {
    chooseColouring(state.colouring);
    chooseTies(state.tieKind?.rows() ?? book.ties);
    upToDate.clear();
    showSummary();
    showRange();
    showCast();
  }

  const selected = Boolean(state.who ?? state.place);
  $("cast").hidden = selected;
  $("detail").hidden = !selected;
  if (recounted || changed("who", "other", "place")) showDetail();
  if (changed("who", "other", "place")) {
    // The keyboard follows the selection into the panel, and returns when that closes.
    if (!(before.who ?? before.place)) opener = { element: focused, top: listTop };
    $("panel").scrollTop = $("detail").scrollTop = selected ? 0 : (opener.top ?? 0);
    if (selected || focused !== $("search"))
      ($("detail").querySelector("h2") ?? opener.element)?.focus({ preventScroll: true });
  }
  if (changed("view")) scrollTo(0, 0);
  showView(changed("view"));
  fitPanel();
  if (position) restorePosition(position);
}

function showView(arriving) {
  const view = added.views.find(({ id }) => id === state.view);
  if (!upToDate.has(view)) view.draw?.($(view.id));
  upToDate.add(view);
  view.update?.($(view.id), arriving);
}

function setUpTabs() {
  for (const view of added.views) {
    if (!$(view.id)) document.querySelector("main").append(el("section", { id: view.id, ariaLabel: view.title }));
    view.tab = el("a", { href: `#view=${view.id}` }, view.title);
    view.tab.dataset.view = view.id;
  }
  fill(
    document.querySelector("nav"),
    added.views.map(({ tab }) => tab),
  );
}

function setUpRange() {
  chapterMenu($("from")).onchange = () => go({ from: $("from").value, to: Math.max($("from").value, state.to) });
  chapterMenu($("to")).onchange = () => go({ from: Math.min($("to").value, state.from), to: $("to").value });
  $("whole-book").onclick = () => {
    $("from").focus();
    go({ from: null, to: null });
  };
}

function showRange() {
  $("from").value = state.from;
  $("to").value = state.to;
  $("whole-book").hidden = !rangeWords();
  $("range").classList.toggle("limited", Boolean(rangeWords()));
}

/** The panel scrolls on its own, in the height that the window leaves it. */
function fitPanel() {
  const top = Math.max($("columns").getBoundingClientRect().top, $("bar").offsetHeight);
  document.body.style.setProperty("--bar", `${$("bar").offsetHeight}px`);
  document.body.style.setProperty("--room", `${innerHeight - top}px`);
}

document.addEventListener("click", (event) => {
  const { view, at } = event.target.closest("a[data-view]")?.dataset ?? {};
  if (!view) return;
  event.preventDefault();
  go(at ? { view, at } : { view });
});
$("search").oninput = () => {
  if (state.who ?? state.place) go(nothing);
  showCast();
  emphasise();
};
$("search").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !event.isComposing) $("cast-list").querySelector("a")?.click();
});
$("close").onclick = () => go(nothing);
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && (state.who ?? state.place) && !event.target.closest("dialog")) go(nothing);
});
addEventListener("popstate", (event) => render(event.state));
addEventListener("pagehide", keepPosition);
addEventListener("scroll", fitPanel);
let windowWidth = innerWidth;
addEventListener("resize", () => {
  fitPanel();
  if (innerWidth !== windowWidth && state.view !== "text") upToDate.clear();
  windowWidth = innerWidth;
  showView(false);
});

history.scrollRestoration = "manual";
setUpTabs();
setUpRange();
setUpGraph();
setUpNetwork();
setUpReader();
render(history.state);
document.body.dataset.ready = "true";
