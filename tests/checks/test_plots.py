import matplotlib.pyplot as plt
import numpy as np
import pytest
import seaborn as sns

import regbook
from regbook.checks.judge import Outcome
from regbook.checks.key import Demand

WAGES = regbook.load_wages()
EXPER, WAGE = WAGES["exper"], WAGES["wage"]
SLOPE, INTERCEPT = np.polyfit(EXPER, WAGE, 1)


@pytest.fixture(autouse=True)
def _close_figures():
    yield
    plt.close("all")


def axes_with(*drawings):
    axes = plt.subplots()[1]
    for draw in drawings:
        draw(axes)
    return axes


def points(axes):
    axes.scatter(EXPER, WAGE)


def line(axes):
    axes.plot(EXPER, INTERCEPT + SLOPE * EXPER)


@pytest.mark.parametrize(
    "answer",
    [
        lambda: sns.regplot(WAGES, x="exper", y="wage", ci=None),
        lambda: sns.lmplot(WAGES, x="exper", y="wage", ci=None),
        lambda: axes_with(lambda axes: axes.plot(EXPER[::-1], WAGE[::-1], "o"), line).figure,
        lambda: axes_with(points, lambda axes: axes.axline((0, INTERCEPT), slope=SLOPE)).collections[0],
        lambda: axes_with(points, lambda axes: axes.plot([0, 40], [INTERCEPT, INTERCEPT + 40 * SLOPE], "--")),
        lambda: axes_with(
            lambda axes: sns.scatterplot(WAGES, x="exper", y="wage", hue="gender", ax=axes), line
        ),
    ],
)
def test_the_same_picture_passes_however_it_was_drawn(verdict_on, answer):
    solution = axes_with(points, line, lambda axes: axes.axhline(0))
    assert verdict_on(answer(), solution).outcome is Outcome.CORRECT


@pytest.mark.parametrize(
    ("drawings", "words"),
    [
        ([points], "the line"),
        ([points, lambda axes: axes.plot(EXPER, 0.3 * EXPER)], "another slope"),
        ([lambda axes: axes.scatter(WAGE, EXPER)], "axes exchanged"),
        ([lambda axes: axes.scatter(EXPER, -WAGE)], "wrong sign"),
        ([lambda axes: axes.scatter(EXPER[:9], WAGE[:9])], "shows 9 points"),
        (
            [lambda axes: axes.scatter(EXPER, np.log(WAGE))],
            "vertical axis: what is plotted there is the logarithm",
        ),
        ([lambda axes: axes.scatter(np.sort(EXPER), WAGE)], "pairs them wrongly"),
        ([lambda axes: axes.plot(EXPER, WAGE)], "as points"),
        ([points, line, lambda axes: axes.scatter(EXPER, -WAGE)], "526 others"),
        ([lambda axes: axes.scatter([*EXPER, 60], [*WAGE, 1]), line], "1 from rows that should be left out"),
        ([points, lambda axes: axes.plot(EXPER, INTERCEPT + 2 + SLOPE * EXPER)], "lies too high"),
        ([points, lambda axes: axes.plot(EXPER, WAGE)], "joins the observed points"),
        ([points, lambda axes: axes.plot(np.arange(52), np.arange(52) / 3)], "another slope"),
        ([points, line, lambda axes: axes.set_ylim(0, 3)], "limits"),
    ],
)
def test_another_picture_is_told_what_is_off(verdict_on, drawings, words):
    assert words in verdict_on(axes_with(*drawings), axes_with(points, line)).message


def test_a_line_is_held_to_its_ends_only_where_the_prompt_states_them(verdict_on):
    def over(start, end):
        return axes_with(lambda axes: axes.plot(np.arange(start, end + 1), np.arange(start, end + 1) ** 2))

    assert verdict_on(over(25, 73), over(25, 74)).outcome is Outcome.CORRECT
    assert verdict_on(over(25, 74), over(25, 74), demands=(Demand.SPAN,)).outcome is Outcome.CORRECT
    assert "start and end" in verdict_on(over(25, 73), over(25, 74), demands=(Demand.SPAN,)).message


