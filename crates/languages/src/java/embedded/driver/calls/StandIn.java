package sneakpath.driver;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import sneakpath.driver.Inputs.Misfit;

/** What a lambda or an anonymous class of a test will do. */
final class StandIn implements InvocationHandler {
    private final Inputs inputs;
    private final List<Lambda> methods;
    /** For each method: "echoes", "throws", a map with what it "gives", or a list that keeps its argument. */
    private final List<Object> ways;

    private StandIn(Inputs inputs, List<Lambda> methods, List<Object> ways) {
        this.inputs = inputs;
        this.methods = methods;
        this.ways = ways;
    }

    static Object ofCallback(Inputs inputs, JavaType type, Lambda lambda, Object way) throws ReflectiveOperationException {
        boolean canEcho = !lambda.inputs.isEmpty() && lambda.inputs.get(0).isAssignableTo(lambda.result);
        if (way.equals("echoes") && !canEcho && !lambda.isVoid()) {
            throw new Misfit("its first argument is not of its result's type");
        }
        return new StandIn(inputs, List.of(lambda), List.of(way)).as(type);
    }

    static Object ofRecorder(Inputs inputs, JavaType type, Lambda lambda, Object list) throws ReflectiveOperationException {
        return new StandIn(inputs, List.of(lambda), List.of(list)).as(type);
    }

    /** The data are for the methods that have a result. */
    static Object ofStub(Inputs inputs, JavaType type, List<?> data) throws ReflectiveOperationException {
        List<Lambda> methods = Lambda.allOf(type);
        List<Object> ways = new ArrayList<>();
        Iterator<?> given = data.iterator();
        for (Lambda method : methods) {
            Map<String, Object> way = new HashMap<>();
            way.put("gives", method.isVoid() ? null : given.next());
            ways.add(way);
        }
        return new StandIn(inputs, methods, ways).as(type);
    }

    private Object as(JavaType type) throws ReflectiveOperationException {
        // A value of the wrong type would not compile, even if it is never asked for.
        for (int place = 0; place < methods.size(); place++) {
            if (ways.get(place) instanceof Map) {
                perform(place, null);
            }
        }
        Class<?> current = inputs.program.current(type.raw);
        return Proxy.newProxyInstance(current.getClassLoader(), new Class<?>[] {current}, this);
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        if (method.isDefault()) {
            return callDefault(proxy, method, arguments == null ? Member.NO_ARGUMENTS : arguments);
        } else if (Lambda.isOfObject(method)) {
            int identity = System.identityHashCode(proxy);
            return arguments != null ? (Object) (proxy == arguments[0])
                    : method.getName().equals("hashCode") ? (Object) identity : "Lambda@" + identity;
        }
        for (int place = 0; place < methods.size(); place++) {
            if (methods.size() == 1 || methods.get(place).method.toString().equals(method.toString())) {
                return perform(place, arguments);
            }
        }
        throw new Misfit("`" + method.getName() + "` has no stand-in");
    }

    @SuppressWarnings("unchecked")
    private Object perform(int place, Object[] arguments) throws ReflectiveOperationException {
        Object way = ways.get(place);
        if (way instanceof List) {
            ((List<Object>) way).add(arguments[0]);
        } else if (way.equals("throws")) {
            throw new RuntimeException();
        }
        if (methods.get(place).isVoid()) {
            return null;
        }
        return way instanceof Map ? inputs.convert(((Map<?, ?>) way).get("gives"), methods.get(place).result) : arguments[0];
    }

    private static Object callDefault(Object proxy, Method method, Object[] arguments) throws Throwable {
        Class<?> type = method.getDeclaringClass();
        try {
            if (type.getModule().isNamed()) {
                // It is newer than Java 11.
                return InvocationHandler.class.getMethod("invokeDefault", Object.class, Method.class, Object[].class)
                        .invoke(null, proxy, method, arguments);
            }
            return MethodHandles.privateLookupIn(type, MethodHandles.lookup()).unreflectSpecial(method, type)
                    .bindTo(proxy).invokeWithArguments(arguments);
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        } catch (NoSuchMethodException | IllegalAccessException closed) {
            throw new Misfit("this JDK cannot call a default method of a stand-in");
        }
    }
}
