// SPDX-License-Identifier: MIT OR Apache-2.0

#nullable enable

using System;
using System.Collections.Generic;
using Stakeout.Runtime.Interop;

namespace Stakeout.Runtime
{
    /// <summary>What a world is made with. What is left null has its usual value.</summary>
    public sealed class Settings
    {
        /// <summary>The seed of all randomness (0).</summary>
        public ulong Seed { get; set; }

        /// <summary>Ticks a second (60).</summary>
        public uint? Rate { get; set; }

        /// <summary>The most actors alive at once (100,000).</summary>
        public uint? Actors { get; set; }

        /// <summary>The most noises that can wait for listeners (1,024).</summary>
        public uint? Noises { get; set; }

        /// <summary>How many of the latest inputs and decisions to keep for <see cref="World.Record"/> (0).</summary>
        public uint Recording { get; set; }

        internal StakeoutSettings Raw()
        {
            var usual = Native.stakeout_default_settings();
            return new() { seed = Seed, rate = Rate ?? usual.rate, actors = Actors ?? usual.actors, noises = Noises ?? usual.noises, recording = Recording };
        }
    }

    /// <summary>A task that the game carries out when a brain reaches <c>call: NAME</c>.</summary>
    public sealed unsafe class GameTask
    {
        private readonly string name;
        private readonly List<(string Name, ValueKind Kind, bool Optional)> parameters = new();
        private readonly List<string> needs = new();

        public GameTask(string name) => this.name = name;

        public GameTask Parameter(string parameter, ValueKind kind, bool optional = false)
        {
            parameters.Add((parameter, kind, optional));
            return this;
        }

        /// <summary>Adds a capability that an agent must have for it.</summary>
        public GameTask Needs(string capability)
        {
            needs.Add(capability);
            return this;
        }

        internal StakeoutTask Raw(Arena arena) => new()
        {
            name = arena.Text(name),
            parameters = arena.Copy(parameters, it => new StakeoutParameter { name = arena.Text(it.Name), kind = (uint)it.Kind, optional = it.Optional }),
            parameter_count = (nuint)parameters.Count,
            needs = arena.Texts(needs),
            need_count = (nuint)needs.Count,
        };
    }

    /// <summary>Who an actor is.</summary>
    public sealed unsafe class Role
    {
        /// <param name="key">A name of its own. Saves know it by that, and its random stream comes from it.</param>
        /// <param name="type">One of the loaded types, or null for an actor that can only be sensed.</param>
        public Role(string key, string? type = null) => (Key, Type) = (key, type);

        public string Key { get; }

        public string? Type { get; }

        /// <summary>One of the loaded brains, in place of the type's.</summary>
        public string? Brain { get; set; }

        /// <summary>The points that the task <c>patrol</c> visits, in place of the type's.</summary>
        public Vec3[] Patrol { get; set; } = Array.Empty<Vec3>();

        internal StakeoutRole Raw(Arena arena) => new()
        {
            key = arena.Text(Key),
            type_name = arena.Text(Type),
            brain = arena.Text(Brain),
            patrol = (StakeoutVec3*)arena.Copy<Vec3>(Patrol),
            patrol_count = (nuint)Patrol.Length,
        };
    }

    public enum Attitude : uint
    {
        Hostile = Native.STAKEOUT_ATTITUDE_HOSTILE,
        Neutral = Native.STAKEOUT_ATTITUDE_NEUTRAL,
        Friendly = Native.STAKEOUT_ATTITUDE_FRIENDLY,
    }

    /// <summary>What a recording must be told.</summary>
    public sealed unsafe class Stage
    {
        /// <summary>The scenario's name.</summary>
        public string? Name { get; set; }

        /// <summary>Goes before the path of each file that was loaded, to lead there from the scenario.</summary>
        public string? Prefix { get; set; }

        /// <summary>The glTF or OBJ file that holds the level's mesh, from the scenario's folder.</summary>
        public string? Mesh { get; set; }

        /// <summary>The same for its navmesh.</summary>
        public string? Navmesh { get; set; }

        /// <summary>The keys of actors that are to go where their brains want, and not along their old paths.</summary>
        public List<string> Steered { get; } = new();

        internal StakeoutStage Raw(Arena arena) => new()
        {
            name = arena.Text(Name),
            prefix = arena.Text(Prefix),
            mesh = arena.Text(Mesh),
            navmesh = arena.Text(Navmesh),
            steered = arena.Texts(Steered),
            steered_count = (nuint)Steered.Count,
        };
    }
}