def test_bars_are_held_to_their_places_and_to_a_stated_direction(verdict_on):
    def bars(places, method="bar"):
        return axes_with(lambda axes: getattr(axes, method)(places, [0.13, 0.27, 0.55]))

    assert "wrong labels" in verdict_on(bars([3, 1, 2]), bars([1, 2, 3])).message
    assert verdict_on(bars([2, 0, 1]), bars([0, 1, 2])).outcome is Outcome.CORRECT
    assert verdict_on(bars([1, 2, 3]), bars([1, 2, 3], "barh")).outcome is Outcome.CORRECT
    assert (
        "vertical"
        in verdict_on(bars([1, 2, 3]), bars([1, 2, 3], "barh"), demands=(Demand.DIRECTION,)).message
    )


def test_an_axis_is_logarithmic_where_the_prompt_says_so(verdict_on):
    solution, linear = axes_with(points, lambda axes: axes.set_xscale("log")), axes_with(points)
    assert verdict_on(linear, solution).outcome is Outcome.CORRECT
    assert "horizontal axis is not" in verdict_on(linear, solution, demands=(Demand.SCALE,)).message
    for right in (solution, axes_with(points, lambda axes: axes.set_xscale("symlog"))):
        assert verdict_on(right, solution, demands=(Demand.SCALE,)).outcome is Outcome.CORRECT


def test_a_wrong_line_is_not_taken_for_the_mistake_of_drawing_none(verdict_on):
    solution, mistakes = axes_with(points, line), {"no-line": axes_with(points)}
    assert verdict_on(axes_with(points), solution, mistakes).message == "no-line"
    assert (
        "slope"
        in verdict_on(axes_with(points, lambda axes: axes.plot(EXPER, EXPER)), solution, mistakes).message
    )


def test_other_panels_may_show_anything(verdict_on):
    figure, (left, right) = plt.subplots(1, 2)
    left.scatter(EXPER, -WAGE)
    points(right)
    assert verdict_on(figure, axes_with(points)).outcome is Outcome.CORRECT


@pytest.mark.parametrize(("label", "outcome"), [("Wage (thousands)", "correct"), ("Wage", "incorrect")])
def test_an_axis_may_be_in_thousands_if_it_says_so(verdict_on, label, outcome):
    answer = axes_with(lambda axes: axes.scatter(EXPER, WAGE / 1000), lambda axes: axes.set_ylabel(label))
    assert verdict_on(answer, axes_with(points)).outcome == outcome


def test_an_empty_figure_is_not_attempted(verdict_on):
    assert verdict_on(axes_with(), axes_with(points)).outcome is Outcome.NOT_ATTEMPTED


def test_bars_may_lie_either_way_and_in_any_order(verdict_on):
    means = WAGES.groupby("occupation")["wage"].mean()
    solution = axes_with(lambda axes: axes.bar(means.index, means))
    assert (
        verdict_on(axes_with(lambda axes: means.sort_values().plot.barh(ax=axes)), solution).outcome
        == "correct"
    )
    assert verdict_on(axes_with(lambda axes: (means + 1).plot.bar(ax=axes)), solution).outcome == "incorrect"
    mislabelled = axes_with(lambda axes: axes.bar(means.index[::-1], means))
    assert "wrong labels" in verdict_on(mislabelled, solution).message


def test_a_map_is_judged_by_each_countys_value(verdict_on):
    counties = regbook.load_counties()
    shuffled = counties.sample(frac=1, random_state=0)
    solution = regbook.county_map(counties["fips"], counties["per_gop"])
    assert (
        verdict_on(regbook.county_map(shuffled["fips"], shuffled["per_gop"]), solution).outcome == "correct"
    )
    centred = regbook.county_map(counties["fips"], counties["per_gop"], center=0.5)
    assert "not centred" in verdict_on(solution, centred).message
    misaligned = regbook.county_map(counties["fips"], shuffled["per_gop"].to_numpy())
    assert "wrong order" in verdict_on(misaligned, solution).message


def two_lines(labels, title=None):
    axes = axes_with(lambda axes: axes.plot([0, 1], [1, 2]), lambda axes: axes.plot([0, 1], [3, 5]))
    axes.legend(labels, title=title)
    return axes


