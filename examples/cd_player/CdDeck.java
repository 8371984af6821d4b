import java.util.ArrayList;
import java.util.List;

/** A CD player built of parts. A part sends a command to the hardware only when it changes. */
public class CdDeck {
    private final class Relay {
        private final String make;
        private final String release;
        private boolean energised;

        Relay(String make, String release) {
            this.make = make;
            this.release = release;
        }

        void set(boolean wanted) {
            if (wanted != energised) {
                energised = wanted;
                bus.add(wanted ? make : release);
            }
        }
    }

    /** It also holds what the listener wants, which so outlasts a power cut but not an ejection. */
    private static final class Disc {
        private final int length;
        private int index;
        private boolean wantsMotion;
        private boolean wantsSound;

        Disc(int length) {
            this.length = length;
        }
    }

    private final List<String> bus = new ArrayList<>();
    private final Relay lamp = new Relay("light_on", "light_off");
    private final Relay ejector = new Relay("tray_out", "tray_in");
    private final Relay spindle = new Relay("spin_up", "spin_down");
    private final Relay amplifier = new Relay("sound_on", "sound_off");
    private Disc disc;

    public List<String> power() {
        if (lamp.energised) {
            rest();
            lamp.set(false);
        } else {
            lamp.set(true);
            if (!ejector.energised) {
                refreshDisplay();
            }
            if (disc != null) {
                drive();
            }
        }
        return flush();
    }

    public List<String> openTray() {
        if (lamp.energised) {
            rest();
            disc = null;
            ejector.set(true);
        }
        return flush();
    }

    public List<String> closeTray(int tracks) {
        if (lamp.energised && ejector.energised) {
            ejector.set(false);
            if (tracks > 0) {
                disc = new Disc(tracks);
            }
            refreshDisplay();
        }
        return flush();
    }

    public List<String> play() {
        if (isReady()) {
            disc.wantsMotion = true;
            disc.wantsSound = true;
            drive();
        }
        return flush();
    }

    public List<String> pause() {
        if (spindle.energised) {
            disc.wantsSound = !disc.wantsSound;
            drive();
        }
        return flush();
    }

    public List<String> stop() {
        if (spindle.energised) {
            rest();
            disc = new Disc(disc.length);
            refreshDisplay();
        }
        return flush();
    }

    public List<String> next() {
        if (isReady() && disc.index < disc.length - 1) {
            disc.index++;
            refreshDisplay();
        }
        return flush();
    }

    public List<String> previous() {
        if (isReady() && disc.index > 0) {
            disc.index--;
            refreshDisplay();
        }
        return flush();
    }

    private boolean isReady() {
        return lamp.energised && disc != null;
    }

    private void drive() {
        spindle.set(disc.wantsMotion);
        amplifier.set(disc.wantsSound);
    }

    private void rest() {
        amplifier.set(false);
        spindle.set(false);
    }

    private void refreshDisplay() {
        bus.add(disc == null ? "no_disc" : "show(" + (disc.index + 1) + ")");
    }

    private List<String> flush() {
        List<String> commands = List.copyOf(bus);
        bus.clear();
        return commands;
    }
}
