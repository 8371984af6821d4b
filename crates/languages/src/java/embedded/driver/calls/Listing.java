package sneakpath.driver;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import sneakpath.driver.Operation.Form;

/** Lists the callables of the classes under test, and the helpers that their inputs and results need. */
final class Listing {
    /** How far helpers may be from the code under test. */
    private static final int MAX_DEPTH = 3;
    /** Of one type. */
    private static final int MAX_HELPERS = 16;
    private static final JavaType INT = JavaType.of(int.class);

    final List<Operation> operations = new ArrayList<>();
    final Offers offers = new Offers();
    /** By their types. */
    final Map<String, Owner> owners = new LinkedHashMap<>();
    private final Map<String, String> passedOver = new TreeMap<>();
    /** The classes that may stand for an abstract one. */
    private final List<Class<?>> relatives;
    /** What is done already: each a word and a type. */
    private final Set<String> done = new HashSet<>();
    /** For each operation, how far it is from the code under test. */
    private final List<Integer> depths = new ArrayList<>();

    Listing(List<Class<?>> relatives) {
        this.relatives = relatives;
    }

    /** The class, and those in it that a user sees. */
    void addClass(Class<?> type) {
        Owner owner = tested(type);
        if (owner == null || !done.add("class " + owner.type)) {
            return;
        }
        addAll(offers.constructors(owner.type, Offers.isForItsPackage(type)), 0);
        addMembers(owner, true);
        for (Class<?> inner : nested(type)) {
            if ((JavaType.isPublic(inner) || !JavaType.isPublic(type)) && offers.isVisible(JavaType.of(inner))) {
                addClass(inner);
            }
        }
        for (Class<?> relative : Modifier.isAbstract(type.getModifiers()) ? implementers(type) : List.<Class<?>>of()) {
            addClass(relative);
        }
    }

    /** The static methods of this name, and the methods of the objects that they make. */
    void addFunction(Class<?> type, String name) {
        int before = operations.size();
        for (Operation operation : offers.members(JavaType.of(type), null)) {
            if (operation.form == Form.STATIC && operation.name.equals(name)) {
                add(operation, 0);
                if (!Sorts.isPlain(operation.result) || operation.result.raw == type) {
                    owner(operation.result).isTested = true;
                    addMembers(owner(operation.result), false);
                }
            }
        }
        if (operations.size() == before) {
            throw new HarnessError("`" + type.getName() + "` has no class and no static method `" + name + "`");
        }
    }

    /** Null if no test can name it. */
    private Owner tested(Class<?> type) {
        JavaType chosen = instance(type);
        if (chosen == null || !offers.isVisible(chosen)) {
            passedOver.put(type.getSimpleName(), "a test cannot name it with plain type arguments");
            return null;
        }
        owner(chosen).isTested = true;
        return owner(chosen);
    }

    private static JavaType instance(Class<?> type) {
        List<JavaType> arguments = JavaType.choose(type.getTypeParameters(), new HashMap<>());
        return arguments == null ? null : new JavaType(type, arguments);
    }

    private void addMembers(Owner owner, boolean withStatic) {
        Set<String> ofJdk = owner.type.isOfJdk() ? null : new HashSet<>(Standard.INHERITED);
        if (ofJdk != null && (Collection.class.isAssignableFrom(owner.type.raw) || Map.class.isAssignableFrom(owner.type.raw))) {
            ofJdk.add("toString");
        }
        offers.refused.clear();
        boolean isNew = done.add("views " + owner.type);
        for (Operation operation : offers.members(owner.type, ofJdk)) {
            boolean isStatic = !operation.needsObject();
            boolean isOfEveryEnum = owner.type.raw.isEnum() && Set.of("values", "valueOf", "compareTo").contains(operation.name);
            if (isStatic && operation.name.equals("main")) {
                passedOver.put(operation.title(), "it starts a program");
            } else if ((isStatic ? withStatic : isNew) && !isOfEveryEnum) {
                add(operation, 0);
            }
        }
        passedOver.putAll(offers.refused);
    }

