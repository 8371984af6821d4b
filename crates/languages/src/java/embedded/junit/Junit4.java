package sneakpath.junit;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import junit.framework.TestCase;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;

/** JUnit 4 with no platform. It runs the tests of JUnit 3 too. */
final class Junit4 implements Engine {
    @Override
    public boolean accepts(Class<?> type) {
        Class<?> outer = type.getEnclosingClass();
        // The runner of an outer class decides on those inside it.
        if (Modifier.isAbstract(type.getModifiers()) || outer != null && outer.isAnnotationPresent(RunWith.class)) {
            return false;
        }
        for (Method method : type.getMethods()) {
            boolean isSuite = method.getName().equals("suite") && method.getReturnType() == junit.framework.Test.class;
            if (isSuite || method.isAnnotationPresent(Test.class)) {
                return true;
            }
        }
        return type.isAnnotationPresent(RunWith.class) || TestCase.class.isAssignableFrom(type);
    }

    @Override
    public void run(List<Class<?>> classes, Request request, Results results) {
        for (Class<?> type : classes) {
            Runner runner = org.junit.runner.Request.aClass(type).getRunner();
            try {
                new Allowed(request).apply(runner);
            } catch (NoTestsRemainException allAreLeftOut) {
                continue;
            }
            JUnitCore core = new JUnitCore();
            core.addListener(new Listener(type.getName(), results));
            core.run(runner);
        }
    }

    private static final class Allowed extends Filter {
        private final Request request;

        Allowed(Request request) {
            this.request = request;
        }

        @Override
        public boolean shouldRun(Description test) {
            if (test.getMethodName() == null) {
                return test.getChildren().isEmpty() || test.getChildren().stream().anyMatch(this::shouldRun);
            }
            // A mutant may change the parameters that follow, or add a test that stands for an error.
            String method = test.getMethodName().split("[\\[(]", 2)[0];
            return request.allows(test.getClassName() + "#" + method) || test.getAnnotation(Test.class) == null
                    && !method.startsWith("test");
        }

        @Override
        public String describe() {
            return "the tests that the build runs";
        }
    }

    private static final class Listener extends RunListener {
        private final String unit;
        private final Results results;
        /** Null between tests. */
        private String running;
        private boolean hasResult;

        Listener(String unit, Results results) {
            this.unit = unit;
            this.results = results;
        }

        @Override
        public void testStarted(Description test) {
            String method = test.getMethodName();
            running = results.begin(unit, test.getClassName(), method == null ? test.getDisplayName() : method);
            hasResult = false;
        }

        @Override
        public void testFailure(Failure failure) {
            results.add(unit, running == null ? "" : running, failure.getException());
            hasResult = true;
        }

        @Override
        public void testAssumptionFailure(Failure failure) {
            hasResult = true;
        }

        @Override
        public void testFinished(Description test) {
            results.end();
            if (running != null && !hasResult) {
                results.add(unit, running, null);
            }
            running = null;
        }
    }
}
