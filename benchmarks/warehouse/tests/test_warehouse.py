import pytest
from warehouse import Warehouse


@pytest.fixture
def store():
    store = Warehouse(100)
    store.receive("bolt", 20, 10)
    store.receive("nut", 5, 4)
    return store


def test_needs_capacity():
    with pytest.raises(ValueError):
        Warehouse(0)


def test_starts_empty():
    store = Warehouse(10)
    assert (store.used(), store.free(), store.revenue, store.status()) == (0, 10, 0, "empty")


def test_counts_space(store):
    assert (store.used(), store.free()) == (25, 75)


@pytest.mark.parametrize(("quantity", "price"), [(0, 1), (-1, 1), (1, -1)])
def test_refuses_bad_deliveries(store, quantity, price):
    with pytest.raises(ValueError):
        store.receive("bolt", quantity, price)


def test_refuses_too_much(store):
    with pytest.raises(OverflowError):
        store.receive("bolt", 76, 1)


def test_averages_prices(store):
    store.receive("bolt", 10, 40)
    assert store.quote("bolt", 1) == 20


@pytest.mark.parametrize(("quantity", "granted"), [(0, False), (1, True), (20, True), (21, False)])
def test_reserves(store, quantity, granted):
    assert store.reserve("bolt", quantity) is granted


def test_reservations_add_up(store):
    store.reserve("bolt", 3)
    store.reserve("bolt", 4)
    assert store.available("bolt") == 13


def test_releases_no_more_than_is_reserved(store):
    store.reserve("bolt", 3)
    assert (store.release("bolt", 5), store.available("bolt")) == (3, 20)


def test_releases_nothing(store):
    assert store.release("nut", 1) == 0


@pytest.mark.parametrize(("quantity", "price"), [(9, 90), (10, 85), (20, 170)])
def test_quotes(store, quantity, price):
    assert store.quote("bolt", quantity) == price


def test_quotes_only_known_items(store):
    with pytest.raises(KeyError):
        store.quote("nail", 1)


def test_ships(store):
    store.reserve("bolt", 5)
    assert (store.ship("bolt", 2), store.revenue, store.available("bolt")) == (20, 20, 15)


def test_ships_only_what_is_reserved(store):
    with pytest.raises(ValueError):
        store.ship("bolt", 1)


def test_forgets_what_is_sold_out(store):
    store.reserve("nut", 5)
    store.ship("nut", 5)
    assert list(store.stock) == list(store.prices) == ["bolt"]


@pytest.mark.parametrize(("quantity", "boxes"), [(0, []), (4, [4]), (9, [4, 4, 1])])
def test_packs(store, quantity, boxes):
    assert store.boxes(quantity, 4) == boxes


def test_lists_low_stock(store):
    assert (store.low(5), store.low(6)) == ([], ["nut"])


@pytest.mark.parametrize(("more", "status"), [(64, "open"), (65, "full")])
def test_tells_status(store, more, status):
    store.receive("nail", more, 1)
    assert store.status() == status
