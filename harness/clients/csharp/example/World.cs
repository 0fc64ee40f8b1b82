using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Vault
{
    /// <summary>The game's level and rules. Only Program and Bridge know of Stakeout.</summary>
    internal sealed class World
    {
        public World(int seed) => Random = new Random(seed);

        public Random Random { get; }
        public List<Wall> Walls { get; } = new();
        public SortedDictionary<string, Guard> Guards { get; } = new(StringComparer.Ordinal);
        public SortedDictionary<string, Vector3> Thieves { get; } = new(StringComparer.Ordinal);

        /// <summary>What guards did in the last step.</summary>
        public List<(string Guard, string Deed)> Deeds { get; } = new();

        public void Step(float seconds)
        {
            Deeds.Clear();
            foreach (var guard in Guards.Values)
            {
                guard.Step(this, seconds);
            }
        }

        public void MakeNoise(Vector3 position, float radius)
        {
            foreach (var guard in Guards.Values.Where(it => Vector3.Distance(it.Position, position) <= radius))
            {
                guard.Hear(position);
            }
        }

        public bool InSight(Vector3 from, Vector3 to) => !Walls.Exists(it => it.Opaque && it.Blocks(from, to));

        /// <summary>Whether a body can take this step and stay a little short of any wall ahead.</summary>
        public bool CanStep(Vector3 from, Vector3 step) =>
            !Walls.Exists(it => it.Solid && it.Blocks(from, from + step + (0.3f * Vector3.Normalize(step))));
    }

    internal sealed record Wall(string Name, Vector3[] Corners, bool Opaque, bool Solid)
    {
        public bool Open { get; set; }

        public bool Blocks(Vector3 from, Vector3 to) =>
            !Open && Corners.Where((corner, i) => Cross(from, to, corner, Corners[(i + 1) % Corners.Length])).Any();

        private static bool Cross(Vector3 a, Vector3 b, Vector3 c, Vector3 d) =>
            Side(a, b, c) != Side(a, b, d) && Side(c, d, a) != Side(c, d, b);

        private static int Side(Vector3 from, Vector3 to, Vector3 point) => Math.Sign(Vector3.Cross(to - from, point - from).Y);
    }
}
