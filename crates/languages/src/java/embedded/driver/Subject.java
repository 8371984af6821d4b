package sneakpath.driver;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Supplier;

/** The object under test, and how to make it. */
final class Subject implements Supplier<VirtualTime> {
    final Arguments arguments;
    final Results results;
    final Handles handles = new Handles();
    /** A member's handle is its place here. */
    final List<Member> members = new ArrayList<>();
    /** Null until an input constructs it, if a reset cannot. */
    Object object;
    Surroundings surroundings = new Surroundings();
    /** The instance that is not in use. The second one has no surroundings until its first step. */
    private Object otherObject;
    private Surroundings otherSurroundings;
    private final Program program;
    /** The full name of a library's class, or null. */
    private final String library;
    private final Type type;
    private final Class<?> rawType;
    private final List<Member> makers;
    private final List<Json> given;
    private final Map<?, ?> keywords;
    /** Null if no maker takes the given arguments. */
    private final Call making;

    Subject(Program program, Json settings) throws ReflectiveOperationException {
        this.program = program;
        takeOverTime(settings.get("interface").get("has_time").isTrue(), settings.get("has_real_date").isTrue());
        library = settings.get("library").text();
        String name = settings.get("name").text();
        Class<?> named = name == null ? mainClass() : library == null ? program.find(name) : null;
        makers = named == null ? factories(name) : Members.constructors(named);
        type = named == null ? makers.get(0).result() : named;
        rawType = new Types().raw(type);
        List<Shape> shapes = Shape.ofInputs(settings.get("interface").get("inputs"));
        arguments = new Arguments(program, this, rawType, shapes);
        results = new Results(handles, shapes);
        given = settings.get("arguments").items();
        keywords = (Map<?, ?>) settings.get("keywords").value;
        String construct = settings.get("construct").text();
        making = construct == null ? chooseMaker() : new Call(Expressions.construction(program, construct), List.of());
        if (making == null && (named == null || !given.isEmpty() || !keywords.isEmpty())) {
            throw cannotMake();
        }
        make();
        list(settings.get("paths").items());
    }

    private void takeOverTime(boolean hasTime, boolean hasRealDate) {
        // The client of a real server waits for that, and so its threads stay real.
        boolean hasThreads = System.getProperty(Agent.PROPERTY) != null && !hasRealDate;
        if (hasThreads) {
            SystemTime.follow(this, hasTime, false);
            program.rewriting = new Rewriting(true, SystemTime.class, Waits.class, AsyncCalls.class);
            Threads.begin(program.rewriting, hasTime);
        } else if (hasTime) {
            SystemTime.follow(this, true, hasRealDate);
            program.rewriting = new Rewriting(false, SystemTime.class, Waits.class);
        }
    }

    /** The clock of the instance that is in use. */
    @Override
    public VirtualTime get() {
        return surroundings.clock();
    }

    /** The first that takes the arguments, or null. */
    private Call chooseMaker() throws ReflectiveOperationException {
        for (Member maker : makers) {
            List<String> names = keywords.isEmpty() ? List.of() : Keywords.inOrder(maker, keywords.keySet());
            List<Json> values = new ArrayList<>(given);
            for (int index = 0; names != null && index < names.size(); index++) {
                values.add(new Json(keywords.get(names.get(index))));
            }
            if (names != null && arguments.fit(maker, values)) {
                return new Call(maker, values);
            }
        }
        return null;
    }

    Map<String, Object> greeting() {
        List<Object> described = new ArrayList<>();
        boolean hasClock = program.rewriting != null && program.rewriting.followsWaits();
        hasClock |= making != null && making.member.takesClock();
        for (Member member : members) {
            described.add(member.describe(described.size(), arguments));
            hasClock |= making == null && member.takesClock();
        }
        String name = new Types().written(type);
        return Map.of("protocol", 1, "batch", true, "instances", true, "unobserved", true, "clean_up", true,
                "class", name, "members", described, "has_clock", hasClock);
    }

    boolean isMadeByReset() {
        return making != null;
    }

    /** Whether the value is of the class under test. */
    boolean isOwn(Object value) throws ClassNotFoundException {
        return program.current(rawType).isInstance(value);
    }

    HarnessError cannotMake() {
        StringJoiner signatures = new StringJoiner("` or `", "`", "`");
        for (Member maker : makers) {
            signatures.add(maker.signature(!keywords.isEmpty()));
        }
        boolean hasNone = given.isEmpty() && keywords.isEmpty();
        String problem = makers.isEmpty()
                ? "`" + Types.name(rawType) + "` has no constructor to call"
                : signatures + " cannot be called with " + (hasNone ? "no arguments" : "these `arguments`");
        return new HarnessError(problem + ": set `arguments` or `construct` in sneakpath.toml, name a static factory as in "
                + "File.java:create, or bind an input to \"new\" under [methods]");
    }

