//! What results are usual for each kind of real vehicle. These are rules of thumb, and no standard's.

use super::Metric;
use crate::{
    lab::specs,
    model::{Blueprint, abilities::Element},
};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Class {
    RoadCar,
    SportsCar,
    Tall,
    Lorry,
    Kart,
    Motorcycle,
    Tracked,
    Boat,
    Aircraft,
}

type Range = (f32, f32);
const NONE: Range = (0.0, 0.0);

/// For each class that runs on land, in their order.
#[rustfmt::skip]
const ON_LAND: [(&str, [Range; 7]); 25] = [
    ("com_height_m", [(0.5, 0.62), (0.4, 0.5), (0.65, 0.95), (0.9, 1.8), (0.22, 0.32), (0.55, 0.8), (0.9, 1.3)]),
    ("drop_settle_s", [(0.8, 2.0), (0.5, 1.3), (1.0, 2.5), (1.0, 3.0), (0.3, 1.5), (0.6, 1.6), (1.0, 3.0)]),
    ("time_to_60_kmh_s", [(3.3, 6.0), (1.7, 3.0), (3.5, 7.0), (10.0, 30.0), (2.0, 6.0), (1.5, 4.0), (15.0, 40.0)]),
    ("time_to_100_kmh_s", [(7.0, 14.0), (3.0, 6.0), (8.0, 17.0), NONE, (4.0, 12.0), (3.0, 9.0), NONE]),
    ("speed_at_20_s_kmh", [(120.0, 165.0), (180.0, 280.0), (105.0, 155.0), (45.0, 85.0), (70.0, 140.0), (130.0, 280.0), (40.0, 65.0)]),
    ("brake_80_kmh_m", [(22.0, 28.0), (17.0, 22.0), (24.0, 32.0), (35.0, 55.0), (18.0, 35.0), (24.0, 34.0), (35.0, 70.0)]),
    ("roll_deg", [(1.4, 3.0), (0.6, 1.4), (2.0, 3.7), (1.5, 4.0), (0.0, 0.4), NONE, NONE]),
    ("yaw_rise_s", [(0.1, 0.25), (0.06, 0.15), (0.15, 0.35), (0.3, 0.8), (0.03, 0.1), NONE, NONE]),
    ("top_speed_kmh", [(160.0, 230.0), (240.0, 330.0), (140.0, 200.0), (85.0, 130.0), (70.0, 150.0), (140.0, 300.0), (45.0, 72.0)]),
    ("max_lateral_g", [(0.78, 0.95), (0.95, 1.3), (0.65, 0.82), (0.35, 0.6), (1.2, 2.0), (0.7, 1.2), NONE]),
    ("understeer_deg_per_g", [(1.5, 4.0), (0.5, 2.0), (2.0, 5.0), (2.0, 7.0), (0.0, 3.0), NONE, NONE]),
    ("roll_deg_per_g", [(3.5, 7.0), (1.5, 3.5), (5.0, 9.0), (4.0, 10.0), (0.0, 1.0), NONE, NONE]),
    ("lane_change_kmh", [(68.0, 80.0), (76.0, 88.0), (58.0, 72.0), (35.0, 55.0), NONE, NONE, NONE]),
    ("ride_rms_m_s2", [(0.8, 1.6), (1.4, 2.6), (0.9, 2.0), (1.2, 3.0), NONE, (1.2, 2.6), (0.8, 2.5)]),
    ("max_grade_deg", [(17.0, 30.0), (20.0, 40.0), (20.0, 45.0), (12.0, 31.0), NONE, (20.0, 35.0), (28.0, 35.0)]),
    ("tilt_deg", [(48.0, 56.0), (56.0, 63.0), (38.0, 50.0), (20.0, 38.0), (60.0, 70.0), NONE, (40.0, 55.0)]),
    ("drift_angle_deg", [NONE, (20.0, 45.0), NONE, NONE, NONE, NONE, NONE]),
    ("drift_recovery_s", [(0.5, 2.0), (0.4, 1.5), (0.7, 2.5), NONE, (0.2, 1.0), NONE, NONE]),
    ("turning_circle_m", [(9.0, 11.5), (10.0, 12.5), (11.0, 14.5), (14.0, 24.0), (4.0, 8.0), (4.5, 7.0), (0.0, 15.0)]),
    ("clearance_m", [(0.12, 0.18), (0.08, 0.13), (0.17, 0.3), (0.22, 0.5), (0.02, 0.05), (0.12, 0.3), (0.4, 0.55)]),
    ("pivot_rate_deg_s", [NONE, NONE, NONE, NONE, NONE, NONE, (25.0, 60.0)]),
    ("lean_deg", [NONE, NONE, NONE, NONE, NONE, (35.0, 55.0), NONE]),
    ("lean_rise_s", [NONE, NONE, NONE, NONE, NONE, (0.5, 1.5), NONE]),
    ("yaw_rate_deg_s", [(13.0, 16.5), (15.0, 16.5), (12.0, 16.0), (11.0, 16.0), (14.0, 17.0), NONE, NONE]),
    ("water_speed_kmh", [(5.0, 15.0), NONE, (5.0, 15.0), (5.0, 13.0), NONE, NONE, (6.0, 14.0)]),
];

const ELSEWHERE: [(Class, &str, Range); 7] = [
    (Class::Boat, "top_speed_kmh", (40.0, 110.0)),
    (Class::Boat, "water_speed_kmh", (40.0, 110.0)),
    (Class::Boat, "draught_m", (0.2, 0.6)),
    (Class::Boat, "trim_deg", (0.0, 3.0)),
    (Class::Boat, "turning_circle_m", (10.0, 30.0)),
    (Class::Aircraft, "top_speed_kmh", (180.0, 320.0)),
    (Class::Aircraft, "climb_rate_m_s", (5.0, 14.0)),
];

impl Class {
    /// `None` for what is like no real vehicle.
    pub fn of(blueprint: &Blueprint) -> Option<Self> {
        let mass = blueprint.mass().total;
        Some(match blueprint.can.element() {
            Element::Water => Self::Boat,
            Element::Air => Self::Aircraft,
            Element::Land if blueprint.can.tracked => Self::Tracked,
            Element::Land if !blueprint.can.drives_on_wheels() => return None,
            Element::Land if blueprint.can.leans => Self::Motorcycle,
            Element::Land if mass < 350.0 => Self::Kart,
            Element::Land if mass > 3500.0 => Self::Lorry,
            Element::Land if specs::height_of_mass(blueprint) > 0.64 => Self::Tall,
            Element::Land if blueprint.peak_power / mass > 130.0 => Self::SportsCar,
            Element::Land => Self::RoadCar,
        })
    }

    pub fn name(self) -> &'static str {
        [
            "a road car",
            "a sports car",
            "a van or a 4×4",
            "a lorry",
            "a kart",
            "a motorcycle",
            "a tank",
            "a powerboat",
            "a helicopter",
        ][self as usize]
    }

    /// The least and the most that is usual.
    pub fn usual(self, metric: Metric) -> Option<Range> {
        let on_land = ON_LAND.iter().find(|row| row.0 == metric.id).and_then(|row| row.1.get(self as usize));
        let elsewhere = || ELSEWHERE.iter().find(|row| (row.0, row.1) == (self, metric.id)).map(|row| &row.2);
        on_land.or_else(elsewhere).copied().filter(|range| *range != NONE)
    }
}
