import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;

public class Shelf {
    public enum Colour { RED, DARK_BLUE }

    static class Overflow extends Exception {
        private static final long serialVersionUID = 1L;
    }

    private static int tickets;

    public Colour colour = Colour.RED;
    private final Set<Integer> items = new TreeSet<>();
    private final int capacity;
    private final Clock clock;
    private long litUntil;

    public Shelf(int capacity, Clock clock) {
        this.capacity = capacity;
        this.clock = clock;
    }

    public int size() { return items.size(); }

    public Set<Integer> getItems() { return items; }

    public boolean isLit() { return clock.millis() < litUntil; }

    public List<String> put(int item) throws Overflow {
        System.out.println("putting " + item);
        if (size() == capacity) {
            throw new Overflow();
        }
        items.add(item);
        return size() == capacity ? List.of("stored", "full") : List.of("stored");
    }

    public boolean take(int item) { return items.remove(item); }

    public String discard() {
        items.clear();
        return "emptied";
    }

    public Colour paint(Colour with) {
        Colour before = colour;
        colour = with;
        return before;
    }

    public int total(List<Integer> weights) { return weights.stream().reduce(0, Integer::sum); }

    public double half(double weight) { return weight / 2; }

    public String echo(String word) { return word; }

    public CompletableFuture<Integer> fetch() { return CompletableFuture.supplyAsync(this::size); }

    public int ticket() { return ++tickets; }

    public void light() { litUntil = clock.millis() + 200; }
}
