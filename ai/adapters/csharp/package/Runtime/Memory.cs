// SPDX-License-Identifier: MIT OR Apache-2.0

#nullable enable

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Text;

namespace Stakeout.Runtime
{
    /// <summary>Native copies of texts and arrays, which last until it is disposed.</summary>
    internal sealed unsafe class Arena : IDisposable
    {
        private static readonly UTF8Encoding Strict = new(false, true);

        private readonly List<IntPtr> blocks = new();

        public T* Copy<T>(ReadOnlySpan<T> items) where T : unmanaged
        {
            var block = Marshal.AllocHGlobal(checked(Math.Max(1, items.Length) * sizeof(T)));
            blocks.Add(block);
            items.CopyTo(new Span<T>((void*)block, items.Length));
            return (T*)block;
        }

        public TRaw* Copy<T, TRaw>(IReadOnlyList<T> items, Func<T, TRaw> convert) where TRaw : unmanaged
        {
            var first = Copy<TRaw>(new TRaw[items.Count]);
            for (var i = 0; i < items.Count; i++) first[i] = convert(items[i]);
            return first;
        }

        public byte* Text(string? text)
        {
            if (text == null) return null;
            if (text.Contains('\0')) throw new ArgumentException("a name or a path can't have a NUL in it");
            return Copy<byte>(Strict.GetBytes(text + '\0'));
        }

        public byte** Texts(IReadOnlyList<string> texts) => (byte**)Copy(texts, text => (IntPtr)Text(text));

        public void Dispose()
        {
            blocks.ForEach(Marshal.FreeHGlobal);
            blocks.Clear();
        }
    }

    /// <summary>Each name crosses to or from the library once, so that a tick makes no garbage.</summary>
    internal sealed unsafe class Names : IDisposable
    {
        private readonly Dictionary<long, string> read = new();
        private readonly Dictionary<string, long> written = new();
        private readonly Arena arena = new();

        public static string? Text(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text);

        /// <summary>The library keeps a name at one address for ever.</summary>
        public string? Read(byte* name)
        {
            if (name == null) return null;
            if (!read.TryGetValue((long)name, out var text)) read[(long)name] = text = Text(name)!;
            return text;
        }

        public byte* Write(string? name)
        {
            if (name == null) return null;
            if (!written.TryGetValue(name, out var address)) written[name] = address = (long)arena.Text(name);
            return (byte*)address;
        }

        public void Dispose()
        {
            written.Clear();
            arena.Dispose();
        }
    }
}
