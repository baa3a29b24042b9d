"""Each command in a new process, on a small input and a large one: python -m benchmarks.commands."""

import json
import tempfile
from pathlib import Path

from benchmarks.measuring import DALING, compile_the_project, fill_ledger, in_new_processes, twelve_megapixels
from scorer import format_round, settle, to_json
from tests.datasets import write_dataset

Arguments = tuple[object, ...]


def _inputs(folder: Path) -> dict[str, Arguments]:
    jpeg, played = twelve_megapixels(seed=7)
    (photo := folder / "round.jpg").write_bytes(jpeg)
    (typed := folder / "round.txt").write_text(format_round(played))
    (game := folder / "game.jsonl").write_text((json.dumps(to_json(settle(played))) + "\n") * 20_000)
    for count in (10, 10_000):
        fill_ledger(folder / f"ledger-{count}", 1, count)
    tiles, table = (" ".join(map(str, some)) for some in (played.players[0].tiles, played.table))
    return {
        "`settle`, a typed round": ("settle", typed),
        "`settle`, 20,000 typed rounds": ("settle", "--each", "--json", game),
        "`settle`, a 12 MP photo": ("settle", photo),
        "`settle`, 100 of them": ("settle", "--each", "--json", *[photo] * 100),
        "`split`, against one": ("split", tiles, "--table", table),
        "`split`, against four": ("split", tiles, "--table", table, "--against", 4),
        "`measure`, 5 photos": ("measure", write_dataset(folder / "few", photos=5)),
        "`measure`, 50 photos": ("measure", write_dataset(folder / "many", photos=50)),
        "`export`, 10 rounds": ("export", "--data", folder / "ledger-10"),
        "`export`, 10,000 rounds": ("export", "--data", folder / "ledger-10000"),
    }


def main() -> None:
    compile_the_project()
    with tempfile.TemporaryDirectory() as scratch:
        inputs = _inputs(Path(scratch))
        figures = in_new_processes(*((DALING, *arguments) for arguments in inputs.values()), repeats=3)
    print("| in a new process | seconds | MB |\n| --- | --- | --- |")
    for name, (seconds, megabytes) in zip(inputs, figures, strict=True):
        print(f"| {name} | {seconds:.2f} | {megabytes:.0f} |")


if __name__ == "__main__":
    main()
