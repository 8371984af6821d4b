package sneakpath.driver;

import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The inputs of a method or a constructor, and what keeps `javac` from choosing a namesake. */
final class Overloads {
    final List<JavaType> inputs;
    private final List<List<JavaType>> rivals = new ArrayList<>();

    Overloads(Executable declared, List<Executable> namesakes, Map<Type, JavaType> bound, boolean isErased) {
        inputs = inputsOf(declared, bound, isErased);
        for (Executable other : namesakes) {
            if (!other.isSynthetic() && !Modifier.isPrivate(other.getModifiers()) && other != declared) {
                List<JavaType> its = inputsOf(other, bound, isErased);
                // With the same inputs, it is overridden.
                if (!erasures(its).equals(erasures(inputs))) {
                    rivals.add(its);
                }
            }
        }
    }

    private static List<JavaType> inputsOf(Executable declared, Map<Type, JavaType> bound, boolean isErased) {
        List<JavaType> inputs = new ArrayList<>();
        for (Parameter parameter : declared.getParameters()) {
            inputs.add(JavaType.of(isErased ? parameter.getType() : parameter.getParameterizedType(), bound));
        }
        return inputs;
    }

    static List<Class<?>> erasures(List<JavaType> types) {
        List<Class<?>> erasures = new ArrayList<>();
        for (JavaType type : types) {
            erasures.add(type.raw);
        }
        return erasures;
    }

    boolean isAlone() {
        return rivals.isEmpty();
    }

    /** "always" if a namesake could take an argument of a subtype, and "untyped" if only null or a lambda. */
    String castFor(int place) {
        String cast = "never";
        JavaType own = inputs.get(place);
        for (List<JavaType> rival : rivals) {
            if (rival.size() == inputs.size() && takesBox(own) && differsInBoxing(rival)) {
                return "always";
            }
            JavaType other = rival.size() == inputs.size() ? rival.get(place) : own;
            if (other.raw != own.raw) {
                boolean mayShareSubtype = !other.raw.isAssignableFrom(own.raw)
                        && (other.raw.isInterface() || own.raw.isInterface())
                        && !Modifier.isFinal(other.raw.getModifiers() | own.raw.getModifiers());
                if (own.boxed.isAssignableFrom(other.boxed) || mayShareSubtype) {
                    return "always";
                }
                cast = other.raw.isPrimitive() ? cast : "untyped";
            }
        }
        return cast;
    }

    private static boolean takesBox(JavaType type) {
        return Number.class.isAssignableFrom(type.raw) || type.raw == Character.class || type.raw == Boolean.class
                || Sorts.holdsAnything(type.raw);
    }

    /** Then a literal that has to be boxed would let it win, as `f(long)` does over `f(Integer)`, or tie. */
    private boolean differsInBoxing(List<JavaType> rival) {
        for (int place = 0; place < inputs.size(); place++) {
            if (rival.get(place).raw.isPrimitive() != inputs.get(place).raw.isPrimitive()) {
                return true;
            }
        }
        return false;
    }
}
