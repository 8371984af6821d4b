package sneakpath.driver;

import java.util.List;
import java.util.Map;

/** A member with its arguments, ready to be called any number of times. */
final class Call {
    /** Null for a wait that only moves the driver's clock. */
    final Member member;
    final List<Json> given;
    /** The input as the binding has it; null for anything else. */
    private final Json input;
    /** The shape of the result; null if that stands for outputs. */
    final Json returns;
    /** Whether the observers and the state are read after it. */
    boolean isObserved = true;
    private final boolean isReusable;
    private Object[] values;
    private Object generation;

    Call(Member member, List<Json> given, Json input) {
        this.member = member;
        this.given = given;
        this.input = input;
        returns = input == null || input.get("returns").isNull() ? null : input.get("returns");
        // The program may keep or change a collection or an array, so each call gets its own.
        boolean holdsList = member != null && member.isVariadic();
        for (Json argument : given) {
            holdsList |= argument.value instanceof List || argument.value instanceof Map;
        }
        isReusable = !holdsList;
    }

    Object[] values(Program program, Arguments arguments) throws ReflectiveOperationException {
        if (!isReusable || generation != program.generation()) {
            values = arguments.convertAll(member, given, input == null ? null : input.get("parameters"));
            generation = program.generation();
        }
        return values;
    }
}
