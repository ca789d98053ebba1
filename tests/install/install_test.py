"""An installation works after it has been moved, through each way that a client finds it."""
import os
import re
import shlex
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD = sys.argv[1]
HERE = Path(__file__).resolve().parent
CLIENT = HERE / "client.c"
PROJECT = """cmake_minimum_required(VERSION 3.20)
project(client C)
{finding}
foreach(library strata static)
  add_executable(with_${{library}} "{client}")
  target_link_libraries(with_${{library}} strata::${{library}})
endforeach()
"""


class Installed(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory()
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        subprocess.run(["cmake", "--install", BUILD, "--prefix", cls.folder / "first"], check=True, capture_output=True)
        cls.prefix = (cls.folder / "first").rename(cls.folder / "moved")
        cls.libraries = next(cls.prefix.glob("**/libstrata.so")).parent
        cls.environment = {**os.environ, "XDG_CACHE_HOME": str(cls.folder), "LD_LIBRARY_PATH": str(cls.libraries),
                           "PKG_CONFIG_PATH": str(cls.libraries / "pkgconfig"),
                           "PATH": f"{cls.prefix}/bin:{os.environ['PATH']}"}

    def run_clean(self, *command, stdin=""):
        done = subprocess.run(command, cwd=self.folder, env=self.environment, input=stdin, capture_output=True,
                              text=True)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout

    def configure(self, name, finding, *options):
        (self.folder / name).mkdir()
        (self.folder / name / "CMakeLists.txt").write_text(PROJECT.format(finding=finding, client=CLIENT))
        self.run_clean("cmake", "-S", name, "-B", f"{name}/build", *options)

    def commands(self):
        return re.findall(r"^  ([a-z]+)  ", self.run_clean("strata", "--help"), re.M)

    def complete(self, *words):
        script = (f". {self.prefix}/share/bash-completion/completions/strata; COMP_WORDS=(strata {shlex.join(words)});"
                  f'COMP_CWORD={len(words)}; _strata strata; echo "${{COMPREPLY[@]}}"')
        return self.run_clean("bash", "-c", script).split()

    def zsh_specifications(self, command):
        script = (f"setopt extendedglob; _arguments() print -l -- $@; words=(strata {command} -); CURRENT=3;"
                  f"() {{ . {self.prefix}/share/zsh/site-functions/_strata }}")
        return self.run_clean("zsh", "-fc", script)

    def options(self, command):
        return set(re.findall(r"^ +(?:-\w, )?(--[a-z-]+=?)", self.run_clean("strata", command, "--help"), re.M))

    def test_the_command_runs_an_installed_example(self):
        self.assertEqual(self.run_clean("strata", "run", self.prefix / "share/doc/strata/examples/pascal/scope.pas"),
                         "1\n")

    def test_each_header_compiles_alone_as_c_and_cpp(self):
        headers = [path.name for path in (self.prefix / "include/strata").glob("*.h")]
        self.assertIn("gc.h", headers)
        for header in headers:
            for compiler, language, standard in (("cc", "c", "c11"), ("c++", "c++", "c++11")):
                self.run_clean(compiler, "-x", language, f"-std={standard}", "-Wall", "-Wextra", "-pedantic", "-Werror",
                               "-fsyntax-only", f"-I{self.prefix}/include", "-",
                               stdin=f"#include <strata/{header}>\nint main(void) {{ return 0; }}")

    def test_pkg_config(self):
        flags = shlex.split(self.run_clean("pkg-config", "--cflags", "--libs", "strata"))
        self.run_clean("c++", "-x", "c++", CLIENT, *flags, "-o", "client")
        self.assertEqual(self.run_clean("./client"), "linked\n")
        self.assertRegex(self.run_clean("readelf", "-V", "client"), r"File: libstrata.so.1 .*\n.*Name: STRATA_1")

    def test_find_package(self):
        self.configure("found", "find_package(strata REQUIRED)", f"-DCMAKE_PREFIX_PATH={self.prefix}")
        self.run_clean("cmake", "--build", "found/build")
        for library in ("strata", "static"):
            self.assertEqual(self.run_clean(f"found/build/with_{library}"), "linked\n")

    def test_fetch_content_looks_for_no_other_library(self):
        self.configure("fetched", f'include(FetchContent)\nFetchContent_Declare(strata SOURCE_DIR "{HERE.parents[1]}")'
                                  "\nFetchContent_MakeAvailable(strata)")
        cache = (self.folder / "fetched/build/CMakeCache.txt").read_text()
        self.assertEqual(re.findall(r"^\w+_LIBRARY\w*:FILEPATH.*", cache, re.M), [])
        self.assertIn("CMAKE_BUILD_TYPE:STRING=\n", cache)

    def test_only_versioned_names_of_ours_are_exported(self):
        names = self.run_clean("nm", "-D", "--defined-only", "-j", self.libraries / "libstrata.so").split()
        self.assertEqual([name for name in names if not re.fullmatch(r"(strata_\w+@@)?STRATA_[\d.]+", name)], [])

    def test_no_system_library_is_shadowed(self):
        self.assertEqual([path.name for path in self.libraries.glob("*.*") if "strata" not in path.name], [])
        self.assertEqual([path.name for path in (self.prefix / "include").iterdir()], ["strata"])

    def test_the_man_page_has_every_command_and_option(self):
        page = (self.prefix / "share/man/man1/strata.1").read_text().replace("\\-", "-")
        for command in self.commands():
            self.assertIn(f"strata {command}", page)
            for option in re.findall(r"--[a-z-]{2,}", self.run_clean("strata", command, "--help")):
                self.assertTrue(option in page, f"packaging/strata.1 lacks {option}")

    def test_bash_completes_commands_options_and_values(self):
        self.assertEqual(self.complete("re"), ["record", "replay"])
        self.assertEqual(self.complete("run", "p.pas", "--fr"), ["--frames="])
        self.assertEqual(self.complete("layout", "--no-ch"), ["--no-checks"])
        self.assertEqual(self.complete("run", "--heap", "=", "mark"), ["mark-sweep", "mark-compact"])
        self.assertEqual(self.complete("replay", "--abi", "="), ["host", "arm32"])

    def test_both_shells_complete_every_option_and_the_same_values(self):
        for command in self.commands():
            in_zsh = dict(re.findall(r"^(--[a-z-]+=?)(?::value:\((.*)\))?", self.zsh_specifications(command), re.M))
            self.assertEqual(set(self.complete(command, "--")), set(in_zsh))
            self.assertLessEqual(self.options(command), set(in_zsh))
            for option, values in in_zsh.items():
                self.assertEqual(self.complete(command, option.rstrip("="), "="), values.split())

    def test_the_completed_strategies_are_those_that_the_command_takes(self):
        for option in ("--frames", "--nonlocal", "--blocks", "--scope", "--binding", "--pass", "--dialect"):
            refusal = subprocess.run([self.prefix / "bin/strata", "run", "p.pas", f"{option}=?"], capture_output=True,
                                     text=True).stderr
            self.assertIn(f"choose from {', '.join(self.complete('run', option, '='))}\n", refusal)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
