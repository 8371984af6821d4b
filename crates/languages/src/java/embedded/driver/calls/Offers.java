package sneakpath.driver;

import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import sneakpath.driver.Operation.Form;

/** What a test can call on a type. All is in the order of the signatures, since reflection has none. */
final class Offers {
    /** The packages of the sources, in which a test may be. */
    final Set<String> homes = new LinkedHashSet<>();
    /** Why a member was left out, by its title. */
    final Map<String, String> refused = new TreeMap<>();

    boolean isVisible(JavaType type) {
        for (JavaType argument : type.arguments) {
            if (!isVisible(argument)) {
                return false;
            }
        }
        Class<?> raw = type.raw;
        if (raw.isArray() || raw.isPrimitive()) {
            return true;
        }
        for (Class<?> around = raw; around != null; around = around.getEnclosingClass()) {
            if (Modifier.isPrivate(around.getModifiers()) || around.getCanonicalName() == null) {
                return false;
            }
        }
        return JavaType.isPublic(raw) ? raw.getModule().isExported(raw.getPackageName()) : isAtHome(raw);
    }

    private boolean isAtHome(Class<?> type) {
        return Program.owns(type) && homes.contains(type.getPackageName());
    }

    /** A class that shows nothing to other packages is used, and tested, from its own. */
    static boolean isForItsPackage(Class<?> type) {
        for (Method method : type.getMethods()) {
            if (method.getDeclaringClass() != Object.class && !Lambda.isOfObject(method)) {
                return !JavaType.isPublic(type);
            }
        }
        return !JavaType.isPublic(type) || type.getFields().length == 0;
    }

    private boolean isOffered(java.lang.reflect.Member member, Class<?> type, boolean withPackage) {
        int modifiers = member.getModifiers();
        boolean isNear = withPackage && isAtHome(type) && !Modifier.isPrivate(modifiers)
                && member.getDeclaringClass().getPackageName().equals(type.getPackageName());
        boolean isInheritedStatic = Modifier.isStatic(modifiers) && member.getDeclaringClass() != type;
        return !member.isSynthetic() && !isInheritedStatic && (Modifier.isPublic(modifiers) || isNear);
    }

    List<Operation> constructors(JavaType type, boolean withPackage) {
        Map<String, Operation> found = new TreeMap<>();
        Class<?> raw = type.raw;
        boolean needsOuter = raw.isMemberClass() && !Modifier.isStatic(raw.getModifiers());
        if (needsOuter || Modifier.isAbstract(raw.getModifiers()) || raw.isEnum()) {
            return List.of();
        }
        List<JavaType> exact = new ArrayList<>();
        for (JavaType argument : type.arguments) {
            exact.add(argument.exact());
        }
        JavaType made = new JavaType(raw, exact);
        List<Executable> all = Arrays.asList(raw.getDeclaredConstructors());
        for (Executable constructor : all) {
            if (isOffered(constructor, raw, withPackage) && constructor.trySetAccessible()) {
                add(found, new Operation(Form.NEW, "new", made, made), constructor, all, made.bindings());
            }
        }
        return new ArrayList<>(found.values());
    }

    /** Its methods and fields, with those that it inherits from any class but Object. Null names mean all the JDK's. */
    List<Operation> members(JavaType type, Set<String> namesOfJdk) {
        Map<String, Operation> found = new TreeMap<>();
        Map<Type, JavaType> bound = type.bindings();
        boolean withPackage = isForItsPackage(type.raw);
        Set<Class<?>> lineage = new Types(type.raw).lineage;
        Map<String, List<Executable>> overloads = new HashMap<>();
        lineage.add(Object.class);
        for (Class<?> declarer : lineage) {
            for (Method method : declarer.getDeclaredMethods()) {
                overloads.putIfAbsent(method.getName(), new ArrayList<>());
                overloads.get(method.getName()).add(method);
            }
        }
        lineage.remove(Object.class);
        for (Class<?> declarer : lineage) {
            boolean isFiltered = namesOfJdk != null && declarer.getModule().isNamed();
            for (Method method : declarer.getDeclaredMethods()) {
                if (isOffered(method, type.raw, withPackage) && (!isFiltered || namesOfJdk.contains(method.getName()))
                        && !isImplicitHash(method) && method.trySetAccessible()) {
                    Form form = Modifier.isStatic(method.getModifiers()) ? Form.STATIC
                            : type.raw.isEnum() ? Form.OF_CONSTANT : Form.METHOD;
                    Operation operation = new Operation(form, method.getName(), type, null);
                    add(found, operation, method, overloads.get(method.getName()), new HashMap<>(bound));
                }
            }
            for (Field field : isFiltered || type.raw.isEnum() ? new Field[0] : declarer.getDeclaredFields()) {
                if (isOffered(field, type.raw, withPackage) && field.trySetAccessible()) {
                    addField(found, type, field, JavaType.of(field.getGenericType(), bound));
                }
            }
        }
        return new ArrayList<>(found.values());
    }

    /** How a record's is computed is left to the JDK. */
    private static boolean isImplicitHash(Method method) {
        return method.getName().equals("hashCode") && Modifier.isFinal(method.getModifiers())
                && Types.isRecord(method.getDeclaringClass());
    }

