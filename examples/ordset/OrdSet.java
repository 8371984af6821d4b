import java.util.Arrays;

/** A bounded set of integers, kept in ascending order. */
public final class OrdSet {
    private static final int MIN_CAPACITY = 2;
    private static final int MAX_CAPACITY = 6;
    private static final int MAX_RESIZES = 1;

    private int[] slots;
    private int size;
    private int resizedTimes;
    private boolean overflow;

    /** An empty set, with room for so many elements if the maximum allows. */
    public OrdSet(int room) {
        int capacity = MIN_CAPACITY;
        while (capacity < room && capacity < MAX_CAPACITY) {
            capacity += MIN_CAPACITY;
        }
        slots = new int[capacity];
    }

    /** A set of these values. It overflows at the first for which there is no room. */
    public OrdSet(int[] values) {
        this(values.length);
        for (int value : values) {
            insert(value);
        }
    }

    public int[] getElements() {
        return Arrays.copyOf(slots, size);
    }

    public int getCapacity() {
        return slots.length;
    }

    public int getResizedTimes() {
        return resizedTimes;
    }

    public boolean isOverflow() {
        return overflow;
    }

    public boolean contains(int value) {
        int place = placeOf(value);
        return place < size && slots[place] == value;
    }

    /** The element at that place, or -1. */
    public int elementAt(int index) {
        return index >= 0 && index < size ? slots[index] : -1;
    }

    public boolean equals(OrdSet other) {
        if (size != other.size) {
            return false;
        }
        for (int index = 0; index < size; index++) {
            if (slots[index] != other.slots[index]) {
                return false;
            }
        }
        return true;
    }

    public void add(int value) {
        refuseAfterOverflow();
        insert(value);
    }

    /** Whether the value was there. */
    public boolean remove(int value) {
        refuseAfterOverflow();
        if (!contains(value)) {
            return false;
        }
        for (int index = placeOf(value) + 1; index < size; index++) {
            slots[index - 1] = slots[index];
        }
        size--;
        return true;
    }

    public OrdSet union(OrdSet other) {
        OrdSet both = new OrdSet(MAX_CAPACITY);
        both.insertAll(this);
        both.insertAll(other);
        both.refuseAfterOverflow();
        return both;
    }

    /** The first place whose element is not below the value, by binary search. */
    private int placeOf(int value) {
        int low = 0;
        int high = size;
        while (low < high) {
            int middle = (low + high) / 2;
            if (slots[middle] < value) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private void insertAll(OrdSet other) {
        for (int value : other.getElements()) {
            insert(value);
        }
    }

    private void insert(int value) {
        if (contains(value)) {
            return;
        }
        if (size == slots.length) {
            if (resizedTimes == MAX_RESIZES || slots.length == MAX_CAPACITY) {
                overflow = true;
                return;
            }
            slots = Arrays.copyOf(slots, slots.length + MIN_CAPACITY);
            resizedTimes++;
        }
        int place = placeOf(value);
        for (int index = size; index > place; index--) {
            slots[index] = slots[index - 1];
        }
        slots[place] = value;
        size++;
    }

    private void refuseAfterOverflow() {
        if (overflow) {
            throw new OverflowException();
        }
    }
}
