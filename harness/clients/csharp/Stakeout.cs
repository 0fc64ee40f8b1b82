// Lets Stakeout test a C# game, and records playtest logs. Copy this file into your project.
// It needs .NET Standard 2.1 and C# 9. The manual's page is docs/csharp.md.
// SPDX-License-Identifier: MIT OR Apache-2.0

#nullable enable

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;

namespace Stakeout
{
    /// <summary>What a game says about itself.</summary>
    public sealed class Options
    {
        /// <summary>Every state that the game may report.</summary>
        public IEnumerable<string> States { get; set; } = Array.Empty<string>();

        /// <summary>Every event that the game may report.</summary>
        public IEnumerable<string> Events { get; set; } = Array.Empty<string>();

        /// <summary>Every task that the game may report, or null to leave their names unchecked.</summary>
        public IEnumerable<string>? Tasks { get; set; }

        /// <summary>Whether the game starts from nothing at each tick 0, so that one process can serve many runs.</summary>
        public bool Reset { get; set; }

        /// <summary>Whether the game's z points north, as Unity's does. Stakeout's points south.</summary>
        public bool LeftHanded { get; set; }

        internal string FirstLine(bool reset) =>
            $"{{\"stakeout\":1,\"states\":{Encode.Names(States)},\"events\":{Encode.Names(Events)}"
            + (Tasks == null ? "" : $",\"tasks\":{Encode.Names(Tasks)}")
            + (reset ? ",\"reset\":true}" : "}");
    }

    /// <summary>The game's end of a test. Call <see cref="Next"/> before each step, from one thread.</summary>
    public sealed class Link : IDisposable
    {
        private readonly Options options;
        private readonly StreamReader input;
        private readonly StreamWriter output;
        private Run? run;
        private Tick? unanswered;

        /// <summary>Talks over these streams, and closes them when it is disposed.</summary>
        public Link(Options options, Stream input, Stream output)
        {
            this.options = options;
            this.input = new StreamReader(input, Encode.Utf8);
            this.output = Encode.Lines(output);
            Report = new Report(options.LeftHanded);
        }

        /// <summary>The answer to the current tick, which the next call of <see cref="Next"/> sends.</summary>
        public Report Report { get; }

        /// <summary>
        /// Talks over standard input and output. <see cref="Console.Out"/> then goes to standard error, so
        /// that nothing the game prints can be taken for an answer.
        /// </summary>
        public static Link Connect(Options options)
        {
            Console.SetOut(Console.Error);
            return new Link(options, Console.OpenStandardInput(), Console.OpenStandardOutput());
        }

        /// <summary>
        /// Answers the last tick and waits for another. Tick 0 starts a run, and drops whatever was reported
        /// before it. Null means that the game must exit.
        /// </summary>
        public Tick? Next()
        {
            if (unanswered != null)
            {
                output.WriteLine(Report.Take("tick", Encode.Number(unanswered.Number, "the tick")));
                unanswered = null;
            }
            while (input.ReadLine() is string line)
            {
                var message = Json.Parse(line, options.LeftHanded);
                var version = message["stakeout"];
                if (version.IsNull)
                {
                    unanswered = new Tick(run ?? throw new FormatException("A tick came before Stakeout's first line."), message);
                    return unanswered;
                }
                if (version.AsNumber() != 1)
                {
                    throw new NotSupportedException($"Stakeout speaks version {version.AsUInt64()} of the protocol, and this Stakeout.cs version 1.");
                }
                run = new Run(message);
                Report.Clear();
                output.WriteLine(options.FirstLine(options.Reset));
            }
            return null;
        }

        public void Dispose()
        {
            input.Dispose();
            output.Dispose();
        }
    }

    /// <summary>Writes a playtest log. Each line is flushed, so a crash of the game loses one at most.</summary>
    public sealed class Recorder : IDisposable
    {
        private readonly StreamWriter output;
        private double latest;

        /// <summary>Starts a log in this stream, and closes it when it is disposed.</summary>
        public Recorder(Options options, Stream output)
        {
            this.output = Encode.Lines(output);
            this.output.WriteLine(options.FirstLine(reset: false));
            Report = new Report(options.LeftHanded);
        }

        /// <summary>What the next call of <see cref="Record"/> writes.</summary>
        public Report Report { get; }

