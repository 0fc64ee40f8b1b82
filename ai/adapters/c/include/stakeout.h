// Stakeout's runtime: senses, brains and routes for a game's actors. For C99 and C++.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// Version   This is version STAKEOUT_VERSION of the interface. A release may add functions and kinds
//           of event to it. One that changes a struct or a function has a higher version, and
//           stakeout_create() refuses a program that was built for another.
//
// Errors    A function that returns a StakeoutStatus and fails has changed nothing, unless it says
//           otherwise, and stakeout_message() tells why. No panic leaves the library.
//
// Pointers  You own whatever you pass in. The library reads it during the call, and keeps no pointer.
//           The library owns whatever it gives out, so never free or change that:
//             - a name, such as a state's or a fact's, lasts until the process ends;
//             - an array, a key, a save or a text lasts until the next call of the same function on
//               that world, or until the world is destroyed;
//             - what a callback is given lasts until it returns.
//           A pointer may be NULL where its comment says so, or where its count is 0. Any other NULL
//           is an error. One that is not NULL must point to as much as it claims.
//
// Text      is UTF-8, and ends with a NUL.
//
// Handles   A world and an actor are numbers, and 0 is none. One that has been destroyed or despawned
//           is an error to use. An actor's handle means something only to its own world.
//
// Threads   The library starts none. Worlds are apart, so each may run on its own thread. Any thread
//           may use a world, but one at a time: the second gets STAKEOUT_STATUS_BUSY. Callbacks come
//           on the calling thread. They must not throw or jump out, and may call no function here
//           but stakeout_message().
//
// Axes      Lengths are metres. X is east, Y is up and Z is south, and a pose is at the actor's feet.

#ifndef STAKEOUT_H
#define STAKEOUT_H

// cbindgen writes this file. To renew it: STAKEOUT_BLESS=1 cargo test -p stakeout-c

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A bit for what a wall blocks, or a ray carries: sight.
#define STAKEOUT_CHANNEL_SIGHT 1

// A bit for what a wall blocks, or a ray carries: noises.
#define STAKEOUT_CHANNEL_SOUND 2

// A bit for what a wall blocks, or a ray carries: bodies and routes.
#define STAKEOUT_CHANNEL_MOVEMENT 4

// A reply: the task is done.
#define STAKEOUT_REPLY_DONE 0

// A reply: it has failed, for the reason that the callback has set.
#define STAKEOUT_REPLY_FAILED 1

// A reply: the brain is to wait for `stakeout_answer()`.
#define STAKEOUT_REPLY_LATER 2

// A reply: it goes on, and the callback is to come again at each of the agent's decisions.
#define STAKEOUT_REPLY_RUNNING 3

// An attitude: it may be chosen as a target. Teams start so.
#define STAKEOUT_ATTITUDE_HOSTILE 0

// An attitude: it is sensed, but never targeted.
#define STAKEOUT_ATTITUDE_NEUTRAL 1

// An attitude: it is sensed only by senses that ask for friends.
#define STAKEOUT_ATTITUDE_FRIENDLY 2

// A way to plan routes: on a grid of cells.
#define STAKEOUT_ROUTES_GRID 0

// A way to plan routes: between the corners of walls.
#define STAKEOUT_ROUTES_CORNERS 1

// A way to plan routes: on a navmesh. Storeys, links and doors that agents open need it.
#define STAKEOUT_ROUTES_MESH 2

// A bit of a wall's `flags`: it starts open, and so blocks nothing.
#define STAKEOUT_WALL_OPEN 1

// A bit of a wall's `flags`: it never opens, so a navmesh is baked round it.
#define STAKEOUT_WALL_FIXED 2

// A bit of a wall's `flags`: route planning does not know of it.
#define STAKEOUT_WALL_UNMAPPED 4

// A bit of a wall's `flags`: agents open it on their way, as its `gate` allows.
#define STAKEOUT_WALL_DOOR 8

// A kind of value: nothing, as `target` is when there is none.
#define STAKEOUT_VALUE_NONE 0

