import java.util.List;

class Base {
    String label(String name) { return name + 1; }
}

class Till {
    private static final int NONE = 0;
    private int sum = 0;
    private final byte rate;

    Till() { rate = 127; }

    int getSum() { return sum; }
    int getTax() { return getSum() * 1; }

    int less(int by) { return by - NONE; }

    boolean isIn(List<Till> all, boolean isOpen) {
        while (true) {
            if (all == null || !isOpen) break;
        }
        sum++;
        return false;
    }
}

class Kiosk extends Base {
    long count = -2L;

    Kiosk() { count %= 2; }

    @Override
    String label(String name) { return "kiosk"; }
}
