package sneakpath.runtime;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.reflect.Array;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.Collection;
import java.util.StringTokenizer;

/**
 * What mutated code calls: switches and probes. It takes orders from one file and writes its trace
 * to another. The project's own build compiles it, so it keeps to Java 6.
 */
@SuppressWarnings("all")
public final class Switches {
    private static final int PROBES = 0;
    private static final int CHANGES = 0;
    private static final String CONTROL = "";
    private static final Charset UTF_8 = Charset.forName("UTF-8");
    private static final int MAX_ITEMS_RECORDED = 1000;
    /** Past so many ticks in one test, counting would make it many times as slow. */
    private static final long HOT = 30000000;
    /** The ticks of such a test. They lead to a limit that is never reached. */
    private static final long UNCOUNTED = 1L << 44;

    private static final boolean[] ACTIVE = new boolean[CHANGES];
    private static final long[] COUNTS = new long[PROBES];
    private static final long[] HASHES = new long[PROBES];
    private static final Error OVERRUN = new Overrun();

    private static RandomAccessFile orders;
    private static FileOutputStream trace;
    private static byte[] lastOrders = {};
    private static int[] active = {};
    private static int[] traced = {};
    private static long limit = Long.MAX_VALUE;
    private static boolean tracesAll;
    private static boolean recordsCalls;
    /** Unless a driver is in charge, the process may end at any time, so the trace cannot wait. */
    private static boolean isEager;
    private static boolean hasOverrun;
    /** Only first hits are noted, and no values. */
    private static boolean isHot;
    /** Differs from test to test, and from process to process. */
    private static long tests = System.nanoTime();
    private static long ticks;
    /** Past this many ticks, there is something to write. */
    private static long alarm = Long.MAX_VALUE;
    private static long calls;
    private static int depth;
    /** Held back, since a constructor that delegates is entered after its delegate. */
    private static String lastCall = "";

    static {
        String named = System.getenv("SNEAKPATH_CONTROL");
        if (open(named == null ? CONTROL : named)) {
            isEager = true;
            restart();
            flushAtExit();
        }
    }

    private Switches() {}

    private static boolean open(String folder) {
        File file = new File(folder, "trace");
        try {
            orders = new RandomAccessFile(new File(folder, "orders"), "r");
            trace = file.exists() ? new FileOutputStream(file, true) : null;
        } catch (IOException absent) {
            return false;
        }
        return trace != null;
    }

    private static void flushAtExit() {
        try {
            Runtime.getRuntime().addShutdownHook(new Thread("sneakpath") {
                @Override
                public void run() {
                    if (isEager) {
                        flush();
                    }
                }
            });
        } catch (IllegalStateException isExiting) {
            // The first hits are written at once, and only their counts are lost.
            return;
        }
    }

    /** Writes what was counted, and starts afresh. */
    public static synchronized void flush() {
        if (trace != null) {
            write(counted().toString());
            forget();
        }
    }

    /** Begins as in a new process, for a JVM that runs tests many times. */
    public static synchronized void restart() {
        if (trace != null) {
            readOrders();
            forget();
        }
    }

    /** For a driver: ends the trace of one test, and takes the orders for the next. */
    public static synchronized void next() {
        if (trace != null) {
            write(counted().append("t\n").toString());
            isEager = false;
            restart();
        }
    }

    private static StringBuilder counted() {
        StringBuilder lines = new StringBuilder(lastCall);
        for (int probe : traced) {
            if (COUNTS[probe] > 0 && !isHot) {
                lines.append("h ").append(probe).append(' ').append(COUNTS[probe]);
                lines.append(' ').append(HASHES[probe]).append('\n');
            }
        }
        return lines.append(totals());
    }

    private static void forget() {
        for (int probe : traced) {
            COUNTS[probe] = 0;
            HASHES[probe] = 0;
        }
        tests++;
        ticks = 0;
        calls = 0;
        depth = 0;
        alarm = isEager ? 0 : limit;
        lastCall = "";
        hasOverrun = false;
        isHot = false;
    }

    public static boolean on(int change) {
        return ACTIVE[change];
    }

