"""All that is known of a book's forms, as counts that add up when forms are put together."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from llmnet.identity.dialogue import find_turns
from llmnet.identity.forms import Forms, find_forms
from llmnet.identity.neighbours import find_neighbours
from llmnet.identity.spelling import RESEMBLANCES, find_resemblances
from llmnet.identity.statements import find_statements
from llmnet.identity.survey import Survey
from llmnet.identity.traits import Traits, find_traits
from llmnet.identity.usage import RELATIONS, Relation, find_links
from llmnet.text.document import Indices
from llmnet.trees import Trees

SPANS = {"scene": 150, "episode": 1200}
"""The lengths, in tokens, of the stretches in which names are counted together."""
PERIODS = 24
"""The equal parts of the book in which each form's uses are counted."""
PASSAGES = ("passages", "log odds from passages", "passages for one", "passages for two")
"""What is summed over the neighbouring uses of two forms."""
TELLING = 1.5
"""The log odds from which a passage counts as speaking for one person, or for two."""
COLUMNS = (*RELATIONS, *PASSAGES, *SPANS, *RESEMBLANCES)


@dataclass(frozen=True, eq=False)
class Evidence:
    """`counts` has a row for each ordered pair of forms in `pairs`, and the columns `COLUMNS`.

    A resemblance counts once for every two uses. `totals` sums each trait over a form's uses, and `periods` counts them
    through the book: all of them, then those as a Miss, then those as a Mrs. or Lady. `stated` and `presumed` are
    the pairs of `find_statements`.
    """

    survey: Survey
    forms: Forms
    links: dict[Relation, Indices]
    neighbours: Indices
    odds: np.ndarray
    traits: Traits
    totals: np.ndarray
    periods: np.ndarray
    pairs: Indices
    counts: sparse.csr_array
    stated: Indices
    presumed: Indices


def membership(labels: Indices, size: int) -> sparse.csr_array:
    """A matrix that sums the rows which have the same label."""
    return sparse.csr_array((np.ones(len(labels)), (labels, np.arange(len(labels)))), shape=(size, len(labels)))


def gather_evidence(survey: Survey, passages: Trees) -> Evidence:
    """The evidence on a survey that has at least one use. `passages` judges each two neighbouring uses."""
    forms, turns = find_forms(survey), find_turns(survey)
    size, tokens = len(forms.forms), np.array([use.token for use in survey.uses])
    links, traits, by_form = (
        find_links(survey, turns),
        find_traits(survey, forms, turns),
        membership(forms.of_use, size),
    )

    cells = [
        (*forms.of_use[links[r]].T, np.full(len(links[r]), COLUMNS.index(r)), np.ones(len(links[r]))) for r in RELATIONS
    ]
    near, features = find_neighbours(survey, forms, turns)
    odds = passages.log_odds(features)
    for name, summed in zip(PASSAGES, (np.ones(len(odds)), odds, odds > TELLING, odds < -TELLING), strict=True):
        cells.append((*forms.of_use[near].T, np.full(len(odds), COLUMNS.index(name)), summed))
    for name, span in SPANS.items():
        present = (by_form @ membership(tokens // span, tokens.max() // span + 1).T).sqrt()
        together = (present @ present.T).tocoo()
        cells.append((together.row, together.col, np.full(together.nnz, COLUMNS.index(name)), together.data))
    alike = [(*pair, COLUMNS.index(one)) for pair, own in find_resemblances(forms).items() for one in own]
    a, b, column = np.array(alike, dtype=np.int64).reshape(-1, 3).T
    cells += [(one, other, column, forms.counts[a] * forms.counts[b]) for one, other in ((a, b), (b, a))]
    ones, others, columns, values = map(np.concatenate, zip(*cells, strict=True))
    keys, rows = np.unique(ones.astype(np.int64) * size + others, return_inverse=True)
    counts = sparse.csr_array((values, (rows, columns)), shape=(len(keys), len(COLUMNS)))

    period = np.eye(PERIODS)[tokens * PERIODS // len(survey.document.words)]
    styles = np.ones(len(tokens)), traits["unmarried"], traits["married"] | traits["lady"]
    periods = np.stack([by_form @ (period * style[:, None]) for style in styles], axis=1)
    totals = by_form @ np.stack(list(traits.values()), axis=1, dtype=np.float64)
    pairs, statements = np.stack(np.divmod(keys, size), axis=1), find_statements(survey, forms)
    return Evidence(survey, forms, links, near, odds, traits, totals, periods, pairs, counts, *statements)
