"""A view in a folder of its own joins the report."""

from support_report import choose, make_result

from llmnet.output import report

SCRIPT = """
import { book, cast } from "../../assets/book.js";
import { words } from "./words.js";
const state = "a name that the page uses too";
addView({ id: "toy", title: "Toy", order: 15, draw: (section) => fill(section, words, action("Mend", () => {})) });
addView({ id: "absent", title: "Absent", order: 16, when: () => false });
addSection("character", ({ who }) => el("h3", {}, `More on ${who.name}`));
addTextNote((start) => start === 0 && el("h3", {}, "Scene 1"));
addColouring({ id: "one", title: "One", groups: () => [{ ...book.groups[0], label: "All" }], groupOf: () => 0 });
addTieKind({ id: "few", title: "Few", counts: "toys", rows: () => book.ties.slice(0, 1) });
"""


def test_a_view_adds_a_tab_a_section_a_note_a_colouring_and_ties(visit, tmp_path, monkeypatch):
    (folder := tmp_path / "toy").mkdir()
    (folder / "toy.js").write_text(SCRIPT.lstrip(), encoding="utf-8")
    (folder / "words.js").write_text("export const words = `${cast.length} people`;\n", encoding="utf-8")
    monkeypatch.setattr(report, "view_folders", lambda: [folder])
    page = visit(make_result())
    assert page.locator("nav a:visible").all_text_contents()[:3] == ["Network", "Toy", "Chapters"]
    choose(page.locator("#colour"), 1)
    choose(page.locator("#tie-kind"), 1)
    assert page.locator("#legend").inner_text() == "All"
    assert page.locator("#ties title").all_text_contents() == ["Agnes and Basil: 3"]
    page.get_by_role("link", name="Toy").click()
    assert page.locator("#toy").inner_text() == "6 people"
    page.get_by_role("link", name="Text").click()
    assert page.locator("#page h3").text_content() == "Scene 1"
    page.locator("#page a").first.click()
    assert page.get_by_role("heading", name="More on Agnes").is_visible()
