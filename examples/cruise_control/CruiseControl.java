import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** The controller, which passes the driver's commands to the car and to the speed control. */
public final class CruiseControl {
    private static final int PERIOD_MS = 500;

    private final ScheduledExecutorService clock;
    private final CarSimulator car;
    private final SpeedControl control;
    /** Null unless the speed is being held. */
    private Future<?> regulation;
    private boolean canResume;

    public CruiseControl(ScheduledExecutorService clock) {
        this.clock = clock;
        car = new CarSimulator(clock);
        control = new SpeedControl(car);
    }

    public boolean isHolding() {
        return regulation != null;
    }

    public double getSetSpeed() {
        return control.getSetSpeed();
    }

    public void engineOn() {
        if (!car.isIgnition()) {
            control.clearSpeed();
            car.switchOn();
        }
    }

    public void engineOff() {
        if (car.isIgnition()) {
            off();
            canResume = false;
            car.switchOff();
        }
    }

    public void accelerator() {
        if (car.isIgnition()) {
            off();
            car.accelerate();
        }
    }

    public void brake() {
        if (car.isIgnition()) {
            off();
            car.brake();
        }
    }

    public void on() {
        if (car.isIgnition()) {
            control.recordSpeed();
            canResume = true;
            resume();
        }
    }

    public void off() {
        if (isHolding()) {
            regulation.cancel(false);
            regulation = null;
        }
    }

    public void resume() {
        if (canResume && !isHolding()) {
            regulation = clock.scheduleAtFixedRate(control::regulate, PERIOD_MS, PERIOD_MS, TimeUnit.MILLISECONDS);
        }
    }
}