// A kind of value: `number` is 0 for false.
#define STAKEOUT_VALUE_FLAG 1

// A kind of value: `number`. A time is a number of seconds.
#define STAKEOUT_VALUE_NUMBER 2

// A kind of value: `point`.
#define STAKEOUT_VALUE_POINT 3

// A kind of value: `actor`.
#define STAKEOUT_VALUE_ACTOR 4

// A kind of value: `name`.
#define STAKEOUT_VALUE_NAME 5

// The version of the interface that this header describes.
#define STAKEOUT_VERSION 1

// How a call went.
enum StakeoutStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It did its work.
  STAKEOUT_STATUS_OK,
  // A pointer was NULL.
  STAKEOUT_STATUS_NULL,
  // The world has been destroyed or the actor despawned, or it never was.
  STAKEOUT_STATUS_STALE,
  // A text was not UTF-8.
  STAKEOUT_STATUS_BAD_TEXT,
  // It was called from inside a callback, or another thread is using the world.
  STAKEOUT_STATUS_BUSY,
  // A value was out of range, a name was unknown or a capacity was passed.
  STAKEOUT_STATUS_INVALID,
  // A file has a mistake, or a save can't be restored.
  STAKEOUT_STATUS_BAD_FILE,
  // The program was built for another version of the interface.
  STAKEOUT_STATUS_VERSION,
  // A fault in the library has left the world fit only to be destroyed. Please report it.
  STAKEOUT_STATUS_BROKEN,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum StakeoutStatus StakeoutStatus;
#else
typedef uint32_t StakeoutStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What happened. Each kind names the fields that it fills, and the rest are 0 or NULL. A later
// release may add kinds.
enum StakeoutEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // The sense `name` gained `other`, `at` a point.
  STAKEOUT_EVENT_KIND_NOTICED,
  // The sense `name` lost `other`, which was last `at` a point.
  STAKEOUT_EVENT_KIND_LOST,
  // The sense `name` no longer remembers `other`. When no sense does, this comes with no name.
  STAKEOUT_EVENT_KIND_FORGOT,
  // It heard a noise of the category `name` and the radius `amount`, `at` a point, made by `other`.
  // `flag` says that a wall was in the way.
  STAKEOUT_EVENT_KIND_HEARD,
  // Its target is now `other`, or nobody.
  STAKEOUT_EVENT_KIND_TARGETED,
  // A machine entered the state `name`, from `detail` unless it has just begun. `flag` says that it
  // is the top machine.
  STAKEOUT_EVENT_KIND_ENTERED,
  // A machine left the state `name`. `flag` says that it is the top machine.
  STAKEOUT_EVENT_KIND_LEFT,
  // The task `name` started. For this and the next four, `flag` says that `name` is one that the
  // brain's author gave, and not a kind of task such as `move_to` or a game task.
  STAKEOUT_EVENT_KIND_STARTED,
  // The task `name` is done.
  STAKEOUT_EVENT_KIND_FINISHED,
  // The task `name` failed, for the reason `detail`.
  STAKEOUT_EVENT_KIND_FAILED,
  // The task `name` was stopped from outside.
  STAKEOUT_EVENT_KIND_CANCELLED,
  // The `timeout` of the task `name` passed.
  STAKEOUT_EVENT_KIND_TIMED_OUT,
  // It called the game task `name`. `index` is the call's serial.
  STAKEOUT_EVENT_KIND_CALLED,
  // A utility set chose the option `name`, which scored `amount`.
  STAKEOUT_EVENT_KIND_CHOSE,
  // The query `name` was answered. If `flag` is set, the best point is `at` and scored `amount`.
  STAKEOUT_EVENT_KIND_ANSWERED,
  // It made a noise of the category `name` and the radius `amount`, `at` a point.
  STAKEOUT_EVENT_KIND_MADE_NOISE,
  // It has a new route, of `amount` metres, that ends `at` a point.
  STAKEOUT_EVENT_KIND_PLANNED,
  // It is `at` the point that it was sent to.
  STAKEOUT_EVENT_KIND_ARRIVED,
  // It stepped onto the link `name`, whose far end is `at`.
  STAKEOUT_EVENT_KIND_TOOK_LINK,
  // It stopped to open the wall `index`.
  STAKEOUT_EVENT_KIND_REACHED_DOOR,
  // It has opened the wall `index`. The game must now call `stakeout_set_wall_open()`.
  STAKEOUT_EVENT_KIND_OPENED_DOOR,
  // It gave up its way to the point `at`, for the reason `detail`.
  STAKEOUT_EVENT_KIND_GAVE_UP,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum StakeoutEventKind StakeoutEventKind;
