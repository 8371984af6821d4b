//! The methods that a file of tests declares, if a test calls them.

use sneakpath_emit::Result;

use super::scope::Scope;

/// Each by its name. A class stands between two `#`, with its package.
const METHODS: [(&str, &str); 2] = [
    (
        "mapOf",
        r#"    @SuppressWarnings("unchecked")
    private static <K, V> #java.util/Map#<K, V> mapOf(Object... keysAndValues) {
        #java.util/Map#<K, V> map = new #java.util/LinkedHashMap#<K, V>();
        for (int i = 0; i < keysAndValues.length; i += 2) {
            map.put((K) keysAndValues[i], (V) keysAndValues[i + 1]);
        }
        return map;
    }"#,
    ),
    (
        "serialized",
        r#"    @SuppressWarnings("unchecked")
    private static <T> T serialized(T object) throws Exception {
        #java.io/ByteArrayOutputStream# bytes = new #java.io/ByteArrayOutputStream#();
        try (#java.io/ObjectOutputStream# out = new #java.io/ObjectOutputStream#(bytes)) {
            out.writeObject(object);
        }
        #java.io/InputStream# in = new #java.io/ByteArrayInputStream#(bytes.toByteArray());
        return (T) new #java.io/ObjectInputStream#(in).readObject();
    }"#,
    ),
];

pub(super) fn methods_for(code: &str, scope: &mut Scope) -> Result<Vec<String>> {
    let mut written = |text: &str| -> Result<String> {
        let parts = text.split('#').enumerate();
        parts.map(|(at, it)| if at % 2 == 1 { scope.class(it) } else { Ok(it.into()) }).collect()
    };
    let called = METHODS.iter().filter(|(name, _)| code.contains(&format!("{name}(")));
    called.map(|(_, text)| written(text)).collect()
}
