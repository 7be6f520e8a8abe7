"""The report in a real browser."""

from dataclasses import replace
from itertools import combinations

import pytest
from support_report import FILLER, PEOPLE, TEXT, choose, crowd_result, graph_result, make_result, type_in

from llmnet.annotations import Gap
from llmnet.cast.model import Narrated, Speech
from llmnet.options import BuildOptions

VIEWS = ("Chapters", "Places", "Text", "Corrections", "Method", "Network")


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_text_contents()]


def tab(page, name):
    page.locator("nav").get_by_role("link", name=name).click()


def node(page, name):
    return page.locator("#nodes").get_by_role("button", name=name, exact=True)


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_click_on_a_character_shows_aliases_gender_ties_and_places(visit):
    page = visit(make_result())
    assert texts(page, "#nodes text") == [names[0] for names in PEOPLE.values()]
    node(page, "Agnes").locator("path").click()
    assert texts(page, "#detail dd")[:2] == ["Agnes, Miss Grey", "female"]
    assert texts(page, "#detail .name") == ["Basil", "Zoë", "the mill", "the orchard"]
    assert texts(page, "#detail .count") == ["3", "1", "2", "1"]


def test_a_click_on_a_tie_shows_its_passages_which_lead_to_the_text_and_back(visit):
    page = visit(make_result())
    (x1, y1), (x2, y2) = (middle(node(page, name).locator("path")) for name in ("Agnes", "Basil"))
    page.mouse.click((x1 + x2) / 2, (y1 + y2) / 2)
    assert texts(page, "blockquote") == [
        "Agnes met Basil in the mill.",
        "Basil laughed at Miss Grey.",
        "Agnes wrote to Basil.",
    ]
    assert texts(page, "blockquote mark:not(.second)") == ["Agnes", "Miss Grey", "Agnes"]
    assert texts(page, "blockquote mark.second") == ["Basil"] * 3
    start = TEXT.index("Basil laughed")
    assert f"offsets {start}–{start + 27}" in texts(page, ".passage p")[1]
    page.locator(".passage a").nth(1).click()
    assert texts(page, "#page .here") == ["Basil laughed at Miss Grey."]
    page.go_back()
    page.wait_for_selector("#graph")
    assert texts(page, "#detail h2") == ["Agnes and Basil"]


def test_search_finds_any_alias_whatever_the_case_and_accents(visit):
    page = visit(make_result())
    type_in(page.get_by_role("searchbox"), "ZOE")
    assert texts(page, "#cast .name") == ["Zoë"]
    assert texts(page, ".node:not(.faint) text") == ["Zoë"]
    type_in(page.get_by_role("searchbox"), "grey miss")
    page.keyboard.press("Enter")
    assert texts(page, "#detail h2") == ["Agnes"]
    type_in(page.get_by_role("searchbox"), "nobody")
    assert texts(page, "#cast-heading") == ["0 characters found"]


def test_the_search_box_takes_editing_keys_and_lets_tab_through(visit):
    page = visit(make_result())
    box = page.get_by_role("searchbox")
    type_in(box, "asix")
    for key in ("Backspace", "Home", "b"):
        page.keyboard.press(key)
    assert box.input_value() == "basi"
    page.keyboard.press("Tab")
    assert texts(page, "#cast a:focus .name") == ["Basil"]


@pytest.mark.parametrize("view", VIEWS)
def test_no_control_traps_the_keyboard(visit, view):
    page = visit(make_result())
    tab(page, view)
    page.evaluate("window.stops = new Set(); addEventListener('focusin', (event) => stops.add(event.target))")
    for _ in range(80):
        page.keyboard.press("Tab")
        if page.locator("nav a:focus").count() and page.evaluate("stops.has(document.getElementById('search'))"):
            return
    pytest.fail("Tab never comes round to the top of the page")


def test_threshold_and_size_filter_the_network(visit):
    page = visit(make_result())
    assert page.locator("#ties > g").count() == 4
    page.get_by_label("Least weight").press("ArrowRight")
    assert texts(page, "#weight-shown") == ["2"]
    assert texts(page, "#ties title") == ["Dunstan and Zoë: 2", "Agnes and Basil: 3"]
    page.locator("#size").click()
    for key in ("Home", "ArrowRight"):
        page.keyboard.press(key)
    assert texts(page, "#nodes text") == ["Agnes", "Basil"]
    page.locator("#cast").get_by_text("Nan").click()
    assert texts(page, "#nodes text") == ["Agnes", "Basil", "Nan"]


