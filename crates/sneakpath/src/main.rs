//! The `sneakpath` command.

fn main() -> std::process::ExitCode {
    sneakpath::main()
}
