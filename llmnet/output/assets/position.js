// How far the reader has scrolled and opened each list, and where the keyboard is: kept for Back and for redrawing.

/** Elements are drawn anew, so one is known by its nearest ancestor with an id, and the way down from there. */
const pathTo = (element) =>
  element.id || !element.parentElement
    ? [element.id]
    : [...pathTo(element.parentElement), Array.from(element.parentElement.children).indexOf(element)];
const follow = ([id, ...steps]) =>
  steps.reduce((at, step) => at?.children[step], id ? document.getElementById(id) : null);

export function readPosition() {
  return {
    page: scrollY,
    focus: pathTo(document.activeElement ?? document.body),
    lists: Array.from(document.querySelectorAll(".more[data-shown]"), (more) => [pathTo(more), more.dataset.shown]),
    panes: Array.from(document.querySelectorAll("#panel, #detail, .scroll"), (pane) => {
      return [pathTo(pane), pane.scrollLeft, pane.scrollTop];
    }),
  };
}

export function restorePosition({ page, focus, lists, panes }) {
  for (const [path, shown] of lists) {
    const more = follow(path);
    while (more && !more.hidden && Number(more.dataset.shown) < Number(shown)) more.click();
  }
  follow(focus)?.focus({ preventScroll: true });
  for (const [path, left, top] of panes) follow(path)?.scrollTo(left, top);
  scrollTo(0, page);
}
