"""`llmnet open` in a real browser, at desktop and phone width."""

import shutil

import pytest
from support_report import choose, type_in
from support_workbench import COMMENTED, STORY, make_folder, serving

import llmnet

widths = pytest.mark.parametrize("width", [1280, 375])


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    return make_folder(tmp_path_factory.mktemp("story") / "out")


@pytest.fixture
def folder(story, tmp_path):
    folder = shutil.copytree(story, tmp_path / "out")
    (folder / "cast.yaml").write_text(COMMENTED, encoding="utf-8")
    return folder


@pytest.fixture
def live(browser, folder):
    pages, faults = [], []
    with serving(folder) as server:

        def open_page(width=1280, address=""):
            pages.append(page := browser.new_page(viewport={"width": width, "height": 800}))
            page.on("pageerror", lambda error: faults.append(error.stack))
            page.goto(f"{server.address}report.html#{address}")
            page.wait_for_selector("[data-ready]")
            return page

        yield open_page
        for page in pages:
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
            page.close()
    assert faults == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def saved(page, act):
    """Do something that sends a change, and wait until the page shows it."""
    with page.expect_response(lambda response: response.request.method == "POST"):
        act()
    page.wait_for_selector("body:not([aria-busy])")


def answer(page, words):
    page.wait_for_selector("dialog input:focus")
    page.keyboard.type(words)
    saved(page, lambda: page.keyboard.press("Enter"))


def words_of(folder):
    """What each character is called, mention by mention, as `llmnet build` would have it."""
    characters = llmnet.load(folder).cast.characters
    return {c.name: [STORY[m.start : m.end] for m in c.mentions] for c in characters}


@widths
def test_rename_merge_split_drop_restore_and_undo_them_all(live, folder, width):
    page = live(width, "who=zoe")
    press(page, "Rename")
    answer(page, "<b>Zoë: Lark")
    assert page.locator("#detail h2").text_content() == "<b>Zoë: Lark"
    press(page, "Merge")
    answer(page, "finch")
    assert page.locator("#detail dd").first.text_content() == "Mr. Finch, Zoë"
    press(page, "Split")
    page.get_by_role("checkbox", name="Mr. Finch").click()
    choose(page.get_by_label("From chapter"), 2)
    page.get_by_role("combobox", name="Find by any name").click()
    answer(page, "Young Finch")
    assert words_of(folder)["Young Finch"] == ["Mr. Finch", "Mr. Finch"]
    press(page, "Close")
    page.locator("#cast").get_by_text("Mrs. Rudd").click()
    saved(page, lambda: press(page, "Drop"))
    assert "Mrs. Rudd" not in words_of(folder)
    page.locator("nav").get_by_text("Corrections").click()
    saved(page, lambda: press(page, "Restore"))
    assert "Mrs. Rudd" in page.locator("#cast").text_content()
    page.reload()
    for _ in range(5):
        saved(page, page.locator("#undo").click)
    assert page.locator("#undo").is_disabled()
    assert (folder / "cast.yaml").read_text(encoding="utf-8") == COMMENTED


@widths
def test_a_mention_a_speech_and_a_description_are_given_to_another(live, folder, width):
    page = live(width, "view=text")
    press(page, "She")
    answer(page, "zoe")
    assert page.locator("#page a:focus").get_attribute("title") == "Zoë"
    page.locator(".voices a").first.click()
    answer(page, "mrs rudd")
    assert page.locator(".voices a").first.text_content().startswith("Mrs. Rudd")
    choose(page.locator("#page-choice"), 3)
    press(page, "the fiend")
    page.locator("dialog").get_by_text("whoever has it now").click()
    page.get_by_role("combobox", name="Find by any name").click()
    answer(page, "The Creature")
    result, words = llmnet.load(folder), words_of(folder)
    assert (words["Zoë"], words["The Creature"]) == (["She", "Zoë", "Zoë"], ["the fiend", "the fiend"])
    assert result.cast.speeches[0].speaker == "mrs-rudd"


