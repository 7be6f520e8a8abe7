from itertools import combinations

import matplotlib
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree
from matplotlib.backends.backend_agg import FigureCanvasAgg
from support_report import crowd_result, find_names, graph_result, make_book, staged_result
from typer.testing import CliRunner

import llmnet
from llmnet.annotations import Gap
from llmnet.cli import app
from llmnet.errors import LlmnetError
from llmnet.output.figures import (
    draw_itineraries,
    draw_network,
    draw_presence,
    draw_storylines,
    save_figure,
    to_bytes,
    write_figures,
)
from llmnet.output.figures_style import house_style
from llmnet.output.layout import arrange, positions
from llmnet.output.palette import COLOURS, group_characters


def words(figure):
    return [text.get_text() for text in figure.axes[0].texts]


def rows(axes):
    return [label.get_text() for label in axes.get_yticklabels()]


@pytest.mark.parametrize("top", [1, 2, 25, 80])
def test_no_label_touches_another_or_a_marker_or_leaves_the_page(top):
    figure = draw_network(crowd_result(90, 900), top=top)
    with house_style():
        FigureCanvasAgg(figure).draw()
        labels = [text.get_window_extent() for text in figure.axes[0].texts]
    markers = [patch.get_window_extent() for patch in figure.axes[0].patches[:top]]
    assert len(labels) > top
    assert not any(a.overlaps(b) for a, b in combinations(labels, 2))
    assert not any(label.overlaps(marker) for label in labels for marker in markers)
    assert all(figure.bbox.contains(*corner) for box in labels + markers for corner in box.corners())


@given(
    st.lists(
        st.tuples(st.integers(0, 3), st.integers(0, 3), st.integers(2, 14), st.integers(5, 150)),
        min_size=1,
        max_size=12,
    )
)
def test_labels_get_room_however_crowded_the_start(things):
    things = np.array(things, dtype=float)
    radii, labels = things[:, 2], np.column_stack([things[:, 3], np.full(len(things), 10)])
    points, centres = arrange(things[:, :2] * 9, radii, labels, 1 - np.eye(len(things)), 200)
    centres, sizes = np.vstack([centres, points]), np.vstack([labels, 2 * np.column_stack([radii, radii])])
    for a, b in combinations(range(len(centres)), 2):
        assert (np.abs(centres[a] - centres[b]) + 1e-6 >= (sizes[a] + sizes[b]) / 2).any()
    assert (np.abs(centres[:, 0] - 100) + sizes[:, 0] / 2 <= 100 + 1e-6).all()


@given(st.integers(0, 9), st.lists(st.tuples(st.integers(0, 8), st.integers(0, 8), st.integers(1, 5000))))
def test_any_network_fits_the_unit_square(size, edges):
    weights = np.zeros((9, 9))
    for a, b, weight in edges:
        weights[a, b] = weights[b, a] = weight * (a != b)
    points = positions(weights[:size, :size], [0] * size)
    assert points.shape == (size, 2)
    assert ((points >= 0) & (points <= 1)).all()


def test_strong_ties_are_drawn_short():
    weights = np.kron(np.eye(2), np.full((4, 4), 49)) + 1
    np.fill_diagonal(weights, 0)
    points = positions(weights, [0] * 8)
    lengths = np.hypot(*(points[:, None] - points).T)
    assert lengths[weights == 50].mean() < lengths[weights == 1].mean() / 2


def test_communities_differ_in_shape_so_greyscale_loses_nothing():
    people = {f"p{number}": (f"P{number}x",) for number in range(20)}
    text = "".join(f"P{number}x met P{number + 1}x. {'And so on. ' * 12}" for number in range(0, 20, 2))
    groups, group_of = group_characters(staged_result(text, people))
    assert len({group.shape for group in groups}) == len(groups) == len(COLOURS) + 1
    assert groups[0].label == "P0x, P1x"
    assert groups[group_of["p19"]].label == "Others"


def test_the_network_says_what_it_leaves_out():
    result = staged_result(gaps=(Gap(0, 9, "coreference", "refused"),))
    figure = draw_network(result, top=4, min_weight=2)
    assert words(figure)[:4] == ["Agnes", "Basil", "Zoë", "Dunstan"]
    assert len(figure.axes[0].collections[0].get_segments()) == 2
    assert words(figure)[-1] == (
        "4 of 6 characters, sized by mentions. Ties of weight below 2 are left out. Passages not covered: 1."
    )
    assert draw_presence(result).get_suptitle() == "Passages not covered: 1."
    assert words(draw_network(result, chapters=(2, 2)))[-1].startswith("3 of 3 characters in chapter 2,")


