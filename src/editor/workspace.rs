//! Ready arrangements of the panels, each of which remembers how it was left.

use std::collections::HashSet;

use egui_tiles::{Container, Linear, LinearDir, Tile, TileId, Tiles, Tree};

use super::pane::{Pane, Workspace};

/// A share of the width, and from the top down, some tabs with their share of the height.
type Column = (f32, &'static [(f32, &'static [Pane])]);

fn columns(workspace: Workspace) -> &'static [Column] {
    use Pane::*;
    match workspace {
        Workspace::Drive => &[
            (0.168, &[(0.42, &[Garage]), (0.39, &[Components]), (0.19, &[Problems])]),
            (0.556, &[(0.58, &[Viewport]), (0.42, &[Telemetry, Curves, Bench, Study, Compare, Damage])]),
            (0.276, &[(1.0, &[Inspector])]),
        ],
        Workspace::Curves => {
            &[(0.71, &[(1.0, &[Curves])]), (0.29, &[(0.38, &[Viewport]), (0.62, &[Bench, Inspector, Garage])])]
        }
        Workspace::Analyse => &[
            (0.62, &[(0.6, &[Telemetry, Log]), (0.4, &[Laps])]),
            (0.38, &[(0.6, &[Analysis]), (0.4, &[Viewport, Garage, Inspector])]),
        ],
        Workspace::Compare => &[
            (0.16, &[(1.0, &[Garage])]),
            (0.4, &[(0.5, &[Viewport]), (0.5, &[Telemetry, Curves, Inspector])]),
            (0.44, &[(1.0, &[Compare])]),
        ],
        Workspace::Fleet => {
            &[(0.69, &[(1.0, &[Fleet])]), (0.31, &[(0.56, &[FleetPlot]), (0.44, &[Viewport, Inspector, Problems])])]
        }
    }
}

fn panes(workspace: Workspace) -> impl Iterator<Item = Pane> {
    columns(workspace).iter().flat_map(|column| column.1).flat_map(|tabs| tabs.1).copied()
}

fn line(tiles: &mut Tiles<Pane>, direction: LinearDir, children: &[(f32, TileId)]) -> TileId {
    let mut line = Linear::new(direction, children.iter().map(|child| child.1).collect());
    children.iter().for_each(|&(share, child)| line.shares.set_share(child, share));
    tiles.insert_container(line)
}

fn standard(workspace: Workspace) -> Tree<Pane> {
    let mut tiles = Tiles::default();
    let mut column = |&(width, rows): &Column| {
        let mut tabs = |&(height, panes): &(f32, &[Pane])| {
            let children = panes.iter().map(|&pane| tiles.insert_pane(pane)).collect();
            (height, tiles.insert_tab_tile(children))
        };
        let rows: Vec<_> = rows.iter().map(&mut tabs).collect();
        (width, line(&mut tiles, LinearDir::Vertical, &rows))
    };
    let columns: Vec<_> = columns(workspace).iter().map(&mut column).collect();
    let root = line(&mut tiles, LinearDir::Horizontal, &columns);
    Tree::new(egui::Id::unique(("panels", workspace as usize)), root, tiles)
}

/// Whether a remembered layout shows each of its panels once, with room for each.
fn is_whole(tree: &Tree<Pane>, workspace: Workspace) -> bool {
    let (mut open, mut seen) = (Vec::from_iter(tree.root()), HashSet::new());
    while let Some(id) = open.pop() {
        let Some(tile) = tree.tiles.get(id).filter(|_| seen.insert(id)) else { return false };
        let Tile::Container(container) = tile else { continue };
        let shares: Vec<f32> = match container {
            Container::Linear(line) => line.shares.iter().map(|(_, share)| *share).collect(),
            Container::Grid(grid) => [&grid.col_shares[..], &grid.row_shares].concat(),
            Container::Tabs(_) => Vec::new(),
        };
        if !shares.iter().all(|share| share.is_finite() && *share > 0.0) {
            return false;
        }
        open.extend(container.children());
    }
    panes(workspace).all(|pane| tree.tiles.find_pane(&pane).is_some_and(|id| seen.contains(&id)))
}

/// What each workspace's layout is stored under.
const STORED: [&str; 5] = ["layout", "layout of curves", "layout of analyse", "layout of compare", "layout of fleet"];

pub struct Workspaces {
    trees: [Tree<Pane>; 5],
    pub present: Workspace,
    /// The panel that fills the window.
    pub filling: Option<Pane>,
}

/// What was in front, to come back to.
pub struct Bookmark(Workspace, Option<Pane>, Vec<TileId>);

impl Workspaces {
    pub fn new(stored: Option<&dyn eframe::Storage>) -> Self {
        let tree = |workspace: Workspace| {
            let kept = stored.and_then(|stored| eframe::get_value(stored, STORED[workspace as usize]));
            kept.filter(|tree| is_whole(tree, workspace)).unwrap_or_else(|| standard(workspace))
        };
        Self { trees: Workspace::ALL.map(tree), present: Workspace::Drive, filling: None }
    }

    pub fn save(&self, storage: &mut dyn eframe::Storage) {
        STORED.iter().zip(&self.trees).for_each(|(key, tree)| eframe::set_value(storage, key, tree));
    }

    pub fn tree(&mut self) -> &mut Tree<Pane> {
        &mut self.trees[self.present as usize]
    }

    pub fn go_to(&mut self, workspace: Workspace) {
        self.present = workspace;
        self.filling = None;
    }

    pub fn reset(&mut self) {
        *self.tree() = standard(self.present);
        self.filling = None;
    }

    /// In another workspace, if this one lacks it.
    pub fn bring_forward(&mut self, pane: Pane) {
        let mut all = [self.present].into_iter().chain(Workspace::ALL);
        self.present = all.find(|&workspace| panes(workspace).any(|own| own == pane)).unwrap_or(self.present);
        self.filling.take_if(|filling| *filling != pane);
        self.tree().make_active(|_, tile| matches!(tile, Tile::Pane(other) if *other == pane));
    }

    /// Where a panel was last drawn, if it is in front.
    pub fn place_of(&self, pane: Pane) -> Option<egui::Rect> {
        let tiles = &self.trees[self.present as usize].tiles;
        tiles.rect(tiles.find_pane(&pane)?).filter(|_| self.filling.is_none())
    }

    /// The panel under the pointer, or else the largest.
    pub fn pointed_at(&self, pointer: Option<egui::Pos2>) -> Option<Pane> {
        let shown = || panes(self.present).filter_map(|pane| Some((pane, self.place_of(pane)?)));
        let under = shown().find(|(_, rect)| pointer.is_some_and(|pointer| rect.contains(pointer)));
        under.or_else(|| shown().max_by(|a, b| a.1.area().total_cmp(&b.1.area()))).map(|found| found.0)
    }

    pub fn bookmark(&mut self) -> Bookmark {
        Bookmark(self.present, self.filling, self.tree().active_tiles())
    }

    pub fn return_to(&mut self, Bookmark(workspace, filling, active): Bookmark) {
        self.present = workspace;
        self.filling = filling;
        for tile in active {
            self.tree().make_active(|id, _| id == tile);
        }
    }
}
