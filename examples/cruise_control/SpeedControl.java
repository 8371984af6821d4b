/** Works the throttle so that the car keeps a recorded speed. */
final class SpeedControl {
    private final CarSimulator car;
    private double setSpeed;

    SpeedControl(CarSimulator car) {
        this.car = car;
    }

    double getSetSpeed() {
        return setSpeed;
    }

    void recordSpeed() {
        setSpeed = car.getSpeed();
    }

    void clearSpeed() {
        setSpeed = 0.0;
    }

    void regulate() {
        double steady = setSpeed / CarSimulator.DRAG;
        double error = setSpeed - car.getSpeed();
        car.setThrottle(steady + error / 6.0);
    }
}
