//! Pauli noise, as Stim's language states it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChannelKind {
    /// One of the Paulis on one site or two, or none.
    Plain,
    /// The same on one site. The next bit of the record says whether it struck, which it may do with the identity.
    Heralded,
    /// One product, with one chance.
    Correlated,
    /// The same, unless the latest correlated error struck, or an alternative to it did.
    Alternative,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Channel {
    /// With its arguments, such as `X_ERROR(0.01)`.
    pub name: String,
    pub kind: ChannelKind,
    /// That of each Pauli, in the order I, X, Y, Z or II, IX, … ZZ. A correlated channel has only one.
    pub chances: Vec<f64>,
}

impl Channel {
    pub fn is_heralded(&self) -> bool {
        self.kind == ChannelKind::Heralded
    }

    pub fn is_correlated(&self) -> bool {
        matches!(self.kind, ChannelKind::Correlated | ChannelKind::Alternative)
    }
}
