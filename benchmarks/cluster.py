"""A Dask cluster against one process: python benchmarks/cluster.py POSTS [--kill] [--only score]

Each worker has a network namespace of its own, as if on another machine that mounts the same files. All are within one
more namespace, so nothing reaches this machine's network. It needs Linux, `ip`, and the right to make namespaces.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
from distributed import Client

WORKERS = 2
SCHEDULER = "tcp://10.77.0.1:8786"
DASK = (sys.executable, "-m", "dask")
JOBS = {"score": ["score"], "adapt --teacher none": ["adapt", "--teacher", "none"], "adapt": ["adapt"]}


def ip(*commands: str) -> None:
    subprocess.run(["ip", "-batch", "-"], input="\n".join(commands), text=True, check=True)


@contextmanager
def cluster() -> Iterator[tuple[list[psutil.Popen], Client]]:
    """The scheduler's process and then the workers', with a client."""
    ip("link set lo up", "link add hub type bridge", "address add 10.77.0.1/24 dev hub", "link set hub up")
    with ExitStack() as stack:

        def start(*command: str) -> psutil.Popen:
            process = psutil.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
            stack.callback(lambda: process.poll() is None and process.kill())
            return process

        processes = [start(*DASK, "scheduler", "--host", SCHEDULER, "--dashboard-address", "127.0.0.1:0")]
        for number in range(2, WORKERS + 2):
            join = f"ip link set lo up; ip address add 10.77.0.{number}/24 dev own; ip link set own up"
            options = ("--nthreads", "1", "--no-nanny", "--no-dashboard", "--host", f"10.77.0.{number}")
            script = f'echo; read wired; {join}; exec "$@"'
            worker = start("unshare", "--net", "sh", "-c", script, "sh", *DASK, "worker", SCHEDULER, *options)
            worker.stdout.readline()  # it is in its namespace now
            ip(f"link add w{number} type veth peer name own netns {worker.pid}", f"link set w{number} master hub up")
            worker.stdin.close()
            processes.append(worker)
        with Client(SCHEDULER, timeout=60) as client:
            client.wait_for_workers(WORKERS, timeout=60)
            yield processes, client


def run(job: list[str], posts: str, out: Path, *options: str) -> tuple[float, float, float]:
    """The command's wall seconds, CPU seconds and peak GB."""
    out.mkdir()
    target = out / "scores.csv" if job[0] == "score" else out
    start = time.perf_counter()
    with subprocess.Popen([sys.executable, "-m", "kg_sentiment", "-q", *job, posts, "--out", target, *options]) as own:
        _, status, usage = os.wait4(own.pid, 0)
    if status:
        raise SystemExit(f"{job} failed")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20


def are_equal(one: Path, other: Path) -> bool:
    return subprocess.run(["diff", "-rq", one, other], check=False).returncode == 0


def kill_when_busy(worker: psutil.Popen, client: Client, done: threading.Event) -> None:
    while not done.wait(0.05):
        if sum(map(bool, client.processing().values())) == WORKERS:
            worker.kill()
            return


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("posts")
    parser.add_argument("--only", nargs="+", choices=JOBS, default=list(JOBS))
    parser.add_argument("--kill", action="store_true", help="run the last job again, and kill a worker that is at it")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch, cluster() as (processes, client):

        def cluster_seconds() -> float:
            return sum(sum(process.cpu_times()[:2]) for process in processes)

        for name in arguments.only:
            alone, shared = Path(scratch, name), Path(scratch, f"{name} on the cluster")
            wall, cpu, memory = run(JOBS[name], arguments.posts, alone)
            print(f"{name}\n  one process: {wall:.1f} s, {cpu:.1f} s of CPU, {memory:.1f} GB", flush=True)
            before = cluster_seconds()
            wall, cpu, memory = run(JOBS[name], arguments.posts, shared, "--scheduler", SCHEDULER)
            total = cpu + cluster_seconds() - before
            print(f"  cluster: {wall:.1f} s, {total:.1f} s of CPU; the driver: {cpu / total:.0%}, {memory:.1f} GB")
            print(f"  same files: {are_equal(alone, shared)}", flush=True)
        if arguments.kill:
            killer = threading.Thread(target=kill_when_busy, args=(processes[-1], client, done := threading.Event()))
            killer.start()
            try:
                run(JOBS[name], arguments.posts, bereft := Path(scratch, "bereft"), "--scheduler", SCHEDULER)
            finally:
                done.set()
            print(f"  a worker was killed: {processes[-1].poll() is not None}; same files: {are_equal(alone, bereft)}")


if __name__ == "__main__":
    if os.environ.get("IN_NAMESPACE"):
        main()
    else:
        os.execvpe("unshare", ["unshare", "--net", sys.executable, *sys.argv], os.environ | {"IN_NAMESPACE": "1"})
