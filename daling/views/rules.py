"""The rules of the game under this table's house rules, with drawn tiles and two worked examples."""

from dataclasses import dataclass, field, replace

from daling.explain import Explanation
from daling.language import Words, signed
from daling.views.splits import Split, shown_groups
from scorer import HouseRules, Round, parse_round, settle
from scorer.rounds import Group
from scorer.spelling import parse_tiles
from scorer.tiles import FACES

_ABSOLUTE = parse_round("table: 6:6 3:2\nA: 4:3 / 6:5 5:1 / 1:1 6:3 3:3\nB: 5:2 / 6:6 4:1 / 2:2 2:2 5:4")
_BY_GROUPS = parse_round("table: 6:5 2:1\nA: 2:2 / 4:2 6:5 / 5:5 4:4 6:1\nB: 3:1 / 6:6 1:1 / 6:4 5:3 3:2")


@dataclass(frozen=True)
class Topic:
    title: str
    paragraphs: list[str]
    groups: list[Group] = field(default_factory=list)  # drawn above them


@dataclass(frozen=True)
class Example:
    title: str
    table: Group
    game: str  # its target and colour
    hands: list[Split]
    reasons: list[str]


@dataclass(frozen=True)
class RuleBook:
    topics: list[Topic]
    examples: list[Example]
    the_set: list[Topic]


def rule_book(rules: HouseRules, words: Words) -> RuleBook:
    def topic(name: str, *groups: str) -> Topic:
        text = words(f"rules.{name}", stakes=words.listing(list(map(str, rules.stakes))))
        return Topic(words(f"rules.{name}_title"), [text], [parse_tiles(group) for group in groups])

    fee = [words("rules.fee", count=rules.fee)] if rules.fee else []
    winning = [words("rules.absolute"), *fee, words(f"rules.tie_{rules.absolute_tie}"), words("rules.groups")]
    topics = [
        topic("tiles", "1:1", "4:3", "6:5", "6:6"),
        topic("deal"),
        topic("table", "6:6 3:2"),
        topic("split", "4:3", "6:5 5:1", "1:1 6:3 3:3"),
        topic("wild", "4:2", "2:1"),
        topic("stakes"),
        Topic(words("rules.win_title"), winning),
    ]
    the_set = [
        *(
            Topic(
                words(f"rules.copies_{copies}"),
                [],
                [(one,) * copies for one in FACES if one.copies == copies],
            )
            for copies in (2, 1)
        ),
        Topic(words("rules.getting_title"), [words("rules.buying"), words("rules.making")]),
    ]
    examples = [
        _example(words("rules.example_absolute"), replace(_ABSOLUTE, house_rules=rules), words),
        _example(words("rules.example_groups"), replace(_BY_GROUPS, house_rules=rules), words, "example_tie"),
    ]
    return RuleBook(topics, examples, the_set)


def _example(title: str, played: Round, words: Words, *remarks: str) -> Example:
    settlement = settle(played)
    explanation = Explanation(settlement, [player.name for player in played.players], words)
    hands = [
        Split(player.name, signed(chips), shown_groups(player.groups, played.table, words), marked=chips > 0)
        for player, chips in zip(played.players, settlement.net, strict=True)
    ]
    reasons = [*explanation.reasons(), *(words(f"rules.{remark}") for remark in remarks)]
    return Example(title, played.table, explanation.game(), hands, reasons)
