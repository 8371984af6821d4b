package sneakpath.junit;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLClassLoader;
import java.net.URLConnection;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.Manifest;

/** Loads the classes of the class path anew, libraries too, so that no static field outlasts a run. */
final class FreshLoader extends URLClassLoader {
    /** These keep nothing from one run to the next, and loading them costs more than most tests do. */
    private static final String[] LASTING_LIBRARIES = {
        "org.junit.", "junit.", "org.opentest4j.", "org.apiguardian.", "org.hamcrest.",
        "org.assertj.core.", "org.mockito.", "net.bytebuddy.", "org.objenesis.",
    };
    /** The starts of the names that each launcher looks for in every jar. */
    private static final String[] JUNITS_RESOURCES = {"META-INF/services/org.junit.", "junit-platform.properties"};
    private static final Map<String, List<URL>> RESOURCES = new ConcurrentHashMap<>();
    private static final ClassFile LASTING = new ClassFile();
    private static final Map<String, ClassFile> FILES = new ConcurrentHashMap<>();
    private static final URL[] CLASS_PATH = classPath();
    /** Keeps the jars open from run to run. */
    private static final URLClassLoader FINDER = new URLClassLoader(CLASS_PATH, null);

    private final Set<String> packages = ConcurrentHashMap.newKeySet();
    private volatile String change;

    static {
        registerAsParallelCapable();
    }

    FreshLoader() {
        super(CLASS_PATH, getSystemClassLoader());
    }

    /** For when class files may have changed. */
    static void forgetFiles() {
        FILES.clear();
    }

    /** How a class that it has loaded can change what all loaders share, or null. */
    String possibleChange() {
        return change;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            Class<?> type = findLoadedClass(name);
            if (type != null) {
                return type;
            }
            ClassFile file = fileOf(name);
            if (file == LASTING) {
                return getParent().loadClass(name);
            }
            if (file.change != null) {
                change = name + " uses " + file.change;
            }
            describePackage(name.substring(0, Math.max(0, name.lastIndexOf('.'))), file);
            return defineClass(name, file.bytes, 0, file.bytes.length, file.source);
        }
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        if (!startsWithAny(name, JUNITS_RESOURCES)) {
            return super.getResources(name);
        }
        if (!RESOURCES.containsKey(name)) {
            RESOURCES.put(name, Collections.list(super.getResources(name)));
        }
        return Collections.enumeration(RESOURCES.get(name));
    }

    /** The parent has the same path, so each would be found twice. */
    @Override
    public Enumeration<URL> findResources(String name) {
        return Collections.emptyEnumeration();
    }

    @Override
    public URL findResource(String name) {
        return null;
    }

    private void describePackage(String name, ClassFile file) {
        try {
            if (file.manifest != null && !name.isEmpty() && packages.add(name)) {
                definePackage(name, file.manifest, file.source.getLocation());
            }
        } catch (IllegalArgumentException isDescribedAlready) {
            return;
        }
    }

    private static ClassFile fileOf(String name) throws ClassNotFoundException {
        ClassFile file = FILES.get(name);
        if (file == null) {
            try {
                file = read(name);
            } catch (IOException error) {
                throw new ClassNotFoundException(name, error);
            }
            FILES.put(name, file);
        }
        return file;
    }

    private static ClassFile read(String name) throws IOException {
        String path = name.replace('.', '/') + ".class";
        boolean isOurs = name.startsWith("sneakpath.runtime.") || name.startsWith("sneakpath.junit.");
        URL url = isOurs || name.startsWith("java.") ? null : FINDER.findResource(path);
        // The JDK's own classes win over those of a jar.
        if (url == null || getSystemClassLoader().getParent().getResource(path) != null) {
            return LASTING;
        }
        URLConnection connection = url.openConnection();
        ClassFile file = new ClassFile();
        URL home = null;
        if (connection instanceof JarURLConnection) {
            // Those for other languages need their libraries, which do not last.
            if (startsWithAny(name, LASTING_LIBRARIES) && !name.contains(".kotlin.")) {
                return LASTING;
            }
            home = ((JarURLConnection) connection).getJarFileURL();
            file.manifest = ((JarURLConnection) connection).getManifest();
        }
        for (int index = 0; home == null && index < CLASS_PATH.length; index++) {
            home = url.toString().startsWith(CLASS_PATH[index].toString()) ? CLASS_PATH[index] : null;
        }
        file.source = new CodeSource(home, (CodeSigner[]) null);
        try (InputStream input = connection.getInputStream()) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            byte[] chunk = new byte[8192];
            for (int count = input.read(chunk); count >= 0; count = input.read(chunk)) {
                bytes.write(chunk, 0, count);
            }
            file.bytes = bytes.toByteArray();
        }
        file.change = JvmChanges.usedBy(file.bytes, !(connection instanceof JarURLConnection));
        return file;
    }

    private static boolean startsWithAny(String name, String[] starts) {
        for (String start : starts) {
            if (name.startsWith(start)) {
                return true;
            }
        }
        return false;
    }

    private static URL[] classPath() {
        List<URL> urls = new ArrayList<>();
        try {
            for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
                urls.add(new File(entry).toURI().toURL());
            }
        } catch (IOException error) {
            throw new IllegalStateException(error);
        }
        return urls.toArray(new URL[0]);
    }

    private static final class ClassFile {
        byte[] bytes;
        CodeSource source;
        /** Null in a folder. */
        Manifest manifest;
        /** Null if it changes nothing that all loaders share. */
        String change;
    }
}
