//! The panels that there are.

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Pane {
    Garage,
    Components,
    Problems,
    Viewport,
    Telemetry,
    Curves,
    Bench,
    Study,
    Compare,
    Damage,
    Inspector,
}

impl Pane {
    pub const ALL: [Self; 11] = [
        Self::Garage,
        Self::Components,
        Self::Problems,
        Self::Viewport,
        Self::Telemetry,
        Self::Curves,
        Self::Bench,
        Self::Study,
        Self::Compare,
        Self::Damage,
        Self::Inspector,
    ];

    pub fn title(self) -> &'static str {
        [
            "Garage",
            "Components",
            "Problems",
            "Viewport",
            "Telemetry",
            "Curves",
            "Test bench",
            "Sweep and tune",
            "Compare",
            "Damage and seats",
            "Inspector",
        ][self as usize]
    }
}
