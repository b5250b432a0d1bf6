"""Prints two layers of attention in the torch dialect, with the ops that PyTorch's export puts around them."""

from benchmarks.models import Model, tensor

LENGTH, WIDTH = 4, 8
ROWS = (1, LENGTH, WIDTH)
SCORES = (1, LENGTH, LENGTH)


def rotated(model, x):
    half = (1, LENGTH, WIDTH // 2)
    low = model.op("slice.Tensor", x, 2, 0, WIDTH // 2, 1, shape=half)
    high = model.op("neg", model.op("slice.Tensor", x, 2, WIDTH // 2, WIDTH, 1, shape=half))
    kinds = f"({tensor(half)}, {tensor(half)}) -> !torch.list<vtensor>"
    halves = model.add(f"torch.prim.ListConstruct {high}, {low} : {kinds}", "!torch.list<vtensor>")
    return model.op("mul.Tensor", model.op("cat", halves, 2, shape=ROWS), model.weight(WIDTH))


def expanded(model, x):
    return model.op("expand", x, list(model.shapes[x]), False)


def layer(model, x):
    normal = model.normalise(x)
    query = model.op("add.Tensor", rotated(model, normal), normal, 1)
    key = model.op("permute", normal, [0, 2, 1], shape=(1, WIDTH, LENGTH))
    scores = model.op("bmm", expanded(model, query), expanded(model, key), shape=SCORES)
    weights = model.op("_softmax", model.op("mul.Scalar", scores, 0.5), -1, False)
    mixed = model.op("bmm", expanded(model, weights), expanded(model, normal), shape=ROWS)
    flat = model.op("view", mixed, [LENGTH, WIDTH], shape=(LENGTH, WIDTH))
    hidden = model.op("tanh", model.op("silu", model.linear(flat, WIDTH)))
    return model.op("add.Tensor", x, model.op("view", hidden, list(ROWS), shape=ROWS), 1)


model = Model(ROWS)
print(model.text(layer(model, layer(model, model.input))))
