#!/usr/bin/env python3
"""check_includes.py FILE...: fails if a file includes one that its part of the tree may not use."""
import re
import sys
from pathlib import Path

# What the tools may see of the library's insides.
LIBRARY_INSIDES = ["lib/internal/"]

# Each part may use its own folder, include/strata, and the paths that start with one of these. The
# longest folder that holds a file is its part. A folder that is not listed may use anything.
MAY_USE = {
    "checker/": ["lib/base/", *LIBRARY_INSIDES],
    "cli/": ["checker/layout.h", "checker/protocol.h",
             "model/", "pascal/", "formats/", "support/", *LIBRARY_INSIDES],
    "formats/": ["support/", "lib/internal/trace_format.h"],
    "model/": ["support/", "lib/internal/trace_format.h"],
    "support/": [],
    "include/": [],
    "lib/": ["lib/base/", "lib/internal/", "lib/os/", "lib/trace/"],
    "lib/libgc/": ["lib/base/", "lib/os/", "lib/gc/base/", "lib/gc/spaces/", "lib/gc/tracing/"],
    "pascal/": ["model/", "support/"],
    "pascal/runtime/": ["model/"],
    "pascal/base/": ["pascal/compiler.h", "pascal/language.h", "pascal/source.h", "pascal/syntax/", "pascal/runtime/", "support/"],
    "pascal/syntax/": ["pascal/base/", "pascal/runtime/"],
    "pascal/check/": ["pascal/base/", "pascal/syntax/", "pascal/ir/service.h", "pascal/runtime/"],
    "pascal/warn/": ["pascal/check/", "pascal/compiler.h"],
    "pascal/plan/": ["pascal/compiler.h", "pascal/base/", "pascal/check/", "pascal/runtime/"],
    "pascal/lower/": ["pascal/base/", "pascal/check/", "pascal/plan/", "pascal/ir/", "pascal/runtime/",
                      "model/schema.h"],
    "pascal/ir/": ["pascal/base/arena.h"],
    "pascal/emit/": ["pascal/ir/", "support/buffer.h"],
}


def complaints(path: str) -> list[str]:
    part = max((folder for folder in MAY_USE if path.startswith(folder)), key=len, default=None)
    if part is None:
        return []
    own = "/".join(path.split("/")[:2]) + "/" if part == "lib/" else part
    found = []
    for number, line in enumerate(Path(path).read_text().splitlines(), 1):
        included = re.match(r'#include "(.+/.+)"', line)
        if included and not included[1].startswith((own, *MAY_USE[part])):
            found.append(f"{path}:{number}: error: {own} may not use {included[1]}")
    return found


if __name__ == "__main__":
    errors = [complaint for path in sys.argv[1:] for complaint in complaints(path)]
    sys.exit("\n".join(errors) or None)
