package sneakpath.survey;

import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/**
 * Notes what a build tool has the JUnit Platform run. It is compiled before the project's jars are
 * known, and so calls their public methods by name.
 */
public final class PlanListener implements TestExecutionListener {
    /** A test may start a launcher of its own. */
    private static final AtomicInteger DEPTH = new AtomicInteger();

    public void testPlanExecutionStarted(TestPlan plan) {
        if (DEPTH.incrementAndGet() > 1) {
            return;
        }
        Agent.note("platform", "");
        for (Object engine : (Collection<?>) call(plan, "getRoots")) {
            for (Object child : related(plan, "getChildren", engine)) {
                Agent.note("engine", ((String) call(engine, "getUniqueId")).replaceAll("^\\[engine:|\\]$", ""));
                Object source = sourceOf(child, "ClassSource");
                if (source != null) {
                    Agent.note("class", call(source, "getClassName"));
                }
            }
            related(plan, "getDescendants", engine).forEach(PlanListener::noteMethod);
        }
        noteParameters(plan);
    }

    public void testPlanExecutionFinished(TestPlan plan) {
        DEPTH.decrementAndGet();
    }

    /** The methods of a parameterised class are known only as it runs. */
    public void dynamicTestRegistered(TestIdentifier test) {
        if (DEPTH.get() == 1) {
            noteMethod(test);
        }
    }

    private static void noteMethod(Object test) {
        Object source = sourceOf(test, "MethodSource");
        if (source != null) {
            Agent.note("method", call(source, "getClassName") + "#" + call(source, "getMethodName") + "#"
                    + call(source, "getMethodParameterTypes"));
        }
    }

    private static void noteParameters(TestPlan plan) {
        try {
            Method getter = TestPlan.class.getMethod("getConfigurationParameters");
            Object parameters = getter.invoke(plan);
            Method get = getter.getReturnType().getMethod("get", String.class);
            for (Object key : (Collection<?>) getter.getReturnType().getMethod("keySet").invoke(parameters)) {
                // The others are noted as properties.
                Object value = ((Optional<?>) get.invoke(parameters, key)).orElse(null);
                if (value != null && !value.equals(System.getProperty((String) key))) {
                    Agent.note("parameter", key + "=" + value);
                }
            }
        } catch (ReflectiveOperationException beforeJunit59) {
            return;
        }
    }

    private static Object sourceOf(Object test, String kind) {
        Optional<?> source = (Optional<?>) call(test, "getSource");
        return source.filter(own -> own.getClass().getSimpleName().equals(kind)).orElse(null);
    }

    private static Collection<?> related(TestPlan plan, String method, Object test) {
        try {
            return (Collection<?>) TestPlan.class.getMethod(method, TestIdentifier.class).invoke(plan, test);
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException(error);
        }
    }

    private static Object call(Object target, String method) {
        try {
            Class<?> type = target instanceof TestPlan ? TestPlan.class : target.getClass();
            return type.getMethod(method).invoke(target);
        } catch (ReflectiveOperationException error) {
            throw new IllegalStateException(error);
        }
    }
}
