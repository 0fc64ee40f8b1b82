// SPDX-License-Identifier: MIT OR Apache-2.0

#nullable enable

using System;
using System.IO;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;
using Stakeout.Runtime.Interop;

namespace Stakeout.Runtime
{
    /// <summary>Unity's ahead-of-time compiler knows this attribute by its name alone.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    internal sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) => Type = type;

        public Type Type { get; }
    }

    /// <summary>What the library calls. Each is static, and lets no exception into native code.</summary>
    internal sealed unsafe class Callbacks
    {
        // The delegates are kept, or they would be collected while the library has their addresses.
        private static readonly CastDelegate KeptCast = OnCast;
        private static readonly RunDelegate KeptRun = OnRun;
        private static readonly CancelDelegate KeptCancel = OnCancel;
        private static readonly ReadDelegate KeptRead = OnRead;

        private static readonly void* Cast = (void*)Marshal.GetFunctionPointerForDelegate(KeptCast);
        private static readonly void* Run = (void*)Marshal.GetFunctionPointerForDelegate(KeptRun);
        private static readonly void* Cancel = (void*)Marshal.GetFunctionPointerForDelegate(KeptCancel);
        private static readonly void* Read = (void*)Marshal.GetFunctionPointerForDelegate(KeptRead);

        /// <summary>Callbacks come on the calling thread, and never nest.</summary>
        [ThreadStatic]
        private static Callbacks? current;

        private readonly Names names;
        private IRays? rays;
        private ITasks? tasks;
        private Func<string, byte[]?>? read;
        private Arena? files;
        private Exception? thrown;

        public Callbacks(Names known) => names = known;

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte CastDelegate(void* user, StakeoutRay* ray, StakeoutVec3* hit);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate uint RunDelegate(void* user, StakeoutCall* call, byte** reason);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate void CancelDelegate(void* user, StakeoutCallId call, byte* task);

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        private delegate byte ReadDelegate(void* user, byte* path, byte** bytes, nuint* length);

        public void Tick(ulong world, uint ticks, IRays? ownRays, ITasks? ownTasks)
        {
            var host = new StakeoutHost
            {
                cast = ownRays == null ? null : Cast,
                run = ownTasks == null ? null : Run,
                cancel = ownTasks == null ? null : Cancel,
            };
            Begin();
            (rays, tasks) = (ownRays, ownTasks);
            End(Native.stakeout_tick(world, ticks, &host));
        }

        /// <summary>Loads a brain of this name, or with none the file's types.</summary>
        public void Load(ulong world, string? brain, string path, Func<string, byte[]?> reader)
        {
            using var arena = new Arena();
            var bytes = reader(path) ?? throw new FileNotFoundException($"there is no file `{path}`", path);
            var file = new StakeoutFile { path = arena.Text(path), bytes = arena.Copy<byte>(bytes), length = (nuint)bytes.Length, read = Read };
            var name = arena.Text(brain);
            Begin();
            (read, files) = (reader, arena);
            End(brain == null ? Native.stakeout_load_types(world, &file) : Native.stakeout_load_brain(world, name, &file));
        }

        private void Begin()
        {
            if (current != null) throw new StakeoutException(Refusal.Busy, "a callback can't call Stakeout");
            current = this;
        }

        private void End(StakeoutStatus status)
        {
            var first = thrown;
            (current, thrown, rays, tasks, read, files) = (null, null, null, null, null, null);
            if (first != null) ExceptionDispatchInfo.Throw(first);
            World.Check(status);
        }

        [MonoPInvokeCallback(typeof(CastDelegate))]
        private static byte OnCast(void* user, StakeoutRay* ray, StakeoutVec3* hit)
        {
            var it = current!;
            try
            {
                if (!it.rays!.Cast(new SightLine(ray, it.names), out var at)) return 0;
                *hit = at.Raw;
            }
            catch (Exception exception)
            {
                // The line counts as blocked, so that nobody sees through a wall.
                it.thrown ??= exception;
            }
            return 1;
        }

        [MonoPInvokeCallback(typeof(RunDelegate))]
        private static uint OnRun(void* user, StakeoutCall* call, byte** reason)
        {
            var it = current!;
            try
            {
                var reply = it.tasks!.Run(new TaskCall(call, it.names));
                *reason = it.names.Write(reply.Reason);
                return reply.Kind;
            }
            catch (Exception exception)
            {
                it.thrown ??= exception;
                *reason = it.names.Write("exception");
                return Native.STAKEOUT_REPLY_FAILED;
            }
        }

        [MonoPInvokeCallback(typeof(CancelDelegate))]
        private static void OnCancel(void* user, StakeoutCallId call, byte* task)
        {
            var it = current!;
            try
            {
                it.tasks!.Cancel(new CallId(call), it.names.Read(task)!);
            }
            catch (Exception exception)
            {
                it.thrown ??= exception;
            }
        }

        [MonoPInvokeCallback(typeof(ReadDelegate))]
        private static byte OnRead(void* user, byte* path, byte** bytes, nuint* length)
        {
            var it = current!;
            try
            {
                if (it.read!(Names.Text(path)!) is not { } found) return 0;
                *bytes = it.files!.Copy<byte>(found);
                *length = (nuint)found.Length;
                return 1;
            }
            catch (Exception exception)
            {
                // The library's own message says which line names a missing file.
                if (exception is not (FileNotFoundException or DirectoryNotFoundException)) it.thrown ??= exception;
                return 0;
            }
        }
    }
}
