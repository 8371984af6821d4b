import java.util.function.Consumer;

/** The manager of two traffic lights, which switches them by a timetable. */
public final class Manager {
    // Milliseconds into the cycle.
    private static final int FIRST_YELLOW = 60_000;
    private static final int FIRST_RED = 63_000;
    private static final int SECOND_GREEN = 66_000;
    private static final int SECOND_YELLOW = 83_000;
    private static final int CYCLE = 86_000;
    private static final int LONGEST_WAIT = 20_000;

    private final TrafficLight first;
    private final TrafficLight second;
    private long position;

    public Manager(Consumer<String> display) {
        first = new TrafficLight(TrafficLight.Name.A, display);
        second = new TrafficLight(TrafficLight.Name.B, display);
    }

    /** Either light's button serves the first light: skipping ahead in the cycle cuts its green short. */
    public void request(TrafficLight.Name button) {
        position = Math.max(position, FIRST_YELLOW - LONGEST_WAIT);
    }

    public void advance(long ms) {
        long end = position + ms;
        if (passes(FIRST_YELLOW, end)) {
            first.show(TrafficLight.Colour.YELLOW);
        }
        if (passes(FIRST_RED, end)) {
            first.show(TrafficLight.Colour.RED);
        }
        if (passes(SECOND_GREEN, end)) {
            second.show(TrafficLight.Colour.GREEN);
        }
        if (passes(SECOND_YELLOW, end)) {
            second.show(TrafficLight.Colour.YELLOW);
        }
        position = end;
        if (end >= CYCLE) {
            second.show(TrafficLight.Colour.RED);
            first.show(TrafficLight.Colour.GREEN);
            position = 0;
            advance(end - CYCLE);
        }
    }

    private boolean passes(int moment, long end) {
        return position < moment && moment <= end;
    }
}
