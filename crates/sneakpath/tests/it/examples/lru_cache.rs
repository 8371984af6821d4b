//! The example that tests a library from its registry.

use crate::sandbox::Sandbox;

const LIBRARY: &str = ".sneakpath/packages/cachetools/__init__.py";

#[test]
#[ignore = "needs Python and PyPI"]
fn cachetools_is_installed_once_and_passes_until_it_is_given_a_fault() {
    let sandbox = Sandbox::with(&[]);
    sandbox.run("init --example lru_cache").exits(0);
    assert_eq!(sandbox.run("test").exits(0).prints("PASS").stderr, "");

    // A second installation would mend this.
    sandbox.edit(LIBRARY, "self.__order.move_to_end(key)", "pass");
    sandbox.run("test").exits(1);
}
