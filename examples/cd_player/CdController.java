import java.util.ArrayList;
import java.util.List;

/** A CD player's controller, in which each button works out the commands for the hardware. */
public class CdController {
    private boolean powered;
    private boolean trayOut;
    private int trackCount;
    private int position = 1;
    private boolean motor;
    private boolean muted;

    /** Nothing is forgotten while the power is off. */
    public List<String> power() {
        List<String> commands = new ArrayList<>();
        powered = !powered;
        if (powered) {
            commands.add("light_on");
            if (!trayOut) {
                commands.add(display());
            }
            windUp(commands);
        } else {
            windDown(commands);
            commands.add("light_off");
        }
        return commands;
    }

    public List<String> openTray() {
        List<String> commands = new ArrayList<>();
        if (powered && !trayOut) {
            halt(commands);
            trayOut = true;
            trackCount = 0;
            commands.add("tray_out");
        }
        return commands;
    }

    /** The count is 0 if the tray is empty. */
    public List<String> closeTray(int tracksFound) {
        if (!powered || !trayOut) {
            return List.of();
        }
        trayOut = false;
        trackCount = tracksFound;
        return List.of("tray_in", display());
    }

    public List<String> play() {
        if (muted) {
            return pause();
        }
        List<String> commands = new ArrayList<>();
        if (powered && trackCount > 0 && !motor) {
            motor = true;
            windUp(commands);
        }
        return commands;
    }

    public List<String> pause() {
        if (!powered || !motor) {
            return List.of();
        }
        muted = !muted;
        return List.of(muted ? "sound_off" : "sound_on");
    }

    public List<String> stop() {
        List<String> commands = new ArrayList<>();
        if (powered && motor) {
            halt(commands);
            commands.add(display());
        }
        return commands;
    }

    public List<String> next() {
        return seek(position + 1);
    }

    public List<String> previous() {
        return seek(position - 1);
    }

    private List<String> seek(int target) {
        if (!powered || target < 1 || target > trackCount) {
            return List.of();
        }
        position = target;
        return List.of(display());
    }

    private String display() {
        return trackCount == 0 ? "no_disc" : "show(" + position + ")";
    }

    private void windUp(List<String> commands) {
        if (motor) {
            commands.add("spin_up");
            if (!muted) {
                commands.add("sound_on");
            }
        }
    }

    private void windDown(List<String> commands) {
        if (motor) {
            if (!muted) {
                commands.add("sound_off");
            }
            commands.add("spin_down");
        }
    }

    private void halt(List<String> commands) {
        windDown(commands);
        motor = false;
        muted = false;
        position = 1;
    }
}
