package sneakpath.driver;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes arguments of a script's data, exactly as the code that `literals.rs` writes would. */
final class Inputs {
    private static final JavaType BYTE = JavaType.of(byte.class);

    /** The results of the script so far. */
    final List<Held> earlier = new ArrayList<>();
    /** Whether the script has passed a null, or a value where no type was declared. */
    boolean hasNull;
    boolean hasUntyped;
    final Program program;
    private final Map<List<JavaType>, Boolean> fits = new HashMap<>();
    private final Map<JavaType, Lambda> lambdas = new HashMap<>();

    Inputs(Program program) {
        this.program = program;
    }

    /** A result, with the type of the variable that a test would put it in. */
    static final class Held {
        static final Held NOTHING = new Held(null, null, null);

        final Object value;
        final JavaType type;
        final Owner owner;
        /** Of an iterator or a view: the object that it came from. */
        Object source;
        /** Of an iterator: whether its source may have changed since. */
        boolean isStale;

        Held(Object value, JavaType type, Owner owner) {
            this.value = value;
            this.type = type;
            this.owner = owner;
        }
    }

    /** No test could make this call. */
    static final class Misfit extends Error {
        private static final long serialVersionUID = 1;

        Misfit(String why) {
            super(why, null, false, false);
        }
    }

    void clear() {
        earlier.clear();
        hasNull = false;
        hasUntyped = false;
    }

    Object convert(Object datum, JavaType type) throws ReflectiveOperationException {
        String kind = datum instanceof Map ? (String) ((Map<?, ?>) datum).keySet().iterator().next() : "";
        Object inner = datum instanceof Map ? ((Map<?, ?>) datum).get(kind) : datum;
        if (kind.equals("typed")) {
            return convert(((List<?>) inner).get(1), type);
        }
        Held held = kind.equals("earlier") ? earlier.get(((Long) inner).intValue()) : null;
        hasUntyped |= Sorts.holdsAnything(type.raw);
        if (type.raw == Optional.class && (held == null || held.type == null || held.type.raw != Optional.class)) {
            return datum == null ? Optional.empty() : Optional.of(convert(datum, type.part(0)));
        } else if (held != null) {
            return pass(held, type);
        }
        switch (kind) {
            case "":
                return datum instanceof List ? collection((List<?>) datum, type, false) : scalar(datum, type);
            case "real":
                return scalar(Double.valueOf(((String) inner).replace("inf", "Infinity")), type);
            case "set":
                return collection((List<?>) inner, type, true);
            case "bytes":
                return checked(Containers.collection(items((List<?>) inner, BYTE), byte[].class, false), type);
            case "map":
                return map((List<?>) inner, type);
            case "member":
                return member((String) ((List<?>) inner).get(1), type);
            case "callback":
                return StandIn.ofCallback(this, type, lambda(type), inner);
            default:
                throw misfit(type);
        }
    }

    private Object pass(Held held, JavaType type) throws ReflectiveOperationException {
        if (held.type == null || held.value == null && type.raw.isPrimitive()) {
            throw misfit(type);
        }
        boolean isRecorder = held.owner != null && held.owner.isRecorder;
        List<JavaType> pair = List.of(held.type, type);
        if (!fits.containsKey(pair)) {
            fits.put(pair, isRecorder ? Sorts.records(held.owner, type) : held.type.isAssignableTo(type));
        }
        if (!fits.get(pair)) {
            throw misfit(type);
        }
        hasNull |= held.value == null;
        return isRecorder ? StandIn.ofRecorder(this, type, lambda(type), held.value) : held.value;
    }

    private Lambda lambda(JavaType type) {
        if (!lambdas.containsKey(type)) {
            lambdas.put(type, Lambda.of(type));
        }
        if (lambdas.get(type) == null) {
            throw misfit(type);
        }
        return lambdas.get(type);
    }

    private Object scalar(Object datum, JavaType type) {
        Class<?> wanted = type.boxed;
        if (datum == null && !type.raw.isPrimitive()) {
            hasNull = true;
            return null;
        } else if (datum instanceof Number && wanted == Double.class) {
            return ((Number) datum).doubleValue();
        } else if (datum instanceof Number && wanted == Float.class) {
            return ((Number) datum).floatValue();
        } else if (datum instanceof String && wanted == Character.class && ((String) datum).length() == 1) {
            return ((String) datum).charAt(0);
        } else if (datum instanceof Long && wanted != Long.class) {
            long whole = (Long) datum;
            if (wanted == Byte.class && whole == (byte) whole) {
                return (byte) whole;
            } else if (wanted == Short.class && whole == (short) whole) {
                return (short) whole;
            } else if (whole == (int) whole) {
                return checked((int) whole, type);
            }
        }
        // Equal literals are one object in a test.
        return checked(datum instanceof String ? ((String) datum).intern() : datum, type);
    }

    private static Object checked(Object value, JavaType type) {
        if (!type.boxed.isInstance(value) || !type.arguments.isEmpty() && !JavaType.of(value.getClass()).isAssignableTo(type)) {
            throw misfit(type);
        }
        return value;
    }

    private Object collection(List<?> data, JavaType type, boolean isSet) throws ReflectiveOperationException {
        if (type.raw != Object.class && !Containers.isCollection(type.raw)) {
            throw misfit(type);
        }
        return Containers.collection(items(data, type.part(0)), program.current(type.raw), isSet);
    }

    private List<Object> items(List<?> data, JavaType type) throws ReflectiveOperationException {
        List<Object> items = new ArrayList<>(data.size());
        for (Object item : data) {
            items.add(convert(item, type));
        }
        return items;
    }

    private Object map(List<?> data, JavaType type) throws ReflectiveOperationException {
        if (type.raw != Object.class && !Sorts.isMap(type.raw)) {
            throw misfit(type);
        }
        Map<Object, Object> entries = new LinkedHashMap<>();
        for (Object entry : data) {
            entries.put(convert(((List<?>) entry).get(0), type.part(0)), convert(((List<?>) entry).get(1), type.part(1)));
        }
        return Containers.map(entries, type.raw);
    }

    private Object member(String name, JavaType type) throws ReflectiveOperationException {
        if (type.raw == Class.class && name.equals("class") && type.part(0).arguments.isEmpty()) {
            return program.current(type.part(0).raw);
        }
        for (Object constant : type.raw.isEnum() ? program.current(type.raw).getEnumConstants() : new Object[0]) {
            if (((Enum<?>) constant).name().equals(name)) {
                return constant;
            }
        }
        throw misfit(type);
    }

    private static Misfit misfit(JavaType type) {
        return new Misfit("it is no " + type.raw.getSimpleName());
    }
}
