package sneakpath.driver;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.InvocationTargetException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The user's classes, whose static state is set back after each test, or else loaded afresh. */
final class Program {
    final Mutation mutation;
    /** For the runtime of mutated code, which outlives the classes that call it. */
    private final ClassLoader lasting;
    private final String prefix;
    private final String fileName;
    private final File compiled;
    private final URL[] folders;
    private final Map<String, byte[]> bytecode = new HashMap<>();
    private final Map<String, Pristine> pristine = new HashMap<>();
    private Loader loader;
    private boolean hasSetBack;
    /** What is done to each class file that is loaded from now on, if anything. */
    Rewriting rewriting;

    Program(String packageName, String fileName, List<String> folders) throws MalformedURLException {
        this.prefix = packageName.isEmpty() ? "" : packageName + ".";
        this.fileName = fileName;
        this.compiled = new File(folders.get(0), packageName.replace('.', '/'));
        this.folders = new URL[folders.size()];
        for (int index = 0; index < folders.size(); index++) {
            this.folders[index] = new File(folders.get(index)).toURI().toURL();
        }
        lasting = new URLClassLoader(this.folders, ClassLoader.getSystemClassLoader());
        mutation = new Mutation(lasting);
        loadAfresh();
    }

    static boolean owns(Class<?> type) {
        return isLoader(type.getClassLoader());
    }

    static boolean isLoader(ClassLoader loader) {
        return loader instanceof Loader;
    }

    /** The innermost frame that is in a file of the user's, or null. */
    static StackTraceElement innermostOwn(StackTraceElement[] stack) {
        for (StackTraceElement frame : stack) {
            String file = frame.getFileName();
            if (Loader.NAME.equals(frame.getClassLoaderName()) && file != null && !file.startsWith(Expressions.CLASS)) {
                return frame;
            }
        }
        return null;
    }

    /** The class named after the file, or else the only one that was compiled. */
    Class<?> mainClass() {
        Class<?> named = load(prefix + fileName);
        List<String> names = named == null ? topLevelClasses() : List.of(fileName);
        if (names.size() != 1) {
            throw new HarnessError(noClass(fileName) + ": write " + fileName + ".java:Class");
        }
        return load(prefix + names.get(0));
    }

    /** A class of the file's package, one nested in the file's class, or one by its full name. */
    Class<?> find(String name) {
        return find(prefix, prefix + fileName, name);
    }

