//! The `skidpad` program.

fn main() -> std::process::ExitCode {
    skidpad::main()
}
