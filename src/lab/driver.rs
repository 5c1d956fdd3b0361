//! From keys and sticks to pedals and steering, as the vehicle's own input settings have it.

use crate::{
    model::{
        Blueprint, InputFeel,
        units::{KMH, STANDARD_GRAVITY},
    },
    sim::{Controls, Lever, RunningVehicle, toward},
};

/// Slower than this, in m/s, the vehicle has stopped, and holding the other pedal changes direction.
const STOPPED: f32 = 0.6;
/// How long that pedal must be held first, in s, so that braking to a halt does not at once reverse.
const REVERSE_DELAY: f32 = 0.3;

/// What a person is pressing. Compared vehicles all get the same, and each shapes it in its own way.
#[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub(crate) struct Input {
    pub keys: Axes,
    pub pad: Axes,
    /// A steering wheel, from −1 for left. Unlike a stick it has no dead zone and no curve.
    #[serde(skip_serializing_if = "is_zero")]
    pub wheel: f32,
    /// Changes up less changes down, ever. As a count, a press is seen once however many steps a frame holds.
    #[serde(skip_serializing_if = "is_zero")]
    pub shifts: i32,
    /// How often the park and the lights switches have been pressed, ever.
    #[serde(skip_serializing_if = "is_zero")]
    pub switches: [u32; 2],
}

impl Input {
    /// Counts a press, if it is of the button that changes up or down, or of one of the switches.
    pub fn count<T: PartialEq>(&mut self, pressed: T, [up, down]: [T; 2], switches: [T; 2]) {
        self.shifts += i32::from(pressed == up) - i32::from(pressed == down);
        self.switches.iter_mut().zip(switches).for_each(|(count, switch)| *count += u32::from(pressed == switch));
    }
}

