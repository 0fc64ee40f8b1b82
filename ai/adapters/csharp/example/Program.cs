// Plays scenarios/break-in.yaml as a game would, and prints its events as `stakeout trace` does.
// Run it in this folder, with `dotnet run`.

using System;
using System.IO;
using Stakeout.Runtime;

namespace Cellar
{
    internal sealed class Game : ITasks, IDisposable
    {
        private const int Rate = 60, Guard = 0, Thief = 1, Door = 1;

        private readonly World world = new(new Settings { Rate = Rate });
        private readonly ActorPose[] poses = { new(new Vec3(2, 2), Vec3.East), new(new Vec3(18, 1), Vec3.East) };
        private readonly ActorMotion[] motions = new ActorMotion[2];
        private readonly Actor[] actors;
        private (CallId Id, int Ends) shout = (default, -1);
        private int tick;

        private Game()
        {
            world.Tasks = this;
            world.Declare(new GameTask("shout").Parameter("at", ValueKind.Actor));
            world.LoadTypes("ai/cellar.part.yaml", File.ReadAllBytes);
            world.SetLevel(new Level
            {
                Max = new Vec3(20, 10),
                Walls =
                {
                    new Wall(new Vec3(9, 0), new Vec3(10, 4)),
                    new Wall(new Vec3(9, 4), new Vec3(10, 6)),
                    new Wall(new Vec3(9, 6), new Vec3(10, 8)),
                    new Wall(new Vec3(15, 0), new Vec3(16, 3)),
                },
            });
            actors = new[] { world.Spawn(new Role("guard", "guard"), poses[Guard]), world.Spawn(new Role("thief", "thief"), poses[Thief]) };
        }

        // The game's one task, which takes half a second.
        public Reply Run(in TaskCall task)
        {
            shout = (task.Id, tick + Rate / 2);
            return Reply.Later;
        }

        public void Cancel(CallId id, string task) => shout.Ends = -1;

        public void Dispose() => world.Dispose();

        private static void Main()
        {
            using var game = new Game();
            for (var tick = 0; tick <= 12 * Rate; tick++) game.Step(tick);
            foreach (var actor in game.actors) game.Say(actor, $"ended: at {Point(game.world.GetAgent(actor).Pose.Position)}");
        }

        private static string Point(Vec3 at) => $"({at.X:F2}, {at.Z:F2})";

        private void Step(int now)
        {
            tick = now;
            if (tick > 0) MoveBodies();
            Play();
            world.Tick();
            foreach (var it in world.GetEvents())
            {
                if (Words(it) is { } words) Say(it.Actor, words);
            }
        }

        private void MoveBodies()
        {
            world.GetMotions(actors, motions);
            poses[Guard] = motions[Guard].Next;
            if (tick is > 5 * Rate and <= 8 * Rate)
            {
                poses[Thief] = new ActorPose(new Vec3(18, (float)(1 + 2.0 * (tick - 5 * Rate) / Rate)), new Vec3(0, 1));
            }
            world.SetPoses(actors, poses);
        }

        // What the player does, and what comes of the guard's shout.
        private void Play()
        {
            if (tick == shout.Ends) world.Answer(shout.Id);
            if (tick == Rate) world.MakeNoise(new Vec3(13, 5), 20);
            if (tick == Rate * 3 / 2) world.SetWallOpen(Door, true);
            if (tick == Rate * 17 / 2) world.Teleport(actors[Thief], poses[Thief] = new ActorPose(new Vec3(2, 9), poses[Thief].Facing));
            if (tick == Rate * 23 / 2) world.SetFact(actors[Guard], "tired", true);
        }

        private string Name(Actor actor) => actor.IsNobody ? "nobody" : world.GetKey(actor);

        private void Say(Actor actor, string words) => Console.WriteLine($"{tick,6} {(double)tick / Rate,8:F3}s  {Name(actor)} {words}");

        private string? Words(in AiEvent it) => it.Kind switch
        {
            EventKind.Noticed => $"noticed {Name(it.Other)}: by {it.Name}, at {Point(it.At)}",
            EventKind.Lost => $"lost {Name(it.Other)}: by {it.Name}, last at {Point(it.At)}",
            EventKind.Forgot when it.Name == null => $"forgot {Name(it.Other)}",
            EventKind.Heard => $"heard a {it.Name}: at {Point(it.At)}",
            EventKind.Targeted => $"targeted {Name(it.Other)}",
            EventKind.Entered => it.Detail == null ? $"began in {it.Name}" : $"went from {it.Detail} to {it.Name}",
            EventKind.Finished => $"finished {it.Name}",
            EventKind.Failed => $"failed {it.Name}: {it.Detail}",
            EventKind.Cancelled when it.Name != "idle" => $"cancelled {it.Name}",
            EventKind.Called => $"called {it.Name}",
            EventKind.Planned => $"planned a route: {it.Amount:F2} m",
            EventKind.Arrived => $"arrived: at {Point(it.At)}",
            _ => null,
        };
    }
}
