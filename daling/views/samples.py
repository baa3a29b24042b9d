"""A rendered photo for each rule. vision/training/render/sample.py makes them."""

from pathlib import Path

# By key under [sample], in the order in which they are offered.
SAMPLES = {
    name: Path(__file__).with_name("photos") / f"{name}.jpg"
    for name in ("absolute", "groups", "wild", "tie", "absolute-tie")
}
