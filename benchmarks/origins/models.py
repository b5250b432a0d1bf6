"""Small models with many kinds of op. Each function gives MLIR text."""

from pathlib import Path

from benchmarks.models import Model, residual_network, transformer

INPUTS = Path(__file__).parent / "inputs"


def text_of(name):
    file = INPUTS / f"{name}.mlir"
    return file.read_text() if file.exists() else globals()[name]()


def attention():
    return transformer(1, width=64, heads=4, length=32)


def two_layers():
    return transformer(2, width=48, heads=3, length=20)


def residual():
    return residual_network(1, blocks=1, size=16)


def perceptron():
    model = Model((24, 80))
    x = model.op("gelu", model.linear(model.input, 112), model.add('torch.constant.str "none"', "!torch.str"))
    x = model.op("tanh", model.linear(x, 48))
    return model.text(model.op("softmax.int", model.normalise(x), -1, None))


def classifier():
    model = Model((1, 6, 20, 20))
    x = _convolve(model, model.input, (16, 6, 5, 5), stride=1, padding=0, shape=(1, 16, 16, 16))
    x = model.op("max_pool2d", model.op("sigmoid", x), [2, 2], [2, 2], [0, 0], [1, 1], False, shape=(1, 16, 8, 8))
    x = model.op("view", x, [1, 1024], shape=(1, 1024))
    return model.text(model.op("log_softmax.int", model.linear(x, 10), -1, None))


def root_mean_square():
    model = Model((4, 32, 48))
    x = model.op("bmm", model.input, model.weight(4, 48, 32), shape=(4, 32, 32))
    mean = model.op("mean.dim", model.op("pow.Tensor_Scalar", x, 2), [-1], True, None, shape=(4, 32, 1))
    scale = model.op("rsqrt", model.op("add.Scalar", mean, 1e-5, 1))
    return model.text(model.op("sin", model.op("mul.Tensor", x, scale)))


def depthwise():
    model = Model((2, 3, 24, 24))
    x = _convolve(model, model.input, (12, 3, 3, 3), stride=2, padding=1, shape=(2, 12, 12, 12))
    x = _convolve(model, model.op("hardswish", x), (12, 1, 3, 3), stride=1, padding=1, shape=(2, 12, 12, 12))
    x = model.op("elu", x, 1.0, 1, 1)
    x = model.op("avg_pool2d", x, [2, 2], [2, 2], [0, 0], False, True, None, shape=(2, 12, 6, 6))
    return model.text(model.op("sum.dim_IntList", x, [2, 3], False, None, shape=(2, 12)))


def running_sum():
    model, x = _gated()
    return model.text(model.op("softplus", model.op("cumsum", x, 1, None), 1, 20))


def variance():
    model, x = _gated()
    deviation = model.op("sqrt", model.op("var.dim", x, [1], True, True, shape=(8, 1)))
    return model.text(model.op("div.Tensor", x, deviation))


def mixer():
    model = Model((16, 40))
    across = model.op("transpose.int", model.normalise(model.input), 0, 1, shape=(40, 16))
    across = model.linear(model.op("leaky_relu", model.linear(across, 24), 0.1), 16)
    x = model.op("sub.Tensor", model.input, model.op("transpose.int", across, 0, 1, shape=(16, 40)), 1)
    return model.text(model.op("clamp", model.op("erf", model.op("abs", x)), -0.5, 0.5))


def upsample():
    model = Model((1, 4, 10, 10))
    x = _convolve(model, model.input, (8, 4, 1, 1), stride=1, padding=0, shape=(1, 8, 10, 10))
    statistics = [model.weight(8) for _ in range(4)]
    x = model.op("relu6", model.op("batch_norm", x, *statistics, False, 0.1, 1e-5, False))
    x = model.op("upsample_nearest2d", x, [20, 20], None, None, shape=(1, 8, 20, 20))
    return model.text(model.op("amax", x, [1], False, shape=(1, 20, 20)))


def recurrent():
    model = Model((6, 28))
    state = model.op("tanh", model.linear(model.input, 20))
    for _ in range(2):
        keep = model.op("hardsigmoid", model.linear(state, 20))
        fresh = model.op("mish", model.linear(model.input, 20))
        state = model.op("maximum", model.op("mul.Tensor", keep, state), model.op("neg", fresh))
    return model.text(model.op("reciprocal", model.op("exp", state)))


def grouped():
    model = Model((2, 8, 12, 12))
    x = _convolve(model, model.input, (8, 8, 3, 3), stride=1, padding=1, shape=(2, 8, 12, 12))
    x = model.op("silu", model.op("group_norm", x, 2, model.weight(8), model.weight(8), 1e-5, False))
    x = model.op("adaptive_avg_pool2d", x, [1, 1], shape=(2, 8, 1, 1))
    return model.text(model.op("log", model.op("flatten.using_ints", x, 1, 3, shape=(2, 8))))


def distances():
    model = Model((12, 36))
    rows = model.op("unsqueeze", model.input, 1, shape=(12, 1, 36))
    apart = model.op("sub.Tensor", rows, model.weight(1, 10, 36), 1, shape=(12, 10, 36))
    squares = model.op("sum.dim_IntList", model.op("square", apart), [2], False, None, shape=(12, 10))
    return model.text(model.op("cos", model.op("floor", model.op("div.Scalar", model.op("tril", squares, 2), 3))))


def cosine():
    model = Model((10, 72))
    x = model.op("selu", model.linear(model.input, 44))
    lengths = model.op("sum.dim_IntList", model.op("mul.Tensor", x, x), [1], True, None, shape=(10, 1))
    x = model.op("div.Tensor", x, model.op("clamp_min", model.op("sqrt", lengths), 1e-3))
    across = model.op("transpose.int", x, 0, 1, shape=(44, 10))
    return model.text(model.op("log_softmax.int", model.op("mm", x, across, shape=(10, 10)), 0, None))


def strided():
    model = Model((1, 5, 28, 28))
    x = _convolve(model, model.input, (10, 5, 4, 4), stride=2, padding=1, shape=(1, 10, 14, 14))
    x = model.op("permute", model.op("hardtanh", x, -1, 2), [0, 2, 3, 1], shape=(1, 14, 14, 10))
    x = model.op("log1p", model.op("abs", model.linear(model.normalise(x), 6)))
    return model.text(model.op("mean.dim", x, [1, 2], False, None, shape=(1, 6)))


def _gated():
    model = Model((8, 40))
    value = model.op("tanh", model.linear(model.input, 56))
    gate = model.op("sigmoid", model.linear(model.input, 56))
    x = model.op("add.Tensor", model.op("mul.Tensor", value, gate), model.op("rsub.Scalar", gate, 1, 1), 1)
    return model, model.op("slice.Tensor", x, 1, 0, 28, 1, shape=(8, 28))


def _convolve(model, x, kernel, stride, padding, shape):
    groups = model.shapes[x][1] // kernel[1]
    weights = model.weight(*kernel), model.weight(kernel[0])
    return model.op("conv2d", x, *weights, [stride] * 2, [padding] * 2, [1, 1], groups, shape=shape)
