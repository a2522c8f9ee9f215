"""Holds the shaped references to PyTorch, on seeded random inputs. Only scripts/test --long installs it."""

import ctypes
import importlib
import itertools
import struct
from typing import Any

import numpy as np
import pytest
from reference_library import References, sizes

pytestmark = [pytest.mark.slow, pytest.mark.long]

OPS = """avg_pool2d max_pool2d local_response_normalization resize_bilinear resize_nearest group_norm instance_norm
    batch_norm layer_norm l2_norm softmax log_softmax embedding pixel_shuffle pixel_unshuffle quantize cast attention
    rope glu swiglu geglu global_avg_pool2d argmax"""
RANDOM = np.random.default_rng(1)


class Quantization(ctypes.Structure):
    _fields_ = [("scale", ctypes.c_float), ("zero_point", ctypes.c_int32)]


@pytest.fixture(scope="module")
def torch() -> Any:
    return importlib.import_module("torch")


@pytest.fixture(scope="module")
def aten(tmp_path_factory: pytest.TempPathFactory) -> References:
    return References(tmp_path_factory.mktemp("aten"), *OPS.split(), "--dtype=f32,i32,q8", "--dialect=aten")


def floats(*shape: int) -> Any:
    return RANDOM.normal(size=shape).astype(np.float32)


def on_image(torch: Any, function: Any, x: Any, *arguments: Any, **options: Any) -> Any:
    return function(torch.tensor(x).permute(0, 3, 1, 2), *arguments, **options).permute(0, 2, 3, 1).numpy()


def assert_close(got: Any, want: Any) -> None:
    np.testing.assert_allclose(got, want, rtol=2e-5, atol=2e-6)


def test_pooling(torch: Any, aten: References) -> None:
    for side, kernel, stride, pad, ceil, count in itertools.product([5, 8], [2, 3], [1, 2, 3], [0, 1], [0, 1], [0, 1]):
        x, functions = floats(2, side, side + 1, 3), torch.nn.functional
        for op in ["avg_pool2d", "max_pool2d"]:
            options = {"count_include_pad": bool(count)} if op == "avg_pool2d" else {}
            want = on_image(torch, getattr(functions, op), x, kernel, stride, pad, ceil_mode=bool(ceil), **options)
            shape = sizes(*x.shape, *want.shape[1:], kernel, kernel, stride, stride, 1, 1, pad, pad, count, 0, 0, 0)
            assert_close(aten.call(f"{op}_f32", shape, [x], want.shape), want)


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_local_response(torch: Any, aten: References, size: int) -> None:
    x = floats(1, 2, 2, 7)
    want = on_image(torch, torch.nn.functional.local_response_norm, x, size, 0.5, 0.75, 2)
    shape = sizes(4, 7, size) + struct.pack("3f0N", 0.5, 0.75, 2)
    assert_close(aten.call("local_response_normalization_f32", shape, [x], x.shape), want)


@pytest.mark.parametrize("out", [(3, 5), (8, 16), (7, 11)])
@pytest.mark.parametrize(
    "op, sampling, options",
    [
        ("resize_bilinear", 0, {"mode": "bilinear", "align_corners": False}),
        ("resize_bilinear", 1, {"mode": "bilinear", "align_corners": True}),
        ("resize_nearest", 0, {"mode": "nearest-exact"}),
        ("resize_nearest", 2, {"mode": "nearest"}),
    ],
)
def test_resize(torch: Any, aten: References, op: str, sampling: int, options: Any, out: tuple[int, int]) -> None:
    x = floats(2, 4, 8, 3)
    want = on_image(torch, torch.nn.functional.interpolate, x, out, **options)
    assert_close(aten.call(f"{op}_f32", sizes(*x.shape, *out, sampling), [x], want.shape), want)


def test_norms(torch: Any, aten: References) -> None:
    x, weight, bias, mean, variance = floats(2, 3, 4, 6), floats(6), floats(6), floats(6), abs(floats(6))
    w, b, m, v = map(torch.tensor, [weight, bias, mean, variance])
    functions, eps = torch.nn.functional, struct.pack("f0N", 0.01)
    for op, extents, more, want in [
        ("group_norm", (2, 12, 6, 2), [weight, bias], on_image(torch, functions.group_norm, x, 2, w, b, 0.01)),
        ("instance_norm", (2, 12, 6, 0), [None, None], on_image(torch, functions.instance_norm, x, eps=0.01)),
        ("batch_norm", (24, 6), [weight, bias, mean, variance],
         on_image(torch, functions.batch_norm, x, m, v, w, b, eps=0.01)),
        ("layer_norm", (24, 6), [weight, bias], functions.layer_norm(torch.tensor(x), [6], w, b, 0.01)),
        ("l2_norm", (24, 6), [], functions.normalize(torch.tensor(x), dim=3, eps=0.01)),
        ("softmax", (24, 6), [], torch.tensor(x).softmax(3)),
        ("log_softmax", (24, 6), [], torch.tensor(x).log_softmax(3)),
    ]:
        assert_close(aten.call(f"{op}_f32", sizes(*extents) + eps, [x, *more], x.shape), want)


