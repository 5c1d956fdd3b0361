//! First guesses at what only the mesh knows: where the wheels and the seats are, and the size of the hull.

use glam::{Mat3, Vec3, vec3};

use super::{
    crew,
    family::Family,
    kcar,
    looks::{self, HULL},
    props::{Defaults, WheelObject},
    search::Search,
    spelling,
    syntax::{self, Form},
};
use crate::{
    document::game::{Estimates, Hull, MAX_WHEELS, Point},
    geometry::{
        loading,
        psk::METRES_PER_UNIT,
        scene::{self, Scene},
    },
    model::Ailment,
};

/// What UE Viewer multiplies Unreal units by in a glTF.
const EXPORTED_UNIT: f32 = 0.01;
/// That of the stock KCar's tyres, in UU.
const KCAR_TYRE_RADIUS: f32 = 34.0;

/// What a name says besides "wheel": `steer_wheel_RL` is steer and rl, and `RRWHEEL` is rr.
fn words(name: &str) -> Vec<String> {
    let letters: Vec<char> = name.chars().collect();
    let spaced = letters.iter().enumerate().flat_map(|(at, &letter)| {
        let after_lower = at > 0 && letters[at - 1].is_lowercase();
        let starts =
            letter.is_uppercase() && (after_lower || letters.get(at + 1).is_some_and(|next| next.is_lowercase()));
        starts.then_some(' ').into_iter().chain([if letter.is_alphabetic() { letter } else { ' ' }])
    });
    let spaced = spaced.collect::<String>().to_lowercase();
    ["wheel", "tire", "tyre"]
        .iter()
        .fold(spaced, |rest, noun| rest.replace(noun, " "))
        .split_whitespace()
        .map(str::to_owned)
        .collect()
}

/// The first of `meanings` that a wheel's bone, or failing that its object, is named with.
fn named(wheel: &WheelObject, meanings: &[(i8, &[&str])]) -> Option<i8> {
    [wheel.props.text("BoneName"), wheel.name].into_iter().find_map(|name| {
        let words = words(name);
        let whole = name.to_lowercase();
        let says =
            |sign: &&str| if sign.len() > 2 { whole.contains(sign) } else { words.iter().any(|word| word == sign) };
        meanings.iter().find(|meaning| meaning.1.iter().any(says)).map(|meaning| meaning.0)
    })
}

/// For each wheel: 1 on the left, 0 in the middle or −1 on the right, and its axle counted from the front.
fn arrangement(wheels: &[WheelObject]) -> Vec<(i8, usize)> {
    const SIDES: [(i8, &[&str]); 2] = [
        (1, &["left", "l", "lf", "fl", "lr", "rl", "lb", "bl", "lm", "ml"]),
        (-1, &["right", "r", "rf", "fr", "rr", "rb", "br", "rm", "mr"]),
    ];
    const ENDS: [(i8, &[&str]); 3] = [
        (1, &["front", "f", "lf", "fl", "rf", "fr"]),
        (-1, &["rear", "back", "lr", "rl", "rr", "lb", "bl", "rb", "br"]),
        (0, &["mid", "lm", "ml", "rm", "mr"]),
    ];
    let flagged = wheels.iter().any(|wheel| wheel.props.flag("bLeftTrack"));
    let by_flag = |wheel: &WheelObject| flagged.then(|| if wheel.props.flag("bLeftTrack") { 1 } else { -1 });
    let sides: Vec<_> = wheels.iter().map(|wheel| named(wheel, &SIDES).or(by_flag(wheel))).collect();
    let ends: Vec<_> = wheels.iter().map(|wheel| named(wheel, &ENDS).unwrap_or(wheel.steer() as i8)).collect();
    let mut places = vec![(0, 0); wheels.len()];
    let mut first_axle = 0;
    for end in [1, 0, -1] {
        let group: Vec<usize> = (0..wheels.len()).filter(|&wheel| ends[wheel] == end).collect();
        let balance = group.iter().map(|&wheel| sides[wheel].map(i32::from)).sum::<Option<i32>>();
        let mut counts = [0; 3];
        for (order, &wheel) in group.iter().enumerate() {
            let side = match sides[wheel] {
                Some(side) if balance == Some(0) => side,
                _ if order + 1 == group.len() && order % 2 == 0 => 0,
                _ => [1, -1][order % 2],
            };
            let count = &mut counts[(side + 1) as usize];
            places[wheel] = (side, first_axle + if side == 0 { order / 2 } else { *count });
            *count += 1;
        }
        first_axle += counts[0].max(counts[2]) + counts[1];
    }
    places
}

