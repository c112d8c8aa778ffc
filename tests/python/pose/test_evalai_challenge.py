"""examples/evalai, laid out and called as EvalAI's worker does. No server takes part."""

import json
import shutil
import subprocess
import sys

import pytest

from support import CHECKOUT

EXAMPLE = CHECKOUT / "examples" / "evalai"
WORKER = """
import importlib, json, sys
base, annotation, submission = sys.argv[1:]
sys.path.append(base)
challenge = importlib.import_module("challenge_data.challenge_7")
outputs = {
    phase: challenge.evaluate(annotation, submission, phase, submission_metadata={"id": 3})
    for phase in ("dev", "test")
}
print(json.dumps(outputs))
"""


def test_the_zipped_folder_scores_a_submission_in_each_phase(tmp_path):
    def lone_copy(name, folder):
        folder.mkdir(parents=True)
        return shutil.copy(EXAMPLE / name, folder)

    upload = shutil.make_archive(tmp_path / "upload", "zip", EXAMPLE / "evaluation_script")
    base = tmp_path / "compute"
    challenge = base / "challenge_data" / "challenge_7"
    shutil.unpack_archive(upload, challenge)
    annotation = lone_copy("annotation.json", challenge / "phase_data" / "phase_12")
    submission = lone_copy("submission.json", base / "submission_files" / "submission_3")

    words = [sys.executable, "-c", WORKER, base, annotation, submission]
    done = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    outputs = json.loads(done.stdout.splitlines()[-1])

    # The errors are 2 cm and 8 cm, and 0.1 d is 5 cm.
    scores = {"acc@0.1m": 100, "auc@0.1m": (80 + 20) / 2, "acc@0.1d": 50, "auc@0.1d": 60 / 2}
    rows = ("synthetic_bar", "mean")
    metrics = pytest.approx({f"{row}/{key}": scores[key] for row in rows for key in scores})
    assert outputs == {
        "dev": {"result": [{"val_split": metrics}], "submission_result": metrics},
        "test": {"result": [{"test_split": metrics}], "submission_result": metrics},
    }
