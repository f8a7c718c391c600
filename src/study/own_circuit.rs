//! What the studies of single circuits share: the settings `edits` and `stim`, and a user's own circuit.

mod reference;

pub use reference::{REFERENCE, with_reference};

use super::Cost;
use crate::{
    circuit::{Brickwork, Circuit, Edit, Edits, Effect, Instruction, MOST_OPERATIONS, Source},
    error::{Error, Result},
    formats::{
        File,
        stim::{self, Program},
    },
    settings::{Setting, Settings, quoted, table::*},
    simulate::trajectory,
};

/// Of a circuit's text in a link, which the page reads again at each change. A file may be longer.
pub const MOST_CHARACTERS: usize = 100_000;

/// What an operation takes, with its product and the slack of a growing list.
const OPERATION_BYTES: f64 = 160.0;

/// The value of `stim` that stands for the file given.
const FROM_FILE: &str = "file";

const EDITS: Setting<String> = Setting {
    absent: ("none", "None"),
    ..Setting::text(
        "edits",
        "Edits",
        "Changes to the circuit, such as t3_q5.Z,t4_q2.none,t2_g4.CX: measure qubit 5 in step 3, leave qubit 2 \
         unmeasured in step 4, and make the gate that begins on qubit 4 in step 2 a CX.",
    )
};

const STIM: Setting<String> = Setting {
    absent: ("none", "None"),
    ..Setting::text(
        "stim",
        "Own circuit",
        "A circuit in Stim's language, in place of a random one. On the command line, give it as --data FILE.stim.",
    )
};

/// The settings that make a random circuit.
const RANDOM: [&str; 9] = [
    WIDTH.name,
    DEPTH.name,
    RATE.name,
    CIRCUITS.name,
    GATES.name,
    LAYOUT.name,
    START.name,
    READOUT.name,
    DEPOLARIZE.name,
];

/// Marks the link of a run on a file, so that without the file it cannot pass for a random circuit's.
pub fn expect_file(settings: &mut Settings) {
    settings.supply(STIM.name, STIM.absent.0, FROM_FILE);
}

/// How the user departs from a study's random circuits.
#[derive(Clone, Default)]
pub struct Custom {
    pub edits: Edits,
    text: Option<String>,
    /// Settings that were given, and that the user's own circuit has no use for.
    unused: Vec<&'static str>,
}

impl Custom {
    /// After the settings of the random circuits, which a user's own sets aside.
    pub fn read(settings: &mut Settings) -> Result<Self> {
        let edits = settings.optional(&EDITS, "none")?.unwrap_or_default().parse().map_err(refuse_edit)?;
        let text = settings.optional(&STIM, "none")?;
        if text.as_ref().is_some_and(|text| text.chars().count() > MOST_CHARACTERS) {
            let message = format!(
                "A circuit in a link may have {MOST_CHARACTERS} characters. Shorten it with REPEAT, or give it to \
                 the command line as --data FILE.stim."
            );
            return Err(Error::in_setting(STIM.name, message));
        }
        let unused = if text.is_some() { settings.set_aside(&RANDOM) } else { Vec::new() };
        Ok(Self { edits, text, unused })
    }

    pub fn is_empty(&self) -> bool {
        self.edits.is_empty() && !self.is_own()
    }

    pub fn is_own(&self) -> bool {
        self.text.is_some()
    }

    /// The user's own circuit as they typed it.
    pub fn typed(&self) -> Option<&str> {
        self.text.as_deref().filter(|&text| text != FROM_FILE)
    }

    /// Reads the user's own circuit, if there is one, and says in `notes` what was made of it.
    pub fn program(&self, data: &[File], notes: &mut Vec<String>) -> Result<Option<Program>> {
        let refuse = |message: &str| -> Result<Program> { Err(Error::in_setting(STIM.name, message)) };
        let program = match (self.typed(), data) {
            _ if !self.is_own() => return Ok(None),
            (Some(text), []) => stim::read(text).or_else(|error| refuse(&error.message))?,
            // The page sends every job with files to a bundle that has the readers.
            (None, [file]) if const { cfg!(any(feature = "files", not(target_arch = "wasm32"))) } => {
                stim::read_file(file)?
            }
            (Some(_), _) => refuse("Give a circuit either as stim or as a file, and not both.")?,
            (None, []) => {
                refuse("This link's circuit came from a file, which a link does not hold. Give it again.")?
            }
            (None, _) => refuse(&format!("Give one Stim file at a time, not {}.", data.len()))?,
        };
        if !self.unused.is_empty() {
            notes.push(format!("Not used, since the circuit is your own: {}.", self.unused.join(", ")));
        }
        if !program.passed_over.is_empty() {
            notes.push(format!("Passed over, as annotations: {}.", program.passed_over.join(", ")));
        }
        if program.operations.iter().any(|operation| {
            matches!(operation.instruction(), Instruction::Reset(..) | Instruction::Noise(..))
        }) {
            notes.push(
                "Entropies are those of a single run, as if the errors that struck and what each reset erased were \
                 known. So Pauli noise changes none of them, and a reset counts as a measurement."
                    .into(),
            );
        }
        Ok(Some(program))
    }