/// Lamps, exhausts and the like, which lie on the body.
fn landmarks(class: &Defaults) -> impl Iterator<Item = Vec3> {
    let lamps = ["HeadlightCoronaOffset", "BrakeLightOffset"].into_iter().flat_map(|key| class.places(key));
    lamps.chain(class.items("ExhaustPipes").map(|pipe| class.place(pipe.get("ExhaustPosition"))))
}

fn radius(class: &Defaults, wheels: &[WheelObject]) -> f32 {
    let mean = wheels.iter().map(|wheel| wheel.props.num("WheelRadius")).sum::<f32>() / wheels.len() as f32;
    mean.max(1.0) * class.uu
}

/// The wheels' centres, around the centre of mass, since the mesh's origin may be anywhere.
fn hubs(class: &Defaults, wheels: &[WheelObject]) -> Vec<Vec3> {
    let places = arrangement(wheels);
    let centre = class.centre_of_mass().with_x(0.0);
    let radius = radius(class, wheels);
    let gaps = places.iter().map(|place| place.1).max().unwrap_or(0) as f32;
    let single_track = places.iter().all(|place| place.0 == 0);
    let reach = landmarks(class).fold(Vec3::ZERO, |reach, mark| reach.max((mark - centre).abs()));
    let wheelbase = if single_track { 4.0 * radius } else { (1.4 * reach.z).clamp(5.5 * radius, 12.0 * radius) };
    let wheelbase = wheelbase.max(2.2 * radius * gaps);
    let half_track = if single_track { 0.0 } else { reach.x.clamp(2.0 * radius, 3.5 * radius) };
    // A vehicle that shipped was tuned to slide before it tips, which bounds the height of its centre of mass. That
    // still lies above the floor, which is level with the hubs.
    let stable = 0.8 * half_track / class.num("WheelLatFrictionScale").max(0.1);
    let height = radius - stable.clamp(1.05 * radius, 1.2 * radius);
    let hub = |(&(side, axle), wheel): (&(i8, usize), &WheelObject)| {
        let along = if gaps > 0.0 { 0.5 - axle as f32 / gaps } else { 0.0 };
        let larger = wheel.props.num("WheelRadius") * class.uu - radius;
        centre + vec3(f32::from(side) * half_track, height + larger, along * wheelbase)
    };
    places.iter().zip(wheels).map(hub).collect()
}

fn boxed(name: &str, low: Vec3, high: Vec3) -> Hull {
    Hull { name: name.to_owned(), position: low.midpoint(high), size: high - low }
}

fn hull_over(hubs: &[Vec3], radius: f32, is_tank: bool) -> Hull {
    let (low, high) = scene::bounds(hubs.iter().copied()).unwrap_or_default();
    let (overhang, height) = match () {
        _ if high.x - low.x < radius => (vec3(0.45, 0.0, 0.2), 1.5),
        _ if is_tank => (vec3(0.3, 0.0, 1.5), 2.1),
        _ => (vec3(0.25, 0.1, 1.6), 1.6),
    };
    boxed(HULL, low - overhang * radius, high + overhang.with_y(height) * radius)
}

/// For a craft without wheels, or a class that has lost them.
fn bare_hull(class: &Defaults) -> Hull {
    let reach = Some(class.num("CollisionRadius")).filter(|reach| *reach > 40.0).unwrap_or(110.0) * class.uu;
    match scene::bounds(class.places("ThrusterOffsets")).filter(|_| class.family.has("lift")) {
        Some((low, high)) => {
            let length = (high.z - low.z).max(1.0);
            let belly = (0.45 * class.num("HoverCheckDist") * class.uu).min(0.2 * length);
            let (ends, deck) = if class.family.has("tread") { (0.08, 0.12) } else { (0.45, 0.17) };
            boxed(HULL, low - vec3(0.3, belly, ends * length), high + vec3(0.3, deck * length, ends * length))
        }
        None => {
            let half = vec3(0.45, 0.27, 1.0) * reach;
            boxed(HULL, class.centre_of_mass() - half, class.centre_of_mass() + half)
        }
    }
}

fn tyre_radius(class: &Defaults, key: &str, search: &Search) -> f32 {
    let given = search.class(syntax::last_part(class.text(key))).and_then(|text| {
        let tyre = syntax::parse(&text.text).ok()?;
        let entry = tyre.entries.iter().rfind(|entry| entry.key.eq_ignore_ascii_case("CollisionRadius"))?;
        if let Form::Atom(atom) = entry.node.form { spelling::number(atom) } else { None }
    });
    given.map_or(KCAR_TYRE_RADIUS, |radius| radius as f32) * class.uu
}