#else
typedef uint32_t StakeoutEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// One runtime, with its types, its level and its actors.
typedef uint64_t StakeoutWorld;

// A point or a direction.
typedef struct StakeoutVec3 {
  // East.
  float x;
  // Up.
  float y;
  // South.
  float z;
} StakeoutVec3;

// Who an actor is.
typedef struct StakeoutRole {
  // A name of its own, such as `guard_3`. Saves know it by that, and its random stream comes from it.
  const char *key;
  // One of the loaded types, or NULL for an actor that can only be sensed.
  const char *type_name;
  // One of the loaded brains, or NULL for the type's.
  const char *brain;
  // The points that the task `patrol` visits. With none, it has the type's.
  const struct StakeoutVec3 *patrol;
  // How many.
  size_t patrol_count;
} StakeoutRole;

// Where an actor stands, and the way that it faces.
typedef struct StakeoutPose {
  // Its feet.
  struct StakeoutVec3 position;
  // Of any length but zero.
  struct StakeoutVec3 facing;
} StakeoutPose;

// An actor, or 0 for none.
typedef uint64_t StakeoutActor;

// One thing that happened in a tick.
typedef struct StakeoutEvent {
  // Whom it happened to. That may have despawned since.
  StakeoutActor actor;
  // The other actor.
  StakeoutActor other;
  // A wall's place in the level, or a call's serial.
  uint64_t index;
  // A sense, a state, a task or the like.
  const char *name;
  // The state before, or a reason.
  const char *detail;
  // A point.
  struct StakeoutVec3 at;
  // A length or a score.
  float amount;
  // What happened.
  StakeoutEventKind kind;
  // See the kind.
  bool flag;
} StakeoutEvent;

// A parameter of a game task.
typedef struct StakeoutParameter {
  // What brains call it.
  const char *name;
  // One of `STAKEOUT_VALUE_*`, but not `NONE`.
  uint32_t kind;
  // Whether a call may leave it out.
  bool optional;
} StakeoutParameter;

// A task that the game carries out when a brain reaches `call: NAME`.
typedef struct StakeoutTask {
  // What brains call it.
  const char *name;
  // What it takes.
  const struct StakeoutParameter *parameters;
  // How many.
  size_t parameter_count;
  // The capabilities that an agent must have for it.
  const char *const *needs;
  // How many.
  size_t need_count;
} StakeoutTask;

// A YAML file, and the way to those that it names.
typedef struct StakeoutFile {
  // Names it in messages, and is the start of the paths that it names.
  const char *path;
  // Its bytes.
  const uint8_t *bytes;
  // How many.
  size_t length;
  // Gives the bytes of another file, or returns false if there is none. They must last until it is
  // next called, or the load returns. It may be NULL for a file that names no other.
  bool (*read)(void *user, const char *path, const uint8_t **bytes, size_t *length);
  // Is passed to `read`, and may be NULL.
  void *user;
} StakeoutFile;

// One call of a game task. It may be kept in a save game, and holds again after the restore.
typedef struct StakeoutCallId {
  // The agent that made it.
  StakeoutActor actor;
  // Tells it from that agent's other calls.
  uint64_t serial;
} StakeoutCallId;

