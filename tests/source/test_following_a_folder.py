import pytest

from irstep.source import folder
from irstep.source.messages import StartOver
from tests.helpers import constant


@pytest.fixture
def follow(tmp_path, monkeypatch):
    """Follows the folder through the given events. Gives what was read, and how often the folder was listed."""

    def run(events):
        listings = []
        list_contents = folder._contents

        def counted(top):
            listings.append(top)
            return list_contents(top)

        def changes(_):
            yield from events
            raise EOFError

        monkeypatch.setattr(folder, "_contents", counted)
        monkeypatch.setattr(folder, "changes", changes)
        messages = []
        with pytest.raises(EOFError):
            for message in folder.read_folder(str(tmp_path), live=True):
                messages.append(b"<again>" if isinstance(message, StartOver) else message)
        return b"".join(messages), len(listings)

    (tmp_path / "inner").mkdir()
    for number in (1, 2, 3):
        (tmp_path / f"{number}.mlir").write_text(constant(number))
    return run


def test_a_quiet_folder_is_listed_once(follow):
    assert follow([set()] * 5)[1] == 1


def test_a_busy_neighbour_does_not_have_it_listed_again(follow, tmp_path):
    def events():
        for name in ("build.txt", ".1.mlir.swp"):
            (tmp_path / name).write_text("noise")
            yield {str(tmp_path / name)}

    assert follow(events())[1] == 1


def test_a_new_file_is_found_with_no_event(follow, tmp_path):
    def events():
        (tmp_path / "inner/4.mlir").write_text(constant(404))
        yield set()

    assert b"404" in follow(events())[0]


def test_an_edit_in_the_middle_starts_over(follow, tmp_path):
    def events():
        (tmp_path / "2.mlir").write_text(constant(202))
        yield {str(tmp_path / "2.mlir")}

    assert b"202" in follow(events())[0].partition(b"<again>")[2]
