package sneakpath.junit;

import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Writes each test's result as a line of JSON, and marks the test in the trace of a woven copy. */
final class Results implements Closeable {
    private static final int MAX_MESSAGE = 2000;
    private static final int MAX_CAUSES = 20;

    /** Whether the stack of this JVM has ever overflowed. */
    private static boolean hasOverflowed;

    private final Request request;
    private final OutputStream lines;
    /** Null unless the code is woven. */
    private final OutputStream trace;
    private final Class<?> runtime;
    private final Map<String, Integer> namesakes = new HashMap<>();
    private final Map<String, String> ids = new HashMap<>();
    private boolean hasFailure;
    private boolean hasExhaustedJvm;

    Results(Request request) throws IOException {
        this.request = request;
        lines = new FileOutputStream(request.one("results"));
        trace = request.has("trace") ? new FileOutputStream(request.one("trace"), true) : null;
        runtime = trace == null ? null : findRuntime();
        tellRuntime("restart");
    }

    private static Class<?> findRuntime() {
        try {
            return Class.forName("sneakpath.runtime.Switches");
        } catch (ClassNotFoundException noMutatedCodeHere) {
            return null;
        }
    }

    /** Gives the test's name, which no other test has. A suite or a subclass may run another's tests. */
    synchronized String begin(String unit, String type, String method, String id) {
        boolean isOwn = type.equals(unit) || type.startsWith(unit + "$");
        String name = request.nameOf(unit, id);
        if (name == null) {
            name = (isOwn ? "" : unit + " > ") + type + "." + method.replace("()", "");
        }
        int count = namesakes.getOrDefault(name, 0) + 1;
        namesakes.put(name, count);
        name = count == 1 ? name : name + " #" + count;
        ids.put(name, id);
        mark("b " + quoted(name));
        return name;
    }

    synchronized void end() {
        mark("e");
    }

    /** The name is empty for a failure of the unit itself, and the error is null for a pass. */
    synchronized void add(String unit, String name, Throwable error) {
        String key = error instanceof AssertionError ? "failure" : "error";
        String fault = error == null ? "" : ",\"" + key + "\":" + quoted(describe(error));
        String id = ids.containsKey(name) ? ",\"id\":" + quoted(ids.get(name)) : "";
        write(lines, "{\"unit\":" + quoted(unit) + ",\"name\":" + quoted(name) + id + fault + "}");
        hasFailure |= error != null;
    }

    /** Whether no further test need run. */
    synchronized boolean isSettled() {
        return hasFailure && request.has("stops");
    }

    /** A class whose initialiser ran out of stack or heap stays broken. */
    boolean hasExhaustedJvm() {
        return hasExhaustedJvm;
    }

    @Override
    public synchronized void close() throws IOException {
        tellRuntime("flush");
        write(lines, "{\"done\":true}");
        lines.close();
        if (trace != null) {
            trace.close();
        }
    }

    private String describe(Throwable error) {
        StringBuilder text = new StringBuilder();
        // An exception of the project's own may be mutated too.
        try {
            Throwable cause = error;
            for (int depth = 0; cause != null && depth < MAX_CAUSES; depth++) {
                hasExhaustedJvm |= mayBreakClasses(cause);
                text.append(depth == 0 ? "" : "; caused by ").append(cause);
                cause = cause.getCause();
            }
        } catch (RuntimeException | Error broken) {
            text.append(error.getClass().getName());
        }
        return text.substring(0, Math.min(text.length(), MAX_MESSAGE));
    }

    /** Endless recursion is common, and mostly does no harm. */
    private static boolean mayBreakClasses(Throwable error) {
        if (error instanceof StackOverflowError) {
            hasOverflowed = true;
            return Arrays.stream(error.getStackTrace()).map(StackTraceElement::getMethodName)
                    .anyMatch(method -> method.equals("<clinit>") || method.equals("loadClass"));
        }
        return error instanceof VirtualMachineError || hasOverflowed && error instanceof LinkageError;
    }

    private void mark(String line) {
        if (trace != null) {
            tellRuntime("flush");
            write(trace, line);
        }
    }

    private void tellRuntime(String method) {
        try {
            if (runtime != null) {
                runtime.getMethod(method).invoke(null);
            }
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException("the runtime of the mutated code failed", error);
        }
    }

    private static void write(OutputStream file, String line) {
        try {
            file.write((line + "\n").getBytes(StandardCharsets.UTF_8));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private static String quoted(String text) {
        StringBuilder out = new StringBuilder("\"");
        for (char letter : text.toCharArray()) {
            if (letter < ' ' || letter == '"' || letter == '\\') {
                out.append("\\u").append(Integer.toHexString(0x10000 + letter), 1, 5);
            } else {
                out.append(letter);
            }
        }
        return out.append('"').toString();
    }
}
