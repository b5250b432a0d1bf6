import pickle

import pytest

from irstep.errors import IrstepError
from irstep.questions.find import Find
from irstep.questions.patterns import Patterns
from irstep.questions.question import InApp
from irstep.questions.table import QUESTIONS

IN_THE_APP = {InApp.SELECTED_STEP: 3, InApp.CURSOR_LINE: 4, InApp.CURSOR_IS_BEFORE: False, InApp.TYPED: "model.py:7"}


@pytest.mark.parametrize("listed", QUESTIONS, ids=lambda listed: listed.name)
def test_the_app_can_ask_every_question_and_send_it_to_a_job(listed):
    question = listed.load().from_app(IN_THE_APP)
    assert pickle.loads(pickle.dumps(question)) == question
    assert question.title


def test_a_question_follows_the_selected_step_and_keeps_its_other_arguments():
    assert Patterns(2, sort="root").with_values({InApp.SELECTED_STEP: 5}) == Patterns(5, sort="root")


def test_the_sort_key_goes_round_the_choices():
    assert Patterns().in_next_order().sort == "tried"
    assert Patterns(sort="root").in_next_order().sort == "applied"
    assert Find("x").in_next_order() == Find("x")


def test_a_wrong_argument_is_rejected_before_a_log_is_read():
    with pytest.raises(IrstepError, match="not a regular expression"):
        Find("(")
