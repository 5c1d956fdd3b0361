//! The live link: JSON datagrams to and from a game on this machine. `docs/live-link.md` has the protocol.

mod mirror;
pub(crate) mod tunes;

use std::{
    io,
    net::{Ipv4Addr, UdpSocket},
};

use glam::{Quat, Vec3};
use serde::Deserialize;
use serde_json::Value;

pub(crate) use self::mirror::Mirror;
use crate::document::link::Door;

/// The tune is sent again this often, so that a game which starts later gets it. In s.
const HEARTBEAT: f64 = 0.5;
/// A game that has said nothing for this long has gone, in s.
const SILENCE: f64 = 2.0;
const MOST_AT_ONCE: usize = 512;

/// A vehicle as a tick begins, and what it is commanded in that tick. In the game's axes and units.
#[derive(Debug, Clone, Deserialize)]
pub(crate) struct Frame {
    pub tick: u64,
    pub dt: f32,
    /// That of the last tune which the game took.
    pub serial: Option<f64>,
    pub origin: Vec3,
    pub rotation: Quat,
    pub velocity: Vec3,
    pub angular_velocity: Vec3,
    pub wheels: Vec<WheelReport>,
    /// Now and then, the values that it has, laid out as a tune is.
    pub values: Option<Value>,
}

#[derive(Debug, Clone, Deserialize)]
pub(crate) struct WheelReport {
    pub engine_force: f32,
    pub brake: f32,
    pub steering: f32,
    pub contact: Option<Contact>,
}

#[derive(Debug, Clone, Copy, Deserialize)]
pub(crate) struct Contact {
    pub point: Vec3,
    pub normal: Vec3,
}

#[derive(Deserialize)]
pub(crate) struct Report {
    token: String,
    pub frame: Option<Frame>,
}

impl Report {
    /// `None` if it makes no sense, or lacks the token.
    pub fn read(datagram: &[u8], token: &str) -> Option<Self> {
        let report = serde_json::from_slice::<Self>(datagram).ok();
        report.filter(|report| report.token == token && report.frame.as_ref().is_none_or(Frame::is_sane))
    }
}

impl Frame {
    fn is_sane(&self) -> bool {
        let contacts =
            self.wheels.iter().filter_map(|wheel| wheel.contact).flat_map(|contact| [contact.point, contact.normal]);
        let commands =
            self.wheels.iter().map(|wheel| Vec3::new(wheel.engine_force * 1e-3, wheel.brake * 1e-3, wheel.steering));
        let mut all = [self.origin, self.velocity * 100.0, self.angular_velocity * 100.0]
            .into_iter()
            .chain(contacts)
            .chain(commands);
        all.all(|vector| vector.length() < 1e5) && (self.rotation.length() - 1.0).abs() < 0.01 && self.dt > 0.0
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Status {
    NoGame,
    /// The game answers, and does not have the vehicle.
    NoVehicle,
    Live,
}

pub(crate) struct Connection {
    socket: UdpSocket,
    token: String,
    /// The last tune, and when it was sent.
    sent: (Value, f64),
    /// How many different tunes have been sent.
    pub serial: u32,
    heard: (Status, f64),
    /// How many datagrams made no sense.
    pub rubbish: u32,
}

impl Connection {
    pub fn open(door: &Door) -> io::Result<Self> {
        let socket = UdpSocket::bind((Ipv4Addr::LOCALHOST, 0))?;
        socket.connect((Ipv4Addr::LOCALHOST, door.port))?;
        socket.set_nonblocking(true)?;
        Ok(Self {
            socket,
            token: door.token.clone(),
            sent: (Value::Null, 0.0),
            serial: 0,
            heard: (Status::NoGame, 0.0),
            rubbish: 0,
        })
    }

    /// `now` is in seconds, on any clock.
    pub fn offer(&mut self, tune: &Value, now: f64) {
        let is_new = *tune != self.sent.0;
        if is_new || now - self.sent.1 >= HEARTBEAT {
            self.serial += u32::from(is_new);
            self.sent = (tune.clone(), now);
            let mut message = tune.clone();
            message["token"] = self.token.as_str().into();
            message["serial"] = self.serial.into();
            // With no game there, this fails, and the next heartbeat tries again.
            _ = self.socket.send(message.to_string().as_bytes());
        }
    }

    pub fn receive(&mut self, now: f64) -> Vec<Frame> {
        let mut buffer = vec![0; 1 << 16];
        let mut frames = Vec::new();
        for _ in 0..MOST_AT_ONCE {
            let Ok(length) = self.socket.recv(&mut buffer) else { break };
            match Report::read(&buffer[..length], &self.token) {
                Some(Report { frame, .. }) => {
                    self.heard = (if frame.is_some() { Status::Live } else { Status::NoVehicle }, now);
                    frames.extend(frame);
                }
                None => self.rubbish = self.rubbish.saturating_add(1),
            }
        }
        frames
    }

    pub fn status(&self, now: f64) -> Status {
        if now - self.heard.1 < SILENCE { self.heard.0 } else { Status::NoGame }
    }
}
