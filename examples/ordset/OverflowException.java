/** The set was asked to hold more than it can. */
public class OverflowException extends RuntimeException {
    private static final long serialVersionUID = 1;
}
