from speed.nlvd_coverage import simulate


def test_intervals_cover_as_the_manual_says():
    """The first 60 of the 200 test sets behind the manual's table."""
    found = simulate(images=100, level=0, runs=60)
    assert 0.90 <= found["acc@0.5"][0] <= 0.99
    assert 0.90 <= found["gAP@0.5"][0] <= 0.99
    assert 0.90 <= found["mAP@0.5"][0] <= 0.99
