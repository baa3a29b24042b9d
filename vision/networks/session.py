"""One ONNX file, ready to run."""

import os
from pathlib import Path

from vision.geometry import Array

MOST_THREADS = 4


class Session:
    def __init__(self, path: Path, threads: int = MOST_THREADS) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read on import
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(os.cpu_count() or 1, threads)
        # Threads that spin on after a run hold up the browser and the next network.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        # Every photo has another shape, so remembered memory plans only pile up.
        options.enable_mem_pattern = False
        options.log_severity_level = 4  # What goes wrong is raised, and need not be printed too.
        self._session = onnxruntime.InferenceSession(path.read_bytes(), options, ["CPUExecutionProvider"])
        self.input = self._session.get_inputs()[0]
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    def __call__(self, pixels: Array) -> list[Array]:
        outputs: list[Array] = self._session.run(None, {self.input.name: pixels})
        return outputs
