// A cart and a formula's states.
using System;
using System.Linq;
using DPend;
using static Runner;

static class Carts
{
    static readonly double[] Start = { 1, 0.5, 0.1, -0.2, 0.3, 0.4, 0.7 };

    static Pendulum Wide(string forces = "")
    {
        var pendulum = new Pendulum { [Parameter.CartMass] = 2, Formula = "z' = theta1 - z; " + forces };
        pendulum.SetRow(Start);
        return pendulum;
    }

    static double[] RowOf(Pendulum pendulum)
    {
        var row = new double[pendulum.StateNames.Count];
        pendulum.GetRow(row);
        return row;
    }

    // The case free-cart of tests/data/states.csv.
    public static void AFreeCartMatchesTheReference()
    {
        using var cart = new Pendulum { [Parameter.CartMass] = 1.5 };
        double[] start = { 2, -0.5, 0, 0, 0, 0.2 }, end = new double[6], sample = new double[6];
        Equal(string.Join(" ", cart.StateNames), "theta1 theta2 omega1 omega2 cart_x cart_v");
        cart.AdvanceEnsembleRows(new Members { Rows = start, Width = 6 }, 1, end);
        Close(end[0], -1.832162961764904, 5e-12);
        Close(end[4], 1.0614117011617532, 5e-12);
        cart.SetRow(start);
        cart.SampleRows(new[] { 1.0 }, 6, sample, out int filled);
        Equal(filled == 1 && sample.SequenceEqual(end), true);
        Close(cart.Observe(end, sample).Energy.Total, cart.Observe(start).Energy.Total, 1e-13);
        Close(sample[5], 3.5 * 0.2, 1e-14);
    }

    public static void FourNumbersAreNoRow()
    {
        using Pendulum pendulum = Wide();
        Throws<PendulumException>(() => pendulum.AdvanceEnsemble(new Members { Starts = new State[7] }, 1, new State[7]), "cart");
        Throws<PendulumException>(() => pendulum.GetRow(new double[4]), "cart");
        Throws<ArgumentException>(() => pendulum.AdvanceEnsemble(new Members { Rows = Start, Width = 7 }, 1, new State[1]), "ends");
        Throws<ArgumentException>(() => pendulum.AdvanceEnsembleRows(new Members { Rows = Start, Width = 6 }, 1, new double[6]), "Rows");
    }

    public static void DerivativesOfRows()
    {
        using Pendulum pendulum = Wide();
        double[] matrix = new double[56], states = new double[14], byStart = new double[7], slopes = new double[7];
        pendulum.LinearisationOfRow(0, Start, new[] { Parameter.CartForce }, matrix);
        Equal(string.Join(" ", matrix.Skip(48).Select(x => x + 0)), "1 0 0 0 0 0 -1 0");
        var members = new Members { Rows = Start, Width = 7 };
        pendulum.LineariseRows(members, new Schedule { Knots = new[] { 0, 0.5 } }, new[] { Parameter.CartForce }, states, matrix);
        Pendulum.Backpropagate(2, 7, matrix, states.Select((_, n) => n == 13 ? 1.0 : 0).ToArray(), byStart, new double[1]);
        pendulum.SensitivitiesRows(members, new[] { 0.5 }, new[] { By.StateAt(6) }, new double[7], slopes);
        Close(slopes[6], Math.Exp(-0.5), 1e-14);
        Close(byStart[6], Math.Exp(-0.5), 1e-14);
    }

    public static void CallbacksSeeWholeRows()
    {
        using Pendulum pendulum = Wide(), spelt = Wide("torque1 = z - cart_x");
        pendulum.AddRowForce((double _, ReadOnlySpan<double> row, ref Load load) => load.Q1 = row.ToArray().Last() - row.ToArray()[4]);
        pendulum.AddRowEvent((_, row) => row.ToArray()[4] - 0.35);
        pendulum.SetIntegrator(new Integrator(Midpoint) { TakesRows = true });
        Equal(pendulum.AdvanceTo(1), Outcome.StoppedAtEvent);
        spelt.AdvanceTo(pendulum.Time);
        Close(RowOf(pendulum)[4], 0.35, 1e-12);
        for (int v = 0; v < 7; v++) Close(RowOf(pendulum)[v], RowOf(spelt)[v], 1e-5);
    }

    static void Midpoint(Attempt step)
    {
        var middle = new double[step.Y.Length];
        step.Derivative(step.Time, step.Y, step.Change);
        for (int v = 0; v < middle.Length; v++) middle[v] = step.Y.ToArray()[v] + step.H / 2 * step.Change[v];
        step.Derivative(step.Time + step.H / 2, middle, step.Change);
        for (int v = 0; v < middle.Length; v++) step.Change[v] *= step.H;
    }
}
