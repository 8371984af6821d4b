package sneakpath.junit;

import java.util.List;

/** One of JUnit's two ways to run tests. Only the one that a project uses is compiled. */
interface Engine {
    /** Whether to run a class that no build tool has chosen. */
    boolean accepts(Class<?> type);

    void run(List<Class<?>> classes, Request request, Results results);

    /** Runs some tests of one class, by the ids that their results had. One that is gone is passed over. */
    void runChosen(String unit, List<String> ids, Request request, Results results) throws ClassNotFoundException;
}
