package sneakpath.driver;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Parameter;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Turns a model's values into what parameters are declared to take. */
final class Arguments {
    private static final Set<Class<?>> WHOLE = Set.of(int.class, Integer.class, long.class, Long.class,
            short.class, Short.class, byte.class, Byte.class, BigInteger.class, Duration.class);
    private static final Set<Class<?>> REAL =
            Set.of(double.class, Double.class, float.class, Float.class, BigDecimal.class, Number.class);
    private static final Set<Class<?>> TEXT = Set.of(String.class, CharSequence.class, char.class, Character.class);

    private final Program program;
    private final Subject subject;
    private final Class<?> own;
    /** The constructor of the class under test that takes a collection, if there is one. */
    private Member fromCollection;

    Arguments(Program program, Subject subject, Class<?> own) {
        this.program = program;
        this.subject = subject;
        this.own = own;
        for (Member constructor : Members.constructors(own)) {
            if (fromCollection == null && constructor.parameters.size() == 1) {
                Class<?> type = constructor.parameters.get(0).getType();
                fromCollection = type != own && isCollection(type) ? constructor : null;
            }
        }
    }

    /** As the binding rules name it. */
    String kind(Type generic, Types types) {
        Class<?> type = types.raw(generic);
        if (type == Object.class || type == Comparable.class) {
            return "any";
        } else if (type == Optional.class) {
            return kind(types.element(generic), types);
        } else if (type == boolean.class || type == Boolean.class) {
            return "bool";
        } else if (WHOLE.contains(type)) {
            return "int";
        } else if (REAL.contains(type)) {
            return "real";
        } else if (TEXT.contains(type)) {
            return "text";
        } else if (type.isEnum()) {
            return "enum";
        } else if (isCollection(type) || (type == own && fromCollection != null)) {
            return "collection";
        }
        Field wrapped = wrapped(type);
        return wrapped == null ? "other" : kind(wrapped.getType(), types);
    }

    /** The first that takes the arguments, or null. */
    Member choose(List<Member> overloads, List<Json> given) throws ReflectiveOperationException {
        for (Member member : overloads) {
            int count = member.parameters.size();
            try {
                if (member.isVariadic() ? given.size() >= count - 1 : given.size() == count) {
                    convertAll(member, given, null);
                    return member;
                }
            } catch (HarnessError misfit) {
                // Another overload may take them.
            }
        }
        return null;
    }

    /** The shapes are the model's types of the arguments, or null. */
    Object[] convertAll(Member member, List<Json> given, Json shapes) throws ReflectiveOperationException {
        Object[] values = new Object[member.parameters.size()];
        for (int index = 0; index < values.length; index++) {
            Parameter parameter = member.parameters.get(index);
            Object value = index < given.size() ? given.get(index).value : null;
            if (parameter.isVarArgs() && !(value instanceof List && given.size() == values.length)) {
                List<Object> rest = new ArrayList<>();
                for (Json argument : given.subList(index, given.size())) {
                    rest.add(argument.value);
                }
                value = rest;
            }
            boolean comparesWithOwn = member.name.equals("equals") && parameter.getType() == Object.class
                    && value instanceof List && fromCollection != null;
            Type type = comparesWithOwn ? own : parameter.getParameterizedType();
            Json shape = shapes == null || index >= given.size() ? null : shapes.get(index);
            try {
                values[index] = convert(value, type, member.types, shape);
            } catch (ArithmeticException | ClassCastException misfit) {
                StringBuilder message = new StringBuilder("`" + member.signature() + "` cannot take ");
                Json.write(value, message);
                throw new HarnessError(message + " as " + member.types.written(type));
            }
        }
        return values;
    }

