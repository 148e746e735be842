import pytest

from regbook.grading.repair.code import cut_after_checks, with_local_paths

FILES = ["train/data.csv", "test/data.csv", "study.csv"]


@pytest.mark.parametrize(
    ("typed", "run"),
    [
        ('"/content/drive/MyDrive/test/data.csv"', '"test/data.csv"'),
        (r"'C:\\Users\\Ada\\train\\data.csv'", "'train/data.csv'"),
        ('"https://course.invalid/study.csv"', '"study.csv"'),
        ('folder + "/study.csv"', None),
        ('folder+"/test/data.csv"', None),
        ('"/content/my_study.csv"', None),
        ('"out/study.csv"', None),
    ],
)
def test_only_a_whole_path_to_a_known_file_is_pointed_here(typed, run):
    assert with_local_paths(typed, FILES) == (run or typed)


@pytest.mark.parametrize(
    "parts",
    [
        ['x = 1\nregbook.check("a")', '# Next\nx = 2\nregbook.check("b")\nprint(x)'],
        ['regbook.check("a"); x = (\n    2\n)'],
        ['if True:\n    regbook.check("a")\nx = 2'],
        ['check("unknown")\nx = 2'],
    ],
)
def test_a_cell_is_cut_only_between_a_check_and_a_later_assignment(parts):
    assert cut_after_checks("\n".join(parts), ["a", "b"]) == parts