        /// <summary>Writes all that was reported since the last line, at this many seconds from the start of play.</summary>
        public void Record(double time)
        {
            string encoded = Encode.Number(time, "the time");
            if (time < latest)
            {
                throw new ArgumentOutOfRangeException(nameof(time), time, "A log's time starts at 0 and never goes back.");
            }
            latest = time;
            output.WriteLine(Report.Take("time", encoded));
        }

        public void Dispose() => output.Dispose();
    }

    /// <summary>A point or a direction, in metres and in the game's axes. It converts to and from vectors.</summary>
    public readonly struct Point
    {
        public Point(float x, float y, float z) => (X, Y, Z) = (x, y, z);

        public float X { get; }
        public float Y { get; }
        public float Z { get; }

        public static implicit operator Point(System.Numerics.Vector3 v) => new(v.X, v.Y, v.Z);
        public static implicit operator System.Numerics.Vector3(Point p) => new(p.X, p.Y, p.Z);
#if UNITY_5_3_OR_NEWER
        public static implicit operator Point(UnityEngine.Vector3 v) => new(v.x, v.y, v.z);
        public static implicit operator UnityEngine.Vector3(Point p) => new(p.X, p.Y, p.Z);
#endif

        // Every point that is read or written passes through here. Unlike -Z, 0 - Z makes no negative zero.
        internal Point Mirrored(bool leftHanded) => leftHanded ? new Point(X, Y, 0 - Z) : this;
    }

    /// <summary>How the scenario sets up one run.</summary>
    public sealed class Run
    {
        internal Run(Json json)
        {
            Rate = (int)json["rate"].AsNumber();
            Seed = json["seed"].AsUInt64();
            Ticks = (int)json["ticks"].AsNumber();
            With = json["with"];
            Actors = json["actors"].Map(it => new ActorSetup(it));
            Absent = json["absent"].Map(it => new ActorSetup(it));
            Walls = json["walls"].Map(it => new WallSetup(it));
        }

        /// <summary>Ticks a second.</summary>
        public int Rate { get; }

        /// <summary>Seconds a tick.</summary>
        public float Step => 1f / Rate;

        /// <summary>The seed for all of the game's randomness.</summary>
        public ulong Seed { get; }

        /// <summary>The seed folded into 32 bits, for generators that take an int.</summary>
        public int Seed32 => unchecked((int)(Seed ^ (Seed >> 32)));

        /// <summary>How many ticks the run has.</summary>
        public int Ticks { get; }

        /// <summary>The scenario's settings for the game.</summary>
        public Json With { get; }

        /// <summary>The actors that are there in tick 0.</summary>
        public IReadOnlyDictionary<string, ActorSetup> Actors { get; }

        /// <summary>The actors that the script may spawn later.</summary>
        public IReadOnlyDictionary<string, ActorSetup> Absent { get; }

        /// <summary>A wall of several shapes has an entry for each: <c>door</c>, <c>door#2</c> and so on.</summary>
        public IReadOnlyDictionary<string, WallSetup> Walls { get; }
    }

    public class ActorPose
    {
        internal ActorPose(Json json) => (Position, Facing) = (json["position"].AsPoint(), json["facing"].AsPoint());

        public Point Position { get; }
        public Point Facing { get; }
    }

    public sealed class ActorSetup : ActorPose
    {
        internal ActorSetup(Json json) : base(json)
        {
            Type = json["type"].IsNull ? null : json["type"].AsText();
            Facts = json["facts"];
            Patrol = json["patrol"].List(it => it.AsPoint());
        }

        public string? Type { get; }
        public Json Facts { get; }
        public IReadOnlyList<Point> Patrol { get; }
    }

    public sealed class WallSetup
    {
        internal WallSetup(Json json)
        {
            Polygon = json["polygon"].List(it => it.AsPoint());
            Height = json["height"].IsNull ? float.PositiveInfinity : (float)json["height"].AsNumber();
            Open = json["open"].AsFlag();
            Blocks = json["blocks"].List(it => it.AsText());
            Tags = json["tags"].List(it => it.AsText());
        }

        /// <summary>Its corners on the floor, which may run either way round.</summary>
        public IReadOnlyList<Point> Polygon { get; }

        /// <summary>Metres, or infinity if it has no top.</summary>
        public float Height { get; }

        /// <summary>Whether it starts open, and so blocks nothing.</summary>
        public bool Open { get; }

        /// <summary>Any of <c>sight</c>, <c>sound</c> and <c>movement</c>.</summary>
        public IReadOnlyList<string> Blocks { get; }

