using System;
using System.Runtime.InteropServices;
using System.Text;

namespace DPend
{
    /// <summary>C strings, which are UTF-8.</summary>
    static unsafe class Text
    {
        public static string Decode(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text);

        public static byte[] Encode(string text)
        {
            if (text == null) throw new ArgumentNullException(nameof(text));
            if (text.Contains('\0')) throw new ArgumentException("the text contains a NUL character");
            return Encoding.UTF8.GetBytes(text + '\0');
        }
    }
}
