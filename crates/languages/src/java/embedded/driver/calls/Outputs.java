package sneakpath.driver;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.BaseStream;

/** Writes values as the protocol's data. The words on their types are those that `literals.rs` reads. */
final class Outputs {
    private static final int MAX_LEVELS = 4;
    private static final int MAX_PARTS = 60;
    private static final int MAX_LETTERS = 400;
    private static final int MAX_DIGEST_LEVELS = 50;
    private static final int MAX_DIGEST_PARTS = 20_000;
    private static final int LETTERS_IN_PART = 200;
    private static final MathContext DIGESTED_DIGITS = new MathContext(7);
    private static final double NEGLIGIBLE = 1e-11;
    private static final ClassValue<List<Field>> FIELDS = new ClassValue<>() {
        @Override
        protected List<Field> computeValue(Class<?> type) {
            List<Field> fields = new ArrayList<>();
            for (Class<?> each = type; each != null && !each.getModule().isNamed(); each = each.getSuperclass()) {
                fields.addAll(Standard.isManual(each) ? List.of() : Types.instanceFields(each));
            }
            return fields;
        }
    };

    private final Offers offers;
    /** Null unless it inspects, which leaves out what is too much, and never fails. */
    private Map<Object, Object> inspected;
    private int partsLeft;
    private boolean isDigesting;

    Outputs(Offers offers) {
        this.offers = offers;
    }

    /** Gives false, and writes nothing, if the value is no plain data that a test can compare. */
    boolean plain(Object value, StringBuilder out) {
        int start = out.length();
        inspected = null;
        partsLeft = isDigesting ? MAX_DIGEST_PARTS : MAX_PARTS;
        try {
            if (write(value, 0, true, out)) {
                return true;
            }
        } catch (RuntimeException unreadable) {
            // As a view is whose collection has changed.
        }
        out.setLength(start);
        return false;
    }

    /** A hash of what `plain` would write with far wider limits, or null. A stream can be read only once. */
    String digest(Object value) {
        if (value instanceof BaseStream || !value.getClass().isArray() && !value.getClass().getModule().isNamed()) {
            return null;
        }
        StringBuilder whole = new StringBuilder();
        isDigesting = true;
        try {
            return plain(value, whole) ? UUID.nameUUIDFromBytes(whole.toString().getBytes(StandardCharsets.UTF_8)).toString() : null;
        } finally {
            isDigesting = false;
        }
    }

    void inspect(Object value, StringBuilder out) {
        int start = out.length();
        inspected = new IdentityHashMap<>();
        partsLeft = 3 * MAX_PARTS;
        try {
            write(value, 0, true, out);
        } catch (RuntimeException unreadable) {
            out.setLength(start);
            out.append("null");
        }
    }

    static void object(String name, String text, String digest, int sameAs, StringBuilder out) {
        Json.quote(name, out.append("{\"object\":{\"class\":"));
        if (text != null) {
            Json.quote(text, out.append(",\"text\":"));
        }
        if (digest != null) {
            Json.quote(digest, out.append(",\"digest\":"));
        }
        if (sameAs >= 0) {
            out.append(",\"same_as\":").append(sameAs);
        }
        out.append("}}");
    }

    /** An array's `equals` is that of any object, so it `mayBeArray` only by itself, or within arrays. */
    private boolean write(Object value, int level, boolean mayBeArray, StringBuilder out) {
        boolean isInspecting = inspected != null;
        int levels = isDigesting ? MAX_DIGEST_LEVELS : MAX_LEVELS + (isInspecting ? 2 : 0);
        int start = out.length();
        partsLeft--;
        if (value == null || value instanceof Integer || value instanceof Boolean) {
            out.append(value);
            return true;
        } else if (partsLeft >= 0 && (scalar(value, out)
                || level < levels && compound(value, level, mayBeArray || isInspecting, out))) {
            return true;
        }
        out.setLength(start);
        out.append("null");
        return isInspecting;
    }

