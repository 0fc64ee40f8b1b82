using System;
using System.Collections;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Reflection;
using System.Text;
using System.Text.Json;
using System.Text.Json.Nodes;

namespace Stakeout.Unit
{
    /// <summary>Each public method is a test. System.Text.Json is the reference for what is read and written.</summary>
    internal static class Tests
    {
        private const string First = "{'stakeout':1,'rate':50,'seed':18446744073709551614,'ticks':2,'with':{'exit':[1,2]},'new':[],"
            + "'actors':{'a':{'type':null,'position':[1,2,3],'facing':[0,0,1],'facts':{'home':[4,5,6]},'patrol':[[7,0,8]]}},"
            + "'absent':{'b':{'type':'guard','position':[0,0,0],'facing':[1,0,0],'facts':{},'patrol':[]}},"
            + "'walls':{'w':{'polygon':[[0,1],[2,3],[4,1]],'height':null,'open':true,'blocks':['sight'],'tags':['door']}}}";
        private const string Tick0 = "{'tick':0,'poses':{'a':{'position':[0,0,9],'facing':[0,0,-1]}},'actions':[{'open':'w'},{'noise':{'position':[1,0,5]}}]}";
        private const string Tick1 = "{'tick':1,'poses':{},'actions':[]}";
        private const string Hello = "{'stakeout':1,'states':['idle'],'events':[],'tasks':['aim'],'reset':true}";

        public static void OnlyNetStandardIsReferenced() =>
            Same("netstandard 2.1.0.0", string.Join(", ", typeof(Link).Assembly.GetReferencedAssemblies().Select(it => $"{it.Name} {it.Version}")));

        public static void EveryEscapeIsRead() =>
            Same("\"\\/\b\f\n\r\té🙂\0", Json.Parse(@"""\""\\\/\b\f\n\r\t\u00E9\ud83d\ude42\u0000""").AsText());

        public static void NumbersAreReadInEveryForm() =>
            Same(new[] { 0, -1.5, 1e-7, 2500, 0.25 }, Json.Parse(" [0,\t-1.5 ,1e-7,\r\n2.5E+3,25e-2] ").Items.Select(it => it.AsNumber()).ToArray());

        public static void DamagedTextIsRefusedJustWhenTheReferenceRefusesIt()
        {
            const string Sound = "{\"a\":[1,-0.5e+3,true,false,null,{}],\"b\\n\\u00e9\":[[],\"\"]}", Marks = "{}[]\",:\\-+.eE01 u\t\0x";
            var random = new Random(1);
            int accepted = 0;
            for (int i = 0; i < 5000; i++)
            {
                int at = random.Next(Sound.Length);
                string text = random.Next(10) == 0 ? Sound[..at] : Sound.Remove(at, random.Next(2)).Insert(at, new string(Marks[random.Next(Marks.Length)], random.Next(3)));
                bool valid = Thrown<JsonException>(() => JsonDocument.Parse(text).Dispose()) == null;
                Same($"{text}: {valid}", $"{text}: {Thrown<FormatException>(() => Json.Parse(text)) == null}");
                accepted += valid ? 1 : 0;
            }
            Same(true, accepted is > 500 and < 4500);
        }

        public static void DeepNestingDoesNotOverflowTheStack() =>
            Throws<FormatException>("less nesting", () => Json.Parse(new string('[', 1_000_000)));

        public static void AMissingFieldIsNullButAWrongKindThrows()
        {
            Same(true, Json.Parse("{}")["a"]["b"].IsNull);
            Throws<FormatException>("Expected a Number, but the value is a Text", () => Json.Parse("\"1\"").AsNumber());
            Throws<FormatException>("two or three numbers", () => Json.Parse("[1]").AsPoint());
        }

        public static void EveryCharacterIsWrittenOnOneLine()
        {
            string text = string.Concat(Enumerable.Range(0, 0xD800).Select(it => (char)it)) + "🙂";
            var line = JsonNode.Parse(Recorded(it => it.Actor(text).State(text)))!;
            Same(true, text == (string?)line["actors"]![text]!["state"]);
        }