    /** The same, for the package that the prefix names and for this outer class. */
    Class<?> find(String prefix, String outer, String name) {
        String nested = name.replace('.', '$');
        for (String candidate : List.of(prefix + nested, outer + "$" + nested, name)) {
            Class<?> found = load(candidate);
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    /** By its full name, in which a nested class may follow a dot. */
    Class<?> libraryClass(String name) {
        for (String binary = name; binary.contains("."); ) {
            Class<?> found = load(binary);
            if (found != null) {
                return found;
            }
            int dot = binary.lastIndexOf('.');
            binary = binary.substring(0, dot) + "$" + binary.substring(dot + 1);
        }
        throw new HarnessError("there is no class `" + name + "`; is its jar on `class_path` under [java]?");
    }

    String noClass(String name) {
        return "there is no class `" + name + "` (compiled: " + String.join(", ", topLevelClasses()) + ")";
    }

    /** The class of the same name, as it is loaded now. */
    Class<?> current(Class<?> type) throws ClassNotFoundException {
        boolean isStale = owns(type) && type.getClassLoader() != loader;
        return isStale ? Class.forName(type.getName(), false, loader) : type;
    }

    /** Changes when the classes are loaded afresh. */
    ClassLoader generation() {
        return loader;
    }

    /** Gives whether anything may have changed. */
    boolean restoreStatics() {
        hasSetBack = false;
        if (setStaticsBack()) {
            return hasSetBack;
        }
        loadAfresh();
        return true;
    }

    /** "Name: message (File.java:12)", with the innermost line that is the user's. */
    String describe(Throwable error) {
        String message = error.getMessage();
        String text = Types.name(error.getClass()) + (message == null || message.isEmpty() ? "" : ": " + message);
        // Where the stack runs out is a matter of chance, and a failure must replay.
        StackTraceElement frame = error instanceof StackOverflowError ? null : innermostOwn(error.getStackTrace());
        return frame == null ? text : text + " (" + frame.getFileName() + ":" + frame.getLineNumber() + ")";
    }

    HarnessError refusal(String doing, Throwable wrapped) {
        Throwable error = unwrap(wrapped);
        String hint = error instanceof NoClassDefFoundError ? "; is it on `class_path` under [java]?" : "";
        return new HarnessError(doing + " raised " + describe(error) + hint);
    }

    /** What the user's code threw, without the wrappers of reflection and of class initialisers. */
    static Throwable unwrap(Throwable error) {
        boolean isWrapper = error instanceof InvocationTargetException || error instanceof ExceptionInInitializerError;
        return isWrapper && error.getCause() != null ? unwrap(error.getCause()) : error;
    }

    void loadAfresh() {
        loader = new Loader();
        Thread.currentThread().setContextClassLoader(loader);
    }

    /** False if only fresh classes will do. Those cost milliseconds, and lose their compiled code. */
    private boolean setStaticsBack() {
        try {
            // Reading a field may load further classes, which join the list.
            for (int index = 0; index < loader.defined.size(); index++) {
                Statics statics = loader.defined.get(index);
                if (statics.canChange() && !isPristine(statics)) {
                    List<Object> first = pristine(statics.type.getName()).plainValues;
                    if (first == null || hasOtherInitialiser(statics)) {
                        return false;
                    }
                    statics.set(first);
                    hasSetBack = true;
                }
            }
            return true;
        } catch (ReflectiveOperationException | RuntimeException | LinkageError unreadable) {
            return false;
        }
    }

    private boolean isPristine(Statics statics) throws ReflectiveOperationException {
        List<Object> now = statics.snapshot();
        return now != null && now.equals(pristine(statics.type.getName()).snapshot);
    }

    /** What another class's initialiser did to this one would not be done again. */
    private boolean hasOtherInitialiser(Statics statics) {
        for (int index = 0; index < loader.defined.size(); index++) {
            Statics other = loader.defined.get(index);
            if (other != statics && other.hasInitialiser) {
                return true;
            }
        }
        return false;
    }

    private Pristine pristine(String name) throws ReflectiveOperationException {
        if (!pristine.containsKey(name)) {
            pristine.put(name, new Pristine(new Statics(Class.forName(name, true, new Loader()), "")));
        }
        return pristine.get(name);
    }

    /** By its binary name, or null. */
    Class<?> load(String name) {
        try {
            return Class.forName(name, false, loader);
        } catch (ClassNotFoundException absent) {
            return null;
        }
    }

    private List<String> topLevelClasses() {
        Set<String> names = new TreeSet<>();
        for (String file : compiled.isDirectory() ? compiled.list() : new String[0]) {
            if (file.endsWith(".class") && !file.contains("$")) {
                names.add(file.substring(0, file.lastIndexOf('.')));
            }
        }
        return new ArrayList<>(names);
    }

    /** The static state that a class's initialiser leaves. */
    private static final class Pristine {
        final List<Object> snapshot;
        final List<Object> plainValues;

        Pristine(Statics statics) throws IllegalAccessException {
            snapshot = statics.snapshot();
            plainValues = statics.plainValues();
        }
    }

    /** Reads each class file once, however often it is defined. */
    private final class Loader extends URLClassLoader {
        static final String NAME = "subject";

        final List<Statics> defined = Collections.synchronizedList(new ArrayList<>());

        Loader() {
            super(NAME, folders, ClassLoader.getSystemClassLoader());
        }

        /** The sources win over a jar that holds an older build of them. */
        @Override
        protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            Class<?> type = findLoadedClass(name);
            if (type != null) {
                return type;
            }
            if (name.startsWith(Mutation.PACKAGE)) {
                return lasting.loadClass(name);
            }
            byte[] bytes = name.startsWith("java.") ? null : read(name);
            if (bytes == null) {
                return getParent().loadClass(name);
            }
            bytes = rewriting == null ? bytes : rewriting.apply(bytes, this);
            type = defineClass(name, bytes, 0, bytes.length);
            defined.add(new Statics(type, new String(bytes, StandardCharsets.ISO_8859_1)));
            return type;
        }

        private byte[] read(String name) throws ClassNotFoundException {
            synchronized (bytecode) {
                URL file = bytecode.containsKey(name) ? null : findResource(name.replace('.', '/') + ".class");
                if (file != null) {
                    try (InputStream input = file.openStream()) {
                        bytecode.put(name, input.readAllBytes());
                    } catch (IOException error) {
                        throw new ClassNotFoundException(name, error);
                    }
                }
                return bytecode.get(name);
            }
        }
    }
}
