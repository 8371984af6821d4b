import java.util.function.Consumer;

/** One light, which tells a display of each change of its colour. */
final class TrafficLight {
    enum Name { A, B }

    enum Colour { GREEN, YELLOW, RED }

    private final Name name;
    private final Consumer<String> display;

    TrafficLight(Name name, Consumer<String> display) {
        this.name = name;
        this.display = display;
    }

    void show(Colour colour) {
        display.accept("show(" + name + "," + colour + ")");
    }
}
