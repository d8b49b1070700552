// Rollouts, gradients, sections, indicators and orbits, against plain runs of one pendulum.
using System;
using System.Linq;
using DPend;
using static Runner;

static class Studies
{
    static readonly State Probe = StateOf(0.5, -1.25, 2, -0.75);
    static readonly double[] Knots = { 1, 1.25, 1.75 };

    static State PlainRun(State start, double torque, double laterTorque)
    {
        using var pendulum = new Pendulum { Time = Knots[0], State = start, [Parameter.Torque2] = torque };
        pendulum.AdvanceTo(Knots[1]);
        pendulum[Parameter.Torque2] = laterTorque;
        pendulum.AdvanceTo(Knots[2]);
        return pendulum.State;
    }

    static double Slope(Func<double, State> run) => (run(1e-5).Theta2 - run(-1e-5).Theta2) / 2e-5;

    public static void AFailureIsARecord()
    {
        using var pendulum = new Pendulum();
        Equal(Throws<PendulumException>(() => pendulum[Parameter.M2] = -1).Field, "m2");
        Equal(Throws<PendulumException>(() => pendulum.Formula = "a = 1\ntorque1 = a*)").Place, (2, 13));
        pendulum.Formula = "torque1 = 1/(t - 1.5)";
        PendulumException failure = Throws<PendulumException>(() => pendulum.AdvanceEnsemble(new Members { Starts = new[] { Probe } }, 2, new State[1]));
        Equal(failure.Member, 0);
        Close(failure.Time.Value, 1.5, 1e-6);
    }

    public static void AMonitorCancelsALongCall()
    {
        using var pendulum = new Pendulum();
        pendulum.SetMonitor(done => { if (done >= 0.5) throw new OperationCanceledException("enough"); });
        Throws<OperationCanceledException>(() => pendulum.AdvanceTo(2000), "enough");
        Close(pendulum.Time, 1500, 500);
        pendulum.SetMonitor(null);
        Equal(pendulum.Resume(), Outcome.Done);
    }

    public static void StrobesAndStartsPastAStop()
    {
        using var pendulum = new Pendulum { Formula = "torque1 = sin(pi*t)", State = Probe };
        Close(pendulum.DrivePeriod.Value, 2, 1e-15);
        var states = new State[1];
        pendulum.StrobeEnsemble(new Members { Starts = new[] { Probe } }, new[] { 2.0 }, 1, 1, states);
        pendulum.AdvanceTo(4);
        Close(states[0], pendulum.State, 0);
        pendulum.Confine(new Members { Starts = new[] { Probe }, Varied = new[] { Parameter.Min2 }, Values = new[] { -1.0 } }, states);
        Close(states[0], StateOf(0.5, -0.5, 2, -0.75), 0);
    }

    public static void RolloutsAndTheirGradients()
    {
        using var pendulum = new Pendulum();
        var members = new Members { Starts = new[] { default, Probe } };
        var schedule = new Schedule { Knots = Knots, Inputs = new[] { Parameter.Torque2 }, Values = new[] { 0, 0, 1.5, -2 } };
        var (states, matrices) = (new State[6], new double[4 * 20]);
        pendulum.Rollout(members, schedule, states);
        Close(states[5], PlainRun(Probe, 1.5, -2), 1e-12);

        var (byStates, byStarts, byTorques) = (new State[6], new State[2], new double[4]);
        byStates[5].Theta2 = 1;
        pendulum.Linearise(members, schedule, schedule.Inputs, states, matrices);
        Pendulum.Backpropagate(3, matrices, byStates, byStarts, byTorques);
        Close(byTorques[2], Slope(h => PlainRun(Probe, 1.5 + h, -2)), 1e-8);
        Close(byTorques[3], Slope(h => PlainRun(Probe, 1.5, -2 + h)), 1e-8);
        Close(byStarts[1].Omega1, Slope(h => PlainRun(StateOf(0.5, -1.25, 2 + h, -0.75), 1.5, -2)), 1e-8);

        Throws<ArgumentException>(() => Pendulum.Backpropagate(3, matrices, byStates, byStarts), "byParameters has 0");
        Throws<ArgumentException>(() => pendulum.Rollout(default, default, default), "Knots is empty");
        Throws<ArgumentException>(() => pendulum.Rollout(
            new Members { Starts = byStarts }, new Schedule { Knots = Knots, Inputs = new Parameter[1] }, states),
            "schedule.Values has 0");
    }

