package sneakpath.driver;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;

/**
 * Runs scripts in the disturbed process. Two kinds of order are drawn once for a JVM: that of `Set.of` and `Map.of`,
 * and that of enums in a hash table. A second JVM draws the same for two items every other time, so both are drawn anew.
 */
public final class Disorder {
    /** Two constants keep their order so often once in 4,000 times. */
    private static final int REPEATS = 12;
    private static final Object UNSTEADY = Map.of("typed", List.of("unsteady", 0));

    private static volatile long enumsHashed;

    private final Program program;
    private final Random random = new Random();

    Disorder(Program program) {
        this.program = program;
        // Identity hashes are the same in each run of a JVM, unless some have been drawn.
        for (int count = 1 + random.nextInt(97); count > 0; count--) {
            System.identityHashCode(new Object());
        }
        new Hooks(Disorder.class).add("hashing", "java/lang/Enum hashCode").install();
    }

    /** Called first in `Enum.hashCode`. */
    public static void hashing(Object constant) {
        enumsHashed += Program.owns(constant.getClass()) ? 1 : 0;
    }

    void run(Scripts scripts, List<?> script, boolean keepsState, StringBuilder out) {
        shuffleImmutableCollections();
        scripts.run(script, keepsState, out);
        // Only fresh classes have other hashes. They also show whether this script uses a table that is static.
        long known = 0;
        for (int repeat = 0; repeat < REPEATS && enumsHashed > known && !keepsState; repeat++) {
            known = enumsHashed;
            program.loadAfresh();
            program.mutation.restart();
            StringBuilder again = new StringBuilder();
            scripts.run(script, false, again);
            markDifferences(out, Json.parse(again.toString()));
        }
    }

    /** Where repeats disagree, the result becomes one that no other process gives. */
    private static void markDifferences(StringBuilder line, Json again) {
        Json first = Json.parse(line.toString());
        List<Object> results = new ArrayList<>((List<?>) first.get("results").value);
        List<?> others = (List<?>) again.get("results").value;
        Map<Object, Object> run = new LinkedHashMap<>((Map<?, ?>) first.value);
        boolean changesAgree = Objects.equals(run.get("changes"), ((Map<?, ?>) again.value).get("changes"));
        for (int step = 0; step < results.size(); step++) {
            if (!changesAgree || step >= others.size() || !Objects.equals(results.get(step), others.get(step))) {
                results.set(step, UNSTEADY);
            }
        }
        run.put("results", results);
        line.setLength(0);
        Json.write(run, line);
    }

    /** Their iterators read two constants, which `caller/mod.rs` keeps the JIT compiler from copying. */
    private void shuffleImmutableCollections() {
        try {
            Class<?> home = Class.forName("java.util.ImmutableCollections");
            overwrite(home.getDeclaredField("SALT32L"), "putLong", random.nextLong() >>> 32);
            overwrite(home.getDeclaredField("REVERSE"), "putBoolean", random.nextBoolean());
        } catch (ReflectiveOperationException | RuntimeException absent) {
            // Java 11 also places the items by its constant, so that has to stay.
        }
    }

    private static void overwrite(Field constant, String method, Object value) throws ReflectiveOperationException {
        Class<?> type = Class.forName("sun.misc.Unsafe");
        Field instance = type.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Object unsafe = instance.get(null);
        Object base = type.getMethod("staticFieldBase", Field.class).invoke(unsafe, constant);
        Object offset = type.getMethod("staticFieldOffset", Field.class).invoke(unsafe, constant);
        type.getMethod(method, Object.class, long.class, constant.getType()).invoke(unsafe, base, offset, value);
    }
}
