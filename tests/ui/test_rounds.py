import random

import pytest

from irstep.ui.timeline.rounds import Rounds


def marks(rounds):
    return "".join(
        str(found[0] % 10) if (found := rounds.starting_in(range(i, i + 1))) else "." for i in range(rounds.known)
    )


def rounds_of(passes):
    rounds = Rounds()
    rounds.extend(passes)
    return rounds


@pytest.mark.parametrize(
    ("passes", "expected"),
    [("xabcabcabcy", ".1..2..3..."), ("ababxcdcd", "1.2..1.2."), ("aaaaaa", "......"), ("abcxabc", ".......")],
)
def test_a_round_is_a_pipeline_that_comes_again_at_once(passes, expected):
    assert marks(rounds_of(passes)) == expected


def test_a_fold_is_told_all_the_rounds_that_start_in_it():
    assert rounds_of("abababab").starting_in(range(1, 7)) == [2, 3, 4]


@pytest.mark.parametrize("seed", range(5))
def test_growing_and_going_back_finds_the_same_rounds(seed):
    chance = random.Random(seed)
    rounds = Rounds()
    passes = []
    for _ in range(60):
        del passes[len(passes) - chance.randrange(3) :]
        rounds.forget_from(len(passes))
        for each in chance.choices("abcdefg", k=chance.randrange(1, 9)) * chance.randrange(1, 4):
            passes.append(each)
            rounds.extend(passes[rounds.known :])
    assert marks(rounds) == marks(rounds_of(passes))
