// A stand-in for the few parts of Unity that the manual's script uses. It shows that the script and the
// conversions to Unity's vectors compile and keep the protocol. It can't show how Unity itself behaves.

using System;
using System.Reflection;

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

    public class MonoBehaviour
    {
        public Transform transform = new();
    }

    [AttributeUsage(AttributeTargets.Class)]
    public sealed class DefaultExecutionOrderAttribute : Attribute
    {
        public DefaultExecutionOrderAttribute(int order) => Order = order;

        public int Order { get; }
    }

    public static class Time
    {
        public static float fixedDeltaTime { get; set; } = 0.02f;
        public static float captureDeltaTime { get; set; }
        public static double timeSinceLevelLoadAsDouble { get; set; }
    }

    public static class Random
    {
        public static int Seed { get; private set; }

        public static void InitState(int seed) => Seed = seed;
    }

    public static class Application
    {
        public static string persistentDataPath => ".";
        public static bool Quitting { get; private set; }

        public static void Quit() => Quitting = true;
    }
}

/// <summary>The reader's own guard. This one sees whatever is up to 8 m along +z, which in Unity is north.</summary>
public class Guard : UnityEngine.MonoBehaviour
{
    public bool SeesPlayer { get; set; }
}

internal static class Engine
{
    private static void Main()
    {
        var script = new StakeoutDriver { guard = new Guard(), player = new UnityEngine.Transform() };
        void Call(string message) => script.GetType().GetMethod(message, BindingFlags.Instance | BindingFlags.NonPublic).Invoke(script, null);

        script.guard.transform.forward.z = 1;
        Call("Start");
        // With no Stakeout to set the pace, the player walks up to the guard for 2 s.
        while (!UnityEngine.Application.Quitting)
        {
            Call("FixedUpdate");
            if (UnityEngine.Time.captureDeltaTime == 0)
            {
                script.player.position.z = 12 - (4 * (float)UnityEngine.Time.timeSinceLevelLoadAsDouble);
                if (UnityEngine.Time.timeSinceLevelLoadAsDouble >= 2)
                {
                    UnityEngine.Application.Quit();
                }
            }
            script.guard.SeesPlayer = script.player.position.z - script.guard.transform.position.z is > 0 and <= 8;
            UnityEngine.Time.timeSinceLevelLoadAsDouble += UnityEngine.Time.fixedDeltaTime;
        }
        Call("OnDestroy");
    }
}
