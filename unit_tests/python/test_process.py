"""The package as a guest in a process."""

import os
import pty
import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from studies import counts

import komet

# `endless` would take hours, and `once_comparing` acts from another thread, which needs the GIL.
PRELUDE = """
import os, signal, sys, threading, time
import numpy as np
import komet

table = np.random.default_rng(1).random((60, 50))

def endless(**options):
    komet.ps(np.random.default_rng(2).random((20_000, 200)), way=3, top=1, no_prune=True, **options)

def once_comparing(action):
    show = komet._progress.ProgressLine.show
    def show_and_act(line, stage, done, total):
        show(line, stage, done, total)
        if stage == "comparing" and total > 0:
            komet._progress.ProgressLine.show = show
            threading.Thread(target=action).start()
    komet._progress.ProgressLine.show = show_and_act

def interrupt():
    os.kill(os.getpid(), signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
"""


def run(script, **settings):
    words = [sys.executable, "-c", PRELUDE + textwrap.dedent(script)]
    return subprocess.run(
        words, stdout=subprocess.PIPE, text=True, check=True, timeout=200, **settings
    ).stdout


def test_it_imports_no_optional_library():
    script = """
        print(threading.active_count(), len(komet.ps(table)["id_i"]), len(komet.pdist(table)))
        print([name for name in ("pandas", "scipy", "pyarrow", "anndata") if name in sys.modules])
    """
    assert run(script) == "1 1770 1770\n[]\n"


@pytest.mark.parametrize(("own", "spins"), [({}, 3000), ({"OMP_WAIT_POLICY": "passive"}, 0)])
def test_its_threads_spin_briefly_and_the_environment_stays(own, spins):
    others = {
        name: value for name, value in os.environ.items() if name not in ("OMP_WAIT_POLICY", "GOMP_SPINCOUNT")
    }
    env = others | own | {"OMP_DISPLAY_ENV": "verbose"}
    shown = run('print("set:", "GOMP_SPINCOUNT" in os.environ)', env=env, stderr=subprocess.STDOUT)
    if "GOMP_SPINCOUNT" not in shown:
        pytest.skip("this build has no libgomp")
    assert f"GOMP_SPINCOUNT = '{spins}'" in shown
    assert shown.endswith("set: False\n")


def test_ctrl_c_stops_it_and_it_works_again(tmp_path):
    script = """
        for options in ({}, {"output": "rows.tsv"}):
            once_comparing(interrupt)
            try:
                endless(**options)
            except KeyboardInterrupt:
                print(len(komet.ps(table)), os.listdir())
    """
    assert run(script, cwd=tmp_path) == "1770 []\n" * 2


@pytest.mark.parametrize("quiet", [False, True])
def test_progress_shows_on_a_terminal(quiet):
    script = f"""
        once_comparing(interrupt)
        try:
            endless(quiet={quiet})
        except KeyboardInterrupt:
            print("|", end="", file=sys.stderr)
    """
    screen, terminal = pty.openpty()
    run(script, stderr=terminal, env={**os.environ, "TERM": "xterm"})
    shown = b""
    while not shown.endswith(b"|"):
        shown += os.read(screen, 4096)
    assert shown == b"|" if quiet else b"\rcomparing [" in shown and shown.endswith(b" \r|")
    os.close(screen)
    os.close(terminal)


def test_a_forked_child_works():
    script = """
        import multiprocessing

        def work(rows):
            return komet.pdist(table[:rows]).sum(), round(komet.pca(table[:rows]).eigenvalues[0], 9)

        expected = [work(rows) for rows in (30, 40, 50)]
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map(work, (30, 40, 50)) == expected, work(30) == expected[0])
            pool.close()
            pool.join()
    """
    assert run(script) == "True True\n"


def test_a_child_that_was_forked_during_a_call_says_so():
    script = """
        def fork():
            if os.fork() == 0:
                try:
                    komet.pdist(table)
                except RuntimeError as error:
                    print(error, flush=True)
                os._exit(0)
            os.wait()
            interrupt()

        once_comparing(fork)
        try:
            endless()
        except KeyboardInterrupt:
            pass
    """
    assert "forked during a call" in run(script)


def test_the_main_thread_may_end_first():
    script = """
        def late():
            threading.main_thread().join()
            print(len(komet.ps(table)))

        komet.ps(table)
        threading.Thread(target=late).start()
    """
    assert run(script) == "1770\n"


def test_python_may_end_during_a_call():
    script = """
        comparing = threading.Event()
        once_comparing(comparing.set)
        threading.Thread(target=endless, daemon=True).start()
        print(comparing.wait())
    """
    assert run(script) == "True\n"


def test_it_leaves_other_threads_and_signals_alone():
    script = """
        import sklearn.cluster, threadpoolctl

        def state():
            pools = {pool["filepath"]: pool["num_threads"] for pool in threadpoolctl.threadpool_info()
                     if ".libs/" in pool["filepath"] or pool["user_api"] == "openmp"}
            signals = [line for line in open("/proc/self/status") if line.startswith(("SigCgt", "SigIgn"))]
            centres = sklearn.cluster.KMeans(3, n_init=1, random_state=0).fit(table @ table.T).labels_
            return pools, signals, dict(os.environ), os.sched_getaffinity(0), centres.tolist()

        state()
        before = state()
        komet.ps(table, threads=7)
        komet.pca(table, threads=7)
        print(len(before[0]) >= 2, state() == before)
    """
    assert run(script) == "True True\n"


def test_threads_change_from_call_to_call_or_it_says_why():
    if komet._core.can_restart:
        for threads in (1, 3, 2):
            assert f" {threads} thread" in komet.ps(counts(), threads=threads).summary
    else:
        komet.ps(counts())
        with pytest.raises(ValueError, match="starts once in a process"):
            komet.ps(counts(), threads=511)


def test_calls_from_several_threads():
    tables = [counts(40 + seed, seed=seed) for seed in range(12)]
    with ThreadPoolExecutor(4) as pool:
        for table, found in zip(tables, list(pool.map(komet.pdist, tables)), strict=True):
            np.testing.assert_array_equal(found, komet.pdist(table))
