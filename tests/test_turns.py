"""Phones and the live view share the networks, a photo at a time."""

from threading import Event

from daling.play import intake
from daling.server.app import app_arguments
from tests.examples import photo_of


def test_one_photo_and_a_frame_do_not_wait_for_another_phones_twelve(tmp_path, monkeypatch):
    [host] = app_arguments(tmp_path)["script_path"].args
    order, begun, others_wait = [], Event(), Event()
    twelve, one = [b"no picture"] * 11 + [photo_of()], [photo_of()]
    open_photos, submit = intake.open_photos, host.turns.submit

    def noted(files):
        begun.set()
        assert others_wait.wait(60)
        order.append("photo" if files == one else "of twelve")
        return open_photos(files)

    def submit_and_tell(*job):
        turn = submit(*job)
        others_wait.set()
        return turn

    monkeypatch.setattr(intake, "open_photos", noted)
    first = host.reader.submit(host.recognise, twelve)
    assert begun.wait(60)
    host.turns.submit(order.append, "frame")
    monkeypatch.setattr(host.turns, "submit", submit_and_tell)
    second = host.reader.submit(host.recognise, one)
    assert (len(first.result()), len(second.result())) == (12, 1)
    assert order[:4] == ["of twelve", "frame", "photo", "of twelve"]
