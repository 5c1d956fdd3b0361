//! The first block of each kind. It has all that the game needs to load it, and changes the vehicle little.

use super::values::{Block, ORIGIN};

const CORNER: &str = "radius=20;footprint=10;drive=1;contactFriction=0 0.7 0;suspensionUpTrace=18;\
                      suspensionDownTrace=28;suspensionRange=16;suspensionDamping=0.1;suspensionVelocityScale=100";

/// Its entries, a line each.
pub(super) fn entries(root: Block, kind: &str) -> Result<Vec<String>, &'static str> {
    let weight = root.mass().max(1.0) * 1066.0;
    // Four of them carry the weight at a quarter of their travel.
    let corner = format!("{CORNER};suspensionKCompress={}", (weight / 256.0).round());
    let keys = match kind {
        "part" => "mins=-16 -16 24;maxs=16 16 56;mass=10;contactFriction=0.4 0.4 0.4".to_owned(),
        "mass" => "origin=0 0 24;mass=10".to_owned(),
        "hurtZone" => "mins=-32 -32 0;maxs=32 32 24".to_owned(),
        "wheel" => format!("joint={ORIGIN};{corner}"),
        "track" => {
            let mut wheels = root.all("wheel").map(|wheel| wheel.text("name")).filter(|name| !name.is_empty());
            let start = wheels.next().ok_or("a track runs between named wheels, so add a wheel first")?;
            let end = wheels.last().unwrap_or(start);
            let ends = [entry("start_wheel", start), entry("end_wheel", end)];
            let keys =
                format!("joint={ORIGIN};num_true_wheels=1;wheel_joint_2={ORIGIN};wheel_suspension_2={ORIGIN};{corner}");
            return Ok(ends.into_iter().chain(dict(&keys)).collect());
        }
        "suspension" => format!("joint={ORIGIN};startJoint={ORIGIN};suspensionKCompress={}", (weight / 16.0).round()),
        "rotor" => format!("joint={ORIGIN};rotortype=main;lift=1;cyclicPitchRate=200000;cyclicBankRate=60000"),
        "thruster" => format!("origin=0 0 24;direction=1 0 0;force={}", (weight / 10.0).round()),
        "airBrake" => "factor=0.05;max_speed=20".to_owned(),
        "pseudoHover" => "front_cast=60;back_cast=-60;cast_offset=20;repulsion_speed_height=140;\
                          repulsion_speed_coeff=0.5;repulsion_speed_max=400;fwd_coeff=1000;yaw_coeff=60;max_slope=35"
            .to_owned(),
        "dragPlane" => "normal=1 0 0;coefficient=1;max_force=100000".to_owned(),
        "rudder" => "coefficient=1;max_force=10000".to_owned(),
        "antiRoll" | "antiPitch" => "angle_start=15;angle_end=45;strength=1".to_owned(),
        "simplePart" | "scriptedPart" | "hover" => format!("joint={ORIGIN}"),
        "vtol" => format!("joint={ORIGIN};elbowJoint={ORIGIN};effectJoint={ORIGIN}"),
        "antigrav" => format!("joint={ORIGIN};fanJoint={ORIGIN};tailJoint={ORIGIN}"),
        _ => return keywords(root, kind),
    };
    Ok(dict(&keys).collect())
}

/// For the blocks that are not components.
fn keywords(root: Block, kind: &str) -> Result<Vec<String>, &'static str> {
    let joint = format!("joint\t\"{ORIGIN}\"");
    let eyes = format!("eyeJoint\t\"{ORIGIN}\"");
    Ok(match kind {
        "positionDef" => {
            vec![format!("data {{ {} }}", entry("joint_attach", ORIGIN)), format!("view {{ {eyes} }}")]
        }
        "view" => vec![eyes],
        "weapon" => {
            let map = root.all("stringMap").find(|map| !map.text("weapon_name").is_empty());
            let map = map.ok_or("a weapon needs a stringMap with a `weapon_name`, so add that first")?;
            vec![format!("weapon\t\"{}\"", map.text("declaration")), "type\t\"sdVehicleWeaponFixedMinigun\"".to_owned()]
        }
        "ik" => {
            let hands = ["joint_left", "joint_right"].map(|key| entry(key, ORIGIN)).join(" ");
            vec!["type\t\"sdVehicleIK_Steering\"".to_owned(), format!("parms {{ {hands} }}")]
        }
        "exitDef" | "lightDef" => vec![joint],
        "engineSoundDef" => ["sound\t\"snd_engine_idle\"", "low\t0", "high\t1000"].map(String::from).into(),
        "table" => vec!["clamp { 0, 1 }".to_owned()],
        _ => Vec::new(),
    })
}

fn entry(key: &str, value: &str) -> String {
    format!("\"{key}\"\t\"{value}\"")
}

fn dict(keys: &str) -> impl Iterator<Item = String> {
    keys.split(';').filter_map(|pair| pair.split_once('=')).map(|(key, value)| entry(key, value))
}
