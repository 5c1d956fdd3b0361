//! The panels that there are, and the workspaces that arrange them.

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Workspace {
    Drive,
    Curves,
    Analyse,
    Compare,
    Fleet,
}

impl Workspace {
    pub const ALL: [Self; 5] = [Self::Drive, Self::Curves, Self::Analyse, Self::Compare, Self::Fleet];

    pub fn title(self) -> &'static str {
        ["Drive", "Curves", "Analyse", "Compare", "Fleet"][self as usize]
    }
}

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
    Laps,
    Analysis,
    Log,
    Fleet,
    FleetPlot,
}

impl Pane {
    pub const ALL: [Self; 16] = [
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
        Self::Laps,
        Self::Analysis,
        Self::Log,
        Self::Fleet,
        Self::FleetPlot,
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
            "Laps",
            "Analysis",
            "Game log",
            "Vehicles",
            "Plot",
        ][self as usize]
    }
}
