//! Lines on two axes, as SVG.

use std::fmt::Write;

use super::axis::ticks;

pub(super) const COLOURS: [&str; 6] = ["#2f7de1", "#e8710a", "#1a9e6b", "#c23fb8", "#8a7a00", "#666f7d"];
const LEFT: f64 = 52.0;
const RIGHT: f64 = 515.0;
const TOP: f64 = 24.0;
const BOTTOM: f64 = 186.0;
const LEGEND_ROW: usize = 14;

pub(crate) struct Drawing<'a> {
    pub title: String,
    pub x_label: String,
    /// Those with a name are listed below the plot.
    pub lines: Vec<(&'a str, &'a [[f64; 2]])>,
    /// The vertical axis spans at least this.
    pub least_span: f64,
}

pub(super) fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;").replace('\'', "&#39;")
}

impl Drawing<'_> {
    /// As a file of its own, which unlike a page must name its namespace.
    pub fn alone(&self) -> String {
        let mut text = String::new();
        // Writing to a string cannot fail.
        _ = self.write(&mut text);
        text.replacen("<svg ", "<svg xmlns=\"http://www.w3.org/2000/svg\" ", 1)
    }

    /// Writes nothing if there is nothing to draw.
    pub fn write(&self, page: &mut String) -> std::fmt::Result {
        let range = |axis: usize| {
            let all = self.lines.iter().flat_map(|line| line.1);
            all.fold((f64::MAX, f64::MIN), |(low, high), point| (low.min(point[axis]), high.max(point[axis])))
        };
        let (start, end) = range(0);
        let (low, high) = range(1);
        if !(end > 0.0 && (high - low).is_finite()) {
            return Ok(());
        }
        let (xs, x_decimals) = ticks(start.min(0.0), end);
        let (ys, y_decimals) = ticks(low, high.max(low + self.least_span));
        let x = |value: f64| LEFT + (RIGHT - LEFT) * (value - xs[0]) / (xs[xs.len() - 1] - xs[0]);
        let y = |value: f64| BOTTOM - (BOTTOM - TOP) * (value - ys[0]) / (ys[ys.len() - 1] - ys[0]);
        let height = 220 + LEGEND_ROW * self.lines.iter().filter(|line| !line.0.is_empty()).count();
        write!(
            page,
            "<svg viewBox=\"0 0 530 {height}\" role=\"img\" font-family=\"sans-serif\" \
             font-size=\"11\" fill=\"#555d6b\"><rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\
             <text x=\"{LEFT}\" y=\"13\">{}</text><text x=\"{RIGHT}\" y=\"216\" text-anchor=\"end\">{}</text>",
            escaped(&self.title),
            escaped(&self.x_label)
        )?;
        for &tick in &ys {
            write!(
                page,
                "<path d=\"M{LEFT} {0:.1}H{RIGHT}\" stroke=\"#e2e5ea\"/><text x=\"46\" y=\"{0:.1}\" dy=\"4\" text-anchor=\"end\">{tick:.y_decimals$}</text>",
                y(tick)
            )?;
        }
        for &tick in &xs {
            write!(page, "<text x=\"{:.1}\" y=\"201\" text-anchor=\"middle\">{tick:.x_decimals$}</text>", x(tick))?;
        }
        for (index, ((name, line), colour)) in self.lines.iter().zip(COLOURS.iter().cycle()).enumerate() {
            let points: String = line.iter().map(|point| format!("{:.1},{:.1} ", x(point[0]), y(point[1]))).collect();
            write!(page, "<polyline fill=\"none\" stroke-width=\"1.5\" stroke=\"{colour}\" points=\"{points}\"/>")?;
            if !name.is_empty() {
                let name = escaped(&crate::model::problem::printable(name));
                write!(page, "<text x=\"{LEFT}\" y=\"{}\" fill=\"{colour}\">{name}</text>", 228 + LEGEND_ROW * index)?;
            }
        }
        writeln!(page, "</svg>")
    }
}
