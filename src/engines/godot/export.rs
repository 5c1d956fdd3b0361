//! A vehicle as a scene with its driver's script or as a JavaScript module, and a scene's driver as a script alone.

use std::{path::Path, sync::Arc};

use super::{
    companions::PROJECT,
    from_vehicle::{Translation, steers},
    ray_cast::{self, Library},
    scene::Scene,
    script,
};
use crate::{
    document::{
        Encoding, Error, Text,
        game::{Driver, Estimates, Finder, sidecar},
        storage,
    },
    engines::{
        export::{Destination, Export, Fitted, Request, faults},
        fitting::{self, Trim, Trims},
    },
    model::{Blueprint, Problem, Vehicle, law::GameEngine},
};

pub(super) const DESTINATIONS: &[Destination] = &[
    Destination {
        id: "godot",
        label: "Godot 4",
        about: "A scene fitted to the vehicle's bench results, with a script for its gears, bars, drag and steering",
        endings: &["tscn"],
        description: "this is a Godot scene",
        prepare: scene,
    },
    Destination {
        id: "gdscript",
        label: "GDScript",
        about: "For a vehicle that is a Godot scene already, a script that drives it as its `driver` does",
        endings: &["gd"],
        description: "this is a GDScript",
        prepare: driver_alone,
    },
    Destination {
        id: "ammo",
        label: "ammo.js",
        about: "A module that builds and drives Bullet's ray-cast vehicle, fitted to the vehicle's bench results",
        endings: &["mjs", "js"],
        description: "this is a JavaScript module",
        prepare: |request| module(request, Library::Ammo),
    },
    Destination {
        id: "cannon",
        label: "cannon-es",
        about: "A module that builds and drives its ray-cast vehicle, fitted to the vehicle's bench results",
        endings: &["mjs", "js"],
        description: "this is a JavaScript module",
        prepare: |request| module(request, Library::Cannon),
    },
    Destination {
        id: "rapier",
        label: "rapier",
        about: "A module that builds and drives its vehicle controller, fitted to the vehicle's bench results",
        endings: &["mjs", "js"],
        description: "this is a JavaScript module",
        prepare: |request| module(request, Library::Rapier),
    },
];

fn simulated(translation: &Translation) -> Result<Arc<Blueprint>, Error> {
    let fault = |problems| Error { file: "the Godot scene".to_owned(), problems };
    let texts = [Text::new("export.tscn", Encoding::PLAIN, &translation.scene(""))];
    let (driver, rate) = (translation.driver(), translation.rate);
    let scene = Scene::new(&texts).map_err(|problem| fault(vec![problem]))?;
    let rig = scene.chosen("").map_err(|problem| fault(vec![problem]))?;
    // The scene has no project here, so its brake is for the default rate.
    let per_tick = rate / scene.rate();
    let driver = Driver { brake: driver.brake * per_tick, handbrake: driver.handbrake * per_tick, ..driver };
    Blueprint::new(Vehicle { step_rate: rate, ..scene.vehicle(&rig, &driver) }).map(Arc::new).map_err(fault)
}

/// The user names only the scene, so the script may replace nothing but an earlier export's.
fn require_own_script(scene: &Path, script: &Path) -> Result<(), Error> {
    let is_own = || Text::read(script).is_ok_and(|text| script::is_untouched(&text.text));
    if !script.exists() || is_own() {
        return Ok(());
    }
    let why = format!(
        "its script goes in {}, which is taken or has been edited. Choose another name, or move that file",
        script.display()
    );
    Err(Error::io(scene, "export to it", why))
}

/// `Ok(None)` if it was called off.
fn fit<'a>(
    request: &Request,
    source: &'a Arc<Blueprint>,
    library: Option<Library>,
) -> Result<Option<(Translation<'a>, Fitted)>, Error> {
    let engine = library.map_or("Godot", Library::label);
    fitting::require_car(request.document, engine)?;
    if !source.wheels.iter().any(steers) {
        let why = format!("only a vehicle whose front wheels steer can be exported to {engine}");
        return Err(Error::new(request.document.label(), Problem::error(why)));
    }
    let rate = request.vehicle.step_rate;
    let translation = |trims| Translation { source, rate, trims };
    let simulate = |trims| simulated(&translation(trims));
    simulate(Trims::default())?;
    let bounds = |trim| match trim {
        Trim::RollStiffness => Some((0.01, 20.0)),
        Trim::FrontSlip => Some((0.25, 4.0)),
        Trim::SideGrip => Some((0.5, 2.0)),
        other => Some(other.usual_bounds()),
    };
    Ok(fitting::fit(source, &simulate, &bounds, request.progress).map(|(trims, results)| {
        let conditions = format!("{rate} steps a second, which the game must keep to");
        (translation(trims), Fitted { engine, conditions, results, lost: lost(request.document.blueprint(), library) })
    }))
}

