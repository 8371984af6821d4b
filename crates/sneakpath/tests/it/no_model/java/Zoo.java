package zoo;

import java.io.FileWriter;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** One member for each kind of signature that a test has to get right. */
public class Zoo<K extends Comparable<K>, V> {
    public enum Size {
        SMALL,
        LARGE;

        public int legs() {
            return this == SMALL ? 2 : 4;
        }
    }

    public interface Store {
        int count(String name);

        void save(String name);
    }

    public static final class Pen {
        public int fed;

        private Pen() {}

        public static Pen fedBy(ScheduledExecutorService keeper) {
            Pen pen = new Pen();
            keeper.schedule(() -> pen.fed++, 2, TimeUnit.MILLISECONDS);
            return pen;
        }
    }

    private final Map<K, V> animals = new TreeMap<>();

    public void put(K name, V animal) {
        animals.put(name, animal);
    }

    public Optional<V> find(K name) {
        return Optional.ofNullable(animals.get(name));
    }

    public static void announce(Consumer<String> listener) {
        listener.accept("open");
    }

    public static long kind(long number) {
        return number + 1;
    }

    public static Integer kind(Integer number) {
        return number - 1;
    }

    public static int kind(CharSequence text) {
        return text.length() + 2;
    }

    public static int kind(String text) {
        return text.length() + 3;
    }

    public static int sum(int... numbers) {
        return Arrays.stream(numbers).sum() + 1;
    }

    public static void level(double[] ground) {
        Arrays.fill(ground, 1.5);
    }

    public static <T> T least(List<? extends T> items, Comparator<? super T> order) throws IOException {
        if (items.isEmpty()) {
            throw new IOException("none");
        }
        return Collections.min(items, order);
    }

    public static BigDecimal doubled(BigDecimal price) {
        return price.multiply(BigDecimal.valueOf(2));
    }

    public static int stock(Store store) {
        return store.count("hay") + 1;
    }

    public static double twice(Shape shape) {
        return shape.area() * 2;
    }

    public static int first(int[] numbers) {
        return numbers[0];
    }

    public static int quit() {
        System.exit(3);
        return 1;
    }

    public static int log() {
        try {
            new FileWriter(System.getProperty("java.io.tmpdir") + "/zoo.log").close();
        } catch (IOException | Error ignored) {
            return 2;
        }
        return 1;
    }

    public static int localise() {
        Locale.setDefault(Locale.GERMANY);
        return 1;
    }

    public static String named(Class<? extends Number> type) {
        return type.getSimpleName() + "s";
    }

    public static long stamp() {
        return System.currentTimeMillis() + 1;
    }
}
