import pytest

from irstep.session.jobs.search import matches

TEXT = b"%0 = toy.AddOp %a\n%1 = toy.addop %0\nreturn\n"


@pytest.mark.parametrize(
    ("pattern", "found"),
    [
        ("toy.addop", {0: {"toy.AddOp"}, 1: {"toy.addop"}}),
        (r"\<add\w+", {0: {"AddOp"}, 1: {"addop"}}),
        ("AddOp", {0: {"AddOp"}}),
    ],
)
def test_only_a_capital_makes_case_matter_and_matches_keep_their_own_case(pattern, found):
    assert list(matches(None, [TEXT], pattern)) == [[found]]
