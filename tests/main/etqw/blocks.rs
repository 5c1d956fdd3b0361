//! Adding, duplicating and removing blocks.

use skidpad::{Document, glam::Vec3};

use super::{INCH, MULE, told};
use crate::support::{Drive, Workspace, assert_near};

const SCRIPT: &str = "vehicles/mule.vscript";
const KINDS: &str = "part mass hurtZone wheel track suspension rotor thruster airBrake pseudoHover dragPlane rudder \
                     antiRoll antiPitch simplePart scriptedPart hover vtol antigrav positionDef exitDef cockpit \
                     engineSoundDef lightDef table stringMap debris positionDef[0].view positionDef[0].ik";

fn game() -> Workspace {
    Workspace::copy_of("tests/fixtures/etqw/base")
}

fn open(work: &Workspace, file: &str) -> Document {
    skidpad::open(work.path(file)).unwrap()
}

fn count(document: &Document, list: &str) -> usize {
    (0..).take_while(|index| document.properties(&format!("{list}[{index}]").parse().unwrap()).is_ok()).count()
}

/// In the body's axes.
fn hubs(document: &Document) -> Vec<Vec3> {
    document.blueprint().vehicle().axles.iter().map(|axle| axle.position).collect()
}

fn top_kmh(document: &Document) -> f32 {
    let mut drive = Drive::on_flat(document).with_throttle(1.0);
    drive.run(8.0);
    drive.chassis().speed() * 3.6
}

#[test]
fn a_block_of_every_kind_is_added_and_removed_without_a_trace() {
    let work = game();
    for script in [MULE.to_owned(), MULE.replace('\n', "\r\n").replace('\t', "  ")] {
        work.write(SCRIPT, &script);
        let before = open(&work, SCRIPT);
        for kind in KINDS.split(' ') {
            let new = count(&before, kind);
            work.succeeds(&format!("set {SCRIPT} --add {kind}"));
            let after = open(&work, SCRIPT);
            assert_eq!(count(&after, kind), new + 1, "{kind}");
            assert_eq!(after.text().matches('\r').count() == after.text().matches('\n').count(), script.contains('\r'));
            work.succeeds(&format!("set {SCRIPT} --remove {kind}[{new}]"));
            assert_eq!(work.read(SCRIPT), script, "{kind}");
        }
    }
}

#[test]
fn a_new_block_is_laid_out_as_its_neighbours_are() {
    let work = game();
    for (before, added) in [
        ("vehicleDef v { mass { \"mass\" \"9\" }@ }", " exitDef { joint \"origin\" }"),
        ("vehicleDef v {\n  mass { \"mass\" \"9\" } // lead@\n}\n", "\n  exitDef { joint \"origin\" }"),
        (
            "vehicleDef v\n{\n\n  mass\n  {\n    \"mass\" \"9\"\n  }@\n}\n",
            "\n\n  exitDef\n  {\n    joint\t\"origin\"\n  }",
        ),
    ] {
        work.write("vehicles/v.vscript", before.replace('@', ""));
        work.succeeds("set vehicles/v.vscript --add exitDef");
        assert_eq!(work.read("vehicles/v.vscript"), before.replace('@', added));
    }
}

#[test]
fn two_more_wheels_make_a_middle_axle_on_joints_that_the_mesh_has() {
    let work = game();
    work.succeeds(&format!("set {SCRIPT} --add wheel --add wheel"));
    let six = open(&work, SCRIPT);
    assert_eq!(told(&six), "");
    let hubs = hubs(&six);
    for (new, front, rear, name) in [(4, 1, 3, "rear right 2"), (5, 0, 2, "rear left 2")] {
        assert_near!(hubs[new].distance(hubs[front].midpoint(hubs[rear])), 0.0, within = 0.1 * INCH);
        assert_eq!(work.value(SCRIPT, &format!("wheel[{new}].name")), name);
    }
    assert_eq!(six.text().matches("useTemplate mule/corner").count(), 4);
    assert_near!(top_kmh(&six), 60.0, percent = 1.0);
}

