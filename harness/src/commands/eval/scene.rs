//! Shows the way from a scene to one of its pixels.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Context;
use fogcheck_files::scene_file;
use fogcheck_oracle::scene::Rect;
use fogcheck_oracle::{
    Encoding, Expectation, FogMode, Limitation, Member, Outcome, Profile, Quirk, Range, Rule, Sample, Scene, Setting,
    Source, Step, TargetFormat,
};

use crate::commands::terminal::one_of;
use crate::report::{CHANNELS, rule_note};

/// The way to a scene's pixel: the factor's source, the distance, the factor, the blend and what is accepted
#[derive(clap::Args)]
pub struct Args {
    /// JSON with one scene or an array of them; - is standard input
    file: PathBuf,
    /// The pixel, in the target's coordinates [default: the middle of the scene's samples]
    #[arg(long, value_name = "X,Y", value_parser = parse_pixel)]
    pixel: Option<[u32; 2]>,
    /// Follow this variant, or this answer to an unsettled question; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = one_of(Quirk::ALL, |it| it.name))]
    variant: Vec<Quirk>,
    /// Follow a device without D3DPRASTERCAPS_WFOG
    #[arg(long)]
    no_w_fog: bool,
    /// Follow a device that some rules don't reach; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',', value_parser = one_of(Limitation::ALL, |it| it.name))]
    limitation: Vec<Limitation>,
}

fn parse_pixel(text: &str) -> Result<[u32; 2], &'static str> {
    let pixel = || text.split_once(',').and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
    pixel().ok_or("write two whole numbers, such as 32,32")
}

pub fn print(args: &Args, profile: Profile) -> anyhow::Result<()> {
    let scenes = scene_file::read(&args.file)?;
    let setting = Setting {
        profile,
        quirks: args.variant.iter().copied().collect(),
        has_w_fog: !args.no_w_fog,
        limitations: args.limitation.iter().copied().collect(),
    };
    let mut out = BufWriter::new(io::stdout().lock());
    for (number, scene) in (1..).zip(&scenes) {
        let [x, y] = args.pixel.unwrap_or(scene.sample_area().centre());
        let at_pixel = Scene { samples: Some(Rect { x, y, width: 1, height: 1 }), ..scene.clone() };
        at_pixel.check().with_context(|| format!("scene {number} can't be sampled at --pixel {x},{y}"))?;
        let (gap, count, target, profile) =
            (if number > 1 { "\n" } else { "" }, scenes.len(), scene.state.target, profile.name());
        let heading =
            format!("{gap}Scene {number} of {count}: pixel {x},{y} of an {target:?} target, profile {profile}");
        let way = Way { scene, setting, at: [x, y], expected: Expectation::new(scene, setting) };
        let lines = [vec![heading], way.steps(), way.pixels(), way.variants(), way.rules()].concat();
        writeln!(out, "{}", lines.join("\n")).context("can't write the output")?;
    }
    out.flush().context("can't write the output")
}

struct Way<'a> {
    scene: &'a Scene,
    setting: Setting,
    at: [u32; 2],
    expected: Expectation<'a>,
}

