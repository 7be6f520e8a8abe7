import pytest
from support_places import mark, travelled
from support_workbench import serving

import llmnet


def test_a_journey_is_drawn_and_its_places_can_be_clicked(visit):
    page = visit(travelled("London", "Paris", "Rome"))
    page.get_by_role("link", name="Map", exact=True).click()
    assert page.locator("#map .stages li > a").all_inner_texts() == ["London", "Paris", "Rome"]
    assert page.locator("#map .legs path").count() == 2
    assert "1,500 km" in page.locator("#map .above").inner_text()
    london, rome = (page.locator(f"[data-place={id}] circle") for id in ("london", "rome"))
    before = rome.bounding_box()["x"] - london.bounding_box()["x"]
    assert before > 100 and rome.bounding_box()["y"] > london.bounding_box()["y"]
    page.get_by_role("button", name="Zoom out").press("Enter")
    assert 0.45 < (rome.bounding_box()["x"] - london.bounding_box()["x"]) / before < 0.55
    rome.click()
    assert "41.89°N, 12.51°E" in page.locator(".whereabouts").inner_text()


@pytest.mark.parametrize("width", [1280, 375])
def test_a_place_is_nested_and_put_on_the_map_by_pointing(browser, tmp_path, width):
    book = mark("{Anne} went from [London|GPE] to [Paris|GPE]. {Anne} slept in [Quenbridge|GPE]. See [Orlop Hall].")
    llmnet.extract(book.document, tmp_path / "out", method=lambda _: book.annotations)

    def saved(act):
        with page.expect_response(lambda response: response.request.method == "POST"):
            act()
        page.wait_for_selector("body:not([aria-busy])")
        return llmnet.load(tmp_path / "out").geography.by_id

    with serving(tmp_path / "out") as server, browser.new_page(viewport={"width": width, "height": 800}) as page:
        page.goto(f"{server.address}report.html#place=orlop-hall")
        page.get_by_role("button", name="Put inside…").click()
        page.wait_for_selector("dialog input:focus")
        page.keyboard.type("Quenbridge")
        assert saved(lambda: page.keyboard.press("Enter"))["orlop-hall"].within == "quenbridge"

        page.locator(".whereabouts").get_by_role("link", name="Quenbridge").click()
        page.get_by_role("button", name="Put on the map").click()
        places = saved(page.locator("[data-place=paris] circle").click)
        assert places["orlop-hall"].location.distance(places["paris"].location) < 10
        page.wait_for_selector("[data-place=quenbridge].chosen")
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert saved(page.get_by_role("button", name="Take off the map").click)["orlop-hall"].location is None
