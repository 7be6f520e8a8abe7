// Start the page, and keep it in step with the address.
import { book, chooseColouring, chooseTies } from "./book.js";
import { setUpCorrections, showPending } from "./corrections.js";
import { emphasise, setUpGraph } from "./graph.js";
import { setUpNetwork, showNetwork } from "./network.js";
import { showCast, showDetail } from "./panel.js";
import { $, el, fill } from "./parts.js";
import { setUpReader, showText } from "./reader.js";
import { go, nothing, readAddress, state } from "./state.js";
import { showChapters, showPlaces } from "./tables.js";
import { added, addView } from "./views.js";

addView({ id: "network", title: "Network", order: 10, update: showNetwork });
addView({ id: "chapters", title: "Chapters", order: 20, draw: showChapters });
addView({ id: "places", title: "Places", order: 40, draw: showPlaces });
addView({ id: "text", title: "Text", order: 70, update: showText });
addView({ id: "corrections", title: "Corrections", order: 85 });
addView({ id: "method", title: "Method", order: 90 });

const upToDate = new Set();
let opener = null;

function render() {
  const before = { ...state };
  const focused = document.activeElement;
  const changed = (...names) => names.some((name) => before[name] !== state[name]);
  readAddress();
  for (const { id, tab, when } of added.views) {
    $(id).hidden = id !== state.view;
    tab.hidden = !(when?.() ?? true);
    tab.ariaCurrent = id === state.view ? "page" : null;
  }
  const recounted = changed("from", "to", "colouring", "tieKind");
  if (recounted) {
    chooseColouring(state.colouring);
    chooseTies(state.tieKind?.rows() ?? book.ties);
    upToDate.clear();
  }

  const selected = Boolean(state.who ?? state.place);
  $("cast").hidden = selected;
  $("detail").hidden = !selected;
  if (recounted) showCast();
  if (recounted || changed("who", "other", "place")) showDetail();
  if (changed("who", "other", "place")) {
    // The keyboard follows the selection into the panel, and returns when that closes.
    if (!(before.who ?? before.place)) opener = focused;
    if (selected) $("panel").scrollTop = $("detail").scrollTop = 0;
    if (selected || focused !== $("search"))
      ($("detail").querySelector("h2") ?? opener)?.focus({ preventScroll: true });
  }
  if (changed("view")) scrollTo(0, 0);
  showView(changed("view"));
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
  document.querySelector("nav [data-view=corrections]").append(el("span", { id: "pending-count" }));
}

/** The panel scrolls on its own, in the height that the window leaves it. */
function fitPanel() {
  const top = Math.max($("columns").getBoundingClientRect().top, document.querySelector("nav").offsetHeight);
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
addEventListener("keydown", (event) => event.key === "Escape" && (state.who ?? state.place) && go(nothing));
addEventListener("popstate", render);
addEventListener("scroll", fitPanel);
let windowWidth = innerWidth;
addEventListener("resize", () => {
  fitPanel();
  if (innerWidth !== windowWidth) upToDate.clear();
  windowWidth = innerWidth;
  showView(false);
});

setUpTabs();
setUpGraph();
setUpNetwork();
setUpReader();
setUpCorrections();
fitPanel();
render();
addEventListener("corrected", () => {
  showCast();
  showPending(state.who);
});
document.body.dataset.ready = "true";
