package sneakpath.driver;

/** The class cannot be tested, which says nothing about any test. */
final class HarnessError extends RuntimeException {
    private static final long serialVersionUID = 1;

    HarnessError(String message) {
        super(message);
    }
}
