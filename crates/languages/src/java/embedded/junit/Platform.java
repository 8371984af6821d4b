package sneakpath.junit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestDescriptor;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** JUnit 5 and 6, and whatever else runs on the JUnit Platform. */
final class Platform implements Engine {
    @Override
    public boolean accepts(Class<?> type) {
        return true;
    }

    @Override
    public void run(List<Class<?>> classes, Request request, Results results) {
        LauncherDiscoveryRequestBuilder builder = LauncherDiscoveryRequestBuilder.request();
        for (Class<?> type : classes) {
            builder.selectors(DiscoverySelectors.selectClass(type));
        }
        if (request.has("engine")) {
            builder.filters(EngineFilter.includeEngines(request.all("engine")));
        }
        PostDiscoveryFilter filter = test -> FilterResult.includedIf(isAllowed(test, request));
        builder.filters(filter).configurationParameters(request.table("parameter"));
        // Probes cannot tell tests apart that run at once.
        builder.configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        builder.configurationParameter("junit.vintage.execution.parallel.enabled", "false");
        LauncherFactory.create().execute(builder.build(), new Listener(results));
    }

    private static boolean isAllowed(TestDescriptor test, Request request) {
        TestSource source = test.getSource().orElse(null);
        if (!(source instanceof MethodSource)) {
            return true;
        }
        MethodSource method = (MethodSource) source;
        return request.allows(
                method.getClassName() + "#" + method.getMethodName() + "#" + method.getMethodParameterTypes());
    }

    private static final class Listener implements TestExecutionListener {
        private final Results results;
        private final Map<TestIdentifier, String> running = new ConcurrentHashMap<>();
        private TestPlan plan;

        Listener(Results results) {
            this.results = results;
        }

        @Override
        public void testPlanExecutionStarted(TestPlan started) {
            plan = started;
        }

        @Override
        public void executionStarted(TestIdentifier test) {
            if (test.isTest()) {
                List<String> classes = classesAround(test);
                running.put(test, results.begin(unitOf(test), classes.get(0), test.getLegacyReportingName()));
            }
        }

        @Override
        public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            String name = running.remove(test);
            if (name != null) {
                results.end();
            }
            if (result.getStatus() == TestExecutionResult.Status.FAILED) {
                Throwable error = result.getThrowable().orElseGet(() -> new AssertionError("it failed"));
                results.add(unitOf(test), name == null ? "" : name, error);
            } else if (name != null && result.getStatus() == TestExecutionResult.Status.SUCCESSFUL) {
                results.add(unitOf(test), name, null);
            }
        }

        private String unitOf(TestIdentifier test) {
            List<String> classes = classesAround(test);
            return classes.get(classes.size() - 1);
        }

        /** From the inside out. What is in no class has one with an empty name. */
        private List<String> classesAround(TestIdentifier test) {
            List<String> classes = new ArrayList<>();
            for (TestIdentifier above = test; above != null; above = plan.getParent(above).orElse(null)) {
                TestSource source = above.getSource().orElse(null);
                if (source instanceof ClassSource) {
                    classes.add(((ClassSource) source).getClassName());
                }
            }
            if (classes.isEmpty()) {
                classes.add("");
            }
            return classes;
        }
    }
}
