// Pieces of page. They are built from nodes and never from markup, so a book's text stays text.
import { book, groups, slice } from "./book.js";
import { address, go } from "./state.js";
import { live } from "./views.js";

export const $ = (id) => document.getElementById(id);
export const number = d3.format(",");
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;

/** Replace an element's content. Lists are flattened, and false or empty entries are left out. */
export function fill(element, ...children) {
  element.replaceChildren();
  for (const child of children.flat(Number.POSITIVE_INFINITY)) if (child) element.append(child);
  return element;
}

export const el = (tag, properties, ...children) =>
  fill(Object.assign(document.createElement(tag), properties), children);

export const note = (...children) => el("p", { className: "note" }, children);

export function link(changes, ...children) {
  const onclick = (event) => {
    event.preventDefault();
    event.currentTarget.focus({ preventScroll: true });
    go(changes);
  };
  return el("a", { href: address(changes), onclick }, children);
}

/** A button that makes a correction. A report on disk has none. */
export const action = (label, onclick) => live.correct && el("button", { className: "action", onclick }, label);

/** A list that shows `step` items, and then twice as many on each request. */
export function growing(list, items, render, step) {
  const more = el("button", { className: "more" });
  more.onclick = () => {
    const shown = list.children.length;
    list.append(...items.slice(shown, shown + Math.max(step, shown)).map(render));
    if (shown) list.children[shown]?.querySelector("a")?.focus({ preventScroll: true });
    more.dataset.shown = list.children.length;
    more.textContent = `Show more (${number(items.length - list.children.length)} left)`;
    more.hidden = list.children.length === items.length;
  };
  more.onclick();
  return [list, more];
}

/** Fill a menu with the book's chapters, whose values are their numbers. */
export function chapterMenu(menu, chosen) {
  fill(
    menu,
    book.chapters.map(({ name }, index) => new Option(name, index + 1)),
  );
  menu.value = chosen;
  return menu;
}

/** The path of a community's shape, with the area of a circle of this radius. */
export const outline = (group, radius) => `M${groups[group].shape.map(([x, y]) => [x * radius, -y * radius])}Z`;

export function tint(element, group) {
  element.style.setProperty("--group", groups[group].colour);
  return element;
}

export function badge(group) {
  const svg = d3.create("svg").attr("class", "badge").attr("viewBox", "-8 -8 16 16").attr("aria-hidden", true);
  svg.append("path").attr("class", "symbol").attr("d", outline(group, 4.6));
  return tint(svg.node(), group);
}

/** The text between two offsets, with each mark's words passed through `wrap`. An inner mark wins over an outer. */
export function marked(start, end, marks, wrap) {
  const owners = new Array(end - start).fill(null);
  for (const mark of d3.sort(marks, (each) => each.start - each.end)) {
    owners.fill(mark, Math.max(mark.start - start, 0), Math.max(mark.end - start, 0));
  }
  const cuts = d3.range(owners.length + 1).filter((at) => owners[at] !== owners[at - 1]);
  return d3.pairs(cuts, (from, to) => {
    const words = slice(start + from, start + to);
    return owners[from] ? wrap(owners[from], words) : words;
  });
}