    /** The first switch of a site. It counts the hit now, as the expression may throw. */
    public static boolean on(int probe, int change) {
        if (!isHot || COUNTS[probe] == 0) {
            count(probe);
        }
        return ACTIVE[change];
    }

    /** A statement or a branch. It gives a value so that it can stand in a condition. */
    public static boolean hit(int probe) {
        if (!isHot || COUNTS[probe] == 0) {
            tick(probe);
        }
        return true;
    }

    /** Whether the caller should go on to {@link #record} the call. */
    public static boolean enter() {
        if (depth == 0 && Long.bitCount(++calls) == 1 && isEager) {
            write(totals());
        }
        return depth++ == 0 && recordsCalls;
    }

    /** As {@link #enter}, for a constructor whose call another one has counted already. */
    public static boolean reenter() {
        if (depth == 0) {
            lastCall = "";
        }
        return depth++ == 0 && recordsCalls;
    }

    public static void leave() {
        depth--;
    }

    public static void record(Object[] call) {
        write(lastCall);
        StringBuilder line = new StringBuilder("c ");
        addJson(call, 2, line);
        lastCall = line.append('\n').toString();
    }

    public static boolean seen(int probe, boolean value) { mix(probe, value ? 1 : 0); return value; }
    public static byte seen(int probe, byte value) { mix(probe, value); return value; }
    public static short seen(int probe, short value) { mix(probe, value); return value; }
    public static char seen(int probe, char value) { mix(probe, value); return value; }
    public static int seen(int probe, int value) { mix(probe, value); return value; }
    public static long seen(int probe, long value) { mix(probe, value); return value; }
    public static float seen(int probe, float value) { mix(probe, Float.floatToIntBits(value)); return value; }
    public static double seen(int probe, double value) { mix(probe, Double.doubleToLongBits(value)); return value; }

    public static <T> T seen(int probe, T value) {
        if (!isHot) {
            mixObject(probe, value);
        }
        return value;
    }

    private static void mixObject(int probe, Object value) {
        if (value instanceof String || value instanceof Character || isNumberOrBoolean(value)) {
            String text = value.toString();
            for (int index = 0; index < text.length(); index++) {
                mix(probe, text.charAt(index));
            }
            mix(probe, -1);
        } else {
            // Any other object hashes differently in each test, which says that infection is unknown.
            mix(probe, value == null ? -2 : value instanceof Enum ? ((Enum<?>) value).ordinal() : ~tests << 32);
        }
    }

    /** A static type, for {@link #same}. Only code that never runs uses it. */
    public interface Type<T, IsPrimitive> {}

    public static Type<Boolean, Void> type(boolean value) { return null; }
    public static Type<Byte, Void> type(byte value) { return null; }
    public static Type<Short, Void> type(short value) { return null; }
    public static Type<Character, Void> type(char value) { return null; }
    public static Type<Integer, Void> type(int value) { return null; }
    public static Type<Long, Void> type(long value) { return null; }
    public static Type<Float, Void> type(float value) { return null; }
    public static Type<Double, Void> type(double value) { return null; }
    public static Type<Boolean, Object> type(Boolean value) { return null; }
    public static Type<Byte, Object> type(Byte value) { return null; }
    public static Type<Short, Object> type(Short value) { return null; }
    public static Type<Character, Object> type(Character value) { return null; }
    public static Type<Integer, Object> type(Integer value) { return null; }
    public static Type<Long, Object> type(Long value) { return null; }
    public static Type<Float, Object> type(Float value) { return null; }
    public static Type<Double, Object> type(Double value) { return null; }
    public static Type<Object, Object> type(Object value) { return null; }

    /** Compiles only if a conditional would neither unbox nor widen either of two expressions. */
    public static <T, IsPrimitive> boolean same(Type<T, IsPrimitive> one, Type<T, IsPrimitive> other) {
        return true;
    }

    private static void tick(int probe) {
        count(probe);
        if (++ticks > alarm) {
            sound();
        }
    }

    private static void count(int probe) {
        if (COUNTS[probe]++ == 0 && isEager && (tracesAll || Arrays.binarySearch(traced, probe) >= 0)) {
            write(new StringBuilder("f ").append(probe).append('\n').toString());
        }
    }

