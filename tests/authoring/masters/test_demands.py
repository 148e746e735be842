import pytest

from regbook.authoring.masters.demands import stated_demands
from regbook.checks.key import Demand


@pytest.mark.parametrize(
    ("prompt", "demands"),
    [
        ("Draw a horizontal bar chart.", [Demand.DIRECTION]),
        ("Give it a row for each species, and the columns `mean` and `sd`.", [Demand.LAYOUT]),
        ("Its rows are for 0.1 and 0.2, and its columns for the scores.", [Demand.LAYOUT]),
        ("Drop the rows with gaps. Add a column.", []),
        ("Draw the line from 25 to 74.", [Demand.SPAN]),
        ("Draw it from their smallest area to their largest.", [Demand.SPAN]),
        ("Draw it from the smallest `educ` to the largest.", [Demand.SPAN]),
        ("Draw it at 1, 2, …, 50 years.", [Demand.SPAN]),
        ("Go from `model` to a line.", []),
        ("Find the 95% $t$ interval.", [Demand.QUANTILE]),
        ("Find the interval that it gives.", []),
        ("Put alpha on a logarithmic horizontal axis.", [Demand.SCALE]),
        ("Draw each line over its group's own range.", [Demand.SPAN]),
        ("Add a legend and a line at zero. Label both axes.", [Demand.LEGEND, Demand.GUIDE, Demand.AXES]),
        ("Leave out the workers' own points.", [Demand.BARE]),
        ("Centre the length at 200 mm.", [Demand.CODING]),
        ("You may centre the length.", []),
        ("Build a pipeline.", [Demand.PIPELINE]),
        ("Take Adelie as the reference level.", [Demand.REFERENCE]),
        ("Draw a line from the smallest area in the sample to the largest.", [Demand.SPAN]),
    ],
)
def test_an_answer_is_held_only_to_what_its_prompt_states(prompt, demands):
    assert list(stated_demands(prompt, {})) == demands
