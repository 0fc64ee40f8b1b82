// SPDX-License-Identifier: MIT OR Apache-2.0

#nullable enable

using System;
using System.Collections.Generic;
using Stakeout.Runtime.Interop;
using static Stakeout.Runtime.Interop.Native;

namespace Stakeout.Runtime
{
    /// <summary>
    /// One runtime, with its types, its level and its actors. One thread at a time may use it.
    /// A span that it gives out is filled again by the next call of the same method.
    /// </summary>
    public sealed unsafe class World : IDisposable
    {
        private readonly ulong handle;
        private readonly Names names = new();
        private readonly Callbacks callbacks;
        private AiEvent[] events = new AiEvent[64];
        private Track[] tracks = new Track[16];
        private Vec3[] route = new Vec3[64];
        private Actor[] actors = new Actor[64];

        public World(Settings? settings = null)
        {
            callbacks = new Callbacks(names);
            var raw = (settings ?? new Settings()).Raw();
            ulong made;
            Check(stakeout_create(STAKEOUT_VERSION, &raw, &made));
            handle = made;
        }

        /// <summary>Answers rays. With none, the level's walls do.</summary>
        public IRays? Rays { get; set; }

        /// <summary>Carries out the game's tasks. With none, every call waits for <see cref="Answer"/>.</summary>
        public ITasks? Tasks { get; set; }

        public void Dispose()
        {
            var status = stakeout_destroy(handle);
            if (status != StakeoutStatus.Stale) Check(status);
            names.Dispose();
        }

        /// <summary>Tells of one of the game's tasks. A file that calls any other is refused, so do this first.</summary>
        public void Declare(GameTask task)
        {
            using var arena = new Arena();
            var raw = task.Raw(arena);
            Check(stakeout_declare_task(handle, &raw));
        }

        /// <summary>Reads the types and squads of a file that scenarios include. Loading it again patches the living actors.</summary>
        /// <param name="path">The file.</param>
        /// <param name="read">Gives the bytes of it and of each file that it names, as <c>File.ReadAllBytes</c> does.</param>
        public void LoadTypes(string path, Func<string, byte[]?> read) => callbacks.Load(handle, null, path, read);

        /// <summary>Reads a brain file, for a <see cref="Role"/> to name.</summary>
        public void LoadBrain(string name, string path, Func<string, byte[]?> read) =>
            callbacks.Load(handle, name ?? throw new ArgumentNullException(nameof(name)), path, read);

        /// <summary>Gives the world its level, in place of any other. Agents plan their routes again.</summary>
        public void SetLevel(Level level)
        {
            using var arena = new Arena();
            var raw = level.Raw(arena);
            Check(stakeout_set_level(handle, &raw));
        }

        public Actor Spawn(Role role, ActorPose pose)
        {
            using var arena = new Arena();
            var raw = role.Raw(arena);
            ulong actor;
            Check(stakeout_spawn(handle, &raw, pose.Raw, &actor));
            return new Actor(actor);
        }

        public void Despawn(Actor actor) => Check(stakeout_despawn(handle, actor.Id));

        /// <summary>Patches an actor with another type, brain or patrol.</summary>
        public void SetRole(Actor actor, Role role)
        {
            using var arena = new Arena();
            var raw = role.Raw(arena);
            Check(stakeout_set_role(handle, actor.Id, &raw));
        }

        /// <summary>Tells where each of these actors has got to.</summary>
        public void SetPoses(ReadOnlySpan<Actor> who, ReadOnlySpan<ActorPose> poses)
        {
            fixed (Actor* first = who)
            fixed (ActorPose* pose = poses)
                Check(stakeout_set_poses(handle, (ulong*)first, (StakeoutPose*)pose, Count(who, poses.Length)));
        }

        /// <summary>Senses, decides and plans once. If a callback throws, the tick ends first and then this does.</summary>
        /// <param name="ticks">How far to advance. Scenarios test a step of 1.</param>
        public void Tick(uint ticks = 1) => callbacks.Tick(handle, ticks, Rays, Tasks);

        /// <summary>Fills in how each of these actors wants to move. The world moves no body itself.</summary>
        public void GetMotions(ReadOnlySpan<Actor> who, Span<ActorMotion> motions)
        {
            fixed (Actor* first = who)
            fixed (ActorMotion* motion = motions)
                Check(stakeout_get_motions(handle, (ulong*)first, (StakeoutMotion*)motion, Count(who, motions.Length)));
        }