// The value of a fact or an argument. Only the field that its kind names is read.
typedef struct StakeoutValue {
  // One of `STAKEOUT_VALUE_*`.
  uint32_t kind;
  // Of a point.
  struct StakeoutVec3 point;
  // Of a flag or a number.
  double number;
  // Of an actor.
  StakeoutActor actor;
  // Of a name.
  const char *name;
} StakeoutValue;

// Who may pass a door or a link, and how. With all of it 0, anybody passes in the usual time.
typedef struct StakeoutGate {
  // Capabilities. A door opens for any one of them, and a link needs them all.
  const char *const *needs;
  // How many.
  size_t need_count;
  // The game task that opens the door or carries the body, or NULL.
  const char *call;
  // The seconds that passing takes. With 0, a door takes half a second and a link is walked.
  double takes;
} StakeoutGate;

// A wall, a window or a door. Start from `stakeout_default_wall()`.
typedef struct StakeoutWall {
  // What a save knows it by in a patched level, or NULL.
  const char *name;
  // Its outline from above: two opposite corners of a box, or a polygon.
  const struct StakeoutVec3 *outline;
  // How many points.
  size_t outline_count;
  // Labels by which a sense may `ignore` it.
  const char *const *tags;
  // How many.
  size_t tag_count;
  // Of a door.
  struct StakeoutGate gate;
  // The height of its underside (minus infinity: it has none, and `height` counts from 0).
  float base;
  // Metres from its base to its top (infinity).
  float height;
  // Bits of `STAKEOUT_CHANNEL_*` (all).
  uint32_t blocks;
  // Bits of `STAKEOUT_WALL_*` (none).
  uint32_t flags;
} StakeoutWall;

// Ground that costs more to cross.
typedef struct StakeoutTerrain {
  // Two opposite corners of a box, or a polygon.
  const struct StakeoutVec3 *outline;
  // How many points.
  size_t outline_count;
  // From 1 to 255.
  uint8_t cost;
} StakeoutTerrain;

// A jump, a ladder or a lift.
typedef struct StakeoutLink {
  // What events call it.
  const char *name;
  // Who may take it.
  struct StakeoutGate gate;
  // One end.
  struct StakeoutVec3 from;
  // The other.
  struct StakeoutVec3 to;
  // Whether it leads only from the first to the second.
  bool one_way;
} StakeoutLink;

// What a scenario has under `world`. Start from `stakeout_default_level()`.
typedef struct StakeoutLevel {
  // Its walls.
  const struct StakeoutWall *walls;
  // How many.
  size_t wall_count;
  // Its patches of ground. Where they overlap, the later one counts.
  const struct StakeoutTerrain *terrain;
  // How many.
  size_t terrain_count;
  // Its links.
  const struct StakeoutLink *links;
  // How many.
  size_t link_count;
  // The level's own triangles, which rays hit and bodies walk on. Three points make one.
  const struct StakeoutVec3 *mesh;
  // How many points.
  size_t mesh_count;
  // The walkable triangles that your engine has baked. With none, Stakeout bakes its own.
  const struct StakeoutVec3 *navmesh;
  // How many points.
  size_t navmesh_count;
  // What `stakeout_get_navmesh()` once gave for this level, which spares the bake.
  const uint8_t *baked;
  // How many bytes.
  size_t baked_length;
  // A map that starts at `min`, row by row from the north: 0 is a wall, and any other the cost of
  // that ground. It sets the size of the floor.
  const uint8_t *tiles;
  // Tiles in a row.
  size_t columns;
  // Rows.
  size_t rows;
  // The north-west corner of a floor at a height of 0.
  struct StakeoutVec3 min;
  // Its south-east corner. With no such floor and no map, only the triangles are ground.
  struct StakeoutVec3 max;
  // One of `STAKEOUT_ROUTES_*` (a grid; but any triangles, links or doors choose a mesh).
  uint32_t routes;
  // Metres to a tile (1).
  float tile;
  // Metres to a cell of a grid or a bake (0: a tile, or what suits the bake).
  float cell;
  // Metres that routes keep from walls (0.45).
  float clearance;
  // Metres of headroom that bodies need (1.8).
  float height;
  // On a mesh, the metres that they can step up or down (0.4).
  float step;
  // On a mesh, the steepest ground that they can walk on, in degrees (45).
  float slope;
  // On a grid, 8, or 4 for no diagonal steps (8).
  uint32_t neighbours;
  // On a grid, 0 leaves needless corners in routes (1).
  uint32_t smooth;
} StakeoutLevel;

