/** The Inres initiator. It keeps the last frame that it sent, request or data, until an answer comes. */
public class Initiator {
    private static final int MAX_TRANSMISSIONS = 4;

    private boolean linkUp;
    private int sequenceBit;
    private String frame;
    private int transmissions;

    public String connect() {
        if (linkUp || frame != null) {
            return null;
        }
        return transmit("cr");
    }

    public String cc() {
        if (linkUp || frame == null) {
            return null;
        }
        linkUp = true;
        frame = null;
        sequenceBit = 1;
        return "connected";
    }

    public String send(int data) {
        if (!linkUp || frame != null) {
            return null;
        }
        return transmit("dt(" + sequenceBit + "," + data + ")");
    }

    public String ak(int bit) {
        if (!linkUp || frame == null) {
            return null;
        }
        if (bit != sequenceBit) {
            return retransmit();
        }
        frame = null;
        sequenceBit ^= 1;
        return null;
    }

    public String timeout() {
        return frame == null ? null : retransmit();
    }

    public String dr() {
        linkUp = false;
        frame = null;
        return "disconnected";
    }

    private String transmit(String next) {
        frame = next;
        transmissions = 1;
        return frame;
    }

    private String retransmit() {
        if (transmissions == MAX_TRANSMISSIONS) {
            return dr();
        }
        transmissions++;
        return frame;
    }
}
