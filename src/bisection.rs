//! Where a condition on a number stops holding.

/// Halves a range so many times. `is_below` holds from its first end up to some value, and not beyond.
pub fn bisect([mut low, mut high]: [f64; 2], times: u32, is_below: &dyn Fn(f64) -> bool) -> [f64; 2] {
    for _ in 0..times {
        let middle = (low + high) / 2.0;
        if is_below(middle) { low = middle } else { high = middle }
    }
    [low, high]
}
