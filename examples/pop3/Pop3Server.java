import java.util.ArrayList;
import java.util.List;

/** A POP3 server in memory, with flags for the session and arrays for the mail. */
public class Pop3Server {
    private final int[] sizes = {120, 200, 300};
    private int count = sizes.length;
    private boolean[] deleted;

    private boolean online = true;
    private boolean loggedIn;
    private String userName;

    public String user(String name) {
        if (!online || loggedIn) {
            return refusal();
        }
        userName = name;
        return "ok";
    }

    public String pass(String password) {
        boolean matches = "alice".equals(userName) && password.equals("secret");
        userName = null;
        if (!matches) {
            return refusal();
        }
        loggedIn = true;
        return rset();
    }

    public String stat() {
        if (!loggedIn) {
            return refusal();
        }
        int messages = 0;
        int octets = 0;
        for (int i = 0; i < count; i++) {
            if (!deleted[i]) {
                messages++;
                octets += sizes[i];
            }
        }
        return "totals(" + messages + "," + octets + ")";
    }

    public List<String> listAll() {
        if (!loggedIn) {
            return List.of(refusal());
        }
        List<String> lines = new ArrayList<>();
        lines.add("ok");
        for (int number = 1; number <= count; number++) {
            if (!deleted[number - 1]) {
                lines.add(list(number));
            }
        }
        return lines;
    }

    public String list(int number) {
        return canAccess(number) ? "size(" + number + "," + sizes[number - 1] + ")" : refusal();
    }

    public String retr(int number) {
        return canAccess(number) ? "message(" + sizes[number - 1] + ")" : refusal();
    }

    public String dele(int number) {
        if (!canAccess(number)) {
            return refusal();
        }
        deleted[number - 1] = true;
        return "ok";
    }

    public String noop() {
        return loggedIn ? "ok" : refusal();
    }

    public String rset() {
        if (!loggedIn) {
            return refusal();
        }
        deleted = new boolean[count];
        return "ok";
    }

    public String quit() {
        if (!online) {
            return refusal();
        }
        if (loggedIn) {
            expunge();
        }
        endSession();
        online = false;
        return "ok";
    }

    public String reconnect() {
        endSession();
        online = true;
        return "ok";
    }

    private void expunge() {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            if (!deleted[i]) {
                sizes[kept] = sizes[i];
                kept++;
            }
        }
        count = kept;
    }

    private void endSession() {
        loggedIn = false;
        userName = null;
    }

    private boolean canAccess(int number) {
        return loggedIn && number >= 1 && number <= count && !deleted[number - 1];
    }

    private String refusal() {
        return online ? "err" : "closed";
    }
}
