"""A trained network as the two files of a models folder: an ONNX file in 8-bit integers, and its weights."""

import logging
import warnings
from collections.abc import Iterable
from copy import deepcopy
from pathlib import Path
from typing import Any

import onnx
import torch
from onnxruntime.quantization import CalibrationDataReader, QuantType, quantize_static
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn import functional

from vision.geometry import Array
from vision.networks.encodings import DESCRIPTIONS
from vision.training.fit.classifiers import Classifiers, PipNet
from vision.training.fit.detector import Detector

_QUANTISED = ["Conv", "Gemm", "MatMul", "Add", "Concat", "Relu", "Reshape", "Resize", "Slice", "Transpose"]


def export_detector(model: Detector, folder: Path, views: Iterable[Array]) -> None:
    """`views` are batches of the kind that it will be given, which show the range of each layer."""
    quick: Any = deepcopy(model)
    first = quick.yolo.model[0]
    quick.yolo.model[0] = _FourPixelsAtATime(first.conv, first.bn)
    path, views = folder / "detector.onnx", [view.copy() for view in views]
    views[0][0, 0, :2] = [[0], [255]]  # With both extremes, a pixel's eight-bit code is the pixel itself.
    _export(model, quick, path, views, {1: "height", 2: "width"}, ["scores", "outlines"])
    onnx.save(_fed_with_bytes(onnx.load(path)), path)


def export_classifiers(
    model: Classifiers, folder: Path, crops: Iterable[Array], smaller: Iterable[Array]
) -> None:
    for name, network, batches in (("pips", model.pips, crops), ("colour", model.colour, smaller)):
        quick: Any = deepcopy(network)
        layers: Any = quick.marks if isinstance(quick, PipNet) else quick.steps
        layers[0], layers[1], layers[2] = (
            _FourPixelsAtATime(layers[0], layers[1]),
            nn.Identity(),
            nn.Identity(),
        )
        _export(network, quick, folder / f"{name}.onnx", batches, {0: "crops"}, ["logits"])


class _FourPixelsAtATime(nn.Module):
    """A network's first convolution, norm and ReLU, giving the same answer from twelve channels.

    ONNX Runtime's quick integer kernels need a multiple of four. With three, this layer takes a third of the
    detector's time.
    """

    f = -1  # Ultralytics' way of saying that it follows the layer before

    def __init__(self, convolution: nn.Conv2d, norm: nn.BatchNorm2d) -> None:
        super().__init__()
        fused = nn.utils.fuse_conv_bn_eval(convolution, norm)
        assert fused.bias is not None
        outputs, colours, height, width = fused.weight.shape
        # Each step gives two columns of answers, from its own four pixels and the four on either side.
        spread = torch.stack([functional.pad(fused.weight, (start, 12 - start - width)) for start in (3, 5)])
        kernel = spread.reshape(2 * outputs, colours, height, 3, 4).permute(0, 4, 1, 2, 3).flatten(1, 2)
        self.kernel, self.bias = nn.Parameter(kernel.contiguous()), nn.Parameter(fused.bias.repeat(2))

    def forward(self, planes: Tensor) -> Tensor:
        def regrouped(planes: Tensor, channels: int) -> Tensor:
            pixels = planes.permute(0, 2, 3, 1)
            return pixels.reshape(pixels.shape[0], pixels.shape[1], -1, channels).permute(0, 3, 1, 2)

        answers = functional.conv2d(regrouped(planes, 12), self.kernel, self.bias, (2, 1), 1).relu()
        return regrouped(answers, len(self.bias) // 2)


class _Batches(CalibrationDataReader):  # type: ignore[misc]
    def __init__(self, batches: list[Array]) -> None:
        self._left = iter(batches)

    def get_next(self) -> dict[str, Array] | None:
        return next(({"pixels": batch} for batch in self._left), None)


def _export(
    model: nn.Module,
    quick: nn.Module,
    path: Path,
    samples: Iterable[Array],
    free_axes: dict[int, str],
    outputs: list[str],
) -> None:
    path.parent.mkdir(exist_ok=True)
    save_file(
        {name: one.contiguous() for name, one in model.state_dict().items()}, path.with_suffix(".safetensors")
    )
    batches = list(samples)
    with warnings.catch_warnings(action="ignore"):
        # The tracing exporter, unlike its successor, writes no source paths into the file.
        torch.onnx.export(
            quick.eval(),
            (torch.as_tensor(batches[0][:1]),),
            path,
            input_names=["pixels"],
            output_names=outputs,
            dynamic_axes={"pixels": free_axes},
            opset_version=17,
            dynamo=False,
        )
    network = onnx.load(path)
    logging.getLogger().setLevel(logging.ERROR)  # It advises a preparation that these networks do not need.
    quantize_static(
        path,
        path,
        _Batches(batches),
        op_types_to_quantize=_QUANTISED,
        nodes_to_exclude=_answering_nodes(network),
        activation_type=QuantType.QUInt8,
        per_channel=True,
        # With seven-bit weights no sum overflows, so a processor without VNNI gives the same answers.
        reduce_range=True,
    )
    network = onnx.load(path)
    onnx.helper.set_model_props(network, DESCRIPTIONS[path.stem])
    onnx.save(network, path)


def _fed_with_bytes(network: onnx.ModelProto) -> onnx.ModelProto:
    """Without the steps that turn the pixels into floats and back, which take a twentieth of the time."""
    nodes = network.graph.node
    for kind in ("Cast", "Div", "Sub", "QuantizeLinear"):
        skipped = next(node for node in nodes if node.op_type == kind)
        for node in nodes:
            node.input[:] = [skipped.input[0] if name in skipped.output else name for name in node.input]
        nodes.remove(skipped)
    del network.graph.value_info[:]  # It still says that those are floats.
    return onnx.shape_inference.infer_shapes(network)


def _answering_nodes(network: onnx.ModelProto) -> list[str]:
    """The last layers and what follows them, whose answers eight bits would make too coarse."""
    wanted, names = {output.name for output in network.graph.output}, []
    for node in reversed(network.graph.node):
        if wanted.intersection(node.output):
            names.append(node.name)
            if node.op_type not in ("Conv", "Gemm"):
                wanted.update(node.input)
    return names
