//! What properties and wheels are called on screen.

use serde_json::Value;

use crate::{
    Document,
    lab::session::Pilot,
    model::{
        Ailment, Path, Step,
        schema::Kind,
        wheel_plan::{WheelPlan, axles_of},
    },
};

/// Endings that only repeat the unit, which stands beside the value anyway.
const UNIT_ENDINGS: [&str; 7] = ["_deg_n_m", "_deg_m", "_deg_s", "_deg", "_kw", "_g", "_rpm"];

/// A game's keys are shown as its files spell them. Skidpad's own are turned into words.
pub fn of_key(document: &Document, key: &str) -> String {
    if document.format().about().has_foreign_keys || key.contains(char::is_uppercase) {
        return key.to_owned();
    }
    let words = UNIT_ENDINGS
        .iter()
        .find_map(|ending| key.strip_suffix(ending))
        .unwrap_or(key)
        .replace("anti_", "anti-")
        .replace("counter_", "counter-")
        .replace('_', " ");
    capitalised(&words).replace("Abs", "ABS")
}

fn capitalised(text: &str) -> String {
    text.chars().take(1).flat_map(char::to_uppercase).chain(text.chars().skip(1)).collect()
}

/// "LimitedSlip" as "Limited slip", and "AISignal" as "AI signal".
pub fn of_variant(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let is_lower = |at: usize| letters.get(at).is_some_and(|letter| letter.is_lowercase());
    let spaced = letters.iter().enumerate().flat_map(|(at, &letter)| {
        match at > 0 && letter.is_uppercase() && !name.contains('_') {
            true if is_lower(at + 1) => vec![' ', letter.to_ascii_lowercase()],
            true if is_lower(at - 1) => vec![' ', letter],
            _ => vec![letter],
        }
    });
    spaced.collect()
}

/// The last step of a path. A list's item goes by its own name, or by what it belongs to, or else by its index.
pub fn of(document: &Document, path: &Path) -> String {
    match path.steps() {
        [] => "General".to_owned(),
        [.., Step::Key(key)] => of_key(document, key),
        [.., Step::Index(index)] => {
            let own = path
                .get(document.values())
                .and_then(|item| ["name", "axle"].iter().find_map(|key| item.get(key).and_then(Value::as_str)));
            let list = path.split_last().and_then(|(list, _)| document.root().find(document.values(), &list));
            if let Some(Kind::Series(items)) = list.map(|list| list.0.kind)
                && let Some(title) = items.get(*index).map(|item| item.name).filter(|title| !title.is_empty()).or(own)
            {
                return title.to_owned();
            }
            if let Some(Kind::Vector) = list.map(|list| list.0.kind) {
                let is_place = matches!(path.steps(), [.., Step::Key(key), _] if key == "position");
                let is_native = !document.format().about().has_foreign_keys;
                return if is_place && is_native { ["x, left", "y, up", "z, forward"] } else { ["x", "y", "z"] }
                    [*index % 3]
                    .to_owned();
            }
            let kind =
                path.get(document.values()).and_then(|item| item.get("behaviour").unwrap_or(item)["kind"].as_str());
            let wheel = document.blueprint().wheels.get(*index).filter(|_| *path == Path::of("wheels").index(*index));
            match (own.filter(|name| !name.is_empty()), wheel) {
                (Some(name), _) => capitalised(name),
                (None, Some(wheel)) => format!("[{index}] {}", wheel.name),
                (None, None) => kind.map_or_else(|| format!("[{index}]"), of_variant),
            }
        }
    }
}

/// Every step of a path, like "Suspensions › Front › Spring".
pub fn trail(document: &Document, path: &Path) -> String {
    let steps = path.steps();
    let parts =
        (usize::from(!steps.is_empty())..=steps.len()).map(|depth| of(document, &Path::from_steps(&steps[..depth])));
    parts.collect::<Vec<_>>().join(" › ")
}

/// The trail's end first, like "Rate · Front", for where there is little room.
pub fn brief_trail(document: &Document, path: &Path) -> String {
    let steps = path.steps();
    let key = steps.iter().rposition(|step| matches!(step, Step::Key(_))).unwrap_or(0);
    let item = steps[..key].iter().position(|step| matches!(step, Step::Index(_))).map_or(key, |depth| depth + 1);
    let name = |depth: usize| of(document, &Path::from_steps(&steps[..depth]));
    let own = (key + 1..=steps.len()).map(name).collect::<Vec<_>>().join(" ");
    if item == 0 { own } else { format!("{own} · {}", name(item)) }
}

/// Each wheel's axle and side: "FL" to "RR" with two axles, and otherwise "1L", "1R", "2L" and so on. One on the centre
/// line has no side, and twins are "2La" and "2Lb".
pub fn of_wheels(wheels: &[WheelPlan]) -> Vec<String> {
    const CENTRAL: f32 = 0.02;
    let axles = axles_of(wheels);
    let has_two = axles.iter().max() == Some(&1);
    let place = |(wheel, axle): (&WheelPlan, &usize)| {
        let side = match wheel.hub.x {
            x if x > CENTRAL => "L",
            x if x < -CENTRAL => "R",
            _ => "",
        };
        match (has_two, axle) {
            (true, 0) => format!("F{side}"),
            (true, _) => format!("R{side}"),
            (false, _) => format!("{}{side}", axle + 1),
        }
    };
    let places: Vec<String> = wheels.iter().zip(&axles).map(place).collect();
    let label = |(index, place): (usize, &String)| {
        let alike = |among: &[String]| among.iter().filter(|other| *other == place).count();
        match ('a'..='z').nth(alike(&places[..index])) {
            Some(letter) if alike(&places) > 1 => format!("{place}{letter}"),
            _ => place.clone(),
        }
    };
    places.iter().enumerate().map(label).collect()
}

/// Whether every word of a search, which is in lower case, is somewhere in `text`.
pub fn has_words(text: &str, search: &str) -> bool {
    let text = text.to_lowercase();
    search.split_whitespace().all(|word| text.contains(word))
}

pub fn of_ailment(ailment: Ailment) -> &'static str {
    match ailment {
        Ailment::BumpStops => "Springs too soft",
        Ailment::Bouncy => "Too little damping",
        Ailment::Rollover => "Rolls over",
        Ailment::RearLock => "Rear brakes lock first",
        Ailment::TopGear => "Top gear out of reach",
        Ailment::Hunting => "Gearbox hunts",
        Ailment::Wheelspin => "Wheelspin",
        Ailment::Sinks => "Sinks",
        Ailment::Grounded => "Cannot take off",
    }
}

pub fn of_pilot(pilot: &Pilot) -> &'static str {
    match pilot {
        Pilot::You => "You drive",
        Pilot::Circle => "Autopilot: circle",
        Pilot::Circuit => "Autopilot: circuit",
        Pilot::Inputs(_) => "Replay: inputs",
        Pilot::Line(_) => "Replay: line and speed",
    }
}