@pytest.mark.parametrize(
    ("wanted", "given", "is_right"),
    [
        ((["Not in a union", "In a union"],), (["Union", "Non-union"],), False),
        ((["Not in a union", "In a union"],), (["nonunion", "union"],), True),
        ((["0", "1"], "union"), (["union", "non-union"],), False),
        ((["0", "1"], "union"), (["no", "yes"], "Union member"), True),
        ((["unmarried", "married"],), (["Married men", "Unmarried men"],), False),
        ((["female", "male"],), (["Male", "Female"], "Sex"), False),
        ((["female", "male"],), (["women", "men"],), True),
        ((["did not quit", "quit"],), (["smoker", "non-smoker"],), True),
        ((["Not in a union", "In a union"],), (["Outside the union", "Union"],), True),
        ((["train", "test"],), ([],), True),
        ((["log-level", "log-log"],), (["log-log", "log-level"],), False),
        ((["12 years", "16 years"],), (["16 years at school", "12 years at school"],), False),
        ((["degree 2", "degree 1"],), (["Model 1", "Model 2"],), True),
        ((["Stopped smoking", "Continued"],), (["Non-smoking", "Smoking"],), True),
        ((["female", "male"],), (["Men", "Women"],), False),
        ((["Training", "Cross-validation"],), (["CV error", "Training error"],), False),
        ((["rate 0.01", "rate 0.1"],), (["0.1", "0.01"],), False),
    ],
)
def test_a_legend_is_wrong_only_if_it_plainly_exchanges_two_lines(verdict_on, wanted, given, is_right):
    verdict = verdict_on(two_lines(*given), two_lines(*wanted))
    assert verdict.outcome is Outcome.CORRECT if is_right else "legend" in verdict.message


@pytest.mark.parametrize("draw", [lambda axes, y: axes.hist(y), lambda axes, y: axes.scatter(y, y)])
def test_a_legend_must_not_exchange_groups_of_points_or_bars(verdict_on, draw):
    def groups(*names):
        axes = axes_with(lambda axes: draw(axes, WAGE[:20]), lambda axes: draw(axes, WAGE[20:]))
        axes.legend(names)
        return axes

    solution = groups("Kept smoking", "Quit")
    assert "legend" in verdict_on(groups("Quitters", "Non-quitters"), solution).message
    assert verdict_on(groups("Non-quitters", "Quitters"), solution).outcome is Outcome.CORRECT


def test_a_line_over_categories_is_read_by_their_names(verdict_on):
    def profile(names, heights):
        return axes_with(lambda axes: axes.plot(names, heights, "o-"))

    solution = profile(["north", "east", "west"], [1, 5, 2])
    assert verdict_on(profile(["east", "west", "north"], [5, 2, 1]), solution).outcome is Outcome.CORRECT
    numbered = profile([1, 2, 3], [1, 5, 2])
    numbered.set_xticks([1, 2, 3], ["north", "east", "west"])
    assert verdict_on(numbered, solution).outcome is Outcome.CORRECT
    assert "wrong places" in verdict_on(profile(["east", "north", "west"], [1, 5, 2]), solution).message


def test_error_bars_are_held_to_their_ends_however_they_are_drawn(verdict_on):
    names, estimates, errors = ["north", "east", "west"], np.array([1, 5, 2]), np.array([0.4, 1, 0.7])

    def with_caps(factor):
        return axes_with(
            lambda axes: axes.errorbar(estimates, names, xerr=factor * errors, fmt="o", capsize=4)
        )

    def verdict(answer):
        return verdict_on(answer, with_caps(1.97), demands=(Demand.BAND,))

    plain = axes_with(
        lambda axes: axes.hlines(names, estimates - 1.96 * errors, estimates + 1.96 * errors),
        lambda axes: axes.plot(estimates, names, "o"),
    )
    assert verdict(plain).outcome is Outcome.CORRECT
    assert "not the intervals" in verdict(with_caps(1)).message
    bare = {"no-bars": axes_with(lambda axes: axes.plot(estimates, names, "o"))}
    assert verdict_on(with_caps(1), with_caps(1.97), bare, demands=(Demand.BAND,)).mistake is None
    assert "not the intervals" in verdict(with_caps(1.645)).message


def test_two_points_make_a_power_law_on_logarithmic_axes(verdict_on):
    def power_law(count):
        x = np.geomspace(1, 100, count)
        return axes_with(lambda axes: axes.loglog(x, 3 * x**0.5))

    assert verdict_on(power_law(2), power_law(100)).outcome is Outcome.CORRECT


def test_points_are_coloured_by_group_where_the_prompt_says_so(verdict_on):
    solution = axes_with(
        lambda axes: [axes.scatter(EXPER[half], WAGE[half]) for half in (EXPER < 9, EXPER >= 9)]
    )
    coloured = axes_with(lambda axes: axes.scatter(EXPER, WAGE, c=EXPER < 9))
    assert verdict_on(coloured, solution, demands=(Demand.COLOUR,)).outcome is Outcome.CORRECT
    assert "one colour" in verdict_on(axes_with(points), solution, demands=(Demand.COLOUR,)).message


