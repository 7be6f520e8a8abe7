// The network view: which characters and ties are drawn.
import { book, castIn, groups, ties, within } from "./book.js";
import { drawGraph, emphasise, resetZoom } from "./graph.js";
import { placeNodes } from "./layout.js";
import { $, badge, counted, el, fill, number } from "./parts.js";
import { adjust, go, rangeWords, state } from "./state.js";
import { added } from "./views.js";

const MOST = 150;
let drawn = { key: null, nodes: [], links: [], weights: [] };

export function setUpNetwork() {
  // A slider redraws while it moves, and enters the address when it is let go.
  const sliders = { size: (value) => value, weight: (value) => drawn.weights[value] };
  for (const [name, read] of Object.entries(sliders)) {
    $(name).oninput = () => {
      state[name] = read($(name).valueAsNumber);
      showNetwork();
    };
    $(name).onchange = () => adjust({ [name]: state[name] });
  }
  $("colour").onchange = () => go({ colour: $("colour").value || null });
  $("tie-kind").onchange = () => go({ ties: $("tie-kind").value || null, weight: null });
}

/** The main characters of the chosen chapters and whoever is selected, with all the ties among them. */
function chooseNetwork(present) {
  $("size").max = Math.max(Math.min(book.characters.length, MOST), 1);
  $("size").value = state.size ?? (innerWidth < 600 ? 12 : book.main);
  const size = $("size").valueAsNumber;
  const guests = present.slice(size).filter(({ who }) => who === state.who || who === state.other);
  const shown = [...present.slice(0, size), ...guests.map((node) => ({ ...node, guest: true }))];
  const { clientWidth: width, clientHeight: height } = $("graph");
  const key = [state.tieKind?.id, state.from, state.to, width, height, shown.map(({ who }) => who.id)];
  if (String(key) === drawn.key && book === drawn.book) return;
  const nodes = new Map(shown.map((node) => [node.who, node]));
  const links = ties
    .filter(({ a, b }) => nodes.has(a) && nodes.has(b))
    .map(({ a, b, weights }) => ({ source: nodes.get(a), target: nodes.get(b), weight: within(weights, state) }))
    .filter(({ weight }) => weight)
    .sort((a, b) => a.weight - b.weight);
  drawn = { book, key: String(key), nodes: shown, links, weights: [...new Set(links.map(({ weight }) => weight))] };
  placeNodes(shown, links, width, height);
  resetZoom();
}

/** Until the reader sets the threshold, it leaves about three ties for each character and cuts nobody off. */
function usualThreshold(size, links) {
  const strongest = new Map(
    links.flatMap(({ source, target, weight }) => [
      [source, weight],
      [target, weight],
    ]),
  );
  return Math.min(links.at(-3 * size)?.weight ?? 1, ...strongest.values());
}

/** Put the choices that views have added after a menu's first. */
function offer(menu, choices, chosen) {
  fill(
    menu,
    menu.options[0],
    choices.map(({ id, title }) => new Option(title, id)),
  );
  menu.value = chosen?.id ?? "";
  menu.parentNode.hidden = !choices.length;
}

export function showNetwork() {
  const present = castIn(state);
  chooseNetwork(present);
  const { nodes, links, weights } = drawn;
  const guest = ({ source, target }) => source.guest || target.guest;
  const least =
    state.weight ??
    usualThreshold(
      nodes.filter((node) => !node.guest).length,
      links.filter((link) => !guest(link)),
    );
  // The selected tie, and the ties of a minor character who was called up, are drawn however light they are.
  const selected = ({ source, target }) =>
    [source.who, target.who].every((who) => who === state.who || who === state.other);
  const heavy = links.filter((link) => link.weight >= least || guest(link) || selected(link));
  drawGraph(nodes, heavy, weights.at(-1));
  emphasise();

  offer($("colour"), added.colourings, state.colouring);
  offer(
    $("tie-kind"),
    added.tieKinds.filter(({ rows }) => rows()),
    state.tieKind,
  );
  $("weight").max = Math.max(weights.length - 1, 0);
  $("weight").value = d3.bisectLeft(weights, least);
  $("weight").ariaValueText = $("weight-shown").value = number(least);
  $("size-shown").value = nodes.length;
  $("caption").textContent =
    `${number(nodes.length)} of ${counted(present.length, "character")}${rangeWords()}, ` +
    `with ${heavy.length < links.length ? `${number(heavy.length)} of ` : ""}the ${counted(links.length, "tie")} among them.`;
  const used = new Set(d3.sort(nodes.map(({ who }) => who.group)));
  fill(
    $("legend"),
    Array.from(used, (group) => el("li", {}, badge(group), groups[group].label)),
  );
}
