//! A Jolt car as options for `Gamebop/physics`, the PlayCanvas binding.
//!
//! Every value is written, since the binding's defaults are not Jolt's and it ignores unknown keys.

use serde_json::{Map, Value, json};

use super::json::{laid_out, text};

const VECTORS: [&str; 6] =
    ["position", "suspensionDirection", "steeringAxis", "wheelUp", "wheelForward", "suspensionForcePoint"];
/// The largest `f32`, which is how Jolt is told that a differential is open.
const OPEN: f64 = 3.402_823_466_385_288_6e38;
/// The binding's own, in m/s².
const GRAVITY: f64 = 9.81;
/// The binding makes only a few updates in a frame, so those of a faster rate are cut into sub-steps.
const MOST_UPDATES_PER_SECOND: f64 = 60.0;

// The options hold no text of the user's, so each string among them is code.
fn vector(value: &Value) -> Value {
    format!("new Vec3({}, {}, {})", value[0], value[1], value[2]).into()
}

/// With its heights multiplied by `scale`.
fn curve(points: &Value, scale: f64) -> Value {
    let height = |point: &Value| (point[1].as_f64().unwrap_or_default() * scale) as f32;
    let numbers: Vec<String> = items(points).map(|point| format!("{}, {}", point[0], height(point))).collect();
    format!("new Curve([{}])", numbers.join(", ")).into()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// The group's numbers, flags and lists of numbers, which the binding names as Jolt does.
fn plain(group: &Value) -> Map<String, Value> {
    let kept = |(key, value): (&String, &Value)| match value {
        Value::Null => Some((key.clone(), OPEN.into())),
        Value::Array(_) if VECTORS.contains(&key.as_str()) => Some((key.clone(), vector(value))),
        Value::Array(_) if items(value).all(Value::is_number) => Some((key.clone(), value.clone())),
        Value::Number(_) | Value::Bool(_) => Some((key.clone(), value.clone())),
        _ => None,
    };
    group.as_object().into_iter().flatten().filter_map(kept).collect()
}

fn joined(mut first: Map<String, Value>, second: Value) -> Value {
    first.extend(second.as_object().into_iter().flatten().map(|(key, value)| (key.clone(), value.clone())));
    first.into()
}

/// The binding cannot multiply the tyres' limit along the road. That limit goes with the root of the friction curve, so
/// the curve takes the square of the `multiplier`.
fn wheel(wheel: &Value, multiplier: f64) -> Value {
    let mode = if wheel["spring"]["mode"] == "frequency" { "SPRING_MODE_FREQUENCY" } else { "SPRING_MODE_STIFFNESS" };
    let own = json!({
        "springSettings": joined(plain(&wheel["spring"]), json!({"springMode": format!("physics.{mode}")})),
        "longitudinalFrictionCurve": curve(&wheel["longitudinalFriction"], multiplier.powi(2)),
        "lateralFrictionCurve": curve(&wheel["lateralFriction"], 1.0),
    });
    joined(plain(wheel), own)
}

/// An ES module.
pub(crate) fn module(car: &Value) -> String {
    let chassis = &car["chassis"];
    let number = |key: &str| car[key].as_f64().unwrap_or_default();
    let sub_steps = (number("stepRate") / MOST_UPDATES_PER_SECOND).ceil();
    let stepping = format!("{{ fixedStep: {sub_steps} / {}, subSteps: {sub_steps} }}", number("stepRate"));
    let cast = car["castType"].as_str().unwrap_or_default().to_uppercase();
    let body = json!({
        "shape": "physics.SHAPE_BOX",
        "motionType": "physics.MOTION_TYPE_DYNAMIC",
        "objectLayer": "physics.OBJ_LAYER_MOVING",
        "gravityFactor": number("gravity") / GRAVITY,
        "halfExtent": vector(&chassis["halfExtents"]),
        "massOffset": vector(&chassis["centerOfMassOffset"]),
        "overrideMass": chassis["mass"],
        "overrideMassProperties": "physics.OMP_CALCULATE_INERTIA",
        "linearDamping": chassis["linearDamping"],
        "angularDamping": chassis["angularDamping"],
        "friction": chassis["friction"],
    });
    let mut flat = plain(&car["engine"]);
    flat.shift_remove("angularDamping");
    flat.extend(plain(&car["transmission"]));
    let groups = |list: &Value| items(list).map(plain).collect::<Vec<_>>();
    let own = json!({
        "wheelAngularDamping": car["engine"]["angularDamping"],
        "normalizedTorque": curve(&car["engine"]["normalizedTorque"], 1.0),
        "mode": "physics.TRANSMISSION_AUTO",
        "up": vector(&car["up"]),
        "forward": vector(&car["forward"]),
        "maxPitchRollAngle": car["maxPitchRollAngle"],
        "castType": format!("physics.VEHICLE_CAST_TYPE_{cast}"),
        "castUp": vector(&car["up"]),
        "castRadius": car["wheels"][0]["width"].as_f64().unwrap_or_default() / 2.0,
        "castFraction": 0.1,
        "differentialLimitedSlipRatio": car["differentialLimitedSlipRatio"].as_f64().unwrap_or(OPEN),
        "differentials": groups(&car["differentials"]),
        "antiRollBars": groups(&car["antiRollBars"]),
        "wheelsSettings": items(&car["wheels"]).map(|own| wheel(own, number("longitudinalImpulseMultiplier"))).collect::<Vec<_>>(),
    });
    let about = json!({
        "name": car["name"],
        "stepRate": car["stepRate"],
        "gravity": car["gravity"],
        "groundFriction": car["groundFriction"],
        "wheelNodes": items(&car["wheels"]).map(|wheel| &wheel["node"]).collect::<Vec<_>>(),
        "inertia": chassis["inertia"],
        "hull": chassis["hull"],
    });
    let code =
        |value: &Value| laid_out(value, "  ", &|leaf| leaf.as_str().map_or_else(|| leaf.to_string(), str::to_owned));
    format!(
        "// A vehicle for the PlayCanvas binding of Jolt, written by Skidpad. `pc` and `physics` are the two libraries.\n\
         //\n\
         //   await physics.init(app, {{ ...stepping, /* your own options */ }});\n\
         //   const {{ body, vehicle }} = options(pc, physics);\n\
         //   entity.addComponent('body', body);\n\
         //   entity.addComponent('constraint');\n\
         //   entity.constraint.addVehicle(physics.CONSTRAINT_TYPE_VEHICLE_WHEEL, vehicle);\n\n\
         // The rate that it is tuned for. A shorter `fixedStep` in place of the sub-steps would run in slow motion.\n\
         export const stepping = {stepping};\n\n\
         // Give the ground this friction, and leave the world's gravity at {GRAVITY}. The box has this inertia.\n\
         export const about = {};\n\n\
         export const options = ({{ Vec3, Curve }}, physics) => ({{\n  \"body\": {},\n  \"vehicle\": {}\n}});\n",
        laid_out(&about, "", &text),
        code(&body),
        code(&joined(flat, own)),
    )
}