def test_zooming_and_dragging_move_characters_without_selecting_them(visit):
    page = visit(make_result())
    agnes = node(page, "Agnes").locator("path")
    x, y = middle(agnes)
    page.get_by_label("Zoom in").click()
    assert middle(agnes) != (x, y)
    page.get_by_role("button", name="Fit").click()
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 40, y + 20, steps=2)
    page.mouse.up()
    assert middle(agnes) == pytest.approx((x + 40, y + 20), abs=2)
    assert page.locator("#detail").is_hidden()
    page.mouse.down()
    page.mouse.move(x, 2, steps=2)
    page.mouse.up()
    page.get_by_role("button", name="Fit").click()
    assert middle(agnes) == pytest.approx((x, y), abs=2)


@pytest.mark.parametrize(("first", "last"), [(1, 1), (2, 2), (2, 3)])
def test_a_chapter_range_shows_the_network_that_python_gives(visit, first, last):
    result = make_result()
    page = visit(result)
    choose(page.get_by_label("First chapter"), first - 1)
    choose(page.get_by_label("Last chapter"), last - 1)
    graphs = [result.networks_by_chapter()[number] for number in range(first, last + 1)]
    assert set(texts(page, "#nodes text")) == {name for graph in graphs for _, name in graph.nodes(data="name")}
    weights = sorted(weight for graph in graphs for *_, weight in graph.edges(data="weight"))
    assert [int(title.split(": ")[1]) for title in texts(page, "#ties title")] == weights


def test_who_appears_in_which_chapter_and_who_is_where(visit):
    page = visit(make_result())
    tab(page, "Chapters")
    assert page.locator("#presence tbody tr").nth(1).locator(".shaded").count() == 1
    page.get_by_title("Zoë, Chapter 2: 2 mentions").click()
    assert texts(page, "#page .chosen") == ["Zoë", "Zoë"]
    tab(page, "Places")
    assert texts(page, ".place a") == [
        *("the mill indoor", "Agnes 2", "Basil 1"),
        *("the orchard outdoor", "Zoë 1", "Dunstan 1", "Agnes 1"),
    ]
    assert texts(page, "#itinerary tbody th") == ["the mill indoor", "the orchard outdoor"]
    page.locator(".place").get_by_role("link", name="Dunstan").click()
    assert texts(page, "blockquote mark") == ["Dunstan", "the orchard"]


def test_the_whole_text_is_there_with_each_mention_linked(visit):
    result = make_result()
    page = visit(result)
    tab(page, "Text")
    page.locator("#page").get_by_text("Miss Grey").click()
    assert texts(page, "#detail h2") == ["Agnes"]
    read, links = "", 0
    for number in range(3):
        choose(page.locator("#page-choice"), number)
        read += page.locator("#page").text_content()
        links += page.locator("#page a").count()
    assert read == TEXT
    assert links == sum(len(each.mentions) for each in (*result.cast.characters, *result.geography.places))


