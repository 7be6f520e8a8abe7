"""The name under which a character is shown."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from llmnet.identity.uses import Use
from llmnet.lang.en.names import parse_name

ESTABLISHED = 3
"""The uses from which a full name is trusted wherever it stands."""
NEAR = 200
"""The tokens within which a rarer one must stand to the usual name. Otherwise it may be a passing namesake's."""


def _written(alias: str) -> str:
    return alias.title() if alias.isupper() else alias


def _usual(uses: Sequence[Use]) -> str:
    """The most used alias. A description or a bare title gives way to a name that is not rare beside it."""
    proper, capitalised = [use for use in uses if use.proper], [use for use in uses if not use.described]
    some = proper if 4 * len(proper) > len(uses) else capitalised if 20 * len(capitalised) > len(uses) else uses
    counts = Counter(_written(use.alias) for use in some).most_common()
    return next(
        (alias for alias, count in counts if parse_name(alias).words and 50 * count > counts[0][1]), counts[0][0]
    )


def _fuller_forms(uses: Sequence[Use], word: str) -> dict[str, list[int]]:
    """The tokens of each full name that starts or ends with a word, without its titles, the earliest first."""
    forms = defaultdict(list)
    for use in uses:
        parts = _written(use.alias).split()
        while len(parts) > 1 and parse_name(" ".join(parts[1:])).words == use.name.words:
            del parts[0]
        if len(use.name.words) > 1 and not use.described and word in (parts[0], parts[-1]) and not parts[0].isupper():
            forms[" ".join(parts)].append(use.token)
    return forms


def shown_name(uses: Sequence[Use]) -> str:
    """The usual alias or, if that is one word, its fuller form. Of two such, a maiden name comes first."""
    usual = _usual(uses)
    tokens = np.array([use.token for use in uses if _written(use.alias) == usual])
    forms = {
        form: own
        for form, own in _fuller_forms(uses, usual).items()
        if len(own) >= ESTABLISHED or np.abs(tokens[:, None] - own).min() <= NEAR
        if form.split()[0] == usual or len(own) > max(1, len(tokens) / 100)
    }
    most = max(map(len, forms.values()), default=0)
    return next((form for form, own in forms.items() if 2 * len(own) >= most), usual)
