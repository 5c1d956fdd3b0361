//! A Jolt car as options for `Gamebop/physics`, the PlayCanvas binding.
//!
//! Every value is written, since the binding's defaults are not Jolt's and it ignores unknown keys.

use serde_json::{Map, Value, json};

use super::json::{laid_out, text};

const VECTORS: [&str; 6] =
    ["position", "suspensionDirection", "steeringAxis", "wheelUp", "wheelForward", "suspensionForcePoint"];
/// The largest `f32`, which is how Jolt is told that a differential is open.
const OPEN: f64 = 3.402_823_466_385_288_6e38;

// The options hold no text of the user's, so each string among them is code.
fn vector(value: &Value) -> Value {
    format!("new Vec3({}, {}, {})", value[0], value[1], value[2]).into()
}

fn curve(points: &Value) -> Value {
    let numbers: Vec<String> = items(points).flat_map(items).map(Value::to_string).collect();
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

fn wheel(wheel: &Value) -> Value {
    let mode = if wheel["spring"]["mode"] == "frequency" { "SPRING_MODE_FREQUENCY" } else { "SPRING_MODE_STIFFNESS" };
    let own = json!({
        "springSettings": joined(plain(&wheel["spring"]), json!({"springMode": format!("physics.{mode}")})),
        "longitudinalFrictionCurve": curve(&wheel["longitudinalFriction"]),
        "lateralFrictionCurve": curve(&wheel["lateralFriction"]),
    });
    joined(plain(wheel), own)
}

/// An ES module.
pub(super) fn module(car: &Value) -> String {
    let (chassis, upper) = (&car["chassis"], |word: &Value| word.as_str().unwrap_or_default().to_uppercase());
    let body = json!({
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
        "normalizedTorque": curve(&car["engine"]["normalizedTorque"]),
        "mode": format!("physics.TRANSMISSION_{}", upper(&car["transmission"]["mode"])),
        "up": vector(&car["up"]),
        "forward": vector(&car["forward"]),
        "maxPitchRollAngle": car["maxPitchRollAngle"],
        "castType": format!("physics.VEHICLE_CAST_TYPE_{}", upper(&car["castType"])),
        "castUp": vector(&car["up"]),
        "castRadius": car["wheels"][0]["width"].as_f64().unwrap_or_default() / 2.0,
        "castFraction": 0.1,
        "differentialLimitedSlipRatio": car["differentialLimitedSlipRatio"].as_f64().unwrap_or(OPEN),
        "differentials": groups(&car["differentials"]),
        "antiRollBars": groups(&car["antiRollBars"]),
        "wheelsSettings": items(&car["wheels"]).map(wheel).collect::<Vec<_>>(),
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
         //   const {{ body, vehicle }} = options(pc, physics);\n\
         //   entity.addComponent('body', {{ shape: physics.SHAPE_BOX, motionType: physics.MOTION_TYPE_DYNAMIC, ...body }});\n\
         //   entity.addComponent('constraint');\n\
         //   entity.constraint.addVehicle(physics.CONSTRAINT_TYPE_VEHICLE_WHEEL, vehicle);\n\n\
         // The tune assumes this step rate, gravity and friction of the ground. The box has the same inertia.\n\
         export const about = {};\n\n\
         export const options = ({{ Vec3, Curve }}, physics) => ({{\n  \"body\": {},\n  \"vehicle\": {}\n}});\n",
        laid_out(&about, "", &text),
        code(&body),
        code(&joined(flat, own)),
    )
}