def test_a_curve_through_too_few_values_is_told_so(verdict_on):
    def curve(count):
        return axes_with(lambda axes: axes.plot(np.linspace(0, 3, count), np.exp(np.linspace(0, 3, count))))

    assert "too few of them" in verdict_on(curve(4), curve(100)).message


def test_labels_and_lines_turn_with_the_bars(verdict_on):
    solution = axes_with(
        lambda axes: axes.bar(["a", "b"], [1, 2]), lambda axes: axes.set(xlabel="Job", ylabel="Wage")
    )
    turned = axes_with(
        lambda axes: axes.barh(["a", "b"], [1, 2]), lambda axes: axes.set(xlabel="Wage", ylabel="Job")
    )
    solution.axhline(1.5)
    turned.axvline(1.5)
    assert verdict_on(turned, solution, demands=(Demand.GUIDE,)).outcome is Outcome.CORRECT


def test_a_line_on_a_histogram_is_placed_by_the_histograms_width(verdict_on):
    def marked(place):
        return axes_with(lambda axes: axes.hist(100 + WAGE / np.ptp(WAGE)), lambda axes: axes.axvline(place))

    outcomes = [
        verdict_on(marked(x), marked(100.5), demands=(Demand.GUIDE,)).outcome
        for x in (100.501, 100.505, 100.6)
    ]
    assert outcomes == [Outcome.CORRECT, Outcome.UNDECIDED, Outcome.INCORRECT]


def test_a_reference_line_is_not_taken_for_a_mistakes_flat_curve(verdict_on):
    def power(heights):
        return axes_with(lambda axes: axes.plot([0, 1, 2], heights), lambda axes: axes.axhline(0.05))

    assert (
        verdict_on(power([0.9, 0.4, 0.1]), power([0.05, 0.6, 0.9]), {"flat": power([0.05] * 3)}).mistake
        is None
    )


def test_one_bar_does_not_stand_for_two(verdict_on):
    def bars(heights):
        return axes_with(lambda axes: axes.bar(["plain", "robust", "clustered"], heights))

    assert "the bar for `plain`" in verdict_on(bars([9, 5, 9]), bars([5, 5, 9])).message


def test_points_are_coloured_by_the_groups_asked_for(verdict_on):
    def by(groups):
        return axes_with(lambda axes: sns.scatterplot(x=EXPER, y=WAGE, hue=groups, ax=axes))

    solution, asked = by(EXPER < 9), (Demand.COLOUR,)
    assert (
        verdict_on(by(np.where(EXPER < 9, "new", "old")), solution, demands=asked).outcome is Outcome.CORRECT
    )
    assert "other groups" in verdict_on(by(EXPER < 20), solution, demands=asked).message


def test_years_may_be_plotted_as_text(verdict_on):
    def by(years):
        return axes_with(lambda axes: axes.plot(years, [3, 5, 4], "o-"))

    assert verdict_on(by(["1980", "1981", "1982"]), by([1980, 1981, 1982])).outcome is Outcome.CORRECT
    ticked = by([1980, 1981, 1982])
    ticked.set_xticks([1980, 1981, 1982])
    assert verdict_on(by(["1980", "1981", "1982"]), ticked).outcome is Outcome.CORRECT
    assert verdict_on(by(["1981", "1982", "1983"]), by([1980, 1981, 1982])).outcome is Outcome.INCORRECT


def test_a_further_bar_is_wrong_unless_it_is_empty_or_from_another_call(verdict_on):
    def bars(*sets):
        return axes_with(*(lambda axes, one=one: axes.bar(range(len(one)), one) for one in sets))

    solution = bars([0.4, 0.7])
    assert "shows 3 bars, but should show 2" in verdict_on(bars([0.4, 0.7, 9]), solution).message
    for answer in (bars([0.4, 0.7, 0]), bars([0.4, 0.7], [1, 2, 3])):
        assert verdict_on(answer, solution).outcome is Outcome.CORRECT


def test_unsorted_rows_spoil_a_curve_but_not_a_straight_line(verdict_on):
    def fitted(exper, degree):
        return axes_with(lambda axes: axes.plot(exper, np.polyval(np.polyfit(EXPER, WAGE, degree), exper)))

    assert "wrong order" in verdict_on(fitted(EXPER, 2), fitted(np.sort(EXPER), 2)).message
    assert verdict_on(fitted(EXPER, 1), fitted(np.sort(EXPER), 1)).outcome is Outcome.CORRECT


