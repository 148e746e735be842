import io

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from regbook import county_map, load_counties
from regbook.errors import RegbookError

MIAMI, SEATTLE, SAN_BERNARDINO, AROOSTOOK, ANCHORAGE = "12086", "53033", "06071", "23003", "02020"


@pytest.fixture(autouse=True)
def close_figures():
    plt.switch_backend("agg")
    yield
    plt.close("all")


def coloured(ax):
    (collection,) = [collection for collection in ax.collections if collection.get_array() is not None]
    return collection


def middle(path):
    return (path.vertices.min(axis=0) + path.vertices.max(axis=0)) / 2


@pytest.mark.parametrize("spell", [str, int, float, lambda code: code.lstrip("0")])
def test_values_follow_their_counties_in_order_of_code(spell):
    collection = coloured(county_map([spell(code) for code in (SEATTLE, SAN_BERNARDINO, MIAMI)], [3, 1, 2]))
    assert collection.get_array().tolist() == [1, 2, 3]
    san_bernardino, miami, seattle = map(middle, collection.get_paths())
    assert seattle[1] > san_bernardino[1] > miami[1]
    assert miami[0] > max(seattle[0], san_bernardino[0])


def test_every_bundled_county_has_a_shape():
    counties = load_counties()
    ax = county_map(counties["fips"], counties[["per_gop"]], label="Share")
    paths = coloured(ax).get_paths()
    assert len(paths) == len(counties)
    without_area = [len(np.unique(path.vertices, axis=0)) < 3 for path in paths]
    assert counties["fips"][without_area].tolist() == ["51610", "51678", "51685"]  # As in the atlas itself.
    assert len(ax.collections[1].get_paths()) == 3108 - len(counties)
    assert coloured(ax).colorbar.ax.get_ylabel() == "Share"


def test_drawn_colours():
    ax = county_map([SAN_BERNARDINO, AROOSTOOK, "04005"], [1, -1, np.nan], center=0)
    ax.figure.canvas.draw()
    pixels = np.asarray(ax.figure.canvas.buffer_rgba())[::-1, :, :3].astype(int)
    places = ax.transData.transform([middle(path) for path in coloured(ax).get_paths()]).astype(int)
    missing, high, low = (pixels[y, x] for x, y in places)
    assert missing.tolist() == [204, 204, 204]
    assert high.argmax() == 0 and low.argmax() == 2


@pytest.mark.parametrize("center", [None, 0.2])
def test_an_outlier_does_not_stretch_the_scale(center):
    values = np.append(np.linspace(0, 1, 499), 1000)
    collection = coloured(county_map(load_counties()["fips"][:500], values, center=center))
    low, high = collection.get_clim()
    assert 0.9 < high <= 1
    assert (low + high) / 2 == pytest.approx(center or 0.5, abs=0.01)
    assert collection.colorbar.extend in ("max", "both")
    assert collection.get_array().max() == 1000


@pytest.mark.parametrize("center", [None, 0])
def test_one_county_that_differs_from_all_others_shows(center):
    collection = coloured(county_map(load_counties()["fips"][:500], [0] * 499 + [1], center=center))
    assert collection.to_rgba(0) != collection.to_rgba(1)


@pytest.mark.parametrize("file_format", ["png", "svg"])
def test_a_county_off_the_map_keeps_its_value_and_is_counted(file_format):
    _, given = plt.subplots()
    ax = county_map([MIAMI, SEATTLE, ANCHORAGE], [1, 2, 900], ax=given)
    assert ax is given
    assert coloured(ax).get_array().tolist() == [900, 1, 2]
    assert coloured(ax).get_clim()[1] <= 2
    assert "Off the map: 1" in ax.texts[0].get_text()
    ax.figure.savefig(io.BytesIO(), format=file_format)


@pytest.mark.parametrize(
    ("fips", "values", "message"),
    [
        ([MIAMI, SEATTLE], [1], "2 FIPS codes and 1 values"),
        ([MIAMI, SEATTLE], np.ones((2, 2)), r"one column .* \(2, 2\)"),
        ([MIAMI], 1, "one column"),
        ([MIAMI, MIAMI], [1, 2], "12086 more than once"),
        ([0.25, 0.5], [MIAMI, SEATTLE], "codes come first"),
        (["Miami-Dade"], [1], "`fips` holds something that is not a number"),
        ([0, 1], [1, 2], "not its index"),
        ([], [], "None of these"),
        ([MIAMI], [np.nan], "nothing to draw"),
        (pd.Series([MIAMI, SEATTLE]), pd.Series([1, 2], index=[1, 0]), "different orders"),
    ],
)
def test_bad_input_is_explained_and_leaves_no_figure(fips, values, message):
    with pytest.raises(RegbookError, match=message):
        county_map(fips, values)
    assert not plt.get_fignums()
