//! Each start of a build tool takes seconds, so one project has many settings and few mutants.

use std::fs;

use serde_json::Value;

use super::{IMPORTS, negating};
use crate::own_tests::{score_fast, survivors, tally};
use crate::sandbox::{Sandbox, quoted};
use crate::tools::tool;

/// It passes only with the build's settings. The test with the tag, and the class with no test's
/// name, would fail.
const SET_UP: &str = r#"
class SignTest {
    @Test void hasItsSettings() throws Exception {
        assertEquals("a b", System.getProperty("by.flag"));
        assertEquals("yes", System.getProperty("by.table"));
        assertEquals("yes", System.getenv("BY_VARIABLE"));
        assertNull(System.getenv("JAVA_TOOL_OPTIONS"));
        assertTrue(new File("src/test").isDirectory() && getClass().desiredAssertionStatus());
        File.createTempFile("sign", null);
    }
    @Test @Tag("slow") void isLeftOut() { fail(); }
    @ParameterizedTest @ValueSource(ints = {1, 2}) void negates(int n) { assertEquals(-n, shop.Sign.of(n)); }
}
class Unnamed { @Test void isLeftOut() { fail(); } }"#;

fn pom(name: &str, rest: &str) -> String {
    let parent =
        "<parent><groupId>shop</groupId><artifactId>top</artifactId><version>1</version></parent>";
    let origin = if name == "top" { "<groupId>shop</groupId><version>1</version>" } else { parent };
    format!(
        "<project><modelVersion>4.0.0</modelVersion>{origin}<artifactId>{name}</artifactId>{rest}</project>"
    )
}

fn dependency(group: &str, name: &str, version: &str) -> String {
    format!(
        "<dependency><groupId>{group}</groupId><artifactId>{name}</artifactId><version>{version}</version></dependency>"
    )
}

#[test]
#[ignore = "needs Maven"]
fn maven_runs_each_module_with_its_own_junit_and_settings() {
    // The modules are named as folders are that hold no reports.
    let top = r#"<packaging>pom</packaging><modules><module>src</module><module>resources</module></modules>
<properties><maven.compiler.release>17</maven.compiler.release></properties>
<build><plugins>
<plugin><artifactId>maven-compiler-plugin</artifactId><version>3.12.1</version></plugin>
<plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.3</version></plugin>
</plugins></build>"#;
    let settings = r#"<build><plugins><plugin><artifactId>maven-surefire-plugin</artifactId><configuration>
<argLine>"-Dby.flag=a b"</argLine><excludedGroups>slow</excludedGroups>
<systemPropertyVariables><by.table>yes</by.table></systemPropertyVariables>
<environmentVariables><BY_VARIABLE>yes</BY_VARIABLE></environmentVariables>
</configuration></plugin></plugins></build>"#;
    let for_app = dependency("shop", "core", "1")
        + &dependency("org.junit.jupiter", "junit-jupiter", "6.0.0");
    let by_class = "@ParameterizedClass @ValueSource(ints = {1, 2}) class EachTest {
        @Parameter int n;
        @Test void runs() { assertEquals(-n, shop.Sign.of(n)); }
    }";
    let in_4 = "package shop;
    public class OldTest { @org.junit.Test public void counts() { org.junit.Assert.assertEquals(2, Count.next() + 2); } }";
    let for_core = dependency("junit", "junit", "4.13.2")
        .replace("</version>", "</version><scope>test</scope>");
    let sandbox = Sandbox::with(&[
        ("pom.xml", &pom("top", top)),
        ("src/pom.xml", &pom("core", &format!("<dependencies>{for_core}</dependencies>"))),
        ("src/src/main/java/module-info.java", "module shop { exports shop; }"),
        (
            "src/src/main/java/shop/Sign.java",
            &format!("package shop; {}", negating("Sign", &["of"])),
        ),
        (
            "src/src/main/java/shop/Count.java",
            "package shop; class Count { static int n; static int next() { return n++; } }",
        ),
        ("src/src/test/java/shop/OldTest.java", in_4),
        (
            "resources/pom.xml",
            &pom("resources", &format!("<dependencies>{for_app}</dependencies>{settings}")),
        ),
        ("resources/src/test/java/SignTest.java", &format!("{IMPORTS}{SET_UP}{by_class}")),
    ]);
    // No switch can remove `static`, and without it the class does not compile.
    let scores = score_fast(&sandbox, "--mutate --operators aodu,jsd --jobs 1");
    assert_eq!((tally(&scores), &scores["suites"][0]["tests"]), ((1, 1), &6.into()));
    assert!(survivors(&scores, "old").is_empty() && !sandbox.path("src/target").exists());
}

