// SPDX-License-Identifier: MIT OR Apache-2.0

#nullable enable

using System;
using System.Collections.Generic;
using Stakeout.Runtime.Interop;

namespace Stakeout.Runtime
{
    /// <summary>How routes are planned. Any triangles, links or doors choose a mesh.</summary>
    public enum Routes : uint
    {
        Grid = Native.STAKEOUT_ROUTES_GRID,
        Corners = Native.STAKEOUT_ROUTES_CORNERS,
        Mesh = Native.STAKEOUT_ROUTES_MESH,
    }

    /// <summary>Who may pass a door or a link, and how.</summary>
    public sealed unsafe class Gate
    {
        /// <summary>Capabilities. A door opens for any one of them, and a link needs them all.</summary>
        public List<string> Needs { get; } = new();

        /// <summary>The game task that opens the door or carries the body.</summary>
        public string? Call { get; set; }

        /// <summary>Seconds. With 0, a door takes half a second and a link is walked.</summary>
        public double Takes { get; set; }

        internal StakeoutGate Raw(Arena arena) =>
            new() { needs = arena.Texts(Needs), need_count = (nuint)Needs.Count, call = arena.Text(Call), takes = Takes };
    }

    /// <summary>A wall, a window or a door.</summary>
    public sealed unsafe class Wall
    {
        private readonly Vec3[] outline;

        /// <param name="outline">From above: two opposite corners of a box, or a polygon.</param>
        public Wall(params Vec3[] outline) => this.outline = outline;

        /// <summary>What a save knows it by in a patched level.</summary>
        public string? Name { get; set; }

        /// <summary>The height of its underside, if it has one.</summary>
        public float? Base { get; set; }

        /// <summary>Metres from its base to its top, if it has one.</summary>
        public float? Height { get; set; }

        public Channels Blocks { get; set; } = Channels.All;

        /// <summary>Labels by which a sense may ignore it.</summary>
        public List<string> Tags { get; } = new();

        /// <summary>Makes it a door that agents open on their way.</summary>
        public Gate? Door { get; set; }

        public bool StartsOpen { get; set; }

        /// <summary>Whether it never opens, so that a navmesh is baked round it.</summary>
        public bool IsFixed { get; set; }

        /// <summary>Whether route planning is kept from knowing of it.</summary>
        public bool IsUnmapped { get; set; }

        internal StakeoutWall Raw(Arena arena) => new()
        {
            name = arena.Text(Name),
            outline = (StakeoutVec3*)arena.Copy<Vec3>(outline),
            outline_count = (nuint)outline.Length,
            tags = arena.Texts(Tags),
            tag_count = (nuint)Tags.Count,
            gate = Door?.Raw(arena) ?? default,
            @base = Base ?? float.NegativeInfinity,
            height = Height ?? float.PositiveInfinity,
            blocks = (uint)Blocks,
            flags = (StartsOpen ? Native.STAKEOUT_WALL_OPEN : 0) | (IsFixed ? Native.STAKEOUT_WALL_FIXED : 0)
                | (IsUnmapped ? Native.STAKEOUT_WALL_UNMAPPED : 0) | (Door != null ? Native.STAKEOUT_WALL_DOOR : 0),
        };
    }

    /// <summary>Ground that costs more to cross.</summary>
    public sealed unsafe class Patch
    {
        private readonly byte cost;
        private readonly Vec3[] outline;

        /// <param name="cost">From 1 to 255.</param>
        /// <param name="outline">Two opposite corners of a box, or a polygon.</param>
        public Patch(byte cost, params Vec3[] outline) => (this.cost, this.outline) = (cost, outline);

        internal StakeoutTerrain Raw(Arena arena) =>
            new() { outline = (StakeoutVec3*)arena.Copy<Vec3>(outline), outline_count = (nuint)outline.Length, cost = cost };
    }

    /// <summary>A jump, a ladder or a lift.</summary>
    public sealed unsafe class Link
    {
        private readonly string name;
        private readonly Vec3 from, to;

        public Link(string name, Vec3 from, Vec3 to) => (this.name, this.from, this.to) = (name, from, to);

        public bool IsOneWay { get; set; }

