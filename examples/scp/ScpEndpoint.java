/** One end of the Simple Connection Protocol, in three numbers. A method returns what it sends. */
public class ScpEndpoint {
    private static final int HIGHEST_QOS = 1;
    private static final int ATTEMPTS = 3;
    private static final int NO_LINK = -1;

    private int wantedQos;
    /** Includes the attempt that is under way, so it is 0 when no answer is due. */
    private int attemptsLeft;
    private int linkQos = NO_LINK;

    public String request(int qos) {
        if (attemptsLeft > 0 || linkQos != NO_LINK) {
            return null;
        }
        if (qos > HIGHEST_QOS) {
            return "unsupported(" + qos + ")";
        }
        wantedQos = qos;
        attemptsLeft = ATTEMPTS;
        return call();
    }

    public String refuse() {
        if (attemptsLeft == 0) {
            return null;
        }
        attemptsLeft--;
        return attemptsLeft > 0 ? call() : "confirm(false,0)";
    }

    public String accept(int offeredQos) {
        if (attemptsLeft == 0) {
            return null;
        }
        attemptsLeft = 0;
        linkQos = offeredQos < wantedQos ? offeredQos : wantedQos;
        return "confirm(true," + linkQos + ")";
    }

    public String send() {
        return linkQos == NO_LINK ? null : "data(" + linkQos + ")";
    }

    public String close() {
        if (linkQos == NO_LINK) {
            return null;
        }
        linkQos = NO_LINK;
        return "abort";
    }

    private String call() {
        return "connect(" + wantedQos + ")";
    }
}
