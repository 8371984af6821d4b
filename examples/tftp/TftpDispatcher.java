import java.util.ArrayList;
import java.util.List;

/** A TFTP server that hands each packet to a job: a download or an upload. */
public class TftpDispatcher {
    private static final int FULL_BLOCK = 512;
    private static final int QUOTA_BYTES = 1535;
    private static final int PATIENCE = 3;

    private enum Problem {
        NO_SUCH_FILE(1), NO_SPACE(3), BAD_PACKET(4), WRONG_PORT(5), NAME_TAKEN(6);

        private final int code;

        Problem(int code) {
            this.code = code;
        }

        List<String> packet() {
            return List.of("send_error(" + code + ")");
        }
    }

    private abstract class Job {
        int silences;

        abstract List<String> latestPacket();

        List<String> onAck(int number) {
            return fail(Problem.BAD_PACKET);
        }

        List<String> onData(int number, int length) {
            return fail(Problem.BAD_PACKET);
        }

        List<String> onSilence() {
            silences++;
            return silences < PATIENCE ? latestPacket() : finish();
        }

        List<String> fail(Problem problem) {
            job = null;
            return problem.packet();
        }

        List<String> finish() {
            job = null;
            return List.of();
        }
    }

    private final class Download extends Job {
        private final List<Integer> lengths = new ArrayList<>();
        private int acknowledged;

        Download(int size) {
            for (int full = 0; full < size / FULL_BLOCK; full++) {
                lengths.add(FULL_BLOCK);
            }
            lengths.add(size % FULL_BLOCK);
        }

        @Override
        List<String> latestPacket() {
            return List.of("send_data(" + (acknowledged + 1) + "," + lengths.get(acknowledged) + ")");
        }

        @Override
        List<String> onAck(int number) {
            if (number <= acknowledged) {
                return List.of();
            }
            if (number - acknowledged > 1) {
                return fail(Problem.BAD_PACKET);
            }
            acknowledged++;
            silences = 0;
            return acknowledged == lengths.size() ? finish() : latestPacket();
        }
    }

    private final class Upload extends Job {
        private int blocks;
        private int bytes;

        @Override
        List<String> latestPacket() {
            return List.of(acknowledgement(blocks));
        }

        @Override
        List<String> onData(int number, int length) {
            int highestAllowed = isComplete() ? blocks : blocks + 1;
            if (length > FULL_BLOCK || number > highestAllowed) {
                return fail(Problem.BAD_PACKET);
            }
            if (number <= blocks) {
                return List.of(acknowledgement(number));
            }
            if (bytes + length > QUOTA_BYTES) {
                return fail(Problem.NO_SPACE);
            }
            blocks++;
            bytes += length;
            silences = 0;
            if (isComplete()) {
                return List.of("received(" + blocks + ")", acknowledgement(blocks));
            }
            return latestPacket();
        }

        @Override
        List<String> onSilence() {
            return isComplete() ? finish() : super.onSilence();
        }

        private boolean isComplete() {
            return bytes < blocks * FULL_BLOCK;
        }

        private String acknowledgement(int number) {
            return "send_ack(" + number + ")";
        }
    }

    private Job job;

    public List<String> rrq(String file) {
        if (job != null) {
            return List.of();
        }
        Integer size = sizeOf(file);
        return size == null ? Problem.NO_SUCH_FILE.packet() : start(new Download(size));
    }

    public List<String> wrq(String file) {
        if (job != null) {
            return List.of();
        }
        return sizeOf(file) == null ? start(new Upload()) : Problem.NAME_TAKEN.packet();
    }

    public List<String> ack(int number) {
        return job == null ? stray() : job.onAck(number);
    }

    public List<String> data(int number, int length) {
        return job == null ? stray() : job.onData(number, length);
    }

    public List<String> timeout() {
        return job == null ? List.of() : job.onSilence();
    }

    public void error() {
        job = null;
    }

    public List<String> stray() {
        return Problem.WRONG_PORT.packet();
    }

    private List<String> start(Job next) {
        job = next;
        return job.latestPacket();
    }

    private static Integer sizeOf(String file) {
        return switch (file) {
            case "motd" -> 511;
            case "kernel" -> 1024;
            default -> null;
        };
    }
}
