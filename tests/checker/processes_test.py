"""Children, libraries that come and go, and programs that never exit."""
import json
import os
import signal
import subprocess
from pathlib import Path

from checking import STRATA, CheckTest, entries, subject


class Children(CheckTest):
    def children_of(self, report):
        return [json.loads(Path(child["report"]).read_text()) for child in report["children"]]

    def test_each_process_reports_its_own_losses(self):
        report = self.check("processes", "fork_and_lose", status=3)
        [child] = self.children_of(report)
        self.assertEqual(entries(report["lost"]), [("before_fork", 22, 1)])
        self.assertEqual(entries(child["lost"]), [("in_child", 33, 1)])
        self.assertTrue((self.folder / f"report.json.{child['process']}").exists())

    def test_exec_with_an_empty_environment(self):
        report = self.check("processes", "exec_without_environment", status=3)
        self.assertEqual((report["command"], entries(report["lost"])), (["again", "lose"], [("lose", 11, 1)]))

    def test_a_child_that_outlives_the_command(self):
        report = self.check("processes", "outlive", "--signal=USR1", status=3)
        self.assertEqual([entries(child["lost"]) for child in self.children_of(report)], [[("lose", 11, 1)]])

    def test_fork_and_exit_while_a_thread_allocates(self):
        report = self.check("processes", "fork_among_threads", "--guard=10", status=0)
        self.assertEqual(len(report["children"]), 5)

    def test_the_first_thread_ends_first(self):
        report = self.check("processes", "end_first_thread", status=3)
        self.assertEqual(entries(report["lost"]), [("lose", 11, 1)])

    def test_stacks_in_libraries_that_were_unloaded(self):
        report = self.check("processes", "unload_plugins", status=3,
                            FIRST_PLUGIN=f"{subject('first_plugin')}.so",
                            SECOND_PLUGIN=f"{subject('second_plugin')}.so")
        self.assertEqual((report["errors"], entries(report["lost"])), ([], [("plugin", 44, 1)] * 2))
        self.assertEqual(sorted(Path(entry["stack"][0]["module"]).name for entry in report["lost"]),
                         ["check_first_plugin.so", "check_second_plugin.so"])


class Server(CheckTest):
    def start(self, option):
        self.server = subprocess.Popen([STRATA, "check", "--format=json", option, subject("processes"), "serve"],
                                       text=True, stdin=-1, stdout=-1, stderr=-1)
        self.addCleanup(self.server.communicate, timeout=60)
        return int(self.server.stdout.readline())

    def send_request(self):
        print(file=self.server.stdin, flush=True)
        self.server.stdout.readline()

    def next_report(self):
        return json.loads(self.server.stderr.readline())

    def test_a_signal_to_either_process_gives_a_report_with_the_growth(self):
        program = self.start("--signal=USR2")
        self.server.send_signal(signal.SIGUSR2)
        self.assertNotIn("growth", self.next_report())
        self.send_request()
        self.send_request()
        os.kill(program, signal.SIGUSR2)
        report = self.next_report()
        self.assertEqual(entries(report["held"]), [("request", 19200, 300)])
        self.assertEqual(entries(report["growth"]), [("request", 12800, 200)])
        self.assertEqual([moment["held"] for moment in report["history"]], [6400, 19200])
        self.send_request()
        self.server.terminate()
        report = self.next_report()
        self.assertEqual((report["when"], report["held"][0]["blocks"]), ("ended by SIGTERM", 400))
        self.assertEqual(self.server.wait(60), 128 + signal.SIGTERM)

    def test_an_interval(self):
        self.start("--interval=0.02")
        self.send_request()
        while (report := self.next_report())["totals"]["held"]["blocks"] < 200:
            pass
        self.assertEqual(report["held"][0]["path"][0], "requests")
        self.assertEqual(self.next_report()["growth"], [])

    def test_a_killed_program_is_not_said_to_be_clean(self):
        os.kill(self.start("--depth=2"), signal.SIGKILL)
        self.assertEqual(self.next_report()["unexamined"], "it was killed")
        self.assertEqual(self.server.wait(60), 128 + signal.SIGKILL)