/// One module of JUnit 4, with these further plugins.
fn maven_project(plugins: &str, code: &str, tests: &str) -> Sandbox {
    let rest = format!(
        "<properties><maven.compiler.release>17</maven.compiler.release></properties>
<dependencies>{}</dependencies><build><plugins>
<plugin><artifactId>maven-compiler-plugin</artifactId><version>3.12.1</version></plugin>
{plugins}</plugins></build>",
        dependency("junit", "junit", "4.13.2")
    );
    let tests = format!(
        "import static org.junit.Assert.*; import java.io.*; import org.junit.*;
        public class SignTest {{ {tests} }}"
    );
    Sandbox::with(&[
        ("pom.xml", &pom("top", &rest)),
        ("src/main/java/Sign.java", code),
        ("src/test/java/SignTest.java", &tests),
    ])
}

#[test]
#[ignore = "needs Maven"]
fn one_build_serves_all_copies_without_what_its_tests_left() {
    let plugins = "<plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.3</version></plugin>
<plugin><groupId>org.jacoco</groupId><artifactId>jacoco-maven-plugin</artifactId><version>0.8.8</version>
<executions><execution><goals><goal>prepare-agent</goal></goals></execution></executions></plugin>";
    // No switch can change a constant that a `case` needs, and the tests have a copy of it.
    let code = "class Sign {
        static final int ONE = 1, LOSS = -ONE;
        static int of(int n) { switch (n) { case LOSS: return 0; default: return -n; } }
    }";
    let tests = r#"
    @Test public void writes() throws Exception {
        File made = new File("target/made");
        if (Sign.of(2) < 0) made.createNewFile();
        assertTrue(made.exists());
    }
    @Test public void hasItsConstant() { assertTrue(Sign.LOSS < 0); }
    @Test public void needsWhatJacocoOpens() throws Exception {
        Throwable.class.getDeclaredField("detailMessage").setAccessible(true);
    }"#;
    let sandbox = maven_project(plugins, code, tests);
    let run = sandbox.run("score --mutate --operators aodu --jobs 1 --json --verbose").exits(0);
    let (log, scores) = (run.stderr.clone(), run.json());
    assert_eq!((tally(&scores), &scores["suites"][0]["audit"]["fallback"]), ((2, 2), &Value::Null));
    assert!(log.contains("no switch serves it") && !log.contains("process-test-classes"), "{log}");
}

#[test]
#[ignore = "needs Maven"]
fn a_failure_counts_where_maven_writes_no_report() {
    let plugin = "<plugin><artifactId>maven-surefire-plugin</artifactId><version>3.5.3</version>
<configuration><disableXmlReport>true</disableXmlReport></configuration></plugin>";
    let tests = "@Test public void fails() { fail(); }";
    let sandbox = maven_project(plugin, &negating("Sign", &["of"]), tests);
    sandbox.run("score --mutate --operators aodu").exits(1).complains("mvn test");
}

#[test]
#[ignore = "needs Gradle"]
fn gradle_runs_tests_with_their_settings_and_leaves_no_daemon() {
    let jar = tool("junit/junit-platform-console-standalone.jar");
    let build = format!(
        r#"plugins {{ id "java" }}
dependencies {{ testImplementation files({jar:?}) }}
test {{
    useJUnitPlatform {{ excludeTags "slow" }}
    exclude "Unnamed*"
    jvmArgs "-Dby.flag=a b"
    systemProperty "by.table", "yes"
    environment "BY_VARIABLE", "yes"
}}"#
    );
    let sandbox = Sandbox::with(&[
        ("settings.gradle", "rootProject.name = 'shop'"),
        ("build.gradle", &build),
        ("src/main/java/shop/Sign.java", &format!("package shop; {}", negating("Sign", &["of"]))),
        ("src/test/java/SignTest.java", &format!("{IMPORTS}{SET_UP}")),
    ]);
    let (programs, mark) =
        (quoted(&tool("gradle/bin")), format!("SANDBOX={}", sandbox.path("").display()));
    let line = format!(
        "env '{mark}' PATH={programs}:\"$PATH\" sneakpath score --mutate --operators aodu --jobs 1 --json"
    );
    let scores = sandbox.shell(&line).exits(0).json();
    assert_eq!(scores["suites"][0]["audit"]["fallback"], Value::Null);
    assert_eq!((tally(&scores), &scores["suites"][0]["tests"]), ((1, 1), &3.into()));

    let is_our_jvm = |process: fs::DirEntry| {
        let read = |name| fs::read_to_string(process.path().join(name)).unwrap_or_default();
        read("comm") == "java\n" && read("environ").contains(&mark)
    };
    assert!(!fs::read_dir("/proc").unwrap().flatten().any(is_our_jvm));
}
