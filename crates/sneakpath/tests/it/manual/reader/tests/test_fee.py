from src.fee import fee


def test_a_large_order_is_free():
    assert fee(11) == 0


def test_a_small_order_is_not():
    assert fee(10) == 5
