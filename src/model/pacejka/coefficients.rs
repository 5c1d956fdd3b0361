//! The coefficients of the Magic Formula 5.2, under the names that `.tir` files give them.
#![expect(non_snake_case, reason = "the files and the literature spell them so")]

use crate::model::{
    declare::record,
    schema::{Meta, PLAIN, Role, num},
};

const FACTOR: Meta = num("×", (0.5, 1.5), (-100.0, 100.0));
const FITTED: Meta = num("", (-2.0, 2.0), (-1e6, 1e6)).role(Role::Measured);
const SET: Meta = PLAIN.role(Role::Component);

macro_rules! coefficients {
    ($(#[doc = $doc:literal] $set:ident = $default:literal, $meta:ident { $($name:ident $help:literal)* })*) => {$(
        record! {
            #[doc = $doc]
            pub struct $set { $(#[doc = $help] $name: f32 = $default => $meta,)* }
        }
    )*};
}

record! {
    /// A measured tyre. Until it is filled from a file it is a plain car tyre.
    pub struct Pacejka {
        /// The load that the coefficients refer to.
        FNOMIN: f32 = 4000.0 => num("N", (500.0, 30e3), (1.0, 1e7)).role(Role::Measured),
        /// The radius that the trail and the relaxation lengths are shares of.
        UNLOADED_RADIUS: f32 = 0.3 => num("m", (0.1, 0.8), (0.01, 20.0)).role(Role::Measured),
        /// Whether it was measured as a right tyre, and so is mirrored on the left.
        is_right: bool = false,
        /// Factors that suit the measured tyre to another road or another feel.
        scaling: Scaling = Scaling::default() => SET,
        /// The force along the road.
        longitudinal: Longitudinal = Longitudinal { PCX1: 1.6, PDX1: 1.1, PKX1: 20.0, ..Longitudinal::default() } => SET,
        /// The force across it.
        lateral: Lateral = Lateral { PCY1: 1.35, PDY1: 1.0, PKY1: -18.0, PKY2: 1.7, ..Lateral::default() } => SET,
        /// The torque about the upright.
        aligning: Aligning = Aligning::default() => SET,
    }
}

coefficients! {
    /// Scaling factors.
    Scaling = 1.0, FACTOR {
        LFZO "Of the rated load."
        LCX "Of the longitudinal shape."
        LMUX "Of the longitudinal peak. Raise it for more traction."
        LEX "Of the longitudinal curvature."
        LKX "Of the slip stiffness."
        LHX "Of the longitudinal shift in slip."
        LVX "Of the longitudinal shift in force."
        LGAX "Of camber, for the longitudinal force."
        LCY "Of the lateral shape. Raise it to lose more in a slide."
        LMUY "Of the lateral peak. Raise it for more side grip."
        LEY "Of the lateral curvature."
        LKY "Of the cornering stiffness. Raise it for a sharper answer."
        LHY "Of the lateral shift in slip."
        LVY "Of the lateral shift in force."
        LGAY "Of camber, for the side force."
        LTR "Of the pneumatic trail."
        LRES "Of the residual torque."
        LGAZ "Of camber, for the aligning torque."
        LXAL "Of what a slip angle takes from the longitudinal force."
        LYKA "Of what a slip ratio takes from the side force."
        LVYKA "Of the side force that a slip ratio makes."
        LS "Of the longitudinal force's arm."
        LSGKP "Of the relaxation length along the road."
        LSGAL "Of the relaxation length across the road."
    }
    /// The longitudinal force.
    Longitudinal = 0.0, FITTED {
        PCX1 "Shape."
        PDX1 "Peak friction."
        PDX2 "Peak friction, with load."
        PDX3 "Peak friction, with camber squared."
        PEX1 "Curvature."
        PEX2 "Curvature, with load."
        PEX3 "Curvature, with load squared."
        PEX4 "Curvature, between driving and braking."
        PKX1 "Slip stiffness over load."
        PKX2 "Slip stiffness, with load."
        PKX3 "Slip stiffness, exponent of load."
        PHX1 "Shift in slip."
        PHX2 "Shift in slip, with load."
        PVX1 "Shift in friction."
        PVX2 "Shift in friction, with load."
        RBX1 "Loss to a slip angle: slope."
        RBX2 "Loss to a slip angle: slope, with slip ratio."
        RCX1 "Loss to a slip angle: shape."
        REX1 "Loss to a slip angle: curvature."
        REX2 "Loss to a slip angle: curvature, with load."
        RHX1 "Loss to a slip angle: shift."
        PTX1 "Relaxation length."
        PTX2 "Relaxation length, with load."
        PTX3 "Relaxation length, exponent of load."
    }
    /// The side force.
    Lateral = 0.0, FITTED {
        PCY1 "Shape."
        PDY1 "Peak friction."
        PDY2 "Peak friction, with load."
        PDY3 "Peak friction, with camber squared."
        PEY1 "Curvature."
        PEY2 "Curvature, with load."
        PEY3 "Curvature, between left and right."
        PEY4 "Curvature, with camber."
        PKY1 "Highest cornering stiffness over the rated load."
        PKY2 "The load at which that is reached, over the rated load."
        PKY3 "Cornering stiffness, with camber."
        PHY1 "Shift in slip."
        PHY2 "Shift in slip, with load."
        PHY3 "Shift in slip, with camber."
        PVY1 "Shift in friction."
        PVY2 "Shift in friction, with load."
        PVY3 "Shift in friction, with camber."
        PVY4 "Shift in friction, with camber and load."
        RBY1 "Loss to a slip ratio: slope."
        RBY2 "Loss to a slip ratio: slope, with slip angle."
        RBY3 "Loss to a slip ratio: shift of that slip angle."
        RCY1 "Loss to a slip ratio: shape."
        REY1 "Loss to a slip ratio: curvature."
        REY2 "Loss to a slip ratio: curvature, with load."
        RHY1 "Loss to a slip ratio: shift."
        RHY2 "Loss to a slip ratio: shift, with load."
        RVY1 "Side force from a slip ratio."
        RVY2 "Side force from a slip ratio, with load."
        RVY3 "Side force from a slip ratio, with camber."
        RVY4 "Side force from a slip ratio, with slip angle."
        RVY5 "Side force from a slip ratio: shape."
        RVY6 "Side force from a slip ratio: slope."
        PTY1 "Longest relaxation length over the radius."
        PTY2 "The load at which that is reached, over the rated load."
    }
    /// The aligning torque.
    Aligning = 0.0, FITTED {
        QBZ1 "Trail: slope."
        QBZ2 "Trail: slope, with load."
        QBZ3 "Trail: slope, with load squared."
        QBZ4 "Trail: slope, with camber."
        QBZ5 "Trail: slope, with the size of camber."
        QBZ9 "Residual torque: slope."
        QBZ10 "Residual torque: slope, with the side force's."
        QCZ1 "Trail: shape."
        QDZ1 "Trail over the radius."
        QDZ2 "Trail, with load."
        QDZ3 "Trail, with camber."
        QDZ4 "Trail, with camber squared."
        QDZ6 "Residual torque."
        QDZ7 "Residual torque, with load."
        QDZ8 "Residual torque, with camber."
        QDZ9 "Residual torque, with camber and load."
        QEZ1 "Trail: curvature."
        QEZ2 "Trail: curvature, with load."
        QEZ3 "Trail: curvature, with load squared."
        QEZ4 "Trail: curvature, between left and right."
        QEZ5 "Trail: curvature, between left and right with camber."
        QHZ1 "Trail: shift."
        QHZ2 "Trail: shift, with load."
        QHZ3 "Trail: shift, with camber."
        QHZ4 "Trail: shift, with camber and load."
        SSZ1 "The longitudinal force's arm over the radius."
        SSZ2 "That arm, with side force."
        SSZ3 "That arm, with camber."
        SSZ4 "That arm, with camber and load."
    }
}
