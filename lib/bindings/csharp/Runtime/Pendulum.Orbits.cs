using System;
using System.Linq;
using System.Numerics;
using System.Runtime.InteropServices;

namespace DPend
{
    /// <summary>A periodic orbit.</summary>
    public sealed class Orbit
    {
        internal readonly dp_orbit Raw;

        internal unsafe Orbit(dp_orbit orbit)
        {
            Raw = orbit;
            Turns = (orbit.turns[0], orbit.turns[1]);
            Monodromy = new Span<double>(orbit.monodromy, 16).ToArray();
            Multipliers = MemoryMarshal.Cast<double, Complex>(new Span<double>(orbit.multipliers, 8)).ToArray();
        }

        /// <summary>A point on it, at the pendulum's time.</summary>
        public State State => Raw.state;
        public double Period => Raw.period;
        public double Energy => Raw.energy;
        /// <summary>In a family, that of the parameter or energy that is followed.</summary>
        public double Value => Raw.value;
        /// <summary>The whole turns that each link makes in a period.</summary>
        public (double Link1, double Link2) Turns { get; }
        /// <summary>The state-transition matrix over a period, row by row.</summary>
        public double[] Monodromy { get; }
        /// <summary>Its eigenvalues, largest first.</summary>
        public Complex[] Multipliers { get; }
        public bool Stable => Raw.stable != 0;
        /// <summary>In a family, whether the stability changes here.</summary>
        public bool Bifurcates => Raw.bifurcates != 0;
    }

    /// <summary>Why the following of a family of orbits ended.</summary>
    public enum FamilyEnd { AtLimit = Status.Ok, OutOfRoom = Status.BudgetSpent, BeforeLimit = Status.ErrorNoSolution }

    public sealed unsafe partial class Pendulum
    {
        /// <summary>The periodic orbit near a guess; it throws ErrorNoSolution if none is found. Under a
        /// drive the period is exact. The energy and the turns default to those of the guess.</summary>
        public Orbit FindOrbit(State guess, double period, double? energy = null, (int Link1, int Link2)? turns = null)
        {
            double* wanted = stackalloc double[] { turns?.Link1 ?? 0, turns?.Link2 ?? 0 };
            dp_orbit orbit;
            Outcome outcome = Read(Native.dp_find_orbit(
                handle, &guess, period, energy ?? double.NaN, turns.HasValue ? wanted : null, &orbit));
            return outcome == Outcome.Done
                ? new Orbit(orbit)
                : throw new PendulumException((int)outcome, "the budget ran out before an orbit was found");
        }

        /// <summary>Follows the family of an orbit, round any folds, until <c>by</c> reaches the limit.
        /// The first orbit is the start, and they lie at most about <c>step</c> apart.</summary>
        public (Orbit[] Orbits, FamilyEnd End) FollowOrbit(Orbit start, By by, double limit, double step, int capacity = 1000)
        {
            if (capacity < 1) throw new ArgumentOutOfRangeException(nameof(capacity), "it must be at least 1");
            dp_orbit first = (start ?? throw new ArgumentNullException(nameof(start))).Raw;
            var family = new dp_orbit[capacity];
            nuint count = 0;
            int status;
            fixed (dp_orbit* output = family)
                status = Native.dp_follow_orbit(handle, &first, by.Id, limit, step, (nuint)capacity, output, &count);
            Found(status);
            return (family.Take((int)count).Select(orbit => new Orbit(orbit)).ToArray(), (FamilyEnd)status);
        }
    }
}