def test_presence_holds_the_mentions_by_chapter():
    axes = draw_presence(staged_result(), top=3).axes[0]
    assert rows(axes) == ["Agnes", "Basil", "Zoë"]
    assert axes.collections[0].get_array().filled(0).tolist() == [[4, 1, 1], [3, 0, 0], [1, 2, 0]]


def test_an_itinerary_follows_a_character_named_by_any_alias():
    (axes,) = draw_itineraries(staged_result(), characters=["miss grey"]).axes
    assert (axes.get_title("left"), rows(axes)) == ("Agnes", ["the mill", "the orchard"])
    assert axes.lines[0].get_xydata()[::2].round().tolist() == [[1, 0], [2, 0], [3, 1]]


def test_story_lines_meet_in_the_bands_of_places():
    figure = draw_storylines(staged_result(), top=2)
    assert rows(figure.axes[0]) == ["the mill", "the orchard"]
    assert [text.get_text() for text in figure.legends[0].texts][:2] == ["Agnes", "Basil"]
    assert [len(line.get_segments()) for line in figure.axes[0].collections] == [3, 1]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("draw", [draw_presence, draw_itineraries, draw_storylines])
def test_long_names_and_many_chapters_stay_on_the_page(draw):
    name = "The Dowager Marchioness of Wymondham-Warrington"
    text = "".join(f"Chapter {number}\n\n{name} met Basil in the mill.\n\n" for number in range(1, 201))
    figure = draw(staged_result(text, {"x": (name,), "basil": ("Basil",)}))
    with house_style():
        used = figure.get_tightbbox()
    assert all(figure.bbox_inches.contains(*corner) for corner in used.corners())


def test_names_are_neither_markup_nor_mathematics():
    name = "$\\x{$ --><b>&\x07"
    result = staged_result(f"{name} met Basil in the mill.", {"x": (name,), "basil": ("Basil",)})
    for draw in (draw_network, draw_presence, draw_itineraries, draw_storylines):
        assert not etree.fromstring(to_bytes(draw(result), "svg")).findall(".//{*}b")


def test_saving_twice_or_under_other_settings_changes_nothing(tmp_path):
    figure = draw_itineraries(staged_result())
    first = to_bytes(figure, "pdf")
    save_figure(figure, tmp_path / "figure.PNG", dpi=50)
    with matplotlib.rc_context({"font.size": 30, "savefig.bbox": "tight", "axes.facecolor": "red"}):
        assert first == to_bytes(figure, "pdf") == to_bytes(draw_itineraries(staged_result()), "pdf")
    assert b"/Type3" not in first


def test_a_notebook_shows_the_result_and_its_figure():
    assert staged_result()._repr_png_().startswith(b"\x89PNG")
    assert staged_result().draw(top=3)._repr_png_().startswith(b"\x89PNG")


def test_llm_e2e_has_every_figure_but_itineraries(tmp_path):
    assert [path.name for path in write_figures(graph_result(), tmp_path, formats=["svg"])] == [
        "network.svg",
        "presence.svg",
    ]
    with pytest.raises(LlmnetError, match="no itinerary"):
        draw_itineraries(graph_result())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"formats": ["svg", "gif"]}, "svg, pdf or png"),
        ({"chapters": (2, 9)}, "within 1-3"),
        ({"top": 5000}, "1 to 150"),
        ({"font": "No Such Font"}, "no font"),
        ({"characters": ["Agnez"]}, "Did you mean “Agnes”"),
        ({"characters": ["Nan"]}, "Nan is not"),
    ],
)
def test_a_wrong_option_writes_nothing(tmp_path, options, message):
    with pytest.raises(LlmnetError, match=message):
        write_figures(staged_result(), tmp_path / "figures", **options)
    assert not (tmp_path / "figures").exists()


def test_no_characters_is_told_plainly():
    with pytest.raises(LlmnetError, match="no characters to draw"):
        draw_network(staged_result(people={}))


def test_the_command(tmp_path):
    llmnet.extract(make_book(), tmp_path / "out", method=find_names)

    def run(*options):
        return CliRunner().invoke(app, ["figures", str(tmp_path / "out"), "--dpi", "50", *options])

    assert run().exit_code == run("--chapters", "1-2", "--format", "pdf").exit_code == 0
    starts = {path.name: path.read_bytes()[:4] for path in (tmp_path / "out" / "figures").iterdir()}
    kinds = {"svg": b"<?xm", "pdf": b"%PDF", "png": b"\x89PNG"}
    expected = {f"{name}.{suffix}": start for name in ("network", "presence") for suffix, start in kinds.items()}
    assert starts == expected | {"network-1-2.pdf": b"%PDF"}
    assert run("--chapters", "one").exit_code == 2
    (tmp_path / "out" / "cast.yaml").write_text("rename: {Agnes: 林黛玉}", encoding="utf-8")
    assert "--font" in run("--format", "png").output
