//! Which gear is in, and how far the clutch has closed since the last change.

use super::{Controls, Lever};
use crate::model::{Engine, Gearbox, units::RPM};

/// How long the native clutch takes to close after a change, in s.
const CLOSING_TIME: f32 = 0.12;
/// How long the native automatic then holds the gear, in s.
const HOLD_TIME: f32 = 0.4;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Gears {
    /// 1 is first, 0 neutral and −1 reverse.
    pub gear: i32,
    /// From 0 for open to 1 for closed.
    pub clutch: f32,
    /// What is left of the three waits that follow a change, one after the other.
    open: f32,
    closing: f32,
    pub hold: f32,
}

/// How long a change keeps the clutch open, takes to close it, and then holds the gear.
pub(crate) type Timing = [f32; 3];

impl Gears {
    pub fn engaged(gear: i32) -> Self {
        Self { gear, clutch: 1.0, ..Self::default() }
    }

    pub fn is_changing(&self) -> bool {
        self.open > 0.0
    }

    /// Starts a change if `gear` is another, and otherwise lets the waits run.
    pub fn advance(&mut self, gear: i32, [open, closing, hold]: Timing, dt: f32) {
        if gear != self.gear {
            *self = Self { gear, clutch: 0.0, open: if self.gear == 0 { 0.0 } else { open }, closing, hold };
        } else if self.open > 0.0 {
            self.open = (self.open - dt).max(0.0);
        } else if self.closing > 0.0 {
            self.closing = (self.closing - dt).max(0.0);
            self.clutch = (1.0 - self.closing / closing.max(1e-6)).max(0.0);
        } else {
            self.clutch = 1.0;
            self.hold = (self.hold - dt).max(0.0);
        }
    }

    /// The native gearbox. `output` is the speed that the road gives a gear of ratio 1, in rad/s.
    pub fn update(&mut self, gearbox: &Gearbox, engine: &Engine, controls: Controls, output: f32, dt: f32) {
        let top = gearbox.ratios.len() as i32;
        let gear = match controls.lever {
            Lever::Neutral => 0,
            Lever::Reverse => -1,
            Lever::Gear(gear) => gear.clamp(-1, top),
            Lever::Drive => self.automatic(gearbox, engine, controls.throttle, output).min(top),
        };
        if let Engine::Electric { .. } = engine
            && gear * self.gear <= 0
        {
            // A motor has no clutch to close when it sets off.
            *self = Self::engaged(gear);
        } else {
            self.advance(gear, [gearbox.shift_time, CLOSING_TIME, HOLD_TIME], dt);
        }
    }

    /// Goes by road speed, so that wheelspin cannot start a cycle of changes, and changes down only into a gear that
    /// it would not at once leave.
    fn automatic(&self, gearbox: &Gearbox, engine: &Engine, throttle: f32, output: f32) -> i32 {
        let up = (gearbox.shift_up_rpm / RPM).min(0.99 * engine.redline());
        let speed_in = |gear: i32| gearbox.ratios.get(gear as usize - 1).map(|ratio| ratio * output);
        let has_room = |gear: i32| speed_in(gear).is_some_and(|speed| speed < 0.8 * up);
        let top = gearbox.ratios.len() as i32;
        let Some(speed) = Some(self.gear).filter(|&gear| gear > 0).and_then(speed_in) else {
            return (1..top).find(|&gear| has_room(gear)).unwrap_or(top);
        };
        if self.hold > 0.0 {
            self.gear
        } else if speed > up {
            self.gear + 1
        } else if speed * RPM < gearbox.shift_down_rpm || throttle > 0.9 {
            // At full throttle it drops as many gears as it can in one change.
            let lowest = if throttle > 0.9 || speed < engine.idle() { 1 } else { (self.gear - 1).max(1) };
            (lowest..self.gear).find(|&gear| has_room(gear)).unwrap_or(self.gear)
        } else {
            self.gear
        }
    }

    /// Signed, and 0 in neutral.
    pub fn ratio(&self, gearbox: &Gearbox) -> f32 {
        match self.gear {
            0 => 0.0,
            ..0 => -gearbox.reverse_ratio,
            gear => gearbox.ratios.get(gear as usize - 1).copied().unwrap_or(0.0),
        }
    }
}