        public IReadOnlyList<string> Tags { get; }
    }

    /// <summary>What the script does in one tick. Do the actions, take the poses, then run one step.</summary>
    public sealed class Tick
    {
        internal Tick(Run run, Json json)
        {
            Run = run;
            Number = (int)json["tick"].AsNumber();
            Poses = json["poses"].Map(it => new ActorPose(it));
            Actions = json["actions"].Items.SelectMany(it => it.Fields).Select(it => (it.Key, it.Value)).ToArray();
        }

        public Run Run { get; }

        /// <summary>Counts from 0 in each run.</summary>
        public int Number { get; }

        /// <summary>The actors that the script moves in this tick. One of its actions may be what spawns them.</summary>
        public IReadOnlyDictionary<string, ActorPose> Poses { get; }

        /// <summary>In order, such as <c>("open", "door")</c>. Ignore those that you don't know.</summary>
        public IReadOnlyList<(string Name, Json Value)> Actions { get; }
    }

    /// <summary>What is true of the game now, and what has happened. Whatever is left out stays as it was.</summary>
    public sealed class Report
    {
        private readonly bool leftHanded;
        private readonly Dictionary<string, ActorReport?> actors = new();
        private readonly List<string> events = new();

        internal Report(bool leftHanded) => this.leftHanded = leftHanded;

        /// <summary>This line's report on an actor. A new name spawns. Ask again for each line.</summary>
        public ActorReport Actor(string name) =>
            actors.GetValueOrDefault(name) ?? (actors[name] = new ActorReport(name, leftHanded));

        public void Despawn(string actor) => actors[actor] = null;

        /// <summary>Makes <c>actor.did(name)</c> true for one tick.</summary>
        public void Event(string actor, string name) =>
            events.Add($"{{\"actor\":{Encode.Text(actor)},\"name\":{Encode.Text(name)}}}");

        internal string Take(string clock, string now)
        {
            string line = $"{{\"{clock}\":{now},\"actors\":{Encode.Map(actors, it => it?.Encoded() ?? "null")},\"events\":{Encode.List(events)}}}";
            Clear();
            return line;
        }

        internal void Clear()
        {
            actors.Clear();
            events.Clear();
        }
    }

    /// <summary>What is true of one actor. NaN or infinity throws at once, so the stack shows where it came from.</summary>
    public sealed class ActorReport
    {
        private readonly string actor;
        private readonly bool leftHanded;
        private readonly Dictionary<string, string> fields = new();
        private readonly Dictionary<string, string> facts = new();

        internal ActorReport(string actor, bool leftHanded) => (this.actor, this.leftHanded) = (actor, leftHanded);

        public ActorReport Position(Point point) => Set(fields, "position", point);

        /// <summary>A direction of any length but zero.</summary>
        public ActorReport Facing(Point direction) => Set(fields, "facing", direction);

        /// <summary>The point that it is trying to reach, or null.</summary>
        public ActorReport Goal(Point? point) => Set(fields, "goal", point);

        public ActorReport State(string? name) => Set(fields, "state", Encode.Text(name));

        public ActorReport Target(string? name) => Set(fields, "target", Encode.Text(name));

        /// <summary>All the tasks that are running.</summary>
        public ActorReport Tasks(IEnumerable<string> names) => Set(fields, "tasks", Encode.Names(names));

        /// <summary>All the actors that it sees now.</summary>
        public ActorReport Sees(IEnumerable<string> names) => Set(fields, "sees", Encode.Names(names));

        /// <summary>All the actors that it knows of.</summary>
        public ActorReport Knows(IEnumerable<string> names) => Set(fields, "knows", Encode.Names(names));

        /// <summary>In a log only: the groups that it is in.</summary>
        public ActorReport Groups(IEnumerable<string> names) => Set(fields, "groups", Encode.Names(names));

        public ActorReport Fact(string name, bool value) => Set(facts, name, value ? "true" : "false");

        public ActorReport Fact(string name, double value) => Set(facts, name, Encode.Number(value, $"{actor}'s {name}"));

        public ActorReport Fact(string name, Point? value) => Set(facts, name, value);

        /// <summary>A text, an actor's name, or null.</summary>
        public ActorReport Fact(string name, string? value) => Set(facts, name, Encode.Text(value));

