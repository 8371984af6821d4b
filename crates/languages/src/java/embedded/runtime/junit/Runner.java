package sneakpath.driver;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** Keeps a test framework loaded, and runs tests by name. It answers on descriptors 3 and 4. */
abstract class Runner {
    /** Finds the tests in these classes, and forgets any others. */
    abstract void discover(List<Class<?>> classes);

    /** The tests that are not skipped. Only running them shows which those are. */
    abstract List<String> list();

    /** What the test threw, or null. */
    abstract Throwable run(String test);

    /** A name that no test has yet. */
    static String fresh(String name, Map<String, ?> taken) {
        String candidate = name;
        for (int count = 2; taken.containsKey(candidate); count++) {
            candidate = name + " #" + count;
        }
        return candidate;
    }

    /** Takes a file that names the test classes, one on each line, and the folders of all classes. */
    final void serve(String[] args) throws IOException {
        Program program = new Program("", "", Arrays.asList(args).subList(1, args.length));
        try (BufferedReader requests = new BufferedReader(
                        new InputStreamReader(new FileInputStream("/dev/fd/3"), StandardCharsets.UTF_8));
                OutputStream replies = new FileOutputStream("/dev/fd/4")) {
            for (String line; (line = requests.readLine()) != null; ) {
                Json request = Json.parse(line);
                switch (request.get("op").text()) {
                    case "list":
                        // A process that runs mutants is told the names, and must not run anything unasked.
                        send(load(program, args[0], System.getenv("SNEAKPATH_CONTROL") == null), replies);
                        break;
                    case "run":
                        for (Json test : request.get("tests").items()) {
                            program.mutation.next();
                            send(verdict(test.text()), replies);
                        }
                        break;
                    case "changed":
                        send(Map.of("changed", program.hasMutatedCodeChanged()), replies);
                        break;
                    case "renew":
                        program.loadAfresh();
                        send(load(program, args[0], false), replies);
                        break;
                    default:
                        program.mutation.next();
                        send(Map.of(), replies);
                }
            }
        }
        System.exit(0);
    }

    private Object load(Program program, String classesFile, boolean lists) throws IOException {
        try {
            List<Class<?>> classes = new ArrayList<>();
            for (String name : Files.readAllLines(Path.of(classesFile))) {
                classes.add(Class.forName(name, false, program.generation()));
            }
            discover(classes);
            return Map.of("tests", lists ? list() : List.of());
        } catch (ClassNotFoundException | RuntimeException | LinkageError error) {
            return Map.of("error", "JUnit cannot load the tests: " + describe(error));
        }
    }

    private Object verdict(String test) {
        Throwable thrown;
        try {
            thrown = run(test);
        } catch (RuntimeException | Error escaped) {
            // JUnit 5 lets an OutOfMemoryError through.
            thrown = escaped;
        }
        Thread.interrupted();
        return thrown == null ? Map.of() : Map.of(thrown instanceof AssertionError ? "failure" : "error", describe(thrown));
    }

    private static String describe(Throwable error) {
        try {
            return error.getCause() == null ? error.toString() : error + ", from " + error.getCause();
        } catch (RuntimeException | Error inMutatedCode) {
            return error.getClass().getName();
        }
    }

    private static void send(Object reply, OutputStream replies) throws IOException {
        StringBuilder line = new StringBuilder();
        Json.write(reply, line);
        replies.write(line.append('\n').toString().getBytes(StandardCharsets.UTF_8));
    }
}
