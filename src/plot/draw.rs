//! Lays plots out side by side, and draws them.

use std::ops::Range;

use itertools::Itertools;
use plotters::coord::Shift;
use plotters::element::DashedPathElement;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axes::{Axis, Plot, Scale};
use super::captions::{Pixel, Room};
use super::series::{Point, Series, Stroke};
use crate::error::require;
use crate::{Error, Result};

/// plotters rounds to whole units, so a pixel is several of them and curves stay smooth.
const UNIT: i32 = 10;
const WIDTH: i32 = 560;
const HEIGHT: i32 = 410;
const HEADING: i32 = 62;
const LEFT: i32 = 78;
const LEGEND_ROW: i32 = 20;
/// The height given to each series in the band that stands for +∞.
const LANE: i32 = 6;

const INK: RGBColor = RGBColor(0x22, 0x26, 0x2b);
const MUTED: RGBColor = RGBColor(0x62, 0x6a, 0x73);
const GRID: RGBColor = RGBColor(0xe9, 0xec, 0xef);
/// From Okabe and Ito's palette, which readers with colour blindness can tell apart.
const PALETTE: [RGBColor; 8] = [
    RGBColor(0xd5, 0x5e, 0x00),
    RGBColor(0x00, 0x72, 0xb2),
    RGBColor(0x00, 0x9e, 0x73),
    RGBColor(0xcc, 0x79, 0xa7),
    RGBColor(0x44, 0x44, 0x44),
    RGBColor(0xe6, 0x9f, 0x00),
    RGBColor(0x56, 0xb4, 0xe9),
    RGBColor(0xf0, 0xe4, 0x42),
];

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

type Drawn = std::result::Result<(), DrawingAreaErrorKind<std::io::Error>>;

fn font(size: i32, colour: RGBColor) -> TextStyle<'static> {
    // plotters shrinks each size by this factor.
    ("Helvetica, Arial, sans-serif", f64::from(size * UNIT) * 1.24).into_font().color(&colour)
}

/// Writes at most `room` characters. plotters escapes markup, but not what XML forbids outright.
fn write(area: &Area, text: &str, room: usize, at: Pixel, side: HPos, style: TextStyle) -> Drawn {
    let is_forbidden =
        |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    let mut shown: String = text.replace(is_forbidden, " ").chars().take(room).collect();
    if text.chars().count() > room {
        shown.push('…');
    }
    area.draw(&Text::new(shown, at, style.pos(Pos::new(side, VPos::Center))))
}

fn dotted(area: &Area, from: Pixel, to: Pixel, colour: RGBColor) -> Drawn {
    let style = colour.stroke_width(UNIT as u32);
    area.draw(&DashedPathElement::new([from, to], 2 * UNIT, 3 * UNIT, style))
}

impl Axis {
    fn position(&self, value: f64) -> f64 {
        if self.scale == Scale::Logarithmic { value.log10() } else { value }
    }

    /// The positions to show, with room beyond the last value.
    fn range(&self, values: impl Iterator<Item = f64>) -> Result<Range<f64>> {
        let (low, high) = values.minmax().into_option().unwrap_or((1.0, 1.0));
        let is_drawable = |value: f64| (1e-100..1e100).contains(&value);
        let is_linear = self.scale == Scale::Linear;
        require!(
            (is_drawable(high) || is_linear && high == 0.0) && (is_linear || is_drawable(low)),
            "the values are too large or too small to draw: rescale the loss"
        );
        Ok(match self.scale {
            Scale::Linear => 0.0..self.end.unwrap_or(if high > 0.0 { high * 1.1 } else { 1.0 }),
            Scale::Counting => low - 0.4..high + 0.4,
            Scale::Logarithmic => {
                let end = self.end.map_or((high.log10() + 0.15).ceil(), f64::log10);
                (low.log10() - 0.05).floor()..end
            }
        })
    }

    fn tick(&self, position: f64) -> String {
        let value = if self.scale == Scale::Logarithmic { 10_f64.powf(position) } else { position };
        // Six digits drop the noise of adding up steps.
        let value: f64 = format!("{value:.5e}").parse().unwrap_or(value);
        match self.scale {
            Scale::Counting | Scale::Logarithmic if (position - position.round()).abs() > 1e-6 => {
                String::new()
            }
            _ if value == 0.0 || (1e-5..1e6).contains(&value) => value.to_string(),
            _ => format!("{value:e}"),
        }
    }

    fn most_ticks(&self, range: &Range<f64>) -> usize {
        if self.scale == Scale::Linear {
            8
        } else {
            ((range.end - range.start) as usize + 1).min(10)
        }
    }
}

