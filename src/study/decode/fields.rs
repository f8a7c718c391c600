//! The decode study's settings: how to learn, and the answers to what a file does not say.

use crate::{
    formats::{
        layout::{MOST_STEPS_OR_SITES, read_axis},
        shots::{Answers, Format, Label},
    },
    settings::{Field, Setting, Settings, table},
};

/// Far more measurements than any device makes in one shot.
const MOST_BITS: u64 = 10_000_000;

pub const DECODER: Setting = Setting {
    words: table::DECODER.words.split_at(1).1,
    help: "A search for a parity suits Clifford circuits, noisy ones too. For any other gates, choose a network.",
    ..table::DECODER
};

pub const SHOTS: Setting = Setting {
    help: "The most shots to learn from. The rest, and always a fifth, are held out to score the decoder.",
    ..table::SHOTS
};

pub const SITE: Setting = Setting::integer(
    "site",
    "Site of the Bell pair",
    0,
    MOST_STEPS_OR_SITES as u64,
    "The qubit that was paired with the reference. The light-cone box needs it, unless a circuit says.",
)
.or_auto();

const FORMAT: Setting = Setting::choice(
    "format",
    "Format",
    &[
        ("auto", "From the file"),
        ("csv", "A column for each bit"),
        ("01", "Stim 01: first bit on the left"),
        ("qiskit", "Qiskit: first bit on the right"),
        ("b8", "Stim b8"),
    ],
    "For files whose name and content leave it open.",
);

const LABEL: Setting = Setting {
    words: &[("auto", "From the file"), ("first", "First measured"), ("last", "Last measured")],
    ..Setting::integer(
        "label",
        "Label bit",
        0,
        MOST_BITS,
        "Which bit is the reference's outcome, in the order of measurement: first, last, or its position from 0.",
    )
};

const LABEL_AXIS: Setting = Setting::choice(
    "label_axis",
    "Axis of the label",
    &[("auto", "From the file"), ("X", "X"), ("Y", "Y"), ("Z", "Z")],
    "Along which the reference was measured. A file's name can say it, by ending in _X, _Y or _Z.",
);

const BITS: Setting = Setting::integer(
    "bits",
    "Record length",
    0,
    MOST_BITS,
    "The measurements in one shot, without the label. Only b8 and hexadecimal files need it.",
)
.or_auto();

pub const FIELDS: &[&[Field]] = &[&[
    Field::one(&DECODER, "parity"),
    Field::one(&SHOTS, "auto"),
    Field::one(&table::WINDOW, "full"),
    Field::one(&SITE, "auto"),
    Field::one(&FORMAT, "auto"),
    Field::one(&LABEL, "auto"),
    Field::one(&LABEL_AXIS, "auto"),
    Field::one(&BITS, "auto"),
    Field::one(&table::SEED, "1"),
    Field::one(&table::DEVICE, "auto"),
]];

pub fn answers(settings: &Settings) -> Answers {
    let whole = |setting| settings.number(setting).map(|number| number as usize);
    Answers {
        format: match settings.word(&FORMAT) {
            "csv" => Some(Format::Csv),
            "01" => Some(Format::Stim01),
            "qiskit" => Some(Format::Qiskit),
            "b8" => Some(Format::StimB8),
            _ => None,
        },
        label: match settings.word(&LABEL) {
            "first" => Some(Label::At(0)),
            "last" => Some(Label::Last),
            _ => whole(&LABEL).map(Label::At),
        },
        axis: read_axis(settings.word(&LABEL_AXIS)),
        bits: whole(&BITS),
    }
}
