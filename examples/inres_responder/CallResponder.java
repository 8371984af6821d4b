import java.util.List;

/** The Inres responder, with an object for each call that counts the packets delivered in it. */
public class CallResponder {
    private static final class Call {
        private boolean answered;
        private int delivered;

        List<String> receive(int bit, int data) {
            String acknowledgement = "ak(" + bit + ")";
            boolean isRepeat = bit == delivered % 2;
            if (isRepeat) {
                return List.of(acknowledgement);
            }
            delivered++;
            return List.of("deliver(" + data + ")", acknowledgement);
        }
    }

    private Call call;

    /** A request in an answered call means that the initiator has started afresh. */
    public String cr() {
        if (call == null || call.answered) {
            call = new Call();
            return "incoming";
        }
        return null;
    }

    public String accept() {
        if (call != null && !call.answered) {
            call.answered = true;
            return "cc";
        }
        return null;
    }

    public List<String> dt(int bit, int data) {
        if (call != null && call.answered) {
            return call.receive(bit, data);
        }
        return List.of();
    }

    public String disconnect() {
        call = null;
        return "dr";
    }
}