macro_rules! axes {
    ($($(#[doc = $doc:literal])* $axis:ident,)*) => {
        /// Each from 0 to 1, or from −1 to 1 where it says so.
        #[derive(Debug, Clone, Copy, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        #[serde(default)]
        pub(crate) struct Axes {
            $($(#[doc = $doc])* #[serde(skip_serializing_if = "is_zero")] pub $axis: f32,)*
        }

        impl Axes {
            pub fn all(self) -> impl Iterator<Item = f32> {
                [$(self.$axis),*].into_iter()
            }
        }
    };
}

axes! {
    forward,
    back,
    /// From −1 for left.
    steer,
    handbrake,
    /// From −1 to sink.
    rise,
    /// From −1 for left.
    roll,
    /// These two aim a turret, or fly an aircraft as a stick does. From −1 for left, and from −1 for back.
    stick_right,
    stick_ahead,
    boost,
    fire,
    horn,
    flip,
}

fn is_zero<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Driver {
    /// The keys, ramped.
    smoothed: Axes,
    reversing: bool,
    /// Whether a pedal has been touched yet.
    pub has_set_off: bool,
    waited: f32,
    /// The gear chosen by hand, and the count of shifts that it reflects.
    manual: Option<(i32, i32)>,
    /// The counts of the switches when it took over, at which they are off.
    switches: Option<[u32; 2]>,
}

impl Driver {
    pub fn controls(&mut self, input: Input, vehicle: &RunningVehicle, dt: f32) -> Controls {
        let (blueprint, speed) = (vehicle.blueprint(), vehicle.chassis().speed());
        let feel = &blueprint.vehicle().input;
        self.ramp(input.keys, feel, speed, dt);
        let shaped = |stick: f32| {
            ((stick.abs() - feel.dead_zone).max(0.0) / (1.0 - feel.dead_zone)).powf(feel.response).copysign(stick)
        };
        let steer =
            self.smoothed.steer * key_limit(vehicle, self.smoothed.steer) + shaped(input.pad.steer) + input.wheel;
        let (forward, back) = (self.smoothed.forward.max(input.pad.forward), self.smoothed.back.max(input.pad.back));
        self.has_set_off |= forward.max(back).max(input.keys.rise).max(input.pad.rise) > 0.05;
        let (lever, throttle, brake) = match manual_gears(blueprint) {
            Some(gears) => {
                let (gear, seen) = self.manual.unwrap_or((vehicle.gear().max(1), input.shifts));
                let gear = gear.saturating_add(input.shifts.saturating_sub(seen)).clamp(*gears.start(), *gears.end());
                self.manual = Some((gear, input.shifts));
                (Lever::Gear(gear), forward, back)
            }
            None => {
                self.manual = None;
                self.choose_direction(forward, back, speed, dt);
                if self.reversing { (Lever::Reverse, back, forward) } else { (Lever::Drive, forward, back) }
            }
        };
        let (keys, pad, off) = (self.smoothed, input.pad, *self.switches.get_or_insert(input.switches));
        let held = |button: fn(Axes) -> f32| button(input.keys).max(button(pad)) > 0.5;
        let stick = glam::vec2(keys.stick_right + shaped(pad.stick_right), keys.stick_ahead + shaped(pad.stick_ahead));
        let flying = blueprint.can.pitches && vehicle.seat() == Some(blueprint.driver_seat());
        let (cyclic, aim) = if flying { (stick, glam::Vec2::ZERO) } else { (glam::Vec2::ZERO, stick) };
        Controls {
            rise: keys.rise + shaped(pad.rise),
            pitch: -cyclic.y,
            roll: keys.roll + pad.roll + cyclic.x,
            aim,
            boost: held(|axes| axes.boost),
            fire: held(|axes| axes.fire),
            horn: held(|axes| axes.horn),
            flip: held(|axes| axes.flip),
            park: (input.switches[0] ^ off[0]) % 2 == 1,
            lights: (input.switches[1] ^ off[1]) % 2 == 1,
            test_pilot: false,
            throttle,
            brake,
            handbrake: input.keys.handbrake.max(input.pad.handbrake),
            steer,
            steer_angle: None,
            lever,
        }
    }

    fn ramp(&mut self, keys: Axes, feel: &InputFeel, speed: f32, dt: f32) {
        let now = &mut self.smoothed;
        let pedal =
            |value: f32, key: f32, time: f32| toward(value, key, if key > value { time } else { time / 2.0 }, dt);
        now.forward = pedal(now.forward, keys.forward, feel.throttle_time);
        now.back = pedal(now.back, keys.back, feel.brake_time);
        for (axis, key) in [
            (&mut now.rise, keys.rise),
            (&mut now.roll, keys.roll),
            (&mut now.stick_right, keys.stick_right),
            (&mut now.stick_ahead, keys.stick_ahead),
        ] {
            *axis = toward(*axis, key, if key == 0.0 { feel.return_time } else { feel.steer_time }, dt);
        }
        let turning_in =
            feel.steer_time + (feel.steer_time_at_speed - feel.steer_time) * (speed * KMH / 100.0).min(1.0);
        let returning = now.steer * (keys.steer - now.steer) < 0.0;
        now.steer = toward(now.steer, keys.steer, if returning { feel.return_time } else { turning_in }, dt);
    }

    fn choose_direction(&mut self, forward: f32, back: f32, speed: f32, dt: f32) {
        let (go, stop) = if self.reversing { (back, forward) } else { (forward, back) };
        self.waited = if speed < STOPPED && stop > 0.1 && go < 0.1 { self.waited + dt } else { 0.0 };
        if self.waited > if self.reversing { 0.0 } else { REVERSE_DELAY } {
            (self.reversing, self.waited) = (!self.reversing, 0.0);
        }
    }
}

/// The gears to choose among, if the driver has to.
pub(crate) fn manual_gears(blueprint: &Blueprint) -> Option<std::ops::RangeInclusive<i32>> {
    blueprint.vehicle().drivetrain.ask(|law| law.manual_gears())?
}

/// The share of the lock that a key may use in this direction.
fn key_limit(vehicle: &RunningVehicle, direction: f32) -> f32 {
    let (blueprint, chassis) = (vehicle.blueprint(), vehicle.chassis());
    let definition = blueprint.vehicle();
    if definition.input.key_limit_g == 0.0 || !blueprint.steers_wheels() {
        return 1.0;
    }
    let curvature = definition.input.key_limit_g * STANDARD_GRAVITY / chassis.speed().powi(2).max(1e-3);
    let against_slide = (-chassis.slide() * direction.signum()).max(0.0);
    let angle = curvature / blueprint.curvature_per_steer().abs().max(1e-3) + against_slide;
    (angle / definition.steering.lock(chassis.speed()).max(1e-6)).min(1.0)
}