// What a recording must be told. Any pointer may be NULL.
typedef struct StakeoutStage {
  // The scenario's name.
  const char *name;
  // Goes before the path of each file that was loaded, to lead there from the scenario, as `../` may.
  const char *prefix;
  // The glTF or OBJ file that holds the level's `mesh`, from the scenario's folder.
  const char *mesh;
  // The same for its `navmesh`.
  const char *navmesh;
  // The keys of actors that are to go where their brains want, and not along their old paths.
  const char *const *steered;
  // How many.
  size_t steered_count;
} StakeoutStage;

// A straight line that walls may block. In a scenario no actor's body does, unless its type says so.
typedef struct StakeoutRay {
  // Where it starts.
  struct StakeoutVec3 from;
  // Where it ends.
  struct StakeoutVec3 to;
  // Who asks, or 0. Its body must block nothing.
  StakeoutActor observer;
  // Whom it is about, or 0. Its body must block nothing.
  StakeoutActor target;
  // The tags of walls that it passes through.
  const char *const *ignore;
  // How many.
  size_t ignore_count;
  // One of `STAKEOUT_CHANNEL_*`.
  uint32_t channel;
} StakeoutRay;

// An argument of a call.
typedef struct StakeoutArgument {
  // The parameter's name.
  const char *name;
  // What it is in this tick.
  struct StakeoutValue value;
} StakeoutArgument;

// A call of a game task, by a brain or by a route at a link or a door.
typedef struct StakeoutCall {
  // What `stakeout_answer()` takes.
  struct StakeoutCallId id;
  // The task's name.
  const char *task;
  // Those that were given.
  const struct StakeoutArgument *arguments;
  // How many.
  size_t argument_count;
  // False once it has replied `STAKEOUT_REPLY_RUNNING`.
  bool is_new;
} StakeoutCall;

// What a game does in a tick. Any field may be NULL.
typedef struct StakeoutHost {
  // Is passed to each callback.
  void *user;
  // Returns whether anything blocks the ray, and if so sets `hit` to the first point that does.
  // With none, the level's walls answer.
  bool (*cast)(void *user, const struct StakeoutRay *ray, struct StakeoutVec3 *hit);
  // Carries out a task, and returns one of `STAKEOUT_REPLY_*`. To fail, it sets `reason` to a word
  // that is still there when it has returned. With none, every call waits for `stakeout_answer()`.
  uint32_t (*run)(void *user, const struct StakeoutCall *call, const char **reason);
  // Is told that a call which had not ended is no longer wanted.
  void (*cancel)(void *user, struct StakeoutCallId call, const char *task);
} StakeoutHost;

// How an agent wants its body to move until the next tick.
typedef struct StakeoutMotion {
  // Metres a second.
  struct StakeoutVec3 velocity;
  // Its pose one tick later, if nothing is in the way. A game with physics takes only the facing.
  struct StakeoutPose next;
  // The speed for an animation to go by. Far from the origin it is steadier than the velocity.
  float speed;
  // Whether it is on a link, so that neither gravity nor walls should hold the body.
  bool is_on_link;
} StakeoutMotion;

// An actor as of the last tick.
typedef struct StakeoutAgent {
  // The name of its type, or NULL.
  const char *type_name;
  // The state of its top machine, or NULL.
  const char *state;
  // The name of its squad, or NULL.
  const char *squad;
  // Whom it is after, or 0.
  StakeoutActor target;
  // Where it was last said to be.
  struct StakeoutPose pose;
  // How near it is to noticing anyone, from 0 to 1.
  float alertness;
  // Whether its senses, brain and movement are running.
  bool is_enabled;
} StakeoutAgent;

