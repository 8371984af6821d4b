package sneakpath.junit;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Runs the test classes that a file of requests names. With `once`, it then exits. With `serve`, it
 * runs them with fresh classes for each line on descriptor 3, and answers on descriptor 4: `clean`
 * if the JVM is fit for another run, or else `spent`.
 */
public final class Main {
    /** JUnit's caches keep some classes of each run alive. */
    private static final int MOST_RUNS = 200;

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
                boolean isClean = runAfresh(new Request(file)) && runs < MOST_RUNS;
                answers.write((isClean ? "clean\n" : "spent\n").getBytes(StandardCharsets.UTF_8));
            }
        } finally {
            // What a hook wrote now would count for the next mutant.
            Runtime.getRuntime().halt(0);
        }
    }

    /** On a thread of its own, whose locals end with it. */
    private static boolean runAfresh(Request request) throws IOException, InterruptedException {
        JvmState before = new JvmState();
        boolean[] isSound = {false};
        try (FreshLoader loader = new FreshLoader()) {
            Thread thread = new Thread(() -> isSound[0] = run(request, loader), "main");
            thread.setContextClassLoader(loader);
            thread.start();
            thread.join();
            return isSound[0] && !loader.mayHaveChangedJvm() && before.restore();
        }
    }

    /** Tells whether the JVM has come to no harm. */
    private static boolean run(Request request, ClassLoader loader) {
        try (Results results = new Results(request)) {
            try {
                Class<?> kind = Class.forName("sneakpath.junit." + request.one("runner"));
                Engine engine = (Engine) kind.getDeclaredConstructor().newInstance();
                engine.run(classes(request, engine, loader), request, results);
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
            if (request.has("chosen") || standsAlone(type) && engine.accepts(type)) {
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
