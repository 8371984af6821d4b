package sneakpath.driver;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Stops a call that would change a file, start a process, use the network or the terminal, or end the JVM. */
public final class Guard implements ClassFileTransformer {
    /** A class of the JDK, and the methods through which all such work passes. */
    private static final String[] GATES = {
        "java/lang/Runtime exit halt addShutdownHook",
        "java/lang/ProcessBuilder start",
        "java/io/File createNewFile delete deleteOnExit mkdir renameTo setExecutable setLastModified setReadable "
                + "setReadOnly setWritable",
        "java/io/FileOutputStream open",
        "java/io/RandomAccessFile write writeBytes setLength",
        "java/nio/file/spi/FileSystemProvider newOutputStream",
        "sun/nio/fs/UnixFileSystemProvider copy createDirectory createLink createSymbolicLink implDelete move "
                + "newAsynchronousFileChannel newFileChannel",
        "java/net/Socket bind connect",
        "java/net/ServerSocket bind",
        "java/net/DatagramSocket bind connect send",
        "java/net/InetAddress$NameServiceAddresses get",
        "sun/nio/ch/SelectorProviderImpl openDatagramChannel openServerSocketChannel openSocketChannel",
    };

    /** Whether the code is running, and not the caller. */
    static volatile boolean isOn;
    static volatile boolean isTripped;

    private final Map<String, List<String>> gates = new HashMap<>();

    private Guard() {
        for (String row : GATES) {
            List<String> words = List.of(row.split(" "));
            gates.put(words.get(0), words.subList(1, words.size()));
        }
    }

    static void install() {
        Guard guard = new Guard();
        Agent.instrumentation.addTransformer(guard, true);
        List<Class<?>> loaded = new ArrayList<>();
        for (Class<?> type : Agent.instrumentation.getAllLoadedClasses()) {
            if (guard.gates.containsKey(type.getName().replace('.', '/'))) {
                loaded.add(type);
            }
        }
        try {
            Agent.instrumentation.retransformClasses(loaded.toArray(new Class<?>[0]));
        } catch (UnmodifiableClassException | UnsupportedOperationException | LinkageError refused) {
            throw new HarnessError("this JVM cannot keep the code from changing files: " + refused);
        }
        System.setOut(new PrintStream(OutputStream.nullOutputStream()));
        System.setErr(System.out);
        System.setIn(new InputStream() {
            @Override
            public int read() {
                passing(this);
                return -1;
            }
        });
    }

    /** Called first in each of the gates. */
    public static void passing(Object receiver) {
        if (isOn) {
            isTripped = true;
            throw new Inputs.Misfit("it reaches outside the program");
        }
    }

    @Override
    public byte[] transform(Module module, ClassLoader loader, String name, Class<?> loaded, ProtectionDomain domain,
            byte[] original) {
        if (loader != null || !gates.containsKey(name)) {
            return null;
        }
        try {
            ClassFile file = new ClassFile(original);
            int passing = file.addMethod(Guard.class, "passing", "(Ljava/lang/Object;)V");
            for (MethodCode code : file.methods()) {
                if (!code.isStatic && gates.get(name).contains(code.name)) {
                    code.callFirst(passing);
                }
            }
            return file.toBytes();
        } catch (IOException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
