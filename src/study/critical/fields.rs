//! The settings of the critical study, whose defaults follow the protocol and the gates.

use crate::{
    settings::{Field, Setting, Settings, table::*},
    study::{ensemble::PHYSICS_FIELDS, teaching::TEACHING_FIELDS},
};

pub const PROTOCOL: Setting = Setting::choice(
    "protocol",
    "Protocol",
    &[("crossing", "Sharp: late entropy"), ("rate", "Paper's: early decay rate")],
    "The sharp protocol collapses the entropy itself, at a time that grows with L. The paper's collapses its \
     rate of decay after a few steps.",
);

pub const SCALED_TIME: Setting = Setting::real(
    "tau",
    "Time over size",
    1.0 / 4_096.0,
    64.0,
    "Each size is read at time τ·L, which must be a whole number.",
);

pub const READING: Setting = Setting::integer(
    "reading",
    "Steps per unit of time",
    1,
    2,
    "The paper's text makes its unit of time one layer of gates with its measurements. Its numbers fit two.",
);

pub const DYNAMICAL_EXPONENT: Setting = Setting::real(
    "z",
    "Dynamical exponent z",
    0.5,
    1.5,
    "The paper's protocol can fit z, or hold it fixed. The sharp one assumes 1.",
)
.or_auto();

pub fn is_rate(settings: &Settings) -> bool {
    settings.word(&PROTOCOL) == "rate"
}

pub fn is_haar(settings: &Settings) -> bool {
    settings.word(&GATES) == "haar"
}

/// One of the defaults for the sharp protocol, for the same with Haar gates, and for the paper's.
fn pick(settings: &Settings, defaults: [&str; 3]) -> String {
    defaults[if is_rate(settings) { 2 } else { usize::from(is_haar(settings)) }].to_owned()
}

pub const FIELDS: &[&[Field]] = &[
    &[Field::one(&PROTOCOL, "crossing")],
    PHYSICS_FIELDS,
    &[
        Field::derived_list(&WIDTH, |settings| pick(settings, ["8,16,24", "6,8,10", "32,48,64"])),
        Field::derived_list(&RATE, |settings| {
            let near = "0.1,0.12,0.14,0.16,0.18,0.2,0.22";
            pick(settings, [near, "0.1,0.13,0.15,0.17,0.19,0.21,0.24", "0.05,0.1,0.15,0.2,0.25,0.3"])
        }),
        Field::derived(&CIRCUITS, |settings| pick(settings, ["600", "400", "10000"])),
        Field::one(&SEED, "1"),
        Field::derived(&START, |settings| pick(settings, ["scrambled", "scrambled", "product"])),
        Field::derived(&SCALED_TIME, |settings| pick(settings, ["4", "2", "0.0625"])),
        Field::one(&READING, "1"),
        Field::one(&DYNAMICAL_EXPONENT, "1"),
        Field::derived(&DECODER, |settings| if is_haar(settings) { "none" } else { "parity" }.into()),
        Field::one(&SHOTS, "auto"),
    ],
    TEACHING_FIELDS,
];