        public static void NumbersAreWrittenWithNoLoss()
        {
            foreach (double number in new[] { 0.1, -1.0 / 3, 1e21, 1e-300, 16777217, 1L << 40, double.MaxValue })
            {
                Same(number, (double)JsonNode.Parse(Recorded(it => it.Actor("a").Fact("n", number)))!["actors"]!["a"]!["facts"]!["n"]!);
            }
        }

        public static void EveryFieldIsWritten() => Same(
            Quoted("{'time':0.5,'actors':{'a':{'position':[0.1,0,-2],'facing':[1,0,0],'goal':null,'state':'s','target':null,'tasks':['t'],"
                + "'sees':[],'knows':['b','c'],'groups':['g'],'facts':{'f':true,'n':2,'p':[0,1,0],'t':'x'}},'b':null},'events':[{'actor':'a','name':'e'}]}"),
            Recorded(report =>
            {
                report.Actor("a").Position(new Point(0.1f, 0, -2)).Facing(Vector3.UnitX).Goal(null).State("old").Target(null);
                report.Actor("a").State("s").Tasks(Words("t")).Sees(Words("")).Knows(Words("b c")).Groups(Words("g"));
                report.Actor("a").Fact("f", true).Fact("n", 2).Fact("p", Vector3.UnitY).Fact("t", "x");
                report.Despawn("b");
                report.Event("a", "e");
            }));

        public static void WhatIsNotFiniteIsRefusedByName()
        {
            Throws<ArgumentException>("guard's position has NaN", () => Recorded(it => it.Actor("guard").Position(new Point(0, float.NaN, 0))));
            Throws<ArgumentException>("guard's fear has -Infinity", () => Recorded(it => it.Actor("guard").Fact("fear", double.NegativeInfinity)));
        }

        public static void ALogIsFlushedAndItsTimeNeverGoesBack()
        {
            using var disk = new MemoryStream();
            using var recorder = new Recorder(new Options { Reset = true }, new BufferedStream(disk));
            recorder.Record(2);
            Throws<ArgumentOutOfRangeException>("never goes back", () => recorder.Record(1.9));
            Throws<ArgumentException>("the time has NaN", () => recorder.Record(double.NaN));
            Same(Quoted("{'stakeout':1,'states':[],'events':[]}\n{'time':2,'actors':{},'events':[]}\n"), Encoding.UTF8.GetString(disk.ToArray()));
        }

        public static void ARunIsReadWhole() => Talk(false, link =>
        {
            var tick = link.Next()!;
            var (run, wall) = (tick.Run, tick.Run.Walls["w"]);
            Same((50, 0.02f, ulong.MaxValue - 1, 1, 2), (run.Rate, run.Step, run.Seed, run.Seed32, run.Ticks));
            Same((null, "guard"), (run.Actors["a"].Type, run.Absent["b"].Type));
            Same((float.PositiveInfinity, true, "sight", "door"), (wall.Height, wall.Open, wall.Blocks.Single(), wall.Tags.Single()));
            Same(Words("open noise"), tick.Actions.Select(it => it.Name).ToArray());
        }, First, Tick0);

        public static void LeftHandedMirrorsEveryPointBothWays()
        {
            foreach (int z in new[] { 1, -1 })
            {
                string said = Talk(z < 0, link =>
                {
                    var tick = link.Next()!;
                    var (run, a) = (tick.Run, tick.Run.Actors["a"]);
                    Point[] points =
                    {
                        a.Position, a.Facing, a.Facts["home"].AsPoint(), a.Patrol[0], run.With["exit"].AsPoint(), run.Walls["w"].Polygon[1],
                        tick.Poses["a"].Position, tick.Poses["a"].Facing, tick.Actions[1].Value["position"].AsPoint(),
                    };
                    Same(new float[] { 3 * z, z, 6 * z, 8 * z, 2 * z, 3 * z, 9 * z, -z, 5 * z }, points.Select(it => it.Z).ToArray());
                    link.Report.Actor("a").Position(a.Position).Facing(a.Facing).Goal(Vector3.UnitX).Fact("p", a.Patrol[0]);
                    link.Next();
                }, First, Tick0);
                Same(Quoted("{'tick':0,'actors':{'a':{'position':[1,2,3],'facing':[0,0,1],'goal':[1,0,0],'facts':{'p':[7,0,8]}}},'events':[]}"), said.Split('\n')[1]);
            }
        }

