package sneakpath.junit;

import java.util.List;

/** One of JUnit's two ways to run tests. Only the one that a project uses is compiled. */
interface Engine {
    /** Whether to run a class that no build tool has chosen. */
    boolean accepts(Class<?> type);

    void run(List<Class<?>> classes, Request request, Results results);
}
