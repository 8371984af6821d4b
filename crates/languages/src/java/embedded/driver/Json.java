package sneakpath.driver;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A part of a request. Sneakpath writes the requests, so they are known to be well formed. */
final class Json {
    /** Null, or a Boolean, Long, Double or String, or a List or Map of such values. */
    final Object value;

    Json(Object value) {
        this.value = value;
    }

    static Json parse(String text) {
        return new Json(new Parser(text).value());
    }

    boolean isNull() {
        return value == null;
    }

    boolean isTrue() {
        return Boolean.TRUE.equals(value);
    }

    String text() {
        return (String) value;
    }

    long number() {
        return (Long) value;
    }

    Json get(String key) {
        return new Json(((Map<?, ?>) value).get(key));
    }

    Json get(int index) {
        return new Json(((List<?>) value).get(index));
    }

    /** The items of a list, or the values of an object. */
    List<Json> items() {
        List<Json> items = new ArrayList<>();
        for (Object item : value instanceof Map ? ((Map<?, ?>) value).values() : (List<?>) value) {
            items.add(new Json(item));
        }
        return items;
    }

    static void write(Object value, StringBuilder out) {
        if (value instanceof String) {
            quote((String) value, out);
        } else if (value instanceof List) {
            String separator = "";
            out.append('[');
            for (Object item : (List<?>) value) {
                write(item, out.append(separator));
                separator = ",";
            }
            out.append(']');
        } else if (value instanceof Map) {
            String separator = "";
            out.append('{');
            for (Map.Entry<?, ?> entry : ((Map<?, ?>) value).entrySet()) {
                write(entry.getKey(), out.append(separator));
                write(entry.getValue(), out.append(':'));
                separator = ",";
            }
            out.append('}');
        } else {
            out.append(value);
        }
    }

    static void quote(String text, StringBuilder out) {
        out.append('"');
        for (int at = 0; at < text.length(); at++) {
            char letter = text.charAt(at);
            if (letter < ' ') {
                out.append(letter < 16 ? "\\u000" : "\\u00").append(Integer.toHexString(letter));
            } else if (letter == '"' || letter == '\\') {
                out.append('\\').append(letter);
            } else {
                out.append(letter);
            }
        }
        out.append('"');
    }

    private static final class Parser {
        private final String text;
        private int at;

        Parser(String text) {
            this.text = text;
        }

        Object value() {
            if (skip('"')) {
                return restOfText();
            }
            if (skip('[')) {
                List<Object> items = new ArrayList<>();
                while (!skip(']')) {
                    items.add(value());
                    skip(',');
                }
                return items;
            }
            if (skip('{')) {
                Map<Object, Object> fields = new LinkedHashMap<>();
                while (!skip('}')) {
                    Object key = value();
                    skip(':');
                    fields.put(key, value());
                    skip(',');
                }
                return fields;
            }
            return word();
        }

        private boolean skip(char wanted) {
            while (text.charAt(at) == ' ') {
                at++;
            }
            boolean isThere = text.charAt(at) == wanted;
            at += isThere ? 1 : 0;
            return isThere;
        }

        private Object word() {
            int start = at;
            boolean isWhole = true;
            for (char letter; (letter = text.charAt(at)) != ',' && letter != ']' && letter != '}'; at++) {
                isWhole &= letter == '-' || (letter >= '0' && letter <= '9');
            }
            if (isWhole) {
                return Long.parseLong(text, start, at, 10);
            }
            String word = text.substring(start, at);
            if (word.equals("true") || word.equals("false")) {
                return Boolean.valueOf(word);
            }
            return word.equals("null") ? null : Double.valueOf(word);
        }

        private String restOfText() {
            StringBuilder out = new StringBuilder();
            for (char letter; (letter = text.charAt(at++)) != '"'; ) {
                out.append(letter == '\\' ? escaped() : letter);
            }
            return out.toString();
        }

        private char escaped() {
            char letter = text.charAt(at++);
            if (letter == 'u') {
                at += 4;
                return (char) Integer.parseInt(text, at - 4, at, 16);
            }
            int known = "bfnrt".indexOf(letter);
            return known < 0 ? letter : "\b\f\n\r\t".charAt(known);
        }
    }
}
