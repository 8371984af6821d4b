package sneakpath.junit;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.function.Predicate;
import junit.framework.TestCase;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.Result;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.manipulation.NoTestsRemainException;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runner.notification.RunNotifier;
import org.junit.runner.notification.StoppedByUserException;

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
            if (!results.isSettled()) {
                run(type, test -> isAllowed(test, request), results);
            }
        }
    }

    @Override
    public void runChosen(String unit, List<String> ids, Request request, Results results)
            throws ClassNotFoundException {
        Class<?> type = Class.forName(unit, false, Thread.currentThread().getContextClassLoader());
        run(type, test -> ids.contains(test.getDisplayName()), results);
    }

    private static void run(Class<?> type, Predicate<Description> isWanted, Results results) {
        Runner runner = org.junit.runner.Request.aClass(type).getRunner();
        RunNotifier notifier = new RunNotifier();
        notifier.addListener(new Listener(type.getName(), results, notifier));
        try {
            new Wanted(isWanted).apply(runner);
            notifier.fireTestRunStarted(runner.getDescription());
            runner.run(notifier);
            // A runner may have added a listener of its own.
            notifier.fireTestRunFinished(new Result());
        } catch (NoTestsRemainException | StoppedByUserException nothingIsLeft) {
            return;
        }
    }

    private static boolean isAllowed(Description test, Request request) {
        if (test.getMethodName() == null) {
            return true;
        }
        // A mutant may change the parameters that follow, or add a test that stands for an error.
        String method = test.getMethodName().split("[\\[(]", 2)[0];
        return request.allows(test.getClassName() + "#" + method)
                || test.getAnnotation(Test.class) == null && !method.startsWith("test");
    }

    private static final class Wanted extends Filter {
        private final Predicate<Description> isWanted;

        Wanted(Predicate<Description> isWanted) {
            this.isWanted = isWanted;
        }

        @Override
        public boolean shouldRun(Description test) {
            List<Description> children = test.getChildren();
            return children.isEmpty() ? isWanted.test(test) : children.stream().anyMatch(this::shouldRun);
        }

        @Override
        public String describe() {
            return "the tests that are asked for";
        }
    }

    private static final class Listener extends RunListener {
        private final String unit;
        private final Results results;
        private final RunNotifier notifier;
        /** Null between tests. */
        private String running;
        private boolean hasResult;

        Listener(String unit, Results results, RunNotifier notifier) {
            this.unit = unit;
            this.results = results;
            this.notifier = notifier;
        }

        @Override
        public void testStarted(Description test) {
            String id = test.getDisplayName();
            String method = test.getMethodName();
            running = results.begin(unit, test.getClassName(), method == null ? id : method, id);
            hasResult = false;
        }

        @Override
        public void testFailure(Failure failure) {
            results.add(unit, running == null ? "" : running, failure.getException());
            hasResult = true;
            if (results.isSettled()) {
                notifier.pleaseStop();
            }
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
