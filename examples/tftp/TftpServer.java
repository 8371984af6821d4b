import java.util.List;
import java.util.Map;

/** A TFTP server in one class. It keeps its last packet, to send it again after a timeout. */
public class TftpServer {
    private static final int SEGMENT = 512;
    private static final int BLOCKS_ON_DISK = 3;
    private static final int RETRIES = 2;
    private static final Map<String, Integer> FILE_SIZES = Map.of("motd", 511, "kernel", 1024);

    private static final int NOT_FOUND = 1;
    private static final int DISK_FULL = 3;
    private static final int ILLEGAL = 4;
    private static final int UNKNOWN_ID = 5;
    private static final int EXISTS = 6;

    /** Null while there is no client. */
    private String lastPacket;
    private int retriesLeft;
    private boolean upload;
    private int blockNumber;
    private boolean sawShortBlock;
    private int fileSize;

    public List<String> rrq(String file) {
        if (lastPacket != null) {
            return List.of();
        }
        if (!FILE_SIZES.containsKey(file)) {
            return errorPacket(NOT_FOUND);
        }
        begin(false);
        fileSize = FILE_SIZES.get(file);
        return nextBlock();
    }

    public List<String> wrq(String file) {
        if (lastPacket != null) {
            return List.of();
        }
        if (FILE_SIZES.containsKey(file)) {
            return errorPacket(EXISTS);
        }
        begin(true);
        return transmit(ackPacket(0));
    }

    public List<String> ack(int number) {
        if (lastPacket == null) {
            return stray();
        }
        if (upload || number > blockNumber) {
            return abort(ILLEGAL);
        }
        if (number < blockNumber) {
            return List.of();
        }
        return sawShortBlock ? hangUp() : nextBlock();
    }

    public List<String> data(int number, int length) {
        if (lastPacket == null) {
            return stray();
        }
        if (!upload || length > SEGMENT) {
            return abort(ILLEGAL);
        }
        if (number <= blockNumber) {
            return List.of(ackPacket(number));
        }
        if (sawShortBlock || number != blockNumber + 1) {
            return abort(ILLEGAL);
        }
        blockNumber = number;
        if (length < SEGMENT) {
            sawShortBlock = true;
            // The last ACK is repeated only if the client asks for it.
            retriesLeft = 0;
            return List.of("received(" + number + ")", ackPacket(number));
        }
        return number == BLOCKS_ON_DISK ? abort(DISK_FULL) : transmit(ackPacket(number));
    }

    public List<String> error() {
        return hangUp();
    }

    public List<String> stray() {
        return errorPacket(UNKNOWN_ID);
    }

    public List<String> timeout() {
        if (lastPacket == null || retriesLeft == 0) {
            return hangUp();
        }
        retriesLeft--;
        return List.of(lastPacket);
    }

    private void begin(boolean isUpload) {
        upload = isUpload;
        blockNumber = 0;
        sawShortBlock = false;
    }

    private List<String> nextBlock() {
        int length = Math.min(SEGMENT, fileSize - blockNumber * SEGMENT);
        blockNumber++;
        sawShortBlock = length < SEGMENT;
        return transmit("send_data(" + blockNumber + "," + length + ")");
    }

    private List<String> transmit(String packet) {
        lastPacket = packet;
        retriesLeft = RETRIES;
        return List.of(packet);
    }

    private List<String> abort(int code) {
        hangUp();
        return errorPacket(code);
    }

    private List<String> hangUp() {
        lastPacket = null;
        return List.of();
    }

    private static String ackPacket(int number) {
        return "send_ack(" + number + ")";
    }

    private static List<String> errorPacket(int code) {
        return List.of("send_error(" + code + ")");
    }
}