    private void addField(Map<String, Operation> found, JavaType home, Field field, JavaType type) {
        boolean isStatic = Modifier.isStatic(field.getModifiers());
        String name = field.getName();
        List<Operation> uses = new ArrayList<>();
        uses.add(new Operation(isStatic ? Form.STATIC_FIELD : Form.FIELD, name, home, type.read()));
        uses.get(0).isGetter = true;
        if (!isStatic && !Modifier.isFinal(field.getModifiers()) && !type.isWildcard()) {
            uses.add(new Operation(Form.ASSIGN, name, home, JavaType.of(void.class)).taking(name, type, "never"));
        }
        for (Operation use : isVisible(type) ? uses : List.<Operation>of()) {
            notePackage(use, field);
            found.putIfAbsent(name + " " + use.form, use.of(field));
        }
    }

    private void add(Map<String, Operation> found, Operation operation, Executable declared,
            List<Executable> namesakes, Map<Type, JavaType> bound) {
        boolean isErased = operation.home.isErased() && operation.form != Form.STATIC;
        List<JavaType> witness = isErased ? List.of() : JavaType.choose(declared.getTypeParameters(), bound);
        if (witness == null) {
            refused.put(operation.title(), "no plain type is within the bounds of its type variables");
            return;
        }
        if (operation.form == Form.OF_CONSTANT) {
            operation.taking("constant", operation.home, "never");
        }
        Overloads overloads = new Overloads(declared, namesakes, bound, isErased);
        List<JavaType> taken = overloads.inputs;
        Parameter[] parameters = declared.getParameters();
        boolean isUsable = true;
        for (int place = 0; place < parameters.length; place++) {
            String name = declared.getDeclaringClass().getModule().isNamed() ? null : Keywords.nameOf(parameters[place]);
            operation.taking(name == null ? "value" : name, taken.get(place), overloads.castFor(place));
            isUsable &= isVisible(taken.get(place)) && !taken.get(place).isWildcard();
        }
        if (declared instanceof Method) {
            Method method = (Method) declared;
            Type result = isErased ? method.getReturnType() : method.getGenericReturnType();
            setResult(operation, JavaType.of(result, bound).read());
            operation.isGetter = isGetter(method) && operation.result.raw != void.class;
            noteWitness(operation, declared, witness);
        }
        if (!isUsable || !isVisible(operation.result)) {
            refused.put(operation.title(), "a test cannot name one of its types");
            return;
        }
        operation.handle.put("spreads", declared.isVarArgs() && overloads.isAlone());
        for (Class<?> thrown : declared.getExceptionTypes()) {
            if (!RuntimeException.class.isAssignableFrom(thrown) && !Error.class.isAssignableFrom(thrown)) {
                operation.handle.put("throws", Exception.class.isAssignableFrom(thrown) ? "Exception" : "Throwable");
            }
        }
        notePackage(operation, declared);
        found.putIfAbsent(operation.name + Overloads.erasures(taken), operation.of(declared));
    }

    private static void setResult(Operation operation, JavaType result) {
        operation.isAwaited = result.isOfJdk()
                && (Future.class.isAssignableFrom(result.raw) || result.raw == CompletionStage.class);
        operation.result = result;
        if (operation.isAwaited) {
            operation.result = result.arguments.isEmpty() ? JavaType.OBJECT : result.arguments.get(0).read();
            operation.handle.put("suffix", result.raw == CompletionStage.class ? ".toCompletableFuture().get()" : ".get()");
            operation.handle.put("throws", "Exception");
        }
    }

    private static void noteWitness(Operation operation, Executable declared, List<JavaType> witness) {
        List<String> written = new ArrayList<>();
        for (JavaType type : witness) {
            written.add(type.toString());
        }
        // Only then can `javac` infer them from the arguments.
        boolean isInferred = true;
        String inputs = witness.isEmpty() ? "" : Arrays.toString(declared.getGenericParameterTypes());
        for (int place = 0; place < witness.size(); place++) {
            List<String> words = Arrays.asList(inputs.split("[^\\w.]+"));
            isInferred &= words.contains(declared.getTypeParameters()[place].getName());
        }
        operation.handle.put("witness", written);
        operation.handle.put("is_inferred", isInferred);
    }

    private static void notePackage(Operation operation, java.lang.reflect.Member member) {
        if (!Modifier.isPublic(member.getModifiers())) {
            operation.handle.put("package", member.getDeclaringClass().getPackageName());
        }
    }

    /** By the conventions of beans and records. `getAndAdd` and `getNextId` are none. */
    private static boolean isGetter(Method method) {
        String name = method.getName();
        if (method.getParameterCount() > 0 || name.contains("And") || name.contains("Next")) {
            return false;
        }
        for (String prefix : List.of("get", "is", "has")) {
            if (name.length() > prefix.length() && name.startsWith(prefix)
                    && Character.isUpperCase(name.charAt(prefix.length()))) {
                return true;
            }
        }
        for (Field field : method.getDeclaringClass().getDeclaredFields()) {
            if (field.getName().equals(name) && Modifier.isFinal(field.getModifiers())) {
                return true;
            }
        }
        return name.equals("size") || name.equals("length") || Lambda.isOfObject(method);
    }
}
