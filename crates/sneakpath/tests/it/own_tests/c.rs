//! CTest and make. With `lvr`, each text in the code is one mutant, which is named by that text.

use super::{score_switched, survivors, tally, uncounted};
use crate::sandbox::Sandbox;

const TEXTS: &str = "--mutate --operators lvr --jobs 1";
const PROJECT: &str = "cmake_minimum_required(VERSION 3.19)\nproject(shop C)\nenable_testing()\n";

fn texts(names: &[&str]) -> String {
    let function = |name| format!("API const char *{name}(void) {{ return \"{name}\"; }}\n");
    let functions = String::from_iter(names.iter().map(function));
    format!("#define API __attribute__((visibility(\"default\")))\n{functions}")
}

#[test]
#[ignore = "needs CMake"]
fn ctest_judges_by_the_properties_of_its_tests() {
    let lists = r#"
        set(CMAKE_C_VISIBILITY_PRESET hidden)
        add_library(shop SHARED shop.c)
        add_executable(say EXCLUDE_FROM_ALL tests/say.c)
        target_link_libraries(say shop)
        add_test(NAME matches COMMAND say m)
        set_tests_properties(matches PROPERTIES PASS_REGULAR_EXPRESSION "matched")
        add_test(NAME fails COMMAND say f)
        set_tests_properties(fails PROPERTIES WILL_FAIL ON ENVIRONMENT "STATUS=1")
        add_test(NAME reads COMMAND grep stored file)
        add_test(NAME writes COMMAND sh -c "test ! -e file && env -i $<TARGET_FILE:say> s > file")
        set_tests_properties(writes PROPERTIES FIXTURES_SETUP file)
        set_tests_properties(reads PROPERTIES FIXTURES_REQUIRED file)
        add_test(NAME off COMMAND false)
        set_tests_properties(off PROPERTIES DISABLED ON)
        add_test(NAME "has a folder" COMMAND test -e say.c WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}/tests)"#;
    let say = r#"#include <stdio.h>
        #include <stdlib.h>
        const char *matched(void), *failed(void), *stored(void), *unchecked(void);
        int main(int count, char **words) {
            if (*words[1] == 'f') return *failed() ? atoi(getenv("STATUS")) : 0;
            printf("%s %s\n", *words[1] == 'm' ? matched() : stored(), unchecked());
        }"#;
    let sandbox = Sandbox::with(&[
        ("CMakeLists.txt", &format!("{PROJECT}{lists}")),
        ("shop.c", &texts(&["matched", "failed", "stored", "unchecked"])),
        ("tests/say.c", say),
    ]);
    let (scores, _) = score_switched(&sandbox, TEXTS);
    assert_eq!((tally(&scores), survivors(&scores, "old")), ((3, 4), vec!["\"unchecked\""]));
    assert_eq!(scores["suites"][0]["tests"], 5);
    assert!(!sandbox.path("build").exists());
}

#[test]
#[ignore = "needs CMake"]
fn the_options_of_the_user_s_build_folder_hold() {
    let lists =
        "if(WITH_TESTS)\nadd_executable(all_tests tests/all.c)\nadd_test(all all_tests)\nendif()";
    let code = "static int fee(int n, int m) { return m ? n : n * n; }\n\
                static int idle(int n) {\n    n = n * n;\n    return 0;\n}\n";
    let all = "#include \"shop.c\"\nint main(void) { return fee(3, 0) != 9 || idle(1); }\n";
    let sandbox = Sandbox::with(&[
        ("CMakeLists.txt", &format!("{PROJECT}{lists}")),
        ("src/shop.c", code),
        ("tests/all.c", all),
    ]);
    sandbox.run("score --mutate").complains("ctest --test-dir build");
    let flags = "-I$PWD/src -Wall -Wextra -Werror -fsanitize=address,undefined";
    sandbox
        .shell(&format!("cmake -B out/debug -DWITH_TESTS=ON \"-DCMAKE_C_FLAGS={flags}\""))
        .exits(0);
    let (scores, _) = score_switched(&sandbox, "--mutate --operators std,coi --jobs 1");
    assert_eq!(
        (tally(&scores), uncounted(&scores, "unused parameter")),
        ((1, 1), vec!["n = n * n;"])
    );
}

#[test]
#[ignore = "needs CMake"]
fn an_endless_loop_is_not_the_failure_that_a_test_expects() {
    let lists = "add_executable(shop shop.c)\nadd_test(refuses shop)\n\
                 set_tests_properties(refuses PROPERTIES WILL_FAIL ON TIMEOUT 1)";
    let code = "int main(int count, char **words) { while (!words) {} return count; }\n";
    let sandbox =
        Sandbox::with(&[("CMakeLists.txt", &format!("{PROJECT}{lists}")), ("shop.c", code)]);
    let (scores, _) = score_switched(&sandbox, "--mutate --operators cod --jobs 1");
    assert_eq!(tally(&scores), (1, 1));
}

