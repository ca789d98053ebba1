add_library(abi_inline_layout OBJECT inline_layout.c)
