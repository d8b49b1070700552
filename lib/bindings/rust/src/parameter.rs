//! Generated. After adding a parameter, run `tests/bindings/rust/run --generate`.

mirror_enum! {
    /// The parameters of the model. `C1` to `I2` follow the [`Shape`](crate::Shape).
    #[non_exhaustive]
    Parameter {
        /// Length of link 1, m. Default 1.
        L1 = DP_L1,
        /// Length of link 2, m. Default 1.
        L2 = DP_L2,
        /// Mass of link 1, kg. Default 1.
        M1 = DP_M1,
        /// Mass of link 2, kg. Default 1.
        M2 = DP_M2,
        /// From the pivot to link 1's centre of mass, m. Default 1.
        C1 = DP_C1,
        /// From the elbow to link 2's centre of mass, m. Default 1.
        C2 = DP_C2,
        /// Inertia of link 1 about its centre, kg m^2. Default 0.
        I1 = DP_I1,
        /// Inertia of link 2 about its centre, kg m^2. Default 0.
        I2 = DP_I2,
        /// Gravity, downward, m/s^2. Default 9.80665.
        Gravity = DP_GRAVITY,
        /// Drag at link 1's centre of mass, kg/s. Default 0.
        Drag1 = DP_DRAG1,
        /// Drag at link 2's centre of mass, kg/s. Default 0.
        Drag2 = DP_DRAG2,
        /// Force on each centre of mass, N. Default 0.
        WindForce = DP_WIND_FORCE,
        /// The wind's direction, from +x, rad. Default 0.
        WindAngle = DP_WIND_ANGLE,
        /// Charge at link 1's centre, C. Default 0.
        Charge1 = DP_CHARGE1,
        /// Charge at link 2's centre, C. Default 0.
        Charge2 = DP_CHARGE2,
        /// Magnetic field out of the plane, T. Default 0.
        Bz = DP_BZ,
        /// Viscous friction at the pivot, N m s. Default 0.
        Friction1 = DP_FRICTION1,
        /// Viscous friction at the elbow, N m s. Default 0.
        Friction2 = DP_FRICTION2,
        /// Motor torque at the pivot, N m. Default 0.
        Torque1 = DP_TORQUE1,
        /// Motor torque at the elbow, N m. Default 0.
        Torque2 = DP_TORQUE2,
        /// Pivot's acceleration along x, m/s^2. Default 0.
        PivotAx = DP_PIVOT_AX,
        /// Pivot's acceleration along y, m/s^2. Default 0.
        PivotAy = DP_PIVOT_AY,
        /// Pivot's airspeed along x, m/s. Default 0.
        PivotVx = DP_PIVOT_VX,
        /// Pivot's airspeed along y, m/s. Default 0.
        PivotVy = DP_PIVOT_VY,
        /// Spring's stiffness at the pivot, N m. Default 0.
        Spring1 = DP_SPRING1,
        /// Spring's stiffness at the elbow, N m. Default 0.
        Spring2 = DP_SPRING2,
        /// Where the pivot's spring is slack, rad. Default 0.
        Rest1 = DP_REST1,
        /// Where the elbow's spring is slack, rad. Default 0.
        Rest2 = DP_REST2,
        /// Rotor at the pivot, kg m^2. Default 0.
        Armature1 = DP_ARMATURE1,
        /// Rotor at the elbow, kg m^2. Default 0.
        Armature2 = DP_ARMATURE2,
        /// Rotors' coupling, kg m^2. Default 0.
        Armature12 = DP_ARMATURE12,
        /// Dry friction at the pivot, N m. Default 0.
        Dry1 = DP_DRY1,
        /// Dry friction at the elbow, N m. Default 0.
        Dry2 = DP_DRY2,
        /// Lower stop on theta1, rad. Default -inf.
        Min1 = DP_MIN1,
        /// Lower stop on the elbow, rad. Default -inf.
        Min2 = DP_MIN2,
        /// Upper stop on theta1, rad. Default inf.
        Max1 = DP_MAX1,
        /// Upper stop on the elbow, rad. Default inf.
        Max2 = DP_MAX2,
        /// Share of the rate that a stop gives back. Default 0.
        Restitution = DP_RESTITUTION,
        /// Mass of a cart under the pivot, kg. Default inf.
        CartMass = DP_CART_MASS,
        /// Motor force on the cart, N. Default 0.
        CartForce = DP_CART_FORCE,
        /// Viscous friction on the cart, kg/s. Default 0.
        CartFriction = DP_CART_FRICTION,
        /// Spring's stiffness on the cart, N/m. Default 0.
        CartSpring = DP_CART_SPRING,
        /// Dry friction on the cart, N. Default 0.
        CartDry = DP_CART_DRY,
        /// Left end of the rail, m. Default -inf.
        CartMin = DP_CART_MIN,
        /// Right end of the rail, m. Default inf.
        CartMax = DP_CART_MAX,
    }
}
