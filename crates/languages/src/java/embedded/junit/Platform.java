package sneakpath.junit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.platform.commons.JUnitException;
import org.junit.platform.engine.ConfigurationParameters;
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
        PostDiscoveryFilter filter = test -> FilterResult.includedIf(isAllowed(test, request));
        execute(builder.filters(filter), request, new Listener(results, true));
    }

    @Override
    public void runChosen(String unit, List<String> ids, Request request, Results results) {
        LauncherDiscoveryRequestBuilder builder = LauncherDiscoveryRequestBuilder.request();
        for (String id : ids) {
            builder.selectors(DiscoverySelectors.selectUniqueId(id));
        }
        try {
            execute(builder, request, new Listener(results, false));
        } catch (JUnitException anIdIsGone) {
            return;
        }
    }

    private static void execute(LauncherDiscoveryRequestBuilder builder, Request request, Listener listener) {
        if (request.has("engine")) {
            builder.filters(EngineFilter.includeEngines(request.all("engine")));
        }
        builder.configurationParameters(request.table("parameter"));
        // Probes cannot tell tests apart that run at once.
        builder.configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        builder.configurationParameter("junit.vintage.execution.parallel.enabled", "false");
        BrakeLoader.isBraking = false;
        if (request.has("stops") && request.has("jupiter")) {
            ConfigurationParameters own = builder.build().getConfigurationParameters();
            boolean detects = own.getBoolean(BrakeLoader.DETECTION).orElse(false);
            listener.betweenEngines = new BrakeLoader(listener.forTests, detects);
            builder.configurationParameter(BrakeLoader.DETECTION, "true");
        }
        try {
            LauncherFactory.create().execute(builder.build(), listener);
        } finally {
            Thread.currentThread().setContextClassLoader(listener.forTests);
        }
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
        /** An engine fails if it cannot find a chosen test, which a mutant may have renamed. */
        private final boolean heedsEngines;
        private final ClassLoader forTests = Thread.currentThread().getContextClassLoader();
        private ClassLoader betweenEngines = forTests;
        private TestPlan plan;

        Listener(Results results, boolean heedsEngines) {
            this.results = results;
            this.heedsEngines = heedsEngines;
        }

        @Override
        public void testPlanExecutionStarted(TestPlan started) {
            plan = started;
            Thread.currentThread().setContextClassLoader(betweenEngines);
        }

        @Override
        public void executionStarted(TestIdentifier test) {
            if (isEngine(test)) {
                Thread.currentThread().setContextClassLoader(forTests);
            } else if (test.isTest()) {
                String type = classesAround(test).get(0);
                running.put(test, results.begin(unitOf(test), type, test.getLegacyReportingName(), test.getUniqueId()));
            }
        }

        @Override
        public void executionFinished(TestIdentifier test, TestExecutionResult result) {
            if (isEngine(test)) {
                Thread.currentThread().setContextClassLoader(betweenEngines);
            }
            String name = running.remove(test);
            if (name != null) {
                results.end();
            }
            if (result.getStatus() == TestExecutionResult.Status.FAILED && (heedsEngines || !isEngine(test))) {
                Throwable error = result.getThrowable().orElseGet(() -> new AssertionError("it failed"));
                results.add(unitOf(test), name == null ? "" : name, error);
                BrakeLoader.isBraking = results.isSettled();
            } else if (name != null && result.getStatus() == TestExecutionResult.Status.SUCCESSFUL) {
                results.add(unitOf(test), name, null);
            }
        }

        private static boolean isEngine(TestIdentifier test) {
            return !test.getParentId().isPresent();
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