    /** Throws a ClassCastException or an ArithmeticException if the value does not fit. */
    private Object convert(Object value, Type generic, Types types, Json shape) throws ReflectiveOperationException {
        Class<?> type = types.raw(generic);
        if (type == Optional.class) {
            return Optional.of(convert(value, types.element(generic), types, shape));
        } else if (value instanceof List && (type == Object.class || isCollection(type))) {
            return collect((List<?>) value, generic, types, shape);
        } else if (value instanceof List && type == own && fromCollection != null) {
            Type taken = fromCollection.parameters.get(0).getParameterizedType();
            Object[] items = {convert(value, taken, fromCollection.types, shape)};
            return subject.call(fromCollection, null, items);
        } else if (WHOLE.contains(type)) {
            return whole(number(value, shape), type);
        } else if (REAL.contains(type)) {
            return real((Number) value, type);
        } else if (type == boolean.class) {
            return Boolean.class.cast(value);
        } else if ((type == char.class || type == Character.class) && ((String) value).length() == 1) {
            return ((String) value).charAt(0);
        } else if (type.isEnum()) {
            return constant((String) value, program.current(type));
        }
        Field wrapped = wrapped(type);
        if (wrapped != null) {
            Constructor<?> record = program.current(type).getDeclaredConstructor(program.current(wrapped.getType()));
            record.setAccessible(true);
            return record.newInstance(convert(value, wrapped.getGenericType(), types, shape));
        }
        boolean isInt = value instanceof Long && ((Long) value).intValue() == (Long) value;
        return type.cast(isInt ? (Object) ((Long) value).intValue() : value);
    }

    private Object collect(List<?> values, Type generic, Types types, Json shape) throws ReflectiveOperationException {
        Class<?> type = types.raw(generic);
        List<Object> items = new ArrayList<>();
        for (Object value : values) {
            items.add(convert(value, types.element(generic), types, shape));
        }
        if (type.isArray()) {
            Object array = Array.newInstance(program.current(type.getComponentType()), items.size());
            for (int index = 0; index < items.size(); index++) {
                Array.set(array, index, items.get(index));
            }
            return array;
        }
        boolean isSet = shape != null && shape.get("is_set").value.equals(true);
        if (type.isAssignableFrom(LinkedHashSet.class) && (isSet || !type.isInstance(items))) {
            return new LinkedHashSet<>(items);
        } else if (type.isInstance(items)) {
            return items;
        } else if (type.isAssignableFrom(TreeSet.class)) {
            return new TreeSet<>(items);
        }
        return type == ArrayDeque.class ? new ArrayDeque<>(items) : new LinkedList<>(items);
    }

    private static boolean isCollection(Class<?> type) {
        return type.isArray() || (Iterable.class.isAssignableFrom(type) && (type.isAssignableFrom(ArrayList.class)
                || type.isAssignableFrom(LinkedHashSet.class) || type.isAssignableFrom(TreeSet.class)
                || type.isAssignableFrom(LinkedList.class) || type == ArrayDeque.class));
    }

    /** The one component of a record such as Pin(int code), or null. */
    private static Field wrapped(Class<?> type) {
        List<Field> fields = Types.isRecord(type) ? Types.instanceFields(type) : List.of();
        return fields.size() == 1 && !Types.isRecord(fields.get(0).getType()) ? fields.get(0) : null;
    }

    /** A boolean counts as 0 or 1, and a member of the model's enum as its place there. */
    private static long number(Object value, Json shape) {
        if (value instanceof String && shape != null && !shape.get("enumeration").isNull()) {
            return ((List<?>) shape.get("enumeration").get(1).value).indexOf(value);
        }
        return value instanceof Boolean ? ((Boolean) value ? 1 : 0) : (Long) value;
    }

    private static Object whole(long number, Class<?> type) {
        if (type == int.class || type == Integer.class) {
            return Math.toIntExact(number);
        } else if (type == short.class || type == Short.class) {
            return BigInteger.valueOf(number).shortValueExact();
        } else if (type == byte.class || type == Byte.class) {
            return BigInteger.valueOf(number).byteValueExact();
        } else if (type == Duration.class) {
            return Duration.ofMillis(number);
        }
        return type == BigInteger.class ? BigInteger.valueOf(number) : (Object) number;
    }

    private static Object real(Number number, Class<?> type) {
        if (type == float.class || type == Float.class) {
            return number.floatValue();
        }
        return type == BigDecimal.class ? new BigDecimal(number.toString()) : (Object) number.doubleValue();
    }

    private static Object constant(String name, Class<?> type) {
        Object alike = null;
        for (Object constant : type.getEnumConstants()) {
            String own = ((Enum<?>) constant).name();
            if (own.equals(name)) {
                return constant;
            }
            alike = Types.letters(own).equals(Types.letters(name)) ? constant : alike;
        }
        if (alike == null) {
            throw new ClassCastException();
        }
        return alike;
    }
}
