// SPDX-License-Identifier: MIT OR Apache-2.0

#nullable enable

using System;
using Stakeout.Runtime.Interop;

namespace Stakeout.Runtime
{
    /// <summary>What a wall blocks, or a ray carries.</summary>
    [Flags]
    public enum Channels : uint
    {
        Sight = Native.STAKEOUT_CHANNEL_SIGHT,
        Sound = Native.STAKEOUT_CHANNEL_SOUND,
        Movement = Native.STAKEOUT_CHANNEL_MOVEMENT,
        All = Sight | Sound | Movement,
    }

    /// <summary>The game's physics. It must not call the world.</summary>
    public interface IRays
    {
        /// <summary>Whether anything blocks the line, and the first point that does. No actor's body should.</summary>
        bool Cast(in SightLine line, out Vec3 hit);
    }

    /// <summary>The game's own tasks. They must not call the world.</summary>
    public interface ITasks
    {
        Reply Run(in TaskCall task);

        /// <summary>A call that had not ended is no longer wanted.</summary>
        void Cancel(CallId id, string task);
    }

    /// <summary>A straight line that walls may block.</summary>
    public readonly unsafe ref struct SightLine
    {
        private readonly StakeoutRay* raw;
        private readonly Names names;

        internal SightLine(StakeoutRay* of, Names known)
        {
            raw = of;
            names = known;
        }

        public Vec3 From => new(raw->from);

        public Vec3 To => new(raw->to);

        public Channels Channel => (Channels)raw->channel;

        public Actor Observer => new(raw->observer);

        public Actor Target => new(raw->target);

        /// <summary>Whether it passes through walls that have this tag.</summary>
        public bool Ignores(string tag)
        {
            for (nuint i = 0; i < raw->ignore_count; i++)
            {
                if (names.Read(raw->ignore[i]) == tag) return true;
            }
            return false;
        }
    }

    /// <summary>One call of a game task. It may be kept in a save game, and holds again after the restore.</summary>
    public readonly struct CallId
    {
        public CallId(Actor actor, ulong serial) => (Actor, Serial) = (actor, serial);

        internal CallId(StakeoutCallId of) : this(new Actor(of.actor), of.serial) { }

        public Actor Actor { get; }

        public ulong Serial { get; }
    }

    /// <summary>A call of a game task, by a brain or by a route at a link or a door.</summary>
    public readonly unsafe ref struct TaskCall
    {
        private readonly StakeoutCall* raw;
        private readonly Names names;

        internal TaskCall(StakeoutCall* of, Names known)
        {
            raw = of;
            names = known;
        }

        public CallId Id => new(raw->id);

        public string Name => names.Read(raw->task)!;

        /// <summary>False once it has replied <see cref="Reply.Running"/>.</summary>
        public bool IsNew => raw->is_new;

        /// <summary>An argument, or none if it was not given.</summary>
        public Value this[string parameter]
        {
            get
            {
                for (nuint i = 0; i < raw->argument_count; i++)
                {
                    if (names.Read(raw->arguments[i].name) == parameter) return new Value(raw->arguments[i].value, names);
                }
                return default;
            }
        }
    }

    /// <summary>The game's word on a call.</summary>
    public readonly struct Reply
    {
        private Reply(uint kind, string? reason = null) => (Kind, Reason) = (kind, reason);

        public static Reply Done => new(Native.STAKEOUT_REPLY_DONE);

        /// <summary>The brain waits for <see cref="World.Answer"/>.</summary>
        public static Reply Later => new(Native.STAKEOUT_REPLY_LATER);

        /// <summary>It goes on, and is run again at each of the agent's decisions.</summary>
        public static Reply Running => new(Native.STAKEOUT_REPLY_RUNNING);

        internal uint Kind { get; }

        internal string? Reason { get; }

        public static Reply Failed(string reason) => new(Native.STAKEOUT_REPLY_FAILED, reason);
    }
}
