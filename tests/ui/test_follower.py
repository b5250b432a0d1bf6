from irstep.errors import IrstepError
from irstep.pipeline.log import Log
from irstep.session.follower import Follower
from irstep.source.source import open_source
from tests.helpers import FORWARD, constant, dump


def test_a_refused_log_is_not_read_again_whatever_the_refusal_says(monkeypatch):
    def refuse(*_):
        raise IrstepError("too much")

    monkeypatch.setattr(Log, "feed", refuse)
    follower = Follower(open_source([str(FORWARD)]), None)
    follower.read_some(has_ended=False)
    follower.check_source()
    assert follower.read_some(has_ended=False) is None
    assert (follower.notice, follower.generation) == ("too much", 1)


def test_a_huge_dump_does_not_have_the_row_before_it_worked_out_for_each_chunk(tmp_path, monkeypatch):
    weights = '  %w = arith.constant dense<"0x' + "00" * 2_000_000 + '"> : tensor<2000000xi8>\n  return'
    text = "".join(dump("Pass", constant(number).replace("  return", weights)) for number in range(3))
    (tmp_path / "log").write_text(text)
    measured = []
    monkeypatch.setattr("irstep.session.follower.CHUNK", 1 << 15)
    monkeypatch.setattr("irstep.session.follower.measured_row_of", lambda _, step: measured.append(step.number))
    follower = Follower(open_source([str(tmp_path / "log")]), None)
    while follower.read_some(has_ended=True) is not None:
        pass
    assert set(measured) == {1, 2, 3}
    assert len(measured) < 12


def test_an_update_waits_for_the_row_of_a_dump_that_has_just_arrived(tmp_path):
    (tmp_path / "log").write_text(dump("Pass", constant(1)))
    follower = Follower(open_source([str(tmp_path / "log")]), None)
    follower.read_some(has_ended=False)
    assert follower.is_about_to_settle and not follower.rows
    follower.read_some(has_ended=False)
    assert follower.rows
    follower.rows = {}
    assert not follower.is_about_to_settle
