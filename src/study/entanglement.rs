//! The entanglement of the chain itself: of its halves, its quarters and every first stretch of it.

mod figures;
pub mod job;
pub mod picture;
mod single;

use super::{
    Preset, Study, TallyOf,
    ensemble::{Ensemble, Physics},
    own_circuit::Custom,
    sweep::Sweep,
};
use crate::{
    circuit::{Brickwork, Circuit, GateSet, Noise, Start},
    error::Result,
    formats::File,
    plot::Figure,
    report::{Column, Estimate, Report},
    settings::{Setting, Settings, table::*},
    table,
};
use job::{Regions, estimate};
use single::Singles;

/// Four quarters need four sites. The most is where one state no longer fits in a few gigabytes.
pub const CHAIN_WIDTH: Setting<usize> = Setting::integer("L", WIDTH.label, 4, 65_536, WIDTH.help);

const CHAIN_DEPTH: Setting<usize> = Setting::integer(
    "T",
    DEPTH.label,
    1,
    1 << 20,
    "The number of steps. Automatic is 4L for each L, by which time the entanglement has settled.",
);

const CHAIN_START: Setting<Start> = Setting {
    words: &[START.words[0], START.words[1], ("mixed", "Mixed", Start::Mixed)],
    help: "All qubits start in |0⟩, or maximally mixed, each as a fair coin. A scrambled start first runs 2L layers of \
           gates, or joins an Ising chain in one cluster.",
    ..START
};

const TIMES: Setting<usize> = Setting::integer(
    "times",
    "Times read",
    1,
    1_024,
    "At how many steps to read the entropies, at most. They are spread evenly in log t, and end with the last step.",
);

pub struct Entanglement {
    ensemble: Ensemble,
    depth: Option<usize>,
    job: Regions,
    pub custom: Custom,
}

table! {
    struct EntanglementRow in "entanglement" {
        width as "L": usize,
        /// A user's own circuit has none.
        rate as "p": Option<f64>,
        t: usize,
        circuits: u64,
        half: Option<Estimate>,
        mutual as "I2": Option<Estimate>,
        tripartite as "I3": Option<Estimate>,
        total: Option<Estimate>,
    }

    struct ProfileRow in "profile" { width as "L": usize, rate as "p": Option<f64>, size: usize, entropy: Option<Estimate>, }

    /// What `half` gains at the last step for each doubling of L, between two successive sizes.
    struct DoublingRow in "doubling" {
        rate as "p": f64,
        smaller as "L_from": usize,
        larger as "L_to": usize,
        gain: Option<Estimate>,
    }
}

impl Entanglement {
    fn depth(&self, width: usize) -> usize {
        self.depth.unwrap_or(4 * width)
    }

    fn templates(&self) -> Vec<Brickwork> {
        let templates = self.ensemble.templates(|width| self.depth(width)).into_iter();
        templates.map(|template| Brickwork { has_reference: false, ..template }).collect()
    }

    /// Without their edits: the user's own circuit, or one for each L and p. As in the circuit study its seed ignores
    /// both, so moving a slider extends it.
    pub fn shown(&self, data: &[File], notes: &mut Vec<String>) -> Result<Vec<Circuit>> {
        if let Some(program) = self.custom.program(data, notes)? {
            return Ok(vec![program.into_circuit()]);
        }
        let seed = self.ensemble.seed.named("circuit");
        Ok(self
            .templates()
            .into_iter()
            .map(|template| Brickwork { seed, ..template }.member(0).into())
            .collect())
    }
}

/// Circuits of different sizes are independent, so their errors add in squares.
fn doublings(mut halves: Vec<(f64, usize, Estimate)>, report: &mut Report) {
    halves.sort_by(|left, right| left.0.total_cmp(&right.0).then(left.1.cmp(&right.1)));
    for pair in halves.windows(2).filter(|pair| pair[0].0 == pair[1].0) {
        let ((rate, smaller, low), (_, larger, high)) = (pair[0], pair[1]);
        let steps = libm::log2(larger as f64 / smaller as f64);
        let gain = Estimate {
            value: (high.value - low.value) / steps,
            error: libm::hypot(low.error, high.error) / steps,
        };
        report.push(DoublingRow { rate, smaller, larger, gain: Some(gain) });
    }
}

impl Study for Entanglement {
    const NAME: &str = "entanglement";
    const CAN_TRAIN: bool = false;
    const QUESTION: &str = "Does a chain's entanglement grow with its length?";
    const READS_CIRCUIT: bool = true;
    const PRESETS: &[Preset] = &[
        Preset { label: "Volume law, logarithm and area law", settings: "p=0.08,0.16,0.3" },
        Preset { label: "The logarithm at p_c", settings: "L=16,32,64,128,256&p=0.16&circuits=200" },
        Preset {
            label: "Purifying, or protecting",
            settings: "start=mixed&L=16,32,64&p=0.1,0.16,0.25&circuits=100&times=24",
        },
        Preset {
            label: "I_3 crosses at p_c",
            settings: "L=16,32,64&p=0.12,0.14,0.16,0.18,0.2&circuits=1000&times=1",
        },
        Preset {
            label: "Measurements only: percolation",
            settings: "gates=ising&p=0.35,0.5,0.65&circuits=400",
        },
        Preset { label: "Haar gates", settings: "gates=haar" },
    ];

