using System;
using System.Runtime.ExceptionServices;

namespace DPend
{
    /// <summary>A call that the library refused. The pendulum keeps its last good state.</summary>
    public sealed class PendulumException : Exception
    {
        internal PendulumException(int status, string message) : base(message) => Status = status;

        internal unsafe PendulumException(int status, dp_failure* cause) : this(status, Text.Decode(cause->text))
        {
            Field = cause->field[0] == 0 ? null : Text.Decode(cause->field);
            Member = cause->member < 0 ? null : (int)cause->member;
            Time = double.IsNaN(cause->t) ? null : cause->t;
            Place = cause->line == 0 ? null : (cause->line, cause->column);
        }

        /// <summary>A DP_ERROR_* of dpend/base.h.</summary>
        public int Status { get; }

        /// <summary>The same, by name.</summary>
        public Status Code => (Status)Status;

        /// <summary>The parameter, option, state variable or argument at fault, such as "m2", or null.</summary>
        public string Field { get; }

        /// <summary>The index of the ensemble's member that failed.</summary>
        public int? Member { get; }

        /// <summary>The time at which the motion failed, s.</summary>
        public double? Time { get; }

        /// <summary>The place in the formula, counting from 1.</summary>
        public (int Line, int Column)? Place { get; }

        internal bool IsFromDerivative { get; set; }
    }

    /// <summary>Turns statuses into exceptions. Const calls may run on many threads at once, so
    /// what their callbacks leave behind is kept by thread.</summary>
    static unsafe class Failures
    {
        // A struct, since a tip that is out of reach is reported too, and must create no garbage.
        [ThreadStatic] static dp_failure cause;
        // It must not unwind the C stack, so it waits here.
        [ThreadStatic] static ExceptionDispatchInfo thrown;

        public static void Report(dp_failure* failure) => cause = *failure;

        /// <summary>Keeps a callback's first exception, and gives the result for C.</summary>
        public static int Defer(Exception error)
        {
            thrown ??= ExceptionDispatchInfo.Capture(error);
            return 1;
        }

        /// <summary>Throws for a failure other than <c>allowed</c>.</summary>
        public static Outcome Check(int status, Status allowed = Status.Ok)
        {
            if (status >= 0 && thrown == null) return (Outcome)status;
            ExceptionDispatchInfo pending = thrown;
            thrown = null;
            try
            {
                pending?.Throw();
                if (status == (int)allowed) return Outcome.Done;
                dp_failure reported = cause;
                throw reported.status != 0
                    ? new PendulumException(status, &reported)
                    : new PendulumException(status, Text.Decode(Native.dp_status_text(status)));
            }
            finally
            {
                cause.status = 0;
            }
        }

        public static void RequireLength(string name, long? length, long needed)
        {
            if (length != null && length != needed)
                throw new ArgumentException($"{name} has {length} items, but needs {needed}", name);
        }
    }
}