/// A skeleton is in metres and faces +Z, unless its steered wheels show that it still faces the engine's +X.
pub(super) fn body_from_skeleton(class: &Defaults, skeleton: &Scene) -> Mat3 {
    let wheels = class.wheels();
    let middle = |steered: bool| {
        let bones = wheels
            .iter()
            .filter(|wheel| (wheel.steer() > 0.0) == steered)
            .filter_map(|wheel| skeleton.find(&wheel.point));
        scene::bounds(bones.map(|bone| skeleton.nodes[bone].position)).map(|(low, high)| low.midpoint(high))
    };
    let ahead = middle(true).zip(middle(false)).map_or(Vec3::Z, |(front, rest)| front - rest);
    let (axes, unit) = match ahead.x > ahead.z.abs() {
        true => (Mat3::from_cols(Vec3::Z, Vec3::Y, Vec3::NEG_X), EXPORTED_UNIT),
        false => (Mat3::IDENTITY, METRES_PER_UNIT),
    };
    // No vehicle is this many metres long, so these are the engine's own units.
    let unit = if ahead.length() > 25.0 { 1.0 } else { unit };
    axes * (class.num("DrawScale") * class.uu / unit)
}

/// The bones of the wheels that have one to themselves. They are the skeleton's, where it has them.
fn wheel_points(class: &Defaults, skeleton: Option<&Scene>) -> Vec<Point> {
    let mut wheels = class.wheels();
    wheels.truncate(MAX_WHEELS);
    let offsets: Vec<_> = wheels.iter().map(|wheel| class.hub_offset(wheel)).collect();
    wheels.retain(|wheel| wheel.has_own_point);
    // Where all hang from one bone, it is their middle that belongs under the centre of mass.
    let middle = scene::bounds(offsets.into_iter()).map(|(low, high)| low.midpoint(high)).filter(|_| wheels.len() == 1);
    let frame = skeleton.map_or(Mat3::IDENTITY, |bones| body_from_skeleton(class, bones));
    let point = |(hub, wheel): (Vec3, &WheelObject)| {
        let bone = skeleton.and_then(|bones| Some(frame * bones.nodes[bones.find(&wheel.point)?].position));
        let position = bone.unwrap_or(hub - middle.unwrap_or(class.hub_offset(wheel)));
        Point { name: wheel.point.clone(), wheel: true, position }
    };
    hubs(class, &wheels).into_iter().zip(&wheels).map(point).collect()
}

pub(super) fn estimate(class: &Defaults, search: &Search) -> Estimates {
    let skeleton = search.skeleton(&[syntax::last_part(class.text("Mesh")), class.get("class").text("name")]);
    let mut all = Estimates::default();
    all.skeleton.extend(skeleton.iter().map(|file| file.display().to_string()));
    let mut wheels = class.wheels();
    wheels.truncate(MAX_WHEELS);
    if class.family == Family::KCar {
        let hubs = kcar::hubs(class);
        let radii = ["FrontTireClass", "RearTireClass"].map(|key| tyre_radius(class, key, search));
        let both = hubs.map(|hub| [hub, hub.with_x(-hub.x)]).concat();
        all.hulls.push(hull_over(&both, radii[0].max(radii[1]), false));
        let tyre = |end: usize| Hull {
            name: kcar::TYRES[end].to_owned(),
            position: hubs[end],
            size: vec3(0.9, 2.0, 2.0) * radii[end],
        };
        all.hulls.extend([0, 1].map(tyre));
    } else if wheels.is_empty() {
        all.hulls.push(bare_hull(class));
    } else {
        all.points = wheel_points(class, skeleton.and_then(|file| loading::load(&file).ok()).as_deref());
        let hub = |wheel: &WheelObject| all.point(&wheel.point).unwrap_or_default() + class.hub_offset(wheel);
        let hubs: Vec<_> = wheels.iter().map(hub).collect();
        all.hulls.push(hull_over(&hubs, radius(class, &wheels), looks::is_tank(class)));
        // Tanks are given more grip than any hull could stand, and KMaxAngularSpeed keeps them from using it.
        all.dismissed.extend(looks::is_tank(class).then_some(Ailment::Rollover));
    }
    for point in crew::bones(class, &all.hulls[0]) {
        if all.point(&point.name).is_none() {
            all.points.push(point);
        }
    }
    all
}