/// The part of a rising line that is left of `right` and below `top`.
fn clip(run: &[Point], (right, top): Point) -> Vec<Point> {
    let inside = run.iter().take_while(|(x, y)| *x <= right && *y <= top).count();
    let mut kept = run[..inside].to_vec();
    if let (Some(&(x0, y0)), Some(&(x1, y1))) = (kept.last(), run.get(inside)) {
        let share = ((right - x0) / (x1 - x0)).min((top - y0) / (y1 - y0));
        kept.push((x0 + share * (x1 - x0), y0 + share * (y1 - y0)));
    }
    kept
}

/// The axes of one plot, once they are drawn.
struct Frame<'a, 'page> {
    area: &'a Area<'page>,
    place: &'a dyn Fn(Point) -> Pixel,
    /// The largest values that are shown.
    corner: Point,
}

impl Series {
    fn rgb(&self) -> RGBColor {
        PALETTE[self.colour % PALETTE.len()]
    }

    fn draw_path(&self, area: &Area, path: Vec<Pixel>) -> Drawn {
        let width = if self.stroke == Stroke::Bold { 26 } else { 15 } * UNIT as u32 / 10;
        let style = self.rgb().stroke_width(width);
        match self.stroke {
            Stroke::Dashed => area.draw(&DashedPathElement::new(path, 6 * UNIT, 4 * UNIT, style)),
            _ => area.draw(&PathElement::new(path, style)),
        }
    }

    /// A filled dot is a value that the function takes, and a hollow one only a limit.
    fn draw_dot(&self, area: &Area, at: Pixel, is_attained: bool) -> Drawn {
        let radius = if self.stroke == Stroke::Bold { 38 } else { 28 } * UNIT / 10;
        area.draw(&Circle::new(at, radius, self.rgb().filled()))?;
        match is_attained {
            true => Ok(()),
            false => area.draw(&Circle::new(at, radius - 13 * UNIT / 10, WHITE.filled())),
        }
    }

    /// `lane` is the height at which +∞ is drawn.
    fn draw(&self, &Frame { area, place, corner }: &Frame, lane: i32) -> Drawn {
        let is_shown = |&(x, y): &Point| x <= corner.0 && y <= corner.1;
        for run in self.runs.iter().map(|run| clip(run, corner)).filter(|run| run.len() > 1) {
            self.draw_path(area, run.into_iter().map(place).dedup().collect())?;
        }
        for (before, after) in self.runs.iter().tuple_windows() {
            if let (Some(&from), true) = (before.last(), is_shown(&after[0])) {
                dotted(area, place(from), place(after[0]), self.rgb())?;
                self.draw_dot(area, place(after[0]), false)?;
                self.draw_dot(area, place(from), true)?;
            }
        }
        if let Some(end) = self.last_finite(corner) {
            let (from, to) = (place(end), (place(end).0, lane));
            dotted(area, from, to, self.rgb())?;
            self.draw_path(area, vec![to, (place(corner).0, lane)])?;
            self.draw_dot(area, to, false)?;
            self.draw_dot(area, from, true)?;
        }
        self.dots.iter().try_for_each(|(point, _)| self.draw_dot(area, place(*point), true))
    }

    /// The point after which the function is infinite, if it is in view.
    fn last_finite(&self, corner: Point) -> Option<Point> {
        let &(x, y) = self.runs.last()?.last()?;
        (self.ends_infinite && x <= corner.0 && y <= corner.1).then_some((x, y))
    }
}

impl Plot {
    fn ranges(&self) -> Result<[Range<f64>; 2]> {
        let points = || self.series.iter().flat_map(Series::points);
        Ok([self.x.range(points().map(|p| p.0))?, self.y.range(points().map(|p| p.1))?])
    }

    fn legend_height(&self) -> i32 {
        self.series.len().div_ceil(2) as i32 * LEGEND_ROW + 8
    }

    fn draw(&self, area: &Area, [xs, ys]: [Range<f64>; 2]) -> Drawn {
        let (left, right) = (LEFT * UNIT, (WIDTH - 22) * UNIT);
        let bold = font(15, INK).font.style(FontStyle::Bold).color(&INK);
        write(area, &self.title, 62, (16 * UNIT, 22 * UNIT), HPos::Left, bold)?;
        write(area, &self.subtitle, 92, (16 * UNIT, 42 * UNIT), HPos::Left, font(12, MUTED))?;

        let value = |axis: &Axis, end| {
            if axis.scale == Scale::Logarithmic { 10_f64.powf(end) } else { end }
        };
        let corner = (value(&self.x, xs.end), value(&self.y, ys.end));
        let infinite = self.series.iter().filter(|series| series.last_finite(corner).is_some());
        let band = match infinite.count() as i32 {
            0 => 0,
            lanes => (lanes * LANE + 10) * UNIT,
        };
        let top = HEADING * UNIT;
        if band > 0 {
            area.draw(&Rectangle::new([(left, top), (right, top + band)], GRID.mix(0.7).filled()))?;
            write(area, "∞", 1, (left - 8 * UNIT, top + band / 2), HPos::Right, font(17, INK))?;
        }
        let (upper, _) = area.split_vertically(HEIGHT * UNIT);
        let mut chart = ChartBuilder::on(&upper)
            .margin_top(top + band + if band > 0 { 5 * UNIT } else { 0 })
            .margin_right(WIDTH * UNIT - right)
            .margin_left(14 * UNIT)
            .x_label_area_size(42 * UNIT)
            .y_label_area_size(left - 14 * UNIT)
            .build_cartesian_2d(xs.clone(), ys.clone())?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID.stroke_width(UNIT as u32))
            .axis_style(MUTED.stroke_width(UNIT as u32))
            .set_all_tick_mark_size(4 * UNIT)
            .x_labels(self.x.most_ticks(&xs))
            .y_labels(self.y.most_ticks(&ys))
            .x_label_formatter(&|&x| self.x.tick(x))
            .y_label_formatter(&|&y| self.y.tick(y))
            .label_style(font(11, MUTED))
            .axis_desc_style(font(13, INK))
            .x_desc(self.x.label)
            .y_desc(self.y.label)
            .draw()?;

