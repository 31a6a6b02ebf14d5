"""Kill training and saving at random times, and verify the files after each SIGKILL.

It is a separate script so that it can fork, which avoids importing torch in every child process.
"""

import multiprocessing
import random
import threading
import time
from collections import Counter
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from safetensors.torch import load_file
from tqdm import tqdm

from nmt_tutorial import Translator, runs
from nmt_tutorial.corpus import Corpus, load_corpus
from nmt_tutorial.history import read_history
from nmt_tutorial.preparing import RECIPES, prepare
from nmt_tutorial.serialization import Progress, read_checkpoint_metadata

KILL_COUNT = 60  # for runs, and for saves
CHECKPOINT = "checkpoint.safetensors"
TOY = load_corpus("toy")
CORPUS = Corpus(TOY.train[::10], TOY.valid[:8])
RECIPE = replace(RECIPES["toy"], size=24, epochs=6, dropout=0.2, word_dropout=0.1)
rng = random.Random(0)


def list_temporary_files(directory):
    "The files that exist only during a save."
    return {path for path in directory.glob("*") if path.suffix in (".partial", ".staged")}


def run_and_kill(job, directory, seconds):
    "Kill `job` within `seconds` or, half the time, at its next save. Returns its phase."
    process = multiprocessing.get_context("fork").Process(target=job, daemon=True)
    stale_files = list_temporary_files(directory)
    process.start()
    process.join(rng.uniform(0, seconds))
    if rng.random() < 0.5:
        deadline = time.monotonic() + 30
        while process.is_alive() and list_temporary_files(directory) <= stale_files:
            assert time.monotonic() < deadline, "`job` did not save within 30 seconds"
            time.sleep(0.0002)
    process.kill()
    process.join()
    assert process.exitcode in (0, -9), process.exitcode
    if process.exitcode == 0:
        return None
    if not (new := list_temporary_files(directory) - stale_files):
        return "not saving"
    return "checkpoint save" if directory / f"{CHECKPOINT}.partial" in new else "model save"


def train(out):
    runs.train(CORPUS, out, RECIPE, resume=(out / CHECKPOINT).exists(), device="cpu", quiet=True)


def verify_run(out, previous):
    "Assert that `out` loads and has not regressed from `previous`. Returns its progress."
    path = out / CHECKPOINT
    current = read_checkpoint_metadata(path)[1] if path.exists() else Progress()
    assert current.epochs >= previous.epochs and current.best_bleu >= previous.best_bleu
    if current.epochs > 0 or (out / "config.json").exists():
        Translator.load(out, "cpu")
    return current


def kill_runs(root):
    baseline, kills, run_count = root / "baseline", Counter(), 0
    runs.train(CORPUS, root / "warm-up", RECIPE, minutes=1e-9, device="cpu", quiet=True)
    start = time.monotonic()
    train(baseline)
    seconds = (time.monotonic() - start) / 3
    while kills.total() < KILL_COUNT:
        out, progress = root / f"run {run_count}", Progress()
        while phase := run_and_kill(lambda out=out: train(out), out, seconds):
            kills[phase] += 1
            progress = verify_run(out, progress)
        for file in [CHECKPOINT, "model.safetensors"]:
            actual, expected = load_file(out / file), load_file(baseline / file)
            torch.testing.assert_close(actual, expected, atol=0, rtol=0)
        actual, expected = ([r | {"seconds": 0} for r in read_history(d)] for d in [out, baseline])
        assert actual == expected
        assert not list_temporary_files(out)
        run_count += 1
    print(f"{kills.total()} kills of {run_count} runs, all equal to the baseline: {dict(kills)}")
    assert kills.total() - kills["not saving"] >= KILL_COUNT / 5


def kill_saves(directory):
    corpora = [CORPUS.train, [pair[::-1] for pair in CORPUS.train], CORPUS.train[:5]]
    models = [prepare(pairs, RECIPE, "cpu") for pairs in corpora]
    expected = [model.nbest("我 tea", beam_size=1) for model in models]

    def save_repeatedly():
        for model in cycle(models):
            model.save(directory)

    models[0].save(directory)
    kills = Counter()
    for _ in range(KILL_COUNT):
        kills[run_and_kill(save_repeatedly, directory, seconds=0.1)] += 1
        assert Translator.load(directory, "cpu").nbest("我 tea", beam_size=1) in expected
    print(f"{KILL_COUNT} kills of saves, all leaving a valid model: {dict(kills)}")
    assert kills["model save"] >= KILL_COUNT / 5


if __name__ == "__main__":
    torch.set_num_threads(1)  # a thread pool does not survive a fork
    tqdm.monitor_interval = 0
    tqdm.set_lock(threading.RLock())  # a killed child could hold the default, shared lock
    runs._CHECKPOINT_INTERVAL_SECONDS = 0  # a checkpoint after every update
    with TemporaryDirectory() as root:
        kill_runs(Path(root))
        kill_saves(Path(root, "model"))
