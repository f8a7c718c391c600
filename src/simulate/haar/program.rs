//! Orders a circuit's instructions so that the state vector stays short, and works out where each qubit is.

use super::state::{Entries, Input, single_precision};
use crate::circuit::{Clifford, Instruction, Product, Seed, Source, haar_unitary};

#[derive(Clone, Copy, Debug)]
pub enum Qubit {
    /// This bit of the vector's index.
    Live(u32),
    /// The latest outcome at this site, or 0 before any.
    Classical { site: usize },
}

impl Qubit {
    /// Bit s of `outcomes` is the latest at site s.
    pub fn input(self, outcomes: u64) -> Input {
        match self {
            Self::Live(bit) => Input::Live(bit),
            Self::Classical { site } => Input::Classical(outcomes >> site & 1 == 1),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// The record and the reference, with noise.
    Shots,
    /// The same without it.
    Replay,
    /// Every qubit, without noise.
    WholeState,
}

pub struct Program {
    pub commands: Vec<Command>,
    /// For the whole state: at the start and after each step, the site of each bit of the vector's index.
    pub live: Vec<Vec<usize>>,
}

pub enum Command {
    Gate(Box<Entries>, [Qubit; 2]),
    Depolarize(f64, [u32; 2]),
    Measure { qubit: Qubit, site: usize, measurement: usize },
    PairReference { site: usize },
    EndStep(usize),
}

/// A gate, its noise, and the index in the record of the measurement that follows it at each of its sites.
#[derive(Clone, Copy)]
struct Brick {
    /// A Haar gate's matrix is drawn only if the gate matters.
    gate: Gate,
    sites: [usize; 2],
    depolarize: f64,
    measurements: [Option<usize>; 2],
}

#[derive(Clone, Copy)]
enum Gate {
    Clifford(Clifford),
    Haar(Seed),
}

/// All that a circuit comes down to: two-qubit gates, and measurements of Z.
#[derive(Clone, Copy)]
enum Simple {
    Brick(Brick),
    Measure(usize),
    PairReference(usize),
    EndStep,
}

fn brick(gate: Gate, [first, second]: [usize; 2], depolarize: f64) -> Simple {
    // A one-qubit gate leaves its second site alone, so any other serves.
    let sites = [first, if first == second { usize::from(first == 0) } else { second }];
    Simple::Brick(Brick { gate, sites, depolarize, measurements: [None; 2] })
}

/// Turns a product into Z on its first site, measures that, and turns it back.
fn measure_product(product: &Product, simple: &mut Vec<Simple>) {
    let gates = Clifford::gathering(product).map(|(gate, sites)| brick(Gate::Clifford(gate), sites, 0.0));
    simple.extend(gates.clone().chain([Simple::Measure(product[0].0)]).chain(gates.rev()));
}

fn simplify(source: &impl Source, is_noisy: bool) -> Vec<Simple> {
    // A mixed site is half of a Bell pair, whose other half is a site past the end.
    let pair = |site| brick(Gate::Clifford(Clifford::BELL), [site, source.sites() + site], 0.0);
    let mut simple = Vec::from_iter((0..source.sites()).filter(|_| source.starts_mixed()).map(pair));
    source.for_each(|instruction| match instruction {
        Instruction::Clifford(gate, sites) => simple.push(brick(Gate::Clifford(gate), sites, 0.0)),
        Instruction::Haar(seed, sites) => simple.push(brick(Gate::Haar(seed), sites, 0.0)),
        Instruction::Depolarize(chance, sites) => match simple.last_mut() {
            _ if !is_noisy => {}
            Some(Simple::Brick(last)) if last.sites == sites && last.depolarize == 0.0 => {
                last.depolarize = chance
            }
            _ => simple.push(brick(Gate::Clifford(Clifford::IDENTITY), sites, chance)),
        },
        Instruction::Measure(product) => measure_product(product, &mut simple),
        Instruction::PairReference(site) => simple.push(Simple::PairReference(site)),
        Instruction::EndStep => simple.push(Simple::EndStep),
        _ => panic!("only a Clifford circuit may have this instruction"),
    });
    simple
}

/// Drops the gates that no later measurement depends on: they change neither the record nor the reference.
fn drop_idle_gates(simple: &mut Vec<Simple>) {
    let mut matters = 0_u64;
    simple.reverse();
    simple.retain(|operation| {
        match *operation {
            Simple::Brick(Brick { sites: [first, second], .. }) => {
                let both = 1 << first | 1 << second;
                if matters & both == 0 {
                    return false;
                }
                matters |= both;
            }
            Simple::Measure(site) => matters |= 1 << site,
            _ => {}
        }
        true
    });
    simple.reverse();
}

#[derive(Default)]
struct Compiler {
    /// The site of each bit of the index.
    live: Vec<usize>,
    /// Bricks on different sites, which commute, and are yet to be put in order.
    layer: Vec<Brick>,
    program: Vec<Command>,
}

impl Compiler {
    fn qubit(&self, site: usize) -> Qubit {
        self.live
            .iter()
            .position(|&live| live == site)
            .map_or(Qubit::Classical { site }, |bit| Qubit::Live(bit as u32))
    }

    fn wake(&mut self, site: usize) -> u32 {
        match self.qubit(site) {
            Qubit::Live(bit) => bit,
            Qubit::Classical { .. } => {
                self.live.push(site);
                self.live.len() as u32 - 1
            }
        }
    }

    fn measure(&mut self, site: usize, measurement: usize) {
        self.program.push(Command::Measure { qubit: self.qubit(site), site, measurement });
        self.live.retain(|&live| live != site);
    }

    /// Bricks that shrink the vector go first, and those that grow it last.
    fn end_layer(&mut self) {
        let mut bricks = std::mem::take(&mut self.layer);
        bricks.sort_by_key(|brick| {
            let woken = brick.sites.iter().filter(|site| !self.live.contains(site)).count();
            woken as isize - brick.measurements.iter().flatten().count() as isize
        });
        for Brick { gate, sites, depolarize, measurements } in bricks {
            let unitary = match gate {
                Gate::Clifford(gate) => gate.unitary(),
                Gate::Haar(seed) => haar_unitary(seed),
            };
            let qubits = sites.map(|site| self.qubit(site));
            self.program.push(Command::Gate(Box::new(single_precision(&unitary)), qubits));
            let bits = sites.map(|site| self.wake(site));
            if depolarize > 0.0 {
                self.program.push(Command::Depolarize(depolarize, bits));
            }
            for (site, measurement) in sites.into_iter().zip(measurements) {
                if let Some(measurement) = measurement {
                    self.measure(site, measurement);
                }
            }
        }
    }

    /// Where a brick of the layer keeps the measurement that follows it at a site.
    fn slot(&mut self, site: usize) -> Option<&mut Option<usize>> {
        let brick = self.layer.iter_mut().find(|brick| brick.sites.contains(&site))?;
        Some(&mut brick.measurements[usize::from(brick.sites[1] == site)])
    }
}

pub fn compile(source: &impl Source, purpose: Purpose) -> Program {
    assert!(source.sites() <= 32, "no state vector is that long");
    let mut simple = simplify(source, purpose == Purpose::Shots);
    if purpose != Purpose::WholeState {
        drop_idle_gates(&mut simple);
    }
    let mut live = vec![Vec::new()];
    let (mut compiler, mut measured, mut step) = (Compiler::default(), 0, 0);
    for operation in simple {
        let joins_layer = match operation {
            Simple::Brick(brick) => brick.sites.iter().all(|&site| compiler.slot(site).is_none()),
            Simple::Measure(site) => compiler.slot(site).is_none_or(|slot| slot.is_none()),
            _ => false,
        };
        if !joins_layer {
            compiler.end_layer();
        }
        match operation {
            Simple::Brick(brick) => compiler.layer.push(brick),
            Simple::Measure(site) => {
                match compiler.slot(site) {
                    Some(slot) => *slot = Some(measured),
                    None => compiler.measure(site, measured),
                }
                measured += 1;
            }
            Simple::PairReference(site) => {
                assert!(!compiler.live.contains(&site), "the reference is paired with a measured site");
                compiler.program.push(Command::PairReference { site });
                compiler.wake(site);
            }
            Simple::EndStep => {
                compiler.program.push(Command::EndStep(step));
                live.extend((purpose == Purpose::WholeState).then(|| compiler.live.clone()));
                step += 1;
            }
        }
    }
    compiler.end_layer();
    Program { commands: compiler.program, live }
}