        let origin = area.get_base_pixel();
        let place = |(x, y): Point| {
            let (x, y) = chart.backend_coord(&(self.x.position(x), self.y.position(y)));
            (x - origin.0, y - origin.1)
        };
        for (x, caption) in &self.rules {
            let (foot, head) = (place((*x, 0.0)), place((*x, corner.1)));
            dotted(area, foot, head, MUTED)?;
            let (side, shift) =
                if *x < 0.6 * corner.0 { (HPos::Left, 6) } else { (HPos::Right, -6) };
            write(
                area,
                caption,
                44,
                (head.0 + shift * UNIT, head.1 + 12 * UNIT),
                side,
                font(12, INK),
            )?;
        }
        let frame = Frame { area, place: &place, corner };
        let mut lane = top + 8 * UNIT;
        for series in &self.series {
            series.draw(&frame, lane)?;
            lane += series.last_finite(corner).map_or(0, |_| LANE * UNIT);
        }
        let (xs, ys) = chart.plotting_area().get_pixel_range();
        let room =
            Room::new([xs.start - origin.0..WIDTH * UNIT, ys.start - origin.1..ys.end - origin.1]);
        self.draw_captions(&frame, room)?;
        self.draw_legend(area)
    }

    fn draw_captions(&self, &Frame { area, place, .. }: &Frame, mut room: Room) -> Drawn {
        for run in self.series.iter().flat_map(|series| &series.runs) {
            room.take_path(run.iter().copied().map(place));
        }
        for series in &self.series {
            for (point, caption) in series.dots.iter().filter(|dot| !dot.1.is_empty()) {
                let size = (caption.chars().count() as i32 * 6 * UNIT, 13 * UNIT);
                let at = room.take_box(place(*point), size);
                write(area, caption, 30, at, HPos::Center, font(11, series.rgb()))?;
            }
        }
        Ok(())
    }

    fn draw_legend(&self, area: &Area) -> Drawn {
        for (series, index) in self.series.iter().filter(|series| !series.name.is_empty()).zip(0..)
        {
            let x = (LEFT - 40 + index % 2 * 262) * UNIT;
            let y = (HEIGHT + 18 + index / 2 * LEGEND_ROW) * UNIT;
            if !series.runs.is_empty() {
                series.draw_path(area, vec![(x, y), (x + 26 * UNIT, y)])?;
            }
            if !series.dots.is_empty() {
                series.draw_dot(area, (x + 13 * UNIT, y), true)?;
            }
            write(area, &series.name, 40, (x + 33 * UNIT, y), HPos::Left, font(12, INK))?;
        }
        Ok(())
    }
}

/// One SVG document with these plots side by side.
pub(crate) fn render(plots: &[Plot]) -> Result<String> {
    let ranges: Vec<_> = plots.iter().map(Plot::ranges).try_collect()?;
    let legend = plots.iter().map(Plot::legend_height).max().unwrap_or(0);
    let (width, height) = (WIDTH * plots.len() as i32, HEIGHT + legend + 6);
    let mut svg = String::new();
    let draw = || -> Drawn {
        let size = ((width * UNIT) as u32, (height * UNIT) as u32);
        let page = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        page.fill(&WHITE)?;
        let areas = page.split_evenly((1, plots.len()));
        itertools::izip!(plots, &areas, ranges)
            .try_for_each(|(plot, area, ranges)| plot.draw(area, ranges))?;
        page.present()
    };
    draw().map_err(|error| Error::Invalid(format!("cannot draw the plot: {error}")))?;
    // The view box keeps the fine units.
    let size = |unit: i32| format!("width=\"{}\" height=\"{}\"", width * unit, height * unit);
    Ok(svg.replacen(&size(UNIT), &size(1), 1))
}
