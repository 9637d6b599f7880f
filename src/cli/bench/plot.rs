//! Cactus and scaling plots, with time on a logarithmic axis.

use itertools::Itertools;
use svg::Document;
use svg::node::element::{Circle, Polyline, Text};

use super::contenders::Contender;
use super::results::{Times, Trial};
use super::setup::Setup;
use crate::puzzle::drawing::{FAINT, INK, Point, label, line, sheet, short};

const COLORS: [&str; 8] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#22272e", "#8c6d31"];
/// Lines take the next pattern once the colours are used up.
const DASHES: [&str; 4] = ["none", "7 4", "2 3", "9 3 2 3"];
const LEFT: f64 = 70.0;
const RIGHT: f64 = 630.0;
const TOP: f64 = 50.0;
const BOTTOM: f64 = 410.0;
const LINE_HEIGHT: f64 = 18.0;
const FONT_SIZE: f64 = 12.0;
/// The fastest time that is told apart from none.
const LEAST_SECONDS: f64 = 1e-6;
const MOST_X_TICKS: f64 = 12.0;

/// A line for each contender. A gap in a line is a `None`.
pub(super) struct Plot<'a> {
    title: &'a str,
    x_name: &'a str,
    lines: Vec<(String, Vec<Option<Point>>)>,
    setup: &'a Setup,
}

impl<'a> Plot<'a> {
    /// Each contender's finished runs, fastest first.
    pub fn cactus(contenders: &[Contender], trials: &[Trial], setup: &'a Setup) -> Self {
        let lines = lines(contenders, trials, |trials| {
            let times = trials.iter().flat_map(|trial| &trial.runs).map(|run| run.time_to_finish());
            let finished = times.filter(|time| time.is_finite()).sorted_by(f64::total_cmp);
            finished.zip(1..).map(|(time, rank)| Some((f64::from(rank), time))).collect()
        });
        Self { title: "Runs that finish within a time", x_name: "runs finished", lines, setup }
    }

    /// Each contender's median time against the swept field.
    pub fn scaling(field: &'a str, contenders: &[Contender], trials: &[Trial], setup: &'a Setup) -> Self {
        let lines = lines(contenders, trials, |trials| {
            let at =
                trials.iter().flat_map(|trial| trial.runs.iter().map(|run| (trial.position, run))).into_group_map();
            let rising = at.into_iter().sorted_by_key(|&(position, _)| position);
            rising.map(|(position, runs)| Some((position? as f64, Times::of(runs, setup).median?))).collect()
        });
        Self { title: "Median time", x_name: field, lines, setup }
    }

    pub fn draw(&self) -> Document {
        let longest = self.lines.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
        let width = RIGHT + 70.0 + 0.62 * FONT_SIZE * longest as f64;
        let footer = (BOTTOM + 70.0).max(TOP + LINE_HEIGHT * (self.lines.len() + 1) as f64);
        let mut picture = sheet(width, footer + 2.0 * LINE_HEIGHT, self.title)
            .add(label(((LEFT + RIGHT) / 2.0, TOP / 2.0), 16.0, self.title))
            .add(label(((LEFT + RIGHT) / 2.0, BOTTOM + 38.0), FONT_SIZE, self.x_name));
        for (row, text) in (0..).zip(self.setup.to_string().lines()) {
            picture = picture.add(from_left((LEFT, footer + f64::from(row) * LINE_HEIGHT), text));
        }
        let frame = Frame::around(self.lines.iter().flat_map(|(_, points)| points).flatten().copied());
        picture = frame.draw_axes(picture);
        for (number, (name, points)) in self.lines.iter().enumerate() {
            let (color, dashes) = (COLORS[number % COLORS.len()], DASHES[number / COLORS.len() % DASHES.len()]);
            let stroke = |points: &[Point]| {
                let points = points.iter().map(|&(x, y)| format!("{},{}", short(x), short(y))).join(" ");
                let line = Polyline::new().set("points", points).set("fill", "none").set("stroke", color);
                line.set("stroke-width", 1.8).set("stroke-dasharray", dashes)
            };
            for stretch in points.split(Option::is_none).filter(|stretch| !stretch.is_empty()) {
                let placed = stretch.iter().flatten().map(|&point| frame.place(point)).collect_vec();
                let dot = |&(x, y): &Point| {
                    Circle::new().set("cx", short(x)).set("cy", short(y)).set("r", 2.4).set("fill", color)
                };
                picture = placed.iter().map(dot).fold(picture.add(stroke(&placed)), Document::add);
            }
            let y = TOP + LINE_HEIGHT * number as f64;
            picture =
                picture.add(stroke(&[(RIGHT + 20.0, y), (RIGHT + 46.0, y)])).add(from_left((RIGHT + 52.0, y), name));
        }
        picture
    }
}

