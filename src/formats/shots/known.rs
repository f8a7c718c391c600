//! What manifests and exported circuits say of the shots beside them.

use super::names::Name;
use crate::{
    error::Result,
    formats::{
        File, Intake,
        intake::Unread,
        layout::{self, Description},
    },
    shots::Axis,
};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Known {
    /// By the circuit's name, in lower case.
    pub descriptions: BTreeMap<String, Description>,
    has_manifest: bool,
    /// The axis that a design gives each name, or that of its circuit files if they all have one.
    axes: BTreeMap<String, Option<Axis>>,
}

impl Known {
    pub fn from(descriptions: &[&File], intake: &mut Intake) -> Result<Self> {
        let mut known = Self::default();
        for file in descriptions.iter().filter(|file| layout::is_manifest(file)) {
            known.has_manifest = true;
            for (name, described) in layout::read_manifest(file)? {
                known.axes.insert(name.to_lowercase(), described.axis);
                known.learn(file, name.to_lowercase(), described)?;
            }
        }
        for file in descriptions.iter().filter(|file| layout::is_circuit(file)) {
            let key = Name::of(&file.name).key;
            if known.has_manifest && known.descriptions.contains_key(&key) {
                continue;
            }
            let read = |_: &mut Intake| {
                layout::read_circuit(file).map_err(if layout::is_described(file) {
                    Unread::Refused
                } else {
                    Unread::Stray
                })
            };
            if let Some((described, axis)) = intake.attempt(file, read)? {
                known.learn(file, key.clone(), described)?;
                known.axes.entry(key).or_insert(Some(axis)).take_if(|earlier| *earlier != axis);
            }
        }
        Ok(known)
    }

    fn learn(&mut self, file: &File, key: String, described: Description) -> Result<()> {
        if self.descriptions.get(&key).is_some_and(|earlier| *earlier != described) {
            return Err(file.refuse(format!(
                "another file describes a different circuit called {key}. Decode them apart."
            )));
        }
        self.descriptions.insert(key, described);
        Ok(())
    }

    /// The name, with the axis of its circuit if that is the only one of that name. One file of shots beside one
    /// circuit belongs to it, whatever their names.
    pub fn identify(&self, path: &str, is_alone: bool) -> (Name, Option<&Description>) {
        let mut name = Name::of(path);
        let only = self
            .descriptions
            .keys()
            .next()
            .filter(|_| is_alone && self.descriptions.len() == 1 && !self.has_manifest);
        let key = only.unwrap_or(&name.key).clone();
        name.axis = name.axis.or(self.axes.get(&key).copied().flatten());
        (name, self.descriptions.get(&key))
    }
}
