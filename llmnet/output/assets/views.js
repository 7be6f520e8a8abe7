// What a view may add to the page. A correction replaces `book` and `cast`, so a view reads them when it is called.

export const added = { views: [], sections: [], notes: [], colourings: [], tieKinds: [], tieLabels: [] };

/**
 * A tab, placed by its `order` among Network (10), Chapters (20), Places (40), Text (70) and Method (90).
 * `draw(section)` fills it when it is first shown, and again for new data, chapters or width.
 * `update(section, arriving)` follows that, and every change of the address. It has no tab unless `when()` holds.
 */
export function addView(view) {
  added.views.push(view);
  added.views.sort((a, b) => a.order - b.order);
}

/** More about a "character", "tie" or "place" in the side panel: `draw(state)` returns nodes, or nothing. */
export const addSection = (subject, draw) => added.sections.push({ subject, draw });

/** Something to put above a paragraph of the text: `draw(start, end)` returns nodes, or nothing. */
export const addTextNote = (draw) => added.notes.push(draw);

/** Another way to colour characters: `groups()` lists {label, colour, shape}, and `groupOf(who)` indexes that list. */
export const addColouring = (colouring) => added.colourings.push(colouring);

/** Other ties to draw: `rows()` is what Python's `tie_rows` gave, or nothing, and a weight `counts` these words. */
export const addTieKind = (kind) => added.tieKinds.push(kind);

/** A word or two for a tie, in the picture and in a character's list: `label(who, other)` returns them, or nothing. */
export const addTieLabel = (label) => added.tieLabels.push(label);
export const tieLabel = (who, other) => added.tieLabels.flatMap((label) => label(who, other) || []).join(", ");

/**
 * `llmnet open` fills this in, and a report on disk leaves it empty.
 * `correct({add, remove, label})` changes cast.yaml and redraws the page. `choose({title, among, fresh})` asks the reader
 * for one of some characters or places, and gives it, or {name} for a new one if `fresh`, or nothing.
 */
export const live = {};
