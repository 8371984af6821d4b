package sneakpath.driver;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A method of an interface that a test implements. */
final class Lambda {
    /** More would make a test too long to read. */
    private static final int MAX_STUBBED = 8;
    private static final Set<String> FUNCTIONAL =
            Set.of("java.lang.Runnable", "java.util.Comparator", "java.util.concurrent.Callable");

    final Method method;
    final List<JavaType> inputs = new ArrayList<>();
    final JavaType result;

    private Lambda(Method method, Map<Type, JavaType> bound) {
        this.method = method;
        for (Type input : method.getGenericParameterTypes()) {
            inputs.add(JavaType.of(input, bound).exact());
        }
        result = JavaType.of(method.getGenericReturnType(), bound).exact();
    }

    /** Null unless a lambda can have this type. */
    static Lambda of(JavaType type) {
        List<Lambda> all = allOf(type);
        return all.size() == 1 ? all.get(0) : null;
    }

    /** The abstract methods. None unless a test can implement the type. */
    static List<Lambda> allOf(JavaType type) {
        Class<?> raw = type.raw;
        boolean isMeantSo = !type.isOfJdk() || raw.getPackageName().equals("java.util.function")
                || FUNCTIONAL.contains(raw.getName());
        if (!raw.isInterface() || raw.isAnnotation() || !isMeantSo || isSealed(raw)) {
            return List.of();
        }
        Map<String, Lambda> found = new TreeMap<>();
        for (Method method : raw.getMethods()) {
            if (Modifier.isAbstract(method.getModifiers()) && !isOfObject(method)) {
                if (method.getTypeParameters().length > 0) {
                    return List.of();
                }
                Lambda lambda = new Lambda(method, type.bindings());
                found.putIfAbsent(method.getName() + lambda.inputs, lambda);
            }
        }
        return found.size() > MAX_STUBBED ? List.of() : new ArrayList<>(found.values());
    }

    static boolean isOfObject(Method method) {
        String name = method.getName();
        return method.getParameterCount() == 0 ? name.equals("toString") || name.equals("hashCode")
                : name.equals("equals") && method.getParameterCount() == 1
                        && method.getParameterTypes()[0] == Object.class;
    }

    /** Sealed classes are newer than Java 11. */
    private static boolean isSealed(Class<?> type) {
        try {
            return Runtime.version().feature() >= 17 && (Boolean) Class.class.getMethod("isSealed").invoke(type);
        } catch (ReflectiveOperationException absent) {
            return false;
        }
    }

    boolean isVoid() {
        return result.raw == void.class;
    }

    /** Whether a list's `add` can stand for it. */
    boolean isListener() {
        return isVoid() && inputs.size() == 1;
    }

    Map<String, Object> describe() {
        List<String> written = new ArrayList<>();
        for (JavaType input : inputs) {
            written.add(input.toString());
        }
        return Map.of("name", method.getName(), "inputs", written, "result", result.toString());
    }
}
