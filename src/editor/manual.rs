//! The manual, in a window of its own beside the work.

use egui::Ui;
use egui_commonmark::{CommonMarkCache, CommonMarkViewer};

use super::{theme, widgets};

macro_rules! pages {
    ($($name:literal)*) => {
        [$((concat!($name, ".md"), include_str!(concat!("../../docs/", $name, ".md")))),*]
    };
}

macro_rules! pictures {
    ($($name:literal)*) => {
        [$((concat!("bytes://", $name), include_bytes!(concat!("../../docs/", $name)) as &[u8])),*]
    };
}

pub const TUTORIAL: &str = "tutorial.md";
pub const FRONT_PAGE: &str = "editor.md";
const PAGES: [(&str, &str); 28] = pages! {
    "tutorial" "editor" "models" "levels" "curves" "analysis" "bench" "tuning" "tyres" "trailers" "craft"
    "damage-and-seats" "files" "game-files" "mods" "etqw" "unreal" "cryengine" "godot" "live-link" "export"
    "command-line" "physics" "properties" "library" "limits" "performance" "architecture"
};
const PICTURES: [(&str, &[u8]); 3] = pictures! { "tutorial-fix.png" "tutorial-tipping.png" "curves.png" };

pub struct Manual {
    page: &'static str,
    text: String,
    cache: CommonMarkCache,
    /// Whether it keeps to a corner, so that its steps can be followed.
    is_small: bool,
}

fn title(text: &str) -> &str {
    text.lines().next().unwrap_or_default().trim_start_matches("# ")
}

fn links(text: &str) -> impl Iterator<Item = &str> {
    text.split("](").skip(1).filter_map(|rest| rest.split(')').next())
}

/// The viewer does not wrap a table's cells, so each row becomes an item of a list.
fn without_tables(text: &str) -> String {
    let mut heads: Vec<&str> = Vec::new();
    let lines = text.lines().filter_map(|line| {
        let Some(row) = line.strip_prefix("| ").or(line.strip_prefix("|-")) else {
            heads.clear();
            return Some(line.to_owned());
        };
        let cells: Vec<&str> = row.trim_end_matches('|').split(" | ").map(str::trim).collect();
        if heads.is_empty() {
            heads = cells;
            return None;
        }
        let rest = cells.iter().zip(&heads).skip(1).filter(|(cell, _)| !cell.is_empty());
        let rest = rest.map(|(cell, head)| {
            if heads.len() > 2 && !head.is_empty() { format!("*{head}:* {cell}") } else { (*cell).to_owned() }
        });
        (!line.starts_with("|-")).then(|| format!("- **{}**: {}", cells[0], rest.collect::<Vec<_>>().join(" · ")))
    });
    lines.collect::<Vec<_>>().join("\n")
}

/// A block's copy button needs a symbol that the fonts lack, so each of its lines becomes a span of code.
fn without_code_blocks(text: &str) -> String {
    let mut is_code = false;
    let lines = text.lines().map(|line| {
        let is_fence = line.trim_start().starts_with("```");
        is_code ^= is_fence;
        match line {
            _ if is_fence => String::new(),
            line if is_code && !line.is_empty() || line.starts_with("    ") => format!("``{line} ``  "),
            line => line.to_owned(),
        }
    });
    lines.collect::<Vec<_>>().join("\n")
}

impl Manual {
    pub fn at(page: &str) -> Self {
        let (page, text) = PAGES.into_iter().find(|own| own.0 == page).unwrap_or(PAGES[1]);
        let mut cache = CommonMarkCache::default();
        links(text).for_each(|link| cache.add_link_hook(link));
        Self { page, text: without_tables(&without_code_blocks(text)), cache, is_small: page == TUTORIAL }
    }

    /// Gives whether it stays open.
    pub fn show(&mut self, context: &egui::Context) -> bool {
        PICTURES.into_iter().for_each(|(name, bytes)| context.include_bytes(name, bytes));
        let mut is_open = true;
        let mut wanted = None;
        let screen = context.content_rect();
        let size = egui::vec2(820.0, 640.0).min(screen.size() - egui::vec2(60.0, 130.0));
        let window = match self.is_small {
            true => {
                egui::Window::new("Tutorial").default_size([420.0, 0.37 * screen.height()]).default_pos([4.0, 36.0])
            }
            false => egui::Window::new("Manual").default_size(size).default_pos(screen.center() - size / 2.0),
        };
        window.open(&mut is_open).show(context, |ui| {
            ui.horizontal_top(|ui| {
                if !self.is_small {
                    wanted = self.contents(ui);
                    ui.separator();
                }
                let page = egui::ScrollArea::vertical().id_salt(self.page).auto_shrink(false);
                page.show(ui, |ui| ui.vertical(|ui| self.read(ui)));
            });
        });
        let mut followed = self.cache.link_hooks().iter().filter(|hook| *hook.1);
        let followed =
            followed.find_map(|(link, _)| PAGES.iter().map(|page| page.0).find(|page| link.starts_with(page)));
        if let Some(page) = wanted.or(followed) {
            *self = Self { is_small: false, ..Self::at(page) };
        }
        is_open
    }

    /// Gives the page that was clicked.
    fn contents(&self, ui: &mut Ui) -> Option<&'static str> {
        let list = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            let mut wanted = None;
            for (page, text) in PAGES {
                let row = widgets::list_row(ui, 176.0, &format!("Read {}", title(text)), page == self.page);
                let room = widgets::inset(row.rect, 6.0, 4.0);
                widgets::paint_text(ui, room, egui::Align::Min, title(text), theme::plain(12.0), theme::TEXT);
                wanted = wanted.or(row.clicked().then_some(page));
            }
            wanted
        };
        let area = egui::ScrollArea::vertical().id_salt("pages").max_width(180.0).auto_shrink([true, false]);
        area.show(ui, |ui| ui.vertical(list).inner).inner
    }

    fn read(&mut self, ui: &mut Ui) {
        let width = ui.available_width() - 16.0;
        ui.set_max_width(width);
        if self.is_small && ui.link("All pages").clicked() {
            self.is_small = false;
        }
        let viewer = CommonMarkViewer::new().default_implicit_uri_scheme("bytes://");
        viewer.max_image_width(Some(width as usize)).show(ui, &mut self.cache, &self.text);
    }
}

#[test]
fn every_page_that_is_linked_to_is_in_the_manual() {
    let files = PAGES.iter().flat_map(|page| links(page.1)).filter_map(|link| link.split('#').next());
    let absent: Vec<_> =
        files.filter(|file| file.ends_with(".md") && PAGES.iter().all(|page| page.0 != *file)).collect();
    assert_eq!(absent, [""; 0]);
}
