"""Run the lessons in imitations of Colab, each from a directory that holds only the wheel.

The environments take several GB each. They are kept in build/colab, or in the directory that
NMT_TUTORIAL_COLAB_ENVS names, beside the lessons as they ran.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from configparser import ConfigParser
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from stamp_lessons import ROOT, list_lessons

HERE = ROOT / "scripts/colab"
ENVS = Path(os.environ.get("NMT_TUTORIAL_COLAB_ENVS", ROOT / "build/colab")).resolve()
CELL_TIMEOUT_SECONDS = 1800
NEWER_PACKAGES = ["py3langid", "rjieba"]  # their lowest versions postdate the runtimes


def run_uv(*arguments: str | Path) -> str:
    command = [sys.executable, "-m", "uv", *map(str, arguments)]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def read_requirements() -> str:
    settings = ConfigParser()
    settings.read(ROOT / "settings.ini", encoding="utf-8")
    return settings["DEFAULT"]["requirements"]


@dataclass(frozen=True)
class Runtime:
    "Each requirement at its lowest version, and their dependencies as they were on `date`."

    name: str
    python_version: str
    date: str
    requirements: str

    @property
    def directory(self) -> Path:
        return ENVS / self.name

    @property
    def python(self) -> Path:
        return self.directory / "venv/bin/python"

    def run_pip(self, *arguments: str | Path) -> str:
        return run_uv("pip", *arguments, "--quiet", "--python", self.python)

    def prepare(self) -> None:
        if not self.python.exists():
            run_uv("venv", "--quiet", "--python", self.python_version, self.directory / "venv")
        (self.directory / "requirements.in").write_text(self.requirements)
        self.run_pip(
            *("compile", self.directory / "requirements.in", HERE / "kernel.txt"),
            *("--upgrade", "--resolution", "lowest-direct", "--exclude-newer", self.date),
            *(f"--exclude-newer-package={name}=2027-01-08" for name in NEWER_PACKAGES),
            *("--output-file", self.directory / "requirements.txt"),
        )
        self.reset()
        shutil.rmtree(self.directory / "matplotlib", ignore_errors=True)
        subprocess.check_call([self.python, HERE / "hide_fonts.py"], env=self.get_environment())

    def reset(self) -> None:
        "Undo whatever an install cell did."
        self.run_pip("sync", self.directory / "requirements.txt")

    def list_packages(self) -> dict[str, str]:
        return {p["name"]: p["version"] for p in json.loads(self.run_pip("list", "--format=json"))}

    def get_environment(self) -> dict[str, str]:
        "The caller's environment, without a way to the checkout or to the caller's settings."
        environment = {
            **os.environ,
            "PATH": f"{self.python.parent}{os.pathsep}{os.environ['PATH']}",
            "MPLCONFIGDIR": str(self.directory / "matplotlib"),
            "IPYTHONDIR": str(self.directory / "ipython"),
            "PYDEVD_DISABLE_FILE_VALIDATION": "1",  # or each kernel starts with a debugger warning
        }
        if data := environment.get("NMT_TUTORIAL_DATA"):
            environment["NMT_TUTORIAL_DATA"] = os.path.abspath(data)
        excluded = {"PYTHONPATH", "MPLBACKEND", "PYTHONDONTWRITEBYTECODE"}
        return {k: v for k, v in environment.items() if k not in excluded}


RUNTIMES = {
    runtime.name: runtime
    for runtime in [
        Runtime("2026-08", "3.13", "2026-08-31", (HERE / "2026-08.txt").read_text()),
        Runtime("lowest", "3.12", "2025-07-31", read_requirements()),
    ]
}


def remove_gpu_cells(notebook: NotebookNode) -> NotebookNode:
    cells = [cell for cell in notebook.cells if not re.search(r"^#\| *gpu\b", cell.source, re.M)]
    return NotebookNode({**notebook, "cells": cells})


def run_all(notebook: NotebookNode, python: Path, environment: dict[str, str], wheel: Path) -> None:
    "Run every cell in a fresh kernel, and leave the outputs in `notebook`."
    kernel = AsyncKernelManager()
    assert kernel.kernel_spec is not None
    kernel.kernel_spec.argv = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    with TemporaryDirectory() as directory:
        shutil.copy(wheel, directory)
        client = NotebookClient(notebook, km=kernel, timeout=CELL_TIMEOUT_SECONDS)
        client.execute(cleanup_kc=True, cwd=directory, env=environment)


def find_install_errors(before: dict[str, str], after: dict[str, str]) -> list[str]:
    errors = [
        f"{name} was {version}, and is now {after.get(name, 'gone')}"
        for name, version in before.items()
        if after.get(name) != version
    ]
    if "nmt-tutorial" not in after.keys() - before.keys():
        errors.append("the lesson did not install the course")
    if "nbdev" in after:
        errors.append("nbdev is installed, and Colab has none")
    return errors


def find_warnings(notebook: NotebookNode) -> list[str]:
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    errors = "\n".join(output.text for output in outputs if output.get("name") == "stderr")
    return sorted(set(re.findall(r"\w*Warning: .*", errors)))


def check_lesson(lesson: Path, runtime: Runtime, wheel: Path) -> bool:
    runtime.reset()
    before = runtime.list_packages()
    notebook = remove_gpu_cells(nbformat.read(lesson, as_version=4))
    for cell in notebook.cells:
        cell.get("outputs", []).clear()
    errors = []
    try:
        run_all(notebook, runtime.python, runtime.get_environment(), wheel)
    except (CellExecutionError, CellTimeoutError, DeadKernelError) as error:
        errors.append(str(error))
    nbformat.write(notebook, runtime.directory / lesson.name)
    after, warnings = runtime.list_packages(), find_warnings(notebook)
    errors += find_install_errors(before, after)
    if any("Glyph" in warning for warning in warnings):
        errors.append("a figure has characters that its font lacks")
    kept = len(before.items() & after.items())
    print(
        f"{'FAILED' if errors else 'passed'} {lesson.name}: {kept} of {len(before)} packages"
        f" unchanged; added {', '.join(sorted(after.keys() - before.keys())) or 'nothing'}",
        *errors,
        *warnings,
        sep="\n    ",
        flush=True,
    )
    return not errors


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "lessons", nargs="*", type=Path, default=list_lessons(ROOT), help="default: all"
    )
    parser.add_argument("--env", choices=RUNTIMES, help="default: each in turn")
    arguments = parser.parse_args()
    for lesson in arguments.lessons:
        if not lesson.is_file():
            parser.error(f"there is no lesson {lesson}")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    results = []
    with TemporaryDirectory() as dist:
        run_uv("build", "--quiet", "--python", sys.executable, "--out-dir", dist, ROOT)
        (wheel,) = Path(dist).glob("*.whl")
        for name in [arguments.env] if arguments.env else RUNTIMES:
            runtime = RUNTIMES[name]
            print(f"== {name}: versions in {runtime.directory / 'requirements.txt'}", flush=True)
            runtime.prepare()
            results += [check_lesson(lesson, runtime, wheel) for lesson in arguments.lessons]
    print(f"{sum(results)} passed, {len(results) - sum(results)} failed")
    return not all(results)


if __name__ == "__main__":
    sys.exit(main())
