package sneakpath.driver;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Externalizable;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.lang.reflect.Method;
import java.util.Set;

/** Copies an object by serialising it, which is the only way to the private methods that do so. */
final class Serialized {
    private static final Set<String> HOOKS = Set.of("readObject", "readResolve", "writeObject", "writeReplace");

    private Serialized() {}

    static boolean isCustom(Class<?> type) {
        for (Method method : Serializable.class.isAssignableFrom(type) ? type.getDeclaredMethods() : new Method[0]) {
            if (HOOKS.contains(method.getName())) {
                return true;
            }
        }
        return Externalizable.class.isAssignableFrom(type);
    }

    static Object copy(Object object, ClassLoader loader) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
                out.writeObject(object);
            }
            return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())) {
                @Override
                protected Class<?> resolveClass(ObjectStreamClass described) throws ClassNotFoundException {
                    return Class.forName(described.getName(), false, loader);
                }
            }.readObject();
        } catch (IOException | ClassNotFoundException | RuntimeException thrown) {
            // What a stand-in or another's field does to it is no behaviour of the class.
            throw new Inputs.Misfit(thrown.getClass().getSimpleName());
        }
    }
}
