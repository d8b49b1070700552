using System;
using System.Runtime.InteropServices;

namespace DPend
{
    static class Spans
    {
        /// <summary>What to pin. Debian's Mono lacks the method that <c>fixed</c> would call.</summary>
        public static ref T Start<T>(ReadOnlySpan<T> span) => ref MemoryMarshal.GetReference(span);

        public static unsafe (IntPtr Start, nuint Count) Pinned(void* start, int count) => ((IntPtr)start, (nuint)count);
    }
}
