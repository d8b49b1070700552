using System;

namespace DPend
{
    // Rollback and saving. A copied or restored run continues bit for bit.
    public sealed unsafe partial class Pendulum
    {
        /// <summary>Becomes the same as another, with its callbacks: the fast way to roll back.</summary>
        public void CopyFrom(Pendulum source)
        {
            if (source == null) throw new ArgumentNullException(nameof(source));
            Change(Native.dp_copy(handle, source.handle));
            callbacks = source.callbacks;
        }

        /// <summary>The bytes that a snapshot would take now.</summary>
        public int SnapshotSize
        {
            get { nuint size; Read(Native.dp_save(handle, 0, null, &size)); return (int)size; }
        }

        /// <summary>A snapshot that any platform restores.</summary>
        public byte[] Save()
        {
            var snapshot = new byte[SnapshotSize];
            Save(snapshot);
            return snapshot;
        }

        /// <summary>Saves without garbage. Gives the number of bytes written.</summary>
        public int Save(Span<byte> buffer)
        {
            nuint size;
            byte none; // A null buffer would only ask for the size.
            fixed (byte* output = buffer)
                Read(Native.dp_save(handle, (nuint)buffer.Length, output == null ? &none : output, &size));
            return (int)size;
        }

        /// <summary>A snapshot holds no code: first attach the saved pendulum's callbacks, in order.</summary>
        public void Restore(ReadOnlySpan<byte> snapshot)
        {
            byte none; // So that an empty snapshot is called truncated, and not null.
            fixed (byte* input = &Spans.Start(snapshot))
                Change(Native.dp_restore(handle, (nuint)snapshot.Length, input == null ? &none : input));
        }

        public void Restore(byte[] snapshot) => Restore(new ReadOnlySpan<byte>(snapshot));
    }
}
