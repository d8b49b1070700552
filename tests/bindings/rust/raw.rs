//! The C interface itself.

use dpend::sys;
use std::ptr::{null, null_mut};

#[test]
fn a_literal_that_ends_in_the_default_runs() {
    let (start, mut end) = (dpend::System::new().state(), sys::dp_state::default());
    let members = sys::dp_members {
        size: size_of::<sys::dp_members>(),
        count: 1,
        starts: (&raw const start).cast(),
        ..Default::default()
    };
    let mut system = null_mut();
    // SAFETY: a live handle, and one start and one end.
    unsafe {
        assert_eq!(sys::dp_create(null(), &mut system, 0, null_mut()), 0);
        let status = sys::dp_ensemble_advance(system, &members, 10.0, &mut end, null_mut());
        sys::dp_destroy(system);
        assert_eq!(status, sys::DP_OK);
    }
    assert!((end.theta1 - 0.432_486_337_75).abs() < 1e-9);
}
