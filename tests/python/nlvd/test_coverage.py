from speed.nlvd_coverage import simulate


def test_intervals_cover_as_the_manual_says():
    found = simulate(images=100, level=0)
    assert 0.90 <= found["acc@0.5"][0] <= 0.99
    assert 0.90 <= found["gAP@0.5"][0] <= 0.99
    assert 0.90 <= found["mAP@0.5"][0] <= 0.99
