package sneakpath.driver;

import java.io.BufferedReader;
import java.io.File;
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

/** Calls Java code that has no model. Embedded in Sneakpath; needs Java 11, and the driver as an agent. */
public final class Caller {
    static final boolean IS_DISTURBED = System.getenv("SNEAKPATH_DISTURBED") != null;

    private final Json plan;
    private final File compiled;
    private final Program program;
    private final Scripts.Time time = new Scripts.Time();
    private Scripts scripts;
    /** Null unless the process is disturbed. */
    private Disorder disorder;

    private Caller(Json plan, List<String> folders) throws IOException {
        this.plan = plan;
        compiled = new File(folders.get(0));
        program = new Program("", "", folders);
    }

    /** Takes the `Plan` of `caller/mod.rs`, and the folders of the user's classes. The protocol is on 3 and 4. */
    public static void main(String[] args) throws IOException {
        Caller caller = new Caller(Json.parse(args[0]), Arrays.asList(args).subList(1, args.length));
        try (InputStream input = new FileInputStream("/dev/fd/3");
                OutputStream replies = new FileOutputStream("/dev/fd/4")) {
            BufferedReader requests = new BufferedReader(new InputStreamReader(input, StandardCharsets.UTF_8), 1 << 16);
            for (String request; (request = requests.readLine()) != null; ) {
                caller.serve(Json.parse(request), replies);
            }
        }
        Main.exit();
    }

    private void serve(Json request, OutputStream replies) throws IOException {
        StringBuilder line = new StringBuilder();
        if (request.get("op").text().equals("list")) {
            Json.write(list(), line);
            send(line, replies);
            return;
        }
        program.mutation.next();
        for (Json script : request.get("scripts").items()) {
            boolean keepsState = request.get("keeps_state").isTrue();
            if (disorder == null) {
                scripts.run((List<?>) script.value, keepsState, line);
            } else {
                disorder.run(scripts, (List<?>) script.value, keepsState, line);
            }
            program.mutation.next();
            send(line, replies);
        }
    }

    private static void send(StringBuilder line, OutputStream replies) throws IOException {
        replies.write(line.append('\n').toString().getBytes(StandardCharsets.UTF_8));
        line.setLength(0);
    }

    private Object list() {
        try {
            takeOver();
            List<Class<?>> relatives = new ArrayList<>();
            for (Json name : plan.get("relatives").items()) {
                relatives.add(find(name.text()));
            }
            Listing listing = new Listing(relatives);
            loadSubjects(listing);
            for (Json subject : plan.get("subjects").items()) {
                add(find(subject.get("class").text()), subject.get("name").text(), listing);
            }
            listing.complete();
            scripts = new Scripts(program, listing, time);
            Object catalogue = listing.catalogue();
            program.restoreStatics();
            return catalogue;
        } catch (HarnessError error) {
            return Map.of("error", error.getMessage());
        } catch (ReflectiveOperationException | RuntimeException | Error error) {
            return Map.of("error", program.refusal("loading the code", error).getMessage());
        }
    }

    private void takeOver() {
        Guard.install();
        disorder = IS_DISTURBED ? new Disorder(program) : null;
        SystemTime.follow(time, true, false);
        if (plan.get("has_threads").isTrue()) {
            program.rewriting = new Rewriting(true, SystemTime.class, Waits.class, AsyncCalls.class);
            Threads.begin(program.rewriting, true);
        } else {
            program.rewriting = new Rewriting(false, SystemTime.class, Waits.class);
        }
    }

    /** A class that fails as it loads is no reason to leave the others uncalled. */
    private void loadSubjects(Listing listing) throws ClassNotFoundException {
        int left = plan.get("subjects").items().size();
        for (Json subject : plan.get("subjects").items()) {
            Class<?> type = find(subject.get("class").text());
            listing.offers.homes.addAll(Program.owns(type) ? List.of(type.getPackageName()) : List.of());
            try {
                initialise(type);
            } catch (LinkageError error) {
                if (--left == 0) {
                    throw error;
                }
                // The lines of woven code are not the user's, so no place is named.
                listing.passedOver.put(type.getSimpleName(), "loading it raised " + Program.unwrap(error));
            }
        }
    }

    /** With the classes in it, so that what runs only once has run before the first script. */
    private void initialise(Class<?> type) throws ClassNotFoundException {
        Class.forName(type.getName(), true, type.getClassLoader());
        String[] files = new File(compiled, type.getPackageName().replace('.', '/')).list();
        String prefix = prefixOf(type);
        for (String file : files == null ? new String[0] : files) {
            if ((prefix + file).startsWith(type.getName() + "$") && file.endsWith(".class")) {
                Class.forName(prefix + file.substring(0, file.lastIndexOf('.')), true, type.getClassLoader());
            }
        }
    }

    /** The name is null for all, or that of a class, or of a static method. */
    private void add(Class<?> type, String name, Listing listing) {
        Class<?> named = name == null ? type : near(type, name);
        if (named != null) {
            listing.addClass(named);
            return;
        }
        int dot = name.lastIndexOf('.');
        Class<?> home = dot < 0 ? null : near(type, name.substring(0, dot));
        listing.addFunction(home == null ? type : home, home == null ? name : name.substring(dot + 1));
    }

    private Class<?> near(Class<?> type, String name) {
        return program.find(prefixOf(type), type.getName(), name);
    }

    private static String prefixOf(Class<?> type) {
        return type.getPackageName().isEmpty() ? "" : type.getPackageName() + ".";
    }

    private Class<?> find(String name) {
        Class<?> type = program.load(name);
        return type == null ? program.libraryClass(name) : type;
    }
}
