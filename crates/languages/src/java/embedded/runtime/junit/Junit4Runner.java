package sneakpath.driver;

import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import junit.framework.TestCase;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.Result;
import org.junit.runner.RunWith;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** Runs tests with JUnit 4 alone, those in the style of JUnit 3 included. */
final class Junit4Runner extends Runner {
    private final Map<String, Request> requests = new TreeMap<>();
    private final Map<Description, String> names = new HashMap<>();

    public static void main(String[] args) throws IOException {
        new Junit4Runner().serve(args);
    }

    @Override
    void discover(List<Class<?>> classes) {
        requests.clear();
        names.clear();
        for (Class<?> type : classes) {
            if (holdsTests(type)) {
                add(type, Request.aClass(type).getRunner().getDescription());
            }
        }
    }

    @Override
    List<String> list() {
        Set<String> skipped = new HashSet<>();
        JUnitCore core = new JUnitCore();
        core.addListener(new RunListener() {
            @Override
            public void testAssumptionFailure(Failure failure) {
                skipped.add(names.get(failure.getDescription()));
            }
        });
        List<String> tests = new ArrayList<>();
        for (Map.Entry<String, Request> test : requests.entrySet()) {
            Result result = core.run(test.getValue());
            if (!result.wasSuccessful() || result.getRunCount() > 0 && !skipped.contains(test.getKey())) {
                tests.add(test.getKey());
            }
        }
        return tests;
    }

    @Override
    Throwable run(String test) {
        if (!requests.containsKey(test)) {
            return new AssertionError("the test is gone");
        }
        Result result = new JUnitCore().run(requests.get(test));
        return result.wasSuccessful() ? null : result.getFailures().get(0).getException();
    }

    private void add(Class<?> type, Description node) {
        // A suite names tests that their own classes name too.
        if (node.getMethodName() != null && !names.containsKey(node)) {
            String name = fresh(node.getClassName() + "." + node.getMethodName(), requests);
            names.put(node, name);
            requests.put(name, Request.aClass(type).filterWith(node));
        }
        for (Description child : node.getChildren()) {
            add(type, child);
        }
    }

    private static boolean holdsTests(Class<?> type) {
        boolean hasTest = type.isAnnotationPresent(RunWith.class);
        for (Method method : type.getMethods()) {
            hasTest |= method.isAnnotationPresent(Test.class)
                    || TestCase.class.isAssignableFrom(type) && method.getName().startsWith("test");
        }
        return hasTest && !Modifier.isAbstract(type.getModifiers());
    }
}
