#!/usr/bin/env python3
"""programs.py BUILD [NAME...]: real programs under glibc's malloc and under strata's.

Their outputs must agree, and strata's peak memory be at most 1.25 times glibc's plus 8 MiB.
"""
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from servers import SERVERS, Outcome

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
    "gcc": f"gcc -O2 -S -o - -D_GNU_SOURCE -I{ROOT} -I{ROOT}/include {ROOT}/lib/gc/collectors/copying/copying.c",
    "g++": "g++ -O1 -S -o - regex.cpp",
    "clang": "clang++ -O1 -S -o - regex.cpp",
    "xz": "head -c 200000 text | xz -9",
    "xz, two threads": "xz -1 -T2 < text",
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


def run_program(line: str, folder: Path, preload: str) -> Outcome:
    """GNU time reports the largest of the shell's children."""
    done = subprocess.run(["time", "-f", "%M", "-o", "peak", "env", f"LD_PRELOAD={preload}", "sh", "-c", line],
                          cwd=folder, env=os.environ | {"PERL_HASH_SEED": "1"}, stdin=subprocess.DEVNULL,
                          stdout=subprocess.PIPE, check=True)
    return done.stdout, int((folder / "peak").read_text()) / 1024


def main() -> int:
    library = str(Path(sys.argv[1]).resolve() / "libstrata-malloc.so")
    misses = 0
    print("| Program | glibc, MiB | strata, MiB |\n|---|---|---|")
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        write_inputs(folder)
        for name in sys.argv[2:] or [*PROGRAMS, *SERVERS]:
            (expected, peer), (output, ours) = (
                SERVERS[name](preload) if name in SERVERS else run_program(PROGRAMS[name], folder, preload)
                for preload in ("", library))
            verdict = ", wrong output" if output != expected or not output else ", missed" * (ours > 1.25 * peer + 8)
            misses += bool(verdict)
            print(f"| {name} | {peer:.0f} | {ours:.0f}{verdict} |", flush=True)
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
