//! Fitting a vehicle to Jolt's laws, and what is lost on the way.

use std::sync::Arc;

use serde_json::Value;

use super::{from_vehicle::Translation, json};
use crate::{
    Document, Error,
    document::diff::brief,
    engines::{
        export::Fitted,
        fitting::{self, Trim, Trims},
        open::from_text,
    },
    lab::study::Progress,
    model::{self, Blueprint, Drivetrain, law::GameEngine, linkage::LinkagePlan},
};

fn simulated(values: &Value) -> Result<Arc<Blueprint>, Error> {
    from_text("the Jolt car.json", &json::pretty(values)).map(|document| document.blueprint().clone())
}

/// Every key of a Jolt file, and how well it fits. `Ok(None)` if it was called off.
pub(crate) fn to_jolt(
    document: &Document,
    rate: f32,
    with_controller: bool,
    progress: &Progress,
) -> Result<Option<(Value, Fitted)>, Error> {
    let source = &document.blueprint().without_trailers();
    fitting::require_car(document, "Jolt")?;
    // A Jolt car that is going to its own rate needs no translation.
    let is_ready = document.format().about().name == "jolt"
        && rate == source.vehicle().step_rate
        && (with_controller || lost(source, false).is_empty());
    let values = |trims| match is_ready {
        true => document.values().clone(),
        false => Translation { source, rate, with_controller, trims }.values(),
    };
    simulated(&values(Trims::default()))?;
    let bounds = |trim: Trim| (!(is_ready || trim == Trim::Drag && with_controller)).then(|| trim.usual_bounds());
    Ok(fitting::fit(source, &|trims| simulated(&values(trims)), &bounds, progress).map(|(trims, results)| {
        let values = values(trims);
        let [rate, friction] = ["stepRate", "groundFriction"].map(|key| brief(values.get(key)));
        let conditions = format!("{rate} steps a second, on ground with a friction of {friction}");
        let lost = lost(document.blueprint(), with_controller);
        (values, Fitted { engine: GameEngine::Jolt.label(), conditions, results, lost })
    }))
}

fn lost(source: &Blueprint, with_controller: bool) -> Vec<&'static str> {
    let vehicle = source.vehicle();
    let wheels = &source.wheels;
    let tyres = || wheels.iter().map(|wheel| source.tyre(wheel));
    let springs =
        || wheels.iter().filter(|wheel| wheel.has_native_spring()).map(|wheel| &vehicle.suspensions[wheel.suspension]);
    let links =
        |of: fn(LinkagePlan) -> f32| wheels.iter().filter_map(|wheel| wheel.linkage).any(|linkage| of(linkage) != 0.0);
    let slips = || wheels.iter().map(|wheel| source.tyre(wheel).small_slip(wheel.static_load));
    let steering = &vehicle.steering;
    let aero = &vehicle.aero;
    let limited = |differential: &model::Differential| *differential != model::Differential::default();
    let bare = !with_controller;
    let all = [
        (
            tyres().any(|tyre| tyre.grip.engine() != GameEngine::Jolt),
            "Combined slip: Jolt's tyre keeps its side grip when it is locked or spinning",
        ),
        (
            tyres().any(|tyre| tyre.load_sensitivity + tyre.stiffness_sensitivity.unwrap_or(0.0) > 0.0),
            "Load sensitivity, so bars hardly change the balance",
        ),
        (
            tyres().any(|tyre| tyre.handbrake_friction != 1.0 || tyre.handbrake_slip != 1.0),
            "The handbrake's effect on side grip",
        ),
        (
            tyres().any(|tyre| tyre.surfaces != model::SurfaceGrip::default()),
            "Grip by surface, which is the ground's friction in Jolt",
        ),
        (
            wheels.iter().any(|wheel| wheel.compliance > 0.0),
            "The tyre's own spring, which is folded into the suspension",
        ),
        (
            springs().any(|spring| spring.progression > 0.0 || spring.bump_stop > 0.0),
            "Progressive springs and rubber stops",
        ),
        (springs().any(|spring| spring.rebound != 1.0), "Separate rebound damping"),
        (
            wheels.iter().any(|wheel| wheel.rates.knees.iter().any(Option::is_some)),
            "The dampers' knees, which become one rate",
        ),
        (wheels.iter().any(|wheel| wheel.unsprung_mass > 0.0), "The wheels' own mass, and so wheel hop"),
        (links(|it| it.sideways), "Roll centres, of which only the roll is matched"),
        (links(|it| it.braking.abs() + it.driving.abs()), "Anti-dive and anti-squat"),
        (
            links(|it| it.lean.abs() + it.steer.abs() + it.compliance),
            "Camber gain, bump steer and compliance, whose understeer is folded into the front tyres",
        ),
        (tyres().any(|tyre| tyre.camber_grip > 0.0), "Camber's effect on grip"),
        (slips().any(|slip| slip.trail != 0.0), "Aligning torque, whose understeer is folded into the front tyres"),
        (slips().any(|slip| slip.relaxation_length > 0.0), "Relaxation length, so the tyres answer at once"),
        (
            tyres().any(|tyre| matches!(tyre.grip, model::Grip::Measured { .. })),
            "A measured tyre's change with load and camber: its curves are taken upright, at rest",
        ),
        (
            !vehicle.trailers.is_empty() || !vehicle.hitches.is_empty(),
            "Hitches and trailers: the vehicle is fitted alone",
        ),
        (steering.ackermann != 0.0, "Ackermann steering"),
        (vehicle.brakes.abs, "ABS"),
        (matches!(vehicle.drivetrain, Drivetrain::Geared { traction_control: true, .. }), "Traction control"),
        (
            vehicle.axles.iter().any(|axle| limited(&axle.differential)),
            "Differentials' locking torque: Jolt limits a ratio of speeds",
        ),
        (
            source.engines.iter().any(|engine| !matches!(engine, GameEngine::Native | GameEngine::Jolt)),
            "The game's own laws, of which only the results are matched",
        ),
        (source.is_craft(), "Components and buoyancy"),
        (!vehicle.seats.is_empty() || !source.zones.is_empty(), "Seats and damage"),
        (
            bare && aero.drag_area > 0.0,
            "Drag with the square of speed, which is now the body's damping. The C++ export keeps it",
        ),
        (
            bare && (aero.front_downforce_area, aero.rear_downforce_area) != (0.0, 0.0),
            "Downforce. The C++ export keeps it",
        ),
        (
            bare && (steering.rate_deg_s > 0.0 || steering.lock_at_speed.points().len() > 1),
            "Steering's speed, and less lock at speed. The C++ export keeps them",
        ),
        (bare && vehicle.assists != model::Assists::default(), "Assists. The C++ export keeps them"),
    ];
    all.into_iter().filter(|item| item.0).map(|item| item.1).collect()
}
