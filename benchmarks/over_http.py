"""A 12 MP photo over HTTP on loopback, against the library: python -m benchmarks.over_http."""

import tempfile
from pathlib import Path

import httpx

import vision
from benchmarks.measuring import heading, medians, row, twelve_megapixels
from tests.serving import Server


def main() -> None:
    jpeg, _ = twelve_megapixels()
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(Path(folder)) as server,
        httpx.Client(base_url=server.url, timeout=60, trust_env=False) as client,
    ):
        over_http, in_the_library = medians(
            lambda: client.post("/api/v1/settle", files={"photos": jpeg}).raise_for_status().json(),
            lambda: vision.read_round(jpeg),
        )
    heading()
    row(
        f"a 12 MP photo of {len(jpeg) / 1e6:.1f} MB over HTTP on loopback, against the library",
        f"{over_http / in_the_library:.2f}×: {over_http * 1000:.0f} ms to {in_the_library * 1000:.0f} ms",
    )


if __name__ == "__main__":
    main()
