package sneakpath.driver;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Lists what a class offers. */
final class Members {
    private Members() {}

    static List<Member> constructors(Class<?> type) {
        List<Member> found = new ArrayList<>();
        Types types = new Types(type);
        for (Constructor<?> constructor : type.getDeclaredConstructors()) {
            if (!Modifier.isAbstract(type.getModifiers()) && !constructor.isSynthetic() && isOpen(constructor)) {
                found.add(new Member("new", constructor, types, null, true));
            }
        }
        Collections.sort(found);
        return found;
    }

    /** The static methods of this name that return an object. */
    static List<Member> factories(Class<?> type, String name) {
        List<Member> found = new ArrayList<>();
        for (Method method : type.getDeclaredMethods()) {
            if (method.getName().equals(name) && Modifier.isStatic(method.getModifiers())
                    && !method.getReturnType().isPrimitive() && isOpen(method)) {
                found.add(new Member(name, method, new Types(type), null, true));
            }
        }
        Collections.sort(found);
        return found;
    }

    /**
     * The methods and fields of the declared type, and those that the object's own class adds. A
     * method that cannot be opened, as in a class inside the JDK, is found again in its interface.
     */
    static List<Member> of(Type declared, Object object) {
        Types types = object == null ? new Types(declared) : new Types(declared, object.getClass());
        Class<?> own = types.raw(declared);
        Map<String, Member> found = new HashMap<>();
        for (Class<?> type : types.lineage) {
            if (type == Object.class) {
                continue;
            }
            for (Method method : type.getDeclaredMethods()) {
                if (!method.isSynthetic() && isOpen(method)) {
                    Class<?> result = method.getReturnType();
                    boolean creates = Modifier.isStatic(method.getModifiers()) && result != Object.class
                            && (own.isAssignableFrom(result) || result.isInstance(object) && Program.owns(result));
                    Member member = new Member(method.getName(), method, types, null, creates);
                    found.putIfAbsent(method.getName() + Arrays.toString(parameterTypes(method, types)), member);
                }
            }
            for (Field field : type.getDeclaredFields()) {
                // A constant such as IDLE or CAPACITY is no observer.
                boolean isConstant = Modifier.isStatic(field.getModifiers()) && Modifier.isFinal(field.getModifiers());
                if (!field.isSynthetic() && !isConstant && isOpen(field)) {
                    found.putIfAbsent(field.getName(), new Member(field.getName(), field, types, null, false));
                }
            }
        }
        List<Member> members = new ArrayList<>(found.values());
        Collections.sort(members);
        return members;
    }

    /** Those that one part of a path names, in any spelling, or else as a getter. */
    static List<Member> named(List<Member> members, String part) {
        List<Member> found = new ArrayList<>();
        for (String prefix : List.of("", "get", "is")) {
            for (Member member : members) {
                boolean fits = prefix.isEmpty() || member.parameters.isEmpty();
                if (fits && Types.letters(member.name).equals(prefix + Types.letters(part))) {
                    found.add(member);
                }
            }
        }
        // What the class shows comes before what it hides.
        List<Member> hidden = new ArrayList<>();
        for (Member member : found) {
            if (member.isPrivate()) {
                hidden.add(member);
            }
        }
        found.removeAll(hidden);
        found.addAll(hidden);
        return found;
    }

    private static Class<?>[] parameterTypes(Method method, Types types) {
        Type[] generic = method.getGenericParameterTypes();
        Class<?>[] raw = new Class<?>[generic.length];
        for (int index = 0; index < raw.length; index++) {
            raw[index] = types.raw(generic[index]);
        }
        return raw;
    }

    private static <T extends AccessibleObject & java.lang.reflect.Member> boolean isOpen(T member) {
        Class<?> type = member.getDeclaringClass();
        boolean isPublic = Modifier.isPublic(member.getModifiers() & type.getModifiers());
        return (isPublic || !type.getModule().isNamed()) && member.trySetAccessible();
    }
}
