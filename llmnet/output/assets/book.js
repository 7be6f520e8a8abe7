// The data that report_data.py stores in the page, and the questions asked of it.

export let book, cast, characterById, placeById, mentions, speeches, narration, ties, placements, spots, groups;

/** Take in the book's data, or those parts of it that a correction has changed. */
export function load(data) {
  book = { ...book, ...data };
  cast = book.characters;
  characterById = new Map(cast.map((character) => [character.id, character]));
  placeById = new Map(book.places.map((place) => [place.id, place]));
  mentions = book.mentions.map(([start, end, who]) => ({ start, end, who: cast[who] }));
  speeches = book.speeches.map(([start, end, turn, who, to, kind, percent]) => {
    return { start, end, turn, who: cast[who], to: cast[to], kind, percent };
  });
  narration = book.narration.map(([start, end, who]) => ({ start, end, who: cast[who] }));
  spots = book.spots.map(([start, end, place]) => ({ start, end, place: book.places[place] }));
  placements = book.placements.map(([who, place, chapter, ongoing, person, spot, excerpt]) => {
    return { who: cast[who], place: book.places[place], chapter, ongoing, person, spot, excerpt };
  });
}
load(JSON.parse(document.getElementById("book").textContent));

export function chooseTies(rows) {
  ties = rows.map((row) => ({ a: cast[row[0]], b: cast[row[1]], weights: row[2], passages: row[3], row }));
}

export function chooseColouring(colouring) {
  groups = colouring?.groups() ?? book.groups;
  for (const who of cast) who.group = colouring?.groupOf(who) ?? who.community;
}

// Offsets count code points, as in Python, while a JavaScript string counts UTF-16 units.
const letters = /[\u{10000}-\u{10ffff}]/u.test(book.text) ? Array.from(book.text) : null;
export const slice = (start, end) => (letters ? letters.slice(start, end).join("") : book.text.slice(start, end));

const byStart = d3.bisector((mention) => mention.start);
export const startingIn = (list, start, end) => list.slice(byStart.left(list, start), byStart.left(list, end));
export const mentionsIn = (start, end) => startingIn(mentions, start, end);

/** The sum of [chapter, count] pairs over a range of chapters. */
export const within = (counts, { from, to }) =>
  d3.sum(counts, ([chapter, count]) => (chapter >= from && chapter <= to ? count : 0));

/** Those who appear in a range of chapters, with their counts, the most mentioned first. */
export function castIn(range) {
  const counted = cast.map((who) => ({ who, count: within(who.chapters, range) }));
  const whole = range.from === 1 && range.to === book.chapters.length;
  return whole ? counted : counted.filter(({ count }) => count).sort((a, b) => b.count - a.count);
}

export const chapterName = (number) => book.chapters[number - 1].name;
export const chapterAt = (offset) => Math.max(byStart.right(book.chapters, offset), 1);