    /** Adds the helpers, and drops what can have no object. */
    void complete() throws ReflectiveOperationException {
        int next = addHelpers(0);
        for (Owner owner : new ArrayList<>(owners.values())) {
            if (owner.isTested && !owner.isMade) {
                addAll(offers.constructors(owner.type, true), 0);
                addStub(owner.type, 0, 0);
                next = addHelpers(next);
            }
        }
        for (Iterator<Operation> each = operations.iterator(); each.hasNext(); ) {
            Operation operation = each.next();
            if (operation.receiver != null && !operation.receiver.isMade) {
                each.remove();
                if (operation.receiver.isTested) {
                    passedOver.put(operation.receiver.name, "nothing that a test can call makes an object of it");
                }
            }
        }
    }

    private int addHelpers(int first) throws ReflectiveOperationException {
        for (int place = first; place < operations.size(); place++) {
            Operation operation = operations.get(place);
            int depth = depths.get(place) + 1;
            for (JavaType input : depth <= MAX_DEPTH ? operation.inputs : List.<JavaType>of()) {
                addMakers(input, depth);
            }
            boolean hasOwner = !Sorts.isPlain(operation.result) || owners.containsKey(operation.result.toString());
            if (operation.resultOwner == null && hasOwner && !operation.result.raw.isEnum()) {
                operation.resultOwner = owner(operation.result);
                addViews(operation.resultOwner, depth, operation);
            }
        }
        markMade();
        return operations.size();
    }

    private void markMade() {
        for (Operation operation : operations) {
            operation.refinements.clear();
            boolean isExact = operation.name.equals("new") || operation.form == Form.CONTENTS;
            for (Owner owner : isExact ? List.<Owner>of() : owners.values()) {
                // Any other cast would be unchecked.
                boolean isChecked = owner.type.arguments.isEmpty() || !operation.result.arguments.isEmpty();
                if (owner.isTested && owner.type.raw != operation.result.raw && !owner.type.raw.isEnum() && isChecked
                        && owner.type.isAssignableTo(operation.result)) {
                    operation.refinements.add(owner);
                }
            }
        }
        for (boolean grows = true; grows; ) {
            grows = false;
            for (Operation operation : operations) {
                Owner made = operation.resultOwner;
                if (made != null && (operation.receiver == null || operation.receiver.isMade)) {
                    grows |= !made.isMade;
                    made.isMade = true;
                    for (Owner refined : operation.refinements) {
                        grows |= !refined.isMade;
                        refined.isMade = true;
                    }
                }
            }
        }
    }

    private void addMakers(JavaType wanted, int depth) throws ReflectiveOperationException {
        if (!done.add("makers " + wanted) || wanted.raw.isEnum()) {
            return;
        }
        Lambda lambda = Lambda.of(wanted);
        if (lambda != null) {
            addMakers(lambda.result, depth);
            addRecorder(lambda);
        }
        if (wanted.raw.isArray() || wanted.isOfJdk()) {
            addAll(Standard.makers(wanted), depth);
            for (int place = 0; lambda == null && place < wanted.arguments.size(); place++) {
                addMakers(wanted.part(place), depth);
            }
            return;
        }
        int before = operations.size();
        addMakersIn(wanted, wanted, depth);
        for (Class<?> relative : Modifier.isAbstract(wanted.raw.getModifiers()) ? implementers(wanted.raw) : List.<Class<?>>of()) {
            JavaType type = instance(relative);
            if (type != null && type.isAssignableTo(wanted)) {
                addMakersIn(type, wanted, depth);
            }
        }
        if (operations.size() == before) {
            addStub(wanted, 1, depth);
        }
    }

