package sneakpath.driver;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.List;

/**
 * Rewrites the classes of jars, and those of the JDK that start threads or wait. Every lock, queue
 * and executor of java.util.concurrent waits by parking, so a few stand-ins serve them all.
 *
 * <p>It costs each start some time, so a JVM has it only where the program may need it.
 */
public final class Agent implements ClassFileTransformer {
    static final String PROPERTY = "sneakpath.threads";
    private static final String CONCURRENT = "java/util/concurrent/";
    /** What never waits, what really parks, and the pool that the JDK shares between tests. */
    private static final List<String> LEFT_ALONE = List.of(
            "Concurrent", "CopyOnWrite", "atomic/", "ThreadLocalRandom", "locks/LockSupport", "ForkJoin", "DelayScheduler");

    static Instrumentation instrumentation;

    private final Rewriting forJdk = new Rewriting(true, Waits.class, JdkCalls.class);
    private final Rewriting forJars;

    private Agent(Rewriting forJars) {
        this.forJars = forJars;
    }

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
        System.setProperty(PROPERTY, "");
    }

    static void install(Rewriting forJars) {
        Agent agent = new Agent(forJars);
        instrumentation.addTransformer(agent, true);
        List<Class<?>> loaded = new ArrayList<>();
        for (Class<?> type : instrumentation.getAllLoadedClasses()) {
            if (!type.isInterface() && waits(type.getName().replace('.', '/'))
                    && instrumentation.isModifiableClass(type)) {
                loaded.add(type);
            }
        }
        try {
            instrumentation.retransformClasses(loaded.toArray(new Class<?>[0]));
        } catch (UnmodifiableClassException | UnsupportedOperationException | LinkageError refused) {
            throw new HarnessError("this JVM cannot run threads on the virtual clock: " + refused);
        }
    }

    /** Whether it is a class of the JDK that is rewritten. */
    static boolean waits(String name) {
        if (!name.startsWith(CONCURRENT)) {
            return name.equals("java/lang/Thread") || name.startsWith("java/util/Timer")
                    || name.equals("java/lang/ThreadBuilders$BoundVirtualThread");
        }
        for (String start : LEFT_ALONE) {
            if (name.startsWith(start, CONCURRENT.length())) {
                return false;
            }
        }
        return true;
    }

    @Override
    public byte[] transform(Module module, ClassLoader loader, String name, Class<?> loaded, ProtectionDomain domain,
            byte[] original) {
        if (name == null || loader == null && !waits(name)) {
            return null;
        }
        boolean isOurs = name.startsWith("sneakpath/") || Program.isLoader(loader);
        if (loader != null && (module.isNamed() || isOurs)) {
            return null;
        }
        byte[] rewritten = (loader == null ? forJdk : forJars).apply(original, loader);
        return rewritten == original ? null : rewritten;
    }
}
