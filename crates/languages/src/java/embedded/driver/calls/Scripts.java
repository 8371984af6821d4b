package sneakpath.driver;

import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import sneakpath.driver.Inputs.Held;
import sneakpath.driver.Inputs.Misfit;

/** Runs scripts, and writes what they did. */
final class Scripts {
    /** A test would really sleep for as long as a call has moved the clock. */
    private static final long MAX_SLEEP_MS = 50;
    private static final String VOID = "{\"void\":[]}";

    private final Program program;
    private final List<Operation> operations;
    private final Offers offers;
    private final Time time;
    private final Inputs inputs;
    private final Outputs outputs;
    private final Blames blames;
    private final StringBuilder changes = new StringBuilder();
    private boolean hasKeptState;

    /** The virtual clock of one script. */
    static final class Time implements Supplier<VirtualTime> {
        /** Null until it is used. */
        private volatile VirtualTime clock;
        private volatile boolean isUsed;

        @Override
        public VirtualTime get() {
            isUsed = true;
            if (clock == null) {
                clock = new VirtualTime();
            }
            return clock;
        }

        long elapsedMs() {
            return clock == null ? 0 : TimeUnit.NANOSECONDS.toMillis(clock.elapsed());
        }
    }

    Scripts(Program program, Listing listing, Time time) {
        this.program = program;
        this.time = time;
        operations = listing.operations;
        offers = listing.offers;
        inputs = new Inputs(program);
        outputs = new Outputs(offers);
        blames = new Blames(inputs);
    }

    void run(List<?> script, boolean keepsState, StringBuilder out) {
        if (hasKeptState && !keepsState) {
            restore();
        }
        hasKeptState = keepsState;
        time.clock = null;
        time.isUsed = false;
        inputs.clear();
        changes.setLength(0);
        out.append("{\"results\":[");
        boolean goesOn = true;
        for (int place = 0; goesOn && place < script.size(); place++) {
            goesOn = step(script.get(place), out.append(place == 0 ? "" : ","));
        }
        out.append(changes.length() == 0 ? "]" : "],\"changes\":[" + changes.substring(1) + "]");
        out.append(time.isUsed ? ",\"uses_time\":true" : "");
        if (Threads.current != null) {
            Threads.current.endAll();
        }
        Thread.interrupted();
        out.append(!keepsState && restore() ? ",\"leaves_state\":true}" : "}");
    }

    /** Gives whether there was anything to put back. */
    private boolean restore() {
        Threads threads = Threads.current;
        if (threads != null && threads.takeNeedForFreshClasses()) {
            program.loadAfresh();
            return true;
        }
        return program.restoreStatics();
    }

    /** Gives whether the script goes on. */
    private boolean step(Object step, StringBuilder out) {
        if (step instanceof List) {
            List<?> call = (List<?>) step;
            return call(operations.get(((Long) call.get(0)).intValue()), (Long) call.get(1), (List<?>) call.get(2), out);
        }
        Long inspected = (Long) ((Map<?, ?>) step).get("inspect");
        if (inspected != null) {
            outputs.inspect(inputs.earlier.get(inspected.intValue()).value, out);
        } else {
            pass((Long) ((Map<?, ?>) step).get("wait"));
            out.append(VOID);
        }
        return inputs.earlier.add(Held.NOTHING);
    }

    private void pass(long ms) {
        boolean wasUsed = time.isUsed;
        Guard.isOn = true;
        if (Threads.current == null) {
            time.get().pass(ms);
        } else {
            Threads.current.pass(TimeUnit.MILLISECONDS.toNanos(ms));
            wasUsed |= Threads.current.scheduler.strands().size() > 1;
        }
        Guard.isOn = false;
        time.isUsed = wasUsed;
    }

    private boolean call(Operation operation, Long receiver, List<?> data, StringBuilder out) {
        int start = out.length();
        int step = inputs.earlier.size();
        long before = time.elapsedMs();
        Held held = receiver == null ? Held.NOTHING : inputs.earlier.get(receiver.intValue());
        Object[] values = null;
        String[] given = null;
        Throwable thrown = null;
        Guard.isTripped = false;
        Guard.isOn = true;
        try {
            if (held.owner != operation.receiver) {
                throw new Misfit("it is a method of another class");
            }
            values = arguments(operation, data);
            given = describeChangeable(values, data);
            Object result = operation.form == Operation.Form.STUB ? StandIn.ofStub(inputs, operation.home, data)
                    : operation.call(program, held.value, values);
            Held made = report(operation, operation.isAwaited ? await(result) : result, out);
            followIterators(operation, held, made);
            inputs.earlier.add(made);
        } catch (InvocationTargetException | Error | ExecutionException error) {
            boolean isOfLoading = error instanceof ExceptionInInitializerError
                    || error.getCause() instanceof ExceptionInInitializerError;
            thrown = isOfLoading ? new Misfit("a class does not load") : Program.unwrap(error);
        } catch (ReflectiveOperationException | RuntimeException | InterruptedException | TimeoutException error) {
            thrown = new Misfit(error.getClass().getSimpleName());
        }
        Guard.isOn = false;
        // In a test, threads may or may not have run by the next call. So in a disturbed process they have not.
        if (Threads.current != null && !Caller.IS_DISTURBED) {
            pass(0);
        }
        if (Guard.isTripped || time.elapsedMs() - before > MAX_SLEEP_MS) {
            thrown = new Misfit(Guard.isTripped ? "it reaches outside the program" : "it sleeps");
        }
        if (held.isStale && !(thrown instanceof ConcurrentModificationException)) {
            thrown = new Misfit("its collection has changed, so it may do anything");
        }
        noteChanges(step, values, given);
        if (thrown == null) {
            return true;
        }
        out.setLength(start);
        inputs.earlier.subList(step, inputs.earlier.size()).clear();
        inputs.earlier.add(Held.NOTHING);
        return raise(thrown, operation, out);
    }