    /** Lets go of both objects. Gives what closing them threw. */
    List<Throwable> close() {
        List<Throwable> thrown = new ArrayList<>();
        for (Object each : new Object[] {object, otherObject}) {
            try {
                if (each instanceof AutoCloseable) {
                    ((AutoCloseable) each).close();
                }
            } catch (Exception | Error error) {
                thrown.add(error);
            }
        }
        object = null;
        otherObject = null;
        return thrown;
    }

    void reset() {
        // An interrupt that the test left behind would fail the next one.
        Thread.interrupted();
        otherSurroundings = null;
        surroundings = new Surroundings();
        handles.clear();
        Threads threads = Threads.current;
        if (threads != null && threads.takeNeedForFreshClasses()) {
            program.loadAfresh();
        } else {
            program.restoreStatics();
        }
        if (threads != null) {
            // To learn what a class's initialiser leaves, it may have been run once more.
            threads.endAll();
        }
        make();
    }

    /** For a class that keeps its own time. */
    void leaveTimeAlone() {
        Threads.stop();
        SystemTime.follow(this, false, true);
        program.rewriting = null;
        program.loadAfresh();
    }

    void swapInstances() {
        Object first = object;
        Surroundings around = surroundings;
        object = otherObject;
        surroundings = otherSurroundings;
        otherObject = first;
        otherSurroundings = around;
    }

    void makeIfNew() {
        if (surroundings == null) {
            surroundings = new Surroundings();
            make();
        }
    }

    Object call(Member member, Object receiver, Object[] values) throws ReflectiveOperationException {
        return member.call(program, surroundings, receiver, values);
    }

    private void make() {
        if (making == null) {
            return;
        }
        try {
            object = call(making.member, null, making.values(program, arguments));
            surroundings.pass(0);
        } catch (ReflectiveOperationException | LinkageError error) {
            throw program.refusal("`" + making.member.signature() + "`", error);
        }
        if (object == null) {
            throw new HarnessError("`" + making.member.signature() + "` returned null");
        }
    }

    private Class<?> mainClass() {
        return library == null ? program.mainClass() : program.libraryClass(library);
    }

    private List<Member> factories(String name) {
        int dot = name.lastIndexOf('.');
        Class<?> owner = dot < 0 ? mainClass() : program.find(name.substring(0, dot));
        List<Member> found = owner == null ? List.of() : Members.factories(owner, name.substring(dot + 1));
        if (found.isEmpty() && library != null) {
            throw new HarnessError("`" + library + "` has no static method `" + name + "` that returns an object");
        } else if (found.isEmpty()) {
            throw new HarnessError(program.noClass(name) + ", and no static method of that name returns an object");
        }
        return found;
    }

    private void list(List<Json> paths) throws ReflectiveOperationException {
        List<Member> all = Members.of(object == null || isOwn(object) ? type : object.getClass(), object);
        all.addAll(Members.constructors(rawType));
        Set<String> names = new HashSet<>();
        for (Member member : all) {
            if (!member.isPrivate()) {
                members.add(member);
                names.add(member.name);
            }
        }
        for (Json path : paths) {
            if (names.add(path.text()) && isPath(path.text())) {
                follow(path.text(), path.text(), all, null);
            }
        }
    }

    /** Names are compared by their letters, so the expression `size()` would pass for one. */
    private static boolean isPath(String text) {
        for (char letter : text.toCharArray()) {
            if (letter != '.' && !Character.isJavaIdentifierPart(letter)) {
                return false;
            }
        }
        return true;
    }

    /** Adds the members that the rest of a path leads to. */
    private void follow(String path, String rest, List<Member> offered, Member owner)
            throws ReflectiveOperationException {
        int dot = rest.indexOf('.');
        for (Member member : Members.named(offered, dot < 0 ? rest : rest.substring(0, dot))) {
            Member reached = member.at(path, owner);
            if (dot < 0) {
                members.add(reached);
            } else if (member.parameters.isEmpty() && !member.creates) {
                follow(path, rest.substring(dot + 1), Members.of(member.result(), peek(reached)), reached);
                return;
            }
        }
    }

    /** What a part of a path holds now, or null if it is not there yet. */
    private Object peek(Member member) throws ReflectiveOperationException {
        try {
            return call(member, object, Member.NO_ARGUMENTS);
        } catch (InvocationTargetException | NullPointerException absent) {
            return null;
        }
    }
}