def test_movement(torch: Any, aten: References) -> None:
    x, table, indices = floats(2, 3, 4, 18), floats(9, 5), np.array([8, 0, 3, 3], np.int32)
    wide = on_image(torch, torch.pixel_shuffle, x, 3)
    assert np.array_equal(aten.call("pixel_shuffle_f32", sizes(2, 3, 4, 2, 3), [x], wide.shape), wide)
    assert np.array_equal(aten.call("pixel_unshuffle_f32", sizes(2, 3, 4, 2, 3), [wide], x.shape), x)
    want = torch.nn.functional.embedding(torch.tensor(indices), torch.tensor(table))
    assert np.array_equal(aten.call("embedding_f32", sizes(9, 5, 4), [table, indices], (4, 5)), want)


def test_cast(torch: Any, aten: References) -> None:
    inputs = {"f32": floats(5000) * 30, "i32": RANDOM.integers(-(2**20), 2**20, 5000, dtype=np.int32)}
    types = [torch.float32, torch.float16, torch.bfloat16, torch.int32, torch.bool, torch.uint8, torch.int8]
    for (name, x), to in itertools.product(inputs.items(), range(len(types))):
        x = np.clip(abs(x), 0, 127) if name == "f32" and to >= 5 else x
        want = torch.tensor(x).to(types[to]).view(torch.uint8).numpy()
        assert np.array_equal(aten.call(f"cast_{name}", sizes(len(x), to), [x], want.shape, np.uint8), want)


def test_quantize_at_ties(torch: Any, aten: References) -> None:
    for scale in np.array([0.1, 0.0037, 3], np.float32):
        x = (np.arange(-128, 128, dtype=np.float32) + np.float32(0.5)) * scale
        want = torch.fake_quantize_per_tensor_affine(torch.tensor(x), float(scale), 0, -128, 127) / float(scale)
        got = aten.call("quantize_q8", struct.pack("Nfi", len(x), scale, 128), [x], x.shape, np.uint8)
        assert np.array_equal(got.astype(int) - 128, want.round())


def test_average_of_codes(torch: Any, aten: References) -> None:
    """A window of nine has no tie, where PyTorch and TFLite would differ."""
    x = RANDOM.integers(0, 256, (1, 6, 6, 4), dtype=np.uint8)
    want = on_image(torch, torch.nn.functional.avg_pool2d, x.astype(np.float32) - 100, 3, 1, 1).round() + 100
    shape = sizes(*x.shape, 6, 6, 4, 3, 3, 1, 1, 1, 1, 1, 1, 1, 0, 0, 0)
    assert np.array_equal(aten.call("avg_pool2d_q8", shape, [x], x.shape, np.uint8, Quantization(1, 100)), want)


def test_gates(torch: Any, aten: References) -> None:
    a, b, functions = floats(3, 8), floats(3, 8), torch.nn.functional
    p, q = torch.tensor(a), torch.tensor(b)
    wanted = {"swiglu": functions.silu(p) * q, "geglu": functions.gelu(p) * q}
    wanted["glu"] = functions.glu(torch.cat([p, q], 1))
    for op, want in wanted.items():
        assert_close(aten.call(f"{op}_f32", sizes(3, 8), [a, b], a.shape), want)


@pytest.mark.parametrize("causal", [0, 1])
def test_attention(torch: Any, aten: References, causal: int) -> None:
    """PyTorch's own attention, with projections that change nothing."""
    q, k, v, mask = floats(4, 5, 8), floats(2, 7, 8), floats(2, 7, 8), floats(5, 7)
    mask[:, 2] = -np.inf
    hidden = torch.full((5, 7), -np.inf).triu(1) if causal else 0
    joined = [torch.tensor(np.repeat(part, 4 // len(part), 0)).transpose(0, 1).flatten(1) for part in [q, k, v]]
    want, _ = torch.nn.functional.multi_head_attention_forward(
        *joined, 32, 4, torch.eye(32).repeat(3, 1), None, None, None, False, 0, torch.eye(32), None,
        attn_mask=torch.tensor(mask) + hidden)
    shape = sizes(1, 4, 2, 5, 7, 8, 8) + struct.pack("fi", 8**-0.5, causal)
    assert_close(aten.call("attention_f32", shape, [q, k, v, mask], q.shape), want.view(5, 4, 8).transpose(0, 1))


@pytest.mark.parametrize("interleaved", [0, 1])
def test_rope_is_a_complex_product(torch: Any, aten: References, interleaved: int) -> None:
    x, angles = floats(3, 2, 10), floats(3, 4)
    pairs = x[..., :8].reshape(3, 2, 4, 2) if interleaved else x[..., :8].reshape(3, 2, 2, 4).swapaxes(2, 3)
    turns = torch.polar(torch.ones(3, 1, 4), torch.tensor(angles)[:, None])
    turned = torch.view_as_real(torch.view_as_complex(torch.tensor(pairs).contiguous()) * turns).numpy()
    want = np.concatenate([(turned if interleaved else turned.swapaxes(2, 3)).reshape(3, 2, 8), x[..., 8:]], 2)
    got = aten.call("rope_f32", sizes(3, 2, 10, 4, interleaved), [x, np.cos(angles), np.sin(angles)], x.shape)
    assert_close(got, want)
