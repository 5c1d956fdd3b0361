//! The same damage at every run.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::mutate::Dice;

fn run(name: &str, cases: u64) {
    let target = super::target(name);
    let inputs = target.inputs();
    let case = |seed: &u64| {
        let dice = &mut Dice::new(*seed);
        let input = target.damaged(&inputs[dice.below(inputs.len())], dice);
        catch_unwind(AssertUnwindSafe(|| target.accepts(&input))).unwrap_or_else(|_| {
            panic!("case {seed} is at fault:\n{}", String::from_utf8_lossy(&input[1..]));
        })
    };
    assert!((0..cases).filter(case).count() > 0, "no case got past the parser");
}

macro_rules! targets {
    ($($name:ident: $cases:literal,)*) => {$(
        #[test]
        fn $name() {
            run(stringify!($name), $cases);
        }
    )*};
}

targets! {
    ron: 200,
    json: 200,
    vscript: 100,
    uc: 100,
    xml: 100,
    tscn: 200,
    tir: 200,
    sidecar: 50,
    assignment: 300,
    gltf: 200,
    md5mesh: 200,
    psk: 200,
    drive: 300,
    table: 300,
    link: 300,
}