// What an agent knows of another actor.
typedef struct StakeoutTrack {
  // The other.
  StakeoutActor who;
  // Where it was last sensed.
  struct StakeoutVec3 position;
  // The seconds since then.
  float age;
  // Whether it is in sight.
  bool is_seen;
  // Whether it may be a target.
  bool is_hostile;
} StakeoutTrack;

// What a world is made with. Start from `stakeout_default_settings()`.
typedef struct StakeoutSettings {
  // The seed of all randomness (0).
  uint64_t seed;
  // Ticks a second (60).
  uint32_t rate;
  // The most actors alive at once (100,000). Storage is taken only as they spawn.
  uint32_t actors;
  // The most noises that can wait for listeners (1,024).
  uint32_t noises;
  // How many of the latest inputs and decisions to keep for `stakeout_record()` (0).
  uint32_t recording;
} StakeoutSettings;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Adds an actor. It first senses and decides in the next tick.
StakeoutStatus stakeout_spawn(StakeoutWorld world,
                              const struct StakeoutRole *role,
                              struct StakeoutPose pose,
                              StakeoutActor *actor);

// Removes an actor. The next tick cancels its tasks, and others forget it.
StakeoutStatus stakeout_despawn(StakeoutWorld world, StakeoutActor actor);

// Patches an actor with another type, brain or patrol. The role's key is not read.
StakeoutStatus stakeout_set_role(StakeoutWorld world, StakeoutActor actor, const struct StakeoutRole *role);

// Why this thread's last failed call failed. It is never NULL, and lasts until the next that fails.
const char *stakeout_message(void);

// Lists what happened in the last tick, in order.
StakeoutStatus stakeout_get_events(StakeoutWorld world, const struct StakeoutEvent **events, size_t *count);

// Tells of one of the game's tasks. A file that calls any other is refused, so do this first.
StakeoutStatus stakeout_declare_task(StakeoutWorld world, const struct StakeoutTask *task);

// Reads the `types` and `squads` of a file that scenarios include. A mistake is reported with its
// file, line and column.
//
// Loading a file again patches the living actors whose types have changed. They keep their handles,
// states and memories as far as they can, and `stakeout_get_report()` lists the rest.
StakeoutStatus stakeout_load_types(StakeoutWorld world, const struct StakeoutFile *file);

// Reads a brain file, for a `StakeoutRole` to name. Loading it again patches its agents.
StakeoutStatus stakeout_load_brain(StakeoutWorld world, const char *brain, const struct StakeoutFile *file);

// Ends a call: done if `reason` is NULL, or else failed for that reason. An answer to a call that has
// been cancelled is dropped, and is no error.
StakeoutStatus stakeout_answer(StakeoutWorld world, struct StakeoutCallId call, const char *reason);

// Tells that an actor was put somewhere else. That is no travel, and its route is planned again.
StakeoutStatus stakeout_teleport(StakeoutWorld world, StakeoutActor actor, struct StakeoutPose pose);

// Stops or starts an actor's senses, brain and movement. It can be sensed either way.
StakeoutStatus stakeout_set_enabled(StakeoutWorld world, StakeoutActor actor, bool enabled);

// Changes a fact that the actor's brain or type declares, to a value of the same kind.
StakeoutStatus stakeout_set_fact(StakeoutWorld world,
                                 StakeoutActor actor,
                                 const char *fact,
                                 struct StakeoutValue value);

// Moves an actor to a team, or with NULL to none.
StakeoutStatus stakeout_set_team(StakeoutWorld world, StakeoutActor actor, const char *team);

// Replaces the labels that senses filter an actor by.
StakeoutStatus stakeout_set_groups(StakeoutWorld world,
                                   StakeoutActor actor,
                                   const char *const *groups,
                                   size_t count);

// Changes an actor's rank as a target.
StakeoutStatus stakeout_set_priority(StakeoutWorld world, StakeoutActor actor, float priority);

