package sneakpath.driver;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** The object under test, and how to make it. */
final class Subject {
    final Arguments arguments;
    /** A member's handle is its place here. */
    final List<Member> members = new ArrayList<>();
    /** Null until an input constructs it, if a reset cannot. */
    Object object;
    Surroundings surroundings = new Surroundings();
    /** The instance that is not in use. The second one has no surroundings until its first step. */
    private Object otherObject;
    private Surroundings otherSurroundings;
    private final Program program;
    private final TimeCalls.Rewriting timeCalls = new TimeCalls.Rewriting();
    private final Type type;
    private final Class<?> rawType;
    private final List<Member> makers;
    private final List<Json> given;
    /** Null if no maker takes the given arguments. */
    private final Call making;

    Subject(Program program, Json settings) throws ReflectiveOperationException {
        this.program = program;
        if (Boolean.TRUE.equals(settings.get("interface").get("has_time").value)) {
            SystemTime.follow(this, Boolean.TRUE.equals(settings.get("has_real_date").value));
            program.rewriting = timeCalls;
        }
        String name = settings.get("name").text();
        Class<?> named = name == null ? program.mainClass() : program.find(name);
        makers = named == null ? factories(name) : Members.constructors(named);
        type = named == null ? makers.get(0).result() : named;
        rawType = new Types().raw(type);
        arguments = new Arguments(program, this, rawType);
        given = settings.get("arguments").items();
        Member maker = arguments.choose(makers, given);
        making = maker == null ? null : new Call(maker, given, null);
        if (maker == null && (named == null || !given.isEmpty())) {
            throw cannotMake();
        }
        make();
        list(settings.get("paths").items());
    }

    Map<String, Object> greeting() {
        List<Object> described = new ArrayList<>();
        boolean hasClock = timeCalls.followWaits() || making != null && making.member.takesClock();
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
            signatures.add(maker.signature());
        }
        String problem = makers.isEmpty()
                ? "`" + Types.name(rawType) + "` has no constructor to call"
                : signatures + " cannot be called with " + (given.isEmpty() ? "no arguments" : "these `arguments`");
        return new HarnessError(problem + ": set `arguments` in sneakpath.toml, name a static factory as in "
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
        program.restoreStatics();
        make();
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
            surroundings.runDueTasks();
        } catch (ReflectiveOperationException | LinkageError error) {
            throw program.refusal("`" + making.member.signature() + "`", error);
        }
        if (object == null) {
            throw new HarnessError("`" + making.member.signature() + "` returned null");
        }
    }

    private List<Member> factories(String name) {
        int dot = name.lastIndexOf('.');
        Class<?> owner = dot < 0 ? program.mainClass() : program.find(name.substring(0, dot));
        List<Member> found = owner == null ? List.of() : Members.factories(owner, name.substring(dot + 1));
        if (found.isEmpty()) {
            throw new HarnessError(program.noClass(name) + ", and no static method of that name returns an object");
        }
        return found;
    }

    private void list(List<Json> paths) throws ReflectiveOperationException {
        List<Member> all = Members.of(type, object);
        all.addAll(Members.constructors(rawType));
        Set<String> names = new HashSet<>();
        for (Member member : all) {
            if (!member.isPrivate()) {
                members.add(member);
                names.add(member.name);
            }
        }
        for (Json path : paths) {
            if (names.add(path.text())) {
                follow(path.text(), path.text(), all, null);
            }
        }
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
