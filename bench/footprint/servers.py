"""Servers for programs.py. Each listens on loopback, takes a load, and is stopped."""
import contextlib
import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from http.client import HTTPConnection
from pathlib import Path

Served = tuple[bytes, float]  # what the program answered, and its peak resident MiB
HOST = "127.0.0.1"


def free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


def output_of(*command: str | Path) -> bytes:
    return subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout


def peak_mib(pid: int) -> float:
    fields = Path(f"/proc/{pid}/status").read_text().split()
    return int(fields[fields.index("VmHWM:") + 1]) / 1024


@contextlib.contextmanager
def serving(command: list[str | Path], port: int, preload: str, user: str | None = None) -> Iterator[int]:
    """Yields the server's process number once it accepts connections."""
    server = subprocess.Popen(command, env=os.environ | {"LD_PRELOAD": preload}, user=user, cwd="/",
                              stdout=subprocess.DEVNULL)
    try:
        while True:
            if server.poll() is not None:
                raise RuntimeError(f"{command[0]} exited with {server.returncode}")
            with contextlib.suppress(ConnectionRefusedError), socket.create_connection((HOST, port)):
                break
            time.sleep(0.1)
        yield server.pid
    finally:
        server.terminate()
        server.wait()


def redis(preload: str) -> Served:
    """Debian's Redis links jemalloc, so the other run preloads the C library."""
    port = free_port()
    script = """for i = 1, 300000 do redis.call('set', 'k' .. i, string.rep('x', i % 700)) end
        for i = 1, 300000 do if i % 5 > 0 then redis.call('del', 'k' .. i) end end
        for i = 1, 200000 do redis.call('zadd', 'z' .. i % 50, i, string.rep('y', i % 900) .. i) end
        return redis.call('dbsize')"""
    command = ["redis-server", "--bind", HOST, "--port", str(port), "--save", ""]
    with serving(command, port, preload or "libc.so.6") as pid:
        return output_of("redis-cli", "-h", HOST, "-p", str(port), "eval", script, "0"), peak_mib(pid)


def nginx(preload: str) -> Served:
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "page").write_text(" ".join(map(str, range(20000))))
        temporaries = "".join(f"{kind}_temp_path {folder};"
                              for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        Path(folder, "conf").write_text(f"""daemon off; master_process off; pid {folder}/pid;
            events {{ worker_connections 900; }}
            http {{ access_log off; gzip on; gzip_types *; {temporaries}
                    server {{ listen {HOST}:{port}; root {folder}; }} }}""")
        with serving(["/usr/sbin/nginx", "-e", "stderr", "-c", f"{folder}/conf"], port, preload) as pid:
            clients = [HTTPConnection(HOST, port) for _ in range(400)]
            for client in clients:
                client.request("GET", "/page", headers={"Accept-Encoding": "gzip"})
            return b"".join(client.getresponse().read() for client in clients), peak_mib(pid)


def postgresql(preload: str) -> Served:
    """The figure is that of the process that serves the session."""
    tools = max(Path("/usr/lib/postgresql").glob("*/bin"))
    user = "postgres" if os.geteuid() == 0 else None
    port = free_port()
    queries = ["set work_mem = '64MB'",
               "create table t as select i, md5(i::text) m from generate_series(1, 400000) i",
               "create index on t (m)",
               "select count(*), max(length(s)) from (select string_agg(a.m, '' order by b.m) s "
               "from t a join t b using (i) group by i % 5000) g",
               r"select substring(pg_read_file('/proc/self/status', 0, 4000) from 'VmHWM:\s*(\d+)')"]
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        preload = preload and shutil.copy(preload, folder)  # where that user can read it
        subprocess.run([tools / "initdb", "-A", "trust", "-U", "bench", "-N", f"{folder}/data"], user=user, cwd="/",
                       stdout=subprocess.DEVNULL, check=True)
        command = [tools / "postgres", "-D", f"{folder}/data", "-h", HOST, "-p", str(port), "-k", folder, "-F",
                   "-c", "log_min_messages=panic"]
        with serving(command, port, preload, user):
            while subprocess.run([tools / "pg_isready", "-q", "-h", HOST, "-p", str(port)]).returncode != 0:
                time.sleep(0.1)
            lines = output_of(tools / "psql", "-qAt", "-h", HOST, "-p", str(port), "-U", "bench", "postgres",
                              *(part for query in queries for part in ("-c", query))).splitlines()
            return lines[0], int(lines[1]) / 1024


SERVERS: dict[str, Callable[[str], Served]] = {"Redis": redis, "nginx": nginx, "PostgreSQL": postgresql}
