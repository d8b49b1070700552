// Runs every public static method of the test classes. The argument is what reference.c printed.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Runtime.InteropServices;
using DPend;

static class Runner
{
    public static Dictionary<string, double[]> Reference;

    static int Main(string[] arguments)
    {
        Reference = File.ReadLines(arguments[0]).Select(line => line.Replace(" inf", " Infinity").Split(' '))
            .ToDictionary(
                cells => cells[0],
                cells => cells.Skip(1).Select(cell => double.Parse(cell, CultureInfo.InvariantCulture)).ToArray());
        int passed = 0, failed = 0;
        foreach (MethodInfo test in new[] { typeof(SameBits), typeof(Games), typeof(Forces), typeof(Studies), typeof(Carts) }
            .SelectMany(tests => tests.GetMethods(BindingFlags.Public | BindingFlags.Static)))
        {
            try
            {
                test.Invoke(null, null);
                passed++;
            }
            catch (TargetInvocationException error)
            {
                Console.WriteLine($"FAILED {test.Name}: {error.InnerException}");
                failed++;
            }
        }
        Console.WriteLine($"{passed} passed, {failed} failed");
        return failed;
    }

    public static void Equal<T>(T actual, T expected)
    {
        if (!Equals(actual, expected)) throw new InvalidOperationException($"{actual} is not {expected}");
    }

    public static void Close(double actual, double expected, double allowed)
    {
        if (!(Math.Abs(actual - expected) <= allowed))
            throw new InvalidOperationException($"{actual:R} is not within {allowed} of {expected:R}");
    }

    public static void Close(State actual, State expected, double allowed)
    {
        Close(actual.Theta1, expected.Theta1, allowed);
        Close(actual.Theta2, expected.Theta2, allowed);
        Close(actual.Omega1, expected.Omega1, allowed);
        Close(actual.Omega2, expected.Omega2, allowed);
    }

    /// <summary>The values hold doubles only.</summary>
    public static void SameAsC<T>(string name, params T[] values) where T : struct
    {
        if (!MemoryMarshal.AsBytes<T>(values).SequenceEqual(MemoryMarshal.AsBytes<double>(Reference[name])))
            throw new InvalidOperationException($"{name} differs from C");
    }

    public static T Throws<T>(Action call, string cause = "") where T : Exception
    {
        try { call(); }
        catch (T error) when (error.Message.Contains(cause)) { return error; }
        throw new InvalidOperationException($"no {typeof(T).Name} about \"{cause}\"");
    }

    public static State StateOf(double theta1, double theta2, double omega1, double omega2) =>
        new State { Theta1 = theta1, Theta2 = theta2, Omega1 = omega1, Omega2 = omega2 };
}