    /** Its constructors, factories and constants, and its builder. */
    private void addMakersIn(JavaType type, JavaType wanted, int depth) {
        if (done.contains("class " + type) || !done.add("makers in " + type)) {
            return;
        }
        List<Operation> makers = new ArrayList<>(offers.constructors(type, Offers.isForItsPackage(type.raw)));
        for (Operation member : offers.members(type, Set.of())) {
            if (!member.needsObject() && (member.result.isAssignableTo(wanted) || isBuilder(member.result.raw, type))) {
                makers.add(member);
            }
        }
        for (Class<?> inner : nested(type.raw)) {
            JavaType builder = isBuilder(inner, type) ? instance(inner) : null;
            makers.addAll(builder != null && offers.isVisible(builder) ? offers.constructors(builder, false) : List.of());
        }
        addAll(makers, depth);
    }

    private static boolean isBuilder(Class<?> candidate, JavaType of) {
        return candidate.getDeclaringClass() == of.raw && candidate.getSimpleName().endsWith("Builder");
    }

    /** If the interface has more abstract methods than so many. */
    private void addStub(JavaType type, int fewest, int depth) {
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
        add(stub, depth);
    }

    private void addRecorder(Lambda lambda) throws ReflectiveOperationException {
        JavaType told = lambda.isListener() ? new JavaType(lambda.inputs.get(0).boxed, lambda.inputs.get(0).arguments) : null;
        if (told == null || !Sorts.isPlain(told) || !done.add("recorder " + told)) {
            return;
        }
        JavaType list = new JavaType(ArrayList.class, List.of(told));
        Owner recorder = new Owner(freeName("Calls", list), list);
        recorder.isRecorder = true;
        owners.put("recorder " + told, recorder);
        Operation make = new Operation(Form.NEW, "new", list, list).of(ArrayList.class.getConstructor());
        make.resultOwner = recorder;
        add(make, MAX_DEPTH);
        Operation read = new Operation(Form.CONTENTS, "calls", list, new JavaType(List.class, List.of(told)));
        read.isGetter = true;
        read.receiver = recorder;
        add(read, MAX_DEPTH);
    }

    /** What shows an object that is not under test, or sets it up. */
    private void addViews(Owner owner, int depth, Operation source) {
        JavaType type = owner.type;
        if (depth > MAX_DEPTH || Standard.isValue(type.raw) || !done.add("views " + type)) {
            return;
        }
        List<Operation> views = new ArrayList<>();
        if (type.raw.isArray()) {
            views.add(new Operation(Form.LENGTH, "length", type, INT));
            views.get(0).isGetter = true;
            views.add(new Operation(Form.INDEX, "at", type, type.part(0)).taking("index", INT, "never"));
        }
        boolean isMade = source.isHelper && !source.needsObject();
        for (Operation member : type.raw.isArray() ? List.<Operation>of() : offers.members(type, Standard.VIEWS)) {
            if (member.needsObject() && isView(member, isMade)) {
                views.add(member);
            }
        }
        for (Operation view : views.subList(0, Math.min(views.size(), 2 * MAX_HELPERS))) {
            add(view, depth);
            // The code under test may be behind an iterator or a function that it gives.
            boolean reachesCode = !view.isGetter && (Standard.isManual(type.raw) || !isMade && !source.isHelper);
            view.isHelper = !reachesCode;
            boolean holds = type.raw.isArray() || type.isOfJdk() && !Iterator.class.isAssignableFrom(type.raw);
            view.mustSucceed = !reachesCode || holds && Lambda.of(type) == null;
            if (Standard.isManual(type.raw)) {
                view.narrowedSort = Map.of("int", List.of(0, 100_000_000));
            } else if (holds && view.inputs.size() == 1 && view.inputs.get(0).raw == int.class && Lambda.of(type) == null) {
                view.narrowedSort = Map.of("int", List.of(0, 3));
            }
        }
    }

