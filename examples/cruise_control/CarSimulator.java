import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** A car whose speed, distance and throttle are brought up to date five times a second. */
final class CarSimulator {
    static final double DRAG = 15.0;
    private static final double TOP_SPEED = 120.0;
    private static final double FULL_THROTTLE = 10.0;
    private static final int FULL_BRAKE = 10;
    private static final int PERIOD_MS = 200;

    private final ScheduledExecutorService clock;
    /** Null while the ignition is off. */
    private Future<?> engine;
    private double speed;
    private double distance;
    private double throttle;
    private int brakePedal;

    CarSimulator(ScheduledExecutorService clock) {
        this.clock = clock;
    }

    boolean isIgnition() {
        return engine != null;
    }

    double getSpeed() {
        return speed;
    }

    double getDistance() {
        return distance;
    }

    double getThrottle() {
        return throttle;
    }

    int getBrakePedal() {
        return brakePedal;
    }

    void switchOn() {
        engine = clock.scheduleAtFixedRate(this::move, PERIOD_MS, PERIOD_MS, TimeUnit.MILLISECONDS);
    }

    void switchOff() {
        engine.cancel(false);
        engine = null;
        speed = 0.0;
        distance = 0.0;
        throttle = 0.0;
        brakePedal = 0;
    }

    void accelerate() {
        setThrottle(throttle + 5.0);
    }

    void brake() {
        throttle = 0.0;
        if (brakePedal < FULL_BRAKE) {
            brakePedal++;
        }
    }

    void setThrottle(double wanted) {
        brakePedal = 0;
        throttle = limit(wanted, FULL_THROTTLE);
    }

    private void move() {
        double seconds = PERIOD_MS / 1000.0;
        double acceleration = throttle - speed / DRAG - 2.0 * brakePedal;
        speed = limit(speed + acceleration * seconds, TOP_SPEED);
        distance += speed / 36.0 * seconds;
        // Left alone, the throttle eases off.
        throttle = Math.max(throttle - 0.5 * seconds, 0.0);
    }

    private static double limit(double value, double most) {
        return Math.min(Math.max(value, 0.0), most);
    }
}
