package sneakpath.junit;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Runs the tests that a file of requests names. With `once`, it then exits. With `serve`, it
 * runs them with fresh classes for each line on descriptor 3, and answers on descriptor 4: `clean`
 * if the JVM is fit for another run, or else why it is not.
 */
public final class Main {
    /** Caches may keep the classes of each run alive. */
    private static final long MOST_BYTES_OF_CLASSES = 300 << 20;
    private static final int RUNS_BETWEEN_WEIGHINGS = 25;

    private Main() {}

    public static void main(String[] arguments) throws Exception {
        String file = arguments[1];
        for (Map.Entry<String, String> property : new Request(file).table("property").entrySet()) {
            System.setProperty(property.getKey(), property.getValue());
        }
        if (arguments[0].equals("once")) {
            run(new Request(file), ClassLoader.getSystemClassLoader());
            System.exit(0);
        }
        try (InputStream requests = new FileInputStream("/dev/fd/3");
                OutputStream answers = new FileOutputStream("/dev/fd/4")) {
            for (int runs = 1; requests.read() >= 0; runs++) {
                String harm = runAfresh(new Request(file));
                if (harm == null && runs % RUNS_BETWEEN_WEIGHINGS == 0 && isFull()) {
                    harm = "it is full of classes";
                }
                String answer = harm == null ? "clean" : harm.replace('\n', ' ');
                answers.write((answer + "\n").getBytes(StandardCharsets.UTF_8));
            }
        } finally {
            // What a hook wrote now would count for the next mutant.
            Runtime.getRuntime().halt(0);
        }
    }

    private static boolean isFull() {
        return ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed() > MOST_BYTES_OF_CLASSES;
    }

    /** On a thread of its own, whose locals end with it. Gives the harm that it may have done, or null. */
    private static String runAfresh(Request request) throws IOException, InterruptedException {
        if (!request.has("trace")) {
            // It is a plain edit.
            FreshLoader.forgetFiles();
        }
        JvmState before = new JvmState();
        boolean[] isSound = {false};
        try (FreshLoader loader = new FreshLoader()) {
            Thread thread = new Thread(() -> isSound[0] = run(request, loader), "main");
            thread.setContextClassLoader(loader);
            thread.start();
            thread.join();
            if (!isSound[0]) {
                return "it ran out of memory, or JUnit failed";
            }
            return loader.possibleChange() == null ? before.restore() : loader.possibleChange();
        }
    }

    /** Tells whether the JVM has come to no harm. */
    private static boolean run(Request request, ClassLoader loader) {
        try (Results results = new Results(request)) {
            try {
                Class<?> kind = Class.forName("sneakpath.junit." + request.one("runner"));
                Engine engine = (Engine) kind.getDeclaredConstructor().newInstance();
                if (request.has("class")) {
                    engine.run(classes(request, engine, loader), request, results);
                }
                for (Map.Entry<String, List<String>> tests : request.chosenTests().entrySet()) {
                    if (!results.isSettled()) {
                        engine.runChosen(tests.getKey(), tests.getValue(), request, results);
                    }
                }
            } catch (ReflectiveOperationException | RuntimeException | Error error) {
                results.add("", "", error);
                return false;
            }
            return !results.hasExhaustedJvm();
        } catch (IOException error) {
            error.printStackTrace();
            return false;
        }
    }

    private static List<Class<?>> classes(Request request, Engine engine, ClassLoader loader)
            throws ClassNotFoundException {
        List<Class<?>> classes = new ArrayList<>();
        for (String name : request.all("class")) {
            Class<?> type = Class.forName(name, false, loader);
            if (request.has("vetted") || standsAlone(type) && engine.accepts(type)) {
                classes.add(type);
            }
        }
        return classes;
    }

    /** An inner class runs as a part of its outer one. */
    private static boolean standsAlone(Class<?> type) {
        return type.getEnclosingClass() == null || type.isMemberClass() && Modifier.isStatic(type.getModifiers());
    }
}
