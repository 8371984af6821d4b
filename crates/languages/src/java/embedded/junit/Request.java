package sneakpath.junit;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What to run. Its file has keys and values in turn, each ended by a zero byte. A key may repeat. */
final class Request {
    private final Map<String, List<String>> values = new HashMap<>();
    private final Set<String> methods;

    Request(String file) throws IOException {
        String[] words = new String(Files.readAllBytes(Paths.get(file)), StandardCharsets.UTF_8).split("\0", -1);
        for (int index = 0; index + 1 < words.length; index += 2) {
            all(words[index]).add(words[index + 1]);
        }
        methods = new HashSet<>(all("method"));
    }

    List<String> all(String key) {
        if (!values.containsKey(key)) {
            values.put(key, new ArrayList<>());
        }
        return values.get(key);
    }

    boolean has(String key) {
        return !all(key).isEmpty();
    }

    String one(String key) {
        return all(key).get(0);
    }

    /** The values that read `name=text`. */
    Map<String, String> table(String key) {
        Map<String, String> table = new LinkedHashMap<>();
        for (String entry : all(key)) {
            int sign = entry.indexOf('=');
            table.put(entry.substring(0, sign), entry.substring(sign + 1));
        }
        return table;
    }

    /** The ids of the chosen tests, by their classes, in order. Each has its three keys in turn. */
    Map<String, List<String>> chosenTests() {
        Map<String, List<String>> tests = new LinkedHashMap<>();
        for (int index = 0; index < all("test_id").size(); index++) {
            String unit = all("test_unit").get(index);
            tests.computeIfAbsent(unit, absent -> new ArrayList<>()).add(all("test_id").get(index));
        }
        return tests;
    }

    /** What a chosen test is called when all run, or null for another. */
    String nameOf(String unit, String id) {
        for (int index = 0; index < all("test_id").size(); index++) {
            if (all("test_id").get(index).equals(id) && all("test_unit").get(index).equals(unit)) {
                return all("test_name").get(index);
            }
        }
        return null;
    }

    /** Whether the build tool's tags, categories and filters let this test method run. */
    boolean allows(String method) {
        return methods.isEmpty() || methods.contains(method);
    }
}
