package sneakpath.driver;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.BaseStream;

/** Which values a type has, in the catalogue's terms. */
final class Sorts {
    /** For an input that takes any object. */
    static final List<Object> HINTS = List.of("text", range(Integer.MIN_VALUE, Integer.MAX_VALUE),
            Map.of("one_of", List.of("bool", "real", "null")),
            Map.of("one_of", List.of(Map.of("list", "text"), Map.of("map", List.of("text", "text")), "null")));
    private static final Map<Class<?>, Object> SCALARS = new HashMap<>(Map.of(
            Boolean.class, "bool", Character.class, "letter", String.class, "text", CharSequence.class, "text",
            Double.class, "real", Float.class, "real", Void.class, "void", byte[].class, "bytes"));

    static {
        SCALARS.put(Byte.class, range(Byte.MIN_VALUE, Byte.MAX_VALUE));
        SCALARS.put(Short.class, range(Short.MIN_VALUE, Short.MAX_VALUE));
        SCALARS.put(Integer.class, range(Integer.MIN_VALUE, Integer.MAX_VALUE));
        SCALARS.put(Long.class, range(Long.MIN_VALUE, Long.MAX_VALUE));
        SCALARS.put(Number.class, Map.of("one_of", List.of(SCALARS.get(Integer.class), "real")));
    }

    private final Collection<Owner> owners;

    Sorts(Collection<Owner> owners) {
        this.owners = owners;
    }

    private static Object range(long least, long greatest) {
        return Map.of("int", List.of(least, greatest));
    }

    /** Whether a result of this type is given as plain data. */
    static boolean isPlain(JavaType type) {
        Class<?> raw = type.boxed;
        if (SCALARS.containsKey(raw) || raw.isEnum() || holdsAnything(raw) || raw == OptionalInt.class
                || raw == OptionalLong.class || raw == OptionalDouble.class) {
            return true;
        }
        boolean holds = raw.isArray() || type.isOfJdk() && (Collection.class.isAssignableFrom(raw)
                || Map.class.isAssignableFrom(raw) || raw == Optional.class || BaseStream.class.isAssignableFrom(raw));
        for (JavaType argument : type.arguments) {
            holds &= isPlain(argument.read());
        }
        return holds;
    }

    static boolean holdsAnything(Class<?> type) {
        return type == Object.class || type == Serializable.class || type == Comparable.class;
    }

    static boolean isMap(Class<?> type) {
        return Map.class.isAssignableFrom(type) && (type.isAssignableFrom(LinkedHashMap.class)
                || type.isAssignableFrom(TreeMap.class) || type.isAssignableFrom(ConcurrentHashMap.class));
    }

    Object ofInput(Operation operation, int place) {
        if (operation.narrowedSort != null) {
            return operation.narrowedSort;
        }
        JavaType type = operation.inputs.get(place);
        List<Object> sorts = of(type, true);
        if (type.raw == Object.class && operation.name.equals("equals") && operation.receiver != null) {
            sorts = new ArrayList<>(List.of(Map.of("object", List.of(operation.receiver.name)), "text"));
        } else if (type.raw == Object.class && operation.receiver != null && !operation.home.arguments.isEmpty()) {
            // As in `contains(Object)`, which is meant for what the object holds.
            sorts = of(operation.home.part(operation.name.endsWith("Value") ? operation.home.arguments.size() - 1 : 0), false);
        } else if (type.raw == Collection.class && type.part(0).raw == Object.class && operation.receiver != null) {
            sorts = of(new JavaType(Collection.class, List.of(operation.home.part(0))), true);
        }
        boolean isReceiver = operation.form == Operation.Form.OF_CONSTANT && place == 0;
        if (sorts.isEmpty() || !type.raw.isPrimitive() && !operation.isHelper && !isReceiver && !sorts.contains("any")) {
            sorts.add("null");
        }
        return oneOf(sorts);
    }

    Object ofResult(Operation operation) {
        List<String> names = new ArrayList<>();
        for (Owner owner : operation.refinements) {
            names.add(owner.name);
        }
        if (operation.resultOwner != null) {
            names.add(0, operation.resultOwner.name);
            return Map.of("object", names);
        }
        List<Object> sorts = of(operation.result, false);
        return sorts.isEmpty() ? "any" : oneOf(sorts);
    }

    private static Object oneOf(List<Object> sorts) {
        return sorts.size() == 1 ? sorts.get(0) : sorts.isEmpty() ? "null" : Map.of("one_of", sorts);
    }

    private List<Object> of(JavaType type, boolean isWhole) {
        List<Object> sorts = new ArrayList<>();
        Class<?> raw = type.boxed;
        Lambda lambda = isWhole ? Lambda.of(type) : null;
        if (raw == Object.class || raw == Serializable.class) {
            return new ArrayList<>(List.of("any"));
        } else if (SCALARS.containsKey(raw)) {
            sorts.add(SCALARS.get(raw));
        } else if (raw == Comparable.class) {
            sorts.add(type.part(0).raw == Integer.class ? SCALARS.get(Integer.class) : "text");
        } else if (raw.isEnum()) {
            List<Object> members = new ArrayList<>();
            for (Object constant : raw.getEnumConstants()) {
                members.add(Map.of("member", List.of(raw.getSimpleName(), ((Enum<?>) constant).name())));
            }
            sorts.addAll(members.isEmpty() ? List.of() : List.of(Map.of("among", members)));
        } else if (raw == Class.class && type.part(0).arguments.isEmpty()) {
            Object literal = Map.of("member", List.of(type.part(0).raw.getSimpleName(), "class"));
            sorts.add(Map.of("among", List.of(literal)));
        } else if (Containers.isCollection(raw)) {
            sorts.add(Map.of(Set.class.isAssignableFrom(raw) ? "set" : "list", oneOf(of(type.part(0), false))));
        } else if (isMap(raw)) {
            sorts.add(Map.of("map", List.of(oneOf(of(type.part(0), false)), oneOf(of(type.part(1), false)))));
        } else if (raw == Optional.class) {
            sorts.addAll(of(type.part(0), false));
            sorts.addAll(isWhole ? List.of() : List.of("null"));
        } else if (lambda != null) {
            sorts.add(Map.of("callback", oneOf(of(lambda.result, false))));
        }
        List<String> names = new ArrayList<>();
        for (Owner owner : owners) {
            if (owner.isMade && (owner.isRecorder ? isWhole && records(owner, type) : owner.type.isAssignableTo(type))) {
                names.add(owner.name);
            }
        }
        sorts.addAll(names.isEmpty() ? List.of() : List.of(Map.of("object", names)));
        return sorts;
    }

    static boolean records(Owner recorder, JavaType type) {
        Lambda lambda = Lambda.of(type);
        return lambda != null && lambda.isListener() && lambda.inputs.get(0).isAssignableTo(recorder.type.part(0));
    }
}
