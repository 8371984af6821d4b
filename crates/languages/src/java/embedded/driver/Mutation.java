package sneakpath.driver;

import java.lang.reflect.Method;

/** The runtime of mutated code, which must be told where each test starts. */
final class Mutation {
    static final String PACKAGE = "sneakpath.runtime.";

    /** Null if the code is not mutated. */
    private Method next;
    private Method restart;

    Mutation(ClassLoader loader) {
        try {
            Class<?> switches = loader.loadClass(PACKAGE + "Switches");
            restart = switches.getMethod("restart");
            next = switches.getMethod("next");
        } catch (ReflectiveOperationException absent) {
            next = null;
        }
    }

    boolean isPresent() {
        return next != null;
    }

    void next() {
        call(next);
    }

    /** Forgets what the present test has done so far. */
    void restart() {
        call(restart);
    }

    private static void call(Method method) {
        try {
            if (method != null) {
                method.invoke(null);
            }
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException("the runtime of the mutated code failed", error);
        }
    }
}