fn lines(
    contenders: &[Contender],
    trials: &[Trial],
    points: impl Fn(&[&Trial]) -> Vec<Option<Point>>,
) -> Vec<(String, Vec<Option<Point>>)> {
    let own = |contender| trials.iter().filter(|trial| trial.contender == contender).collect_vec();
    contenders.iter().map(|contender| (contender.to_string(), points(&own(contender)))).collect()
}

fn from_left(point: Point, text: &str) -> Text {
    label(point, FONT_SIZE, text).set("text-anchor", "start")
}

/// The range of each axis. That of time is in powers of ten.
struct Frame {
    x: (f64, f64),
    powers: (i32, i32),
}

impl Frame {
    fn around(points: impl Iterator<Item = Point> + Clone) -> Self {
        let (left, right) = points.clone().map(|(x, _)| x).minmax().into_option().unwrap_or((0.0, 1.0));
        let (low, high) = points.map(|(_, time)| power_of(time)).minmax().into_option().unwrap_or((-3.0, 0.0));
        Self {
            x: (left, right.max(left + 1.0).max(left.next_up())),
            powers: (low.floor() as i32, high.floor() as i32 + 1),
        }
    }

    fn place(&self, (x, time): Point) -> Point {
        let across = (x - self.x.0) / (self.x.1 - self.x.0);
        let up = (power_of(time) - f64::from(self.powers.0)) / f64::from(self.powers.1 - self.powers.0);
        (LEFT + across * (RIGHT - LEFT), BOTTOM - up * (BOTTOM - TOP))
    }

    fn draw_axes(&self, mut picture: Document) -> Document {
        for power in self.powers.0..=self.powers.1 {
            let (_, y) = self.place((0.0, 10_f64.powi(power)));
            let (scale, unit) = match power {
                ..-3 => (6, "µs"),
                -3..0 => (3, "ms"),
                0.. => (0, "s"),
            };
            let time = label((LEFT - 8.0, y), FONT_SIZE, &format!("{} {unit}", 10_f64.powi(power + scale)));
            picture = picture.add(line((LEFT, y), (RIGHT, y), FAINT, 0.5)).add(time.set("text-anchor", "end"));
        }
        let mut round_steps = (0..).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10_f64.powi(power)));
        let step = round_steps.find(|step| step * MOST_X_TICKS >= self.x.1 - self.x.0).unwrap_or(1.0);
        for tick in (self.x.0 / step).ceil() as i64..=(self.x.1 / step).floor() as i64 {
            let (value, (x, _)) = (tick as f64 * step, self.place((tick as f64 * step, 1.0)));
            let number = label((x, BOTTOM + 16.0), FONT_SIZE, &value.to_string());
            picture = picture.add(line((x, BOTTOM), (x, BOTTOM + 5.0), INK, 1.0)).add(number);
        }
        picture.add(line((LEFT, TOP), (LEFT, BOTTOM), INK, 1.0)).add(line((LEFT, BOTTOM), (RIGHT, BOTTOM), INK, 1.0))
    }
}

fn power_of(seconds: f64) -> f64 {
    seconds.max(LEAST_SECONDS).log10()
}
