import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/** A POP3 server in memory. A client works on a numbered copy of the mail, which QUIT writes back. */
public class Pop3Mailbox {
    private static final Map<String, String> PASSWORDS = Map.of("alice", "secret");
    private static final List<String> OK = List.of("ok");
    private static final List<String> ERR = List.of("err");

    private static final class Client {
        private String expectedPassword;
        /** The sizes by message number, once the client has logged in. */
        private SortedMap<Integer, Integer> view;
    }

    private List<Integer> stored = List.of(120, 200, 300);
    private Client client = new Client();

    public List<String> reconnect() {
        client = new Client();
        return OK;
    }

    public List<String> user(String name) {
        return beforeLogin(guest -> {
            guest.expectedPassword = PASSWORDS.get(name);
            return OK;
        });
    }

    public List<String> pass(String password) {
        return beforeLogin(guest -> {
            if (password.equals(guest.expectedPassword)) {
                guest.view = new TreeMap<>();
                return fill(guest.view);
            }
            guest.expectedPassword = null;
            return ERR;
        });
    }

    public List<String> stat() {
        return afterLogin(view -> {
            int octets = 0;
            for (int size : view.values()) {
                octets += size;
            }
            return List.of("totals(" + view.size() + "," + octets + ")");
        });
    }

    public List<String> listAll() {
        return afterLogin(view -> {
            List<String> lines = new ArrayList<>(OK);
            view.forEach((number, size) -> lines.add(scanLine(number, size)));
            return lines;
        });
    }

    public List<String> list(int number) {
        return withMessage(number, size -> scanLine(number, size));
    }

    public List<String> retr(int number) {
        return withMessage(number, size -> "message(" + size + ")");
    }

    public List<String> dele(int number) {
        return afterLogin(view -> view.remove(number) == null ? ERR : OK);
    }

    public List<String> noop() {
        return afterLogin(view -> OK);
    }

    public List<String> rset() {
        return afterLogin(this::fill);
    }

    public List<String> quit() {
        return onSocket(leaving -> {
            if (leaving.view != null) {
                stored = List.copyOf(leaving.view.values());
            }
            client = null;
            return OK;
        });
    }

    private List<String> fill(SortedMap<Integer, Integer> view) {
        for (int index = 0; index < stored.size(); index++) {
            view.put(index + 1, stored.get(index));
        }
        return OK;
    }

    private List<String> onSocket(Function<Client, List<String>> command) {
        return client == null ? List.of("closed") : command.apply(client);
    }

    private List<String> beforeLogin(Function<Client, List<String>> command) {
        return onSocket(sender -> sender.view == null ? command.apply(sender) : ERR);
    }

    private List<String> afterLogin(Function<SortedMap<Integer, Integer>, List<String>> command) {
        return onSocket(sender -> sender.view == null ? ERR : command.apply(sender.view));
    }

    private List<String> withMessage(int number, Function<Integer, String> reply) {
        return afterLogin(view -> view.containsKey(number) ? List.of(reply.apply(view.get(number))) : ERR);
    }

    private static String scanLine(int number, int size) {
        return "size(" + number + "," + size + ")";
    }
}
