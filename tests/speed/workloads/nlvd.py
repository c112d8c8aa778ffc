"""Level 2 at full size (1.2 GB) against merely parsing the file, and writing results.

The parsing baselines are timed on a tenth of the file, and Python's is scaled by the size.
"""

import filecmp
from array import array
from dataclasses import replace
from functools import partial

import numpy as np

from speed import nlvd_data
from speed.measure import (
    Row,
    bootstrap_row,
    check_agreement,
    growth_row,
    in_turns,
    matlab_literal,
    time_call,
    time_octave,
    time_octave_eval,
    time_python_eval,
)
from twinbench.nlvd import NLVDDataset

WRITTEN_IMAGES = 100
_AS_BLANKS = bytes.maketrans(b"[],:", b"    ")


def rows(folder):
    full, tenth = (
        write_inputs(folder / name, scale) for name, scale in (("full", 1), ("tenth", 0.1))
    )
    factor = full[0].stat().st_size / tenth[0].stat().st_size
    command = partial(time_python_eval, backend="native")
    parse, native, page, saved = in_turns(
        partial(time_call, "plain Python parse", partial(plain_parse, tenth[0])),
        partial(command, "Python, native", "nlvd", *full),
        partial(command, "Python, --html", "nlvd", *full, html=folder / "report.html"),
        partial(command, "Python, --save", "nlvd", *full, save=folder / "report.mat"),
    )
    value_count, parse = parse.answer, parse.scaled(factor)

    work = "NLVD level 2"
    yield Row(work, native, parse, at_least=5, under_mb=1200)
    for flag, kept in (("html", page), ("save", saved)):
        check_agreement(kept.answer, native.answer, 0)
        yield Row(
            f"{work}, with --{flag}", kept, native, at_most=1.5, under_mb=1.5 * native.peak_mb
        )
    portable = time_python_eval("Python, portable", "nlvd", *full, runs=1, backend="portable")
    check_agreement(portable.answer, native.answer, 1e-12)
    yield Row(work, portable, parse, at_least=1, under_mb=1500)
    small = time_python_eval("Python, a tenth", "nlvd", *tenth, backend="native")
    yield growth_row(work, small, native)

    mex = time_octave_eval("Octave, MEX", "nlvd", *full, runs=1, backend="native")
    check_agreement(mex.answer, native.answer, 1e-12)
    yield Row(work, mex, native, at_most=4, under_mb=6000)
    small_mex = time_octave_eval("Octave, a tenth", "nlvd", *tenth, runs=1, backend="native")
    yield growth_row(work, small_mex, mex)
    plain = time_octave_eval("Octave, portable", "nlvd", *tenth, runs=1, backend="portable")
    check_agreement(plain.answer, small.answer, 1e-12)
    sscanf = time_sscanf(tenth[0], value_count)
    yield Row(f"{work}, a tenth", plain, sscanf, at_most=2, under_mb=600)

    yield writing_row(folder)
    yield bootstrap_row("NLVD level 0", "nlvd", nlvd_data.write_results(full[1], 0), full[1])


def write_inputs(folder, scale):
    """Return a result file and its annotation folder."""
    gt = nlvd_data.write_test_set(folder / "annotations" / "vg_v1", scale)
    return nlvd_data.write_results(gt, 2), gt


def plain_parse(path):
    values = array("d")
    with path.open("rb") as file:
        for line in file:
            values.extend(map(float, line.translate(_AS_BLANKS).split()))
    return len(values)


def time_sscanf(path, value_count):
    """Time the one call alone, on text that is in memory and holds nothing but numbers."""
    numbers = path.with_name("numbers.txt")
    numbers.write_bytes(path.read_bytes().translate(_AS_BLANKS))
    code = f"text = fileread({matlab_literal(numbers)}); tic; values = sscanf(text, '%f');"
    timing = time_octave("one sscanf pass", f"{code} fprintf('%f %d', toc, numel(values))", runs=1)
    seconds, count = map(float, timing.answer.split())
    assert count == value_count
    return replace(timing, seconds=seconds, peak_mb=None)


def writing_row(folder):
    dataset = NLVDDataset("vg_v1", "test", root=folder / "tenth")
    rng = np.random.default_rng(0)
    shape, sizes = (nlvd_data.BOXES_PER_LINE, 5), [800, 800, 800, 800, 1]
    answers = {
        image: {text: rng.random(shape) * sizes for text in dataset.test_text_ids(image, 2)}
        for image in dataset.image_ids[:WRITTEN_IMAGES]
    }
    titles = iter(range(99))

    def with_set_results():
        with dataset.create_test(f"run{next(titles)}", 2) as test:
            for image, boxes in answers.items():
                test.set_results(image, boxes)
        return test.result_path

    def with_a_loop():
        with (folder / "loop.txt").open("w", newline="\n") as file:
            for image, boxes in answers.items():
                file.write(f"{image}:\n")
                for text, table in boxes.items():
                    file.write(f"\t{text}:")
                    for y1, x1, y2, x2, score in table.tolist():
                        row = y1 + 1, x1 + 1, y2 + 1, x2 + 1, score
                        file.write(" [%d, %d, %d, %d, %.6f]" % row)  # noqa: UP031
                    file.write("\n")
        return file.name

    ours, loop = time_call("set_results", with_set_results), time_call("% loop", with_a_loop)
    assert filecmp.cmp(ours.answer, loop.answer, shallow=False)
    return Row(f"NLVD, writing {WRITTEN_IMAGES} images at level 2", ours, loop, at_least=3)
