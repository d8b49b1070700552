using System;
using System.Runtime.InteropServices;

namespace DPend
{
    // The ensemble calls once more, for four states, with a State in place of each row.
    public sealed partial class Pendulum
    {
        /// <summary>As AdvanceEnsembleRows, for four states.</summary>
        public Outcome AdvanceEnsemble(
            Members members, double seconds, Span<State> ends, Span<Status> statuses = default) =>
            AdvanceEnsembleRows(members, seconds, Numbers(ends, nameof(ends), members.Count), statuses);

        /// <summary>As SampleEnsembleRows, for four states.</summary>
        public Outcome SampleEnsemble(
            Members members, ReadOnlySpan<double> times, Span<State> samples, Span<Status> statuses = default) =>
            SampleEnsembleRows(members, times, Numbers(samples, nameof(samples), (long)members.Count * times.Length), statuses);

        /// <summary>As SectionEnsembleRows, for four states.</summary>
        public Outcome SectionEnsemble(
            Members members, int link, double angle, Direction direction, double seconds, int capacity,
            Span<double> times, Span<State> states, Span<Status> statuses = default) =>
            SectionEnsembleRows(members, link, angle, direction, seconds, capacity, times, Numbers(states, nameof(states), (long)members.Count * capacity), statuses);

        /// <summary>As StrobeEnsembleRows, for four states.</summary>
        public Outcome StrobeEnsemble(
            Members members, ReadOnlySpan<double> periods, int skip, int count, Span<State> states,
            Span<Status> statuses = default) =>
            StrobeEnsembleRows(members, periods, skip, count, Numbers(states, nameof(states), (long)members.Count * count), statuses);

        /// <summary>As ConfineRows, for four states.</summary>
        public void Confine(Members members, Span<State> states, double rounding = double.PositiveInfinity) =>
            ConfineRows(members, Numbers(states, nameof(states), members.Count), rounding);

        /// <summary>As RolloutRows, for four states.</summary>
        public Outcome Rollout(Members members, Schedule schedule, Span<State> states, Span<Status> statuses = default) =>
            RolloutRows(members, schedule, Numbers(states, nameof(states), members.Count * KnotCount(schedule)), statuses);

        /// <summary>As LineariseRows, for four states.</summary>
        public Outcome Linearise(
            Members members, Schedule schedule, ReadOnlySpan<Parameter> by, Span<State> states, Span<double> matrices,
            Span<Status> statuses = default) =>
            LineariseRows(members, schedule, by, Numbers(states, nameof(states), members.Count * KnotCount(schedule)), matrices, statuses);

        /// <summary>As SensitivitiesRows, for four states.</summary>
        public Outcome Sensitivities(
            Members members, ReadOnlySpan<double> times, ReadOnlySpan<By> by, Span<State> samples,
            Span<double> derivatives, Span<Status> statuses = default) =>
            SensitivitiesRows(members, times, by, Numbers(samples, nameof(samples), (long)members.Count * times.Length), derivatives, statuses);

        public static void Backpropagate(
            int knots, ReadOnlySpan<double> matrices, ReadOnlySpan<State> byStates, Span<State> byStarts,
            Span<double> byParameters = default) =>
            Backpropagate(knots, 4, matrices, MemoryMarshal.Cast<State, double>(byStates), MemoryMarshal.Cast<State, double>(byStarts), byParameters);

        // A negative count is another argument's fault, which the call itself then names.
        static Span<double> Numbers(Span<State> states, string name, long needed)
        {
            if (needed >= 0) Failures.RequireLength(name, states.Length, needed);
            return MemoryMarshal.Cast<State, double>(states);
        }
    }
}
