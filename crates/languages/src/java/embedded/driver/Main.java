package sneakpath.driver;

import java.io.BufferedReader;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/**
 * Serves a Java class over the adapter protocol. Embedded in Sneakpath; needs Java 11.
 *
 * <p>The driver has no lambdas, streams or regular expressions, since they slow a JVM's start.
 */
public final class Main {
    private final Program program;
    private final OutputStream replies;
    private final StringBuilder line = new StringBuilder();
    private Subject subject;
    private Session session;

    private Main(Program program, OutputStream replies) {
        this.program = program;
        this.replies = replies;
    }

    /**
     * Takes the class's package, its file's name without ".java", and the folders of the user's classes.
     * The protocol is on descriptors 3 and 4, where the program's reads and prints cannot meet it.
     */
    public static void main(String[] args) throws IOException {
        Program program = new Program(args[0], args[1], Arrays.asList(args).subList(2, args.length));
        try (InputStream input = new FileInputStream("/dev/fd/3");
                OutputStream replies = new FileOutputStream("/dev/fd/4")) {
            BufferedReader requests = new BufferedReader(new InputStreamReader(input, StandardCharsets.UTF_8));
            Main main = new Main(program, replies);
            for (String request; (request = requests.readLine()) != null; ) {
                main.serve(Json.parse(request));
            }
        }
        exit();
    }

    static void exit() {
        // Shutdown hooks cannot wait for a turn.
        Threads.current = null;
        // The program's own threads must not keep the JVM alive, and a shutdown hook may join this one.
        new Thread() {
            @Override
            public void run() {
                System.exit(0);
            }
        }.start();
    }

    private void serve(Json request) throws IOException {
        try {
            if (request.get("op").text().equals("run")) {
                runBatch(request);
            } else {
                send(answer(request));
            }
        } catch (HarnessError error) {
            send(Map.of("harness_error", error.getMessage()));
        } catch (ReflectiveOperationException | LinkageError | TypeNotPresentException error) {
            send(Map.of("harness_error", program.refusal("loading it", error).getMessage()));
        }
    }

    private Object answer(Json request) throws ReflectiveOperationException {
        switch (request.get("op").text()) {
            case "hello":
                subject = new Subject(program, request.get("driver"));
                return subject.greeting();
            case "bind":
                session = new Session(program, subject, request);
                return Map.of();
            case "reset":
                session.reset();
                return Map.of();
            case "clean_up":
                return session.cleanUp();
            case "step":
            case "wait":
                Object reply = request.get("instance").isNull()
                        ? session.perform(session.prepare(request))
                        : session.performOnSecond(session.prepare(request));
                return reply instanceof String ? Map.of("outputs", reply) : reply;
            case "check":
                return session.check(request.get("state").text());
            default:
                throw new HarnessError("the Java driver does not support `" + request.get("op").text() + "`");
        }
    }

    private void runBatch(Json request) throws IOException, ReflectiveOperationException {
        List<Call> calls = new ArrayList<>();
        for (Json call : request.get("calls").items()) {
            calls.add(session.prepare(call));
        }
        for (Json steps : request.get("tests").items()) {
            List<Call> test = new ArrayList<>();
            for (Json step : steps.items()) {
                test.add(calls.get((int) step.number()));
            }
            send(session.run(test));
        }
    }

    private void send(Object reply) throws IOException {
        line.setLength(0);
        Json.write(reply, line);
        replies.write(line.append('\n').toString().getBytes(StandardCharsets.UTF_8));
    }
}