    public static void Sensitivities()
    {
        using var pendulum = new Pendulum();
        var (samples, derivatives) = (new State[1], new double[8]);
        var members = new Members { Starts = new[] { Probe }, StartTime = Knots[0] };
        pendulum.Sensitivities(members, new[] { Knots[2] }, new[] { By.Omega2, Parameter.Torque2 }, samples, derivatives);
        Close(samples[0], PlainRun(Probe, 0, 0), 1e-12);
        Close(derivatives[2], Slope(h => PlainRun(StateOf(0.5, -1.25, 2, -0.75 + h), 0, 0)), 1e-8);
        Close(derivatives[3], Slope(h => PlainRun(Probe, h, h)), 1e-8);
    }

    public static void SectionsAndStarts()
    {
        using var pendulum = new Pendulum();
        var (starts, energies, times, crossings) = (new State[4], new Energy[4], new double[8], new State[8]);
        pendulum.SurfaceStarts(-20, 7, starts.AsSpan(2));
        pendulum.SectionStarts(-20, 10, starts.AsSpan(0, 2));
        pendulum.EnergyOf(starts, energies);
        foreach (Energy energy in energies) Close(energy.Total, -20, 1e-12);

        pendulum.SectionEnsemble(new Members { Starts = starts }, 2, 0.125, Direction.Falling, 20, 2, times, crossings);
        pendulum.State = starts[3];
        pendulum.StopAtAngle(2, 0.125, Direction.Falling);
        pendulum.AdvanceTo(20);
        pendulum.Resume();
        Close(times[7], pendulum.Time, 1e-11);
        Close(crossings[7], pendulum.State, 1e-10);
    }

    public static void ChaosIsToldFromOrder()
    {
        using var pendulum = new Pendulum();
        var indicators = new Indicators[2];
        pendulum.ChaosIndicators(new Members { Starts = new[] { StateOf(0.1, 0.1, 0, 0), pendulum.State } }, 200, indicators);
        Equal((indicators[0].Exponent < 0.05, indicators[0].Megno < 2.5), (true, true));
        Equal((indicators[1].Exponent > 0.5, indicators[1].Megno > 20), (true, true));

        (pendulum[Parameter.Drag1], pendulum[Parameter.Drag2]) = (0.05, 0.05);
        Close(pendulum.MeasureHorizon(Math.PI / 1800, 1, 100), 6.2, 0.5);
        using Lyapunov estimate = pendulum.CreateLyapunov();
        estimate.AdvanceTo(1000);
        Equal((estimate.Spectrum.Verdict, estimate.Transient > 0), (Verdict.Regular, true));
    }

    public static void TheTrueMotion()
    {
        using var pendulum = new Pendulum();
        var states = new State[2];
        pendulum.Exact(new[] { 1.0, 10.0 }, states);
        Equal(states[1].Theta1, 0.43248633775803674);
        pendulum[Parameter.Dry1] = 1;
        Equal(Throws<PendulumException>(() => pendulum.Exact(new[] { 1.0, 10.0 }, states)).Field, "dry1");
    }

    public static void AnOrbitAndItsFamily()
    {
        // The in-phase orbit of the reference tables.
        using var pendulum = new Pendulum { State = StateOf(0.4, 0.5420853274115692, 0, 0) };
        double energy = pendulum.Energy.Total;
        Orbit orbit = pendulum.FindOrbit(StateOf(0.41, 0.53, 0, 0), 2.6, energy, (0, 0));
        Close(orbit.Period, 2.6550516025498876, 1e-10);
        Close(orbit.Multipliers.Sum(multiplier => multiplier.Real), Enumerable.Range(0, 4).Sum(n => orbit.Monodromy[5 * n]), 1e-6);
        Equal((orbit.Stable, orbit.Turns), (true, (0.0, 0.0)));

        var (family, end) = pendulum.FollowOrbit(orbit, By.Energy, energy + 1, 0.25);
        Equal(end, FamilyEnd.AtLimit);
        Close(family.Last().Energy, energy + 1, 1e-9);
        (family, end) = pendulum.FollowOrbit(orbit, Parameter.M2, 1.05, 0.001, capacity: 2);
        Equal((family.Length, end), (2, FamilyEnd.OutOfRoom));
        Equal(Throws<PendulumException>(() => pendulum.FindOrbit(default, 2.6)).Code, Status.ErrorNoSolution);
    }
}