    private boolean scalar(Object value, StringBuilder out) {
        if (value instanceof String && isDigesting) {
            partsLeft -= ((String) value).length() / LETTERS_IN_PART;
            if (partsLeft >= 0) {
                Json.quote((String) value, out);
            }
            return partsLeft >= 0;
        } else if (value instanceof String) {
            return text((String) value, out);
        } else if (value instanceof Double) {
            real(value.toString(), out);
            return true;
        } else if (value instanceof Long || value instanceof Short || value instanceof Byte) {
            open(value instanceof Long ? "long" : value instanceof Short ? "short" : "byte", out).append(value);
        } else if (value instanceof Float) {
            real(value.toString(), open("float", out));
        } else if (value instanceof Character) {
            return text(value.toString(), open("char", out)) && close(out);
        } else if (value instanceof Enum) {
            JavaType type = JavaType.of(((Enum<?>) value).getDeclaringClass());
            if (inspected == null && !offers.isVisible(type)) {
                return false;
            }
            open(inspected == null ? type.toString() : "", out).append("{\"member\":");
            Json.write(List.of(type.raw.getSimpleName(), ((Enum<?>) value).name()), out);
            out.append('}');
        } else if (Standard.isValue(value.getClass()) && value.toString().length() <= MAX_LETTERS) {
            if (inspected != null) {
                return text(value.toString(), out);
            }
            object(value.getClass().getSimpleName(), value.toString(), null, -1, open(JavaType.of(value.getClass()).toString(), out));
        } else {
            return false;
        }
        return close(out);
    }

    private boolean compound(Object value, int level, boolean mayBeArray, StringBuilder out) {
        Class<?> type = value.getClass();
        if (inspected != null && !type.isArray() && (!type.getModule().isNamed() || value instanceof BaseStream)) {
            return fields(value, level, out);
        } else if (value instanceof byte[] && mayBeArray && ((byte[]) value).length <= MAX_LETTERS) {
            out.append("{\"bytes\":[");
            for (int place = 0; place < ((byte[]) value).length; place++) {
                out.append(place == 0 ? "" : ",").append(((byte[]) value)[place] & 0xFF);
            }
            return close(out);
        } else if (type.isArray()) {
            List<Object> items = new ArrayList<>();
            for (int place = 0; place < Array.getLength(value) && place <= (isDigesting ? partsLeft : MAX_PARTS); place++) {
                items.add(Array.get(value, place));
            }
            JavaType own = JavaType.of(type);
            open(inspected != null ? "" : (offers.isVisible(own) ? own : JavaType.of(Object[].class)).toString(), out);
            return mayBeArray && items(items.iterator(), level, true, out) && close(out);
        } else if (value instanceof List) {
            return items(((List<?>) value).iterator(), level, false, out);
        } else if (value instanceof Set || value instanceof Map) {
            return sorted(value, level, out);
        } else if (value instanceof Collection && (level == 0 || inspected != null)) {
            return items(((Collection<?>) value).iterator(), level, false, open("items", out)) && close(out);
        } else if (value instanceof BaseStream && level == 0) {
            return items(((BaseStream<?, ?>) value).iterator(), level, false, open("stream", out)) && close(out);
        } else if (value instanceof Optional || value instanceof OptionalInt || value instanceof OptionalLong
                || value instanceof OptionalDouble) {
            return write(content(value), level + 1, false, open(type.getSimpleName(), out)) && close(out);
        } else if (inspected != null && value instanceof AtomicReference) {
            return write(((AtomicReference<?>) value).get(), level + 1, true, out);
        }
        boolean showsItself = value instanceof Number || value instanceof CharSequence || value instanceof AtomicBoolean;
        return inspected != null && showsItself && text(value.toString(), out);
    }

