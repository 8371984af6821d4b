package sneakpath.driver;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.Set;
import java.util.function.UnaryOperator;

/**
 * Points a class file's calls of the JDK's clock at {@link SystemTime}. No code moves, so only the
 * constant pool has to be read (JVM Specification, section 4.4).
 */
final class TimeCalls {
    private static final int UTF8 = 1;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    private static final int CLASS = 7;
    private static final int METHOD = 10;
    private static final int NAME_AND_TYPE = 12;
    /** For each tag, the bytes that follow it. A text has its own length besides. */
    private static final int[] SIZES = {0, 2, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2};
    private static final int COUNT_AT = 8;
    /** So many constants are kept free for those that are added. */
    private static final int MAX_CONSTANTS = 0xFF00;

    private static final byte NEW = (byte) 0xBB;
    private static final byte DUP = 0x59;
    private static final byte INVOKE_SPECIAL = (byte) 0xB7;
    private static final byte INVOKE_STATIC = (byte) 0xB8;

    /** Names with descriptors. */
    private static final Set<String> OFFERED = new HashSet<>();

    static {
        for (Method method : SystemTime.class.getMethods()) {
            MethodType type = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
            OFFERED.add(method.getName() + type.toMethodDescriptorString());
        }
    }

    /** Redirects each class file that it is given. */
    static final class Rewriting implements UnaryOperator<byte[]> {
        private boolean readsTime;
        private boolean hasRealTimers;

        /** Whether the classes so far read the time, and have no timers that a wait would leave behind. */
        boolean followWaits() {
            return readsTime && !hasRealTimers;
        }

        @Override
        public byte[] apply(byte[] classFile) {
            try {
                return new TimeCalls(classFile, this).redirected();
            } catch (IOException | IndexOutOfBoundsException damaged) {
                // The JVM will say what is wrong with it.
                return classFile;
            }
        }
    }

    private final Rewriting findings;
    private final ByteBuffer file;
    /** Where each constant's tag is. */
    private final int[] places;
    private final int poolEnd;
    private final ByteArrayOutputStream added = new ByteArrayOutputStream();
    private final DataOutputStream pool = new DataOutputStream(added);
    private int count;

    private TimeCalls(byte[] classFile, Rewriting findings) {
        this.findings = findings;
        file = ByteBuffer.wrap(classFile.clone());
        count = file.getChar(COUNT_AT);
        places = new int[count];
        int at = COUNT_AT + 2;
        for (int index = 1; index < count; index++) {
            int tag = file.get(at);
            places[index] = at;
            at += 1 + SIZES[tag] + (tag == UTF8 ? file.getChar(at + 1) : 0);
            index += tag == LONG || tag == DOUBLE ? 1 : 0;
        }
        poolEnd = at;
    }

    private byte[] redirected() throws IOException {
        for (int index = 1; index < places.length && count < MAX_CONSTANTS; index++) {
            if (places[index] != 0 && file.get(places[index]) == METHOD) {
                redirect(index);
            }
        }
        file.putChar(COUNT_AT, (char) count);
        return ByteBuffer.allocate(file.capacity() + added.size())
                .put(file.array(), 0, poolEnd)
                .put(added.toByteArray())
                .put(file.array(), poolEnd, file.capacity() - poolEnd)
                .array();
    }

    private void redirect(int method) throws IOException {
        String owner = text(part(part(method, 0), 0));
        String name = text(part(part(method, 1), 0));
        String descriptor = text(part(part(method, 1), 1));
        if (!owner.startsWith("java/")) {
            return;
        }
        findings.hasRealTimers |= owner.equals("java/util/Timer") || name.equals("delayedExecutor")
                || (owner + name).contains("Scheduled");
        boolean constructs = name.equals("<init>");
        String standIn = owner.substring(owner.lastIndexOf('/') + 1) + "_" + (constructs ? "new" : name);
        String type = constructs ? descriptor.replace(")V", ")L" + owner + ";") : descriptor;
        if (!OFFERED.contains(standIn + type)) {
            return;
        }
        findings.readsTime |= !name.equals("sleep");
        int ownClass = add(CLASS, add(SystemTime.class.getName().replace('.', '/')));
        int nameAndType = add(NAME_AND_TYPE, add(standIn), add(type));
        if (constructs) {
            replaceConstructions(part(method, 0), method, add(METHOD, ownClass, nameAndType));
        } else {
            file.putChar(places[method] + 1, (char) ownClass).putChar(places[method] + 3, (char) nameAndType);
        }
    }

    /** The seven bytes of `new Date()` become a static call and four that do nothing. */
    private void replaceConstructions(int type, int constructor, int factory) {
        for (int at = poolEnd; at + 7 <= file.capacity(); at++) {
            if (file.get(at) == NEW && file.getChar(at + 1) == type && file.get(at + 3) == DUP
                    && file.get(at + 4) == INVOKE_SPECIAL && file.getChar(at + 5) == constructor) {
                file.put(at, INVOKE_STATIC).putChar(at + 1, (char) factory).putInt(at + 3, 0);
            }
        }
    }

    /** One of the constants that a constant refers to. */
    private int part(int constant, int position) {
        return file.getChar(places[constant] + 1 + 2 * position);
    }

    private String text(int constant) {
        return new String(file.array(), places[constant] + 3, part(constant, 0), StandardCharsets.ISO_8859_1);
    }

    private int add(String text) throws IOException {
        pool.writeByte(UTF8);
        pool.writeUTF(text);
        return count++;
    }

    private int add(int tag, int... parts) throws IOException {
        pool.writeByte(tag);
        for (int part : parts) {
            pool.writeShort(part);
        }
        return count++;
    }
}
