use std::path::Path;

use sneakpath_connect::Target;
use sneakpath_languages::{TargetError, parse_target};

use crate::project::target;

#[test]
fn a_python_target_is_a_file_and_perhaps_a_class() {
    for (text, file, class) in [
        ("atm.py:Atm", "atm.py", Some("Atm")),
        ("atm.py", "atm.py", None),
        (" a:b/my atm.PY :: Bank.Atm ", "a:b/my atm.PY", Some("Bank.Atm")),
    ] {
        let Target::Code(code) = target(text) else { panic!("{text} names no code") };
        assert_eq!(format!("{:?}", code.driver), "PythonDriver");
        assert_eq!((code.file.as_path(), code.name.as_deref()), (Path::new(file), class));
    }
}

#[test]
fn other_kinds_and_bad_class_names_are_refused() {
    let refusal = |text| parse_target(text, Path::new("no such folder")).unwrap_err();
    for text in ["", "atm.rb:Atm", "atm:Atm"] {
        assert_eq!(refusal(text), TargetError::UnknownKind(text.into()));
    }
    assert_eq!(refusal("atm.go"), TargetError::NoDriver { language: "Go" });
    for text in ["atm.py:Atm()", "atm.py:1"] {
        assert!(matches!(refusal(text), TargetError::BadClass { .. }), "{text}");
    }
}
