// A stand-in for the few parts of Unity that the manual's script uses. It can't show how Unity itself behaves.

using System.IO;

namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
    }

    public class Transform
    {
        public Vector3 position, forward;
    }

    public class MonoBehaviour { }

    public struct RaycastHit
    {
        public Vector3 point;
    }

    public struct LayerMask { }

    public static class Physics
    {
        public static bool IsBlocked { get; set; }

        public static bool Linecast(Vector3 from, Vector3 to, out RaycastHit hit, LayerMask mask)
        {
            hit = new RaycastHit { point = to };
            return IsBlocked;
        }
    }

    public static class Time
    {
        public static float fixedDeltaTime { get; set; } = 0.02f;
    }

    public static class Application
    {
        public static string streamingAssetsPath => Path.GetFullPath("../example");
    }
}

namespace UnityEngine.AI
{
    public struct NavMeshTriangulation
    {
        public Vector3[] vertices;
        public int[] indices;
    }

    public static class NavMesh
    {
        // A square of 20 m round the origin.
        public static NavMeshTriangulation CalculateTriangulation() => new()
        {
            vertices = new Vector3[] { new(-10, 0, -10), new(-10, 0, 10), new(10, 0, 10), new(10, 0, -10) },
            indices = new[] { 0, 1, 2, 0, 2, 3 },
        };
    }
}
