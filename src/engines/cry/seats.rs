//! Seats, their views and their actions.

use glam::{Vec3, vec3};

use super::{
    Translator,
    cursor::Cursor,
    estimate::seat_in,
    outline::{self, Build, Namer, actions, weapons},
};
use crate::model::seat::{FirstPerson, Lights, PassengerIK, Seat, SeatAction, Sound, SteeringWheel, Turret, Weapon};

impl Translator<'_, '_> {
    pub fn seats(&self) -> Vec<Seat> {
        let mut namer = Namer::default();
        let count = self.outline.seats().count();
        let (centre, size) = self.hull();
        let seat = |(index, at): (usize, Cursor)| {
            let position = self
                .helper(at.text("sitHelper"))
                .unwrap_or_else(|| seat_in(self.outline.build, (centre, size), index, count));
            let beside = |side: f32| vec3(side * (size.x / 2.0 + 0.9), (centre.y - size.y / 2.0).max(0.3), position.z);
            let near = position.x.signum();
            let entry = self.helper(at.text("enterHelper")).unwrap_or(beside(near));
            Seat {
                name: namer.unique(at.text("name"), "seat"),
                driver: at.flag("isDriver"),
                position,
                recline_deg: if self.outline.build == Build::Bike { -20.0 } else { 15.0 },
                visible: !at.flag("isPassengerHidden"),
                shielded: at.flag("isPassengerShielded"),
                entry,
                entry_radius: 2.5,
                exits: vec![self.helper(at.text("exitHelper")).unwrap_or(entry), beside(near), beside(-near)],
                first_person: self.view(at, position),
                actions: self.actions(at),
                ..Seat::default()
            }
        };
        if let Some(first) = self.outline.seats().next().filter(|_| self.outline.seats().all(|at| !at.flag("isDriver")))
        {
            first.warn("no seat has `isDriver`, so nobody can drive it in the game");
        }
        self.outline.seats().enumerate().map(seat).collect()
    }

    fn view(&self, seat: Cursor, hips: Vec3) -> FirstPerson {
        let usual = FirstPerson::default();
        let Some(view) = seat.items("Views").find(|view| view.says("class", "FirstPerson")) else {
            return usual;
        };
        let limits = view.extents("rotationMax").abs();
        let settings = view.of_class().1;
        FirstPerson {
            eye: self.helper(settings.text("helper")).map_or(usual.eye, |eye| eye - hips),
            max_yaw_deg: if limits.y > 0.0 { limits.y.min(180.0) } else { 180.0 },
            max_pitch_deg: if limits.x > 0.0 { limits.x.min(89.0) } else { 89.0 },
        }
    }

    fn actions(&self, seat: Cursor) -> Vec<SeatAction> {
        let has = |class| actions(seat, class).next().is_some();
        let is_own = |turret: &&outline::Turret| {
            actions(seat, "RotateTurret").any(|own| std::ptr::eq(own.value, turret.at.value))
        };
        let mut all: Vec<_> =
            self.outline.turrets.iter().filter(is_own).map(|turret| SeatAction::Turret(self.turret(turret))).collect();
        let (centre, size) = self.hull();
        let nose = centre + Vec3::Z * size.z / 2.0;
        all.extend(weapons(seat).map(|weapon| {
            let position = weapon.values("Helpers").find_map(|name| self.helper(name.as_text())).unwrap_or(nose);
            SeatAction::Weapon(Weapon { name: weapon.text("class").to_owned(), position, ..Weapon::default() })
        }));
        for lights in actions(seat, "Lights").filter(|lights| lights.says("activation", "toggle")) {
            let parts = lights.values("LightParts").filter_map(|name| self.outline.part(name.as_text()));
            let lamps = parts.filter_map(|part| self.helper(self.outline.parts[part].at.text("helper")));
            let foremost = lamps.max_by(|a, b| (a.z + a.x.abs()).total_cmp(&(b.z + b.x.abs())));
            let position = foremost.unwrap_or(nose);
            all.push(SeatAction::Lights(Lights { position, mirror: position.x.abs() > 0.1, ..Lights::default() }));
        }
        let bar = SteeringWheel {
            offset: vec3(0.0, 0.2, 0.6),
            radius: 0.3,
            tilt_deg: 70.0,
            max_angle_deg: 30.0,
            handlebar: true,
        };
        let wheel = if self.outline.build == Build::Bike { bar } else { SteeringWheel::default() };
        all.extend(has("SteeringWheel").then_some(SeatAction::SteeringWheel(wheel)));
        all.extend(
            (has("PassengerIK") || has("SteeringWheel")).then(|| SeatAction::PassengerIK(PassengerIK::default())),
        );
        all.extend(has("Sound").then(|| SeatAction::Sound(Sound::default())));
        all.truncate(64);
        all
    }

    fn turret(&self, turret: &outline::Turret) -> Turret {
        // Crysis keeps an axis's speed and limits on its part, and later versions in the action.
        let axis = |part: Option<usize>, tag: &str| {
            let Some(part) = part.map(|part| &self.outline.parts[part]) else { return (0.0, 0.0, [0.0; 2]) };
            let own = turret.at.get(tag);
            let old = part.at.get("AnimatedJoint").get("Rotation");
            let (at, prefix) = if own.exists() { (own, "") } else { (old, tag) };
            let mut limits = at.values(&format!("{prefix}limits")).map(Cursor::as_number);
            let limits = [(); 2].map(|()| limits.next().unwrap_or(0.0));
            let accel = if own.exists() { 0.0 } else { old.number(&format!("{tag}accel")) };
            (at.number(&format!("{prefix}speed")).abs(), accel, limits)
        };
        let (yaw_rate, accel, yaw) = axis(turret.yaw, "Yaw");
        let (pitch_rate, _, pitch) = axis(turret.pitch, "Pitch");
        let pitch = if pitch == [0.0; 2] { [-90.0, 90.0] } else { pitch.map(|limit| limit.clamp(-90.0, 90.0)) };
        let position = turret.yaw.or(turret.pitch).map_or(Vec3::ZERO, |part| self.place(part));
        let named = |part: Option<usize>| part.map(|part| self.outline.parts[part].name.clone()).into_iter().collect();
        Turret {
            position,
            gun_pivot: turret.pitch.map_or(Vec3::ZERO, |part| self.place(part) - position),
            yaw_rate_deg_s: yaw_rate,
            pitch_rate_deg_s: pitch_rate,
            ramp_time: if accel > 0.0 { yaw_rate / accel } else { 0.0 },
            min_yaw_deg: yaw[0].min(yaw[1]),
            max_yaw_deg: yaw[0].max(yaw[1]),
            min_pitch_deg: pitch[0].min(pitch[1]),
            max_pitch_deg: pitch[0].max(pitch[1]),
            parts: named(turret.yaw),
            gun_parts: named(turret.pitch),
        }
    }
}