        /// <summary>What happened in the last tick, in order.</summary>
        public ReadOnlySpan<AiEvent> GetEvents()
        {
            StakeoutEvent* first;
            nuint count;
            Check(stakeout_get_events(handle, &first, &count));
            var all = Room(ref events, count);
            for (var i = 0; i < all.Length; i++) all[i] = new AiEvent(first[i], names);
            return all;
        }

        /// <summary>Ends a call: done, or failed for a reason. An answer to a cancelled call is dropped.</summary>
        public void Answer(CallId id, string? failure = null) =>
            Check(stakeout_answer(handle, new StakeoutCallId { actor = id.Actor.Id, serial = id.Serial }, names.Write(failure)));

        /// <summary>Tells that an actor was put somewhere else. That is no travel, and its route is planned again.</summary>
        public void Teleport(Actor actor, ActorPose pose) => Check(stakeout_teleport(handle, actor.Id, pose.Raw));

        /// <summary>Stops or starts an actor's senses, brain and movement. It can be sensed either way.</summary>
        public void SetEnabled(Actor actor, bool enabled) => Check(stakeout_set_enabled(handle, actor.Id, enabled));

        public void SetFact(Actor actor, string fact, Value value) => Check(stakeout_set_fact(handle, actor.Id, names.Write(fact), value.Raw(names)));

        public void SetTeam(Actor actor, string? team) => Check(stakeout_set_team(handle, actor.Id, names.Write(team)));

        public void SetGroups(Actor actor, IReadOnlyList<string> groups)
        {
            using var arena = new Arena();
            Check(stakeout_set_groups(handle, actor.Id, arena.Texts(groups), (nuint)groups.Count));
        }

        /// <summary>Changes an actor's rank as a target.</summary>
        public void SetPriority(Actor actor, float priority) => Check(stakeout_set_priority(handle, actor.Id, priority));

        /// <summary>Changes the height at which an actor looks and is seen, as when it crouches.</summary>
        public void SetEye(Actor actor, float eye) => Check(stakeout_set_eye(handle, actor.Id, eye));

        public void SetSpeed(Actor actor, float speed) => Check(stakeout_set_speed(handle, actor.Id, speed));

        public void SetSquad(Actor actor, string? squad) => Check(stakeout_set_squad(handle, actor.Id, names.Write(squad)));

        public void SetSquadFact(string squad, string fact, Value value) =>
            Check(stakeout_set_squad_fact(handle, names.Write(squad), names.Write(fact), value.Raw(names)));

        public void SetAttitude(string team, string other, Attitude attitude) =>
            Check(stakeout_set_attitude(handle, names.Write(team), names.Write(other), (uint)attitude));

        /// <summary>Makes a noise that carries <paramref name="radius"/> metres, for the next tick.</summary>
        public void MakeNoise(Vec3 position, float radius, string? category = null, Actor source = default) =>
            Check(stakeout_make_noise(handle, position.Raw, radius, names.Write(category), source.Id));

        /// <summary>Has an actor sense another at a point, whatever the range and the walls: damage, or a touch.</summary>
        public void Stimulate(Actor actor, string sense, Actor source, Vec3 position) =>
            Check(stakeout_stimulate(handle, actor.Id, names.Write(sense), source.Id, position.Raw));

        public void Forget(Actor actor, Actor about) => Check(stakeout_forget(handle, actor.Id, about.Id));

        /// <summary>Sends an actor to a point. A movement task of its brain fails with <c>replaced</c>.</summary>
        public void Walk(Actor actor, Vec3 to) => Check(stakeout_walk(handle, actor.Id, to.Raw));

        /// <summary>Ends an actor's <see cref="Walk"/>.</summary>
        public void Stop(Actor actor) => Check(stakeout_stop(handle, actor.Id));

        /// <summary>Opens or closes a wall, by its place in <see cref="Level.Walls"/>.</summary>
        public void SetWallOpen(int wall, bool open) => Check(stakeout_set_wall_open(handle, (uint)wall, open));

        /// <summary>Changes the cost of a patch, by its place in <see cref="Level.Terrain"/>.</summary>
        public void SetTerrain(int patch, byte cost) => Check(stakeout_set_terrain(handle, (uint)patch, cost));

        /// <summary>Limits the work of a tick, by a key of a scenario's <c>budget</c>, such as <c>rays</c>.</summary>
        public void SetBudget(string work, uint limit) => Check(stakeout_set_budget(handle, names.Write(work), limit));

        public ReadOnlySpan<Actor> GetActors()
        {
            ulong* first;
            nuint count;
            Check(stakeout_get_actors(handle, &first, &count));
            return Copied(ref actors, first, count);
        }

