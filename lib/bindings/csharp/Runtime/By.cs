using System.Runtime.InteropServices;

namespace DPend
{
    /// <summary>What a derivative is taken by, or a family of orbits is followed through. Any Parameter
    /// converts to one.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct By
    {
        internal readonly int Id;

        By(int id) => Id = id;

        /// <summary>The start's first angle.</summary>
        public static By Theta1 => new By(Native.DP_BY_THETA1);
        public static By Theta2 => new By(Native.DP_BY_THETA2);
        public static By Omega1 => new By(Native.DP_BY_OMEGA1);
        public static By Omega2 => new By(Native.DP_BY_OMEGA2);
        /// <summary>The number at this index of the start's row.</summary>
        public static By StateAt(int index) => index >= 0 && index < Native.DP_MAX_WIDTH
            ? new By(Native.DP_BY_STATE + index)
            : throw new System.ArgumentOutOfRangeException(nameof(index));
        /// <summary>For a family of orbits only.</summary>
        public static By Energy => new By(Native.DP_BY_ENERGY);

        public static implicit operator By(Parameter parameter) => new By((int)parameter);
    }
}
