using System;
using System.Linq;
using System.Numerics;
using Stakeout;

namespace Vault
{
    /// <summary>All that the game needs in order to be tested and recorded.</summary>
    internal static class Bridge
    {
        private const float EyeHeight = 1.5f;

        public static Options Options { get; } = new()
        {
            States = Enum.GetValues<Mode>().Select(NameOf),
            Events = new[] { "shout", "grab" },
            Reset = true,
        };

        public static void Serve()
        {
            using var link = Link.Connect(Options);
            World? world = null;
            while (link.Next() is Tick tick)
            {
                if (world == null || tick.Number == 0)
                {
                    world = Build(tick.Run);
                }
                foreach (var (name, value) in tick.Actions)
                {
                    Act(world, tick.Run, name, value);
                }
                foreach (var (name, pose) in tick.Poses)
                {
                    Place(world, name, pose);
                }
                world.Step(tick.Run.Step);
                Describe(world, link.Report);
            }
        }

        public static void Describe(World world, Report report)
        {
            foreach (var guard in world.Guards.Values)
            {
                report.Actor(guard.Name)
                    .Position(guard.Position).Facing(guard.Facing).Goal(guard.Goal)
                    .State(NameOf(guard.Mode)).Target(guard.Quarry).Sees(guard.Seen);
            }
            foreach (var (guard, deed) in world.Deeds)
            {
                report.Event(guard, deed);
            }
        }

        private static string NameOf(Mode mode) => mode.ToString().ToLowerInvariant();

        private static World Build(Run run)
        {
            var world = new World(run.Seed32);
            foreach (var (name, wall) in run.Walls)
            {
                var corners = wall.Polygon.Select(it => (Vector3)it).ToArray();
                bool opaque = wall.Blocks.Contains("sight") && wall.Height >= EyeHeight;
                world.Walls.Add(new Wall(name.Split('#')[0], corners, opaque, wall.Blocks.Contains("movement")) { Open = wall.Open });
            }
            foreach (var (name, actor) in run.Actors)
            {
                Spawn(world, name, actor);
            }
            return world;
        }

        private static void Spawn(World world, string name, ActorSetup actor)
        {
            if (actor.Type == "guard")
            {
                world.Guards[name] = new Guard(name, actor.Position, actor.Facing, actor.Patrol.Select(it => (Vector3)it).ToArray());
            }
            else
            {
                world.Thieves[name] = actor.Position;
            }
        }

        private static void Place(World world, string name, ActorPose pose)
        {
            if (world.Guards.TryGetValue(name, out var guard))
            {
                (guard.Position, guard.Facing) = (pose.Position, pose.Facing);
            }
            else if (world.Thieves.ContainsKey(name))
            {
                world.Thieves[name] = pose.Position;
            }
        }

        private static void Act(World world, Run run, string action, Json value)
        {
            switch (action)
            {
                case "open" or "close":
                    world.Walls.FindAll(it => it.Name == value.AsText()).ForEach(it => it.Open = action == "open");
                    break;
                case "noise":
                    world.MakeNoise(value["position"].AsPoint(), (float)value["radius"].AsNumber());
                    break;
                case "spawn":
                    string name = value.AsText();
                    Spawn(world, name, run.Actors.TryGetValue(name, out var actor) ? actor : run.Absent[name]);
                    break;
                case "despawn":
                    world.Guards.Remove(value.AsText());
                    world.Thieves.Remove(value.AsText());
                    break;
            }
        }
    }
}