@pytest.mark.parametrize(
    ("demand", "asked_for", "alike", "unlike", "words"),
    [
        (
            Demand.GUIDE,
            lambda axes: axes.axhline(0),
            lambda axes: axes.plot([0, 50], [0, 0]),
            lambda axes: axes.axvline(0),
            "another place or direction",
        ),
        (
            Demand.GUIDE,
            lambda axes: axes.axvline(17.0171),
            lambda axes: axes.vlines(17.0, 0, 9),
            lambda axes: axes.vlines(13.5, 0, 9),
            "no reference line",
        ),
        (
            Demand.LEGEND,
            lambda axes: axes.legend(["a"]),
            lambda axes: axes.figure.legend(["b"]),
            line,
            "no legend",
        ),
        (
            Demand.BAND,
            lambda axes: axes.fill_between([0, 25, 50], [3, 5, 4], [7, 7, 9]),
            lambda axes: axes.plot([0, 25, 50], [[3, 7], [5, 7], [4, 9]]),
            lambda axes: axes.fill_between([0, 25, 50], [1, 3, 2], [9, 9, 11]),
            "a band with other limits",
        ),
        (
            Demand.AXES,
            lambda axes: axes.set(xlabel="a", ylabel="b"),
            lambda axes: axes.set(xlabel="c", ylabel="d"),
            lambda axes: axes.set(xlabel="a"),
            "without a label",
        ),
    ],
)
def test_what_surrounds_the_data_counts_only_if_it_is_asked_for(
    verdict_on, demand, asked_for, alike, unlike, words
):
    solution = axes_with(points, line, asked_for)
    assert verdict_on(axes_with(points, line, unlike), solution).outcome is Outcome.CORRECT
    assert verdict_on(axes_with(points, line, alike), solution, demands=(demand,)).outcome is Outcome.CORRECT
    assert words in verdict_on(axes_with(points, line, unlike), solution, demands=(demand,)).message


def test_a_line_just_beside_the_solutions_goes_to_a_person(verdict_on):
    def curve(shift):
        return axes_with(lambda axes: axes.plot([1, 2, 3, 4], np.array([0, 0.2, 0.7, 1]) + shift))

    outcomes = [verdict_on(curve(shift), curve(0)).outcome for shift in (0.001, 0.006, 0.1)]
    assert outcomes == [Outcome.CORRECT, Outcome.UNDECIDED, Outcome.INCORRECT]


@pytest.mark.parametrize(
    "draw",
    [
        lambda axes, bins: axes.stairs(*np.histogram(WAGE, bins)),
        lambda axes, bins: axes.hist(WAGE, bins, histtype="step"),
        lambda axes, bins: axes.hist(WAGE, bins, histtype="stepfilled"),
    ],
)
def test_a_histogram_may_be_one_outline(verdict_on, draw):
    solution = axes_with(lambda axes: axes.hist(WAGE, 12))
    assert verdict_on(axes_with(lambda axes: draw(axes, 12)), solution).outcome is Outcome.CORRECT
    assert "shows 9 bars" in verdict_on(axes_with(lambda axes: draw(axes, 9)), solution).message


def test_the_labels_of_the_axes_must_not_be_exchanged(verdict_on):
    def labelled(across, up):
        return axes_with(points, lambda axes: axes.set(xlabel=across, ylabel=up))

    solution = labelled("Experience (years)", "Hourly wage")
    assert "are exchanged" in verdict_on(labelled("wage", "experience"), solution).message
    assert "are exchanged" in verdict_on(labelled("hourly_wage", "x"), solution).message
    roc = labelled("False Positive Rate (Positive label: 1)", "True Positive Rate (Positive label: 1)")
    assert verdict_on(roc, labelled("1 - specificity", "Sensitivity")).outcome is Outcome.CORRECT
    assert verdict_on(labelled("x", "Wage by experience"), solution).outcome is Outcome.CORRECT


def test_a_logarithmic_axis_must_not_hide_a_line(verdict_on):
    def drawn(method, heights):
        return axes_with(lambda axes: getattr(axes, method)([1, 2, 3], heights))

    assert "cannot show" in verdict_on(drawn("semilogy", [1, -2, -4]), drawn("plot", [1, -2, -4])).message
    assert verdict_on(drawn("semilogy", [1, 2, 4]), drawn("plot", [1, 2, 4])).outcome is Outcome.CORRECT
    symmetric = drawn("plot", [1, -2, -4])
    symmetric.set_yscale("symlog")
    assert verdict_on(symmetric, drawn("plot", [1, -2, -4])).outcome is Outcome.CORRECT


