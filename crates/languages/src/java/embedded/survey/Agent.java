package sneakpath.survey;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.management.ManagementFactory;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Notes how a build tool has started a JVM for tests, and changes nothing. As the JVM exits, it
 * writes a file of keys and values in turn, each ended by a zero byte.
 */
public final class Agent implements ClassFileTransformer {
    private static final StringBuffer NOTES = new StringBuffer();

    private final Map<Object, Object> firstProperties = new HashMap<>(System.getProperties());
    private final Set<URL> junitJars = ConcurrentHashMap.newKeySet();
    private volatile String firstClass;
    private volatile ClassLoader firstLoader;

    private Agent() {}

    public static void premain(String folder, Instrumentation instrumentation) {
        Agent agent = new Agent();
        String start = System.currentTimeMillis() + "-";
        note("start", System.currentTimeMillis());
        note("java", new File(System.getProperty("java.home"), "bin/java"));
        note("folder", System.getProperty("user.dir"));
        System.getenv().forEach((name, value) -> note("variable", name + "=" + value));
        instrumentation.addTransformer(agent);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> agent.write(new File(folder), start)));
    }

    static void note(String key, Object value) {
        NOTES.append(key + "\0" + value + "\0");
    }

    @Override
    public byte[] transform(ClassLoader loader, String path, Class<?> old, ProtectionDomain domain, byte[] bytes) {
        URL home = domain == null || domain.getCodeSource() == null ? null : domain.getCodeSource().getLocation();
        if (home == null || path == null || old != null || !home.getProtocol().equals("file")) {
            return null;
        }
        if (home.getPath().endsWith("/")) {
            noteOwnClass(loader, path.replace('/', '.'));
        } else if (path.startsWith("org/junit/") || path.startsWith("org/opentest4j/")) {
            junitJars.add(home);
        }
        return null;
    }

    /** By the first, the tool has set its properties, and no test has changed them. */
    private void noteOwnClass(ClassLoader loader, String name) {
        note("loaded", name);
        if (firstClass != null) {
            return;
        }
        firstClass = name;
        firstLoader = loader;
        note("class_path", System.getProperty("java.class.path", ""));
        note("module_path", System.getProperty("jdk.module.path", ""));
        new HashMap<>(System.getProperties()).forEach((key, value) -> {
            if (!Objects.equals(firstProperties.get(key), value)) {
                note("property", key + "=" + value);
            }
        });
    }

    private void write(File folder, String start) {
        if (firstClass == null) {
            return;
        }
        try {
            // Surefire turns assertions on with no flag.
            if (Class.forName(firstClass, false, firstLoader).desiredAssertionStatus()) {
                note("option", "-ea");
            }
        } catch (ClassNotFoundException | LinkageError unloadable) {
            note("option", "-ea");
        }
        try {
            ManagementFactory.getRuntimeMXBean().getInputArguments().forEach(option -> note("option", option));
            for (URL jar : junitJars) {
                note("junit_jar", new File(jar.toURI()));
            }
            File file = File.createTempFile(start, ".jvm", folder);
            Files.write(file.toPath(), NOTES.toString().getBytes(StandardCharsets.UTF_8));
        } catch (IOException | URISyntaxException error) {
            error.printStackTrace();
        }
    }
}
