//! Settles which bit of a row is the label, and where the others were measured.

use super::{Block, Context, Label, contradiction};
use crate::{
    error::Result,
    formats::{
        layout::{MOST_STEPS_OR_SITES, Spot},
        text::plural,
    },
};

/// Far more measurements than any device makes in one shot.
pub const MOST_BITS: usize = 10_000_000;

pub struct Arrangement {
    pub label: usize,
    /// By step, then site. If the file names no places, the record is one step with a site for each bit.
    pub spots: Vec<Spot>,
    pub has_places: bool,
    /// For each bit of a row, its index in the record; nothing for the label.
    pub measurements: Vec<Option<usize>>,
}

fn label_of(block: &Block, context: Context) -> Result<usize> {
    let (file, width) = (context.file, block.rows.width);
    let question = "does not say which bit is the reference's outcome. Set label to first, last or its position from 0, \
                    or to file if each file holds one outcome; or add the exported circuit or its manifest.";
    match (context.answers.label, &block.label) {
        (None | Some(Label::Last | Label::File), Some((own, _))) => Ok(*own),
        (Some(Label::At(bit)), Some((own, _))) if bit == *own => Ok(bit),
        (Some(Label::At(bit)), Some((_, source))) => {
            let given = if bit == 0 { "first".into() } else { bit.to_string() };
            Err(contradiction(file, "label", given, &format!("takes its labels from {source}")))
        }
        (Some(Label::At(bit)), None) if bit < width => Ok(bit),
        (Some(Label::At(bit)), None) => {
            Err(file.ask("label", &format!("has bits 0 to {}, so label cannot be {bit}.", width - 1)))
        }
        (None, None) => match context.described {
            // A shot of another length is refused once its label is known.
            Some(described) => Ok(described.label.min(width - 1)),
            None => Err(file.ask("label", question)),
        },
        (_, None) => Ok(width - 1),
    }
}

impl Arrangement {
    pub fn of(block: &Block, context: Context) -> Result<Self> {
        let (file, width) = (context.file, block.rows.width);
        if width > MOST_BITS {
            return Err(file.refuse(format!("its shots have {width} bits; the limit is {MOST_BITS}.")));
        }
        let label = label_of(block, context)?;
        if let Some(bits) = context.answers.bits.filter(|bits| bits + 1 != width) {
            return Err(contradiction(
                file,
                "bits",
                bits,
                &format!("has {} and a label", plural(width - 1, "measurement")),
            ));
        }
        let described = context.described.map(|described| &described.spots);
        if let Some(bits) = described.map(Vec::len).filter(|&bits| bits + 1 != width) {
            return Err(file.refuse(format!(
                "its shots have {}, and its circuit gives {bits} and a label.",
                plural(width, "bit")
            )));
        }
        if let Some(own) = context.described.filter(|own| own.axis.is_some() && own.label != label)
            && block.label.is_none()
        {
            return Err(contradiction(
                file,
                "label",
                label,
                &format!("has its label at bit {} in the design", own.label),
            ));
        }
        let mut own = block.spots.as_deref().map(<[Spot]>::to_vec);
        // In an image without labels, the label has a place too.
        own.iter_mut().filter(|spots| spots.len() == width).for_each(|spots| _ = spots.remove(label));
        let has_places = own.is_some() || described.is_some();
        let spots = own
            .or(described.cloned())
            .unwrap_or_else(|| (0..width - 1).map(|bit| Spot::at(1, bit)).collect());
        let mut ranked: Vec<(Spot, usize)> = spots.into_iter().zip(0..).collect();
        ranked.sort_unstable();
        let mut measurements = vec![None; width];
        for (measurement, &(_, index)) in ranked.iter().enumerate() {
            measurements[index + usize::from(index >= label)] = Some(measurement);
        }
        let spots: Vec<Spot> = ranked.iter().map(|&(spot, _)| spot).collect();
        if let Some(pair) = spots.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(file.refuse(format!("two columns are named {}.", pair[0])));
        }
        if let Some(&far) =
            spots.iter().find(|spot| has_places && spot.step.max(spot.site) > MOST_STEPS_OR_SITES)
        {
            return Err(
                file.refuse(format!("{} is past the limit of {MOST_STEPS_OR_SITES} steps or sites.", far))
            );
        }
        if described.is_some_and(|described| *described != spots) {
            return Err(file.refuse("its columns name other places than its circuit has."));
        }
        Ok(Self { label, spots, has_places, measurements })
    }

    /// Steps and sites.
    pub fn extent(&self) -> [usize; 2] {
        self.spots
            .iter()
            .fold([1, 1], |[steps, sites], &Spot { step, site, .. }| [steps.max(step), sites.max(site + 1)])
    }

    pub fn describe_label(&self, block: &Block) -> String {
        match &block.label {
            Some((_, source)) => source.clone(),
            None if self.label == self.spots.len() => "last measured".into(),
            None if self.label == 0 => "first measured".into(),
            None => format!("bit {}", self.label),
        }
    }

    pub fn describe_places(&self) -> String {
        match self.spots[..] {
            _ if !self.has_places => "not named".into(),
            [] => "none".into(),
            [only] => only.to_string(),
            [first, .., last] => format!("{} … {}", first, last),
        }
    }
}