def test_a_band_may_be_a_polygon(verdict_on):
    x = np.arange(5.0)
    solution = axes_with(points, lambda axes: axes.fill_between(x, x, x + 4))
    polygon = axes_with(points, lambda axes: axes.fill(np.r_[x, x[::-1]], np.r_[x, x[::-1] + 4]))
    assert verdict_on(polygon, solution, demands=(Demand.BAND,)).outcome is Outcome.CORRECT


def test_a_line_is_held_to_a_stated_number_of_values_and_to_no_points(verdict_on):
    def curve(count, style="-"):
        return lambda axes: axes.plot(np.linspace(0, 1, count), np.exp(np.linspace(0, 1, count)), style)

    solution, settings = axes_with(curve(50)), {"demands": (Demand.BARE,), "fewest_vertices": 25}
    assert "fewer than the 25" in verdict_on(axes_with(curve(10)), solution, **settings).message
    assert "shows points" in verdict_on(axes_with(curve(50), points), solution, **settings).message
    assert verdict_on(axes_with(curve(40, "o-")), solution, **settings).outcome is Outcome.CORRECT
    assert verdict_on(axes_with(curve(10), points), solution).outcome is Outcome.CORRECT
    ends, straight = (axes_with(lambda axes, x=x: axes.plot(x, x)) for x in ([0, 49], range(50)))
    assert verdict_on(ends, straight, **settings).outcome is Outcome.CORRECT


def test_a_band_must_be_sorted_even_if_it_is_straight(verdict_on):
    def band(x):
        return axes_with(points, lambda axes: axes.fill_between(x, x / 9, x / 9 + 4))

    assert "to and fro" in verdict_on(band(EXPER), band(np.sort(EXPER)), demands=(Demand.BAND,)).message


@pytest.mark.parametrize("style", ["bar", "step"])
def test_a_histogram_stands_over_the_right_values(verdict_on, style):
    def histogram(values, label=""):
        return axes_with(
            lambda axes: axes.hist(values, 9, histtype=style), lambda axes: axes.set_xlabel(label)
        )

    solution = axes_with(lambda axes: axes.hist(WAGE, 9))
    for wrong in (WAGE * np.log(10), WAGE + 100, -WAGE):
        assert "over other values" in verdict_on(histogram(wrong), solution).message
    assert "Check which rows" in verdict_on(histogram(WAGE[1:]), solution).message
    for right in (histogram(WAGE), histogram(WAGE / 1000, "Thousands")):
        assert verdict_on(right, solution).outcome is Outcome.CORRECT


def test_figures_with_other_axes_are_other_mistakes(verdict_on):
    def scaled(**scales):
        return axes_with(points, lambda axes: axes.set(**scales))

    mistakes = {"linear": scaled(), "half": scaled(yscale="log")}
    verdict = verdict_on(scaled(yscale="log"), scaled(xscale="log"), mistakes, demands=(Demand.SCALE,))
    assert verdict.mistake.name == "half"


def test_a_mistake_is_not_said_to_lack_what_the_figure_has(verdict_on):
    def bands(*heights):
        return axes_with(
            points, *(lambda axes, one=one: axes.fill_between([0, 9, 20], 0, one) for one in heights)
        )

    verdict = verdict_on(bands(4, 6), bands(4, 9), {"one-band": bands(4)}, demands=(Demand.BAND,))
    assert "other limits" in verdict.message


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_seaborn_centres_its_colours_without_moving_their_limits(verdict_on):
    def heat_map(**settings):
        return axes_with(lambda axes: sns.heatmap([[1, -0.3], [0.2, 0.6]], cmap="vlag", ax=axes, **settings))

    assert verdict_on(heat_map(center=0), heat_map(vmin=-1, vmax=1)).outcome is Outcome.CORRECT
    assert "not centred" in verdict_on(heat_map(), heat_map(vmin=-1, vmax=1)).message


def test_a_line_that_is_moved_sideways_is_told_so(verdict_on):
    def steps(first):
        return axes_with(lambda axes: axes.plot(range(first, first + 5), [9, 4, 2, 1, 0]))

    assert "moved to the right" in verdict_on(steps(1), steps(0)).message