    private static Object content(Object optional) {
        if (optional instanceof OptionalInt) {
            return ((OptionalInt) optional).isPresent() ? (Object) ((OptionalInt) optional).getAsInt() : null;
        } else if (optional instanceof OptionalLong) {
            return ((OptionalLong) optional).isPresent() ? (Object) ((OptionalLong) optional).getAsLong() : null;
        } else if (optional instanceof OptionalDouble) {
            return ((OptionalDouble) optional).isPresent() ? (Object) ((OptionalDouble) optional).getAsDouble() : null;
        }
        return ((Optional<?>) optional).orElse(null);
    }

    private boolean items(Iterator<?> items, int level, boolean areOfArray, StringBuilder out) {
        out.append('[');
        for (String separator = ""; partsLeft >= 0 && items.hasNext(); separator = ",") {
            if (!write(items.next(), level + 1, areOfArray, out.append(separator))) {
                return false;
            }
        }
        out.append(']');
        return partsLeft >= 0 || inspected != null;
    }

    private boolean sorted(Object value, int level, StringBuilder out) {
        boolean isMap = value instanceof Map;
        List<String> parts = new ArrayList<>();
        for (Iterator<?> each = (isMap ? ((Map<?, ?>) value).entrySet() : (Set<?>) value).iterator();
                partsLeft >= 0 && each.hasNext(); ) {
            Object item = each.next();
            StringBuilder part = new StringBuilder();
            boolean isPlain = !isMap ? write(item, level + 1, false, part)
                    : write(((Map.Entry<?, ?>) item).getKey(), level + 1, false, part.append('['))
                            && write(((Map.Entry<?, ?>) item).getValue(), level + 1, false, part.append(','));
            if (!isPlain) {
                return false;
            }
            parts.add(part.append(isMap ? "]" : "").toString());
        }
        // The order of a linked map is a part of an object's state, though not of the map's value.
        if (inspected == null || !value.getClass().getName().startsWith("java.util.Linked")) {
            Collections.sort(parts);
        }
        out.append(isMap ? "{\"map\":[" : "{\"set\":[").append(String.join(",", parts));
        return close(out) && (partsLeft >= 0 || inspected != null);
    }

    private boolean fields(Object value, int level, StringBuilder out) {
        if (inspected.put(value, value) != null) {
            return false;
        }
        String separator = "";
        out.append("{\"record\":[");
        for (Field field : FIELDS.get(value.getClass())) {
            if (!field.isSynthetic() && !(Modifier.isTransient(field.getModifiers()) && field.getName().equals("modCount"))) {
                Json.quote(field.getName(), out.append(separator).append('['));
                try {
                    write(field.get(value), level + 1, true, out.append(','));
                } catch (IllegalAccessException closed) {
                    return false;
                }
                out.append(']');
                separator = ",";
            }
        }
        return close(out);
    }

    /** JSON cannot carry half of a surrogate pair. */
    static boolean text(String text, StringBuilder out) {
        for (int at = 0; at < text.length(); at += Character.charCount(text.codePointAt(at))) {
            if (at >= MAX_LETTERS || Character.getType(text.codePointAt(at)) == Character.SURROGATE) {
                return false;
            }
        }
        Json.quote(text, out);
        return true;
    }

    private void real(String written, StringBuilder out) {
        boolean isFinite = Character.isDigit(written.charAt(written.length() - 1));
        if (isFinite && isDigesting) {
            // Hashes have no tolerance.
            BigDecimal exact = new BigDecimal(written);
            out.append(Math.abs(exact.doubleValue()) < NEGLIGIBLE ? 0 : exact.round(DIGESTED_DIGITS).doubleValue());
        } else {
            out.append(isFinite ? written : "{\"real\":\"" + written + "\"}");
        }
    }

    private static StringBuilder open(String word, StringBuilder out) {
        Json.quote(word, out.append("{\"typed\":["));
        return out.append(',');
    }

    private static boolean close(StringBuilder out) {
        out.append("]}");
        return true;
    }
}