// Changes the height at which an actor looks and is seen, as when it crouches.
StakeoutStatus stakeout_set_eye(StakeoutWorld world, StakeoutActor actor, float eye);

// Changes an actor's own speed, in metres a second.
StakeoutStatus stakeout_set_speed(StakeoutWorld world, StakeoutActor actor, float speed);

// Moves an actor to a squad that has been loaded, or with NULL to none.
StakeoutStatus stakeout_set_squad(StakeoutWorld world, StakeoutActor actor, const char *squad);

// Changes one of a squad's facts, to a value of the same kind.
StakeoutStatus stakeout_set_squad_fact(StakeoutWorld world,
                                       const char *squad,
                                       const char *fact,
                                       struct StakeoutValue value);

// Sets how two teams regard each other, to one of `STAKEOUT_ATTITUDE_*`.
StakeoutStatus stakeout_set_attitude(StakeoutWorld world,
                                     const char *team,
                                     const char *other,
                                     uint32_t attitude);

// Makes a noise that carries `radius` metres, for the next tick. With a NULL category it is a plain
// `noise`, and with a source of 0 nobody made it.
StakeoutStatus stakeout_make_noise(StakeoutWorld world,
                                   struct StakeoutVec3 position,
                                   float radius,
                                   const char *category,
                                   StakeoutActor source);

// Has an actor sense `source` at a point, whatever the range and the walls: damage, or a touch.
StakeoutStatus stakeout_stimulate(StakeoutWorld world,
                                  StakeoutActor actor,
                                  const char *sense,
                                  StakeoutActor source,
                                  struct StakeoutVec3 position);

// Drops an actor's track of another.
StakeoutStatus stakeout_forget(StakeoutWorld world, StakeoutActor actor, StakeoutActor about);

// Sends an actor to a point by a planned route. A movement task of its brain fails with `replaced`.
StakeoutStatus stakeout_walk(StakeoutWorld world, StakeoutActor actor, struct StakeoutVec3 to);

// Ends an actor's `stakeout_walk()`, if it is on one.
StakeoutStatus stakeout_stop(StakeoutWorld world, StakeoutActor actor);

// Opens or closes a wall, by its place in the level's `walls`. A game that answers rays itself must
// move its own door too.
StakeoutStatus stakeout_set_wall_open(StakeoutWorld world, uint32_t wall, bool open);

// Changes the cost of a patch of ground, by its place in the level's `terrain`, to from 1 to 255.
StakeoutStatus stakeout_set_terrain(StakeoutWorld world, uint32_t terrain, uint8_t cost);

// Limits the work of a tick. `work` is a key of a scenario's `budget`, such as `rays` or `steps`.
StakeoutStatus stakeout_set_budget(StakeoutWorld world, const char *work, uint32_t limit);

// A closed wall of unlimited height that blocks everything, and has no outline yet.
struct StakeoutWall stakeout_default_wall(void);

// A level with a scenario's usual settings, and nothing in it yet.
struct StakeoutLevel stakeout_default_level(void);

// Gives the world its level, in place of any other. Agents plan their routes again. Until a world has
// one, a task that needs a route fails with `no_navigator`.
StakeoutStatus stakeout_set_level(StakeoutWorld world, const struct StakeoutLevel *level);

// Gives the level's navmesh as bytes, for a game that bakes ahead of time. Later releases read them.
StakeoutStatus stakeout_get_navmesh(StakeoutWorld world, const uint8_t **bytes, size_t *count);

// Gives all that has changed since the world was made, searches under way included. Types and the level
// are left out. Later releases read it.
StakeoutStatus stakeout_save(StakeoutWorld world, const uint8_t **bytes, size_t *count);

// Goes back to a save. Load the types and set the level first. Each saved actor takes the role with
// its key, and one that has none is dropped. Handles from before the save hold again.
//
// With the same release, types and level, it runs on with the same bits. Otherwise things are matched
// by name, and `stakeout_get_report()` lists what was dropped. Don't restore bytes from somebody you
// don't trust.
StakeoutStatus stakeout_restore(StakeoutWorld world,
                                const uint8_t *bytes,
                                size_t length,
                                const struct StakeoutRole *roles,
                                size_t role_count);

