package sneakpath.driver;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import sneakpath.driver.Operation.Form;

/** The catalogue: the callables of the classes under test, to which {@link Helpers} adds. */
final class Listing {
    private static final Set<String> OF_EVERY_ENUM = Set.of("compareTo", "valueOf", "values");

    final List<Operation> operations = new ArrayList<>();
    final Offers offers = new Offers();
    /** By their types. */
    final Map<String, Owner> owners = new LinkedHashMap<>();
    /** Why a class or a member is not called, by its name. */
    final Map<String, String> passedOver = new TreeMap<>();
    private final Helpers helpers;

    /** The relatives are classes that may stand for an abstract one. */
    Listing(List<Class<?>> relatives) {
        helpers = new Helpers(this, relatives);
    }

    /** The class, and those in it that a user sees. */
    void addClass(Class<?> type) {
        JavaType chosen = JavaType.instanceOf(type);
        if (chosen == null || !offers.isVisible(chosen)) {
            passedOver.put(type.getSimpleName(), "a test cannot name it with plain type arguments");
            return;
        }
        Owner owner = owner(chosen);
        if (owner.hasMakers) {
            return;
        }
        owner.hasMakers = true;
        addAll(offers.constructors(chosen, Offers.isForItsPackage(type)));
        addMembers(owner, true);
        for (Class<?> inner : Helpers.nested(type)) {
            if ((JavaType.isPublic(inner) || !JavaType.isPublic(type)) && offers.isVisible(JavaType.of(inner))) {
                addClass(inner);
            }
        }
        for (Class<?> relative : helpers.implementers(type)) {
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
                    addMembers(owner(operation.result), false);
                }
            }
        }
        if (operations.size() == before) {
            throw new HarnessError("`" + type.getName() + "` has no class and no static method `" + name + "`");
        }
    }

    private void addMembers(Owner owner, boolean withStatic) {
        Class<?> type = owner.type.raw;
        Set<String> ofJdk = owner.type.isOfJdk() ? null : new HashSet<>(Standard.INHERITED);
        if (ofJdk != null && (Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type))) {
            ofJdk.add("toString");
        }
        offers.refused.clear();
        for (Operation operation : offers.members(owner.type, ofJdk)) {
            if (operation.form == Form.STATIC && operation.name.equals("main")) {
                passedOver.put(operation.title(), "it starts a program");
            } else if ((operation.needsObject() ? !owner.hasMethods : withStatic)
                    && !(type.isEnum() && OF_EVERY_ENUM.contains(operation.name))) {
                add(operation, 0);
            }
        }
        if (!owner.hasMethods && Serialized.isCustom(type)) {
            Operation copy = new Operation(Form.SERIALIZED, "serialized", owner.type, owner.type);
            copy.handle.put("throws", "Exception");
            add(copy, 0);
        }
        passedOver.putAll(offers.refused);
        owner.isTested = true;
        owner.hasMethods = true;
    }

    /** Adds the helpers, and drops what can have no object. */
    void complete() throws ReflectiveOperationException {
        helpers.addNeeded();
        markMade();
        for (Owner owner : new ArrayList<>(owners.values())) {
            if (owner.isTested && !owner.isMade) {
                addAll(offers.constructors(owner.type, true));
                helpers.addStub(owner.type, 0, 0);
                helpers.addNeeded();
                markMade();
            }
        }
        for (Iterator<Operation> each = operations.iterator(); each.hasNext(); ) {
            Owner receiver = each.next().receiver;
            if (receiver != null && !receiver.isMade) {
                each.remove();
                if (receiver.isTested) {
                    passedOver.put(receiver.name, "nothing that a test can call makes an object of it");
                }
            }
        }
    }

    private void markMade() {
        for (Operation operation : operations) {
            refine(operation);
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

    private void refine(Operation operation) {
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

    private void addAll(List<Operation> found) {
        for (Operation operation : found) {
            add(operation, 0);
        }
    }

    void add(Operation operation, int depth) {
        operation.depth = depth;
        operation.isHelper = depth > 0;
        operation.mustSucceed = depth > 0;
        if (operation.needsObject() && operation.receiver == null) {
            operation.receiver = owner(operation.home);
        }
        operations.add(operation);
    }

    Owner owner(JavaType type) {
        return owner(type.toString(), type.raw.getSimpleName().replace("[]", "Array"), type);
    }

    /** It is named as `Iterator`, or if that is taken as `IntegerIterator`. */
    Owner owner(String key, String plain, JavaType type) {
        if (!owners.containsKey(key)) {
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
            owners.put(key, new Owner(name, type));
        }
        return owners.get(key);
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
