//! ETQW's laws, in SI.
#![allow(unused)]

use super::{
    Suspension,
    abilities::Abilities,
    declare::record,
    friction::Axis,
    law::{ComponentLaw, DriveLaw, GripLaw, Linear, SpringLaw},
};

record! {
    /// Scaffold.
    pub struct Spring {
        /// Scaffold.
        name: String = String::new(),
    }
}
record! {
    /// Scaffold.
    pub struct Grip {
        /// Scaffold.
        name: String = String::new(),
    }
}
record! {
    /// Scaffold.
    pub struct Drive {
        /// Scaffold.
        name: String = String::new(),
    }
}
record! {
    /// Scaffold.
    pub struct EtqwLaw {
        /// Scaffold.
        name: String = String::new(),
    }
}

impl SpringLaw for Spring {
    fn linear(&self, _: &Suspension, _: f32) -> Linear {
        todo!()
    }
}
impl GripLaw for Grip {
    fn at(&self, _: Axis, _: f32) -> f32 {
        todo!()
    }
}
impl DriveLaw for Drive {
    fn speed_range(&self) -> (f32, f32) {
        todo!()
    }
    fn torque(&self, _: f32) -> f32 {
        todo!()
    }
    fn braking(&self, _: f32) -> f32 {
        todo!()
    }
    fn forward_ratios(&self) -> Vec<f32> {
        todo!()
    }
}
impl ComponentLaw for EtqwLaw {
    fn enable(&self, _: &mut Abilities) {
        todo!()
    }
}
