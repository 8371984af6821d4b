package sneakpath.driver;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** One callable of the catalogue. */
final class Operation {
    /** How a test writes it. From METHOD on, they need an object. */
    enum Form {
        NEW,
        STATIC,
        /** A method of an enum, whose constant is the first input. */
        OF_CONSTANT,
        STATIC_FIELD,
        /** An anonymous class, in which each method that has a result gives one of the inputs. */
        STUB,
        METHOD,
        FIELD,
        ASSIGN,
        /** The receiver itself, as plain data. */
        CONTENTS,
        /** A copy of the receiver, by serialisation. */
        SERIALIZED,
        LENGTH,
        INDEX
    }

    final Form form;
    final String name;
    final List<JavaType> inputs = new ArrayList<>();
    final List<String> inputNames = new ArrayList<>();
    /** What the printer needs; see `handle.rs`. */
    final Map<String, Object> handle = new LinkedHashMap<>();
    /** For each input, which arguments need a cast so that this overload is chosen. */
    final List<String> casts = new ArrayList<>();
    /** The class that a test names, or whose object it calls. */
    final JavaType home;
    /** Null unless it needs an object. */
    Owner receiver;
    JavaType result;
    /** Null for plain data. */
    Owner resultOwner;
    /** The classes under test that a result may turn out to have. */
    final List<Owner> refinements = new ArrayList<>();
    /** In place of the sort of its only input. */
    Object narrowedSort;
    /** How far it is from the code under test. */
    int depth;
    boolean isHelper;
    boolean isGetter;
    /** Whether its exceptions say nothing of the code under test. */
    boolean mustSucceed;
    boolean isAwaited;
    private Member member;

    Operation(Form form, String name, JavaType home, JavaType result) {
        this.form = form;
        this.name = name;
        this.home = home;
        this.result = result;
    }

    Operation of(AccessibleObject declared) {
        member = new Member(name, declared, new Types(), null, false);
        return this;
    }

    Operation taking(String inputName, JavaType type, String cast) {
        inputs.add(type);
        inputNames.add(inputName);
        casts.add(cast);
        return this;
    }

    boolean needsObject() {
        return form.compareTo(Form.METHOD) >= 0;
    }

    String title() {
        return home.raw.getSimpleName() + (name.equals("new") ? "" : "." + name);
    }

    Object call(Program program, Object object, Object[] values) throws ReflectiveOperationException {
        switch (form) {
            case OF_CONSTANT:
                Object[] rest = new Object[values.length - 1];
                System.arraycopy(values, 1, rest, 0, rest.length);
                return member.call(program, null, values[0], rest);
            case ASSIGN:
                ((Field) member.current(program)).set(object, values[0]);
                return null;
            case CONTENTS:
                return object;
            case SERIALIZED:
                return Serialized.copy(object, program.generation());
            case LENGTH:
                return Array.getLength(object);
            case INDEX:
                return Array.get(object, (Integer) values[0]);
            default:
                return member.call(program, null, object, values);
        }
    }

    /** As the catalogue lists it. */
    Map<String, Object> describe(String owner, Sorts sorts) {
        List<Object> listed = new ArrayList<>();
        List<Object> parameters = new ArrayList<>();
        for (int place = 0; place < inputs.size(); place++) {
            Object sort = sorts.ofInput(this, place);
            List<Object> hints = sort.equals("any") ? Sorts.HINTS : List.of();
            listed.add(Map.of("name", inputNames.get(place), "sort", sort, "hints", hints));
            Lambda lambda = Lambda.of(inputs.get(place));
            parameters.add(Map.of("type", inputs.get(place).toString(), "cast", casts.get(place),
                    "lambda", lambda == null ? List.of() : List.of(lambda.describe())));
        }
        handle.put("form", form.name().toLowerCase(Locale.ROOT));
        handle.put("home", home.toString());
        handle.put("result", result.toString());
        handle.put("parameters", parameters);
        handle.put("needs_variable", !refinements.isEmpty() || form == Form.STUB
                || (resultOwner != null && resultOwner.isRecorder));
        Map<String, Object> described = new LinkedHashMap<>(Map.of("name", name, "owner", owner, "usage", usage(),
                "inputs", listed, "returns", sorts.ofResult(this), "is_helper", isHelper, "handle", handle));
        if (name.equals("toString") && inputs.isEmpty()) {
            described.put("words", "text");
        }
        return described;
    }

    private String usage() {
        if (!needsObject()) {
            return name.equals("new") ? "constructor" : "function";
        }
        return form == Form.ASSIGN ? "setter" : isGetter ? "getter" : "method";
    }
}
