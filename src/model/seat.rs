//! Seats: who sits where, how they get in and out, what they see, and what they can work.

use glam::{Vec3, vec3};

use super::{
    body::FOLDED,
    damage::{BLAST_RADIUS, IMPULSE, POINTS, types},
    declare::{kinds, record},
    schema::{ANGLE, DURATION, FRACTION, Meta, PLAIN, POSITION, Role, SIZE, TWIST, num},
};

const LIMIT: Meta = num("°", (-180.0, 180.0), (-360.0, 360.0));
const TRAVERSE: Meta = num("°/s", (5.0, 180.0), (0.0, 3600.0));
const DISTANCE: Meta = num("m", (2.0, 20.0), (0.0, 500.0));
const PARTS: Meta = PLAIN.role(Role::NameIn(&["body.parts"]));

record! {
    /// A place for one person.
    pub struct Seat {
        /// What the sandbox calls it.
        name: String = "seat".to_owned(),
        /// Whether the vehicle is driven from here. With no such seat, the first is the driver's.
        driver: bool = false,
        /// The hips: left, up and forward of the body's origin.
        position: Vec3 = vec3(0.35, 0.5, 0.0) => POSITION,
        /// How far the seat is turned to the left.
        heading_deg: f32 = 0.0 => LIMIT,
        /// How far the figure leans back. Negative crouches forward, with the legs astride.
        recline_deg: f32 = 15.0 => num("°", (-45.0, 60.0), (-90.0, 90.0)),
        /// Whether somebody sits here even while you do not.
        occupied: bool = false,
        /// Whether its figure is drawn.
        visible: bool = true,
        /// Spares its occupant blasts and fire, for as long as the vehicle is not destroyed.
        shielded: bool = false,
        /// Where to stand to get in: left, up and forward of the body's origin.
        entry: Vec3 = vec3(1.2, 0.5, 0.0) => POSITION,
        /// How near to that is near enough.
        entry_radius: f32 = 1.6 => num("m", (0.5, 6.0), (0.0, 100.0)),
        /// Where to get out, tried in order. If every one is blocked, the occupant stays in.
        exits: Vec<Vec3> = vec![vec3(1.7, 0.5, 0.0), vec3(-1.7, 0.5, 0.0)] => num("m", (-5.0, 5.0), POSITION.scale.valid),
        /// The cockpit camera.
        first_person: FirstPerson = FirstPerson::default() => FOLDED,
        /// The chase and orbit cameras.
        third_person: ThirdPerson = ThirdPerson::default() => FOLDED,
        /// What its occupant can work.
        actions: Vec<SeatAction> = Vec::new(),
    }
}

record! {
    /// The view from a seat.
    pub struct FirstPerson {
        /// The eyes, from the hips: left, up and forward in the seat's own axes.
        eye: Vec3 = vec3(0.0, 0.68, -0.05) => POSITION,
        /// How far the view turns to each side.
        max_yaw_deg: f32 = 120.0 => num("°", (0.0, 180.0), ANGLE.scale.valid),
        /// How far it turns up and down.
        max_pitch_deg: f32 = 50.0 => num("°", (0.0, 89.0), (0.0, 89.0)),
    }
}

record! {
    /// The view of the vehicle from outside, for one seat.
    pub struct ThirdPerson {
        /// What it looks at, from the centre of mass: left, up and forward.
        look_at: Vec3 = Vec3::ZERO => POSITION,
        /// The nearest that zooming brings it.
        min_distance: f32 = 2.0 => DISTANCE,
        /// The furthest that zooming takes it.
        max_distance: f32 = 100.0 => num("m", (5.0, 100.0), DISTANCE.scale.valid),
        /// Added to the camera's place at the end, in the world's axes. Usually only up.
        offset: Vec3 = Vec3::ZERO => POSITION,
    }
}

kinds! {
    /// Something that a seat's occupant works.
    pub enum SeatAction of SeatAction {
        Lights, SteeringWheel, PassengerIK, Turret, Weapon, Sound,
    }
}

record! {
    /// Lamps that the lights key switches.
    pub struct Lights {
        /// Left, up and forward of the body's origin.
        position: Vec3 = vec3(0.55, 0.65, 2.1) => POSITION,
        /// Adds a twin on the other side.
        mirror: bool = true,
        /// How far the beam reaches.
        reach: f32 = 14.0 => num("m", (2.0, 40.0), (0.1, 200.0)),
    }
}

