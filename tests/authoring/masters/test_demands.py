import numpy as np
import pandas as pd
import pytest

from regbook.authoring.masters.demands import stated_demands, stated_vertices, with_exemptions
from regbook.checks.answers import Plot
from regbook.checks.capture import capture
from regbook.checks.key import Demand


@pytest.mark.parametrize(
    ("prompt", "demands"),
    [
        ("Draw a horizontal bar chart.", [Demand.DIRECTION]),
        ("Give it a row for each species, and the columns `mean` and `sd`.", [Demand.LAYOUT]),
        ("Its rows are for 0.1 and 0.2, and its columns for the scores.", [Demand.LAYOUT]),
        ("Its rows are the years. Its columns are the groups.", [Demand.LAYOUT]),
        ("Drop the rows with gaps. Add a column.", []),
        ("Draw the line from 25 to 74.", [Demand.SPAN]),
        ("Draw it from their smallest area to their largest.", [Demand.SPAN]),
        ("Draw it from the smallest `educ` to the largest.", [Demand.SPAN]),
        ("Draw it at 1, 2, …, 50 years.", [Demand.SPAN]),
        ("Go from `model` to a line.", []),
        ("Find the 95% $t$ interval.", [Demand.BAND, Demand.QUANTILE]),
        ("Draw each with its error bar.", [Demand.BAND]),
        ("Put alpha on a logarithmic horizontal axis.", [Demand.SCALE]),
        ("Draw each line over its group's own range.", [Demand.SPAN]),
        ("Add a legend and a line at zero. Label both axes.", [Demand.LEGEND, Demand.GUIDE, Demand.AXES]),
        ("Leave out the workers' own points.", [Demand.BARE]),
        ("Centre the length at 200 mm.", [Demand.CODING]),
        ("You may centre the length.", []),
        ("Draw the birds, coloured by species.", [Demand.COLOUR]),
        ("Build a pipeline.", [Demand.PIPELINE]),
        ("Take Adelie as the reference level.", [Demand.REFERENCE]),
        ("Draw a line from the smallest area in the sample to the largest.", [Demand.SPAN]),
    ],
)
def test_an_answer_is_held_only_to_what_its_prompt_states(prompt, demands):
    assert list(stated_demands(prompt, {})) == demands


def test_plain_errors_may_be_asked_for_once():
    assert stated_demands("Fit it.", {}, "Use classical standard errors throughout.") == (Demand.ERRORS,)
    assert stated_demands("Fit it.", {}, "This sheet is about standard errors.") == ()


def test_labels_and_order_are_asked_of_the_value_that_their_sentence_names():
    values = dict.fromkeys(["kept", "means"], capture(pd.Series([1.5, 2.5], index=[3, 7])))
    found = with_exemptions("Make `kept`, largest first. Make `means`, indexed by year.", values)
    assert [one.exempt for one in found.values()] == [("labels",), ("order",)]


@pytest.mark.parametrize(
    ("prompt", "count"),
    [
        ("Use at least 50 values.", 50),
        ("At no fewer than 100 evenly spaced amounts.", 100),
        ("With at least 12 years.", 0),
    ],
)
def test_a_stated_number_of_values(prompt, count):
    assert stated_vertices(prompt) == count


def test_a_list_of_values_is_a_span_only_if_the_line_runs_through_them():
    figure = {"x": Plot(np.empty((0, 2)), np.empty(0), (np.array([[0, 1], [5, 2], [10, 4]]),))}
    assert stated_demands("For s in 0, 5 and 10.", figure) == (Demand.SPAN,)
    assert stated_demands("One line for each of 2, 8 and 14.", figure) == ()
