// The network's menus: the other kinds of tie, and colour by gender.
import { book } from "../../assets/book.js";
import { addColouring, addTieKind } from "../../assets/views.js";

for (const [id, { title, counts }] of Object.entries(book.views.ties.kinds)) {
  addTieKind({ id, title, counts, rows: () => book.views.ties.kinds[id]?.rows });
}

addColouring({
  id: "gender",
  title: "Gender",
  groups: () => book.views.ties.genders,
  groupOf: (who) => book.views.ties.genders.findIndex(({ gender }) => gender === who.gender),
});
