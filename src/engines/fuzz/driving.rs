//! What tells of a drive: a recording, a table or a game's log, and a running game's datagrams.

use std::fs;

use glam::Vec3;
use serde_json::json;

use super::{corpus::Corpus, target::Target, vehicles::check_refusal};
use crate::{
    lab::{
        driver::{Axes, Driver, Input},
        link::{Mirror, Report, tunes},
        log::{Log, Meaning},
        recording::Recording,
        sheet::Sheet,
    },
    sim::World,
};

fn play(start: &World, input_at: &dyn Fn(f64) -> Input, seconds: f64) -> Recording {
    let mut world = start.clone();
    let mut driver = Driver::default();
    let mut recording = Recording::starting_at(Vec3::ZERO, 0.0);
    while world.time() < seconds {
        let input = input_at(world.time());
        recording.add(world.time(), input, world.vehicle().chassis(), world.dt());
        world.step(driver.controls(input, world.vehicle(), world.dt()));
    }
    assert!(!world.vehicle().has_diverged(), "the motion diverges");
    recording
}

pub fn recordings(corpus: Corpus) -> Target {
    let file = corpus.path("lap.drive");
    let start = World::flat(crate::open("sedan").unwrap().blueprint().clone());
    let pad = |time: f64| Axes { forward: 1.0, steer: (time as f32 * 20.0).min(8.0).floor() / 80.0, ..Axes::default() };
    let shifts = |time| 1 + i32::from(time > 0.2);
    let input = |time| Input { pad: pad(time), wheel: 0.1, shifts: shifts(time), switches: [2, 1], ..Input::default() };
    play(&start, &input, 4.0).save(&file).unwrap();
    Target::new(vec![fs::read(&file).unwrap()], move |_, bytes, _| {
        corpus.with(&file, bytes, || {
            let Ok(recording) = Recording::open(&file).inspect_err(|error| check_refusal(error, &file)) else {
                return false;
            };
            let (route, speeds) = recording.line();
            assert!(route.at(1.0).is_finite() && speeds.len() == route.points().len(), "the line is unsound");
            play(&start, &|time| recording.input_at(time), 0.5);
            true
        })
    })
}

pub fn tables(corpus: Corpus) -> Target {
    let seeds = [
        "Time (s),Speed (km/h),throttle,steer [deg]\n0,0,1,0\n0.1,2.5,1,-3\n0.2,\"5.1\",true,\n",
        "# a dyno's sheet\r\nrpm;Torque (lb·ft)\r\n1000;80,5\r\n2000;121,25\r\n",
        "0\t0\n3\t0.75\n7\t1e0\n",
    ];
    let file = corpus.path("table.csv");
    Target::new(seeds.map(Vec::from).into(), move |_, bytes, _| {
        corpus.with(&file, bytes, || {
            let Ok(sheet) = Sheet::open(&file) else { return false };
            let points = sheet.points(["rpm", "N·m"]).unwrap_or_default();
            assert!(points.iter().flatten().all(|value| value.is_finite()), "a point is not a number");
            let log = Log::new(&sheet, &sheet.columns.iter().map(Meaning::guess).collect::<Vec<_>>());
            assert!(log.ok().is_none_or(|log| log.duration >= 0.0), "a log's length is unsound");
            true
        })
    })
}

pub fn datagrams(corpus: &Corpus) -> Target {
    let car = crate::open(corpus.path("0/godot/cars/runabout.tscn")).unwrap();
    let link = car.link().unwrap();
    let contact = json!({"point": [3.0, 0.0, 1.0], "normal": [0.0, 1.0, 0.0]});
    let wheel = json!({"engine_force": 900.0, "brake": 1.0, "steering": -0.2, "contact": contact});
    let frame = json!({
        "tick": 1, "dt": 0.01, "serial": 1, "origin": [3.0, 0.5, 0.0], "rotation": [0.0, 0.0, 0.0, 1.0],
        "velocity": [0.0, 0.0, 20.0], "angular_velocity": [0.0, 0.1, 0.0], "wheels": [wheel, wheel, wheel, wheel],
        "values": {"body": {"mass": 1200.0}, "wheels": [{"wheel_radius": 0.3}]},
    });
    Target::new(vec![json!({"token": "word", "frame": frame}).to_string().into()], move |_, bytes, _| {
        let Some(frame) = Report::read(bytes, "word").and_then(|report| report.frame) else { return false };
        frame.values.iter().for_each(|values| drop(tunes::differences(&link.tune, values)));
        let (motion, _) = Mirror::default().follow(&frame, &link, car.blueprint());
        assert!(motion.origin.is_finite() && motion.rotation.is_finite(), "the vehicle is nowhere");
        true
    })
}