def test_it_works_by_keyboard_alone(visit):
    page = visit(make_result())

    def reach(selector, key="Tab"):
        for _ in range(60):
            page.keyboard.press(key)
            if page.locator(f"{selector}:focus").count():
                return page.keyboard.press("Enter")
        pytest.fail(f"Tab never reaches {selector}")

    reach(".node[aria-label=Dunstan]")
    reach("#detail .rows a")
    assert texts(page, "h2:focus") == ["Dunstan and Zoë"]
    page.keyboard.press("Escape")
    assert texts(page, ".node:focus text") == ["Dunstan"]
    reach("nav [data-view=chapters]", "Shift+Tab")
    tabs_after = page.locator("nav [data-view=chapters] ~ a:visible").count()
    for key in (*["Tab"] * (tabs_after + 3), "ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    assert texts(page, "#page .here") == ["Agnes sat in the mill."]


def test_method_and_gaps_are_in_plain_sight(visit):
    start = TEXT.index("Nan scolded")
    run = {"method": "llm-coref", "model": "acme/large", "prompts": {"marked": "c0ffee"}}
    page = visit(make_result(gaps=(Gap(start, start + 20, "coreference", "refused <b>"),), run=run))
    assert "LLM-Coref (acme/large)" in page.locator("header").inner_text()
    assert "1 passage not covered" in page.get_by_role("alert").inner_text()
    page.get_by_role("alert").get_by_role("link").click()
    assert "c0ffee" in page.locator("#method").inner_text()
    assert texts(page, "#gaps li") == [f"Chapter 3, offsets {start}–{start + 20} (coreference): refused <b>"]
    page.locator("#gaps a").click()
    assert texts(page, "#page .gap") == ["Nan scolded Dunstan."]


def test_markup_stays_text_and_offsets_survive_emoji(visit):
    name = '<img src=x>&amp;"{{ 7 }}'
    line = f"🙂🙂 \x07</script><!--<script> {name} met \u2028Basil\x1b."
    page = visit(make_result(f"{line}\n", {"x": (name,), "basil": ("Basil",)}, title="</title><i>T</i>"))
    assert page.locator("h1").text_content() == "</title><i>T</i>"
    page.locator("#cast a").first.click()
    page.locator("#detail .rows a").first.click()
    assert texts(page, "blockquote mark") == [name, "Basil"]
    for view in VIEWS:
        tab(page, view)
    assert page.locator("#page").text_content() == f"{line}\n"
    assert texts(page, "#page a") == texts(page, "#nodes text") == [name, "Basil"]
    assert page.locator("img, i").count() == 0


@pytest.mark.parametrize(("width", "scheme", "dark"), [(1280, "light", False), (360, "dark", True)])
def test_labels_are_readable_and_nothing_spills_over(visit, width, scheme, dark):
    page = visit(crowd_result(60, 900), viewport={"width": width, "height": 850}, color_scheme=scheme)
    boxes = [label.bounding_box() for label in page.locator(".node:not(.crowded) text").all()]
    assert len(boxes) == (12 if width == 360 else 25)
    assert all(box["x"] >= 0 and box["x"] + box["width"] <= width and box["height"] >= 13 for box in boxes)
    for a, b in combinations(boxes, 2):
        across = min(a["x"] + a["width"], b["x"] + b["width"]) - max(a["x"], b["x"])
        down = min(a["y"] + a["height"], b["y"] + b["height"]) - max(a["y"], b["y"])
        assert min(across, down) < 4  # the boxes include each label's halo
    red = page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")
    assert (int(red) < 60) == dark
    shapes = [path.get_attribute("d") for path in page.locator("#legend path").all()]
    assert len(set(shapes)) == len(shapes) > 1
    for view in VIEWS:
        tab(page, view)
        assert page.evaluate("document.documentElement.scrollWidth") <= width


def test_no_characters(visit):
    page = visit(make_result(people={}))
    assert page.get_by_role("heading", name="No characters were found").is_visible()
    for view in VIEWS:
        tab(page, view)
    assert "Agnes met Basil" in page.locator("#page").text_content()


def test_one_character(visit):
    page = visit(make_result(people={"nan": ("Nan",)}))
    node(page, "Nan").locator("path").click()
    assert texts(page, "#detail h2") == ["Nan"]


def test_llm_e2e_has_a_network_and_says_what_it_lacks(visit):
    page = visit(graph_result())
    assert texts(page, "#ties title") == ["Agnes and Zoë: 8"]
    node(page, "Agnes").locator("path").click()
    page.locator("#detail .rows a").click()
    assert page.locator(".passage").count() == 2
    for view in ("Places", "Text"):
        tab(page, view)
        assert "does not locate mentions" in page.locator("main").inner_text()


def test_thousands_of_characters_in_one_paragraph_are_shown_a_part_at_a_time(visit):
    page = visit(crowd_result(2100, 4000, separator=" "))
    assert page.locator("#nodes > g").count() == 25
    type_in(page.get_by_role("searchbox"), "Person2099")
    page.keyboard.press("Enter")
    assert "Person2099" in texts(page, ".node.chosen text")[0]
    page.get_by_role("link", name="first mention").click()
    assert "Person2099" in texts(page, "#page .chosen")[0]
    assert len(page.locator("#page").text_content()) <= 60_000


def test_the_text_shows_who_narrates_and_who_speaks_with_what_confidence(visit):
    result = make_result()
    first, second = TEXT.index("Agnes met"), TEXT.index("Basil laughed")
    speeches = (Speech(first, first + 5, 0, "basil", None, "letter", 0.55), Speech(second, second + 5, 1, None, None))
    cast = replace(result.cast, speeches=speeches, narration=(Narrated(first, len(TEXT), "zoe"),))
    page = visit(replace(result, cast=cast))
    tab(page, "Text")
    assert texts(page, ".voices > *") == ["Narrated by Zoë", "Letter: Basil? 55%", "speaker unknown"]


def test_search_puts_an_exact_name_first_and_knows_letters_with_strokes(visit):
    people = {"mrs": ("Mrs. Bennet",), "mr": ("Mr. Bennet",), "soren": ("Søren",), "lukasz": ("Łukasz Æbelø",)}
    page = visit(make_result("Mrs. Bennet, Mrs. Bennet, Mr. Bennet, Søren, Łukasz Æbelø.", people))
    for query, names in (
        ("Mr. Bennet", ["Mr. Bennet", "Mrs. Bennet"]),
        ("soren", ["Søren"]),
        ("aebelo luk", ["Łukasz Æbelø"]),
    ):
        type_in(page.get_by_role("searchbox"), query)
        assert texts(page, "#cast .name") == names


@pytest.mark.parametrize("width", [1280, 375])
def test_a_passage_opens_in_sight_and_back_returns_to_it(visit, width):
    text = f"Agnes met Basil. {FILLER * 3}" * 40
    page = visit(
        make_result(text, {id: PEOPLE[id] for id in ("agnes", "basil")}), viewport={"width": width, "height": 700}
    )
    page.locator("#cast a").first.click()
    page.locator("#detail .rows a").first.click()
    page.get_by_role("button", name="Show more").click()
    source = page.locator(".passage a").nth(20)
    source.scroll_into_view_if_needed()
    before = middle(source)
    source.click()
    x, y = middle(page.locator("#page a").nth(40))
    assert page.evaluate(f"document.elementFromPoint({x}, {y})?.textContent") == "Agnes"
    page.locator("#page a").nth(41).click()
    page.go_back()
    page.go_back()
    page.wait_for_selector("#graph")
    assert middle(page.locator(".passage a:focus")) == middle(source) == pytest.approx(before, abs=1)


def test_a_long_passage_shows_both_characters_before_it_is_unfolded(visit):
    result = make_result(f"Agnes came. {FILLER * 20}Basil left.")
    page = visit(replace(result, options=BuildOptions(unit="paragraphs")))
    page.locator("#cast a").first.click()
    page.locator("#detail .rows a").first.click()
    assert texts(page, "blockquote mark") == ["Agnes", "Basil"]
    assert len(texts(page, "blockquote")[0]) < 400
    page.get_by_role("button", name="Show the whole passage").click()
    assert texts(page, "blockquote") == [result.document.text]


def test_a_highlighted_tie_wins_a_click_where_faded_ones_cross_it(visit):
    page = visit(crowd_result(25, 500))
    page.locator("#cast a").nth(9).click()
    selected = page.url
    points = page.evaluate("""() => Array.from(document.querySelectorAll(".tie.chosen .ink")).flatMap((ink) =>
        d3.range(0.2, 0.8, 0.02).flatMap((share) => {
            const { x, y } = ink.getPointAtLength(share * ink.getTotalLength()).matrixTransform(ink.getScreenCTM());
            const under = document.elementsFromPoint(x, y);
            const crossed = under.some((each) => each.closest(".tie.faint")) && !under[0].closest(".node");
            return crossed ? [[x, y]] : [];
        }))""")
    name = texts(page, "#detail h2")[0]
    assert points
    for x, y in points[:3]:
        page.mouse.click(x, y)
        assert name in texts(page, "#detail h2 mark")
        page.go_back()
        page.wait_for_url(selected)


def test_the_address_holds_the_sliders_and_the_range_limits_every_tab(visit):
    page = visit(make_result())
    page.get_by_label("Least weight").press("ArrowRight")
    page.locator("#size").press("ArrowLeft")
    page.reload()
    assert texts(page, "#size-shown, #weight-shown") == ["5", "2"]
    choose(page.get_by_label("First chapter"), 2)
    page.locator("#cast").get_by_text("Agnes").click()
    assert "1 mention in 1 chapter" in page.locator("#detail").inner_text()
    tab(page, "Chapters")
    assert texts(page, "#presence thead th") == ["Chapter", "3"]
    tab(page, "Places")
    assert texts(page, ".place a") == ["the orchard outdoor", "Agnes 1"]
    assert page.get_by_label("First chapter").is_visible()
