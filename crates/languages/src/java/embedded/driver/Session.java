package sneakpath.driver;

import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Performs the model's calls on the object, through the members that are bound to them. */
final class Session {
    private final Program program;
    private final Subject subject;
    private final Map<String, Input> inputs = new HashMap<>();
    private final Map<String, Member> observers = new LinkedHashMap<>();
    private final Map<String, Shape> observedShapes = new HashMap<>();
    private final Map<String, Member> checks = new HashMap<>();
    private final Member wait;
    private final Member state;
    /** The first observer that gives a collection, by which an object of the class is read. */
    private Member contents;
    /** Whether an input calls `close`. */
    private boolean closes;
    private boolean isUsed;

    Session(Program program, Subject subject, Json binding) throws ReflectiveOperationException {
        this.program = program;
        this.subject = subject;
        boolean canStart = subject.isMadeByReset();
        boolean needsObject = false;
        for (Json input : binding.get("inputs").items()) {
            Member member = member(input.get("name").text(), input.get("member"));
            inputs.put(input.get("name").text(), new Input(member, input));
            canStart |= member.creates;
            closes |= member.name.equals("close");
            needsObject |= member.needsObject();
        }
        if (needsObject && !canStart) {
            throw subject.cannotMake();
        }
        for (Json observer : binding.get("observers").items()) {
            String name = observer.get(0).text();
            observers.put(name, member(name, observer.get(2)));
            observedShapes.put(name, Shape.of(observer.get(1)));
            if (contents == null && observedShapes.get(name).is("collection")) {
                contents = observers.get(name);
            }
        }
        for (Json check : binding.get("checks").items()) {
            checks.put(check.get(0).text(), member(check.get(0).text(), check.get(1)));
        }
        wait = member("wait", binding.get("wait"));
        state = member("state", binding.get("state"));
        if (wait != null && program.rewriting != null) {
            // The class keeps its own time, and what was made so far has seen the virtual one.
            subject.leaveTimeAlone();
            isUsed = true;
        }
    }

    Call prepare(Json request) {
        Call call = callFor(request);
        call.isObserved = request.get("observe").isNull();
        return call;
    }

    private Call callFor(Json request) {
        if (request.get("op").text().equals("wait")) {
            return new Call(wait, List.of(request.get("ms")));
        }
        Input input = inputs.get(request.get("input").text());
        if (input == null) {
            throw new HarnessError("`" + request.get("input").text() + "` is no input of the model");
        }
        return new Call(input.member, request.get("args").items(), input.parameters, input.returns);
    }

    void reset() {
        // Another mutant may make another object.
        if (isUsed || program.mutation.isPresent()) {
            // An object that is still there belongs to a test that has failed, or to none.
            cleanUp();
            program.mutation.next();
            subject.reset();
            isUsed = false;
        }
    }

    /** Closes the objects of a test, and gives the reply. */
    Map<String, Object> cleanUp() {
        isUsed = true;
        List<Throwable> refusals = subject.close();
        if (Threads.current != null) {
            Threads.current.endAll();
        }
        for (Throwable thrown : refusals) {
            // An object may refuse to be closed twice, or in some states. A model that closes it says when.
            boolean isRefusal = closes || thrown instanceof IllegalStateException || !(thrown instanceof RuntimeException);
            if (thrown instanceof Error || !isRefusal) {
                return Map.of("error", "`close` raised " + program.describe(thrown));
            }
        }
        return Map.of();
    }

    /** The replies of one test, or else that of its failed clean-up. */
    Object run(List<Call> test) {
        reset();
        List<Object> replies = new ArrayList<>(test.size());
        for (Call call : test) {
            replies.add(perform(call));
        }
        Map<String, Object> failure = cleanUp();
        return failure.isEmpty() ? replies : failure;
    }

    /** The reply: a map of its fields, or a text if one output is all there is to say. */
    Object perform(Call call) {
        isUsed = true;
        Map<String, Object> reply = new LinkedHashMap<>();
        List<String> outputs = new ArrayList<>();
        try {
            Object result = invoke(call);
            if (call.returns == null) {
                // A method that returns its own object does so for chaining.
                subject.surroundings.emit(result == subject.object ? null : result);
            } else if (call.member.result() != void.class) {
                reply.put("value", value(result, call.returns));
            }
        } catch (HarnessError error) {
            throw error;
        } catch (Throwable thrown) {
            addError(Program.unwrap(thrown), reply);
        }
        settle(reply);
        try {
            subject.results.addTexts(subject.surroundings.takeEmitted(), outputs);
        } catch (Throwable thrown) {
            addError(thrown, reply);
        }
        if (call.isObserved) {
            observe(reply);
        }
        if (reply.isEmpty() && outputs.size() == 1) {
            return outputs.get(0);
        }
        if (!outputs.isEmpty()) {
            reply.put("outputs", outputs);
        }
        return reply;
    }

