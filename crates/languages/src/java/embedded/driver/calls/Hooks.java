package sneakpath.driver;

import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Has methods of the JDK call one of ours first, with their receiver, or if they are static their first argument. */
final class Hooks implements ClassFileTransformer {
    private final Class<?> target;
    /** By class and method, the name of what it calls first. */
    private final Map<String, Map<String, String>> hooks = new HashMap<>();

    Hooks(Class<?> target) {
        this.target = target;
    }

    /** Each row names a class, and then its methods. */
    Hooks add(String hook, String... rows) {
        for (String row : rows) {
            List<String> words = List.of(row.split(" "));
            hooks.putIfAbsent(words.get(0), new HashMap<>());
            for (String method : words.subList(1, words.size())) {
                hooks.get(words.get(0)).put(method, hook);
            }
        }
        return this;
    }

    void install() {
        Agent.instrumentation.addTransformer(this, true);
        List<Class<?>> loaded = new ArrayList<>();
        for (Class<?> type : Agent.instrumentation.getAllLoadedClasses()) {
            if (hooks.containsKey(type.getName().replace('.', '/'))) {
                loaded.add(type);
            }
        }
        try {
            Agent.instrumentation.retransformClasses(loaded.toArray(new Class<?>[0]));
        } catch (UnmodifiableClassException | UnsupportedOperationException | LinkageError refused) {
            throw new HarnessError("this JVM cannot watch what the code does: " + refused);
        }
    }

    @Override
    public byte[] transform(Module module, ClassLoader loader, String name, Class<?> loaded, ProtectionDomain domain,
            byte[] original) {
        if (loader != null || !hooks.containsKey(name)) {
            return null;
        }
        try {
            ClassFile file = new ClassFile(original);
            for (MethodCode code : file.methods()) {
                String hook = hooks.get(name).get(code.name);
                if (hook != null && (!code.isStatic || code.descriptor.startsWith("(L"))) {
                    code.callFirst(file.addMethod(target, hook, "(Ljava/lang/Object;)V"));
                }
            }
            return file.toBytes();
        } catch (IOException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
