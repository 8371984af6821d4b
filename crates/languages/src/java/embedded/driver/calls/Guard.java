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

/** Stops a call that would use a file, the environment, the network or the terminal, start a process, or end the JVM. */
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
    /** The JDK passes through these for its own ends too, such as to load a class. */
    private static final String[] WINDOWS = {
        "java/lang/System getProperty",
        "java/lang/ProcessEnvironment$StringEnvironment containsKey entrySet get isEmpty keySet size values",
        "java/io/File canExecute canRead canWrite exists getAbsolutePath getCanonicalPath isDirectory isFile "
                + "lastModified length list listFiles",
        "java/io/FileInputStream open",
        "java/io/RandomAccessFile open",
        "sun/nio/fs/UnixFileSystemProvider checkAccess exists isDirectory isRegularFile newByteChannel "
                + "newDirectoryStream readAttributes readAttributesIfExists",
    };
    /** Classes whose names start so ask on behalf of whoever calls them. */
    private static final String[] RELAYS = {
        Guard.class.getName(), "java.io.", "java.nio.file.", "sun.nio.fs.", "java.lang.System",
        "java.lang.ProcessEnvironment", "java.util.Collections$", "java.util.Map", "java.util.Scanner",
    };

    /** Whether the code is running, and not the caller. */
    static volatile boolean isOn;
    static volatile boolean isTripped;

    /** By class and method, the name of what it calls first. */
    private final Map<String, Map<String, String>> gates = new HashMap<>();

    private Guard() {
        add(GATES, "passing");
        add(WINDOWS, "looking");
    }

    private void add(String[] rows, String check) {
        for (String row : rows) {
            List<String> words = List.of(row.split(" "));
            gates.putIfAbsent(words.get(0), new HashMap<>());
            for (String method : words.subList(1, words.size())) {
                gates.get(words.get(0)).put(method, check);
            }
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

    /** Called first in each of the windows, with the receiver or the name of a property. */
    public static void looking(Object subject) {
        if (isOn && (!(subject instanceof String) || ((String) subject).startsWith("user.")) && isCodeAsking()) {
            passing(subject);
        }
    }

    private static boolean isCodeAsking() {
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            boolean isRelay = false;
            for (String start : RELAYS) {
                isRelay |= frame.getClassName().startsWith(start);
            }
            if (!isRelay) {
                return frame.getModuleName() == null && !frame.getClassName().startsWith("sneakpath.");
            }
        }
        return false;
    }

    @Override
    public byte[] transform(Module module, ClassLoader loader, String name, Class<?> loaded, ProtectionDomain domain,
            byte[] original) {
        if (loader != null || !gates.containsKey(name)) {
            return null;
        }
        try {
            ClassFile file = new ClassFile(original);
            for (MethodCode code : file.methods()) {
                String check = gates.get(name).get(code.name);
                // A static method passes its first argument in place of a receiver.
                if (check != null && (!code.isStatic || code.descriptor.startsWith("(Ljava/lang/String;"))) {
                    code.callFirst(file.addMethod(Guard.class, check, "(Ljava/lang/Object;)V"));
                }
            }
            return file.toBytes();
        } catch (IOException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
