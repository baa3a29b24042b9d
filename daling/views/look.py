"""The palette, the type and the players' colours: the one source for both screens, light and dark."""

from dataclasses import asdict, dataclass

from daling.ledger.games import Game

# Fonts that a device already has, so nothing is fetched. Each is followed by its system's Chinese one.
FONT = 'system-ui, "Segoe UI", Roboto, "Noto Sans", "PingFang TC", "Noto Sans CJK TC", sans-serif'


@dataclass(frozen=True)
class Palette:
    """Each is a CSS variable too: `on_accent` is --on-accent. Every text colour reads on page and card."""

    page: str
    card: str
    rule: str  # borders
    ink: str
    quiet: str  # lesser text
    accent: str  # links, and the fill of the main button
    on_accent: str
    gain: str  # chips won, and the digit that matches
    red: str  # the word, in a red game
    ask: str  # the text and border of a question
    ask_fill: str
    gold: str = "#ffd34e"  # a fill that means "takes the stake"
    on_gold: str = "#1d1a0e"


LIGHT = Palette(
    page="#f6f2e7",
    card="#fffdf8",
    rule="#d8d1bd",
    ink="#14261f",
    quiet="#4f6259",
    accent="#14634a",
    on_accent="#ffffff",
    gain="#835400",
    red="#b9271b",
    ask="#8a4a00",
    ask_fill="#fff3d6",
)
DARK = Palette(
    page="#0e2620",
    card="#173a30",
    rule="#2f5a4c",
    ink="#f8f4e6",
    quiet="#b2c9bf",
    accent="#ffd34e",
    on_accent="#1d1a0e",
    gain="#ffd34e",
    red="#ff9485",
    ask="#ffc46b",
    ask_fill="#264738",
)

# One for each of a game's twelve players. The first five stay apart for colour-blind eyes.
PLAYER_COLOURS = (
    *("#56b4e9", "#e58fc0", "#f2a03d", "#6fd6a8", "#f0e442", "#b3a2f7"),
    *("#ff8a75", "#a9cf54", "#5fd4de", "#d2b48c", "#c5ccd6", "#f7c6d4"),
)
NOBODYS_COLOUR = "#dfe3e0"  # for a hand whose owner is not known
ON_PLAYER = "#12201b"  # text on any of them


def colour_of_number(number: int) -> str:
    """For the player who joined a game first, second and so on, or for that hand where nobody is named."""
    return PLAYER_COLOURS[(number - 1) % len(PLAYER_COLOURS)]


def player_colours(game: Game) -> dict[int, str]:
    """By player. A colour lasts the whole game, whoever comes, goes or changes seats."""
    return {member.id: colour_of_number(member.number) for member in game.members}


def css_variables() -> str:
    """The style sheet at /table/look.css, which the laptop's pages hold too."""

    def declared(palette: Palette) -> str:
        return "".join(f"--{name.replace('_', '-')}: {value}; " for name, value in asdict(palette).items())

    return (
        f":root {{ --font: {FONT}; --on-player: {ON_PLAYER}; {declared(LIGHT)}}}\n"
        f"@media (prefers-color-scheme: dark) {{ :root {{ {declared(DARK)}}} }}\n"
    )
