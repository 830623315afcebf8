"""From portable LLVM code to a call: machine code, its cache, and its arguments."""
