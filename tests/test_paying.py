"""Nobody is asked to pay twice."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daling.score.debts import still_due
from daling.score.transfers import Transfer, fewest_transfers
from tests.examples import ONE_WINNER, ROUND
from tests.ledgers import LocalPhone, record

QUESTION = "How does this table pay?"


@pytest.fixture
def phone(tmp_path):
    return LocalPhone(tmp_path)


def test_it_is_asked_once_on_score_and_holds_up_no_record(tmp_path, phone):
    assert QUESTION not in phone.go("score").text
    record(tmp_path, ROUND, "Ann", "Bo")
    recorder = LocalPhone(tmp_path).enter(ROUND).tap("new-round").tap("give")
    assert QUESTION not in recorder.text
    assert QUESTION in phone.go("score").text
    assert "Ann pays" not in phone.text
    assert "nobody pays again" in phone.tap("set-paying", paying="table").text
    assert not recorder.tap("record").refused
    phone.go("more").tap("new-game")
    record(tmp_path, ROUND, "Ann", "Bo")
    assert QUESTION not in phone.go("score").text
    assert "Ann pays" not in phone.text


def test_one_who_pays_and_leaves_is_not_asked_again(tmp_path, phone):
    record(tmp_path, ONE_WINNER, "Ann", "Bo", "Cy")
    phone.go("score").tap("set-paying", paying="score")
    other = LocalPhone(tmp_path).go("score")
    for chips, refusal in (("26", "bad-payment"), ("0", "bad-payment"), ("x", "bad-tap"), ("10", None)):
        assert phone.tap("mark-paid", {"chips": chips}, payer=3).refused == refusal
    assert other.tap("mark-paid", payer=3).refused == "stale"
    assert "Cy pays Bo 15 chips" in other.text
    assert "Cy pays Bo 15 chips" in phone.tap("mark-paid", payer=3).tap("undo-payment", payment=2).text
    phone.tap("mark-paid", payer=3)

    later = record(tmp_path, ROUND, "Bo", "Ann")
    assert phone.balances() == {"Ann": 0, "Bo": 25, "Cy": -25}
    assert "Nobody owes anything" in phone.text
    assert "If the chips" not in phone.go("round", id=later).tap("void").text
    assert "Ann pays Bo 25 chips" in phone.go("score").text
    assert "Cy pays" not in phone.text


def test_a_payment_can_be_noted_after_a_round_has_taken_it_off_the_list(tmp_path, phone):
    record(tmp_path, ONE_WINNER, "Ann", "Bo", "Cy")
    assert "Cy pays Bo 25 chips" in phone.go("score").tap("set-paying", paying="score").text
    # Cy pays and leaves, and nobody ticks it off before the next round.
    record(tmp_path, ROUND, "Bo", "Ann")
    record(tmp_path, ROUND, "Bo", "Ann")
    assert "Cy pays Ann 25 chips" in phone.go("score").text
    other, paid = LocalPhone(tmp_path).go("score"), {"payer": "3", "payee": "2", "chips": "25"}
    for slip, refusal in (
        ({"payee": "3"}, "pays-self"),
        ({"payee": "9"}, "stale"),
        ({"payee": ""}, "bad-tap"),
        ({"chips": "0"}, "bad-payment"),
        ({"chips": "9" * 30}, "bad-payment"),
    ):
        assert phone.tap("note-payment", paid | slip).refused == refusal
    assert not phone.tap("note-payment", paid).refused
    assert other.tap("note-payment", paid).refused == "stale"
    assert "Bo pays Ann 25 chips" in other.text
    assert "Cy pays" not in other.text


def test_the_house_can_be_paid_and_is_repaid_when_its_round_is_voided(tmp_path, phone):
    rules = {"stake-1": "3", "stake-2": "7", "stake-3": "15", "fee": "1", "tie": "keep"}
    phone.go("players").tap("set-rules", rules)
    recorded = record(tmp_path, ROUND, "Ann", "Bo")
    phone.go("score").tap("set-paying", paying="score").tap("mark-paid", payee=0)
    phone.go("round", id=recorded).tap("void")
    assert "the house pays Ann 1 chip" in phone.go("score").text


@given(st.lists(st.integers(-30, 30), max_size=6), st.data())
def test_ticking_off_one_transfer_leaves_the_others_as_they_were_read(amounts, data):
    balances, paid = dict(enumerate(amounts, 1)), []
    left = {(payer, payee): chips for payer, payee, chips in fewest_transfers(balances)}
    while left:
        parties = data.draw(st.sampled_from(list(left)))
        paid.append(Transfer(*parties, data.draw(st.sampled_from([left[parties], left[parties] // 2 + 1]))))
        left[parties] -= paid[-1].chips
        left = {parties: chips for parties, chips in left.items() if chips}
        assert still_due(balances, paid) == [Transfer(*parties, chips) for parties, chips in left.items()]