    private void followIterators(Operation operation, Held receiver, Held made) {
        Object source = receiver.source == null ? receiver.value : receiver.source;
        boolean isDerived = made.owner != null && (made.owner.isView || made.value instanceof Iterator);
        if (isDerived && made.value != receiver.value) {
            made.source = source;
        } else if (source != null && !operation.isGetter
                && (operation.result.raw == void.class || !(receiver.value instanceof Iterator))) {
            for (Held other : inputs.earlier) {
                other.isStale |= other != receiver && other.source == source && other.value instanceof Iterator;
            }
        }
    }

    private Object[] arguments(Operation operation, List<?> data) throws ReflectiveOperationException {
        Object[] values = new Object[data.size()];
        for (int place = 0; place < values.length; place++) {
            values[place] = inputs.convert(data.get(place), operation.inputs.get(place));
        }
        return values;
    }

    /** Null unless an argument is a collection or an array of plain data. */
    private String[] describeChangeable(Object[] values, List<?> data) {
        String[] described = null;
        for (int place = 0; place < values.length; place++) {
            Object datum = data.get(place);
            Map<?, ?> tagged = datum instanceof Map ? (Map<?, ?>) datum : Map.of();
            if (datum instanceof List || tagged.containsKey("set") || tagged.containsKey("map") || tagged.containsKey("bytes")) {
                described = described == null ? new String[values.length] : described;
                described[place] = describe(values[place]);
            }
        }
        return described;
    }

    private String describe(Object value) {
        StringBuilder text = new StringBuilder();
        return outputs.plain(value, text) ? text.toString() : null;
    }

    private void noteChanges(int step, Object[] values, String[] given) {
        for (int place = 0; given != null && place < given.length; place++) {
            String now = given[place] == null ? null : describe(values[place]);
            if (now != null && !now.equals(given[place])) {
                changes.append(",[").append(step).append(',').append(place).append(',').append(now).append(']');
            }
        }
    }

    private static Object await(Object result) throws ExecutionException, InterruptedException, TimeoutException {
        Object future = result instanceof CompletionStage ? ((CompletionStage<?>) result).toCompletableFuture() : result;
        // Only another thread could complete it.
        return ((Future<?>) future).get(Threads.current == null ? 0 : MAX_SLEEP_MS, TimeUnit.MILLISECONDS);
    }

    private Held report(Operation operation, Object result, StringBuilder out) throws ClassNotFoundException {
        if (operation.result.raw == void.class) {
            out.append(VOID);
            return Held.NOTHING;
        }
        Owner owner = result == null ? null : operation.resultOwner;
        for (Owner refined : operation.refinements) {
            if ((owner == null || owner.type.raw.isAssignableFrom(refined.type.raw))
                    && program.current(refined.type.raw).isInstance(result)) {
                owner = refined;
            }
        }
        owner = owner != null && owner.isView && result.getClass().getModule().isNamed() ? null : owner;
        boolean isValue = owner == null || Standard.isValue(owner.type.raw) && !owner.isTested;
        if (!(isValue && outputs.plain(result, out))) {
            int same = -1;
            for (int step = inputs.earlier.size() - 1; step >= 0 && !(result instanceof String); step--) {
                same = inputs.earlier.get(step).value == result && inputs.earlier.get(step).owner != null ? step : same;
            }
            String name = owner == null ? operation.result.raw.getSimpleName() : owner.name;
            Outputs.object(name, null, isValue ? outputs.digest(result) : null, same, out);
        }
        return new Held(result, owner == null ? operation.result : owner.type, owner);
    }

    private boolean raise(Throwable thrown, Operation operation, StringBuilder out) {
        String blame;
        String message;
        try {
            blame = blames.of(thrown instanceof ExecutionException && thrown.getCause() != null
                    ? thrown.getCause() : thrown, operation);
            message = thrown.getMessage();
        } catch (RuntimeException | Error ofItsMessage) {
            blame = Blames.CRASH;
            message = null;
        }
        Class<?> named = thrown.getClass();
        while (blame.equals(Blames.DELIBERATE) && !offers.isVisible(JavaType.of(named))) {
            named = named.getSuperclass();
        }
        Json.quote(Types.name(named), out.append("{\"raised\":{\"class\":"));
        // The JVM's own words on a null name the woven code's variables.
        boolean isShown = message != null && !(thrown instanceof NullPointerException && !blame.equals(Blames.DELIBERATE));
        if (!(isShown && Outputs.text(message, out.append(",\"message\":")))) {
            out.append(isShown ? "\"\"" : "");
        }
        List<String> handle = new ArrayList<>(List.of(JavaType.of(named).toString()));
        handle.addAll(message == null ? List.of("null") : message.isEmpty() ? List.of("empty") : List.of());
        Json.quote(String.join(" ", handle), out.append(",\"blame\":\"").append(blame).append("\",\"handle\":"));
        out.append("}}");
        return blame.equals(Blames.DELIBERATE);
    }
}
