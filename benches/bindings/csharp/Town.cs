// Plays the town.txt of the current folder through the C# interface, and prints what `bindings` does.

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using Stakeout.Runtime;

var plan = new Queue<string>(File.ReadAllText("town.txt").Split((char[]?)null, StringSplitOptions.RemoveEmptyEntries));
float Number() => float.Parse(plan.Dequeue(), CultureInfo.InvariantCulture);
int Whole() => (int)Number();
var (warmUp, ticks, side, count, noiseCount, period, radius) = (Whole(), Whole(), Whole(), Whole(), Whole(), Whole(), Number());

using var world = new World();
world.LoadTypes("town.part.yaml", File.ReadAllBytes);
var tiles = new byte[side, side];
for (var i = 0; i < side * side; i++) tiles[i / side, i % side] = (byte)Whole();
world.SetLevel(new Level { Tiles = tiles });

var (actors, poses, motions) = (new Actor[count], new ActorPose[count], new ActorMotion[count]);
for (var i = 0; i < count; i++)
{
    var (role, at, far) = (new Role(plan.Dequeue(), plan.Dequeue()), new Vec3(Number(), Number()), Number());
    if (far > 0) role.Patrol = new[] { new Vec3(far, at.Z), at };
    actors[i] = world.Spawn(role, new ActorPose(at, Vec3.East));
}
var noises = Enumerable.Range(0, noiseCount).Select(_ => (Tick: Whole(), At: new Vec3(Number(), Number()))).ToArray();

var (noticed, next, started) = (0, 0, 0.0);
for (var tick = 0; tick < warmUp + ticks; tick++)
{
    if (tick == warmUp) started = CpuSeconds();
    if (tick % period == 0) next = 0;
    for (; next < noiseCount && noises[next].Tick == tick % period; next++) world.MakeNoise(noises[next].At, radius);
    world.Tick();
    foreach (ref readonly var it in world.GetEvents()) noticed += it.Kind == EventKind.Noticed ? 1 : 0;
    world.GetMotions(actors, motions);
    for (var i = 0; i < count; i++) poses[i] = motions[i].Next;
    world.SetPoses(actors, poses);
}
var seconds = CpuSeconds() - started;
var sum = poses.Sum(it => (long)BitConverter.SingleToUInt32Bits(it.Position.X) + BitConverter.SingleToUInt32Bits(it.Position.Z));
Console.WriteLine($"{seconds} {noticed} {sum}");

// Linux's clock of this thread's CPU time, which the other two sides read too.
static double CpuSeconds()
{
    var now = new long[2];
    return clock_gettime(3, now) == 0 ? now[0] + now[1] / 1e9 : throw new NotSupportedException("there is no such clock");
}

[DllImport("libc")]
static extern int clock_gettime(int clock, [Out] long[] time);
