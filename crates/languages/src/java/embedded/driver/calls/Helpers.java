package sneakpath.driver;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import sneakpath.driver.Operation.Form;

/** Lists what makes the inputs of the code under test, and what looks into its results. */
final class Helpers {
    /** How far they may be from the code under test. */
    private static final int MAX_DEPTH = 3;
    /** Of one type. */
    private static final int MAX_MAKERS = 16;
    private static final int MAX_METHODS = 32;
    private static final JavaType INT = JavaType.of(int.class);
    private static final Set<String> OF_VIEWS = Set.of("add", "clear", "contains", "get", "iterator", "remove", "size");

    private final Listing listing;
    private final Offers offers;
    private final List<Class<?>> relatives;
    /** The types of inputs, and the makers, that are listed already. */
    private final Set<String> done = new HashSet<>();
    /** How many of the operations have their helpers. */
    private int served;

    Helpers(Listing listing, List<Class<?>> relatives) {
        this.listing = listing;
        this.relatives = relatives;
        offers = listing.offers;
    }

    void addNeeded() throws ReflectiveOperationException {
        for (; served < listing.operations.size(); served++) {
            Operation operation = listing.operations.get(served);
            JavaType result = operation.result;
            for (JavaType input : operation.depth < MAX_DEPTH ? operation.inputs : List.<JavaType>of()) {
                addMakers(input, operation.depth + 1);
            }
            Owner known = listing.owners.get(result.toString());
            if (operation.resultOwner != null || result.raw.isEnum() || operation.form == Form.CONTENTS) {
                continue;
            } else if (!Sorts.isPlain(result) || known != null && known.isTested) {
                operation.resultOwner = listing.owner(result);
                addMethods(operation.resultOwner, operation);
            } else if (operation.depth == 0 && mayGiveView(operation)) {
                operation.resultOwner = listing.owner(result);
                addView(operation.resultOwner);
            }
        }
    }

    private void addMakers(JavaType wanted, int depth) throws ReflectiveOperationException {
        if (!done.add(wanted.toString()) || wanted.raw.isEnum()) {
            return;
        }
        Lambda lambda = Lambda.of(wanted);
        if (lambda != null) {
            addMakers(lambda.result, depth);
            addRecorder(lambda);
        }
        if (wanted.raw.isArray() || wanted.isOfJdk()) {
            addNew(Standard.makers(wanted), depth);
            for (int place = 0; lambda == null && place < wanted.arguments.size(); place++) {
                addMakers(wanted.part(place), depth);
            }
            return;
        }
        boolean isMade = addMakersIn(wanted, wanted, depth);
        for (Class<?> relative : implementers(wanted.raw)) {
            JavaType type = JavaType.instanceOf(relative);
            isMade |= type != null && type.isAssignableTo(wanted) && addMakersIn(type, wanted, depth);
        }
        if (!isMade) {
            addStub(wanted, 1, depth);
        }
    }

    /** Its constructors, factories and constants, and its builder. Gives whether it has any. */
    private boolean addMakersIn(JavaType type, JavaType wanted, int depth) {
        Owner known = listing.owners.get(type.toString());
        if (known != null && known.hasMakers) {
            return true;
        }
        List<Operation> makers = new ArrayList<>(offers.constructors(type, Offers.isForItsPackage(type.raw)));
        for (Operation member : offers.members(type, Set.of())) {
            if (!member.needsObject() && (member.result.isAssignableTo(wanted) || isBuilder(member.result.raw, type))) {
                makers.add(member);
            }
        }
        for (Class<?> inner : nested(type.raw)) {
            JavaType builder = isBuilder(inner, type) ? JavaType.instanceOf(inner) : null;
            makers.addAll(builder != null && offers.isVisible(builder) ? offers.constructors(builder, false) : List.of());
        }
        addNew(makers, depth);
        return !makers.isEmpty();
    }

    private static boolean isBuilder(Class<?> candidate, JavaType of) {
        return candidate.getDeclaringClass() == of.raw && candidate.getSimpleName().endsWith("Builder");
    }

    private void addNew(List<Operation> makers, int depth) {
        for (Operation maker : makers.subList(0, Math.min(makers.size(), MAX_MAKERS))) {
            if (done.add(maker.home + maker.name + maker.inputs + maker.result)) {
                listing.add(maker, depth);
            }
        }
    }

    /** If the interface has more abstract methods than so many. */
    void addStub(JavaType type, int fewest, int depth) {
        List<Lambda> methods = Lambda.allOf(type);
        if (methods.size() <= fewest || type.toString().contains("?")) {
            return;
        }
        Operation stub = new Operation(Form.STUB, "new", type, type);
        List<Object> described = new ArrayList<>();
        for (Lambda method : methods) {
            described.add(method.describe());
            if (!method.isVoid()) {
                stub.taking(method.method.getName(), method.result, "never");
            }
        }
        stub.handle.put("methods", described);
        listing.add(stub, depth);
    }

    private void addRecorder(Lambda lambda) throws ReflectiveOperationException {
        JavaType given = lambda.isListener() ? lambda.inputs.get(0) : null;
        JavaType told = given == null ? null : new JavaType(given.boxed, given.arguments);
        if (told == null || !Sorts.isPlain(told) || !done.add("recorder " + told)) {
            return;
        }
        JavaType list = new JavaType(ArrayList.class, List.of(told));
        Owner recorder = listing.owner("recorder " + told, "Listener", list);
        recorder.isRecorder = true;
        Operation make = new Operation(Form.NEW, "new", list, list).of(ArrayList.class.getConstructor());
        make.resultOwner = recorder;
        listing.add(make, MAX_DEPTH);
        addContents(recorder);
    }

