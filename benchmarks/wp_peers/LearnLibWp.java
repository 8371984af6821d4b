import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import net.automatalib.alphabet.impl.Alphabets;
import net.automatalib.automaton.transducer.impl.CompactMealy;
import net.automatalib.util.automaton.conformance.WpMethodTestsIterator;
import net.automatalib.word.Word;

/** Lists the words of LearnLib's Wp oracle, and runs none. Arguments: a table, and extra states. */
public final class LearnLibWp {
    private static final double WARMING_SECONDS = 1.0;

    private final CompactMealy<Integer, Integer> mealy;
    private final int extraStates;
    /** Keeps the compiler from dropping words that nothing reads. */
    private long steps;

    private LearnLibWp(List<String> table, int extraStates) {
        this.extraStates = extraStates;
        mealy = new CompactMealy<>(Alphabets.integers(0, table.get(0).split(" ").length / 2 - 1));
        table.forEach(row -> mealy.addState());
        mealy.setInitialState(0);
        for (int state = 0; state < table.size(); state++) {
            String[] cells = table.get(state).split(" ");
            for (int input = 0; input < cells.length / 2; input++) {
                int target = Integer.parseInt(cells[2 * input]);
                mealy.setTransition(state, input, target, Integer.valueOf(cells[2 * input + 1]));
            }
        }
    }

    private void generate(Consumer<Word<Integer>> take) {
        Iterator<Word<Integer>> words =
                new WpMethodTestsIterator<>(mealy, mealy.getInputAlphabet(), extraStates);
        words.forEachRemaining(take);
    }

    /** Of this thread alone, so without compiling and collecting garbage. */
    private double cpuSecondsToGenerate() {
        long before = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        generate(word -> steps += word.length());
        return (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - before) / 1e9;
    }

    /** Steps and resets, without the words that others begin with. */
    private long length() {
        List<char[]> words = new ArrayList<>();
        generate(word -> {
            char[] inputs = new char[word.length()];
            for (int at = 0; at < inputs.length; at++) {
                inputs[at] = (char) word.getSymbol(at).intValue();
            }
            words.add(inputs);
        });
        words.sort(Arrays::compare);
        long length = 0;
        for (int at = 0; at < words.size(); at++) {
            char[] word = words.get(at);
            int differsAt = at + 1 < words.size() ? Arrays.mismatch(word, words.get(at + 1)) : 0;
            if (differsAt >= 0 && differsAt < word.length) {
                length += word.length + 1;
            }
        }
        return length;
    }

    public static void main(String[] args) throws IOException {
        LearnLibWp wp =
                new LearnLibWp(Files.readAllLines(Path.of(args[0])), Integer.parseInt(args[1]));
        double first = wp.cpuSecondsToGenerate();
        long process = ProcessHandle.current().info().totalCpuDuration().orElseThrow().toMillis();
        double warm = first;
        for (double spent = first; spent < WARMING_SECONDS; ) {
            double again = wp.cpuSecondsToGenerate();
            warm = Math.min(warm, again);
            spent += again;
        }
        System.out.printf(
                Locale.ROOT,
                "{\"length\": %d, \"generating\": %f, \"warm\": %f, \"process\": %f}%n",
                wp.length(), first, warm, process / 1e3);
    }
}
