//! Joins libFuzzer to the targets in `src/engines/fuzz`.

/// Makes this program the target of its own name.
#[macro_export]
macro_rules! target {
    () => {
        use skidpad::fuzz;

        const SEEDS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/", env!("CARGO_BIN_NAME"));

        libfuzzer_sys::fuzz_target!(init: fuzz::begin(env!("CARGO_BIN_NAME"), SEEDS.as_ref()), |input: &[u8]| {
            fuzz::check(input)
        });

        libfuzzer_sys::fuzz_mutator!(|input: &mut [u8], size: usize, most: usize, seed: u32| {
            if seed % 2 == 0 {
                return libfuzzer_sys::fuzzer_mutate(input, size, most);
            }
            let damaged = fuzz::damaged(&input[..size], seed);
            let size = damaged.len().min(most);
            input[..size].copy_from_slice(&damaged[..size]);
            size
        });
    };
}