    private void addContents(Owner owner) {
        Operation read = new Operation(Form.CONTENTS, "contents", owner.type, owner.type);
        read.isGetter = true;
        read.receiver = owner;
        listing.add(read, MAX_DEPTH);
    }

    /** As `keySet` does, where a class within the map implements it. */
    private static boolean mayGiveView(Operation operation) {
        Class<?> result = operation.result.raw;
        List<Class<?>> inner = new ArrayList<>(nested(operation.home.raw));
        try {
            for (int number = 1; Collection.class.isAssignableFrom(result); number++) {
                Class<?> outer = operation.home.raw;
                inner.add(Class.forName(outer.getName() + "$" + number, false, outer.getClassLoader()));
            }
        } catch (ClassNotFoundException last) {
            for (Class<?> candidate : inner) {
                if (result.isAssignableFrom(candidate) && !operation.home.isOfJdk()) {
                    return true;
                }
            }
        }
        return false;
    }

    private void addView(Owner view) {
        if (!view.hasMethods) {
            view.hasMethods = true;
            view.isView = true;
            addContents(view);
            for (Operation member : offers.members(view.type, OF_VIEWS)) {
                listing.add(member, 0);
            }
        }
    }

    /** What shows an object that is not under test, or sets it up. */
    private void addMethods(Owner owner, Operation source) {
        JavaType type = owner.type;
        if (source.depth >= MAX_DEPTH || Standard.isValue(type.raw) || owner.hasMethods) {
            return;
        }
        owner.hasMethods = true;
        List<Operation> methods = new ArrayList<>();
        if (type.raw.isArray()) {
            methods.add(new Operation(Form.LENGTH, "length", type, INT));
            methods.get(0).isGetter = true;
            methods.add(new Operation(Form.INDEX, "at", type, type.part(0)).taking("index", INT, "never"));
        }
        boolean isInput = source.isHelper && !source.needsObject();
        for (Operation member : type.raw.isArray() ? List.<Operation>of() : offers.members(type, Standard.VIEWS)) {
            if (member.needsObject() && isHelpful(member, isInput) && methods.size() < MAX_METHODS) {
                methods.add(member);
            }
        }
        boolean isContainer = type.raw.isArray()
                || type.isOfJdk() && !Iterator.class.isAssignableFrom(type.raw) && Lambda.of(type) == null;
        for (Operation method : methods) {
            listing.add(method, source.depth + 1);
            // The code under test may be behind an iterator or a function that it gives.
            method.isHelper = method.isGetter || source.isHelper && !Standard.isManual(type.raw);
            method.mustSucceed = method.isHelper || isContainer;
            if (Standard.isManual(type.raw)) {
                method.narrowedSort = Map.of("int", List.of(0, 100_000_000));
            } else if (isContainer && method.inputs.size() == 1 && method.inputs.get(0).raw == int.class) {
                method.narrowedSort = Map.of("int", List.of(0, 3));
            }
        }
    }

    private static boolean isHelpful(Operation member, boolean isOfInput) {
        Class<?> type = member.home.raw;
        String name = member.name;
        boolean isVoid = member.result.raw == void.class;
        if (Standard.isManual(type)) {
            return name.equals("advance");
        } else if (member.home.isOfJdk() && name.equals("toString")) {
            return Appendable.class.isAssignableFrom(type) && member.inputs.isEmpty();
        } else if (member.home.isOfJdk()) {
            boolean changes = name.equals("remove") && !Iterator.class.isAssignableFrom(type);
            return !changes && (!isOfInput || name.equals("toByteArray"));
        }
        boolean setsUp = isVoid || member.result.raw == type || name.startsWith("add") || name.startsWith("put");
        boolean isItsJob = member.inputs.size() <= 1 && !isVoid && (type.isInterface() || member.inputs.isEmpty());
        return !name.equals("hashCode") && (member.isGetter || type.getSimpleName().endsWith("Builder")
                || (isOfInput ? setsUp : isItsJob && Sorts.isPlain(member.result)));
    }

    /** None unless the type is abstract. */
    List<Class<?>> implementers(Class<?> type) {
        List<Class<?>> candidates = new ArrayList<>(nested(type));
        for (Class<?> relative : relatives) {
            candidates.add(relative);
            candidates.addAll(nested(relative));
        }
        List<Class<?>> found = new ArrayList<>();
        for (Class<?> candidate : Modifier.isAbstract(type.getModifiers()) ? candidates : List.<Class<?>>of()) {
            if (type.isAssignableFrom(candidate) && !Modifier.isAbstract(candidate.getModifiers()) && !candidate.isEnum()
                    && offers.isVisible(JavaType.of(candidate)) && !found.contains(candidate)) {
                found.add(candidate);
            }
        }
        return found;
    }

    static Collection<Class<?>> nested(Class<?> type) {
        Map<String, Class<?>> sorted = new TreeMap<>();
        for (Class<?> inner : type.getDeclaredClasses()) {
            sorted.put(inner.getName(), inner);
        }
        return sorted.values();
    }
}