        public Gate Gate { get; } = new();

        internal StakeoutLink Raw(Arena arena) =>
            new() { name = arena.Text(name), gate = Gate.Raw(arena), from = from.Raw, to = to.Raw, one_way = IsOneWay };
    }

    /// <summary>What a scenario has under <c>world</c>. What is left null has a scenario's usual value.</summary>
    public sealed unsafe class Level
    {
        /// <summary>One corner of a floor at a height of 0, and the north-west corner of <see cref="Tiles"/>.</summary>
        public Vec3 Min { get; set; }

        /// <summary>The floor's opposite corner. With no floor and no tiles, only triangles are ground.</summary>
        public Vec3? Max { get; set; }

        public List<Wall> Walls { get; } = new();

        public List<Patch> Terrain { get; } = new();

        public List<Link> Links { get; } = new();

        /// <summary>The level's own triangles, which rays hit and bodies walk on. Three points make one.</summary>
        public Vec3[] Mesh { get; set; } = Array.Empty<Vec3>();

        /// <summary>The walkable triangles that your engine has baked. With none, Stakeout bakes its own.</summary>
        public Vec3[] Navmesh { get; set; } = Array.Empty<Vec3>();

        /// <summary>What <see cref="World.GetNavmesh"/> once gave for this level, which spares the bake.</summary>
        public byte[] Baked { get; set; } = Array.Empty<byte>();

        /// <summary>A map, by row from the north and then by column: 0 is a wall, and any other the cost of that ground.</summary>
        public byte[,] Tiles { get; set; } = new byte[0, 0];

        public Routes Routes { get; set; }

        /// <summary>Metres to a tile.</summary>
        public float? Tile { get; set; }

        /// <summary>Metres to a cell of a grid or a bake.</summary>
        public float? Cell { get; set; }

        /// <summary>Metres that routes keep from walls.</summary>
        public float? Clearance { get; set; }

        /// <summary>Metres of headroom that bodies need.</summary>
        public float? Height { get; set; }

        /// <summary>On a mesh, the metres that they can step up or down.</summary>
        public float? Step { get; set; }

        /// <summary>On a mesh, the steepest ground that they can walk on, in degrees.</summary>
        public float? Slope { get; set; }

        /// <summary>On a grid, whether a step may be diagonal.</summary>
        public bool Diagonals { get; set; } = true;

        /// <summary>On a grid, whether needless corners are taken out of routes.</summary>
        public bool Smooth { get; set; } = true;

        internal StakeoutLevel Raw(Arena arena)
        {
            var it = Native.stakeout_default_level();
            it.walls = arena.Copy(Walls, wall => wall.Raw(arena));
            it.terrain = arena.Copy(Terrain, patch => patch.Raw(arena));
            it.links = arena.Copy(Links, link => link.Raw(arena));
            (it.wall_count, it.terrain_count, it.link_count) = ((nuint)Walls.Count, (nuint)Terrain.Count, (nuint)Links.Count);
            it.mesh = (StakeoutVec3*)arena.Copy<Vec3>(Mesh);
            it.navmesh = (StakeoutVec3*)arena.Copy<Vec3>(Navmesh);
            it.baked = arena.Copy<byte>(Baked);
            (it.mesh_count, it.navmesh_count, it.baked_length) = ((nuint)Mesh.Length, (nuint)Navmesh.Length, (nuint)Baked.Length);
            fixed (byte* tiles = Tiles) it.tiles = arena.Copy(new ReadOnlySpan<byte>(tiles, Tiles.Length));
            (it.rows, it.columns) = ((nuint)Tiles.GetLength(0), (nuint)Tiles.GetLength(1));
            (it.min, it.max, it.routes) = (Min.Raw, (Max ?? Min).Raw, (uint)Routes);
            (it.tile, it.cell, it.clearance) = (Tile ?? it.tile, Cell ?? it.cell, Clearance ?? it.clearance);
            (it.height, it.step, it.slope) = (Height ?? it.height, Step ?? it.step, Slope ?? it.slope);
            (it.neighbours, it.smooth) = (Diagonals ? 8u : 4u, Smooth ? 1u : 0u);
            return it;
        }
    }
}
