//! The `skidpad` program.

/// An edit and a frame both make many small allocations, which glibc's allocator is slower at.
#[cfg(feature = "editor")]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    skidpad::main()
}
