package sneakpath.driver;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.BaseStream;

/** Turns what the program returns into outputs and values. */
final class Results {
    private static final int MAX_ITEMS = 1_000_000;

    /** Where a value stands, which decides whether an object may go by its text. */
    private enum Place {
        /** Everything is a text there. */
        OUTPUT,
        /** The model says text, and a Path or a UUID will do. */
        TEXT,
        OTHER
    }

    private Results() {}

    /** Adds the outputs that a result stands for. */
    static void addTexts(Object result, List<String> texts) throws IllegalAccessException {
        Object value = unwrap(result);
        List<Object> items = items(value);
        if (items != null) {
            int start = texts.size();
            for (Object item : items) {
                addTexts(item, texts);
            }
            if (value instanceof Set) {
                Collections.sort(texts.subList(start, texts.size()));
            }
        } else if (value != null) {
            String text = text(value);
            if (!text.isEmpty()) {
                texts.add(text);
            }
        }
    }

    /** A result or an observed value, as JSON can carry it. */
    static Object value(Object result, Json shape) throws IllegalAccessException {
        return plain(result, "text".equals(shape.get("element").text()) ? Place.TEXT : Place.OTHER);
    }

    /** What fits no type of a model, in words for a message. */
    static Object foreign(String description) {
        return Map.of("foreign", description);
    }

    private static Object plain(Object result, Place place) throws IllegalAccessException {
        Object value = unwrap(result);
        if (value instanceof Integer || value instanceof Boolean || value instanceof Long) {
            return value;
        } else if (value instanceof Number) {
            return number((Number) value);
        } else if (value instanceof Duration) {
            return ((Duration) value).toMillis();
        }
        List<Object> items = items(value);
        if (items != null) {
            for (int index = 0; index < items.size(); index++) {
                items.set(index, plain(items.get(index), place));
            }
            if (value instanceof Set) {
                items.sort(new Ascending());
            }
            return items;
        }
        if (value != null && Types.isRecord(value.getClass()) && Types.instanceFields(value.getClass()).size() == 1) {
            return plain(Types.instanceFields(value.getClass()).get(0).get(value), place);
        }
        String text = value == null ? "null" : text(value);
        boolean isText = value instanceof CharSequence || value instanceof Character || value instanceof Enum;
        if (isText || place == Place.OUTPUT || place == Place.TEXT && value != null && !(value instanceof Map)) {
            return text;
        }
        return foreign(value == null ? text : text + " (an object of the class " + Types.name(value.getClass()) + ")");
    }

    private static Object number(Number number) {
        if (!Double.isFinite(number.doubleValue())) {
            return number.toString();
        }
        // By way of its text, 0.1f stays 0.1.
        double real = number instanceof Float ? Double.parseDouble(number.toString()) : number.doubleValue();
        boolean isWhole = !(number instanceof Double || number instanceof Float) && real == number.longValue();
        return isWhole ? (Object) number.longValue() : (Object) real;
    }

    private static Object unwrap(Object value) {
        if (value instanceof Optional) {
            return unwrap(((Optional<?>) value).orElse(null));
        } else if (value instanceof OptionalInt) {
            return ((OptionalInt) value).isPresent() ? ((OptionalInt) value).getAsInt() : null;
        } else if (value instanceof OptionalLong) {
            return ((OptionalLong) value).isPresent() ? ((OptionalLong) value).getAsLong() : null;
        } else if (value instanceof OptionalDouble) {
            return ((OptionalDouble) value).isPresent() ? ((OptionalDouble) value).getAsDouble() : null;
        } else if (value instanceof AtomicReference) {
            return unwrap(((AtomicReference<?>) value).get());
        }
        return value instanceof AtomicBoolean ? (Object) ((AtomicBoolean) value).get() : value;
    }

    /** Null if the value is no sequence. */
    private static List<Object> items(Object value) {
        Iterator<?> iterator;
        if (value == null || value instanceof String) {
            return null;
        } else if (value.getClass().isArray()) {
            List<Object> items = new ArrayList<>();
            for (int index = 0; index < Array.getLength(value); index++) {
                items.add(Array.get(value, index));
            }
            return items;
        } else if (value instanceof Iterable && !(value instanceof java.nio.file.Path)) {
            iterator = ((Iterable<?>) value).iterator();
        } else if (value instanceof BaseStream) {
            iterator = ((BaseStream<?, ?>) value).iterator();
        } else if (value instanceof Iterator) {
            iterator = (Iterator<?>) value;
        } else {
            return null;
        }
        List<Object> items = new ArrayList<>();
        while (iterator.hasNext()) {
            if (items.size() == MAX_ITEMS) {
                throw new IllegalStateException("the result has over " + MAX_ITEMS + " items");
            }
            items.add(iterator.next());
        }
        return items;
    }

    private static String text(Object value) throws IllegalAccessException {
        if (value instanceof String) {
            return (String) value;
        } else if (value instanceof Enum) {
            return ((Enum<?>) value).name();
        }
        String name = Types.name(value.getClass());
        if (Types.isRecord(value.getClass())) {
            StringJoiner output = new StringJoiner(",", name + "(", ")").setEmptyValue(name);
            for (Field field : Types.instanceFields(value.getClass())) {
                output.add(plain(field.get(value), Place.OUTPUT).toString().replace(", ", ","));
            }
            return output.toString();
        }
        // An address would make one failure look different on each run.
        String text = String.valueOf(value.toString());
        return text.startsWith(value.getClass().getName() + "@") ? "<" + name + " object>" : text;
    }

    private static final class Ascending implements Comparator<Object> {
        @Override
        public int compare(Object left, Object right) {
            if (left instanceof Number && right instanceof Number) {
                return Double.compare(((Number) left).doubleValue(), ((Number) right).doubleValue());
            }
            int order = Boolean.compare(right instanceof Number, left instanceof Number);
            return order != 0 ? order : left.toString().compareTo(right.toString());
        }
    }
}