fn scene(request: &Request) -> Result<Option<Export>, Error> {
    let file = request.file;
    let script_file = file.with_extension("gd");
    require_own_script(file, &script_file)?;
    let source = request.document.blueprint().without_trailers();
    let Some((translation, fitted)) = fit(request, &source, None)? else { return Ok(None) };
    let text = translation.scene(&script_file.file_name().unwrap_or_default().to_string_lossy());
    let driver = translation.driver();
    let script = script::write(&*simulated(&translation)?, &driver, glam::Vec3::Z, Some(&translation.gearing()));
    // The script's brake is a force. The sidecar's is for each tick of the project that the scene lands in.
    let rate_there = project_rate(file, &text);
    let per_tick = translation.rate / rate_there;
    let driver = Driver { brake: driver.brake * per_tick, handbrake: driver.handbrake * per_tick, ..driver };
    let kept = sidecar::write(Estimates { driver, ..Estimates::default() }, file);
    let mut warnings = faults("tscn", &text);
    warnings.extend((per_tick != 1.0).then(|| {
        Problem::warning(format!(
            "this is fitted to {} Hz, and Godot will tick at {rate_there} Hz there. Export with that rate, or change the project's",
            translation.rate,
        ))
    }));
    let files = vec![(file.to_owned(), text), (script_file, script), (storage::sidecar_of(file), kept)];
    Ok(Some(Export { files, fitted: Some(fitted), warnings }))
}

fn project_rate(file: &Path, scene: &str) -> f32 {
    let project =
        Finder::at([storage::real(file).with_file_name("")]).find(PROJECT).and_then(|project| Finder::text(&project));
    let texts: Vec<Text> = [Text::new(file, Encoding::PLAIN, scene)].into_iter().chain(project).collect();
    Scene::new(&texts).map_or(60.0, |scene| scene.rate().max(1.0))
}

fn module(request: &Request, library: Library) -> Result<Option<Export>, Error> {
    let source = request.document.blueprint().without_trailers();
    Ok(fit(request, &source, Some(library))?.map(|(translation, fitted)| Export {
        files: vec![(request.file.to_owned(), ray_cast::module(&translation, library))],
        fitted: Some(fitted),
        warnings: Vec::new(),
    }))
}

fn driver_alone(&Request { document, file, .. }: &Request) -> Result<Option<Export>, Error> {
    let refusal = |problem| Error::new(document.label(), problem);
    let driver: Driver = serde::Deserialize::deserialize(&document.values()["driver"]).map_err(|_| {
        refusal(Problem::error(
            "only a Godot scene has a `driver`. Export this as a scene, which comes with its script",
        ))
    })?;
    let texts = document.texts();
    let scene = Scene::new(&texts[..texts.len() - 1]).map_err(refusal)?;
    let rig =
        scene.chosen(document.values()["estimates"]["modification"].as_str().unwrap_or_default()).map_err(refusal)?;
    let sign = scene.pushes(&rig, driver.facing).iter().sum::<f32>().signum();
    let nose = scene.length_axis(&rig) * driver.facing.signum();
    let driver = Driver { engine_force: driver.engine_force.abs() * sign, ..driver };
    let warnings = scene.is_old(0).then(|| Problem::warning("the script is for Godot 4, and this scene is Godot 3's"));
    let files = vec![(file.to_owned(), script::write(document.blueprint(), &driver, nose, None))];
    Ok(Some(Export { files, fitted: None, warnings: warnings.into_iter().collect() }))
}

fn lost(source: &Blueprint, library: Option<Library>) -> Vec<&'static str> {
    let vehicle = source.vehicle();
    let wheels = &source.wheels;
    let has_own_tyres = wheels.iter().any(|wheel| wheel.tyre_law != GameEngine::Godot);
    let mut driven = wheels.iter().filter(|wheel| wheel.drive > 0.0).map(|wheel| wheel.drive / wheel.radius);
    let first = driven.next().unwrap_or(0.0);
    let aero = &vehicle.aero;
    let all = [
        (
            has_own_tyres,
            "The tyres' curves: a tyre only damps sliding, up to its friction, and the handling is matched at 50 km/h",
        ),
        (has_own_tyres, "Wheelspin, locked wheels, load sensitivity and grip by surface"),
        (has_own_tyres, "ABS, differentials, and the brakes' own bias: each end brakes by its load"),
        (has_own_tyres, "The clutch, engine braking and the time that a gear change takes"),
        (driven.any(|other| (other / first - 1.0).abs() > 0.05), "The torque split: every driven wheel pulls alike"),
        (
            wheels.iter().any(|wheel| wheel.spring_law != GameEngine::Godot),
            "Bump stops, progressive springs and the dampers' knees",
        ),
        (
            wheels.iter().any(|wheel| wheel.linkage.is_some() || wheel.unsprung_mass > 0.0),
            "Linkages and the wheels' own mass",
        ),
        (
            vehicle.axles.iter().any(|axle| axle.camber_deg != 0.0 || axle.toe_deg != 0.0 || axle.caster_deg != 0.0),
            "Camber, toe and caster",
        ),
        (vehicle.steering.ackermann != 0.0, "Ackermann steering"),
        (
            wheels.iter().any(|wheel| wheel.steer != 0.0 && wheel.steer != 1.0),
            "Axles that steer in part, or the other way",
        ),
        ((aero.front_downforce_area, aero.rear_downforce_area) != (0.0, 0.0), "Downforce"),
        (vehicle.assists != Default::default(), "Assists"),
        (!vehicle.trailers.is_empty(), "Trailers: the vehicle is fitted alone"),
        (source.is_craft(), "Components and buoyancy"),
        (!vehicle.seats.is_empty() || !source.zones.is_empty(), "Seats and damage"),
        (library.is_none(), "Its looks: the scene has plain meshes, for you to replace"),
    ];
    all.into_iter().filter(|item| item.0).map(|item| item.1).collect()
}
