//! What a frame of the real window costs, and how much memory it takes. `docs/performance.md` has the method.

fn main() -> Result<(), String> {
    skidpad::benchmark_frames()
}
