#[test]
fn values() {
    assert_eq!(traps::total(1, 2), 3);
    assert_eq!(traps::first("abc".into(), true), 2);
}

#[test]
fn loops() {
    assert_eq!(traps::fill(0x300).len(), 3);
}

#[test]
fn memory() {
    assert!(traps::reserve(3 << 60) >= 3);
}

#[test]
fn recursion() {
    assert_eq!(traps::depth(2), 0);
}

#[test]
fn binary() {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_traps")).output().unwrap();
    assert_eq!(output.stdout, b"8 3\n");
}

#[test]
#[ignore]
fn ignored() {
    panic!();
}