    type Work = (Sweep<Regions>, Singles);

    fn read(settings: &mut Settings) -> Result<Self> {
        let read_physics = |settings: &mut Settings| {
            let (gates, layout) = (settings.one(&GATES, "clifford")?, settings.one(&LAYOUT, "ring")?);
            Ok(Physics { gates, layout, noise: Noise::default() })
        };
        let physics = read_physics(settings)?;
        let widths = physics.widths(settings, &CHAIN_WIDTH, physics.by_gates("8,16,32,64", "4,8,12"))?;
        let depth = settings.optional(&CHAIN_DEPTH, "auto")?;
        let rates = if physics.gates == GateSet::Ising { "0.3,0.5,0.7" } else { "0.08,0.16,0.3" };
        let ensemble = Ensemble {
            widths,
            rates: settings.list(&RATE, physics.by_gates(rates, rates))?,
            circuits: settings.one(&CIRCUITS, physics.by_gates("100", "30"))?,
            seed: settings.seed()?,
            start: settings.one(&CHAIN_START, "product")?,
            physics: read_physics(settings)?,
        };
        let custom = Custom::read(settings)?;
        let times = settings.one(&TIMES, if custom.is_own() { "1024" } else { "12" })?;
        Ok(Self { ensemble, depth, job: Regions { times, has_profile: true }, custom })
    }

    fn table_cells(&self) -> f64 {
        if self.custom.is_own() {
            return 0.0;
        }
        let cells = |&width: &usize| {
            let rows = self.job.times.min(self.depth(width));
            (rows * EntanglementRow::WIDTH + (width + 1) * ProfileRow::WIDTH + DoublingRow::WIDTH) as f64
        };
        self.ensemble.rates.len() as f64 * self.ensemble.widths.iter().map(cells).sum::<f64>()
    }

    fn plan(&self, data: &[File]) -> Result<Self::Work> {
        let (mut templates, mut circuits, mut notes) = (self.templates(), Vec::new(), Vec::new());
        if !self.custom.is_empty() {
            (templates, circuits) = (Vec::new(), self.shown(data, &mut notes)?);
        }
        for brickwork in circuits.iter().filter_map(Circuit::brickwork) {
            self.custom.require_editable(brickwork)?;
            notes = vec![
                "With edits, each L and p has just the one circuit that is drawn: these are not means, and circuits \
                 is not used."
                    .into(),
            ];
        }
        let singles = Singles { job: self.job, circuits, custom: self.custom.clone(), notes };
        Ok((Sweep::new(self.job, templates, self.ensemble.circuits), singles))
    }

    fn report(
        &self,
        (sweep, singles): &Self::Work,
        (tally, single): &TallyOf<Self>,
        report: &mut Report,
    ) -> Result<()> {
        if !self.custom.is_empty() {
            singles.write(single, report);
            return Ok(());
        }
        let mut halves = Vec::new();
        for (&Brickwork { width, rate, depth, start, .. }, sums) in sweep.results(tally) {
            // A pure chain has no entropy as a whole, and neither has a region of no sites.
            let exactly_zero = Some(Estimate { value: 0.0, error: 0.0 });
            for (t, at) in self.job.steps(depth).into_iter().zip(&sums.by_time) {
                let [half, mutual, tripartite] = [&at.half, &at.mutual, &at.tripartite].map(estimate);
                let total = if start == Start::Mixed { estimate(&at.total) } else { exactly_zero };
                report.push(EntanglementRow {
                    width,
                    rate: Some(rate),
                    t,
                    circuits: at.half.count(),
                    half,
                    mutual,
                    tripartite,
                    total,
                });
                halves.extend(half.filter(|_| t == depth).map(|half| (rate, width, half)));
            }
            for (size, mean) in sums.profile.iter().enumerate() {
                let is_zero = size == 0 || size == width && start != Start::Mixed;
                report.push(ProfileRow {
                    width,
                    rate: Some(rate),
                    size,
                    entropy: if is_zero { exactly_zero } else { estimate(mean) },
                });
            }
        }
        doublings(halves, report);
        let phase = |&width: &usize| {
            [1, 2, 3].map(|quarter| (quarter * width / 4 + width / 2 + self.depth(width)) % 2)
        };
        let widths = &self.ensemble.widths;
        if self.ensemble.physics.gates != GateSet::Ising
            && widths.iter().any(|width| phase(width) != phase(&widths[0]))
        {
            report.notes.push(
                "The last layer of gates crosses the cuts at some of these sizes and not at others, which shifts their \
                 entropies. Sizes that are all multiples of 8 compare cleanly."
                    .into(),
            );
        }
        Ok(())
    }

    fn figures(&self, report: &Report) -> Result<Vec<Figure>> {
        let (rows, profile) = (report.rows()?, report.rows()?);
        Ok(if self.custom.is_empty() {
            figures::figures(self, &rows, &profile)
        } else {
            figures::of_singles(&rows, &profile)
        })
    }
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;
