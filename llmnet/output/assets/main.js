// Start the page, and keep it in step with the address.
import { setUpCorrections, showPending } from "./corrections.js";
import { emphasise, setUpGraph } from "./graph.js";
import { setUpNetwork, showNetwork } from "./network.js";
import { showCast, showDetail } from "./panel.js";
import { $ } from "./parts.js";
import { setUpReader, showText } from "./reader.js";
import { go, nothing, readAddress, state } from "./state.js";
import { showChapters, showPlaces } from "./tables.js";

const VIEWS = { network: showNetwork, chapters: showChapters, places: showPlaces, text: showText };
let opener = null;

function render() {
  const before = { ...state };
  const focused = document.activeElement;
  const changed = (...names) => names.some((name) => before[name] !== state[name]);
  readAddress();
  for (const section of document.querySelectorAll("main > section")) section.hidden = section.id !== state.view;
  for (const tab of document.querySelectorAll("nav a"))
    tab.ariaCurrent = tab.dataset.view === state.view ? "page" : null;

  const selected = Boolean(state.who ?? state.place);
  $("cast").hidden = selected;
  $("detail").hidden = !selected;
  if (changed("from", "to")) showCast();
  if (changed("who", "other", "place", "from", "to")) showDetail();
  if (changed("who", "other", "place")) {
    // The keyboard follows the selection into the panel, and returns when that closes.
    if (!(before.who ?? before.place)) opener = focused;
    if (selected) $("panel").scrollTop = $("detail").scrollTop = 0;
    if (selected || focused !== $("search"))
      ($("detail").querySelector("h2") ?? opener)?.focus({ preventScroll: true });
  }
  if (changed("view")) scrollTo(0, 0);
  VIEWS[state.view]?.(changed("view"));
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
addEventListener("resize", () => {
  fitPanel();
  if (state.view === "network") showNetwork();
});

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
