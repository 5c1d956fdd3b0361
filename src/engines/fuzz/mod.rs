//! A mutational fuzzer for each parser, and for the edits, saves and drives that follow it. `docs/limits.md` says how to
//! run it for longer.

mod corpus;
mod models;
mod mutate;
mod regressions;
mod runner;
mod vehicles;

use std::fs;

use glam::Vec3;

use self::{corpus::Corpus, runner::run};
use crate::{
    lab::{
        driver::{Axes, Driver, Input},
        recording::Recording,
    },
    sim::World,
};

fn fuzz_vehicles(ending: &str, cases: u64) {
    let corpus = Corpus::new(ending);
    let seeds = corpus.vehicles(&[ending]);
    run(ending, cases, &corpus, |dice| {
        let (seed, donor) = (dice.pick(&seeds), dice.pick(&seeds));
        let (file, bytes) = if dice.one_in(3) { dice.pick(&seed.files) } else { &seed.files[0] };
        let mutant = mutate::text(dice, bytes, &dice.clone().pick(&donor.files).1);
        corpus.with(file, &mutant, || vehicles::open_edit_and_drive(dice, seed))
    });
}

#[test]
fn native_files() {
    fuzz_vehicles("ron", 200);
}

#[test]
fn jolt_files() {
    fuzz_vehicles("json", 200);
}

#[test]
fn etqw_files() {
    fuzz_vehicles("vscript", 100);
}

#[test]
fn unreal_files() {
    fuzz_vehicles("uc", 100);
}

#[test]
fn cry_files() {
    fuzz_vehicles("xml", 100);
}

#[test]
fn godot_files() {
    fuzz_vehicles("tscn", 200);
}

#[test]
fn tyre_files() {
    fuzz_vehicles("tir", 200);
}

#[test]
fn sidecars() {
    let corpus = Corpus::new("sidecar");
    let seeds = corpus.vehicles(&["vscript", "uc", "xml", "tscn"]);
    run("sidecar", 50, &corpus, |dice| {
        let (seed, donor) = (dice.pick(&seeds), dice.pick(&seeds));
        let mutant = mutate::text(dice, &seed.sidecar.1, &donor.sidecar.1);
        corpus.with(&seed.sidecar.0, &mutant, || vehicles::open_edit_and_drive(dice, seed))
    });
}

#[test]
fn paths_and_assignments() {
    let corpus = Corpus::new("assignment");
    let seeds = corpus.vehicles(&["ron", "json", "vscript", "uc", "xml", "tir", "tscn"]);
    run("assignment", 300, &corpus, |dice| {
        let seed = dice.pick(&seeds);
        let [plain, donor] = [(); 2].map(|()| vehicles::assignment(dice, seed));
        let typed = mutate::text(dice, plain.as_bytes(), donor.as_bytes());
        let label = [seed.document.label().as_bytes(), b"\n", &typed].concat();
        let assign = || vehicles::assign_and_drive(seed, &String::from_utf8_lossy(&typed));
        corpus.with(&corpus.path("assignment.txt"), &label, assign)
    });
}

fn fuzz_models(ending: &str, mutate: fn(&mut mutate::Dice, &[u8], &[u8]) -> Vec<u8>, made: &[Vec<u8>]) {
    let corpus = Corpus::new(ending);
    let found = corpus.files(ending).into_iter().map(|file| fs::read(file).unwrap());
    let (seeds, wearers) =
        (Vec::from_iter(found.chain(made.to_vec())), corpus.vehicles(&["ron", "vscript", "uc", "xml"]));
    run(ending, 200, &corpus, |dice| {
        let (seed, donor) = (dice.pick(&seeds), dice.pick(&seeds));
        // Models are kept loaded by name.
        let file = corpus.path(&format!("model-{}.{ending}", dice.below(usize::MAX)));
        let (mutant, wearer) = (mutate(dice, seed, donor), dice.pick(&wearers));
        corpus.with(&file, &mutant, || models::load_and_wear(&file, &wearer.document))
    });
}

#[test]
fn md5_meshes() {
    fuzz_models("md5mesh", mutate::text, &[]);
}

#[test]
fn gltf_models() {
    fuzz_models("gltf", mutate::text, &[]);
}

#[test]
fn psk_meshes() {
    fuzz_models("psk", mutate::binary, &[models::psk()]);
}

#[test]
fn recorded_drives() {
    let (corpus, sedan) = (Corpus::new("drive"), crate::open("sedan").unwrap());
    let (file, start) = (corpus.path("lap.drive"), World::flat(sedan.blueprint().clone()));
    let play = |input_at: &dyn Fn(f64) -> Input, seconds| {
        let (mut world, mut driver) = (start.clone(), Driver::default());
        let mut recording = Recording::starting_at(Vec3::ZERO, 0.0);
        while world.time() < seconds {
            let input = input_at(world.time());
            recording.add(world.time(), input, world.vehicle().chassis(), world.dt());
            world.step(driver.controls(input, world.vehicle(), world.dt()));
        }
        assert!(!world.vehicle().has_diverged(), "the motion diverges");
        recording
    };
    let pad = |time: f64| Axes { forward: 1.0, steer: (time as f32 * 20.0).min(8.0).floor() / 80.0, ..Axes::default() };
    let input =
        |time| Input { pad: pad(time), shifts: 1 + i32::from(time > 0.2), switches: [2, 1], ..Input::default() };
    play(&input, 4.0).save(&file).unwrap();
    let seed = fs::read(&file).unwrap();
    run("drive", 300, &corpus, |dice| {
        corpus.with(&file, &mutate::text(dice, &seed, &seed), || {
            let opened = Recording::open(&file).inspect_err(|error| vehicles::check_refusal(error, &file));
            opened.is_ok_and(|recording| {
                let (route, speeds) = recording.line();
                assert!(route.at(1.0).is_finite() && speeds.len() == route.points().len(), "the line is unsound");
                play(&|time| recording.input_at(time), 0.5);
                true
            })
        })
    });
}
