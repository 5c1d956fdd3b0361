//! The one theme: fonts, colours and spacing.

use egui::{Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Margin, Stroke, TextStyle, vec2};

use crate::lab::bench::Better;

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

pub const BACKDROP: Color32 = rgb(0x0e1013);
pub const PANEL: Color32 = rgb(0x191c21);
pub const WELL: Color32 = rgb(0x121418);
pub const RAISED: Color32 = rgb(0x272b33);
pub const HOVERED: Color32 = rgb(0x343a45);
pub const LINE: Color32 = rgb(0x2c3038);
pub const TEXT: Color32 = rgb(0xc9ced6);
pub const STRONG: Color32 = rgb(0xf1f3f6);
pub const WEAK: Color32 = rgb(0x8b929e);
pub const ACCENT: Color32 = rgb(0x4c9aff);
pub const SELECTED: Color32 = rgb(0x24456f);
pub const DERIVED: Color32 = rgb(0x86b3c9);
pub const CHANGED: Color32 = rgb(0xf2b84b);
pub const GOOD: Color32 = rgb(0x5fd38d);
pub const BAD: Color32 = rgb(0xff7070);
/// Behind what is written over the picture.
pub const SMOKE: Color32 = Color32::from_rgba_premultiplied(11, 13, 16, 205);

/// The driven vehicle, then those that it is compared with.
pub const VEHICLES: [Color32; 4] = [rgb(0xe8ecf2), rgb(0xc08cff), rgb(0x38dcdc), rgb(0xeee04e)];
/// Their letters and colours.
pub const AXES: [(&str, Color32); 3] = [("X", BAD), ("Y", GOOD), ("Z", ACCENT)];
pub const WHEELS: [Color32; 8] = [
    rgb(0x5aa9ff),
    rgb(0xffa03f),
    rgb(0x58cf7e),
    rgb(0xff6678),
    rgb(0x9fb4d9),
    rgb(0xc9a37a),
    rgb(0xa5c95a),
    rgb(0xe69ac8),
];

pub const ROW: f32 = 20.0;

pub fn wheel(index: usize) -> Color32 {
    WHEELS[index % WHEELS.len()]
}

/// Counted from the front.
pub fn axle(index: usize) -> Color32 {
    wheel(index)
}

/// For a result that has risen, or fallen.
pub fn change(better: Better, has_risen: bool) -> Color32 {
    match (better, has_risen) {
        (Better::Neither, _) => CHANGED,
        (Better::Higher, true) | (Better::Lower, false) => GOOD,
        _ => BAD,
    }
}

/// From 0 for the least to 1 for the most. It also grows lighter, so that it reads without colour.
pub fn heat(share: f32) -> Color32 {
    const STOPS: [Color32; 4] = [rgb(0x5b4bd6), rgb(0x2f9fd8), rgb(0x58cf7e), rgb(0xfbe54a)];
    let place = share.clamp(0.0, 0.999) * 3.0;
    STOPS[place as usize].lerp_to_gamma(STOPS[place as usize + 1], place.fract())
}

/// For what has this share of its health left.
pub fn health(left: f32) -> Color32 {
    if left > 0.66 {
        GOOD
    } else if left > 0.33 {
        CHANGED
    } else {
        BAD
    }
}

pub fn bold(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("bold".into()))
}

pub fn plain(size: f32) -> FontId {
    FontId::proportional(size)
}

/// Icons have a family of their own, since the text's font has other glyphs at the same codes.
pub fn icons(size: f32) -> FontId {
    FontId::new(size, FontFamily::Name("icons".into()))
}

fn fonts() -> FontDefinitions {
    let mut fonts = FontDefinitions::default();
    let fallbacks = fonts.families.get(&FontFamily::Proportional).cloned().unwrap_or_default();
    let inter = |weight: f32| {
        let mut font = FontData::from_static(damascene_fonts_inter::INTER_VARIABLE);
        font.tweak.coords = egui::epaint::text::VariationCoords::new([(b"wght", weight)]);
        font
    };
    let faces = [
        ("inter", FontFamily::Proportional, inter(420.0)),
        ("inter bold", bold(0.0).family, inter(620.0)),
        ("lucide", icons(0.0).family, FontData::from_static(lucide_icons::LUCIDE_FONT_BYTES)),
    ];
    for (name, family, data) in faces {
        fonts.font_data.insert(name.to_owned(), data.into());
        fonts.families.insert(family, [name.to_owned()].into_iter().chain(fallbacks.clone()).collect());
    }
    fonts
}

pub fn install(context: &egui::Context) {
    context.set_fonts(fonts());
    context.set_theme(egui::Theme::Dark);
    context.global_style_mut(|style| {
        let sizes = [
            (TextStyle::Body, plain(12.0)),
            (TextStyle::Button, plain(12.0)),
            (TextStyle::Small, plain(10.5)),
            (TextStyle::Heading, bold(15.0)),
        ];
        style.text_styles.extend(sizes);
        style.interaction.selectable_labels = false;
        style.interaction.tooltip_delay = 0.35;
        let spacing = &mut style.spacing;
        (spacing.item_spacing, spacing.button_padding, spacing.interact_size) =
            (vec2(6.0, 3.0), vec2(7.0, 2.0), vec2(24.0, ROW));
        (spacing.menu_margin, spacing.window_margin) = (Margin::same(6), Margin::same(14));
        (spacing.slider_rail_height, spacing.tooltip_width, spacing.combo_height) = (4.0, 330.0, 480.0);
        (spacing.scroll.floating_allocated_width, spacing.scroll.bar_width, spacing.scroll.dormant_handle_opacity) =
            (6.0, 6.0, 0.35);

        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill, visuals.extreme_bg_color, visuals.faint_bg_color) =
            (PANEL, rgb(0x20242b), WELL, rgb(0x1e2228));
        (visuals.window_stroke, visuals.weak_text_color) = (Stroke::new(1.0, HOVERED), Some(WEAK));
        (visuals.selection.bg_fill, visuals.selection.stroke) = (rgb(0x2c5d9e), Stroke::new(1.0, STRONG));
        (visuals.warn_fg_color, visuals.error_fg_color, visuals.hyperlink_color) = (CHANGED, BAD, ACCENT);
        (visuals.slider_trailing_fill, visuals.handle_shape) = (true, egui::style::HandleShape::Circle);
        let widgets = &mut visuals.widgets;
        let states = [
            (&mut widgets.noninteractive, PANEL, TEXT),
            (&mut widgets.inactive, RAISED, TEXT),
            (&mut widgets.hovered, HOVERED, STRONG),
            (&mut widgets.active, SELECTED, STRONG),
            (&mut widgets.open, HOVERED, STRONG),
        ];
        for (state, fill, text) in states {
            (state.bg_fill, state.weak_bg_fill, state.fg_stroke) = (fill, fill, Stroke::new(1.0, text));
            (state.bg_stroke, state.corner_radius, state.expansion) = (Stroke::NONE, CornerRadius::same(4), 0.0);
        }
        widgets.inactive.bg_fill = HOVERED;
        widgets.noninteractive.bg_stroke = Stroke::new(1.0, LINE);
    });
}
