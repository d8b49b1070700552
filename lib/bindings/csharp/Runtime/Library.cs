using System;
using System.Collections.Generic;

namespace DPend
{
    /// <summary>What a program needs to offer a parameter to its user.</summary>
    public sealed class ParameterDescription
    {
        internal unsafe ParameterDescription(Parameter parameter)
        {
            dp_parameter_info info;
            Failures.Check(Native.dp_describe_parameter((int)parameter, &info));
            (Parameter, Initial, Lowest, Highest) = (parameter, info.initial, info.lowest, info.highest);
            (Name, Unit) = (Text.Decode(info.name), Text.Decode(info.unit));
            (Help, Group) = (Text.Decode(info.help), Text.Decode(info.group));
        }

        public Parameter Parameter { get; }
        public double Initial { get; }
        public double Lowest { get; }
        public double Highest { get; }
        /// <summary>Such as "wind_force".</summary>
        public string Name { get; }
        /// <summary>Such as "kg m^2"; "rad" for an angle, "" for a ratio.</summary>
        public string Unit { get; }
        public string Help { get; }
        /// <summary>The heading that it belongs under, such as "links".</summary>
        public string Group { get; }
    }

    // What needs no pendulum.
    public sealed unsafe partial class Pendulum
    {
        /// <summary>The library's version. Peers in lockstep should have the same one.</summary>
        public static string Version => Text.Decode(Native.dp_version());

        /// <summary>The library's table of parameters.</summary>
        public static IReadOnlyList<ParameterDescription> DescribeParameters() =>
            Array.ConvertAll((Parameter[])Enum.GetValues(typeof(Parameter)), id => new ParameterDescription(id));

        /// <summary>The names that Method takes.</summary>
        public static IReadOnlyList<string> ListMethods()
        {
            var names = new List<string>();
            while (Text.Decode(Native.dp_method_name(names.Count)) is string name) names.Add(name);
            return names;
        }

        /// <summary>Converts two angles and two rates in other people's coordinates.</summary>
        public static State StateFromConvention(Convention convention, ReadOnlySpan<double> coordinates)
        {
            Failures.RequireLength(nameof(coordinates), coordinates.Length, 4);
            State state;
            fixed (double* input = &Spans.Start(coordinates))
                Failures.Check(Native.dp_state_from_convention((int)convention, input, &state));
            return state;
        }

        public static double[] StateToConvention(Convention convention, State state)
        {
            var coordinates = new double[4];
            fixed (double* output = coordinates)
                Failures.Check(Native.dp_state_to_convention((int)convention, &state, output));
            return coordinates;
        }

        /// <summary>Converts a link's inertia about its joint to that about its centre of mass.</summary>
        public static double InertiaAboutCentre(double mass, double centre, double aboutJoint)
        {
            double inertia;
            Failures.Check(Native.dp_inertia_about_centre(mass, centre, aboutJoint, &inertia));
            return inertia;
        }

        public static double InertiaAboutJoint(double mass, double centre, double aboutCentre)
        {
            double inertia;
            Failures.Check(Native.dp_inertia_about_joint(mass, centre, aboutCentre, &inertia));
            return inertia;
        }
    }
}
