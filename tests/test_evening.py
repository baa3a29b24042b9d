"""The end of an evening, as the phone shows it."""

from io import BytesIO

from PIL import Image

from daling.views.look import PLAYER_COLOURS
from tests.examples import ONE_WINNER, ROUND
from tests.ledgers import LocalPhone, record
from tests.serving import request


def test_finishing_names_the_winner_and_the_best_round_that_counts_and_can_be_taken_back(tmp_path):
    voided = record(tmp_path, ONE_WINNER, "Bo", "Cy", "Ann")
    record(tmp_path, ROUND, "Bo", "Ann")
    record(tmp_path, ONE_WINNER, "Ann", "Bo", "Cy")
    phone = LocalPhone(tmp_path).go("round", id=voided).tap("void")
    phone.go("score").tap("new-game").tap("set-paying", paying="score")
    assert list(phone.chips().items()) == [("Bo", 25), ("Ann", 0), ("Cy", -25)]
    for sentence in ("Bo wins the evening: +25", "Best round: Bo, +50 in round 3", "Cy pays Bo 25 chips"):
        assert sentence in phone.text
    for view in ("play", "score"):  # People settle up after they have finished.
        assert "Cy pays Bo 25 chips" in LocalPhone(tmp_path).go(view).text
    phone.tap("mark-paid", {"chips": 10})
    assert "2 rounds Bo wins" in phone.text
    assert "To settle up Cy pays Bo 15 chips Cy paid Bo 10 chips" in phone.text
    assert "3 rounds" in phone.tap("reopen").text
    assert phone.offered("new-game")


def test_a_tie_is_shared_and_a_round_that_is_not_recorded_is_told_of(tmp_path):
    record(tmp_path, ROUND, "Ann", "Bo")
    record(tmp_path, ROUND, "Ann", "Cy")
    phone = LocalPhone(tmp_path).tap("begin").go("score")
    assert "1 round of this evening is not recorded" in phone.text
    assert "Bo and Cy share the evening: +25 each" in phone.tap("new-game").text
    assert "1 round of this evening is not recorded" in phone.text


def test_the_picture_has_the_players_in_order_in_their_colours(server):
    record(server.folder, ONE_WINNER, "Ann", "Олександра", "小明" * 20)
    picture = Image.open(BytesIO(request(server.port, "GET", "/api/evening/1.png?language=uk").body))
    down_the_dots = ("#{:02x}{:02x}{:02x}".format(*picture.getpixel((124, y))) for y in range(picture.height))
    seen = [colour for colour in dict.fromkeys(down_the_dots) if colour in PLAYER_COLOURS]
    assert seen == [PLAYER_COLOURS[player] for player in (1, 0, 2)]
    assert request(server.port, "GET", f"/api/evening/{10**20}.png").status == 404
