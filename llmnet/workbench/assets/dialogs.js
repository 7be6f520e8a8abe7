// Questions put to the reader: a form, and a search through characters or places.
import { book } from "../../output/assets/book.js";
import { badge, chapterMenu, el, fill, note, number } from "../../output/assets/parts.js";
import { folded, found } from "../../output/assets/search.js";

const LISTED = 40;

/** Show a dialog, whose content `draw(answer)` gives. The promise holds the answer, or nothing if it was cancelled. */
function ask(title, draw) {
  return new Promise((resolve) => {
    const dialog = el("dialog", { ariaLabel: title });
    const answer = (value) => {
      dialog.close();
      dialog.remove();
      resolve(value);
    };
    dialog.onclose = () => answer();
    dialog.addEventListener("mousedown", ({ target }) => target === dialog && answer());
    const cancel = el("button", { className: "cancel", onclick: () => answer() }, "Cancel");
    document.body.append(fill(dialog, el("div", {}, cancel, el("h2", {}, title), draw(answer))));
    dialog.showModal();
    const first = dialog.querySelector("[autofocus]");
    first?.select?.();
  });
}

/** Ask for some fields. It gives true when they are sent. */
export function form(title, button, ...fields) {
  return ask(title, (answer) => {
    const onsubmit = (event) => {
      event.preventDefault();
      answer(true);
    };
    return el("form", { onsubmit }, fields, el("button", { className: "primary" }, button));
  });
}

export const textField = (properties) =>
  el("input", { required: true, pattern: ".*\\S.*", autocomplete: "off", ...properties });
export const labelled = (words, ...fields) => el("label", { className: "field" }, el("span", {}, words), fields);

/** Radio buttons for [label, value] pairs. `chosen()` gives the value, or calls it if it is a function. */
export function options(name, choices) {
  const buttons = choices.map((_, index) => el("input", { type: "radio", name, checked: !index }));
  const rows = choices.map(([label], index) => {
    const oninput = () => {
      buttons[index].checked = true;
    };
    return el("label", { oninput }, buttons[index], el("span", {}, label));
  });
  return {
    nodes: choices.length > 1 && el("div", { className: "options", role: "radiogroup", ariaLabel: name }, rows),
    chosen() {
      const [, value] = choices[buttons.findIndex(({ checked }) => checked)];
      return typeof value === "function" ? value() : value;
    },
  };
}

/** Two menus for a range of chapters. `selector()` is the part of an entry that says so. */
export function chapterRange(from = 1, to = book.chapters.length) {
  const first = chapterMenu(el("select", { ariaLabel: "From chapter" }), from);
  const last = chapterMenu(el("select", { ariaLabel: "To chapter" }), to);
  const range = () => ({ from: Number(first.value), to: Number(last.value) });
  first.oninput = () => {
    last.value = Math.max(first.value, last.value);
    for (const option of last.options) option.disabled = option.index < first.selectedIndex;
  };
  first.oninput();
  const selector = ({ from, to } = range()) =>
    from === 1 && to === book.chapters.length ? {} : { chapters: from === to ? `${from}` : `${from}-${to}` };
  return { nodes: ["from ", first, " to ", last], range, selector };
}

/**
 * Ask for one of `among`, by typing and Enter or by a click. `fresh` also offers whatever is typed, as {name, fresh}.
 * `last` holds further answers, `above` goes before the search box, and `ready()` may give a reason to refuse.
 */
export function choose({ title, among, fresh = false, last = [], above, current, ready }) {
  return ask(title, (answer) => {
    const placeholder = fresh ? "Find by any name, or type a new one" : "Find by any name";
    const box = el("input", {
      placeholder,
      ariaLabel: placeholder,
      role: "combobox",
      ariaExpanded: true,
      autofocus: true,
      autocomplete: "off",
    });
    const list = el("ul", { id: "choices", role: "listbox", ariaLabel: "Answers" });
    const refusal = note();
    box.setAttribute("aria-controls", list.id);
    let [things, active] = [[], 0];
    const give = (thing) => {
      refusal.textContent = ready?.() || "";
      if (thing && !refusal.textContent) answer(thing);
    };
    const activate = (index) => {
      active = Math.max(Math.min(index, things.length - 1), 0);
      for (const [at, item] of Array.from(list.children).entries()) item.ariaSelected = at === active;
      box.setAttribute("aria-activedescendant", `choice-${active}`);
    };
    const row = (thing, index) => {
      const aliases = thing.aliases?.filter((alias) => alias !== thing.name).slice(0, 3);
      const remark = thing.fresh ? "new" : thing === current ? "as now" : aliases?.join(", ");
      const count = thing.chapters && number(d3.sum(thing.chapters, ([, each]) => each));
      const item = el(
        "li",
        { id: `choice-${index}`, role: "option", onclick: () => give(thing), onpointermove: () => activate(index) },
        "group" in thing && badge(thing.group),
        el("span", { className: "name" }, thing.fresh && "+ ", thing.name),
        el("small", {}, remark),
        el("span", { className: "count" }, count),
      );
      return item;
    };
    box.oninput = () => {
      const name = box.value.trim();
      const isNew = fresh && name && !among.some((thing) => folded(thing.name) === folded(name));
      const fitting = found(among, name).slice(0, name ? 7 : LISTED);
      things = name
        ? [...fitting, ...found(last, name), ...(isNew ? [{ name, fresh: true }] : [])]
        : [...fitting.slice(0, 6), ...last, ...fitting.slice(6)];
      fill(list, things.map(row));
      activate(0);
    };
    box.onkeydown = (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1, Enter: 0 }[event.key];
      if (step === undefined || event.isComposing) return;
      event.preventDefault();
      if (!step) return give(things[active]);
      activate((active + step + things.length) % things.length);
      list.children[active]?.scrollIntoView({ block: "nearest" });
    };
    // After a tick, typing goes on in the search box.
    const onkeydown = ({ key, target }) => {
      if (/^\S$/u.test(key) && target.matches("input")) box.focus();
    };
    box.oninput();
    return [
      el("div", { onkeydown }, above),
      box,
      Object.assign(refusal, { className: "refusal", role: "alert" }),
      list,
    ];
  });
}

/** The part of an entry that says whom something goes to. */
export const goesTo = (who) => (who.fresh ? { new: who.name } : { to: who.handle });
