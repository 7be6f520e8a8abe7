"""Undoes moves that nobody makes. A family's house draws their scenes to it, even while they are away together."""

from itertools import groupby

import numpy as np

from llmnet.scenes.story import holding
from llmnet.scenes.whereabouts import Setting, Table
from llmnet.text.document import Indices


def steadied(setting: Setting, sites: Indices, known: Table) -> Indices:
    """The site of each scene, after a run at a seat has joined a longer run beside it in its chapter.

    It does so if someone is in both, unless the narration puts anyone at that seat, or it is `known` to be there.
    """
    sites, lengths = sites.copy(), setting.story.ends(setting.starts) - setting.starts
    chapters, is_sure = (
        holding(setting.story.chapters, setting.starts),
        (setting.shown + known >= 0.25) | ~setting.is_seat,
    )

    def moves(scenes: list[int]) -> list[tuple[int, int, list[int], int]]:
        """The runs that may move and where to, behind what sorts the shortest run and the longest neighbour first."""
        runs = [list(run) for _, run in groupby(scenes, sites.__getitem__)]
        return [
            (lengths[run].sum(), -lengths[other].sum(), run, sites[other[0]])
            for at, run in enumerate(runs)
            if sites[run[0]] >= 0 and not is_sure[run, sites[run[0]]].any()
            for other in runs[max(at - 1, 0) : at] + runs[at + 1 : at + 2]
            if sites[other[0]] >= 0 and lengths[other].sum() > lengths[run].sum()
            if np.isin(setting.present[max(run[0], other[0]) - 1], setting.present[max(run[0], other[0])]).any()
        ]

    for chapter in np.unique(chapters):
        while found := moves(np.flatnonzero(chapters == chapter).tolist()):
            *_, run, site = min(found)
            sites[run] = site
    return sites
