import java.util.ArrayList;
import java.util.List;

/** The Inres responder, with two flags and the bit of the last packet that it delivered. */
public class Responder {
    private boolean userAsked;
    private boolean linkUp;
    private int lastBit;

    public List<String> cr() {
        if (userAsked) {
            return List.of();
        }
        userAsked = true;
        linkUp = false;
        return List.of("incoming");
    }

    public List<String> accept() {
        if (!userAsked) {
            return List.of();
        }
        userAsked = false;
        linkUp = true;
        lastBit = 0;
        return List.of("cc");
    }

    public List<String> dt(int bit, int data) {
        List<String> sent = new ArrayList<>();
        if (linkUp) {
            if (bit != lastBit) {
                sent.add("deliver(" + data + ")");
                lastBit = bit;
            }
            sent.add("ak(" + lastBit + ")");
        }
        return sent;
    }

    public List<String> disconnect() {
        userAsked = false;
        linkUp = false;
        return List.of("dr");
    }
}
