//! What a vehicle can do, as follows from its wheels and components. There are no classes of vehicle.

/// Where a vehicle is at home, and so where it starts and is tested.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Element {
    Land,
    Water,
    Air,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Abilities {
    /// It stands on wheels.
    pub rolls: bool,
    pub tracked: bool,
    /// A rider holds it up.
    pub leans: bool,
    pub flies: bool,
    pub hovers: bool,
    /// It has buoyancy, though perhaps not enough.
    pub floats: bool,
    /// Something other than its wheels drives it forward on land or in the air.
    pub pushed: bool,
    /// Something drives it forward in water.
    pub swims: bool,
    /// Something other than steered wheels turns it.
    pub turned: bool,
    /// It can turn on the spot.
    pub pivots: bool,
    /// The roll keys move it.
    pub strafes: bool,
    /// The pitch keys move it.
    pub pitches: bool,
    /// The rise keys move it.
    pub rises: bool,
    pub boosts: bool,
    pub parks: bool,
}

impl Abilities {
    pub fn fly(&mut self) {
        (self.flies, self.pushed, self.strafes, self.pitches, self.rises) = (true, true, true, true, true);
    }

    pub fn element(self) -> Element {
        if self.flies {
            Element::Air
        } else if self.floats && !self.rolls && !self.hovers {
            Element::Water
        } else {
            Element::Land
        }
    }

    /// Whether it gets about on its wheels, as an aircraft with an undercarriage does not.
    pub fn drives_on_wheels(self) -> bool {
        self.rolls && !self.flies && !self.hovers
    }
}
