//! The limit on how much of a body can be its wheels.

use glam::Vec3;

use super::{Mass, Path, Problem, wheel_plan::WheelPlan};

/// Beyond this share of the inertia in any one motion, the solver's passes no longer settle.
const MOST: f32 = 0.75;

/// The body's mass and inertia count the wheels, so some must be left once those are taken out.
pub(super) fn errors(mass: &Mass, wheels: &[WheelPlan]) -> Vec<Problem> {
    let heaviest = wheels.iter().max_by(|a, b| a.unsprung_mass.total_cmp(&b.unsprung_mass));
    let Some(heaviest) = heaviest.filter(|wheel| wheel.unsprung_mass > 0.0) else { return Vec::new() };
    let share = largest_share(mass, wheels);
    if share <= MOST {
        return Vec::new();
    }
    let message = format!(
        "the wheels would be {:.0}% of the body's mass or inertia, which count them, and at most {:.0}% can be: \
         lower this, or give the body more",
        100.0 * share,
        100.0 * MOST
    );
    vec![Problem::error(message).at(Path::of("axles").index(heaviest.axle).key("unsprung_mass"))]
}

/// Over every mixture of heave, roll and pitch, by power iteration.
fn largest_share(mass: &Mass, wheels: &[WheelPlan]) -> f32 {
    let inverse_inertia = mass.inverse_inertia();
    let mut motion = (Vec3::ONE, Vec3::ONE);
    let mut growth = 0.0;
    for _ in 0..40 {
        let mut momentum = (Vec3::ZERO, Vec3::ZERO);
        for wheel in wheels {
            let lever = (wheel.hub - mass.centre).cross(wheel.direction);
            let own = wheel.unsprung_mass * (wheel.direction.dot(motion.0) + lever.dot(motion.1));
            momentum.0 += wheel.direction * own;
            momentum.1 += lever * own;
        }
        let next = (momentum.0 / mass.total, inverse_inertia * momentum.1);
        growth = next.0.length().hypot(next.1.length()).max(1e-12);
        motion = (next.0 / growth, next.1 / growth);
    }
    growth
}