#[test]
#[ignore = "needs Make and a C++ compiler"]
fn headers_are_mutated_wherever_they_are_included() {
    let makefile = "check: one other\n\t./one && ./other\none: tests/one.c two.c\n\
                    \t$(CC) -I. -Wall -Werror -o $@ $^\n\
                    other: tests/other.cc\n\t$(CXX) -I. -Wall -Werror -o $@ $^\n";
    let inline = "#pragma once\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n\
                  static inline int triple(int n) { return n * 3; }\n\
                  static inline int is_even(int n) { return n % 2 == 0; }\n\
                  #ifdef __cplusplus\n}\n#endif\n";
    let single = "#ifndef SINGLE_H\n#define SINGLE_H\nint more(int);\n#endif\n\
                  #ifdef SINGLE_CODE\nint more(int n) { return n + 7; }\n#endif\n";
    let one = "#include \"inline.h\"\n#include \"single.h\"\n#include \"inline.h\"\n\
               enum {\n#include \"names.h\"\n};\n\
               int main(void) { return triple(5) != 15 || more(2) != 9 || FIRST; }\n";
    let two = "#include \"single.h\"\n#define SINGLE_CODE\n#include \"single.h\"\n";
    let other = "#include \"inline.h\"\nint main() { return !is_even(4) || is_even(3); }\n";
    let sandbox = Sandbox::with(&[
        ("Makefile", makefile),
        ("inline.h", inline),
        ("single.h", single),
        ("names.h", "FIRST, SECOND\n"),
        ("two.c", two),
        ("tests/one.c", one),
        ("tests/other.cc", other),
    ]);
    // The Makefile does not know its headers, so it takes these programs to be up to date.
    sandbox.shell("make check").exits(0);
    assert_eq!(tally(&score_switched(&sandbox, "--mutate --operators aor --jobs 1").0), (12, 12));
}

#[test]
#[ignore = "needs Make"]
fn only_the_project_s_own_compiled_code_counts() {
    let code = r#"
        #if defined _WIN32 /* not this system;
        #endif */
        const char *name(void) { return "windows"; }
        #elif 1
        const char *name(void) {
        #  ifdef NEVER
            if (name) return "inner";
        #  endif
            return "unix";
        }
        const char *idle(void) { return "untested"; }
        #else
        const char *name(void) { return "other"; }
        #endif"#;
    let extra = "const char *extra(void) { return \"extra\"; }\n";
    let runner = "#include \"lib/minunit.h\"\nconst char *name(void);\nint main(void) { return !*name(); }\n";
    let sandbox = Sandbox::with(&[
        ("Makefile", "test:\n\t$(CC) -o run run.c shop.c\n\t./run\n"),
        ("shop.c", code),
        ("unused.c", "const char *unused(void) { return \"file\"; }\n"),
        ("run.c", runner),
        ("lib/minunit.h", extra),
        ("fuzzing/read.c", extra),
        ("third_party/zip/zip.c", extra),
        ("demo.c", &format!("{extra}int main(void) {{ return 0; }}\n")),
    ]);
    let (scores, _) = score_switched(&sandbox, TEXTS);
    assert_eq!((tally(&scores), survivors(&scores, "old")), ((1, 2), vec!["\"untested\""]));
    assert_eq!(uncounted(&scores, "").join(" "), r#""windows" "inner" "other" "file""#);
}

#[test]
#[ignore = "needs CMake"]
fn a_build_folder_that_is_too_large_to_copy_gives_its_options_and_stays_as_it_is() {
    let lists = "if(WITH_TESTS)\nadd_executable(all_tests shop.c tests/all.c)\nadd_test(all all_tests)\nendif()";
    let sandbox = Sandbox::with(&[
        ("CMakeLists.txt", &format!("{PROJECT}{lists}")),
        (".gitignore", "out/\n"),
        ("shop.c", &texts(&["sign"])),
        ("tests/all.c", "const char *sign(void);\nint main(void) { return !*sign(); }\n"),
    ]);
    sandbox.shell("cmake -B out/debug -DWITH_TESTS=ON && truncate -s 300M out/data").exits(0);
    let settings = sandbox.read("out/debug/CMakeCache.txt");
    assert_eq!(tally(&score_switched(&sandbox, TEXTS).0), (1, 1));
    assert_eq!(sandbox.read("out/debug/CMakeCache.txt"), settings);
}

#[test]
#[ignore = "needs Make"]
fn an_old_program_does_not_hide_a_header_that_its_makefile_forgets() {
    let sandbox = Sandbox::with(&[
        ("Makefile", "check: one\n\t./one\none: tests/one.c\n\t$(CC) -I. -o $@ $^\n"),
        ("shop.h", "static inline int triple(int n) { return n * 3; }\n"),
        ("tests/one.c", "#include \"shop.h\"\nint main(void) { return triple(5) != 15; }\n"),
    ]);
    sandbox.shell("make check").exits(0);
    assert_eq!(tally(&score_switched(&sandbox, "--mutate --operators aor --jobs 1").0), (4, 4));
}
