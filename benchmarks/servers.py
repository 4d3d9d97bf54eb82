"""Real SPARQL servers on loopback, for the benchmarks and the tests."""

import configparser
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Self

Graphs = Mapping[str, Sequence[Path]]


def find_program(name: str) -> str | None:
    return shutil.which(name) or shutil.which(name, path=Path(sys.executable).parent)


def free_ports(count: int) -> list[int]:
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


class Server:
    """A server process, which runs within a `with` block. It can be killed and started again on the same data."""

    url: str
    command: list[str]
    ready_sign: bytes

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)

    def start(self) -> None:
        log = self.folder / "output.log"
        with log.open("wb") as output:
            self.process = subprocess.Popen(self.command, cwd=self.folder, stdout=output, stderr=output)
        deadline = time.monotonic() + 120
        while self.ready_sign not in log.read_bytes():
            if self.process.poll() is not None or time.monotonic() > deadline:
                self.kill()
                raise RuntimeError(f"{self.command[0]} did not start:\n{log.read_text()}")
            time.sleep(0.05)

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def peak_gigabytes(self) -> float:
        """The most memory that the process has held. It needs Linux."""
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1e6

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()


class Virtuoso(Server):
    """Virtuoso with the public DBpedia's row cap, or another. `graphs` gives the files of each named graph."""

    ready_sign = b"Server online"

    def __init__(
        self, folder: Path, graphs: Graphs, row_cap: int = 10_000, buffers: int = 5_000, time_limit: int = 120
    ) -> None:
        super().__init__(folder)
        sql_port, http_port = free_ports(2)
        self.url = f"http://127.0.0.1:{http_port}/sparql"
        self.command = ["virtuoso-t", "+foreground", "+configfile", "server.ini"]
        self._sql_address = f"127.0.0.1:{sql_port}"
        files = [(path.resolve(), graph) for graph, paths in graphs.items() for path in paths]
        settings = configparser.ConfigParser()
        settings.optionxform = str  # type: ignore[assignment, method-assign]
        settings.read_dict(
            {
                "Database": {"DatabaseFile": "data.db", "LockFile": "data.lck", "TransactionFile": "data.trx"},
                "Parameters": {
                    "ServerPort": self._sql_address,
                    "DisableUnixSocket": 1,
                    "DirsAllowed": ",".join({".", *(str(path.parent) for path, _ in files)}),
                    "NumberOfBuffers": buffers,
                    "MaxDirtyBuffers": buffers * 3 // 4,
                },
                "HTTPServer": {"ServerPort": f"127.0.0.1:{http_port}", "ServerThreads": 12, "MaxClientConnections": 12},
                "SPARQL": {"ResultSetMaxRows": row_cap, "MaxQueryExecutionTime": time_limit},
            }
        )
        with (folder / "server.ini").open("w") as file:
            settings.write(file)
        self.start()
        loads = "".join(f"ld_add('{path}', '{graph}');" for path, graph in files)
        report = self.sql(f"{loads} rdf_loader_run(); checkpoint; select ll_error from load_list where ll_error <> '';")
        if "\n0 Rows" not in report:
            self.kill()
            raise RuntimeError(f"Virtuoso did not load the files:\n{report}")

    def start(self) -> None:
        (self.folder / "data.lck").unlink(missing_ok=True)
        super().start()

    def sql(self, statements: str) -> str:
        """Run SQL as the administrator of this fresh database."""
        command = ["isql-vt", self._sql_address, "dba", "dba", f"exec={statements}"]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout


class Oxigraph(Server):
    """Oxigraph, whose default graph is here the union of `graphs`."""

    ready_sign = b"Listening"

    def __init__(self, folder: Path, graphs: Graphs) -> None:
        super().__init__(folder)
        program = [find_program("oxigraph") or "oxigraph"]
        for graph, paths in graphs.items():
            files = [str(path.resolve()) for path in paths]
            load = [*program, "load", "--location", "data", "--lenient", "--graph", graph, "--file", *files]
            subprocess.run(load, cwd=folder, capture_output=True, check=True)
        address = f"127.0.0.1:{free_ports(1)[0]}"
        self.url = f"http://{address}/query"
        self.command = [*program, "serve-read-only", "--location", "data", "--union-default-graph", "--bind", address]
        self.start()
