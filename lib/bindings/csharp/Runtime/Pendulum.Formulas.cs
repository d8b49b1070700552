using System.Collections.Generic;

namespace DPend
{
    // Forces as text. Unlike a callback, a formula keeps the Taylor method, the lanes and snapshots.
    public sealed unsafe partial class Pendulum
    {
        /// <summary>Such as "a = 4; torque1 = a*sin(2*t)", or "" for none. Setting it puts its
        /// parameters at the values in the text.</summary>
        public string Formula
        {
            get { byte* text; Read(Native.dp_get_formula(handle, &text)); return DecodeOwn(text); }
            set { fixed (byte* text = Text.Encode(value)) Change(Native.dp_set_formula(handle, text)); }
        }

        /// <summary>The time (s) after which the formula's forces repeat: 0 if they do not depend on time,
        /// and null if its text shows no period.</summary>
        public double? DrivePeriod
        {
            get { double period; return Found(Native.dp_get_drive_period(handle, &period)) ? period : null; }
        }

        /// <summary>The names that the formula sets to a plain number, in order.</summary>
        public IReadOnlyList<string> FormulaParameters
        {
            get
            {
                for (var names = new List<string>(); ;)
                {
                    byte* name;
                    Read(Native.dp_get_formula_parameter(handle, names.Count, &name));
                    if (name == null) return names;
                    names.Add(DecodeOwn(name));
                }
            }
        }

        /// <summary>A built-in parameter or one of the formula's, for any call that takes a Parameter.</summary>
        public Parameter FindParameter(string name)
        {
            int id;
            fixed (byte* text = Text.Encode(name)) Read(Native.dp_find_parameter(handle, text, &id));
            return (Parameter)id;
        }

        /// <summary>A parameter by its name. Unlike a Parameter, a name creates garbage.</summary>
        public double this[string name]
        {
            get => this[FindParameter(name)];
            set => this[FindParameter(name)] = value;
        }

        // The text lies in the handle, which must not be collected meanwhile.
        string DecodeOwn(byte* text)
        {
            string decoded = Text.Decode(text);
            System.GC.KeepAlive(this);
            return decoded;
        }
    }
}
