#!/usr/bin/env python3
"""Real programs under glibc's malloc and under strata's.

Their outputs must agree, and strata's peak memory be at most 1.25 times glibc's plus 8 MiB.
"""
import random
import sys
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
from harness import PEAK, Bench, Contender, Outcome, Program, parser_for
from servers import SERVERS

ROOT = Path(__file__).resolve().parents[2]
WORKLOADS = ROOT / "bench/malloc"

INPUTS = {
    "Words.java": """import java.util.*;
        public class Words { public static void main(String[] a) { var m = new TreeMap<String, Integer>();
        for (int i = 0; i < 1000000; i++) m.merge("w" + i * 7919L % 200003, 1, Integer::sum);
        System.out.println(m.size()); } }""",
    "regex.cpp": """#include <map>\n#include <regex>
        bool f(std::map<std::string, int> &m, std::string s) { return m[s] || regex_match(s, std::regex(s)); }""",
}

# Each is a line for the shell, run in a folder that holds the inputs and the file `text`.
PROGRAMS = {
    "python": "python3 -c 'import json; d = [{str(i): [i] * 20} for i in range(300000)]; "
              "print(len(json.loads(json.dumps(d))))'",
    "perl": f"perl {WORKLOADS}/perl_index.pl",
    "ruby": "ruby -e 'h = {}; 600000.times { |i| h[i.to_s * 5] = [i] * 8 }; puts h.keys.sort.last'",
    "php": "USE_ZEND_ALLOC=0 php -r 'for ($i = 0; $i < 500000; $i++) $a[md5($i)] = [$i, \"v$i\"]; "
           "ksort($a); echo key($a);'",
    "lua": f"lua5.4 {WORKLOADS}/lua_tables.lua",
    "node": "node -e 'const z = require(\"zlib\"), t = require(\"fs\").readFileSync(\"text\"), a = []; "
            "for (let i = 0; i < 300; i++) a.push(z.gzipSync(t.subarray(i * 9e3, i * 9e3 + 9e4)), Buffer.alloc(1e6)); "
            "console.log(a.length)'",
    "gawk": "gawk '{ for (i = 1; i < NF; i++) n[$i $(i + 1)]++ } END { print length(n) }' text",
    "java": "java -XX:+UseSerialGC -Xmx128m Words.java",
    "gcc": f"gcc -O2 -S -o - -D_GNU_SOURCE -I{ROOT} -I{ROOT}/include {ROOT}/lib/gc/collectors/copying/cheney.c",
    "g++": "g++ -O1 -S -o - regex.cpp",
    "clang": "clang++ -O1 -S -o - regex.cpp",
    "xz": "head -c 200000 text | xz -9",
    "xz-threads": "xz -1 -T2 < text",
    "zstd": "head -c 1000000 text | zstd -19 --long=27",
    "bzip2": "bzip2 -9 < text",
    "brotli": "head -c 500000 text | brotli -q 10 -w 24",
    "ImageMagick": "convert -seed 1 -size 1600x1200 plasma: -blur 0x2 -resize 150% ppm:-",
    "optipng": "convert -seed 1 -size 500x500 plasma: -strip p.png && optipng -quiet -o1 p.png && cat p.png",
    "Ghostscript": "gs -q -sDEVICE=ppmraw -r400 -o - -c '0 1 360 { pop 0 0 moveto 600 800 lineto stroke 1 rotate } "
                   "for showpage'",
    "sort": "sort text text",
    "git": f"git -C {ROOT} log -p -100 -- lib",
    "sqlite": f"sqlite3 :memory: '.read {WORKLOADS}/sqlite_orders.sql'",
    "jq": f"jq -nrf {WORKLOADS}/jq_group.jq",
    "z3": f"z3 {WORKLOADS}/z3_bitvectors.smt2",
}


def write_inputs(folder: Path) -> None:
    chance = random.Random(1)
    words = [f"{chance.getrandbits(24):x}" for _ in range(20000)]
    (folder / "text").write_text("".join(" ".join(chance.choices(words, k=8)) + "\n" for _ in range(150000)))
    for name, text in INPUTS.items():
        (folder / name).write_text(text)


def serve(name: str, preload: str) -> Outcome:
    answer, peak = SERVERS[name](preload)
    return Outcome({PEAK: peak}, answer)


def contenders(name: str, library: Path, scratch: Path) -> dict[str, Contender]:
    """A line's peak is that of the largest of the shell's children."""
    preloads = {"glibc": "", "strata": str(library)}
    if name in SERVERS:
        return {label: partial(serve, name, preload) for label, preload in preloads.items()}
    write_inputs(scratch)
    return {label: Program(["sh", "-c", PROGRAMS[name]], {"LD_PRELOAD": preload, "PERL_HASH_SEED": "1"}, scratch)
            for label, preload in preloads.items()}


def main() -> int:
    parser = parser_for(__doc__, rounds=1)
    parser.add_argument("build", type=Path)
    parser.add_argument("workloads", nargs="*", help="run only these")
    options = parser.parse_intermixed_args()
    options.only += options.workloads
    library = options.build.resolve() / "libstrata-malloc.so"
    bench = Bench(options)
    workloads = {name: partial(contenders, name, library) for name in [*PROGRAMS, *SERVERS]}
    for name, row in bench.compare("programs", workloads, [PEAK]).items():
        if row["strata"][PEAK] > (goal := 1.25 * row["glibc"][PEAK] + 8):
            bench.fail(name, f"the goal is {goal:.0f} MiB")
    return bench.finish()


if __name__ == "__main__":
    sys.exit(main())
