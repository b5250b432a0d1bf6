"""Writes distilbert/distilgpt2, with its real weights, in the torch dialect. usage: python export_distilgpt2.py FILE

It needs torch, transformers and torch-mlir, which `make bench` puts in an environment of their own.
"""

import sys
from pathlib import Path

import torch
import transformers
from torch_mlir import fx


class HiddenStates(torch.nn.Module):
    """The model with one tensor as its result, as the export needs."""

    def __init__(self):
        super().__init__()
        self.model = transformers.AutoModel.from_pretrained(
            "distilbert/distilgpt2", use_cache=False, attn_implementation="eager"
        )

    def forward(self, tokens):
        return self.model(tokens)[0]


module = fx.export_and_import(HiddenStates().eval(), torch.zeros(1, 16, dtype=torch.long), output_type="raw")
Path(sys.argv[1]).write_text(module.operation.get_asm(enable_debug_info=True))