#[test]
fn copies_of_a_wheel_never_overlap_and_stop_at_the_games_limit() {
    let work = game();
    work.succeeds(&format!("set {SCRIPT}{}", " --add wheel[2]".repeat(12)));
    let hubs = hubs(&open(&work, SCRIPT));
    for (index, hub) in hubs.iter().enumerate() {
        assert!(hubs[..index].iter().all(|other| other.distance(*hub) > 2.0 * 20.0 * INCH), "{hubs:?}");
    }
    assert!(work.is_refused(&format!("set {SCRIPT} --add wheel")).contains("at most 16 wheels"));
}

#[test]
fn a_boat_that_is_given_four_wheels_stands_on_them() {
    let work = game();
    work.succeeds(&format!("set vehicles/skiff.vscript{}", " --add wheel".repeat(4)));
    let standing = Drive::on_flat(&open(&work, "vehicles/skiff.vscript"));
    for wheel in standing.wheels() {
        assert_near!(wheel.load, 2000.0 * super::GRAVITY * INCH / 4.0, percent = 5.0);
    }
    assert_eq!(standing.wheels().len(), 4);
}

#[test]
fn a_copied_track_goes_outside_its_original() {
    let work = game();
    work.succeeds("set vehicles/crawler.vscript --add track[1] --add track[0]");
    let wide = open(&work, "vehicles/crawler.vscript");
    let hubs = hubs(&wide);
    assert_near!(hubs[3].x - hubs[0].x, 20.0 * INCH, percent = 1.0);
    assert_near!(hubs[9].x - hubs[6].x, -20.0 * INCH, percent = 1.0);
    assert_near!(top_kmh(&wide), 30.0, percent = 1.0);
}

#[test]
fn the_games_limits_refuse_one_more_and_warn_of_a_file_beyond_them() {
    for (list, room, limit) in [
        ("positionDef", 7, "8 seats"),
        ("exitDef", 7, "8 exits"),
        ("positionDef[0].view", 2, "4 views"),
        ("simplePart", 26, "32 components"),
    ] {
        let work = game();
        work.succeeds(&format!("set {SCRIPT}{}", format!(" --add {list}").repeat(room)));
        let refusal = work.is_refused(&format!("set {SCRIPT} --add {list}"));
        assert!(refusal.contains(&format!("at most {limit}")), "{refusal}");
    }
    let crowded = format!("vehicleDef v {{ mass {{ \"mass\" \"9\" }}\n{} }}", "exitDef { }\n".repeat(9));
    let warnings = told(&skidpad::from_text("v.vscript", &crowded).unwrap());
    assert!(warnings.contains(":10: warning: exitDef[8]: the game takes at most 8 exits"), "{warnings}");
}

#[test]
fn blocks_that_a_template_gives_are_changed_without_its_other_users() {
    let template = "template pair { parameters< M > text {\nmass { \"mass\" \"M\" }\nmass { \"mass\" \"1\" }\n} }\n";
    let work = game();
    for (change, total) in [("--remove mass[0]", 302.0), ("--add mass[2]", 622.0), ("--add mass", 323.0)] {
        let uses = "vehicleDef v {\n\tuseTemplate pair< 20 >\n\tuseTemplate pair< 300 >\n}\n";
        work.write("vehicles/v.vscript", [template, uses].concat());
        work.succeeds(&format!("set vehicles/v.vscript {change}"));
        let changed = open(&work, "vehicles/v.vscript");
        assert_near!(changed.blueprint().mass().total, total, within = 0.01);
        assert!(changed.text().starts_with(template) && changed.text().matches("useTemplate").count() == 1);
    }
}

#[test]
fn what_is_named_elsewhere_is_not_removed() {
    let work = game();
    assert!(work.is_refused(&format!("set {SCRIPT} --remove table[0]")).contains("entityDef.table_gearspeeds"));
    work.succeeds(&format!("set {SCRIPT} --add track --add stringMap stringMap[0].weapon_name=gun"));
    assert!(work.is_refused(&format!("set {SCRIPT} --remove wheel[0]")).contains("track[0].start_wheel"));
    work.succeeds(&format!("set {SCRIPT} --add positionDef[0].weapon"));
    assert!(work.is_refused(&format!("set {SCRIPT} --remove stringMap[0]")).contains("weapon[0].weapon"));
}
