// Each case of tests/bindings/common/reference.c, which must give the same bits here.
using System;
using System.Collections.Generic;
using System.Linq;
using DPend;
using static Runner;

static class SameBits
{
    static readonly double[] ProbeY = { 0.5, -1.25, 2, -0.75 };
    static readonly State Probe = StateOf(0.5, -1.25, 2, -0.75);

    static Pendulum Forced()
    {
        var pendulum = new Pendulum { Shape = Shape.Rods, [Parameter.Bz] = 0.25, [Parameter.Torque1] = -0.375 };
        pendulum.SetParameters(
            new[] { Parameter.L2, Parameter.M1, Parameter.Drag2, Parameter.WindForce, Parameter.Charge2 },
            new[] { 0.75, 2, 0.125, 0.5, 1.5 });
        return pendulum;
    }

    static void Finish(string name, Pendulum pendulum, double t)
    {
        Equal(pendulum.AdvanceTo(t), Outcome.Done);
        SameAsC(name, pendulum.State);
    }

    public static void EveryMethod()
    {
        Equal(Pendulum.ListMethods().Contains("gauss8"), true);
        foreach (string method in Pendulum.ListMethods())
        {
            using Pendulum pendulum = Forced();
            (pendulum.Method, pendulum.Formulation, pendulum[Option.Dt]) = (method, Formulation.Hamiltonian, 0.002);
            Finish(method, pendulum, 3);
        }
    }

    public static void ForceIntegratorAndImpulse()
    {
        using Pendulum pushed = Forced(), custom = Forced(), struck = Forced();
        pushed.AddForce((double t, State state, ref Load load) =>
            (load.Q1, load.Fx2, load.At2) = (-0.5 * state.Theta1, 0.25 * t, 0.5));
        Finish("force", pushed, 3);
        custom.SetIntegrator(new Integrator(step =>
        {
            double[] slope = new double[4], middle = step.Y.ToArray();
            step.Derivative(step.Time, step.Y, slope);
            for (int v = 0; v < 4; v++) middle[v] += step.H / 2 * slope[v];
            step.Derivative(step.Time + step.H / 2, middle, slope);
            for (int v = 0; v < 4; v++) step.Change[v] = step.H * slope[v];
        }));
        Finish("integrator", custom, 1.0005);
        struck.ApplyImpulse(2, 0.5, 1, -2);
        Finish("impulse", struck, -1);
    }

    public static void Events()
    {
        using var pendulum = new Pendulum();
        var hits = new List<double>();
        pendulum.AddAngleEvent(1, 0.25, Direction.Rising, EventAction.Continue);
        pendulum.AddFlipEvent(action: EventAction.Continue);
        pendulum.AddFunctionEvent((_, state) => state.Omega1 - state.Omega2, Direction.Falling, EventAction.Continue);
        pendulum.SetListener(hit => hits.AddRange(new[] { hit.Time, hit.Link, (int)hit.Direction }));
        pendulum.AdvanceTo(20);
        SameAsC("hits", hits.ToArray());
    }

    public static void Observables()
    {
        using Pendulum pendulum = Forced();
        var states = new State[3];
        pendulum.SetLedger(true);
        pendulum.Sample(new[] { 0.5, 1, 2 }, states, out int filled);
        Equal(filled, 3);
        SameAsC("sample", states);
        SameAsC("canonical", pendulum.Canonical);
        SameAsC("energy", pendulum.Energy);
        SameAsC("momentum", pendulum.Momentum);
        SameAsC("points", pendulum.Points);
        SameAsC("ledger", pendulum.Ledger);
        SameAsC("reactions", pendulum.Reactions);
        Equal(pendulum.EnergyVariation, Reference["ledger"][0]);
    }

    public static void Snapshots()
    {
        using Pendulum restored = new Pendulum(), saved = Forced();
        byte[] fromC = Reference["snapshot"].Select(value => (byte)value).ToArray();
        restored.Restore(fromC);
        Finish("restored", restored, 5);
        saved.AdvanceTo(1);
        Equal(saved.Save().SequenceEqual(fromC), true);
    }

    public static void Chaos()
    {
        using Pendulum forced = Forced(), plain = new Pendulum();
        double[] vector = new double[4], matrix = new double[16];
        forced.DerivativeOf(Formulation.Hamiltonian, 0, ProbeY, vector);
        forced.JacobianOf(Formulation.Lagrangian, 0, ProbeY, matrix);
        SameAsC("derivative", vector);
        SameAsC("jacobian", matrix);
        forced.TransitionMatrix(Formulation.Hamiltonian, 1, matrix, vector);
        SameAsC("transition", matrix);
        SameAsC("transition_end", vector);

        using Lyapunov estimate = plain.CreateLyapunov();
        estimate.AdvanceTo(500);
        Spectrum spectrum = estimate.Spectrum;
        SameAsC("spectrum", spectrum.Exponents.Append(spectrum.Uncertainty).Append(spectrum.Duration).ToArray());
        Equal(spectrum.Verdict, Verdict.Chaotic);
        SameAsC("horizon", spectrum.Horizon(1e-9, 0.125));
        SameAsC("section_start", plain.SectionStart(-10, 0.25, 0.5));
        SameAsC("section_bounds", plain.SectionBounds(-20));
    }

    public static void Control()
    {
        using Pendulum pendulum = Forced();
        double[] mass = new double[4], a = new double[16], b = new double[8];
        pendulum.MassMatrixOf(Probe, mass);
        pendulum.LinearisationOf(0, Probe, 1.5, -0.5, a, b);
        var (bias1, bias2) = pendulum.BiasOf(0, Probe);
        var (torque1, torque2) = pendulum.InverseDynamicsOf(0, Probe, 1.5, -0.5);
        Modes modes = pendulum.NormalModes(Equilibrium.DownUp);
        SameAsC("mass", mass);
        SameAsC("bias", bias1, bias2);
        SameAsC("torques", torque1, torque2);
        SameAsC("a", a);
        SameAsC("b", b);
        SameAsC("modes", modes.OmegaSquared.Concat(modes.Shapes.Cast<double>()).ToArray());
        Equal(modes.Stable, false);
    }

    public static void Ensembles()
    {
        using var pendulum = new Pendulum();
        State[] starts = { StateOf(0.25, 0, 0, 0), StateOf(2.5, 3, 0, 0), StateOf(3, -2, 1, 0) };
        var members = new Members
        {
            Starts = starts,
            Varied = new[] { Parameter.M2, Parameter.Gravity },
            Values = new[] { 0.5, 9, 1.5, 10, 2.5, 11 },
        };
        var (samples, flips) = (new State[6], new double[3]);
        pendulum.SampleEnsemble(members, new[] { 1.0, 2 }, samples);
        pendulum.FirstFlips(members, 20, flips);
        pendulum.AdvanceEnsemble(members, 5, starts);
        SameAsC("ensemble_sample", samples);
        SameAsC("ensemble_first_flip", flips);
        SameAsC("ensemble_advance", starts);
    }
}