    private static boolean isView(Operation member, boolean isMade) {
        Class<?> type = member.home.raw;
        String name = member.name;
        if (Standard.isManual(type)) {
            return name.equals("advance");
        } else if (member.home.isOfJdk()) {
            boolean isSink = Appendable.class.isAssignableFrom(type);
            boolean changes = name.equals("remove") && !Iterator.class.isAssignableFrom(type);
            return name.equals("toString") ? isSink && member.inputs.isEmpty() : !changes && (!isMade || name.equals("toByteArray"));
        }
        boolean builds = type.getSimpleName().endsWith("Builder") && member.result.raw != void.class;
        boolean sets = member.form == Form.ASSIGN || name.startsWith("set") || name.startsWith("add");
        boolean isItsJob = type.isInterface() && member.inputs.size() <= 1 && member.result.raw != void.class;
        return (member.isGetter && !name.equals("hashCode")) || builds || (isMade ? sets : isItsJob);
    }

    private void addAll(List<Operation> found, int depth) {
        for (Operation operation : depth == 0 ? found : found.subList(0, Math.min(found.size(), MAX_HELPERS))) {
            if (depth == 0 || done.add("helper " + operation.home + operation.name + operation.inputs + operation.result)) {
                add(operation, depth);
            }
        }
    }

    private void add(Operation operation, int depth) {
        operation.isHelper = depth > 0;
        operation.mustSucceed = depth > 0;
        if (operation.needsObject() && operation.receiver == null) {
            operation.receiver = owner(operation.home);
        }
        operations.add(operation);
        depths.add(depth);
    }

    private List<Class<?>> implementers(Class<?> type) {
        List<Class<?>> candidates = new ArrayList<>(nested(type));
        for (Class<?> relative : relatives) {
            candidates.add(relative);
            candidates.addAll(nested(relative));
        }
        List<Class<?>> found = new ArrayList<>();
        for (Class<?> candidate : candidates) {
            if (type.isAssignableFrom(candidate) && !Modifier.isAbstract(candidate.getModifiers()) && !candidate.isEnum()
                    && offers.isVisible(JavaType.of(candidate)) && !found.contains(candidate)) {
                found.add(candidate);
            }
        }
        return found;
    }

    private static Collection<Class<?>> nested(Class<?> type) {
        Map<String, Class<?>> sorted = new TreeMap<>();
        for (Class<?> inner : type.getDeclaredClasses()) {
            sorted.put(inner.getName(), inner);
        }
        return sorted.values();
    }

    private Owner owner(JavaType type) {
        if (!owners.containsKey(type.toString())) {
            owners.put(type.toString(), new Owner(freeName(type.raw.getSimpleName().replace("[]", "Array"), type), type));
        }
        return owners.get(type.toString());
    }

    /** As `Iterator`, and then `IntegerIterator`. */
    private String freeName(String plain, JavaType type) {
        Set<String> taken = new HashSet<>();
        for (Owner owner : owners.values()) {
            taken.add(owner.name);
        }
        Class<?> outer = type.raw.getDeclaringClass();
        String longer = (outer != null && type.arguments.isEmpty() ? outer : type.part(0).raw).getSimpleName() + plain;
        String name = taken.contains(plain) ? longer : plain;
        for (int number = 2; taken.contains(name); number++) {
            name = longer + number;
        }
        return name;
    }

    Map<String, Object> catalogue() {
        Sorts sorts = new Sorts(owners.values());
        List<Object> callables = new ArrayList<>();
        for (Operation operation : operations) {
            Owner owner = operation.name.equals("new") ? operation.resultOwner : operation.receiver;
            owner = owner == null ? owners.get(operation.home.toString()) : owner;
            callables.add(operation.describe(owner == null ? operation.home.raw.getSimpleName() : owner.name, sorts));
        }
        List<Object> reasons = new ArrayList<>();
        for (Map.Entry<String, String> entry : passedOver.entrySet()) {
            reasons.add(List.of(entry.getKey(), entry.getValue()));
        }
        Map<String, String> types = new TreeMap<>();
        for (Owner owner : owners.values()) {
            types.put(owner.name, owner.type.toString());
        }
        return Map.of("callables", callables, "passed_over", reasons,
                "notes", Map.of("owners", types, "packages", new ArrayList<>(offers.homes)));
    }
}
