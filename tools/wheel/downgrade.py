"""Rewrite LLVM's code as the text that LLVM 15 reads, which every later LLVM reads too.

Bitcode can only be read by the LLVM that wrote it, or a later one. What is dropped here are hints
that were added to the language since, and the code has been optimised already.
"""

import re

from llvmlite import binding as llvm

_FAST = r"(?: (?:fast|nnan|ninf|nsz|arcp|contract|afn|reassoc))+"
_MASKED = r"@llvm\.masked\.(?:load|store|gather|scatter)\."
_REWRITES = [
    (r"(?m)^(?:;|target |source_filename ).*\n| *; preds = .*", ""),
    (r"(?m)^(attributes #\d+) = .*", r"\1 = { nounwind }"),
    (r" (?:captures|range|nofpclass)\([^()]*\)| initializes\(\(.*?\)\)", ""),
    (r" (?:dead_on_unwind|dead_on_return|writable)\b", ""),
    (r"\b(zext|uitofp|or|icmp|trunc)(?: (?:nneg|disjoint|samesign|nuw|nsw)\b)+", r"\1"),
    (r"\b(getelementptr(?: inbounds)?)(?: (?:nuw|nusw)\b)+", r"\1"),
    (rf"\b(fptrunc|fpext|sitofp|uitofp){_FAST}\b", r"\1"),
    (r'!"expected", ', ""),
    # These intrinsics have since lost an argument: a size, and an alignment.
    (r"(?m)^(declare .*@llvm\.lifetime\.\w+\.p0\()ptr", r"\1i64, ptr"),
    (r"(@llvm\.lifetime\.\w+\.p0\()ptr", r"\1i64 -1, ptr"),
    (rf"(?m)^(declare .*{_MASKED}.*ptr>?), (<\d+ x i1>)", r"\1, i32, \2"),
    (rf"({_MASKED}.*) align (\d+) (%\S+), (<\d+ x i1>)", r"\1 \3, i32 \2, \4"),
]
_SPLAT = re.compile(r"<(\d+) x |splat \(([^()]*)\)")


def downgraded(bitcode: bytes) -> str:
    text = str(llvm.parse_bitcode(bitcode, llvm.create_context()))
    for pattern, replacement in _REWRITES:
        text = re.sub(pattern, replacement, text)
    return _without_splats(text)


def _without_splats(text: str) -> str:
    """A splat is as wide as the last vector type before it."""
    width = 0

    def spelt_out(match: re.Match[str]) -> str:
        nonlocal width
        if match[1]:
            width = int(match[1])
            return match[0]
        return f"<{', '.join([match[2]] * width)}>"

    return _SPLAT.sub(spelt_out, text)
