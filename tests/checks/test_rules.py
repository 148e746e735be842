"""A right value that was found against the prompt's rule on method goes to a person."""

import shutil

import pytest

from benchmarks.verdicts import replay
from regbook.authoring.course import Course
from tests.support.notebooks import SMALL_COURSE, master_question

MASTER = """# Rules

```{code-cell} python
import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from sklearn.metrics import r2_score

flats = pd.DataFrame({"area": [31.0, 45, 52, 80, 97], "rent": [410.0, 520, 515, 870, 905]})
model = smf.ols("rent ~ area", flats).fit()
```

""" + "".join(
    master_question(number, *parts)
    for number, parts in enumerate(
        [
            ("Find R² by hand.", "r2", "r2 = 1 - model.ssr / model.centered_tss"),
            ("Find R².", "free", "free = 1 - model.ssr / model.centered_tss"),
            ("Find R² by hand.", "lax", "lax = 1 - model.ssr / model.centered_tss", ":strict: []"),
            ("Do not use `np.polyfit` or `cov()`. Do not round.", "slope", "slope = model.params['area']"),
            ("Do not change `flats`.", "top", "top = flats.assign(per=flats.rent / flats.area).per.max()"),
            (
                "Do the test by hand.",
                "aux",
                "aux = smf.ols('e ~ area', flats.assign(e=model.resid**2)).fit().rsquared",
            ),
            ("It must not modify its argument.", "dear", "def dear(t):\n    return (t.rent / t.area).max()"),
        ]
    )
).replace("[dear]", "[dear(flats)]")

CASES = [
    ("r2", "r2 = model.rsquared", "takes it from `rsquared`"),
    ("r2", "r2 = r2_score(flats.rent, model.fittedvalues)", "work it out"),
    ("r2", "r2 = model.ess / model.centered_tss\nprint(model.rsquared)", None),
    ("r2", "r2 = np.divide(model.fittedvalues.var(), flats.rent.var())", None),
    (
        "aux",
        "e = np.square(model.resid)\naux = np.square(np.corrcoef(e, flats.area)[0, 1])",
        None,
    ),
    ("free", "free = model.rsquared", None),
    ("lax", "lax = model.rsquared", None),
    ("slope", "slope = np.polyfit(flats.area, flats.rent, 1)[0]", "uses `polyfit`"),
    ("slope", "slope = flats.area.cov(flats.rent) / flats.area.var()", "uses `cov`"),
    ("slope", "slope = round(model.params.iloc[1], 2)", "uses `round`"),
    ("slope", "slope = model.params.iloc[1]\nprint(round(slope, 2))", None),
    ("slope", "def polyfit():\n    return model.params.iloc[1]\nslope = polyfit()", None),
    ("top", "flats['per'] = flats.rent / flats.area\ntop = flats.per.max()", "changes `flats`"),
    ("top", "t = flats\nt.loc[:, 'per'] = t.rent / t.area\ntop = t.per.max()", "changes `flats`"),
    ("top", "flats = flats.assign(per=flats.rent / flats.area)\ntop = flats.per.max()", "changes `flats`"),
    ("top", "t = flats\nt = t.copy()\nt['per'] = t.rent / t.area\ntop = t.per.max()", None),
    ("dear", "def dear(t):\n    t['p'] = t.rent / t.area\n    return t.p.max()", "changes its argument `t`"),
    ("dear", "def dear(t):\n    t = t.copy()\n    t['p'] = t.rent / t.area\n    return t.p.max()", None),
]


@pytest.fixture(scope="module")
def verdicts(tmp_path_factory):
    root = shutil.copytree(SMALL_COURSE, tmp_path_factory.mktemp("rules") / "course")
    (root / "solutions" / "rules.md").write_text(MASTER, "utf-8")
    cases = [{"assignment": "rules", "question": name, "code": code} for name, code, _ in CASES]
    return {case["code"]: case for case in replay(Course(root), cases)}


@pytest.mark.parametrize(("code", "words"), [case[1:] for case in CASES])
def test_a_broken_rule_is_named_and_other_right_code_passes(verdicts, code, words):
    assert verdicts[code]["outcome"] == ("undecided" if words else "correct")
    assert (words or "") in verdicts[code]["message"]