        public static void AnEngineMayReportEachStepAtTheStartOfTheNext()
        {
            string said = Talk(false, link =>
            {
                int steps = 0;
                do
                {
                    link.Report.Event("a", $"é{steps++}");
                }
                while (link.Next() != null);
            }, First, Tick0, Tick1, First, Tick0);
            static string Answer(int tick, int steps) => $"{{'tick':{tick},'actors':{{}},'events':[{{'actor':'a','name':'é{steps}'}}]}}";
            Same(Quoted($"{Hello}\n{Answer(0, 1)}\n{Answer(1, 2)}\n{Hello}\n{Answer(0, 3)}\n"), said);
        }

        public static void AnotherProtocolIsRefused()
        {
            Throws<NotSupportedException>("version 2", () => Talk(false, link => link.Next(), "{'stakeout':2}"));
            Throws<FormatException>("A tick came before", () => Talk(false, link => link.Next(), Tick1));
        }

        private static int Main()
        {
            // Every test runs in a culture that writes numbers in another way.
            var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
            culture.NumberFormat = new NumberFormatInfo { NumberDecimalSeparator = ",", NumberGroupSeparator = ".", NegativeSign = "−" };
            CultureInfo.CurrentCulture = culture;

            var tests = typeof(Tests).GetMethods(BindingFlags.Public | BindingFlags.Static);
            int failed = 0;
            foreach (var test in tests)
            {
                if (Thrown<TargetInvocationException>(() => test.Invoke(null, null)) is Exception fault)
                {
                    Console.WriteLine($"FAILED {test.Name}: {fault.InnerException}");
                    failed++;
                }
            }
            Console.WriteLine($"{tests.Length - failed} passed, {failed} failed");
            return failed == 0 && tests.Length > 0 ? 0 : 1;
        }

        private static string Quoted(string text) => text.Replace('\'', '"');

        private static string[] Words(string text) => text.Split(' ', StringSplitOptions.RemoveEmptyEntries);

        /// <summary>All that a game says when it is sent these lines. A byte-order mark would show.</summary>
        private static string Talk(bool leftHanded, Action<Link> game, params string[] lines)
        {
            var options = new Options { States = Words("idle"), Tasks = Words("aim"), Reset = true, LeftHanded = leftHanded };
            using var output = new MemoryStream();
            using var link = new Link(options, new MemoryStream(Encoding.UTF8.GetBytes(Quoted(string.Join("\n", lines)))), output);
            game(link);
            return Encoding.UTF8.GetString(output.ToArray());
        }

        private static string Recorded(Action<Report> describe)
        {
            using var output = new MemoryStream();
            using var recorder = new Recorder(new Options(), output);
            describe(recorder.Report);
            recorder.Record(0.5);
            return Encoding.UTF8.GetString(output.ToArray()).Split('\n')[1];
        }

        private static void Same<T>(T expected, T actual)
        {
            static string Shown(T value) => value is Array items ? string.Join(" ", items.Cast<object>()) : $"{value}";
            if (!StructuralComparisons.StructuralEqualityComparer.Equals(expected, actual))
            {
                throw new InvalidOperationException($"expected {Shown(expected)}, got {Shown(actual)}");
            }
        }

        private static T? Thrown<T>(Action action) where T : Exception
        {
            try
            {
                action();
                return null;
            }
            catch (T exception)
            {
                return exception;
            }
        }

        private static void Throws<T>(string words, Action action) where T : Exception
        {
            string message = Thrown<T>(action)?.Message ?? "no exception";
            Same(words, message.Contains(words, StringComparison.Ordinal) ? words : message);
        }
    }
}
