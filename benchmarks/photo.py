"""Photo to payout against stock Ultralytics: python -m benchmarks.photo."""

import compileall
import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image

from benchmarks.measuring import heading, in_new_processes, medians, row, twelve_megapixels
from scorer import Round, format_round, settle, to_json
from vision import read_round
from vision.inspection import inspect_photo
from vision.networks.runtime import load_networks
from vision.photos.photo import Photo
from vision.training.fit.detector import keep_ultralytics_offline

_DALING = "from daling.cli import main; sys.exit(main(sys.argv[1:]))"
_STOCK = "from ultralytics import YOLO; YOLO(sys.argv[1]).predict(sys.argv[2], imgsz=1024, verbose=False)"
# On a CPU, stock's warm-up only imports torchvision, which does not load beside every build of torch.
_SKIP_WARM_UP = """
from ultralytics.nn.autobackend import AutoBackend
AutoBackend.warmup = lambda *_, **__: None
"""
_HEAVY = ("numpy", "cv2", "PIL", "onnxruntime", "streamlit", "starlette")


def main() -> None:
    keep_ultralytics_offline()
    jpeg, played = twelve_megapixels()
    with tempfile.TemporaryDirectory() as scratch:
        photo, weights = Path(scratch, "round.jpg"), Path(scratch, "stock.pt")
        photo.write_bytes(jpeg)
        assert sorted(settle(read_round(photo).to_round()).net) == sorted(settle(played).net)
        print(f"The photo is {len(jpeg) / 1e6:.1f} MB; cores: {os.cpu_count()}. {_stages(photo)}\n")
        heading()
        _loaded(photo, weights)
        _new_process(photo, weights)
        _typed_and_batches(photo, played)


def _stages(path: Path) -> str:
    [opening] = medians(lambda: Photo(path))
    runs = [inspect_photo(Photo(path), load_networks()).seconds for _ in range(9)]
    steps = {"open": opening} | {step: statistics.median(run[step] for run in runs) for step in runs[0]}
    return f"By step: {', '.join(f'{step} {1000 * time:.0f} ms' for step, time in steps.items())}."


def _loaded(photo: Path, weights: Path) -> None:
    import torch
    from ultralytics import YOLO
    from ultralytics.nn.autobackend import AutoBackend

    # Untrained weights run the same network. They find nothing, which spares stock its NMS.
    YOLO("yolo26n-obb.yaml").save(weights)
    model = YOLO(weights)
    AutoBackend.warmup = lambda *_, **__: None  # it would run once, before the timing

    def stock(threads: int) -> None:
        torch.set_num_threads(threads)
        model.predict(photo, imgsz=1024, verbose=False)

    ours, pillow, *stocks = medians(
        lambda: settle(read_round(photo).to_round()),
        lambda: Image.open(photo).convert("RGB"),
        lambda: stock(1),
        lambda: stock(os.cpu_count() or 1),
    )
    best = min(stocks)
    row(
        "one photo, against stock",
        f"{best / ours:.1f}× as fast: {ours * 1000:.0f} ms to {best * 1000:.0f} ms",
        "3×",
        best >= 3 * ours,
    )
    row(
        "one photo, against Pillow's decoding",
        f"{pillow / ours:.1f}× as fast: Pillow takes {pillow * 1000:.0f} ms",
        "1×",
        ours <= pillow,
    )


def _new_process(photo: Path, weights: Path) -> None:
    stocks = {"stock without its warm-up": _SKIP_WARM_UP + _STOCK}
    if subprocess.run([sys.executable, "-c", "import torchvision"], capture_output=True).returncode == 0:
        stocks = {"stock": _STOCK} | stocks
    # Installing compiles a package, and stock is installed.
    for package in ("daling", "scorer", "vision"):
        compileall.compile_dir(Path(__file__).parent.parent / package, quiet=1)
    (ours, memory), *others = in_new_processes(
        (_DALING, "settle", photo), *((script, weights, photo) for script in stocks.values())
    )
    for name, (stock, _) in zip(stocks, others, strict=True):
        row(
            f"new process to result, against {name}",
            f"{stock / ours:.1f}× as fast: {ours:.2f} s to {stock:.2f} s",
            "6×",
            stock >= 6 * ours,
        )
    row("peak memory", f"{memory:.0f} MB; stock {others[0][1]:.0f} MB", "300 MB", memory <= 300)


def _typed_and_batches(photo: Path, played: Round) -> None:
    typed = photo.with_name("round.txt")
    typed.write_text(format_round(played))
    imports = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "daling", "settle", typed],
        capture_output=True,
        text=True,
        check=True,
    ).stderr
    heavy = [name for name in _HEAVY if f" {name}\n" in imports]
    row(
        "a typed round, new process",
        f"{in_new_processes((_DALING, 'settle', typed))[0][0]:.2f} s; loads {', '.join(heavy) or 'neither'}",
        "no vision or web library",
        not heavy,
    )

    def lines(count: int) -> list[Path]:
        (game := photo.with_name(f"{count}.jsonl")).write_text(
            (json.dumps(to_json(settle(played))) + "\n") * count
        )
        return [game]

    for measure, few, many in (
        ("100 photos against 10", [photo] * 10, [photo] * 100),
        ("20,000 typed rounds against 2,000", lines(2000), lines(20_000)),
    ):
        (short, small), (long, large) = in_new_processes(
            *((_DALING, "settle", "--each", "--json", *inputs) for inputs in (few, many)), repeats=3
        )
        row(
            measure,
            f"{long / short:.1f}× the time; {large:.0f} MB to {small:.0f} MB",
            "11×, same memory",
            long <= 11 * short and large <= 1.1 * small,
        )


if __name__ == "__main__":
    main()
