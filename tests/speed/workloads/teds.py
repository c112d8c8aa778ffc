"""TEDS from JSON files to the scores, against two packages from PyPI."""

from table_recognition_metric import TEDS

from speed.measure import peer, recorded
from speed.table_data import TABLES, command_rows, synthetic_tables
from speed.workloads.table_peers import time_docling

# PubTabNet's sample has tables of about the size of the synthetic ones.
PUBLISHED = recorded("PubTabNet's script, recorded on 20 real tables", 18).scaled(TABLES / 20)


def rows(folder):
    pred, gt = synthetic_tables(TABLES)
    others = peer(time_docling([(pred[name], gt[name]) for name in gt])), PUBLISHED
    work, package = f"TEDS, {TABLES:,} tables of 60 cells", "table-recognition-metric"
    yield from command_rows(folder, "teds", work, package, baseline_teds, (30, 5), others)


def baseline_teds(sample):
    return {f"{name}/teds": TEDS()(pred, gt) for name, pred, gt in sample}
