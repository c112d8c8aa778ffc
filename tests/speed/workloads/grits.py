"""GriTS from JSON files to the scores, against its package from PyPI."""

from speed.measure import recorded
from speed.table_data import TABLES, baseline_grits, command_rows

# PubTabNet's sample has tables of about the size of the synthetic ones.
PUBLISHED = recorded("table-transformer, recorded on 20 real tables", 2.7).scaled(TABLES / 20)


def rows(folder):
    work, package = f"GriTS, {TABLES:,} tables of 60 cells", "grits-metric"
    yield from command_rows(folder, "grits", work, package, baseline_grits, (10, 2), [PUBLISHED])
