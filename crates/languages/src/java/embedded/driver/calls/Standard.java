package sneakpath.driver;

import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import sneakpath.driver.Operation.Form;

/** The JDK's types that tests make and look into. All of it is in Java 8, and none of it does I/O. */
final class Standard {
    /** The methods that show what a class under test does, of those that it inherits from the JDK. */
    static final Set<String> INHERITED = Set.of("add", "addAll", "clear", "compare", "compareTo", "contains",
            "containsAll", "containsKey", "containsValue", "element", "get", "getCause", "getMessage", "hasNext",
            "indexOf", "isEmpty", "iterator", "next", "offer", "peek", "poll", "put", "remove", "size");
    /** The methods that are called on a result. */
    static final Set<String> VIEWS = Set.of("apply", "applyAsDouble", "applyAsInt", "applyAsLong", "compare", "get",
            "getAsBoolean", "getAsDouble", "getAsInt", "getAsLong", "getKey", "getMessage", "getTime", "getValue",
            "hasMoreElements", "hasNext", "hasPrevious", "isPresent", "iterator", "keySet", "next", "nextElement",
            "nextIndex", "pattern", "previous", "remove", "size", "test", "toByteArray", "toString");
    /** Their text is all their value, and a test can make them from it. */
    private static final Set<String> VALUES = Set.of("java.math.BigDecimal", "java.math.BigInteger", "java.net.URI",
            "java.time.Duration", "java.time.Instant", "java.time.LocalDate", "java.time.LocalDateTime",
            "java.time.LocalTime", "java.time.OffsetDateTime", "java.time.Period", "java.time.YearMonth",
            "java.time.ZonedDateTime", "java.util.UUID");
    /** The types of parameters; a class and its member; the type of its input; the texts that fit there. */
    private static final String[] MAKERS = {
        "BigDecimal java.math.BigDecimal valueOf long",
        "BigDecimal java.math.BigDecimal valueOf double",
        "BigDecimal java.math.BigDecimal new String 0.00 0.01 1.50 -2.5 19.99 100.005",
        "BigInteger java.math.BigInteger valueOf long",
        "Duration,TemporalAmount java.time.Duration ofMillis long",
        "Duration java.time.Duration ofSeconds long",
        "Instant java.time.Instant ofEpochMilli long",
        "LocalDate,Temporal,TemporalAccessor java.time.LocalDate parse CharSequence 2024-01-01 2024-01-02 2024-02-29 "
                + "2024-03-02 2024-06-16 2024-12-31 2025-01-01 2023-02-28 2000-01-01 1999-12-31",
        "LocalDateTime java.time.LocalDateTime parse CharSequence 2024-01-01T00:00 2024-01-01T09:30 "
                + "2024-02-29T12:00 2024-12-31T23:59:59",
        "LocalTime java.time.LocalTime parse CharSequence 00:00 09:00 09:30 12:00 17:00 23:59:59",
        "OffsetDateTime java.time.OffsetDateTime parse CharSequence 2024-01-01T00:00Z 2024-02-29T12:00+02:00",
        "ZonedDateTime java.time.ZonedDateTime parse CharSequence 2024-01-01T00:00Z 2024-02-29T12:00+02:00",
        "Period java.time.Period ofDays int",
        "YearMonth java.time.YearMonth parse CharSequence 2023-02 2024-01 2024-02 2024-12",
        "ZoneId,ZoneOffset java.time.ZoneOffset of String Z +02:00 -05:00",
        "Date java.util.Date new long",
        "Locale java.util.Locale forLanguageTag String en-US de-DE",
        "Charset java.nio.charset.StandardCharsets UTF_8 field",
        "Currency java.util.Currency getInstance String EUR USD JPY",
        "UUID java.util.UUID fromString String 00000000-0000-0000-0000-000000000001 "
                + "00000000-0000-0000-0000-000000000002",
        "URI java.net.URI create String https://example.com/a?b=c#d /a/b urn:a",
        "Pattern java.util.regex.Pattern compile String a+ [0-9]+ ,",
        "Random java.util.Random new long",
        "Reader,StringReader java.io.StringReader new String",
        "InputStream,ByteArrayInputStream java.io.ByteArrayInputStream new bytes",
        "ByteBuffer java.nio.ByteBuffer wrap bytes",
        "Writer,StringWriter java.io.StringWriter new",
        "OutputStream,ByteArrayOutputStream java.io.ByteArrayOutputStream new",
        "Appendable,StringBuilder java.lang.StringBuilder new",
        "StringBuffer java.lang.StringBuffer new",
        "Throwable,Exception,RuntimeException java.lang.RuntimeException new String",
        "Comparator java.util.Comparator naturalOrder",
        "Comparator java.util.Comparator reverseOrder",
        "Clock,InstantSource sneakpath.driver.ManualClock new",
        "Executor,ExecutorService,ScheduledExecutorService sneakpath.driver.ManualScheduler new",
    };
    private static final Map<String, Class<?>> INPUTS = Map.of("int", int.class, "long", long.class,
            "double", double.class, "String", String.class, "CharSequence", CharSequence.class, "bytes", byte[].class);

    private Standard() {}

    static boolean isValue(Class<?> type) {
        return VALUES.contains(type.getName());
    }

    static boolean isManual(Class<?> type) {
        return type == ManualClock.class || type == ManualScheduler.class;
    }

    static List<Operation> makers(JavaType wanted) throws ReflectiveOperationException {
        List<Operation> makers = new ArrayList<>();
        boolean isUnordered = wanted.raw == Comparator.class && !Comparable.class.isAssignableFrom(wanted.part(0).raw);
        for (String row : isUnordered ? new String[0] : MAKERS) {
            List<String> words = Arrays.asList(row.split(" "));
            if (Arrays.asList(words.get(0).split(",")).contains(wanted.raw.getSimpleName())) {
                makers.add(maker(Class.forName(words.get(1)), words.get(2), words.subList(3, words.size()), wanted));
            }
        }
        return makers;
    }

    private static Operation maker(Class<?> type, String name, List<String> input, JavaType wanted)
            throws ReflectiveOperationException {
        JavaType home = JavaType.of(type);
        if (input.contains("field")) {
            Field field = type.getField(name);
            return new Operation(Form.STATIC_FIELD, name, home, JavaType.of(field.getType())).of(field);
        }
        Class<?>[] taken = input.isEmpty() ? new Class<?>[0] : new Class<?>[] {INPUTS.get(input.get(0))};
        Executable declared = name.equals("new") ? type.getConstructor(taken) : type.getMethod(name, taken);
        JavaType result = declared instanceof Method ? JavaType.of(((Method) declared).getReturnType()) : home;
        Operation maker = new Operation(declared instanceof Method ? Form.STATIC : Form.NEW, name, home, result);
        if (type == Comparator.class) {
            maker.result = new JavaType(type, List.of(wanted.part(0)));
            maker.handle.put("witness", List.of(wanted.part(0).toString()));
        }
        for (Class<?> each : taken) {
            maker.taking("value", JavaType.of(each), "never");
        }
        if (input.size() > 1) {
            maker.narrowedSort = Map.of("among", input.subList(1, input.size()));
        }
        return maker.of(declared);
    }
}