// Lists what the last restore, load or change of role could not keep, a line each. It is empty if all
// was kept.
StakeoutStatus stakeout_get_report(StakeoutWorld world, const char **report);

// Copies the state into a slot of your choosing, for rollback. It is far quicker than a save, and uses
// the slot's storage again.
StakeoutStatus stakeout_checkpoint(StakeoutWorld world, uint32_t slot);

// Goes back to the checkpoint in a slot, and from there runs with the same bits.
StakeoutStatus stakeout_roll_back(StakeoutWorld world, uint32_t slot);

// Writes out the play that `StakeoutSettings.recording` has kept, as a scenario that expects the same
// decisions. A comment at its top lists whatever it can't repeat.
StakeoutStatus stakeout_record(StakeoutWorld world, const struct StakeoutStage *stage, const char **scenario);

// Tells where each of these actors has got to. One that has not moved may be left out.
StakeoutStatus stakeout_set_poses(StakeoutWorld world,
                                  const StakeoutActor *actors,
                                  const struct StakeoutPose *poses,
                                  size_t count);

// Advances by this many ticks, and senses, decides and plans once. Scenarios test a step of 1, and 0
// is a pause. `host` may be NULL.
//
// If `run` gives a bad reply, its task fails with `bad_reply`, the tick goes on, and this then
// returns the error.
StakeoutStatus stakeout_tick(StakeoutWorld world, uint32_t ticks, const struct StakeoutHost *host);

// Fills in how each of these actors wants to move. The world moves no body itself.
StakeoutStatus stakeout_get_motions(StakeoutWorld world,
                                    const StakeoutActor *actors,
                                    struct StakeoutMotion *motions,
                                    size_t count);

// Lists the living actors.
StakeoutStatus stakeout_get_actors(StakeoutWorld world, const StakeoutActor **actors, size_t *count);

// Gives the key that an actor spawned with.
StakeoutStatus stakeout_get_key(StakeoutWorld world, StakeoutActor actor, const char **key);

// Tells how an actor stands.
StakeoutStatus stakeout_get_agent(StakeoutWorld world, StakeoutActor actor, struct StakeoutAgent *agent);

// Tells whether a current state at any depth, or a running task, goes by this name.
StakeoutStatus stakeout_is_active(StakeoutWorld world,
                                  StakeoutActor actor,
                                  const char *part,
                                  bool *is_active);

// Gives one of an actor's facts.
StakeoutStatus stakeout_get_fact(StakeoutWorld world,
                                 StakeoutActor actor,
                                 const char *fact,
                                 struct StakeoutValue *value);

// Gives one of a squad's facts.
StakeoutStatus stakeout_get_squad_fact(StakeoutWorld world,
                                       const char *squad,
                                       const char *fact,
                                       struct StakeoutValue *value);

// Lists the actors that an agent knows of.
StakeoutStatus stakeout_get_tracks(StakeoutWorld world,
                                   StakeoutActor actor,
                                   const struct StakeoutTrack **tracks,
                                   size_t *count);

// Lists the points of an agent's route. There are none while it has no route.
StakeoutStatus stakeout_get_route(StakeoutWorld world,
                                  StakeoutActor actor,
                                  const struct StakeoutVec3 **points,
                                  size_t *count);

// Tells whether one of the level's walls is open. After a restore, set the game's doors by it.
StakeoutStatus stakeout_is_wall_open(StakeoutWorld world, uint32_t wall, bool *is_open);

// The usual settings.
struct StakeoutSettings stakeout_default_settings(void);

// Makes a world with no types, level or actors. Give `STAKEOUT_VERSION` as the version.
StakeoutStatus stakeout_create(uint32_t version,
                               const struct StakeoutSettings *settings,
                               StakeoutWorld *world);

// Frees a world and all that it has given out, but for names.
StakeoutStatus stakeout_destroy(StakeoutWorld world);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* STAKEOUT_H */
