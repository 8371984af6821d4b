package sneakpath.driver;

import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;

/** Stops a call that would use a file, the environment, the network, the terminal or a process, or change the JVM. */
public final class Guard {
    /** A class of the JDK, and the methods through which all such work passes. */
    private static final String[] GATES = {
        "java/lang/Runtime exit halt addShutdownHook",
        "java/lang/System clearProperty setErr setIn setOut setProperties setProperty",
        "java/util/Locale setDefault",
        "java/util/TimeZone setDefault",
        "java/lang/ProcessBuilder start",
        "java/lang/ProcessHandleImpl destroy destroyForcibly",
        "java/io/File createNewFile createTempFile delete deleteOnExit mkdir renameTo setExecutable setLastModified "
                + "setReadable setReadOnly setWritable",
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
        "sun/nio/fs/UnixFileSystemProvider checkAccess exists getFileAttributeView isDirectory isRegularFile "
                + "newByteChannel newDirectoryStream readAttributes readAttributesIfExists",
    };
    /** Classes whose names start so ask on behalf of whoever calls them. */
    private static final String[] RELAYS = {
        Guard.class.getName(), "java.io.", "java.nio.file.", "sun.nio.fs.", "java.lang.System",
        "java.lang.ProcessEnvironment", "java.util.Collections$", "java.util.Map", "java.util.Scanner",
    };

    /** Whether the code is running, and not the caller. */
    static volatile boolean isOn;
    static volatile boolean isTripped;

    private Guard() {}

    static void install() {
        new Hooks(Guard.class).add("passing", GATES).add("looking", WINDOWS).install();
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

    /** A class that loads does not count: that is done once, whichever call needs the class first. */
    private static boolean isCodeAsking() {
        StackTraceElement asker = null;
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            if (frame.getMethodName().equals("<clinit>")) {
                return false;
            }
            asker = asker != null || isRelay(frame) ? asker : frame;
        }
        return asker != null && asker.getModuleName() == null && !asker.getClassName().startsWith("sneakpath.");
    }

    private static boolean isRelay(StackTraceElement frame) {
        for (String start : RELAYS) {
            if (frame.getClassName().startsWith(start)) {
                return true;
            }
        }
        return false;
    }
}