    /// Refuses a random circuit that is too large to be written out for its edits.
    pub fn require_editable(&self, circuit: &Brickwork) -> Result<()> {
        if self.edits.is_empty() || operation_count(&(*circuit).into()) <= MOST_OPERATIONS as f64 {
            return Ok(());
        }
        let message =
            format!("A circuit with edits may have {MOST_OPERATIONS} gates and measurements. Lower L or T.");
        Err(Error::in_setting(EDITS.name, message))
    }

    /// What a job on a circuit costs, once the circuit is read and edited.
    pub fn cost(&self, circuit: &Circuit, job: Cost) -> Cost {
        let count = operation_count(circuit);
        let [own, edited] = [self.is_own(), !self.edits.is_empty()].map(|is_held| f64::from(is_held) * count);
        Cost {
            seconds: job.seconds + 1e-7 * (own + edited),
            shared_bytes: job.shared_bytes + OPERATION_BYTES * own,
            remedy: if self.is_own() {
                (None, "Give a shorter circuit, or lower shots.")
            } else {
                job.remedy
            },
            ..job.holding(2.0 * OPERATION_BYTES * edited)
        }
    }
}

/// For a random circuit, about how many.
pub fn operation_count(circuit: &Circuit) -> f64 {
    let of_brickwork = |brickwork: &Brickwork| {
        let per_gate = if brickwork.noise.depolarize > 0.0 { 2.0 } else { 1.0 };
        per_gate * brickwork.gate_count() + brickwork.expected_measurements() + brickwork.depth as f64
    };
    circuit.brickwork().map_or(circuit.operations().len() as f64, of_brickwork)
}

pub fn refuse_edit(item: String) -> Error {
    let message = format!(
        "edits cannot take {}. Each names a place of its own, then what to put there: t3_q5.Z measures a qubit along \
         X, Y or Z, t3_b5.XX measures a bond, t3_g4.CX makes a gate any that Stim names, and .none removes any of these.",
        quoted(&item)
    );
    Error::in_setting(EDITS.name, message)
}

/// Says which edits a circuit had no place for.
pub fn unused_note(circuit: &Circuit, effect: &Effect) -> Option<String> {
    let (unused, width, depth) =
        (Vec::from_iter(effect.unused.iter().map(Edit::to_string)), circuit.sites(), circuit.steps());
    (!unused.is_empty()).then(|| {
        format!(
            "With L = {width} and T = {depth} these edits have no place, and were not used: {}.",
            unused.join(", ")
        )
    })
}

/// For a circuit in Stim's language, the entropy in bits of each region after each step. `go_on` is told each step
/// and their number, and can stop the run.
///
/// ```
/// let text = "H 0\nCX 0 1\nTICK\nM 1";
/// let entropies = entlab::study::own_circuit::entropies(text, &[vec![0], vec![0, 1]], &mut |_, _| true)?;
/// assert_eq!(entropies, [[1.0, 0.0], [0.0, 0.0]]);
/// # Ok::<(), entlab::error::Error>(())
/// ```
pub fn entropies(
    text: &str,
    regions: &[Vec<usize>],
    go_on: &mut dyn FnMut(usize, usize) -> bool,
) -> Result<Vec<Vec<f64>>> {
    let (circuit, mut regions) = (stim::read(text)?.into_circuit(), regions.to_vec());
    for region in &mut regions {
        region.sort_unstable();
        if let Some(site) = region.last().filter(|&&site| site >= circuit.sites()) {
            let last = circuit.sites() - 1;
            return Err(Error::refused(format!(
                "A region names qubit {site}, but the circuit's are 0 to {last}."
            )));
        }
        if let Some(pair) = region.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Error::refused(format!("A region names qubit {} twice.", pair[0])));
        }
    }
    let mut state = trajectory(&circuit, circuit.outline.seed);
    let after = |step| {
        if !go_on(step, circuit.steps()) {
            return Err(Error::stopped());
        }
        state.run_to(step);
        Ok(regions.iter().map(|region| state.entropies(region, &[region.len()])[0]).collect())
    };
    (1..=circuit.steps()).map(after).collect()
}
