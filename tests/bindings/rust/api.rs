//! Tests of the safe API.

mod callbacks;
mod causes;
mod ensembles;
mod integrators;
mod lifetimes;
mod same_bits;
mod systems;
