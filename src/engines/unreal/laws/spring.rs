//! An SVehicle's suspension: a contact that opens at `rate · depth − softness · load`.
//!
//! That is an explicit spring of `rate / softness` beside an implicit damper of `1 / softness`.

use crate::{
    engines::unreal::settings::Spring,
    model::wheel_plan::WheelPlan,
    sim::{
        Chassis, Wheel,
        component::Step,
        row::{PUSH_ONLY, Row},
    },
};

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Contact {
    target: f32,
    softness: f32,
}

impl Contact {
    pub fn prepare(&mut self, law: &Spring, wheel: &mut Wheel, plan: &WheelPlan, step: &Step) {
        let contact = wheel.contact.filter(|contact| contact.overlap > 0.0);
        let compression = contact.map_or(0.0, |contact| contact.overlap);
        let shown = if law.shown_travel > 0.0 { compression.min(law.shown_travel) } else { compression };
        wheel.compression_speed = (shown - std::mem::replace(&mut wheel.compression, shown)) / step.dt;
        let strut = &mut wheel.strut;
        strut.to_normal = 1.0;
        strut.deflection = 0.0;
        strut.stop = Row::default();
        let Some(contact) = contact else { return strut.spring = Row::default() };
        let chassis = &*step.chassis;
        let bottom = chassis.arm(plan.hub + plan.direction * plan.radius);
        strut.spring.aim(chassis, chassis.rotation * -plan.direction, bottom, contact.ground);
        let softness = if compression > plan.rates.travel { law.stop_softness } else { law.softness };
        *self = Self { target: law.correction_rate * (compression - law.free_play), softness: softness / step.dt };
    }

    pub fn solve(&self, wheel: &mut Wheel, chassis: &mut Chassis, pass: usize) {
        let row = &mut wheel.strut.spring;
        if row.response > 0.0 {
            if pass == 0 {
                row.warm_start(chassis);
            }
            row.solve(chassis, self.target, self.softness, PUSH_ONLY);
        }
    }
}
