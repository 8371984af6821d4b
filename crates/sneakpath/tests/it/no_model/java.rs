//! Java with no model.

use serde_json::json;

use crate::sandbox::{Sandbox, quoted};
use crate::tools::tool;

const JUNIT: &str = "junit/junit-platform-console-standalone.jar";

/// Compiles a file of tests as Java 8, with every warning an error, and gives the line that runs it.
fn compiled(sandbox: &Sandbox, file: &str) -> String {
    let jar = quoted(&tool(JUNIT));
    let flags = "-J-XX:TieredStopAtLevel=1 --release 8 -Xlint:all,-options,-path -Werror";
    let paths = format!("-cp {jar} -sourcepath src/main/java -d out");
    sandbox.shell(&format!("javac {flags} {paths} {file}")).exits(0);
    format!("java -XX:TieredStopAtLevel=1 -jar {jar} execute -cp out --scan-classpath")
}

#[test]
#[ignore = "needs Java and JUnit"]
fn tests_of_every_kind_of_signature_compile_as_java_8_and_pass() {
    let sandbox = Sandbox::with(&[
        ("src/main/java/zoo/Zoo.java", include_str!("java/Zoo.java")),
        ("src/main/java/zoo/Shape.java", include_str!("java/Shape.java")),
        ("src/main/java/zoo/Square.java", include_str!("java/Square.java")),
    ]);
    let file = "src/test/java/zoo/ZooTest.java";
    let options = "--effort 60000steps --jobs 1";
    let run =
        sandbox.run(&format!("harden --mutate src/main/java/zoo/Zoo.java -o {file} {options}"));
    run.exits(0).prints("Zoo.first([])\n    throws ArrayIndexOutOfBoundsException");
    let tests = sandbox.read(file);
    for expected in [
        "package zoo;",
        "Zoo<String, String> zoo = new Zoo<>();",
        "Zoo.Size.SMALL.legs()",
        "Zoo.kind((CharSequence) ",
        "Zoo.kind((Integer) ",
        "assertThrows(IOException.class, () -> Zoo.<String>least(",
        "Zoo.announce(listener::add);",
        "Zoo.level(ground);",
        "new Zoo.Store() {",
        "Zoo.twice(new Square())",
        "assertEquals(new BigDecimal(",
        "scheduler.advance(",
        "Zoo.named(Number.class)",
    ] {
        assert!(tests.contains(expected), "no `{expected}` in:\n{tests}");
    }
    for unwanted in ["quit(", "log(", "localise(", "stamp("] {
        assert!(!tests.contains(unwanted), "`{unwanted}` in:\n{tests}");
    }
    sandbox.shell(&compiled(&sandbox, file)).exits(0);
}

#[test]
#[ignore = "needs Java"]
fn an_order_that_each_jvm_draws_once_is_never_asserted() {
    let code = r#"import java.util.*;
        public class Menu {
            enum Course { SOUP, FISH }
            static final Set<Course> ALL = new HashSet<>(EnumSet.allOf(Course.class));
            static final boolean IS_LOUD = System.getenv("MENU_IS_LOUD") != null;
            public static String courses() { return ALL.toString(); }
            public static String drinks() { return Set.of("tea", "milk").toString(); }
            public static String prices() { return Map.of(1, 2, 3, 4).toString(); }
            public static int count() { return ALL.size(); }
        }
        class Broken {
            static final int SIZE = Integer.parseInt("");
            static int size() { return SIZE; }
        }"#;
    let sandbox = Sandbox::with(&[("Menu.java", code)]);
    let run = sandbox.run("harden --mutate Menu.java -o MenuTest.java --effort 3000steps --jobs 1");
    run.exits(0).prints("Broken: loading it raised java.lang.NumberFormatException");
    let tests = sandbox.read("MenuTest.java");
    assert!(tests.contains("assertEquals(2, Menu.count());"), "{tests}");
    for unwanted in ["courses(", "drinks(", "prices(", "Broken"] {
        assert!(!tests.contains(unwanted), "`{unwanted}` in:\n{tests}");
    }
}

#[test]
#[ignore = "needs Maven"]
fn a_maven_project_gives_its_libraries_and_its_old_junit() {
    // Hamcrest stands for any library. The jar of JUnit's console has it too.
    let pom = "<project><modelVersion>4.0.0</modelVersion>
        <groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
        <dependencies><dependency>
        <groupId>junit</groupId><artifactId>junit</artifactId><version>4.12</version>
        </dependency></dependencies>
        <build><plugins><plugin>
        <artifactId>maven-compiler-plugin</artifactId><version>3.12.1</version>
        </plugin></plugins></build></project>";
    let fee = |import: &str, is_refused: &str| {
        format!(
            "package shop;\n{import}\npublic class Fee {{
            public static int of(int weight) throws Exception {{
                if ({is_refused}) throw new Exception();
                return weight;
            }} }}"
        )
    };
    let new = fee("import org.hamcrest.CoreMatchers;", "CoreMatchers.is(20).matches(weight)");
    let sandbox = Sandbox::with(&[
        ("pom.xml", pom),
        ("old/shop/Fee.java", &fee("", "weight == 20 || weight == 30")),
        ("src/main/java/shop/Fee.java", &new),
    ]);
    let file = "src/test/java/shop/FeeTest.java";
    let versions = "old/shop/Fee.java src/main/java/shop/Fee.java";
    let run = sandbox.run(&format!("compare {versions} -o {file} --effort 3000steps --json"));
    assert_eq!(run.exits(1).json()["differences"][0]["calls"], json!(["Fee.of(30)"]));
    let tests = sandbox.read(file);
    assert!(tests.contains("import org.junit.Test;") && !tests.contains("assertThrows"), "{tests}");
    sandbox.shell(&compiled(&sandbox, file)).exits(1).prints("expected Exception");
}