        internal string Encoded()
        {
            if (facts.Count > 0)
            {
                fields["facts"] = Encode.Map(facts, it => it);
            }
            return Encode.Map(fields, it => it);
        }

        private ActorReport Set(Dictionary<string, string> map, string key, Point? point) =>
            Set(map, key, point == null ? "null" : Encode.Point(point.Value.Mirrored(leftHanded), $"{actor}'s {key}"));

        private ActorReport Set(Dictionary<string, string> map, string key, string encoded)
        {
            map[key] = encoded;
            return this;
        }
    }

    internal static class Encode
    {
        public static readonly Encoding Utf8 = new UTF8Encoding(encoderShouldEmitUTF8Identifier: false);

        public static StreamWriter Lines(Stream stream) => new(stream, Utf8) { NewLine = "\n", AutoFlush = true };

        public static string List(IEnumerable<string> encoded) => $"[{string.Join(",", encoded)}]";

        public static string Names(IEnumerable<string> names) => List(names.Select(Text));

        public static string Map<T>(Dictionary<string, T> map, Func<T, string> encode) =>
            $"{{{string.Join(",", map.Select(it => $"{Text(it.Key)}:{encode(it.Value)}"))}}}";

        public static string Point(Point p, string what) => $"[{Number(p.X, what)},{Number(p.Y, what)},{Number(p.Z, what)}]";

        public static string Number(double value, string what)
        {
            if (!double.IsFinite(value))
            {
                throw new ArgumentException($"Stakeout takes only finite numbers, but {what} has {value.ToString(CultureInfo.InvariantCulture)}.");
            }
            // A float gets a float's digits: 0.1, not 0.10000000149011612.
            float single = (float)value;
            bool wasFloat = single == value && value != Math.Floor(value);
            return wasFloat ? single.ToString("R", CultureInfo.InvariantCulture) : value.ToString("R", CultureInfo.InvariantCulture);
        }

        public static string Text(string? text)
        {
            if (text == null)
            {
                return "null";
            }
            var quoted = new StringBuilder("\"");
            foreach (char c in text)
            {
                if (c < ' ')
                {
                    quoted.Append("\\u").Append(((int)c).ToString("x4", CultureInfo.InvariantCulture));
                }
                else
                {
                    quoted.Append(c is '"' or '\\' ? "\\" : "").Append(c);
                }
            }
            return quoted.Append('"').ToString();
        }
    }

    public enum JsonKind { Null, Flag, Number, Text, List, Map }

    /// <summary>A value from the scenario. Reading it as what it is not throws a <see cref="FormatException"/>.</summary>
    public sealed class Json
    {
        private static readonly Json Null = new(JsonKind.Null, null);
        private static readonly Dictionary<string, Json> NoFields = new();

        // A number is kept as its text, because a double can't hold every seed.
        private readonly object? value;
        private readonly bool leftHanded;

        private Json(JsonKind kind, object? value, bool leftHanded = false) => (Kind, this.value, this.leftHanded) = (kind, value, leftHanded);

        public JsonKind Kind { get; }

        public bool IsNull => Kind == JsonKind.Null;

        /// <summary>A list's items. A null has none.</summary>
        public IReadOnlyList<Json> Items => IsNull ? Array.Empty<Json>() : As<IReadOnlyList<Json>>(JsonKind.List);

        /// <summary>A map's fields. A null has none.</summary>
        public IReadOnlyDictionary<string, Json> Fields => IsNull ? NoFields : As<Dictionary<string, Json>>(JsonKind.Map);

        /// <summary>A map's field. One that is missing has <see cref="IsNull"/> set.</summary>
        public Json this[string key] => Fields.TryGetValue(key, out var field) ? field : Null;

        public static Json Parse(string text, bool leftHanded = false) => new Parser(text, leftHanded).Whole();

        public bool AsFlag() => As<bool>(JsonKind.Flag);

        public string AsText() => As<string>(JsonKind.Text);

        public double AsNumber() => double.Parse(As<string>(JsonKind.Number), NumberStyles.Float, CultureInfo.InvariantCulture);

        public ulong AsUInt64() => ulong.Parse(As<string>(JsonKind.Number), NumberStyles.None, CultureInfo.InvariantCulture);

