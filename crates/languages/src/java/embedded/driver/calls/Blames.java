package sneakpath.driver;

import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Tells whose doing an exception is. */
final class Blames {
    static final String DELIBERATE = "deliberate";
    static final String CRASH = "crash";
    static final String MISFIT = "misfit";
    static final String ENDLESS = "endless";
    /** In the messages of the exceptions that the JVM throws itself. */
    private static final List<String> WORDS_OF_JVM =
            List.of("Cannot invoke \"", "Cannot read ", "Cannot assign ", "Cannot load from ", "Cannot store to ",
                    "/ by zero", " out of bounds for length ", " cannot be cast to ");

    private final Inputs inputs;
    /** Whether a class constructs an exception, by both their names. */
    private final Map<String, Boolean> constructions = new HashMap<>();

    Blames(Inputs inputs) {
        this.inputs = inputs;
    }

    String of(Throwable thrown, Operation operation) {
        if (thrown.getClass().getName().startsWith(Mutation.PACKAGE)) {
            return ENDLESS;
        } else if (thrown instanceof Inputs.Misfit || thrown instanceof OutOfMemoryError || operation.mustSucceed
                || thrown instanceof NoClassDefFoundError || thrown.getClass().getName().startsWith("sneakpath.")) {
            return MISFIT;
        } else if (thrown instanceof AssertionError || thrown instanceof VirtualMachineError
                || thrown instanceof LinkageError) {
            return CRASH;
        } else if (!isSuspect(thrown) || isMeant(thrown, operation)) {
            return DELIBERATE;
        }
        // Most code takes for granted that it is given no null, and values of the type that it casts them to.
        boolean isProvoked = thrown instanceof NullPointerException ? inputs.hasNull
                : (thrown instanceof ClassCastException || thrown instanceof ArrayStoreException) && inputs.hasUntyped;
        return isProvoked ? MISFIT : CRASH;
    }

    private static boolean isSuspect(Throwable thrown) {
        return thrown.getClass().getModule().isNamed() && (thrown instanceof NullPointerException
                || thrown instanceof IndexOutOfBoundsException || thrown instanceof ClassCastException
                || thrown instanceof ArrayStoreException || thrown instanceof NegativeArraySizeException
                || thrown instanceof ArithmeticException);
    }

    /** Whether a `throw` of the code's made it, or one of the JDK's checks that the code calls for. */
    private boolean isMeant(Throwable thrown, Operation operation) {
        StackTraceElement[] stack = thrown.getStackTrace();
        int own = 0;
        while (own < stack.length && stack[own].getModuleName() != null && !operation.home.isOfJdk()) {
            own++;
        }
        if (own == stack.length) {
            return false;
        }
        String called = own == 0 ? stack[0].getClassName() : stack[own - 1].getClassName();
        String message = String.valueOf(thrown.getMessage());
        if (called.equals("java.util.Objects") || called.equals("jdk.internal.util.Preconditions")) {
            return true;
        }
        for (String words : WORDS_OF_JVM) {
            if (message.contains(words)) {
                return false;
            }
        }
        return own == 0 ? constructs(called, thrown.getClass()) : thrown instanceof ArithmeticException;
    }

    private boolean constructs(String type, Class<?> exception) {
        String key = type + " " + exception.getName();
        if (!constructions.containsKey(key)) {
            constructions.put(key, callsConstructor(type.replace('.', '/'), exception.getName().replace('.', '/')));
        }
        return constructions.get(key);
    }

    private boolean callsConstructor(String type, String exception) {
        try {
            ClassFile file = ClassFile.find(type, inputs.program.generation());
            for (int constant = 1; file != null && constant < file.constants(); constant++) {
                if (file.tag(constant) == ClassFile.METHOD
                        && file.text(file.part(file.part(constant, 0), 0)).equals(exception)
                        && file.text(file.part(file.part(constant, 1), 0)).equals("<init>")) {
                    return true;
                }
            }
            return false;
        } catch (IOException unreadable) {
            return false;
        }
    }
}
