"""This machine: what it is, the presets that it can run, and running programs on it."""

import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from .results import Failure

ROOT = Path(__file__).resolve().parents[2]
CARD_PRESETS = {
    "7": "cuda-volta",
    "8": "cuda-ampere",
    "9": "cuda-hopper",
    "10": "cuda-blackwell",
    "12": "cuda-blackwell-rtx",
}


def say(text: str) -> None:
    print(f"==> {text}", file=sys.stderr)


def run(*command: object, environment: dict[str, str] | None = None) -> str:
    words = list(map(str, command))
    done = subprocess.run(
        words,
        # A CUDA build must not stand in for its card with the CPU, nor list the CPU's kernels.
        env=os.environ | {"KOMET_REQUIRE_GPU": "1"} | (environment or {}),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode != 0:
        raise Failure(f"this command failed: {shlex.join(words)}\n{(done.stdout + done.stderr)[-4000:]}")
    return done.stdout


def is_power() -> bool:
    return platform.machine() == "ppc64le"


def processor() -> str:
    found = re.search(r"^(?:model name|cpu)\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return found[1] if found else platform.machine()


def runnable_presets() -> list[str]:
    presets = ["serial", "power9" if is_power() else "openmp"]
    if shutil.which("nvidia-smi") and shutil.which("nvcc"):
        try:
            generation = run("nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader").partition(".")[
                0
            ]
        except Failure as failure:
            say(f"No GPU is timed, since {failure}")
            return presets
        if generation in CARD_PRESETS:
            presets.append("power9-v100" if is_power() else CARD_PRESETS[generation])
    return presets


def build(preset: str) -> Path:
    """Returns the folder of the programs."""
    is_emulated = preset == "arm64" and platform.machine() != "aarch64"
    if is_emulated or (preset.startswith("power9") and not is_power()):
        raise Failure(f"{preset} cannot be timed here; scripts/{preset}/check-records checks its results")
    folder = ROOT / "build" / preset
    run(ROOT / "scripts/setup", preset, "-DKOMET_BUILD_BENCHMARKS=ON")
    run("cmake", "--build", folder, "--target", "komet_benchmarks")
    return folder / "bin"
