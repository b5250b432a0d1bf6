"""Writes models in the torch dialect, large enough to make large logs. Their weights are filler."""

from math import prod


class Model:
    def __init__(self, shape):
        self.lines, self.blobs, self.types = [], [], {}
        self.input = "%input"
        self.types[self.input], self.shapes = tensor(shape), {self.input: shape}

    def add(self, text, kind, shape=None):
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name} = {text}")
        self.types[name], self.shapes[name] = kind, shape
        return name

    def constant(self, value):
        if isinstance(value, str):
            return value
        if isinstance(value, list):
            items = [self.constant(item) for item in value]
            kinds = ", ".join(["!torch.int"] * len(items))
            text = f"torch.prim.ListConstruct {', '.join(items)} : ({kinds}) -> !torch.list<int>"
            return self.add(text, "!torch.list<int>")
        kind = "none" if value is None else type(value).__name__
        spelled = "" if value is None else f"{value:e}" if kind == "float" else str(value).lower()
        return self.add(f"torch.constant.{kind} {spelled}", f"!torch.{kind}")

    def weight(self, *shape):
        name = f"weight{len(self.blobs)}"
        self.blobs.append(f'{name}: "0x04000000{f"{len(self.blobs):04X}803E" * prod(shape)}"')
        builtin = "x".join(map(str, shape))
        text = f"torch.vtensor.literal(dense_resource<{name}> : tensor<{builtin}xf32>) : {tensor(shape)}"
        return self.add(text, tensor(shape), shape)

    def op(self, name, *operands, shape=None):
        operands = [self.constant(operand) for operand in operands]
        shape = shape or self.shapes[operands[0]]
        kinds = ", ".join(self.types[operand] for operand in operands)
        return self.add(f"torch.aten.{name} {', '.join(operands)} : {kinds} -> {tensor(shape)}", tensor(shape), shape)

    def linear(self, x, width):
        *rest, depth = self.shapes[x]
        return self.op("linear", x, self.weight(width, depth), self.weight(width), shape=(*rest, width))

    def normalise(self, x):
        width = self.shapes[x][-1]
        return self.op("layer_norm", x, [width], self.weight(width), self.weight(width), 1e-5, False)

    def text(self, result):
        kind = self.types[result]
        head = f"func.func @forward(%input: {self.types[self.input]}) -> {kind} {{"
        resources = ",\n".join(self.blobs)
        tail = f"return {result} : {kind}\n}}\n{{-#\ndialect_resources: {{ builtin: {{\n{resources}\n}} }}\n#-}}\n"
        return "\n".join([head, *self.lines, tail])


def tensor(shape):
    return f"!torch.vtensor<[{','.join(map(str, shape))}],f32>"


def transformer(layers, width=32, heads=4, length=16):
    model = Model((length, width))
    x, depth = model.input, width // heads
    for _ in range(layers):
        normal = model.normalise(x)
        split = [
            model.op("view", model.linear(normal, width), [length, heads, depth], shape=(length, heads, depth))
            for _ in "qkv"
        ]
        query, value = (model.op("permute", part, [1, 0, 2], shape=(heads, length, depth)) for part in split[::2])
        key = model.op("permute", split[1], [1, 2, 0], shape=(heads, depth, length))
        scores = model.op("mul.Scalar", model.op("bmm", query, key, shape=(heads, length, length)), depth**-0.5)
        mixed = model.op("bmm", model.op("softmax.int", scores, -1, None), value, shape=(heads, length, depth))
        joined = model.op("permute", mixed, [1, 0, 2], shape=(length, heads, depth))
        x = model.op(
            "add.Tensor", x, model.linear(model.op("view", joined, [length, width], shape=(length, width)), width), 1
        )
        hidden = model.op("silu", model.linear(model.normalise(x), 2 * width))
        x = model.op("add.Tensor", x, model.linear(hidden, width), 1)
    return model.text(x)


def residual_network(stages, blocks=3, size=32):
    model = Model((1, 8, size, size))

    def convolve(x, channels, stride):
        _, depth, side, _ = model.shapes[x]
        shape = (1, channels, side // stride, side // stride)
        kernel = model.weight(channels, depth, 3, 3)
        y = model.op("conv2d", x, kernel, model.weight(channels), [stride] * 2, [1, 1], [1, 1], 1, shape=shape)
        return model.op("relu", y)

    x = model.input
    for stage in range(1, stages + 1):
        x = convolve(x, 8 * stage, 2)
        for _ in range(blocks):
            x = model.op("add.Tensor", x, convolve(convolve(x, 8 * stage, 1), 8 * stage, 1), 1)
    return model.text(x)
