from irstep.errors import IrstepError
from irstep.pipeline.log import Log
from irstep.session.follower import Follower
from irstep.source.source import open_source
from tests.helpers import FORWARD


def test_a_refused_log_is_not_read_again_whatever_the_refusal_says(monkeypatch):
    def refuse(*_):
        raise IrstepError("too much")

    monkeypatch.setattr(Log, "feed", refuse)
    follower = Follower(open_source([str(FORWARD)]), None)
    follower.read_some(has_ended=False)
    follower.check_source()
    assert follower.read_some(has_ended=False) is None
    assert (follower.notice, follower.generation) == ("too much", 1)
