using System;
using System.Linq;
using System.Reflection;
using System.Text;
using Stakeout.Runtime;
using UnityEngine;

namespace Tests
{
    internal sealed class Game : IRays, ITasks
    {
        public Action OnRay = () => { };
        public Reply Reply = Reply.Running;
        public Actor ShoutedAt;
        public int Runs, Cancels;

        public bool Cast(in SightLine line, out Vec3 hit)
        {
            OnRay();
            hit = line.To;
            return !line.Ignores("glass") || line.Channel != Channels.Sight;
        }

        public Reply Run(in TaskCall task)
        {
            (ShoutedAt, Runs) = (task["at"].Actor, Runs + (task.Name == "shout" ? 1 : 0));
            return Reply;
        }

        public void Cancel(CallId id, string task) => Cancels++;
    }

    // Each private static method with no arguments is a test.
    internal static class Program
    {
        private const string Types = @"
squads: {watch: {facts: {post: [0, 0]}}}
types:
  guard:
    can: keys
    sight: {range: 6, fov: 360, ignore: glass, memory: 0.1s}
    hearing: {range: 9}
    facts: {armed: false, ammo: 0, friend: none, mood: {one_of: [calm, ärgerlich]}}
    patrol: [[18, 5], [2, 5]]
    brain: {do: {all: [patrol, {repeat: forever, priority: [{while: sees_target, call: {task: shout, with: {at: target}}}, idle]}]}}
";

        private static readonly Role Guard = new("guard", "guard"), Thief = new("thief");

        public static void Main()
        {
            var tests = typeof(Program).GetMethods(BindingFlags.NonPublic | BindingFlags.Static).Where(it => it.Name.Contains('_') && !it.Name.Contains('<'));
            foreach (var test in tests)
            {
                test.Invoke(null, null);
                Console.WriteLine($"ok  {test.Name}");
            }
        }

        private static void Check(bool holds, object seen = null)
        {
            if (!holds) throw new InvalidOperationException($"it does not hold: {seen}");
        }

        private static T Throws<T>(Action action) where T : Exception
        {
            try { action(); } catch (T thrown) { return thrown; }
            throw new InvalidOperationException($"there was no {typeof(T).Name}");
        }

        private static ActorPose At(float x, float z) => new(new Vec3(x, z), Vec3.East);

        private static World Yard(Game game, out Actor[] actors, float thief = 6)
        {
            var world = new World(new Settings { Recording = 1000 }) { Rays = game, Tasks = game };
            world.Declare(new GameTask("shout").Parameter("at", ValueKind.Actor).Needs("keys"));
            world.LoadTypes("cast.part.yaml", _ => Encoding.UTF8.GetBytes(Types));
            world.SetLevel(new Level { Max = new Vec3(20, 10) });
            actors = new[] { world.Spawn(Guard, At(2, 5)), world.Spawn(Thief, At(thief, 6)) };
            return world;
        }

        private static void Step(World world, Actor[] actors)
        {
            Span<ActorMotion> motions = stackalloc ActorMotion[2];
            world.Tick();
            world.GetMotions(actors, motions);
            world.SetPoses(actors, stackalloc[] { motions[0].Next, motions[1].Next });
        }

        private static void A_tick_makes_no_garbage()
        {
            var game = new Game();
            using var world = Yard(game, out var actors);
            var (events, before) = (0, 0L);
            // The guard's round takes under 11 s, and brings every name that there is.
            for (var tick = 0; tick < 2000; tick++)
            {
                if (tick == 1000) (events, game.Runs, game.Cancels, before) = (0, 0, 0, GC.GetAllocatedBytesForCurrentThread());
                world.SetFact(actors[0], "mood", tick % 2 == 0 ? "calm" : "ärgerlich");
                if (tick % 50 == 0) world.MakeNoise(new Vec3(9, 5), 9, "step");
                Step(world, actors);
                events += world.GetEvents().Length;
                _ = (world.GetAgent(actors[0]), world.GetFact(actors[0], "mood"), world.IsActive(actors[0], "shout"));
                _ = world.GetTracks(actors[0]).Length + world.GetRoute(actors[0]).Length + world.GetActors().Length;
            }
            var made = GC.GetAllocatedBytesForCurrentThread() - before;
            Check(made == 0 && events > 20 && game.Runs > 20 && game.Cancels > 0, (made, events, game.Runs, game.Cancels));
            Check(game.ShoutedAt == actors[1]);
        }

        private static void An_exception_in_a_callback_comes_out_of_the_tick_and_sees_nobody()
        {
            var game = new Game { OnRay = () => throw new TimeoutException("mine") };
            using var world = Yard(game, out var actors);
            Check(Throws<TimeoutException>(() => world.Tick()).Message == "mine" && world.GetTracks(actors[0]).IsEmpty);
            foreach (var call in new Action[] { () => world.Tick(), () => world.Despawn(actors[0]), world.Dispose })
            {
                game.OnRay = call;
                Check(Throws<StakeoutException>(() => world.Tick()).Refusal == Refusal.Busy);
            }
            (game.OnRay, game.Reply) = (GC.Collect, Reply.Failed("hoarse"));
            world.Tick();
            var track = world.GetTracks(actors[0])[0];
            Check(track.Who == actors[1] && track.IsSeen && track.Position.X == 6 && world.GetAgent(actors[0]).Target == actors[1]);
            Check(world.GetEvents().ToArray().Any(it => (it.Kind, it.Name, it.Detail) == (EventKind.Failed, "shout", "hoarse")));
        }

