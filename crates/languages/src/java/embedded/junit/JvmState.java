package sneakpath.junit;

import java.io.InputStream;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinWorkerThread;

/** What all class loaders of a JVM share, as it was before a run. */
final class JvmState {
    /** What changes the JDK in ways that cannot be seen: a class, and any of some members, or all. */
    private static final String[][] CHANGES = {
        {"java/lang/System", "loadLibrary", "setSecurityManager", "mapLibraryName", "\0\4load\1"},
        {"java/lang/Runtime", "addShutdownHook", "loadLibrary", "\0\4exec"},
        {"java/lang/ProcessBuilder"},
        {"java/lang/instrument/"},
        {"com/sun/tools/attach/"},
        {"java/lang/management/", "getPlatformMBeanServer"},
        {"java/net/", "ServerSocket", "DatagramSocket", "setDefault", "HandlerFactory"},
        {"javax/net/ssl/", "setDefault"},
        {"java/nio/channels/", "ServerSocketChannel", "DatagramChannel", "FileLock"},
        {"java/nio/file/FileSystems", "newFileSystem"},
        {"java/security/Security", "Provider", "setProperty"},
        {"java/security/Policy", "setPolicy"},
        {"java/sql/DriverManager"},
        {"java/time/zone/ZoneRulesProvider"},
        {"java/util/logging/", "Handler", "setLevel", "setFilter", "LogManager"},
        {"java/util/prefs/"},
        {"java/awt/Toolkit"},
        {"java/beans/PropertyEditorManager"},
        {"java/rmi/"},
        {"javax/imageio/"},
        {"javax/naming/spi/"},
        {"javax/swing/"},
        {"sun/misc/Signal"},
    };

    private final PrintStream out = System.out;
    private final PrintStream err = System.err;
    private final InputStream in = System.in;
    /** Its first use sets a property, so it comes before the settings. */
    private final TimeZone zone = TimeZone.getDefault();
    private final Locale locale = Locale.getDefault();
    private final Locale formatLocale = Locale.getDefault(Locale.Category.FORMAT);
    private final Locale displayLocale = Locale.getDefault(Locale.Category.DISPLAY);
    private final List<Object> settings = settings();
    private final Set<Thread> threads = Thread.getAllStackTraces().keySet();

    /** By the names in a class file. */
    static boolean canBeChangedBy(String classFile) {
        for (String[] change : CHANGES) {
            if (classFile.contains(change[0])) {
                boolean hasMember = change.length == 1;
                for (int index = 1; index < change.length; index++) {
                    hasMember |= classFile.contains(change[index]);
                }
                if (hasMember) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Puts back the streams, the time zone and the locales, and tells whether all else is as it was. */
    boolean restore() {
        System.setOut(out);
        System.setErr(err);
        System.setIn(in);
        TimeZone.setDefault(zone);
        Locale.setDefault(locale);
        Locale.setDefault(Locale.Category.FORMAT, formatLocale);
        Locale.setDefault(Locale.Category.DISPLAY, displayLocale);
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            boolean isCommon = thread instanceof ForkJoinWorkerThread
                    && ((ForkJoinWorkerThread) thread).getPool() == ForkJoinPool.commonPool();
            if (!isCommon && !threads.contains(thread) && !endsSoon(thread)) {
                return false;
            }
        }
        return ForkJoinPool.commonPool().isQuiescent() && !out.checkError() && !err.checkError()
                && settings.equals(settings());
    }

    /** As the thread of a test with a timeout does. */
    private static boolean endsSoon(Thread thread) {
        try {
            thread.join(20);
        } catch (InterruptedException interrupted) {
            return false;
        }
        return !thread.isAlive();
    }

    private static List<Object> settings() {
        // The JDK reads some properties only once, so to put one back would not undo its change.
        return Arrays.asList(
                Thread.getDefaultUncaughtExceptionHandler(),
                new HashMap<>(System.getProperties()),
                new HashMap<>(System.getenv()));
    }
}
