//! The decode study's settings: how to learn, and the answers to what a file does not say.

use crate::{
    circuit::{Axis, Layout},
    error::Result,
    formats::{
        layout::MOST_STEPS_OR_SITES,
        shots::{Answers, Format, Label, MOST_BITS},
    },
    known,
    learn::{
        Auto, Decoder, Linear, Parity,
        neural::{Cnn, Mlp},
    },
    settings::{Kind, Setting, Settings, table},
};

const FROM_THE_FILE: (&str, &str) = ("auto", "From the file");

/// What `decoder` can be. It is no [`Decoder`] itself, or the first download, which reads settings, would hold them all.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Method {
    Auto,
    Parity,
    Linear,
    Mlp,
    Cnn,
    /// It is told the circuit, and learns nothing.
    Model,
}

impl Method {
    pub fn learner(self) -> Option<&'static dyn Decoder> {
        Some(match self {
            Self::Auto => &Auto,
            Self::Parity => &Parity,
            Self::Linear => &Linear,
            Self::Mlp => &Mlp::PerAxis,
            Self::Cnn => &Cnn,
            Self::Model => return None,
        })
    }
}

pub const DECODER: Setting<Method> = Setting::choice(
    "decoder",
    "Decoder",
    &[
        ("auto", "Automatic", Method::Auto),
        ("parity", "Parity", Method::Parity),
        ("linear", "Linear", Method::Linear),
        ("mlp", "MLP", Method::Mlp),
        ("cnn", "CNN", Method::Cnn),
        (known::NAME, "Model", Method::Model),
    ],
    "A parity of the record suits Clifford circuits, noisy ones too. A weighted count of the outcomes suits a conserved \
     charge, and a network any other gates. The automatic choice tries the first two and the small network, and keeps \
     the best on validation shots. The model is told the circuit by its manifest, and is what decodes a design.",
);

pub const SHOTS: Setting<usize> = Setting {
    help: "The most shots to learn from. The rest, and always a fifth, are held out to score the decoder.",
    ..table::SHOTS
};

pub const SITE: Setting<usize> = Setting::integer(
    "site",
    "Site of the Bell pair",
    0,
    MOST_STEPS_OR_SITES as u64,
    "The qubit that was paired with the reference. The light-cone box needs it, unless a circuit says.",
);

pub const LAYOUT: Setting<Layout> = Setting {
    help: "The light-cone box wraps on a ring, and stops at the ends of a line. It is a ring unless a circuit says.",
    absent: FROM_THE_FILE,
    ..table::LAYOUT
};

const FORMAT: Setting<Format> = Setting {
    absent: FROM_THE_FILE,
    ..Setting::choice(
        "format",
        "Format",
        &[
            ("csv", "A column for each bit", Format::Csv),
            ("01", "Stim 01: first bit on the left", Format::Stim01),
            ("qiskit", "Qiskit: first bit on the right", Format::Qiskit),
            ("b8", "Stim b8", Format::StimB8),
        ],
        "For files whose name and content leave it open.",
    )
};

const LABEL: Setting<Label> = Setting {
    kind: Kind::Integer { min: 0, max: MOST_BITS as u64 },
    meaning: |value| Some(Label::At(value.as_u64()? as usize)),
    absent: FROM_THE_FILE,
    ..Setting::choice(
        "label",
        "Label bit",
        &[
            ("first", "First measured", Label::At(0)),
            ("last", "Last measured", Label::Last),
            ("file", "One file for each label", Label::File),
        ],
        "Which bit is the reference's outcome, in the order of measurement: first, last, or its position from 0. With file, none is: of two files, the first by name has label 0.",
    )
};

const LABEL_AXIS: Setting<Axis> = Setting {
    absent: FROM_THE_FILE,
    ..Setting::choice(
        "label_axis",
        "Axis of the label",
        &[("X", "X", Axis::X), ("Y", "Y", Axis::Y), ("Z", "Z", Axis::Z)],
        "Along which the reference was measured. A file's name can say it, by ending in _X, _Y or _Z.",
    )
};

const BITS: Setting<usize> = Setting::integer(
    "bits",
    "Record length",
    0,
    MOST_BITS as u64,
    "The measurements in one shot, without the label. Only b8 and hexadecimal files need it.",
);

const SITES: Setting<usize> = Setting {
    absent: FROM_THE_FILE,
    ..Setting::integer(
        "L",
        "Qubits",
        1,
        MOST_STEPS_OR_SITES as u64,
        "The number of sites, for files that do not show where a step or the ring ends.",
    )
};

pub fn answers(settings: &mut Settings) -> Result<Answers> {
    Ok(Answers {
        format: settings.optional(&FORMAT, "auto")?,
        label: settings.optional(&LABEL, "auto")?,
        axis: settings.optional(&LABEL_AXIS, "auto")?,
        bits: settings.optional(&BITS, "auto")?,
        sites: settings.optional(&SITES, "auto")?,
    })
}
