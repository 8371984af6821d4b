package sneakpath.driver;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;

/** A constructor, method or field, perhaps at the end of a path such as car.speed. */
final class Member implements Comparable<Member> {
    static final Object[] NO_ARGUMENTS = {};

    final String name;
    final Types types;
    /** Whether it makes the object under test. */
    final boolean creates;
    /** What gives the object that has this member; null for the object under test. */
    private final Member owner;
    private final AccessibleObject declared;
    /** Those that the model fills. */
    final List<Parameter> parameters = new ArrayList<>();
    private final Parameter[] allParameters;
    private final boolean isStatic;
    /** For an expression, the constructor of what it is a method of; else null. */
    private Member scope;
    private List<String> parameterNames;
    private AccessibleObject loaded;
    private Object generation;

    Member(String name, AccessibleObject declared, Types types, Member owner, boolean creates) {
        this.name = name;
        this.declared = declared;
        this.types = types;
        this.owner = owner;
        this.creates = creates;
        isStatic = creates || Modifier.isStatic(reflected().getModifiers());
        allParameters = isField() ? new Parameter[0] : ((Executable) declared).getParameters();
        for (Parameter parameter : allParameters) {
            if (!creates || !Surroundings.supplies(parameter)) {
                parameters.add(parameter);
            }
        }
    }

    static Member expression(String text, Method method, Member scope, boolean creates) {
        Member member = new Member(text, method, new Types(), null, creates);
        member.scope = scope;
        return member;
    }

    /** The same member, reached by a path. */
    Member at(String path, Member owner) {
        return new Member(path, declared, types, owner, creates && owner == null);
    }

    boolean isField() {
        return declared instanceof Field;
    }

    boolean isPrivate() {
        return Modifier.isPrivate(reflected().getModifiers());
    }

    boolean isVariadic() {
        return !isField() && ((Executable) declared).isVarArgs();
    }

    boolean needsObject() {
        return owner == null ? !isStatic : owner.needsObject();
    }

    boolean takesClock() {
        if (scope != null) {
            return name.contains("clock") || name.contains("scheduler");
        }
        for (Parameter parameter : allParameters) {
            if (creates && Surroundings.isClock(parameter.getType())) {
                return true;
            }
        }
        return false;
    }

    /** Of those that the model fills. Null stands for a name that was not kept. */
    List<String> parameterNames() {
        if (parameterNames == null) {
            parameterNames = new ArrayList<>();
            for (Parameter parameter : parameters) {
                parameterNames.add(Keywords.nameOf(parameter));
            }
        }
        return parameterNames;
    }

    /** What a field or a setter takes. */
    Type taken() {
        return isField() ? ((Field) declared).getGenericType() : parameters.get(0).getParameterizedType();
    }

    /** For a field or a getter of a class as it is loaded now. */
    Object read(Object object) throws ReflectiveOperationException {
        return isField() ? ((Field) declared).get(object) : ((Method) declared).invoke(object);
    }

    /** For a field or a setter of a class as it is loaded now. */
    void write(Object object, Object value) throws ReflectiveOperationException {
        if (isField()) {
            ((Field) declared).set(object, value);
        } else {
            ((Method) declared).invoke(object, value);
        }
    }

    Type result() {
        if (declared instanceof Method) {
            return types.resolve(((Method) declared).getGenericReturnType());
        }
        return isField() ? types.resolve(((Field) declared).getGenericType()) : reflected().getDeclaringClass();
    }

    Object call(Program program, Surroundings surroundings, Object object, Object[] given)
            throws ReflectiveOperationException {
        Object receiver = owner == null ? object : owner.call(program, surroundings, object, NO_ARGUMENTS);
        if (scope != null) {
            receiver = scope.call(program, surroundings, null, new Object[] {object});
        }
        if (current(program) instanceof Field) {
            return ((Field) loaded).get(receiver);
        }
        Object[] arguments = given;
        if (given.length < allParameters.length) {
            arguments = new Object[allParameters.length];
            for (int index = 0, next = 0; index < arguments.length; index++) {
                Parameter parameter = allParameters[index];
                arguments[index] = parameters.contains(parameter) ? given[next++] : surroundings.supply(parameter);
            }
        }
        return loaded instanceof Method
                ? ((Method) loaded).invoke(receiver, arguments)
                : ((Constructor<?>) loaded).newInstance(arguments);
    }

