package sneakpath.driver;

import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.time.DayOfWeek;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** A type with no variables, as a test would write it. It tells what `javac` will accept. */
final class JavaType {
    static final JavaType OBJECT = of(Object.class);
    private static final String EXACT = "";
    private static final String EXTENDS = "? extends ";
    private static final String SUPER = "? super ";

    final Class<?> raw;
    /** Those in angle brackets, or an array's element. */
    final List<JavaType> arguments;
    /** The raw class, or the box of a primitive. */
    final Class<?> boxed;
    private final String wildcard;

    JavaType(Class<?> raw, List<JavaType> arguments) {
        this(raw, arguments, EXACT);
    }

    private JavaType(Class<?> raw, List<JavaType> arguments, String wildcard) {
        this.raw = raw;
        this.arguments = arguments;
        this.wildcard = wildcard;
        boxed = raw.isPrimitive() ? MethodType.methodType(raw).wrap().returnType() : raw;
    }

    static JavaType of(Class<?> raw) {
        return new JavaType(raw, raw.isArray() ? List.of(of(raw.getComponentType())) : List.of());
    }

    /** A variable that is not bound stands for its erasure. */
    static JavaType of(Type type, Map<Type, JavaType> bound) {
        if (type instanceof GenericArrayType) {
            JavaType element = of(((GenericArrayType) type).getGenericComponentType(), bound).read();
            return new JavaType(Array.newInstance(element.raw, 0).getClass(), List.of(element));
        } else if (type instanceof WildcardType) {
            Type[] lower = ((WildcardType) type).getLowerBounds();
            String kind = lower.length > 0 ? SUPER : EXTENDS;
            JavaType limit = of(lower.length > 0 ? lower[0] : ((WildcardType) type).getUpperBounds()[0], bound);
            limit = limit.isWildcard() && !limit.wildcard.equals(kind) ? null : limit;
            return limit == null ? new JavaType(Object.class, List.of(), EXTENDS)
                    : new JavaType(limit.raw, limit.arguments, kind);
        } else if (bound.containsKey(type)) {
            return bound.get(type);
        }
        Class<?> raw = new Types().raw(type);
        if (!(type instanceof ParameterizedType) || isInGenericObject(raw)) {
            return of(raw);
        }
        List<JavaType> arguments = new ArrayList<>();
        for (Type argument : ((ParameterizedType) type).getActualTypeArguments()) {
            arguments.add(of(argument, bound));
        }
        return new JavaType(raw, arguments);
    }

    /** With the plainest type arguments, or null if there are none within its bounds. */
    static JavaType instanceOf(Class<?> type) {
        List<JavaType> arguments = choose(type.getTypeParameters(), new HashMap<>());
        return arguments == null ? null : new JavaType(type, arguments);
    }

    /** Binds each variable to the plainest type within its bounds. Gives those, or null if one has none. */
    static List<JavaType> choose(TypeVariable<?>[] variables, Map<Type, JavaType> bound) {
        List<JavaType> chosen = new ArrayList<>();
        for (TypeVariable<?> variable : variables) {
            JavaType limit = of(variable.getBounds()[0], bound).read();
            JavaType plain = limit.raw == Enum.class ? of(DayOfWeek.class) : of(Integer.class);
            if (!binds(variable, of(String.class), bound) && !binds(variable, plain, bound)
                    && !binds(variable, limit, bound)) {
                return null;
            }
            chosen.add(bound.get(variable));
        }
        return chosen;
    }

    private static boolean binds(TypeVariable<?> variable, JavaType type, Map<Type, JavaType> bound) {
        bound.put(variable, type);
        for (Type limit : variable.getBounds()) {
            if (!type.isAssignableTo(of(limit, bound))) {
                return false;
            }
        }
        return true;
    }

    private static boolean isInGenericObject(Class<?> type) {
        Class<?> outer = Modifier.isStatic(type.getModifiers()) ? null : type.getDeclaringClass();
        return outer != null && (outer.getTypeParameters().length > 0 || isInGenericObject(outer));
    }

    boolean isWildcard() {
        return !wildcard.isEmpty();
    }

    /** The members of such a type lose their generics. */
    boolean isErased() {
        return arguments.isEmpty() && (raw.getTypeParameters().length > 0 || isInGenericObject(raw));
    }

    boolean isOfJdk() {
        return raw.isPrimitive() || raw.getModule().isNamed();
    }

    /** What a test gets from a place of this type. */
    JavaType read() {
        return wildcard.equals(SUPER) ? OBJECT : exact();
    }

    JavaType exact() {
        return isWildcard() ? new JavaType(raw, arguments) : this;
    }

    /** An argument with no wildcard, or Object if it has none. */
    JavaType part(int place) {
        return place < arguments.size() ? arguments.get(place).exact() : OBJECT;
    }

    /** What the variables of its class, and of all that it extends, stand for. */
    Map<Type, JavaType> bindings() {
        Map<Type, JavaType> bound = new HashMap<>();
        bind(bound);
        return bound;
    }

    private void bind(Map<Type, JavaType> bound) {
        if (isErased() || raw.isArray()) {
            return;
        }
        for (int place = 0; place < arguments.size(); place++) {
            bound.putIfAbsent(raw.getTypeParameters()[place], arguments.get(place));
        }
        if (raw.getGenericSuperclass() != null) {
            of(raw.getGenericSuperclass(), bound).bind(bound);
        }
        for (Type implemented : raw.getGenericInterfaces()) {
            of(implemented, bound).bind(bound);
        }
    }

    /** With boxing, and with no unchecked conversion. */
    boolean isAssignableTo(JavaType target) {
        if (raw.isArray() && target.raw.isArray()) {
            return target.raw.isAssignableFrom(raw) && part(0).isAssignableTo(target.part(0));
        } else if (!target.boxed.isAssignableFrom(boxed)) {
            return false;
        }
        Map<Type, JavaType> bound = target.arguments.isEmpty() ? Map.of() : new JavaType(boxed, arguments).bindings();
        for (int place = 0; place < target.arguments.size(); place++) {
            JavaType own = bound.get(target.raw.getTypeParameters()[place]);
            if (own == null || !target.arguments.get(place).contains(own)) {
                return false;
            }
        }
        return true;
    }

    private boolean contains(JavaType other) {
        if (wildcard.equals(SUPER)) {
            return !other.wildcard.equals(EXTENDS) && exact().isAssignableTo(other.exact());
        }
        return isWildcard() ? other.read().isAssignableTo(exact()) : toString().equals(other.toString());
    }

    /** Whether the class, and each around it, is public. */
    static boolean isPublic(Class<?> type) {
        return Modifier.isPublic(type.getModifiers())
                && (type.getEnclosingClass() == null || isPublic(type.getEnclosingClass()));
    }

    /** A slash ends the package, and a tilde marks a class that only its package sees: `~a.b/Outer.Inner<?>[]`. */
    @Override
    public String toString() {
        if (raw.isArray()) {
            return wildcard + part(0) + "[]";
        } else if (raw.isPrimitive()) {
            return raw.getName();
        } else if (wildcard.equals(EXTENDS) && raw == Object.class) {
            return "?";
        }
        String home = raw.getPackageName();
        String full = raw.getCanonicalName() == null ? raw.getName() : raw.getCanonicalName();
        String name = wildcard + (isPublic(raw) ? "" : "~") + home + "/"
                + full.substring(home.isEmpty() ? 0 : home.length() + 1);
        StringJoiner written = new StringJoiner(", ", name + "<", ">").setEmptyValue(name);
        for (JavaType argument : arguments) {
            written.add(argument.toString());
        }
        return written.toString();
    }
}
