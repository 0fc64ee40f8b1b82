using System;
using System.IO;
using System.Linq;
using System.Numerics;
using Stakeout;

namespace Vault
{
    /// <summary>A stealth game for the console: reach the gold before the guard grabs you.</summary>
    internal static class Program
    {
        // A tile is a metre across. The guard walks between the two dots.
        private static readonly string[] Map =
        {
            "################",
            "#@  #          #",
            "#   #  .     . #",
            "#      ##  ##  #",
            "#   #  ##  ## $#",
            "################",
        };

        private static int Main(string[] args)
        {
            switch (args.FirstOrDefault(), args.Length)
            {
                case (null, _):
                    Play(null);
                    return 0;
                case ("--record", 2):
                    using (var recorder = new Recorder(Bridge.Options, File.Create(args[1])))
                    {
                        Play(recorder);
                    }
                    return 0;
                case ("--stakeout", 1):
                    Bridge.Serve();
                    return 0;
                default:
                    Console.Error.WriteLine("usage: Vault [--record FILE | --stakeout]");
                    return 2;
            }
        }

        private static void Play(Recorder? recorder)
        {
            const int Rate = 30, StepsPerKey = 10;
            var world = new World(seed: 0);
            var square = new Vector3[] { new(-0.5f, 0, -0.5f), new(0.5f, 0, -0.5f), new(0.5f, 0, 0.5f), new(-0.5f, 0, 0.5f) };
            world.Walls.AddRange(Tiles('#').Select(tile => new Wall("wall", square.Select(it => tile + it).ToArray(), Opaque: true, Solid: true)));
            world.Guards["guard"] = new Guard("guard", Tiles('.')[0], Vector3.UnitX, Tiles('.'));
            world.Thieves["player"] = Tiles('@')[0];

            int steps = 0;
            while (Tile(world.Thieves["player"]) != Tiles('$')[0])
            {
                Draw(world);
                if (ReadMove() is not Vector3 move)
                {
                    return;
                }
                move = Tiles('#').Contains(Tile(world.Thieves["player"] + move)) ? Vector3.Zero : move;
                for (int i = 0; i < StepsPerKey; i++, steps++)
                {
                    world.Thieves["player"] += move / StepsPerKey;
                    world.Step(1f / Rate);
                    if (recorder != null)
                    {
                        Bridge.Describe(world, recorder.Report);
                        recorder.Report.Actor("player").Position(world.Thieves["player"]);
                        recorder.Record((double)steps / Rate);
                    }
                    if (world.Deeds.Contains(("guard", "grab")))
                    {
                        Console.WriteLine("The guard has you.");
                        return;
                    }
                }
            }
            Console.WriteLine("The gold is yours.");
        }

        private static Vector3? ReadMove() => (Console.IsInputRedirected ? Console.Read() : Console.ReadKey(intercept: true).KeyChar) switch
        {
            -1 or 'q' => null,
            'w' => -Vector3.UnitZ,
            'a' => -Vector3.UnitX,
            's' => Vector3.UnitZ,
            'd' => Vector3.UnitX,
            _ => Vector3.Zero,
        };

        private static void Draw(World world)
        {
            var rows = Map.Select(row => row.Replace('@', ' ').ToCharArray()).ToArray();
            var guard = world.Guards["guard"];
            foreach (var (tile, mark) in new[] { (Tile(guard.Position), 'G'), (Tile(world.Thieves["player"]), '@') })
            {
                rows[(int)tile.Z][(int)tile.X] = mark;
            }
            Array.ForEach(rows, Console.WriteLine);
            Console.WriteLine($"Guard: {guard.Mode}. Move with w, a, s and d, wait with space, or quit with q.");
        }

        private static Vector3 Tile(Vector3 point) => new(MathF.Round(point.X), 0, MathF.Round(point.Z));

        private static Vector3[] Tiles(char mark) =>
            Map.SelectMany((row, z) => Enumerable.Range(0, row.Length).Where(x => row[x] == mark).Select(x => new Vector3(x, 0, z))).ToArray();
    }
}