def test_selected_words_become_a_mention_or_get_a_narrator(live, folder):
    page = live(address=f"view=text&at={STORY.index('I saw')}")

    def drag_over(words):
        left, right, y = page.evaluate(
            """(words) => {
                const node = [...document.querySelector(".here").childNodes].find((n) => n.data?.includes(words));
                const range = new Range();
                range.setStart(node, node.data.indexOf(words));
                range.setEnd(node, range.startOffset + words.length);
                const box = range.getBoundingClientRect();
                return [box.left + 1, box.right - 1, box.top + box.height / 2];
            }""",
            words,
        )
        page.mouse.move(left, y)
        page.mouse.down()
        page.mouse.move(right, y, steps=2)
        page.mouse.up()

    drag_over("he gat")
    press(page, "Who is this?")
    answer(page, "zoe")
    assert words_of(folder)["Zoë"][-1] == "the gate"
    drag_over("I saw")
    press(page, "Who narrates?")
    page.get_by_text("From its start").click(position={"x": 5, "y": 10})
    page.get_by_role("combobox", name="Find by any name").click()
    answer(page, "avery")
    (told,) = [told for told in llmnet.load(folder).cast.narration if told.narrator == "miss-avery"]
    assert (told.start, told.end > STORY.index("Mr. Quill ran")) == (STORY.index("I saw"), True)


@widths
def test_the_queue_is_answered_by_one_key_and_stays_answered(live, folder, width):
    page = live(width, "view=review")
    question = page.locator("#review h2")
    first, doubts = question.text_content(), len(llmnet.load(folder).cast.doubts)
    assert all(name in first for name in llmnet.load(folder).cast.doubts[0].names)
    assert page.locator("#review mark").count() > 0
    for key in "yn":
        saved(page, lambda: page.keyboard.press(key))  # noqa: B023
        assert question.text_content() != first
        assert len(llmnet.load(folder).cast.doubts) < doubts
        saved(page, lambda: page.keyboard.press("u"))
        assert question.text_content() == first
    page.keyboard.press("s")
    assert question.text_content() != first


def test_an_edit_made_elsewhere_appears_and_is_not_overwritten(live, folder):
    page = live(address="who=zoe")
    press(page, "Rename")
    (folder / "cast.yaml").write_text(typed := "rename: {Zoë: Zoë Wren}  # mine\n", encoding="utf-8")
    answer(page, "Zoë Lark")
    assert "changed elsewhere" in page.locator("#toast").text_content()
    assert page.locator("#detail h2").text_content() == "Zoë Wren"
    assert (folder / "cast.yaml").read_text(encoding="utf-8") == typed
    (folder / "cast.yaml").write_text("rename: [", encoding="utf-8")
    page.get_by_role("alert").filter(has_text="cast.yaml, line 1").wait_for()


def test_a_character_known_by_descriptions_is_added(live, folder):
    page = live(address="view=corrections")
    press(page, "Add a character")
    page.keyboard.type("The Creature")
    type_in(page.get_by_label("What the book calls them"), "the fiend, ")
    saved(page, lambda: page.keyboard.press("Enter"))
    assert words_of(folder)["The Creature"] == ["the fiend", "the fiend"]


def test_a_ties_passages_come_from_the_server(live):
    page = live(address="who=zoe&other=mr-finch")
    assert page.locator("blockquote").text_content() == "Zoë met Mr. Finch in Norwich, and Zoë laughed."


def test_a_relation_is_added_and_taken_back(live, folder):
    page = live(address="who=mrs-rudd&other=mr-finch")
    press(page, "Set their relation")
    answer(page, "spouse")
    page.get_by_role("link", name="Family", exact=True).click()
    assert page.locator("#family .couple a").all_text_contents() == ["Mr. Finch", "Mrs. Rudd"]
    assert ("mr-finch", "spouse", "mrs-rudd") in [relation.key for relation in llmnet.load(folder).relations]
    saved(page, lambda: press(page, "This is wrong"))
    assert not any("mr-finch" in relation.pair for relation in llmnet.load(folder).relations)


def test_a_scene_is_corrected_by_pointing(live, folder):
    page, before = live(address="view=scenes"), llmnet.load(folder).scenes
    press(page, "Add someone")
    answer(page, "kitty")
    press(page, "Change place")
    answer(page, "norwich")
    assert "Norwich" in page.locator("#scene-list li").first.text_content()
    page.get_by_role("link", name="Scene 1,").click()
    page.locator(".scene-start + *").first.hover()
    saved(page, lambda: press(page, "Start a scene"))
    after = llmnet.load(folder).scenes
    assert (len(after), len(after[0].present), after[0].place) == (
        len(before) + 1,
        len(before[0].present) + 1,
        "norwich",
    )
    saved(page, lambda: press(page, "Join to the last"))
    assert len(llmnet.load(folder).scenes) == len(before)


def test_a_mention_of_a_place_is_given_to_another(live, folder):
    page = live(375, "view=text")
    press(page, "Thornby")
    answer(page, "norwich")
    places = llmnet.load(folder).geography.places
    assert [STORY[slice(*span)] for span in places[0].mentions] == ["Thornby", "Norwich", "Norwich"]