    /** In its class as that is loaded now. */
    AccessibleObject current(Program program) throws ReflectiveOperationException {
        if (generation != program.generation()) {
            loaded = lookUpAgain(program);
            generation = program.generation();
        }
        return loaded;
    }

    private AccessibleObject lookUpAgain(Program program) throws ReflectiveOperationException {
        Class<?> type = program.current(reflected().getDeclaringClass());
        if (type == reflected().getDeclaringClass()) {
            return declared;
        }
        Class<?>[] taken = new Class<?>[allParameters.length];
        for (int index = 0; index < taken.length; index++) {
            taken[index] = program.current(allParameters[index].getType());
        }
        String own = reflected().getName();
        AccessibleObject found = isField() ? type.getDeclaredField(own)
                : declared instanceof Method ? type.getDeclaredMethod(own, taken) : type.getDeclaredConstructor(taken);
        found.setAccessible(true);
        return found;
    }

    String signature() {
        return signature(false);
    }

    /** Names that only a library's class file has cost too much to read for every member. */
    String signature(boolean withAllNames) {
        String shown = declared instanceof Constructor ? Types.name(reflected().getDeclaringClass()) : name;
        StringJoiner list = new StringJoiner(", ", shown + "(", ")");
        for (Parameter parameter : allParameters) {
            String type = Types.name(types.raw(parameter.getParameterizedType()));
            String own = withAllNames || parameter.isNamePresent() ? Keywords.nameOf(parameter) : null;
            list.add(own == null ? type : type + " " + own);
        }
        return isField() || scope != null ? shown : list.toString();
    }

    /** As the greeting lists it. */
    Map<String, Object> describe(int handle, Arguments arguments) {
        List<Object> listed = new ArrayList<>();
        for (Parameter parameter : parameters) {
            Type type = parameter.getParameterizedType();
            String kind = parameter.isVarArgs() ? "any" : arguments.kind(type, types);
            listed.add(Map.of("kind", kind, "type_name", types.written(type), "is_optional", parameter.isVarArgs()));
        }
        Class<?> result = types.raw(result());
        String role = declared instanceof Constructor ? "constructor" : creates ? "factory" : "method";
        return Map.of(
                "name", name,
                "role", isField() ? "field" : role,
                "parameters", listed,
                "is_variadic", isVariadic(),
                "returns", types.written(result()),
                "is_async", Future.class.isAssignableFrom(result) || CompletionStage.class.isAssignableFrom(result),
                "signature", signature(),
                "handle", handle);
    }

    /** The preferred overload comes first. Reflection's own order differs from run to run. */
    @Override
    public int compareTo(Member other) {
        int order = name.compareTo(other.name);
        order = order != 0 ? order : Integer.compare(cost(), other.cost());
        return order != 0 ? order : signature().compareTo(other.signature());
    }

    /** Least for one that takes the driver's clock, and the types of Java's own literals. */
    private int cost() {
        int cost = (isField() ? 1 : 0) - 100 * (allParameters.length - parameters.size());
        for (Parameter parameter : parameters) {
            Class<?> type = parameter.getType();
            boolean isLiteral = type == int.class || type == double.class || type == String.class;
            cost += isLiteral ? 0 : type == long.class ? 1 : type.isPrimitive() ? 2 : parameter.isVarArgs() ? 9 : 3;
        }
        return cost;
    }

    private java.lang.reflect.Member reflected() {
        return (java.lang.reflect.Member) declared;
    }
}