record! {
    /// A wheel or a handlebar that turns with the steering.
    pub struct SteeringWheel {
        /// Its centre, from the seat's hips: left, up and forward.
        offset: Vec3 = vec3(0.0, 0.36, 0.45) => POSITION,
        /// To the rim, or to each grip.
        radius: f32 = 0.17 => num("m", (0.1, 0.5), SIZE.scale.valid),
        /// How far its column rises from level. Near 70 it is a handlebar.
        tilt_deg: f32 = 22.0 => ANGLE,
        /// How far it turns at full lock.
        max_angle_deg: f32 = 110.0 => num("°", (10.0, 540.0), (0.0, 3600.0)),
        /// Whether it is a straight bar, and not a ring.
        handlebar: bool = false,
    }
}

record! {
    /// Puts the figure's hands on the seat's steering wheel, and keeps them there as it turns.
    pub struct PassengerIK {
        /// How far above the sides of the wheel the hands hold it.
        grip_deg: f32 = 15.0 => num("°", (-60.0, 60.0), (-90.0, 90.0)),
        /// In a seat without a wheel, where the left hand holds on, from the hips. It is mirrored to the right.
        hold: Vec3 = vec3(0.2, 0.3, 0.4) => POSITION,
    }
}

record! {
    /// Turns parts of the body with the aiming keys. Their collision shapes and their mass stay where they are.
    pub struct Turret {
        /// What it turns about: left, up and forward of the body's origin.
        position: Vec3 = vec3(0.0, 1.5, 0.0) => POSITION,
        /// What the gun rises about, from there.
        gun_pivot: Vec3 = vec3(0.0, 0.2, 0.6) => POSITION,
        /// How fast it turns.
        yaw_rate_deg_s: f32 = 45.0 => TRAVERSE,
        /// How fast the gun rises.
        pitch_rate_deg_s: f32 = 20.0 => TRAVERSE,
        /// How long it takes to reach those speeds.
        ramp_time: f32 = 0.2 => DURATION,
        /// The furthest that it turns to the left. With both limits at 0 it goes all the way round.
        min_yaw_deg: f32 = 0.0 => LIMIT,
        /// The furthest that it turns to the right.
        max_yaw_deg: f32 = 0.0 => LIMIT,
        /// The lowest that the gun points.
        min_pitch_deg: f32 = -8.0 => num("°", (-45.0, 0.0), (-90.0, 90.0)),
        /// The highest that the gun points.
        max_pitch_deg: f32 = 25.0 => num("°", (0.0, 90.0), (-90.0, 90.0)),
        /// The parts that turn with it.
        parts: Vec<String> = Vec::new() => PARTS,
        /// The parts that also rise with the gun.
        gun_parts: Vec<String> = Vec::new() => PARTS,
    }
}

record! {
    /// A gun that hits at once whatever it points at. It rides on the seat's turret, if there is one.
    pub struct Weapon {
        /// What the event log calls it.
        name: String = "gun".to_owned(),
        /// Its muzzle when it points straight ahead: left, up and forward of the body's origin.
        position: Vec3 = vec3(0.0, 1.7, 2.5) => POSITION,
        /// The type of damage that it does.
        damage_type: String = types::BULLET.to_owned(),
        /// What each shot does.
        damage: f32 = 40.0 => POINTS,
        /// Of the blast where it lands. 0 hurts only what it hits.
        radius: f32 = 0.0 => BLAST_RADIUS,
        /// What each shot pushes its target with.
        impulse: f32 = 50.0 => IMPULSE,
        /// What each shot pushes this vehicle back with.
        recoil: f32 = 50.0 => IMPULSE,
        /// Between shots.
        interval: f32 = 0.15 => num("s", (0.05, 5.0), (0.01, 3600.0)),
        /// How far it reaches.
        range: f32 = 400.0 => num("m", (10.0, 1000.0), (0.0, 1e5)),
    }
}

record! {
    /// A horn, which sounds while its key is held.
    pub struct Sound {
        /// Its lower note. A car is near 420, a lorry near 180.
        pitch: f32 = 420.0 => num("Hz", (100.0, 900.0), (20.0, 5000.0)),
        /// How loud it is.
        volume: f32 = 0.6 => FRACTION,
    }
}

record! {
    /// Rolling an overturned vehicle back onto its wheels.
    pub struct Flipping {
        /// What it is rolled with. About its weight times half its width is needed. 0 cannot be flipped.
        torque: f32 = 0.0 => TWIST,
        /// How long the torque may last, and how long it is until the next try.
        time: f32 = 2.0 => DURATION,
    }
}

record! {
    /// How the engine and the tyres sound.
    pub struct Sounds {
        /// Firing pulses in two turns of the engine. More sound smoother and higher.
        cylinders: u32 = 4 => num("", (1.0, 12.0), (1.0, 32.0)),
        /// How loud the engine, rotors and thrusters are.
        engine_volume: f32 = 0.6 => FRACTION,
        /// How loud the tyres are as they near their limit.
        tyre_volume: f32 = 0.6 => FRACTION,
    }
}
