"""Mixing the weights that a run began from back into its result."""

import pytest

torch = pytest.importorskip("torch")


@pytest.mark.parametrize(("earlier_width", "due"), [(4, 1.8), (3, 1)], ids=["the same shape", "grown since"])
def test_a_share_of_the_earlier_weights_is_mixed_in_unless_the_network_has_grown(
    tmp_path, earlier_width, due
):
    from safetensors.torch import save_file

    from vision.training.fit.start import blend_with

    earlier, model = torch.nn.BatchNorm2d(earlier_width), torch.nn.BatchNorm2d(4)
    for weight in earlier.state_dict().values():
        weight.fill_(3)
    save_file(earlier.state_dict(), tmp_path / "earlier.safetensors")
    blend_with(model, tmp_path / "earlier.safetensors", 0.4)
    assert model.weight.tolist() == model.running_var.tolist() == pytest.approx([due] * 4)
