package sneakpath.driver;

import java.lang.reflect.Method;

/** The runtime of mutated code, which must be told where each test starts. */
final class Mutation {
    static final String PACKAGE = "sneakpath.runtime.";

    /** Null if the code is not mutated. */
    private Method next;

    Mutation(ClassLoader loader) {
        try {
            next = loader.loadClass(PACKAGE + "Switches").getMethod("next");
        } catch (ReflectiveOperationException absent) {
            next = null;
        }
    }

    boolean isPresent() {
        return next != null;
    }

    void next() {
        try {
            if (next != null) {
                next.invoke(null);
            }
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException("the runtime of the mutated code failed", error);
        }
    }
}
