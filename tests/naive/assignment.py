"""One-to-one matching, by trying every one."""

from itertools import permutations


def best_matching(weights):
    """Return the column of each row, or -1. Of tied matchings, earlier rows get earlier columns."""
    rows, columns = len(weights), len(weights[0]) if weights else 0
    # They come in the order of the tie rule, and a number past the columns stands for none.
    matchings = list(permutations(range(max(rows, columns)), rows))
    totals = [sum(weights[i][j] for i, j in enumerate(one) if j < columns) for one in matchings]
    least = max(totals) - 1e-9
    best = next(one for one, total in zip(matchings, totals, strict=True) if total >= least)
    return [j if j < columns else -1 for j in best]