        /// <summary>Reads <c>[x, y, z]</c> or <c>[x, z]</c>, and gives it in the game's axes.</summary>
        public Point AsPoint()
        {
            float[] n = As<List<Json>>(JsonKind.List).Select(it => (float)it.AsNumber()).ToArray();
            var point = n.Length switch
            {
                2 => new Point(n[0], 0, n[1]),
                3 => new Point(n[0], n[1], n[2]),
                _ => throw new FormatException($"A point has two or three numbers, not {n.Length}."),
            };
            return point.Mirrored(leftHanded);
        }

        internal T[] List<T>(Func<Json, T> read) => Items.Select(read).ToArray();

        internal Dictionary<string, T> Map<T>(Func<Json, T> read) => Fields.ToDictionary(it => it.Key, it => read(it.Value));

        private T As<T>(JsonKind kind) => Kind == kind ? (T)value! : throw new FormatException($"Expected a {kind}, but the value is a {Kind}.");

        private sealed class Parser
        {
            // Twice what a scenario may nest. A stack overflow can't be caught.
            private const int MaxDepth = 128;

            private readonly string text;
            private readonly bool leftHanded;
            private int at;

            public Parser(string text, bool leftHanded) => (this.text, this.leftHanded) = (text, leftHanded);

            public Json Whole()
            {
                var json = Value(0);
                SkipSpace();
                return at == text.Length ? json : throw Expected("the end");
            }

            private Json Value(int depth)
            {
                if (depth > MaxDepth)
                {
                    throw Expected("less nesting");
                }
                if (Token("{"))
                {
                    var fields = new Dictionary<string, Json>();
                    for (bool more = !Token("}"); more; more = More("}"))
                    {
                        string key = Token("\"") ? RestOfText() : throw Expected("a key");
                        fields[key] = Token(":") ? Value(depth + 1) : throw Expected(":");
                    }
                    return new Json(JsonKind.Map, fields);
                }
                if (Token("["))
                {
                    var items = new List<Json>();
                    for (bool more = !Token("]"); more; more = More("]"))
                    {
                        items.Add(Value(depth + 1));
                    }
                    return new Json(JsonKind.List, items, leftHanded);
                }
                return Token("\"") ? new Json(JsonKind.Text, RestOfText())
                    : Token("true") ? new Json(JsonKind.Flag, true)
                    : Token("false") ? new Json(JsonKind.Flag, false)
                    : Token("null") ? Null
                    : new Json(JsonKind.Number, Number());
            }

            private bool More(string close) => Token(",") || (Token(close) ? false : throw Expected($", or {close}"));

            private string Number()
            {
                int start = at;
                Take("-");
                if (!Take("0"))
                {
                    Digits(at == start ? "a value" : "a digit");
                }
                if (Take("."))
                {
                    Digits("a digit");
                }
                if (Take("e") || Take("E"))
                {
                    _ = Take("+") || Take("-");
                    Digits("a digit");
                }
                return text[start..at];
            }

            private void Digits(string expected)
            {
                int start = at;
                while (at < text.Length && text[at] is >= '0' and <= '9')
                {
                    at++;
                }
                if (at == start)
                {
                    throw Expected(expected);
                }
            }

            private string RestOfText()
            {
                var read = new StringBuilder();
                while (!Take("\""))
                {
                    read.Append(Take("\\") ? Escape() : at < text.Length && text[at] >= ' ' ? text[at++] : throw Expected("a closing quote"));
                }
                return read.ToString();
            }

            private char Escape()
            {
                int simple = at < text.Length ? "\"\\/bfnrt".IndexOf(text[at], StringComparison.Ordinal) : -1;
                if (simple >= 0)
                {
                    at++;
                    return "\"\\/\b\f\n\r\t"[simple];
                }
                if (Take("u") && at + 4 <= text.Length && text.Substring(at, 4).All(Uri.IsHexDigit))
                {
                    at += 4;
                    return (char)Convert.ToUInt16(text.Substring(at - 4, 4), 16);
                }
                throw Expected("an escape");
            }

            private bool Token(string token)
            {
                SkipSpace();
                return Take(token);
            }

            private bool Take(string token)
            {
                bool found = string.CompareOrdinal(text, at, token, 0, token.Length) == 0;
                at += found ? token.Length : 0;
                return found;
            }

            private void SkipSpace()
            {
                while (at < text.Length && text[at] is ' ' or '\t' or '\r' or '\n')
                {
                    at++;
                }
            }

            private FormatException Expected(string what) => new($"Invalid JSON at column {at + 1}: expected {what}.");
        }
    }
}
