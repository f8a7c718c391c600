//! The roles that a reader has for columns, and what is known of each column.

use super::names::{is_among, plain};

pub struct Role {
    /// As `columns` spells it.
    pub name: &'static str,
    /// Completes “the column of …”.
    pub meaning: &'static str,
    /// Plain names that settle it, set off by spaces.
    pub names: &'static str,
    /// Plain names that suggest it. They hold only while no spare column could have the role instead.
    pub hints: &'static str,
    /// Whether a cell could be of this role.
    pub fits: fn(&str) -> bool,
}

pub const UNUSED: Role =
    Role { name: "unused", meaning: "nothing that is used", names: "", hints: "", fits: |_| true };

/// What one reader looks for.
pub struct Kind {
    pub roles: &'static [Role],
    /// The role of a plain name that follows a pattern. It is [`UNUSED`] for a column that is known to change nothing.
    pub by_pattern: fn(&str) -> Option<&'static Role>,
    /// Further names, as written, by which the reader knows a column.
    pub is_name: fn(&str) -> bool,
    pub is_value: fn(&str) -> bool,
}

impl Kind {
    /// Whether a name, as written, is one of this reader's.
    pub fn knows(&self, name: &str) -> bool {
        let plain = plain(name);
        self.roles.iter().any(|role| is_among(role.names, &plain) || is_among(role.hints, &plain))
            || (self.is_name)(name)
    }
}

/// How a column came by its role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grounds {
    Given,
    Name,
    Hint,
    Content,
    Position,
}

#[derive(Default)]
pub struct Column<'a> {
    /// As written, or `column 3`.
    pub name: String,
    pub plain: String,
    /// Nothing while it is spare.
    pub role: Option<(&'static str, Grounds)>,
    /// The first different values of a column that no name settled.
    pub values: Vec<&'a str>,
    /// Whether the question is about it.
    pub is_doubtful: bool,
}

impl Column<'_> {
    /// Most values suffice, so that a damaged cell is refused by its line and hides no column.
    pub fn fits(&self, role: &Role) -> bool {
        2 * self.values.iter().filter(|value| (role.fits)(value)).count() > self.values.len()
    }

    /// Whether it would fit without units in its cells, such as `15 s`.
    pub fn might_fit(&self, role: &Role) -> bool {
        let bare =
            self.values.iter().map(|value| value.trim_end_matches(|last: char| !last.is_ascii_digit()));
        Column { values: bare.collect(), ..Column::default() }.fits(role)
    }

    pub fn varies(&self) -> bool {
        self.values.len() > 1
    }

    pub fn has(&self, role: &Role) -> bool {
        self.role.is_some_and(|(name, _)| name == role.name)
    }
}