    Object performOnSecond(Call call) {
        isUsed = true;
        subject.swapInstances();
        try {
            subject.makeIfNew();
            return perform(call);
        } finally {
            subject.swapInstances();
        }
    }

    Map<String, Object> check(String name) {
        Member check = checks.get(name);
        try {
            boolean fails = canCall(check) && Boolean.FALSE.equals(read(check, subject.object));
            return fails ? Map.of("error", "`" + check.name + "` returned false") : Map.of();
        } catch (Throwable thrown) {
            return Map.of("error", "`" + check.name + "` raised " + program.describe(Program.unwrap(thrown)));
        }
    }

    private Object invoke(Call call) throws ReflectiveOperationException, InterruptedException {
        if (call.member == null) {
            subject.surroundings.pass(call.given.get(0).number());
            return null;
        }
        if (!canCall(call.member)) {
            throw new IllegalStateException("no input has constructed the object yet");
        }
        Object[] values = call.values(program, subject.arguments);
        Object result = subject.surroundings.await(subject.call(call.member, subject.object, values));
        if (call.member.creates) {
            subject.object = result;
        }
        return result;
    }

    private Object value(Object result, Shape shape) throws ReflectiveOperationException, InterruptedException {
        boolean isOpaque = contents != null && shape.is("collection") && !(result instanceof Iterable)
                && subject.isOwn(result);
        return subject.results.value(isOpaque ? read(contents, result) : result, shape);
    }

    /** Runs what the call has set going. A thread's death is told even if the call's own error was expected. */
    private void settle(Map<String, Object> reply) {
        try {
            subject.surroundings.pass(0);
        } catch (InvocationTargetException thrown) {
            addError(Program.unwrap(thrown), reply);
        }
        Throwable death = Threads.current == null ? null : Threads.current.takeFailure();
        if (death instanceof HarnessError) {
            throw (HarnessError) death;
        } else if (death != null) {
            reply.clear();
            addError(death, reply);
            reply.put("error", reply.get("error") + " (in another thread)");
        }
    }

    private void addError(Throwable error, Map<String, Object> reply) {
        List<String> bases = new ArrayList<>();
        for (Class<?> base = error.getClass().getSuperclass(); base != Object.class; base = base.getSuperclass()) {
            bases.add(Types.name(base));
        }
        reply.putIfAbsent("error", program.describe(error));
        reply.putIfAbsent("error_bases", bases);
    }

    /** An exception here is a wrong value, which matters only where the model predicts one. */
    private void observe(Map<String, Object> reply) {
        if (!observers.isEmpty()) {
            Map<String, Object> observed = new LinkedHashMap<>();
            for (Map.Entry<String, Member> observer : observers.entrySet()) {
                try {
                    if (canCall(observer.getValue())) {
                        Object value = read(observer.getValue(), subject.object);
                        Shape shape = observedShapes.get(observer.getKey());
                        observed.put(observer.getKey(), subject.results.value(value, shape));
                    }
                } catch (Throwable thrown) {
                    observed.put(observer.getKey(), Results.foreign(program.describe(Program.unwrap(thrown))));
                }
            }
            reply.put("observed", observed);
        }
        if (state != null && canCall(state)) {
            try {
                List<String> active = new ArrayList<>();
                subject.results.addTexts(read(state, subject.object), active);
                reply.put("state", active);
            } catch (Throwable thrown) {
                reply.put("state", "unknown, for " + program.describe(Program.unwrap(thrown)));
            }
        }
    }

    private Object read(Member member, Object object) throws ReflectiveOperationException, InterruptedException {
        Object[] values = member.isVariadic()
                ? subject.arguments.convertAll(member, List.of(), List.of()) : Member.NO_ARGUMENTS;
        return subject.surroundings.await(subject.call(member, object, values));
    }

    private boolean canCall(Member member) {
        return subject.object != null || !member.needsObject();
    }

    /** What the binding gives for a name of the model. */
    private Member member(String name, Json bound) throws ReflectiveOperationException {
        if (bound.isNull()) {
            return null;
        }
        return bound.get("role").text().equals("expression")
                ? Expressions.of(program, name, bound.get("name").text())
                : subject.members.get((int) bound.get("handle").number());
    }

    private static final class Input {
        final Member member;
        final List<Shape> parameters;
        /** Null if the result stands for outputs. */
        final Shape returns;

        Input(Member member, Json signature) {
            this.member = member;
            parameters = Shape.ofEach(signature.get("parameters"));
            returns = signature.get("returns").isNull() ? null : Shape.of(signature.get("returns"));
        }
    }
}
