using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Vault
{
    internal enum Mode { Patrol, Listen, Chase, Search }

    /// <summary>Walks a beat, turns to noises, runs at a thief, and looks about where it lost one.</summary>
    internal sealed class Guard
    {
        // Metres, degrees and seconds.
        private const float Range = 8, FieldOfView = 110, Reach = 1;
        private const float WalkSpeed = 1.5f, RunSpeed = 3;
        private const float ListenTime = 1.5f, SearchTime = 2, GlanceTime = 0.5f;

        private readonly IReadOnlyList<Vector3> beat;
        // The guard plans no routes. After a chase it goes back the way that it came.
        private readonly Stack<Vector3> trail = new();
        private int post;
        private Vector3 lastSeen;
        private float timeInMode, nextGlance;
        private bool caught;

        public Guard(string name, Vector3 position, Vector3 facing, IReadOnlyList<Vector3> beat)
        {
            (Name, Position, Facing) = (name, position, facing);
            this.beat = beat;
        }

        public string Name { get; }
        public Vector3 Position { get; set; }
        public Vector3 Facing { get; set; }
        public Vector3? Goal { get; private set; }
        public Mode Mode { get; private set; }
        public string? Quarry { get; private set; }
        public IReadOnlyList<string> Seen { get; private set; } = Array.Empty<string>();

        public void Hear(Vector3 noise)
        {
            if (Mode != Mode.Chase)
            {
                Enter(Mode.Listen);
                Quarry = null;
                Face(noise);
            }
        }

        public void Step(World world, float seconds)
        {
            Seen = world.Thieves.Where(it => Sees(world, it.Value))
                .OrderBy(it => Vector3.Distance(Position, it.Value)).Select(it => it.Key).ToArray();
            if (Seen.Count > 0)
            {
                Spot(world);
            }
            Goal = null;
            timeInMode += seconds;
            switch (Mode)
            {
                case Mode.Patrol:
                    Patrol(world, seconds);
                    break;
                case Mode.Chase:
                    Chase(world, seconds);
                    break;
                case Mode.Listen when timeInMode > ListenTime:
                case Mode.Search when timeInMode > SearchTime:
                    Enter(Mode.Patrol);
                    Quarry = null;
                    break;
                case Mode.Search when timeInMode > nextGlance:
                    nextGlance += GlanceTime;
                    float angle = world.Random.NextSingle() * MathF.Tau;
                    Facing = new Vector3(MathF.Cos(angle), 0, MathF.Sin(angle));
                    break;
            }
        }

        private bool Sees(World world, Vector3 point)
        {
            var line = point - Position;
            bool inCone = Vector3.Dot(Facing, line) >= line.Length() * MathF.Cos(FieldOfView * MathF.PI / 360);
            return line.Length() <= Range && inCone && world.InSight(Position, point);
        }

        private void Spot(World world)
        {
            if (Quarry == null || !Seen.Contains(Quarry))
            {
                (Quarry, caught) = (Seen[0], false);
            }
            lastSeen = world.Thieves[Quarry];
            if (Mode != Mode.Chase)
            {
                Enter(Mode.Chase);
                trail.Push(Position);
                world.Deeds.Add((Name, "shout"));
            }
        }

        private void Patrol(World world, float seconds)
        {
            if (trail.TryPeek(out var crumb))
            {
                if (!Walk(world, crumb, WalkSpeed * seconds))
                {
                    trail.Pop();
                }
            }
            else if (beat.Count > 0 && !Walk(world, beat[post], WalkSpeed * seconds))
            {
                post = (post + 1) % beat.Count;
            }
        }

        private void Chase(World world, float seconds)
        {
            if (Seen.Count > 0 && Vector3.Distance(Position, lastSeen) <= Reach)
            {
                Face(lastSeen);
                if (!caught && world.CanStep(Position, lastSeen - Position))
                {
                    caught = true;
                    world.Deeds.Add((Name, "grab"));
                }
            }
            else if (!Walk(world, lastSeen, RunSpeed * seconds) && Seen.Count == 0)
            {
                Enter(Mode.Search);
            }
            if (Vector3.Distance(trail.Peek(), Position) > 0.5f)
            {
                trail.Push(Position);
            }
        }

        /// <summary>Takes one step toward a point, unless it is there or a wall is in the way.</summary>
        private bool Walk(World world, Vector3 to, float stride)
        {
            float distance = Vector3.Distance(Position, to);
            Face(to);
            var step = Facing * Math.Min(stride, distance);
            if (distance < 0.001f || !world.CanStep(Position, step))
            {
                return false;
            }
            (Position, Goal) = (Position + step, to);
            return true;
        }

        private void Face(Vector3 point)
        {
            if (Vector3.Distance(Position, point) >= 0.001f)
            {
                Facing = Vector3.Normalize(point - Position);
            }
        }

        private void Enter(Mode mode) => (Mode, timeInMode, nextGlance) = (mode, 0, GlanceTime);
    }
}
