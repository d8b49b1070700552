using System;

namespace DPend
{
    /// <summary>An estimate of the Lyapunov spectrum.</summary>
    public sealed unsafe class Spectrum
    {
        readonly dp_spectrum native;

        internal Spectrum(dp_spectrum spectrum)
        {
            native = spectrum;
            Exponents = new Span<double>(spectrum.exponents, 4).ToArray();
        }

        /// <summary>Largest first, 1/s.</summary>
        public double[] Exponents { get; }
        /// <summary>Of the largest exponent, 1/s.</summary>
        public double Uncertainty => native.uncertainty;
        /// <summary>The time covered so far, s.</summary>
        public double Duration => native.duration;
        public Verdict Verdict => (Verdict)native.verdict;

        /// <summary>The time in which one error (rad) grows to the other; 0 means rounding alone.
        /// Infinity for a regular motion. It throws while the verdict is undecided.</summary>
        public double Horizon(double startError, double allowedError)
        {
            dp_spectrum spectrum = native;
            double horizon;
            Failures.Check(Native.dp_predictability_horizon(&spectrum, startError, allowedError, &horizon));
            return horizon;
        }
    }

    /// <summary>A running estimate of the spectrum. It may outlive its pendulum.</summary>
    public sealed unsafe class Lyapunov : IDisposable
    {
        readonly LyapunovHandle handle;
        readonly Callback[] callbacks;

        internal Lyapunov(SystemHandle system, Callback[] callbacks)
        {
            Failures.Check(Native.dp_lyapunov_create(system, out handle, 0, null));
            this.callbacks = callbacks;
        }

        public void Dispose() => handle.Dispose();

        /// <summary>Extends the run until it covers this many seconds in all.</summary>
        public Outcome AdvanceTo(double duration)
        {
            int status = Native.dp_lyapunov_advance_to(handle, duration);
            dp_failure failure;
            if (status < 0 && Native.dp_lyapunov_get_failure(handle, &failure) == 0) Failures.Report(&failure);
            Outcome outcome = Failures.Check(status);
            GC.KeepAlive(callbacks);
            GC.KeepAlive(handle);
            return outcome;
        }

        /// <summary>For how long (s) a motion that has since settled was chaotic; else 0.</summary>
        public double Transient
        {
            get { double seconds; Failures.Check(Native.dp_lyapunov_get_transient(handle, &seconds)); return seconds; }
        }

        public Spectrum Spectrum
        {
            get
            {
                dp_spectrum spectrum;
                Failures.Check(Native.dp_lyapunov_get_spectrum(handle, &spectrum));
                return new Spectrum(spectrum);
            }
        }
    }
}
