//! Tests of the safe API.

mod callbacks;
mod causes;
mod ensembles;
mod formulas;
mod gradients;
mod integrators;
mod joints;
mod lifetimes;
mod orbits;
mod raw;
mod same_bits;
mod systems;
mod tables;
