import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The Inres initiator. It queues every copy of a packet that it may send, and drops the rest on an answer. */
public class QueueingInitiator {
    private static final int COPIES = 4;

    private enum Answer { NONE, CONFIRMATION, ACKNOWLEDGEMENT }

    private final Deque<String> copies = new ArrayDeque<>();
    private Answer due = Answer.NONE;
    /** Packets are numbered from 1 in each connection. Outside one, this is 0. */
    private int packetNumber;

    public List<String> connect() {
        if (packetNumber == 0 && due == Answer.NONE) {
            return post("cr", Answer.CONFIRMATION);
        }
        return List.of();
    }

    public List<String> send(int data) {
        if (packetNumber > 0 && due == Answer.NONE) {
            return post("dt(" + packetNumber % 2 + "," + data + ")", Answer.ACKNOWLEDGEMENT);
        }
        return List.of();
    }

    public List<String> cc() {
        if (due == Answer.CONFIRMATION) {
            proceedTo(1);
            return List.of("connected");
        }
        return List.of();
    }

    public List<String> ak(int bit) {
        if (due == Answer.ACKNOWLEDGEMENT) {
            if (bit != packetNumber % 2) {
                return nextCopy();
            }
            proceedTo(packetNumber + 1);
        }
        return List.of();
    }

    public List<String> timeout() {
        if (due != Answer.NONE) {
            return nextCopy();
        }
        return List.of();
    }

    public List<String> dr() {
        return hangUp();
    }

    private List<String> post(String packet, Answer answer) {
        for (int copy = 0; copy < COPIES; copy++) {
            copies.add(packet);
        }
        due = answer;
        return nextCopy();
    }

    private List<String> nextCopy() {
        return copies.isEmpty() ? hangUp() : List.of(copies.remove());
    }

    private List<String> hangUp() {
        proceedTo(0);
        return List.of("disconnected");
    }

    private void proceedTo(int number) {
        copies.clear();
        due = Answer.NONE;
        packetNumber = number;
    }
}