        public string GetKey(Actor actor)
        {
            byte* key;
            Check(stakeout_get_key(handle, actor.Id, &key));
            return Names.Text(key)!;
        }

        public AgentInfo GetAgent(Actor actor)
        {
            StakeoutAgent agent;
            Check(stakeout_get_agent(handle, actor.Id, &agent));
            return new AgentInfo(agent, names);
        }

        /// <summary>Whether a current state at any depth, or a running task, goes by this name.</summary>
        public bool IsActive(Actor actor, string part)
        {
            bool answer;
            Check(stakeout_is_active(handle, actor.Id, names.Write(part), &answer));
            return answer;
        }

        public bool IsWallOpen(int wall)
        {
            bool answer;
            Check(stakeout_is_wall_open(handle, (uint)wall, &answer));
            return answer;
        }

        public Value GetFact(Actor actor, string fact)
        {
            StakeoutValue value;
            Check(stakeout_get_fact(handle, actor.Id, names.Write(fact), &value));
            return new Value(value, names);
        }

        public Value GetSquadFact(string squad, string fact)
        {
            StakeoutValue value;
            Check(stakeout_get_squad_fact(handle, names.Write(squad), names.Write(fact), &value));
            return new Value(value, names);
        }

        /// <summary>The actors that an agent knows of.</summary>
        public ReadOnlySpan<Track> GetTracks(Actor actor)
        {
            StakeoutTrack* first;
            nuint count;
            Check(stakeout_get_tracks(handle, actor.Id, &first, &count));
            return Copied(ref tracks, first, count);
        }

        public ReadOnlySpan<Vec3> GetRoute(Actor actor)
        {
            StakeoutVec3* first;
            nuint count;
            Check(stakeout_get_route(handle, actor.Id, &first, &count));
            return Copied(ref route, first, count);
        }

        /// <summary>The level's navmesh, for <see cref="Level.Baked"/>.</summary>
        public byte[] GetNavmesh()
        {
            byte* first;
            nuint count;
            Check(stakeout_get_navmesh(handle, &first, &count));
            return new ReadOnlySpan<byte>(first, checked((int)count)).ToArray();
        }

        /// <summary>All that has changed since the world was made. Types and the level are left out.</summary>
        public byte[] Save()
        {
            byte* first;
            nuint count;
            Check(stakeout_save(handle, &first, &count));
            return new ReadOnlySpan<byte>(first, checked((int)count)).ToArray();
        }

        /// <summary>Goes back to a save. Each saved actor takes the role with its key, and one that has none is dropped.</summary>
        public void Restore(ReadOnlySpan<byte> save, IReadOnlyList<Role> roles)
        {
            using var arena = new Arena();
            fixed (byte* first = save)
                Check(stakeout_restore(handle, first, (nuint)save.Length, arena.Copy(roles, it => it.Raw(arena)), (nuint)roles.Count));
        }

        /// <summary>What the last restore, load or change of role could not keep, a line each.</summary>
        public string GetReport()
        {
            byte* report;
            Check(stakeout_get_report(handle, &report));
            return Names.Text(report)!;
        }

        /// <summary>Copies the state into a slot of your choosing, for rollback.</summary>
        public void Checkpoint(uint slot) => Check(stakeout_checkpoint(handle, slot));

        public void RollBack(uint slot) => Check(stakeout_roll_back(handle, slot));

        /// <summary>Writes out the play that <see cref="Settings.Recording"/> has kept, as a scenario.</summary>
        public string Record(Stage? stage = null)
        {
            using var arena = new Arena();
            var raw = (stage ?? new Stage()).Raw(arena);
            byte* scenario;
            Check(stakeout_record(handle, &raw, &scenario));
            return Names.Text(scenario)!;
        }

        internal static void Check(StakeoutStatus status)
        {
            if (status != StakeoutStatus.Ok) throw new StakeoutException((Refusal)status, Names.Text(stakeout_message()));
        }

        private static nuint Count(ReadOnlySpan<Actor> who, int others) =>
            who.Length == others ? (nuint)others : throw new ArgumentException($"there are {who.Length} actors, but the other span has {others} items");

        private static Span<T> Room<T>(ref T[] kept, nuint count)
        {
            var length = checked((int)count);
            if (kept.Length < length) kept = new T[2 * length];
            return kept.AsSpan(0, length);
        }

        /// <summary>A span into the library's own memory could outlive the world.</summary>
        private static Span<T> Copied<T>(ref T[] kept, void* first, nuint count)
        {
            var all = Room(ref kept, count);
            new ReadOnlySpan<T>(first, all.Length).CopyTo(all);
            return all;
        }
    }
}
