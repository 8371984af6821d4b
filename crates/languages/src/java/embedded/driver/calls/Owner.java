package sneakpath.driver;

/** A type whose objects a test holds in variables. Each instance of a generic class is another. */
final class Owner {
    final String name;
    final JavaType type;
    boolean isTested;
    /** Whether it is a list that stands in for a listener, and keeps what that is told. */
    boolean isRecorder;
    /** Whether it is a collection that the code under test implements, at least for some results. */
    boolean isView;
    /** Whether those are listed already. */
    boolean hasMakers;
    boolean hasMethods;
    /** Whether anything gives an object of it. */
    boolean isMade;

    Owner(String name, JavaType type) {
        this.name = name;
        this.type = type;
    }
}
