package sneakpath.driver;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.LauncherDiscoveryRequest;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs tests on the JUnit Platform. A test that appears only as it runs is named by its numbers. */
final class PlatformRunner extends Runner {
    private final Launcher launcher = LauncherFactory.create();
    private final List<DiscoverySelector> everything = new ArrayList<>();
    private final Map<String, String> idsByName = new HashMap<>();
    private final Map<String, String> namesById = new HashMap<>();
    private final Map<String, LauncherDiscoveryRequest> requests = new HashMap<>();

    public static void main(String[] args) throws IOException {
        new PlatformRunner().serve(args);
    }

    @Override
    void discover(List<Class<?>> classes) {
        everything.clear();
        requests.clear();
        for (Class<?> type : classes) {
            everything.add(DiscoverySelectors.selectClass(type));
        }
        // Names and ids are texts, which stay when the classes are loaded afresh.
        if (!idsByName.isEmpty()) {
            return;
        }
        TestPlan plan = launcher.discover(request(everything));
        for (TestIdentifier engine : plan.getRoots()) {
            for (TestIdentifier node : plan.getDescendants(engine)) {
                TestSource source = node.getSource().orElse(null);
                String owner = source instanceof MethodSource ? ((MethodSource) source).getClassName() + "." : "";
                String name = fresh(owner + node.getLegacyReportingName().replace("()", ""), idsByName);
                idsByName.put(name, node.getUniqueId());
                namesById.put(node.getUniqueId(), name);
            }
        }
    }

    @Override
    List<String> list() {
        Set<String> names = new TreeSet<>();
        launcher.execute(request(everything), new TestExecutionListener() {
            @Override
            public void dynamicTestRegistered(TestIdentifier node) {
                String step = last(UniqueId.parse(node.getUniqueId())).getValue().replace("#", "");
                namesById.put(node.getUniqueId(), namesById.get(node.getParentId().orElse("")) + "[" + step + "]");
            }

            @Override
            public void executionFinished(TestIdentifier node, TestExecutionResult result) {
                // A class that cannot be set up is listed, so that the baseline says why.
                boolean hasFailed = result.getStatus() == TestExecutionResult.Status.FAILED;
                if (hasFailed || node.isTest() && result.getStatus() == TestExecutionResult.Status.SUCCESSFUL) {
                    names.add(namesById.getOrDefault(node.getUniqueId(), node.getUniqueId()));
                }
            }
        });
        return new ArrayList<>(names);
    }

    @Override
    Throwable run(String test) {
        if (!requests.containsKey(test)) {
            requests.put(test, request(List.of(DiscoverySelectors.selectUniqueId(idOf(test, true)))));
        }
        Watcher watcher = new Watcher();
        launcher.execute(requests.get(test), watcher);
        return watcher.thrown != null || watcher.hasEnded ? watcher.thrown : new AssertionError("the test is gone");
    }

    private UniqueId idOf(String name, boolean isTest) {
        int bracket = name.lastIndexOf('[');
        if (idsByName.containsKey(name) || bracket <= 0) {
            return UniqueId.parse(idsByName.getOrDefault(name, name));
        }
        UniqueId parent = idOf(name.substring(0, bracket), false);
        String type = last(parent).getType().equals("test-template") ? "test-template-invocation"
                : isTest ? "dynamic-test" : "dynamic-container";
        return parent.append(type, "#" + name.substring(bracket + 1, name.length() - 1));
    }

    private static UniqueId.Segment last(UniqueId id) {
        return id.getSegments().get(id.getSegments().size() - 1);
    }

    private static LauncherDiscoveryRequest request(List<? extends DiscoverySelector> selectors) {
        return LauncherDiscoveryRequestBuilder.request()
                .selectors(selectors)
                .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
                .build();
    }

    /** A test that is skipped or aborted has not failed. */
    private static final class Watcher implements TestExecutionListener {
        Throwable thrown;
        boolean hasEnded;

        @Override
        public void executionSkipped(TestIdentifier node, String reason) {
            hasEnded = true;
        }

        @Override
        public void executionFinished(TestIdentifier node, TestExecutionResult result) {
            hasEnded |= node.isTest() || result.getStatus() == TestExecutionResult.Status.ABORTED;
            if (thrown == null && result.getStatus() == TestExecutionResult.Status.FAILED) {
                thrown = result.getThrowable().orElse(new AssertionError("it failed"));
            }
        }
    }
}
