"""The Family tab, and relations and warmth on a tie."""

from dataclasses import replace

from support_relations import STORY, by_rule
from support_report import choose

from llmnet.annotations import Claim
from llmnet.pipeline import assemble
from llmnet.text import parse_text


def claim(source, target, words, **said):
    start = STORY.index(words)
    return Claim(source, target, (0, len(STORY)), (start, start + len(words)), **said)


def test_the_tree_leads_to_evidence_and_ties_have_kinds(visit):
    document = parse_text(STORY)
    claims = (
        claim("Agnes", "Dr. Quill", "could not bear", warmth=-1),
        claim("Agnes", "Dr. Quill", "with all her heart", warmth=2),
        claim("Agnes", "Dr. Quill", "had come to love", role="lover"),
    )
    page = visit(assemble(document, replace(by_rule(document), claims=claims)))
    page.get_by_role("link", name="Family", exact=True).click()
    assert page.locator("#family .tree > ul > li > .couple a").all_text_contents() == ["Mr. Hale", "Mrs. Hale"]
    children = page.locator("#family li li a")
    assert children.all_text_contents() == ["Agnes Hale", "Tom Hale"]
    children.first.click()
    assert "Agnes Hale is the daughter of Mr. Hale" in page.locator(".relation").inner_text()
    assert "Agnes was his daughter" in page.locator(".relation blockquote").inner_text()

    page.get_by_role("link", name="Network", exact=True).click()
    choose(page.locator("#tie-kind"), page.locator("#tie-kind option").all_text_contents().index("Social only"))
    (title,) = page.locator("#ties title").all_text_contents()
    assert title.startswith("Agnes Hale and Dr. Quill")
    page.locator("#detail-body h2").get_by_role("link", name="Agnes Hale").click()
    page.locator(".relations").get_by_role("link", name="Dr. Quill").click()
    assert "lovers" in page.locator("#network").text_content()
    page.locator(".warmth rect.cool").click()
    assert "could not bear" in page.locator(".warmth blockquote").inner_text()
    page.keyboard.press("ArrowRight")
    assert "with all her heart" in page.locator(".warmth blockquote").inner_text()
