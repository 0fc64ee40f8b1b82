// SPDX-License-Identifier: MIT OR Apache-2.0

#nullable enable

using System;
using System.Runtime.InteropServices;
using Stakeout.Runtime.Interop;

namespace Stakeout.Runtime
{
    /// <summary>A point or a direction in metres, in Stakeout's axes: X is east, Y is up and Z is south.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Vec3
    {
        public readonly float X, Y, Z;

        public Vec3(float x, float y, float z) => (X, Y, Z) = (x, y, z);

        /// <summary>A point on the floor, as a scenario writes it.</summary>
        public Vec3(float x, float z) => (X, Y, Z) = (x, 0, z);

        public static Vec3 East => new(1, 0);

        public static implicit operator Vec3(System.Numerics.Vector3 it) => new(it.X, it.Y, it.Z);

        public static implicit operator System.Numerics.Vector3(Vec3 it) => new(it.X, it.Y, it.Z);

#if UNITY_5_3_OR_NEWER
        // Unity is left-handed: its Z runs north. Only these two lines know that.
        public static implicit operator Vec3(UnityEngine.Vector3 it) => new(it.x, it.y, -it.z);

        public static implicit operator UnityEngine.Vector3(Vec3 it) => new(it.X, it.Y, -it.Z);
#endif

        public override string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");

        internal Vec3(StakeoutVec3 it) => (X, Y, Z) = (it.x, it.y, it.z);

        internal StakeoutVec3 Raw => new() { x = X, y = Y, z = Z };
    }

    /// <summary>Where an actor's feet are, and the way that it faces.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct ActorPose
    {
        public readonly Vec3 Position, Facing;

        public ActorPose(Vec3 position, Vec3 facing) => (Position, Facing) = (position, facing);

        internal StakeoutPose Raw => new() { position = Position.Raw, facing = Facing.Raw };
    }

    /// <summary>How an agent wants its body to move until the next tick.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct ActorMotion
    {
        private readonly StakeoutMotion raw;

        /// <summary>Metres a second.</summary>
        public Vec3 Velocity => new(raw.velocity);

        /// <summary>Its pose one tick later, if nothing is in the way. A game with physics takes only the facing.</summary>
        public ActorPose Next => new(new Vec3(raw.next.position), new Vec3(raw.next.facing));

        /// <summary>The speed for an animation to go by.</summary>
        public float Speed => raw.speed;

        /// <summary>Whether it is on a link, so that neither gravity nor walls should hold the body.</summary>
        public bool IsOnLink => raw.is_on_link;
    }

    /// <summary>An actor of one world. The default is nobody.</summary>
    [StructLayout(LayoutKind.Sequential)]
    public readonly struct Actor : IEquatable<Actor>
    {
        /// <summary>It may be kept in a save game, and holds again after the restore.</summary>
        public readonly ulong Id;

        public Actor(ulong id) => Id = id;

        public bool IsNobody => Id == 0;

        public static bool operator ==(Actor one, Actor other) => one.Id == other.Id;

        public static bool operator !=(Actor one, Actor other) => one.Id != other.Id;

        public bool Equals(Actor other) => Id == other.Id;

        public override bool Equals(object? obj) => obj is Actor other && Id == other.Id;

        public override int GetHashCode() => Id.GetHashCode();
    }

    public enum ValueKind : uint
    {
        None = Native.STAKEOUT_VALUE_NONE,
        Flag = Native.STAKEOUT_VALUE_FLAG,
        Number = Native.STAKEOUT_VALUE_NUMBER,
        Point = Native.STAKEOUT_VALUE_POINT,
        Actor = Native.STAKEOUT_VALUE_ACTOR,
        Name = Native.STAKEOUT_VALUE_NAME,
    }

    /// <summary>The value of a fact or an argument. A time is a number of seconds, and the default is none.</summary>
    public readonly unsafe struct Value
    {
        private readonly StakeoutValue raw;

        private Value(ValueKind kind, StakeoutValue of, string? name = null)
        {
            of.kind = (uint)kind;
            raw = of;
            Name = name;
        }

        internal Value(StakeoutValue of, Names names) : this((ValueKind)of.kind, of, names.Read(of.name)) { }

        public ValueKind Kind => (ValueKind)raw.kind;

        public bool Flag => raw.number != 0;

        public double Number => raw.number;

        public Vec3 Point => new(raw.point);

        public Actor Actor => new(raw.actor);

        public string? Name { get; }

        public static implicit operator Value(bool flag) => new(ValueKind.Flag, new() { number = flag ? 1 : 0 });

        public static implicit operator Value(double number) => new(ValueKind.Number, new() { number = number });

        public static implicit operator Value(Vec3 point) => new(ValueKind.Point, new() { point = point.Raw });

        public static implicit operator Value(Actor actor) => new(ValueKind.Actor, new() { actor = actor.Id });

        public static implicit operator Value(string name) => new(ValueKind.Name, default, name);

        internal StakeoutValue Raw(Names names)
        {
            var it = raw;
            it.name = names.Write(Name);
            return it;
        }
    }

    /// <summary>Why a call was refused.</summary>
    public enum Refusal : uint
    {
        Null = StakeoutStatus.Null,
        /// <summary>The actor has despawned, or the world has been disposed.</summary>
        Stale = StakeoutStatus.Stale,
        /// <summary>It came from inside a callback, or another thread is using the world.</summary>
        Busy = StakeoutStatus.Busy,
        Invalid = StakeoutStatus.Invalid,
        /// <summary>A file has a mistake, or a save can't be restored.</summary>
        BadFile = StakeoutStatus.BadFile,
        /// <summary>The native library is of another version.</summary>
        Version = StakeoutStatus.Version,
        /// <summary>A fault in Stakeout has left the world fit only to be disposed.</summary>
        Broken = StakeoutStatus.Broken,
    }

    /// <summary>A call was refused, and has changed nothing.</summary>
    public sealed class StakeoutException : Exception
    {
        internal StakeoutException(Refusal refusal, string? message) : base(message) => Refusal = refusal;

        public Refusal Refusal { get; }
    }
}
