//! CryEngine's vehicle files. Expected values are worked out from the formulas in docs/cryengine.md.

mod bases;
mod files;
mod laws;
mod lists;
mod samples;
mod variants;

use serde_json::Value;
use skidpad::{
    Document, Origin,
    glam::{DVec3, Quat, Vec3},
};

use crate::support::{Drive, Workspace, edited, scene};

const JEEP: &str = include_str!("../fixtures/cry/Scripts/Entities/Vehicles/Implementations/Xml/Jeep.xml");
const WRECKS: &str = include_str!("../fixtures/cry/Scripts/Entities/Vehicles/DamagesTemplates/Wrecks.xml");
const WHEELED: &str = "MovementParams.StdWheeled.Wheeled";

fn read(text: &str) -> Document {
    skidpad::from_text("Jeep.xml", text).unwrap()
}

fn jeep(edits: &[&str]) -> Document {
    edited(read(JEEP), edits)
}

/// A folder that has this text as `Jeep.xml`.
fn workspace(text: &str) -> Workspace {
    let work = Workspace::with_fixtures();
    work.write("Jeep.xml", text);
    work
}

fn property(document: &Document, path: &str) -> (Value, Origin) {
    let found = document.properties(&path.parse().unwrap()).unwrap().remove(0);
    (found.value, found.origin)
}

/// Settled in water that is 50 m deep.
fn afloat(document: &Document) -> Drive {
    let mut drive = Drive::among(scene(Quat::IDENTITY, 1.0, []), document);
    drive.world.set_water_level(Some(50.0));
    drive.world.place(DVec3::Y * 49.8, Quat::IDENTITY, Vec3::ZERO);
    drive.settled().settled()
}

/// Hovering 100 m up.
fn aloft(document: &Document) -> Drive {
    let mut drive = Drive::among(scene(Quat::IDENTITY, 1.0, []), document);
    drive.world.place(DVec3::Y * 100.0, Quat::IDENTITY, Vec3::ZERO);
    drive.settled()
}

fn forward_speed(drive: &Drive) -> f32 {
    drive.chassis().velocity.dot(drive.chassis().forward())
}
