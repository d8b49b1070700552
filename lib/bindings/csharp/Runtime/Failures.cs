using System;
using System.Runtime.ExceptionServices;

namespace DPend
{
    /// <summary>A call that the library refused. The pendulum keeps its last good state.</summary>
    public sealed class PendulumException : Exception
    {
        internal PendulumException(int status, string message) : base(message) => Status = status;

        /// <summary>A DP_ERROR_* of dpend/base.h.</summary>
        public int Status { get; }

        /// <summary>The same, by name.</summary>
        public Status Code => (Status)Status;

        internal bool IsFromDerivative { get; set; }
    }

    /// <summary>Turns statuses into exceptions. Const calls may run on many threads at once, so
    /// what their callbacks leave behind is kept by thread.</summary>
    static unsafe class Failures
    {
        // Bytes, since a tip that is out of reach is reported too, and must create no garbage.
        [ThreadStatic] static byte[] cause;
        // It must not unwind the C stack, so it waits here.
        [ThreadStatic] static ExceptionDispatchInfo thrown;

        public static void Report(byte* message)
        {
            cause ??= new byte[Native.DP_MESSAGE_SIZE];
            int length = 0;
            for (; length < cause.Length - 1 && message[length] != 0; length++) cause[length] = message[length];
            cause[length] = 0;
        }

        /// <summary>Keeps a callback's first exception, and gives the result for C.</summary>
        public static int Defer(Exception error)
        {
            thrown ??= ExceptionDispatchInfo.Capture(error);
            return 1;
        }

        /// <summary>Throws for a failure other than <c>allowed</c>.</summary>
        public static Outcome Check(int status, byte* message = null, Status allowed = Status.Ok)
        {
            if (status >= 0 && thrown == null) return (Outcome)status;
            ExceptionDispatchInfo pending = thrown;
            thrown = null;
            try
            {
                pending?.Throw();
                if (status == (int)allowed) return Outcome.Done;
                fixed (byte* reported = cause)
                {
                    if (reported != null && *reported != 0) message = reported;
                    if (message == null || *message == 0) message = Native.dp_status_text(status);
                    throw new PendulumException(status, Text.Decode(message));
                }
            }
            finally
            {
                if (cause != null) cause[0] = 0;
            }
        }

        public static void RequireLength(string name, int length, long needed)
        {
            if (length != needed)
                throw new ArgumentException($"{name} has {length} items, but needs {needed}", name);
        }
    }
}
