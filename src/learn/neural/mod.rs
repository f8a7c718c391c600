//! The networks, in burn, and their one training loop.
