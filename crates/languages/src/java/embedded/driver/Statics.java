package sneakpath.driver;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;

/** The static state of one class, in a form that compares across class loaders. */
final class Statics {
    /** Past this, looking costs about as much as loading the classes afresh. */
    private static final int MAX_VALUES = 2000;
    private static final Set<String> STATELESS = Set.of(
            "java.lang.Object", "java.lang.Class", "java.util.regex.Pattern", "java.util.Locale",
            "java.math.MathContext");

    final Class<?> type;
    final boolean hasInitialiser;
    private List<Field> fields;

    /** A class file holds the names that it uses as plain text. */
    Statics(Class<?> type, String classFile) {
        this.type = type;
        hasInitialiser = classFile.contains("<clinit>");
    }

    boolean canChange() {
        return !fields().isEmpty();
    }

    /** The fields' values, or null if one of them could be changed from within. */
    List<Object> plainValues() throws IllegalAccessException {
        List<Object> values = new ArrayList<>();
        for (Field field : fields()) {
            Object value = field.get(null);
            if (value != null && !field.getType().isPrimitive() && !(value instanceof String)) {
                return null;
            }
            values.add(value);
        }
        return values;
    }

    void set(List<Object> plainValues) throws IllegalAccessException {
        for (int index = 0; index < plainValues.size(); index++) {
            fields().get(index).set(null, plainValues.get(index));
        }
    }

    /** All that the fields reach, or null if some of it cannot be looked into. */
    List<Object> snapshot() throws IllegalAccessException {
        List<Object> values = new ArrayList<>();
        for (Field field : fields()) {
            values.add(field.get(null));
        }
        Map<Object, Integer> seen = new IdentityHashMap<>();
        for (int index = 0; index < values.size(); index++) {
            Object value = values.get(index);
            if (value == null || value instanceof Boolean || value instanceof Character) {
                continue;
            }
            if (isText(value)) {
                values.set(index, value.toString());
            } else if (seen.putIfAbsent(value, index) != null) {
                values.set(index, seen.get(value));
            } else if (addParts(value, values) && values.size() <= MAX_VALUES) {
                // A lambda's class has another name in each loader.
                String name = value.getClass().isSynthetic() ? "lambda" : value.getClass().getName();
                values.set(index, name + " to " + values.size());
            } else {
                return null;
            }
        }
        return values;
    }

    private List<Field> fields() {
        if (fields == null) {
            fields = new ArrayList<>();
            boolean isPlainEnum = type.isEnum() && Types.instanceFields(type).isEmpty();
            for (Field field : type.getDeclaredFields()) {
                Class<?> held = field.getType();
                boolean isConstant = Modifier.isFinal(field.getModifiers())
                        && (held.isPrimitive() || held == String.class || (isPlainEnum && held == type));
                if (Modifier.isStatic(field.getModifiers()) && !field.isSynthetic() && !isConstant) {
                    field.setAccessible(true);
                    fields.add(field);
                }
            }
        }
        return fields;
    }

    /** Whether its text says all about it. */
    private static boolean isText(Object value) {
        Class<?> type = value.getClass();
        return !Program.owns(type) && (value instanceof Number || value instanceof CharSequence
                || value instanceof Enum || value instanceof AtomicBoolean || type.getName().startsWith("java.time."));
    }

    private static boolean addParts(Object value, List<Object> values) throws IllegalAccessException {
        Class<?> type = value.getClass();
        if (type.isArray()) {
            for (int index = 0; index < Array.getLength(value) && index <= MAX_VALUES; index++) {
                values.add(Array.get(value, index));
            }
        } else if (Program.owns(type)) {
            for (; Program.owns(type); type = type.getSuperclass()) {
                for (Field field : Types.instanceFields(type)) {
                    values.add(field.get(value));
                }
            }
            if (value instanceof Enum) {
                values.add(((Enum<?>) value).name());
            }
            return type == Object.class || type == Enum.class || Types.isRecord(value.getClass());
        } else if (value instanceof Collection) {
            values.addAll((Collection<?>) value);
        } else if (value instanceof Map) {
            values.addAll(((Map<?, ?>) value).keySet());
            values.addAll(((Map<?, ?>) value).values());
        } else {
            return STATELESS.contains(type.getName()) || type.getName().endsWith("Logger") || value instanceof Charset
                    || (value instanceof Comparator && type.getName().startsWith("java.util."));
        }
        return true;
    }
}
