// SPDX-License-Identifier: MIT OR Apache-2.0

#nullable enable

using Stakeout.Runtime.Interop;

namespace Stakeout.Runtime
{
    /// <summary>What happened. The C header says which fields each kind fills, and a later release may add kinds.</summary>
    public enum EventKind : uint
    {
        Noticed = StakeoutEventKind.Noticed,
        Lost = StakeoutEventKind.Lost,
        Forgot = StakeoutEventKind.Forgot,
        Heard = StakeoutEventKind.Heard,
        Targeted = StakeoutEventKind.Targeted,
        Entered = StakeoutEventKind.Entered,
        Left = StakeoutEventKind.Left,
        Started = StakeoutEventKind.Started,
        Finished = StakeoutEventKind.Finished,
        Failed = StakeoutEventKind.Failed,
        Cancelled = StakeoutEventKind.Cancelled,
        TimedOut = StakeoutEventKind.TimedOut,
        Called = StakeoutEventKind.Called,
        Chose = StakeoutEventKind.Chose,
        Answered = StakeoutEventKind.Answered,
        MadeNoise = StakeoutEventKind.MadeNoise,
        Planned = StakeoutEventKind.Planned,
        Arrived = StakeoutEventKind.Arrived,
        TookLink = StakeoutEventKind.TookLink,
        ReachedDoor = StakeoutEventKind.ReachedDoor,
        OpenedDoor = StakeoutEventKind.OpenedDoor,
        GaveUp = StakeoutEventKind.GaveUp,
    }

    /// <summary>One thing that happened in a tick.</summary>
    public readonly unsafe struct AiEvent
    {
        private readonly StakeoutEvent raw;

        internal AiEvent(in StakeoutEvent of, Names names) => (raw, Name, Detail) = (of, names.Read(of.name), names.Read(of.detail));

        public EventKind Kind => (EventKind)raw.kind;

        /// <summary>Whom it happened to.</summary>
        public Actor Actor => new(raw.actor);

        /// <summary>The actor that was noticed, lost, forgotten, heard or targeted.</summary>
        public Actor Other => new(raw.other);

        /// <summary>A sense, a state, a task, a link or a noise's category.</summary>
        public string? Name { get; }

        /// <summary>The state before, or the reason for a failure.</summary>
        public string? Detail { get; }

        public Vec3 At => new(raw.at);

        /// <summary>A radius, a route's length or a score.</summary>
        public float Amount => raw.amount;

        /// <summary>A door's place among the level's walls, or a call's serial.</summary>
        public ulong Index => raw.index;

        /// <summary>Whether a state is the top machine's, a noise was muffled, a task's name is its author's or a query found a point.</summary>
        public bool Flag => raw.flag;
    }

    /// <summary>An actor as of the last tick.</summary>
    public readonly unsafe struct AgentInfo
    {
        private readonly StakeoutAgent raw;

        internal AgentInfo(in StakeoutAgent of, Names names) =>
            (raw, Type, State, Squad) = (of, names.Read(of.type_name), names.Read(of.state), names.Read(of.squad));

        public string? Type { get; }

        /// <summary>The state of its top machine.</summary>
        public string? State { get; }

        public string? Squad { get; }

        public Actor Target => new(raw.target);

        public ActorPose Pose => new(new Vec3(raw.pose.position), new Vec3(raw.pose.facing));

        /// <summary>How near it is to noticing anyone, from 0 to 1.</summary>
        public float Alertness => raw.alertness;

        public bool IsEnabled => raw.is_enabled;
    }

    /// <summary>What an agent knows of another actor.</summary>
    public readonly struct Track
    {
        private readonly StakeoutTrack raw;

        internal Track(in StakeoutTrack of) => raw = of;

        public Actor Who => new(raw.who);

        /// <summary>Where it was last sensed.</summary>
        public Vec3 Position => new(raw.position);

        /// <summary>The seconds since then.</summary>
        public float Age => raw.age;

        public bool IsSeen => raw.is_seen;

        public bool IsHostile => raw.is_hostile;
    }
}