        private static void Mistakes_are_exceptions_that_say_where()
        {
            var world = Yard(new Game(), out var actors);
            byte[] Read(string path) => path == "a.part.yaml" ? Encoding.UTF8.GetBytes("types: {a: {brain: b.yaml}}") : System.IO.File.ReadAllBytes(path);
            var mistake = Throws<StakeoutException>(() => world.LoadTypes("a.part.yaml", Read));
            Check(mistake.Refusal == Refusal.BadFile && mistake.Message.StartsWith("a.part.yaml:1:20: ", StringComparison.Ordinal), mistake.Message);
            Throws<ArgumentException>(() => world.SetPoses(actors, new ActorPose[1]));
            Throws<ArgumentException>(() => world.SetTeam(actors[0], "a\0b"));
            Check(Throws<StakeoutException>(() => world.SetFact(actors[0], null, true)).Refusal == Refusal.Null);
            world.Despawn(actors[1]);
            Check(Throws<StakeoutException>(() => world.GetAgent(actors[1])).Refusal == Refusal.Stale);
            world.Dispose();
            world.Dispose();
            Check(Throws<StakeoutException>(() => world.Tick()).Refusal == Refusal.Stale);
        }

        private static void Facts_come_back_as_they_were_set()
        {
            using var world = Yard(new Game(), out var actors);
            var guard = actors[0];
            world.SetFact(guard, "armed", true);
            world.SetFact(guard, "ammo", 6);
            world.SetFact(guard, "friend", actors[1]);
            world.SetFact(guard, "mood", "ärgerlich");
            world.SetSquadFact("watch", "post", new Vec3(3, 4));
            world.SetSquad(guard, "watch");
            Check(world.GetFact(guard, "armed").Flag && world.GetFact(guard, "ammo").Number == 6 && world.GetFact(guard, "friend").Actor == actors[1]);
            Check(world.GetFact(guard, "mood").Name == "ärgerlich" && world.GetSquadFact("watch", "post").Point.Z == 4 && world.GetAgent(guard).Squad == "watch");
        }

        private static void A_save_and_a_checkpoint_go_on_with_the_same_bits()
        {
            using var world = Yard(new Game(), out var actors);
            using var other = Yard(new Game(), out _);
            Vec3 Later(World it)
            {
                for (var i = 0; i < 77; i++) Step(it, actors);
                return it.GetAgent(actors[0]).Pose.Position;
            }
            Later(world);
            Check(world.Record(new Stage { Prefix = "../" }).Contains("../cast.part.yaml"));
            world.Checkpoint(0);
            other.Restore(world.Save(), new[] { Guard, Thief });
            var end = Later(world);
            world.RollBack(0);
            // 154 ticks at 3 m/s.
            Check(Math.Abs(end.X - 9.7) < 0.01 && Later(world).Equals(end) && Later(other).Equals(end) && other.GetReport() == "", end);
        }

        private static void A_level_has_doors_links_and_terrain()
        {
            using var world = Yard(new Game(), out var actors, thief: 19);
            var level = new Level
            {
                Max = new Vec3(20, 10),
                Cell = 0.25f,
                Walls = { new Wall(new Vec3(5, 0), new Vec3(6, 10)) { Door = new Gate { Needs = { "keys" }, Takes = 0.1 } }, new Wall(new Vec3(10, 0), new Vec3(11, 10)) { IsFixed = true } },
                Links = { new Link("hop", new Vec3(9, 5), new Vec3(12, 5)) },
                Terrain = { new Patch(2, new Vec3(0, 0), new Vec3(1, 1)) },
            };
            world.SetLevel(level);
            level.Baked = world.GetNavmesh();
            world.SetLevel(level);
            world.SetTerrain(0, 9);
            var seen = "";
            for (var tick = 0; tick < 400; tick++)
            {
                Step(world, actors);
                foreach (var it in world.GetEvents())
                {
                    if (it.Kind == EventKind.OpenedDoor) world.SetWallOpen((int)it.Index, true);
                    if (it.Kind is EventKind.OpenedDoor or EventKind.TookLink or EventKind.Arrived) seen += $"{it.Kind} {it.Name}";
                }
            }
            Check(seen == "OpenedDoor TookLink hopArrived " && world.IsWallOpen(0), seen);
        }

        private static void Unitys_forward_is_north_and_its_right_is_east()
        {
            Vec3 ahead = new Vector3(1, 2, 3);
            Vector3 back = new Vec3(1, 2, -3);
            Check((ahead.X, ahead.Y, ahead.Z) == (1, 2, -3) && (back.x, back.y, back.z) == (1, 2, 3));
        }

        private static void The_manuals_script_chases_a_player_that_no_wall_hides()
        {
            Vector3 After(bool isHidden)
            {
                Physics.IsBlocked = isHidden;
                var script = new Guards
                {
                    guard = new Transform { forward = new Vector3(0, 0, 1) },
                    player = new Transform { position = new Vector3(0, 0, 6), forward = new Vector3(0, 0, 1) },
                };
                void Call(string method) => typeof(Guards).GetMethod(method, BindingFlags.NonPublic | BindingFlags.Instance).Invoke(script, null);
                Call("Start");
                for (var i = 0; i < 130; i++) Call("FixedUpdate");
                Call("OnDestroy");
                return script.guard.position;
            }
            // Its round begins at [7, 2], which is 2 m south.
            var (chased, patrolled) = (After(false), After(true));
            Check(chased.z > 4 && patrolled.z < -1.9 && patrolled.x > 6, (chased.z, patrolled.x, patrolled.z));
        }
    }
}
