package sneakpath.junit;

import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Has Jupiter skip what follows a failure, so that all teardown still runs. Only JUnit 6 can cancel a run. */
public final class Brake implements ExecutionCondition {
    /** Jupiter calls it. */
    public Brake() {}

    @Override
    public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
        return BrakeLoader.isBraking
                ? ConditionEvaluationResult.disabled("a test has failed")
                : ConditionEvaluationResult.enabled("no test has failed");
    }
}
