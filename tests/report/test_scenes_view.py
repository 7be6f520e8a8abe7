"""The Scenes tab, and scenes in the text and the panel."""

from support_report import choose
from support_scenes import staged


def test_scenes_are_listed_drawn_and_lead_to_the_text(visit):
    page = visit(staged())
    page.locator("nav").get_by_role("link", name="Scenes").click()
    assert page.locator("#story-lines .line").count() == 3
    assert page.locator("#scene-list li").count() == 4
    page.locator("#story-lines a", has_text="Bath").click()
    assert page.locator("#scenes h3").text_content() == "2 scenes at Bath"
    choose(page.locator("#place-level"), 3)
    assert "level=region" in page.url
    page.locator(".line-key").get_by_role("link", name="Basil").click()
    assert page.locator("#scenes h3").text_content() == "2 scenes with Basil"
    assert page.locator(".stays li").all_text_contents() == ["Orley, ch. 1–2 "]
    page.get_by_role("link", name="Scene 2,").click()
    assert page.locator(".scene-heading").last.text_content() == "Scene 2 · Orley · Anne, Basil"