impl Way<'_> {
    fn steps(&self) -> Vec<String> {
        let steps = self.expected.steps(self.at);
        let (rule, fog) = (steps.source.rule(), &self.scene.state.fog);
        let mut lines =
            vec![String::new(), line("source", &format!("{}: {}", rule.id, rule_note(rule).with_contrary()))];
        if let Source::Table(mode) | Source::Vertex(mode) = steps.source {
            let parameters = match mode {
                FogMode::Linear => format!("start {:?}, end {:?}", fog.start, fog.end),
                FogMode::Exp | FogMode::Exp2 => format!("density {:?}", fog.density),
            };
            lines.push(line("formula", &format!("{}, {parameters}", mode.name())));
        }
        let measures = [Rule::WDistance, Rule::ZDistance, Rule::EyeDistance, Rule::RangeDistance];
        let measure = measures.into_iter().find(|&rule| self.expected.rules().has(rule));
        lines.extend(measure.map(|rule| line("measure", &format!("{}: {}", rule.id, rule_note(rule).with_contrary()))));
        if steps.factor.is_some() {
            lines.push(line(
                "fog colour",
                &format!("{}: blended as f * unfogged + (1 - f) * fog colour", String::from(fog.color)),
            ));
        }
        lines.extend([String::new(), line("", &format!("{:<15} interval", "reference"))]);
        let row = |name: &str, step: Step| {
            line(name, &format!("{:<15?} {:?} to {:?}", step.reference, step.accepted.low, step.accepted.high))
        };
        lines.extend(steps.distance.map(|step| row("distance", step)));
        lines.extend(steps.factor.map(|step| row("factor", step)));
        for (stage, color) in [("unfogged", steps.unfogged), ("final", steps.color)] {
            lines.extend(CHANNELS.iter().zip(color).map(|(channel, step)| row(&format!("{stage} {channel}"), step)));
        }
        lines
    }

    /// The reference pixel and each way to be right.
    fn pixels(&self) -> Vec<String> {
        let (target, usual) = (self.scene.state.target, self.expected.sample(self.at));
        let reference = target.decode(usual.reference).map(Range::exactly);
        let mut lines = vec![String::new(), line("pixel", &channels(target, reference))];
        if self.expected.judge(self.at, usual.reference).outcome == Outcome::Undecided {
            lines.push(line("accepted", &format!("anything, as {}", self.expected.why_undecided(self.at))));
            return lines;
        }
        let answers = self.with_each_quirk(false);
        let mut listed: Vec<Sample> = Vec::new();
        for sample in self.expected.samples(self.at) {
            if listed.iter().any(|earlier| covers(earlier, &sample)) {
                continue;
            }
            let reason = match answers.iter().find(|(_, answer)| covers(answer, &sample)) {
                _ if listed.is_empty() => String::new(),
                _ if covers(&usual, &sample) => "  (the other side of a branch within rounding)".to_owned(),
                Some((quirk, _)) => self.reason(*quirk),
                None => "  (several unsettled answers together)".to_owned(),
            };
            let name = if listed.is_empty() { "accepted" } else { "or" };
            lines.push(line(name, &(channels(target, sample.accepted) + &reason)));
            listed.push(sample);
        }
        lines.extend(
            self.expected.leans_on().iter().map(|rule| line("leans on", &format!("{}, which is unsettled", rule.id))),
        );
        lines
    }

    /// What a driver of another variant draws, where that differs.
    fn variants(&self) -> Vec<String> {
        let usual = self.expected.sample(self.at);
        let differing = self.with_each_quirk(true).into_iter().filter(|(_, sample)| !covers(&usual, sample));
        let describe =
            |(quirk, sample): (Quirk, Sample)| channels(self.scene.state.target, sample.accepted) + &self.reason(quirk);
        differing.map(|variant| line("other variant", &describe(variant))).collect()
    }

    fn rules(&self) -> Vec<String> {
        let row =
            |rule: Rule| format!("  {:<32} {:<10}  {}", rule.id, rule.grade.name(), rule_note(rule).with_contrary());
        ["\nRules that bear on it:".to_owned()].into_iter().chain(self.expected.rules().iter().map(row)).collect()
    }

    /// The pixel with each variant, or each unsettled answer, switched in turn.
    fn with_each_quirk(&self, variants: bool) -> Vec<(Quirk, Sample)> {
        let bears = |quirk: &Quirk| quirk.is_variant() == variants && self.expected.rules().has(quirk.rule);
        let switched = |quirk| Setting { quirks: self.setting.quirks.toggled(quirk), ..self.setting };
        let sample = |quirk| (quirk, Expectation::new(self.scene, switched(quirk)).sample(self.at));
        Quirk::ALL.iter().copied().filter(bears).map(sample).collect()
    }

    fn reason(&self, quirk: Quirk) -> String {
        let (how, what) = if self.setting.quirks.has(quirk) { ("without ", quirk.usual) } else { ("", quirk.effect) };
        format!("  ({how}{}: {what})", quirk.name)
    }
}

fn line(name: &str, text: &str) -> String {
    format!("{name:<15} {text}")
}

fn covers(outer: &Sample, inner: &Sample) -> bool {
    let mut pairs = outer.accepted.iter().zip(inner.accepted);
    pairs.all(|(outer, inner)| outer.contains(inner.low) && outer.contains(inner.high))
}

/// Each stored channel, as codes in an integer format and as values in a float one.
fn channels(target: TargetFormat, ranges: [Range; 4]) -> String {
    let channel = |((encoding, range), name): ((&Encoding, Range), &str)| {
        let [low, high] = [range.low, range.high].map(|end| match encoding {
            Encoding::Unorm(_) => encoding.encode(end).to_string(),
            Encoding::Half | Encoding::Single => format!("{end:?}"),
        });
        if low == high { format!("{name} {low}") } else { format!("{name} {low} to {high}") }
    };
    target.channels().iter().zip(ranges).zip(CHANNELS).map(channel).collect::<Vec<_>>().join(", ")
}
