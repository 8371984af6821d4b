use sneakpath_run::{Code, Language, Target, TargetError};

#[test]
fn a_python_target_is_a_file_and_perhaps_a_class() {
    for (text, file, class) in [
        ("atm.py:Atm", "atm.py", Some("Atm")),
        ("atm.py", "atm.py", None),
        (" a:b/my atm.PY :: Bank.Atm ", "a:b/my atm.PY", Some("Bank.Atm")),
    ] {
        let expected = Target::Code(Code {
            language: Language::Python,
            file: file.into(),
            name: class.map(String::from),
        });
        assert_eq!(text.parse(), Ok(expected));
    }
}

#[test]
fn other_kinds_and_bad_class_names_are_refused() {
    for text in ["", "atm.go", "atm.rb:Atm", "atm:Atm"] {
        assert_eq!(text.parse::<Target>(), Err(TargetError::UnknownKind(text.into())));
    }
    for text in ["atm.py:Atm()", "atm.py:1"] {
        assert!(matches!(text.parse::<Target>(), Err(TargetError::BadClass { .. })), "{text}");
    }
}
