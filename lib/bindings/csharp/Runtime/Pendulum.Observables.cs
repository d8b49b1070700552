using System;

namespace DPend
{
    // What can be read off the current state, or off a span of states.
    public sealed unsafe partial class Pendulum
    {
        public Points Points
        {
            get { Points value; Read(Native.dp_get_points(handle, &value)); return value; }
        }

        public Energy Energy
        {
            get { Energy value; Read(Native.dp_get_energy(handle, &value)); return value; }
        }

        public Momentum Momentum
        {
            get { Momentum value; Read(Native.dp_get_momentum(handle, &value)); return value; }
        }

        public Reactions Reactions
        {
            get { Reactions value; Read(Native.dp_get_reactions(handle, &value)); return value; }
        }

        /// <summary>What dry friction and the stops now put on each joint, N m.</summary>
        public (double Joint1, double Joint2) ContactTorques
        {
            get
            {
                double* torques = stackalloc double[2];
                Read(Native.dp_get_contact_torques(handle, torques));
                return (torques[0], torques[1]);
            }
        }

        /// <summary>The change of total energy since the motion started, J.</summary>
        public double EnergyVariation
        {
            get { double value; Read(Native.dp_get_energy_variation(handle, &value)); return value; }
        }

        /// <summary>Where the change of energy came from. It throws while the ledger is off.</summary>
        public Ledger Ledger
        {
            get { Ledger value; Read(Native.dp_get_ledger(handle, &value)); return value; }
        }

        /// <summary>Switching the ledger on starts it from zero.</summary>
        public void SetLedger(bool enabled) => Change(Native.dp_set_ledger(handle, enabled ? 1 : 0));

        public void PointsOf(ReadOnlySpan<State> states, Span<Points> points)
        {
            Lengths.dp_points_of(states.Length, points: points.Length);
            fixed (State* input = &Spans.Start(states))
            fixed (Points* output = points)
                Read(Native.dp_points_of(handle, (nuint)states.Length, input, output));
        }

        public void EnergyOf(ReadOnlySpan<State> states, Span<Energy> energies)
        {
            Lengths.dp_energy_of(states.Length, energies: energies.Length);
            fixed (State* input = &Spans.Start(states))
            fixed (Energy* output = energies)
                Read(Native.dp_energy_of(handle, (nuint)states.Length, input, output));
        }

        public void MomentumOf(ReadOnlySpan<State> states, Span<Momentum> momenta)
        {
            Lengths.dp_momentum_of(states.Length, momenta: momenta.Length);
            fixed (State* input = &Spans.Start(states))
            fixed (Momentum* output = momenta)
                Read(Native.dp_momentum_of(handle, (nuint)states.Length, input, output));
        }

        public void CanonicalOf(ReadOnlySpan<State> states, Span<Canonical> canonicals)
        {
            Lengths.dp_canonical_of(states.Length, canonicals: canonicals.Length);
            fixed (State* input = &Spans.Start(states))
            fixed (Canonical* output = canonicals)
                Read(Native.dp_canonical_of(handle, (nuint)states.Length, input, output));
        }

        public void StateOf(ReadOnlySpan<Canonical> canonicals, Span<State> states)
        {
            Lengths.dp_state_of(canonicals.Length, states: states.Length);
            fixed (Canonical* input = &Spans.Start(canonicals))
            fixed (State* output = states)
                Read(Native.dp_state_of(handle, (nuint)canonicals.Length, input, output));
        }
    }
}
