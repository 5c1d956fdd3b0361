//! What opening a file costs at the size of the largest real one, and at ten times that. `docs/limits.md` has the method.

mod heap;

use std::{error::Error, fs, path::Path, sync::atomic::Ordering::Relaxed, time::Instant};

use heap::{HELD, PEAK};

const RUNS: usize = 9;

/// A format's ending, how many items make a file as large as its largest real one, and that file for any count.
type Sample = (&'static str, usize, fn(usize) -> String);

const SAMPLES: [Sample; 6] = [
    ("ron", 25, native),
    ("json", 6, jolt),
    ("vscript", 50, etqw),
    ("uc", 100, unreal),
    ("xml", 190, cry),
    ("md5mesh", 9000, mesh),
];

/// `pattern` this many times, with a count in place of each `@`.
fn numbered(pattern: &str, count: usize) -> String {
    (0..count).map(|number| pattern.replace('@', &number.to_string())).collect()
}

fn native(count: usize) -> String {
    let thruster = r#"
        // One of many, each written out in full.
        Thruster(
            name: "thruster @", position: (0.0, 0.5, -1.0), force: 520.0, works_in: Afloat,
            reverse_scale: 0.45, boost_scale: 1.35, stall_speed: 36.0, spool_time: 0.6, swivel_deg: 13.0,
        ),"#;
    format!("(components: [{}])", numbered(thruster, count))
}

fn jolt(count: usize) -> String {
    let preset = include_str!("../presets/jolt.json");
    let mut car: serde_json::Value = serde_json::from_str(preset).unwrap_or_default();
    car["wheels"] = (0..count).map(|index| car["wheels"][index % 4].clone()).collect();
    format!("{car:#}")
}

fn etqw(count: usize) -> String {
    let part = r#"
    simplePart {
        "name"                  "panel @"
        "joint"                 "panel_@"
        "surface1"              "s_panel_@"
        "def_brokenPart"        "part_panel_@"
        "health"                "30"
        "noAutoHide"            "0"
        "flip_power"            "5"
        "reattachTime"          "1000"
    }"#;
    format!("vehicleDef v {{ mass {{ \"mass\" \"900\" }} {} }}", numbered(part, count))
}

fn unreal(count: usize) -> String {
    let default =
        "    VehHitpoints(@)=(PointRadius=9.0,PointScale=1.0,PointBone=\"body\",PointOffset=(X=8.0,Z=40.0))\n";
    format!("class A extends ONSWheeledCraft;\ndefaultproperties {{\n{}}}\n", numbered(default, count))
}

fn cry(count: usize) -> String {
    let component = r#"
    <Component name="zone@" damageMax="400" position="0,1.4,0.8" size="0.8,0.8,0.5" hullAffection="2">
      <DamageBehaviors>
        <DamageBehavior class="MovementNotification" damageRatioMin="0.25" damageRatioMax="1"/>
      </DamageBehaviors>
    </Component>"#;
    format!("<Vehicle><Components>{}</Components></Vehicle>", numbered(component, count))
}

fn mesh(count: usize) -> String {
    let vertices = numbered("vert @ ( 0.25 0.75 ) @ 1\n", count);
    let triangles = numbered("tri @ 0 1 @\n", count);
    let weights = numbered("weight @ 0 1 ( 0.@ -90.123456 12.@ )\n", count);
    format!(
        "MD5Version 10 numJoints 1 numMeshes 1 joints {{ \"origin\" -1 ( 0 0 0 ) ( 0 0 0 ) }}
        mesh {{ shader \"s\" numverts {count} {vertices} numtris {count} {triangles} numweights {count} {weights} }}"
    )
}

/// The best time in ms, and the most heap in MB.
fn open(folder: &Path, ending: &str, text: &str) -> Result<(f64, f64), Box<dyn Error>> {
    let (mut best, mut most) = (f64::MAX, 0);
    for run in 0..RUNS {
        // A model is kept loaded by its name, and is read through the vehicle that wears it.
        let name = format!("{}-{run}.{ending}", text.len());
        let mut file = folder.join(&name);
        fs::write(&file, text)?;
        if ending == "md5mesh" {
            file.set_extension("ron");
            fs::write(&file, format!("(model: (file: {name:?}))"))?;
        }
        let (before, started) = (HELD.load(Relaxed), Instant::now());
        PEAK.store(before, Relaxed);
        skidpad::open(&file)?;
        (best, most) = (best.min(started.elapsed().as_secs_f64()), PEAK.load(Relaxed) - before);
    }
    Ok((best * 1e3, most as f64 / 1e6))
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("| File | kB | ms | MB | Ten times: kB | ms | MB |\n|---|---|---|---|---|---|---|");
    for (ending, count, make) in SAMPLES {
        print!("| `.{ending}` |");
        for text in [make(count), make(10 * count)] {
            let (time, heap) = open(tempfile::tempdir()?.path(), ending, &text)?;
            print!(" {} | {time:.1} | {heap:.1} |", text.len() / 1000);
        }
        println!();
    }
    Ok(())
}
