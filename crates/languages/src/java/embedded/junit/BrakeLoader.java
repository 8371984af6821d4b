package sneakpath.junit;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLConnection;
import java.net.URLStreamHandler;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;

/**
 * Shows Jupiter the `Brake` as it looks for extensions, and hides those that the project would not
 * have it find. It is the thread's loader only between engines, so no test sees it.
 */
final class BrakeLoader extends ClassLoader {
    /** The parameter that has Jupiter look. */
    static final String DETECTION = "junit.jupiter.extensions.autodetection.enabled";
    private static final String SERVICE = "META-INF/services/org.junit.jupiter.api.extension.Extension";

    static volatile boolean isBraking;

    private final boolean showsOthers;

    BrakeLoader(ClassLoader parent, boolean showsOthers) {
        super(parent);
        this.showsOthers = showsOthers;
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        if (!name.equals(SERVICE)) {
            return getParent().getResources(name);
        }
        List<URL> found = showsOthers ? Collections.list(getParent().getResources(name)) : new ArrayList<>();
        found.add(new URL("sneakpath", "", -1, name, new Listing()));
        return Collections.enumeration(found);
    }

    private static final class Listing extends URLStreamHandler {
        @Override
        protected URLConnection openConnection(URL address) {
            return new URLConnection(address) {
                @Override
                public void connect() {}

                @Override
                public InputStream getInputStream() {
                    return new ByteArrayInputStream("sneakpath.junit.Brake".getBytes(StandardCharsets.UTF_8));
                }
            };
        }
    }
}
