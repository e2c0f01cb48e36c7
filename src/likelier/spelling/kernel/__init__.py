"""Search and decoding, compiled by Cython. They run over a model's arrays without the GIL.

Each module's .pxd declares its C signatures and its .pyi what Python may call. Costs are negative
natural logarithms of probabilities. likelier.spelling.model checks the arrays' types and lengths;
the kernel clamps every index that it reads out of them, so a damaged model cannot crash it.
"""
