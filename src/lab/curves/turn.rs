//! A steady turn worked out without a run: how the body rolls, and what each end's tyres then give.

use super::{Plot, Point};
use crate::{
    lab::specs,
    model::{
        Blueprint,
        law::{Axis, Setting},
        units::STANDARD_GRAVITY,
        wheel_plan::WheelPlan,
    },
};

/// That of the bench's skidpad, in m.
pub(super) const RADIUS: f32 = 50.0;

pub(super) struct Turn<'a> {
    blueprint: &'a Blueprint,
    /// The front, then the rear.
    ends: [End; 2],
    /// In radians for each g.
    roll: f32,
}

struct End {
    wheels: Vec<usize>,
    /// In N.
    borne: f32,
    /// The sum of the squares of the wheels' distances from the middle.
    spread: f32,
    /// In N·m/rad: of the springs and bars, and with the tyres in series.
    sprung: f32,
    stiffness: f32,
    roll_centre: f32,
}

/// One wheel in a turn to the right. Angles are in radians, and positive where they help the turn.
struct Stance<'a> {
    plan: &'a WheelPlan,
    load: f32,
    lean: f32,
    /// What toe and camber thrust add to the axle's slip angle.
    steer: f32,
}

impl End {
    fn new(blueprint: &Blueprint, wheels: Vec<usize>) -> Self {
        let sum = |of: fn(&WheelPlan) -> f32| wheels.iter().map(|&wheel| of(&blueprint.wheels[wheel])).sum::<f32>();
        let count = wheels.len() as f32;
        let spread = sum(|plan| plan.hub.x.powi(2)).max(1e-3);
        let sprung = specs::roll_stiffness(blueprint, &wheels).max(1e-3);
        Self {
            borne: sum(|plan| plan.static_load).max(1e-3),
            spread,
            sprung,
            stiffness: 1.0 / (1.0 / sprung + sum(|plan| plan.compliance) / count / spread),
            roll_centre: sum(WheelPlan::roll_centre) / count,
            wheels,
        }
    }
}

impl<'a> Turn<'a> {
    pub fn new(blueprint: &'a Blueprint, ends: [Vec<usize>; 2]) -> Self {
        let ends = ends.map(|wheels| End::new(blueprint, wheels));
        let axis = ends.iter().map(|end| end.roll_centre * end.borne).sum::<f32>() / blueprint.weight().max(1e-3);
        // What the links lift still presses the tyres, so they give under the whole height.
        let height = specs::height_of_mass(blueprint);
        let stiffness = ends[0].stiffness + ends[1].stiffness;
        let arm = height - axis * stiffness / (ends[0].sprung + ends[1].sprung);
        // A body that rolls also hangs its weight outward.
        let leaning = 1.0 / (1.0 - blueprint.weight() * arm / stiffness).max(0.5);
        Self { roll: blueprint.mass().total * STANDARD_GRAVITY * arm * leaning / stiffness, blueprint, ends }
    }

    fn stance(&self, end: &End, wheel: usize, g: f32) -> Stance<'a> {
        let plan = &self.blueprint.wheels[wheel];
        let roll = self.roll * g;
        let through_links =
            end.borne * g * STANDARD_GRAVITY / self.blueprint.vehicle().gravity.max(1e-3) * end.roll_centre;
        let through_springs = end.stiffness * roll - through_links * (1.0 - end.stiffness / end.sprung);
        let most = plan.static_load.abs();
        let moved = ((through_springs + through_links) * plan.hub.x / end.spread).clamp(-most, most);
        let rise = through_springs / end.sprung * plan.hub.x;
        let linkage = plan.linkage.unwrap_or_default();
        let lean = plan.spin_axis.y + linkage.lean * rise - roll;
        let thrust = self.blueprint.tyre(plan).small_slip(plan.static_load).camber_thrust * lean;
        Stance { plan, load: plan.static_load + moved, lean, steer: plan.spin_axis.z + linkage.steer * rise + thrust }
    }

    /// For one end at some g: the g that it would hold, against each slip angle up to its peak in degrees.
    pub fn slips(&self, index: usize, g: f32) -> Vec<Point> {
        let blueprint = self.blueprint;
        let end = &self.ends[index];
        let stances: Vec<Stance> = end.wheels.iter().map(|&wheel| self.stance(end, wheel, g)).collect();
        let drive = |end: &End| end.wheels.iter().map(|&wheel| blueprint.wheels[wheel].drive).sum::<f32>();
        let driven = drive(end) / self.ends.iter().map(drive).sum::<f32>().max(1e-6);
        let resistance = blueprint.resistance((g * STANDARD_GRAVITY * RADIUS).sqrt());
        let traction =
            (Plot::LongitudinalFriction.line(blueprint, end.wheels[0]).peak()[1] as f32 * end.borne).max(1e-3);
        let first = stances[0].plan;
        let longest_trail = blueprint.tyre(first).small_slip(first.static_load).trail;
        let point = |degrees: f64| {
            let slip = degrees.to_radians() as f32;
            // A steered tyre's force points partly back, and on the outer wheel that turns the vehicle out of the bend.
            let steered = if index == 0 { slip + blueprint.wheelbase() / RADIUS } else { 0.0 };
            let turning = |stance: &Stance| 1.0 - steered.tan() * stance.plan.hub.x / blueprint.wheelbase();
            let force: f32 = stances.iter().map(|stance| stance.force(blueprint, slip) * turning(stance)).sum();
            // A tyre at a slip angle also drags, and the driven ones spend grip on that and on the air.
            let pull = driven * (resistance + blueprint.mass().total * STANDARD_GRAVITY * g * slip.sin());
            let force = force * slip.cos() * (1.0 - (pull / traction).powi(2)).max(0.0).sqrt();
            // The trail moves both ends' forces back, which leaves more to the front.
            let trail = longest_trail * (1.0 - (slip.abs() / first.friction.peak_slip[1]).powi(3)).max(0.0);
            let share = end.borne + [1.0, -1.0][index] * blueprint.weight() * trail / blueprint.wheelbase();
            let compliance = first.linkage.map_or(0.0, |linkage| linkage.compliance);
            let given = compliance * (trail + first.caster_trail) * force / stances.len() as f32;
            let held = force / share.max(1e-3) * blueprint.vehicle().gravity / STANDARD_GRAVITY;
            [held.into(), degrees + f64::from(given.to_degrees())]
        };
        let ahead = Plot::LateralFriction.line(blueprint, end.wheels[0]).places(100).filter(|slip| *slip >= 0.0);
        let mut points: Vec<Point> = [-2.0, -1.0].into_iter().chain(ahead).map(point).collect();
        points.dedup_by(|next, kept| next[0] <= kept[0]);
        points
    }
}

impl Stance<'_> {
    fn force(&self, blueprint: &Blueprint, slip: f32) -> f32 {
        let tyre = blueprint.tyre(self.plan);
        let slip = slip + self.steer;
        let camber =
            if tyre.grip.reads(Setting::Carcass) { tyre.camber_factors(self.lean * slip.signum()).y } else { 1.0 };
        let friction = tyre.friction(Axis::Lateral, slip.abs() / camber, self.load, tyre.surfaces.asphalt);
        (friction * camber * self.load).copysign(slip)
    }
}