    private static void mix(int probe, long value) {
        if (!isHot) {
            long hash = (HASHES[probe] + value + 0x632BE59BD9B4E019L) * 0x9E3779B97F4A7C15L;
            HASHES[probe] = hash ^ hash >>> 29;
        }
    }

    private static void sound() {
        if (ticks > HOT && limit > UNCOUNTED) {
            isHot = true;
            ticks = UNCOUNTED;
        }
        if (ticks <= limit) {
            write(totals());
            alarm = Math.min(2 * ticks, limit);
            return;
        }
        if (!hasOverrun) {
            write("o\n");
            hasOverrun = true;
        }
        throw OVERRUN;
    }

    // Joining texts with a plus costs a JVM's start some tens of milliseconds.
    private static String totals() {
        return new StringBuilder("k ").append(ticks).append(' ').append(calls).append('\n').toString();
    }

    private static void write(String lines) {
        try {
            trace.write(lines.getBytes(UTF_8));
        } catch (IOException error) {
            throw new IllegalStateException(error);
        }
    }

    private static void readOrders() {
        byte[] bytes;
        try {
            bytes = new byte[(int) orders.length()];
            orders.seek(0);
            orders.readFully(bytes);
        } catch (IOException error) {
            throw new IllegalStateException(error);
        }
        if (Arrays.equals(bytes, lastOrders)) {
            return;
        }
        lastOrders = bytes;
        StringTokenizer numbers = new StringTokenizer(new String(bytes, UTF_8));
        long most = Long.parseLong(numbers.nextToken());
        int tracing = Integer.parseInt(numbers.nextToken());
        limit = most == 0 ? Long.MAX_VALUE : most;
        tracesAll = tracing > 0;
        recordsCalls = tracing > 1;
        for (int change : active) {
            ACTIVE[change] = false;
        }
        active = readList(numbers);
        for (int change : active) {
            ACTIVE[change] = true;
        }
        traced = tracesAll ? new int[PROBES] : readList(numbers);
        for (int probe = 0; tracesAll && probe < PROBES; probe++) {
            traced[probe] = probe;
        }
    }

    private static int[] readList(StringTokenizer numbers) {
        int[] items = new int[Integer.parseInt(numbers.nextToken())];
        for (int index = 0; index < items.length; index++) {
            items[index] = Integer.parseInt(numbers.nextToken());
        }
        Arrays.sort(items);
        return items;
    }

    private static boolean isNumberOrBoolean(Object value) {
        return value instanceof Boolean || value instanceof Number && value.getClass().getName().startsWith("java.lang.");
    }

    /** It runs none of the program's own code, which might have effects. */
    private static void addJson(Object value, int levels, StringBuilder out) {
        boolean isStandardCollection = value instanceof Collection && value.getClass().getClassLoader() == null;
        Object items = isStandardCollection ? ((Collection<?>) value).toArray() : value;
        if (isNumberOrBoolean(value)) {
            boolean isFinite = value instanceof Boolean || ((Number) value).doubleValue() * 0 == 0;
            out.append(isFinite ? value : null);
        } else if (value instanceof String || value instanceof Character || value instanceof Enum) {
            out.append('"');
            for (char letter : (value instanceof Enum ? ((Enum<?>) value).name() : value.toString()).toCharArray()) {
                boolean isPlain = letter >= ' ' && letter != '"' && letter != '\\';
                out.append(isPlain ? String.valueOf(letter) : String.format("\\u%04x", (int) letter));
            }
            out.append('"');
        } else if (levels > 0 && items != null && items.getClass().isArray()
                && Array.getLength(items) <= MAX_ITEMS_RECORDED) {
            out.append('[');
            for (int index = 0; index < Array.getLength(items); index++) {
                addJson(Array.get(items, index), levels - 1, out.append(index == 0 ? "" : ","));
            }
            out.append(']');
        } else {
            out.append("null");
        }
    }

    private static final class Overrun extends Error {
        private static final long serialVersionUID = 1;

        Overrun() {
            super("the mutant ran far longer than the original", null, false, false);
        }
    }
}
