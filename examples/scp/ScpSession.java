import java.util.List;

/** One end of the Simple Connection Protocol, in which a negotiation yields a channel. */
public class ScpSession {
    private static final int QOS_LEVELS = 2;
    private static final int REFUSALS_TOLERATED = 2;

    private static final class Negotiation {
        private final int ceiling;
        private int refusals;

        Negotiation(int ceiling) {
            this.ceiling = ceiling;
        }

        String proposal() {
            return "connect(" + ceiling + ")";
        }

        boolean survivesRefusal() {
            refusals++;
            return refusals <= REFUSALS_TOLERATED;
        }

        Channel settle(int offer) {
            return new Channel(Math.min(offer, ceiling));
        }
    }

    private record Channel(int qos) {}

    private Negotiation negotiation;
    private Channel channel;

    public List<String> request(int qos) {
        if (negotiation == null && channel == null) {
            if (qos >= QOS_LEVELS) {
                return List.of("unsupported(" + qos + ")");
            }
            negotiation = new Negotiation(qos);
            return List.of(negotiation.proposal());
        }
        return List.of();
    }

    public List<String> refuse() {
        if (negotiation == null) {
            return List.of();
        }
        if (negotiation.survivesRefusal()) {
            return List.of(negotiation.proposal());
        }
        return conclude(false, 0);
    }

    public List<String> accept(int offer) {
        if (negotiation == null) {
            return List.of();
        }
        channel = negotiation.settle(offer);
        return conclude(true, channel.qos());
    }

    public List<String> send() {
        if (channel == null) {
            return List.of();
        }
        return List.of("data(" + channel.qos() + ")");
    }

    public List<String> close() {
        if (channel == null) {
            return List.of();
        }
        channel = null;
        return List.of("abort");
    }

    private List<String> conclude(boolean success, int qos) {
        negotiation = null;
        return List.of("confirm(" + success + "," + qos + ")");
    }
}
