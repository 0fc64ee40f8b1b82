// Plays scenarios/break-in.yaml as a game would, and prints its events as `stakeout trace` does.
// Run it in this folder. With a path, it also writes the play there as a scenario.

#include <stakeout.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { RATE = 60, GUARD = 0, THIEF = 1, ACTORS = 2, DOOR = 1 };

typedef struct Game {
  StakeoutWorld world;
  StakeoutActor actors[ACTORS];
  StakeoutPose poses[ACTORS];
  int tick;
  StakeoutCallId shout;
  int shout_ends;
} Game;

static void check(StakeoutStatus status) {
  if (status != STAKEOUT_STATUS_OK) {
    fprintf(stderr, "%s\n", stakeout_message());
    exit(1);
  }
}

// `user` is a buffer that holds the last file read.
static bool read_file(void *user, const char *path, const uint8_t **bytes, size_t *length) {
  uint8_t **buffer = user;
  FILE *file = fopen(path, "rb");
  if (!file) return false;
  long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  rewind(file);
  free(*buffer);
  *bytes = *buffer = size < 0 ? NULL : malloc((size_t)size + 1);
  *length = *buffer ? fread(*buffer, 1, (size_t)size, file) : 0;
  fclose(file);
  return *buffer != NULL;
}

static void load_types(StakeoutWorld world) {
  StakeoutParameter at = {.name = "at", .kind = STAKEOUT_VALUE_ACTOR};
  check(stakeout_declare_task(world, &(StakeoutTask){.name = "shout", .parameters = &at, .parameter_count = 1}));

  uint8_t *own = NULL, *other = NULL;
  StakeoutFile file = {.path = "ai/cellar.part.yaml", .read = read_file, .user = &other};
  if (!read_file(&own, file.path, &file.bytes, &file.length)) {
    perror(file.path);
    exit(1);
  }
  check(stakeout_load_types(world, &file));
  free(own);
  free(other);
}

static void build_level(StakeoutWorld world) {
  static const StakeoutVec3 boxes[4][2] = {
      {{9, 0, 0}, {10, 0, 4}}, {{9, 0, 4}, {10, 0, 6}}, {{9, 0, 6}, {10, 0, 8}}, {{15, 0, 0}, {16, 0, 3}}};
  StakeoutWall walls[4];
  for (int i = 0; i < 4; i++) {
    walls[i] = stakeout_default_wall();
    walls[i].outline = boxes[i];
    walls[i].outline_count = 2;
  }
  StakeoutLevel level = stakeout_default_level();
  level.max = (StakeoutVec3){20, 0, 10};
  level.walls = walls;
  level.wall_count = 4;
  check(stakeout_set_level(world, &level));
}

// The game's one task, which takes half a second.
static uint32_t shout(void *user, const StakeoutCall *call, const char **reason) {
  Game *game = user;
  (void)reason;
  game->shout = call->id;
  game->shout_ends = game->tick + RATE / 2;
  return STAKEOUT_REPLY_LATER;
}

static void move_bodies(Game *game) {
  StakeoutMotion motions[ACTORS];
  check(stakeout_get_motions(game->world, game->actors, motions, ACTORS));
  game->poses[GUARD] = motions[GUARD].next;
  if (game->tick > 5 * RATE && game->tick <= 8 * RATE) {
    float z = (float)(1 + 2.0 * (game->tick - 5 * RATE) / RATE);
    game->poses[THIEF] = (StakeoutPose){{18, 0, z}, {0, 0, 1}};
  }
  check(stakeout_set_poses(game->world, game->actors, game->poses, ACTORS));
}

// What the player does, and what comes of the guard's shout.
static void play(Game *game) {
  if (game->tick == game->shout_ends) check(stakeout_answer(game->world, game->shout, NULL));
  switch (game->tick) {
    case RATE:
      check(stakeout_make_noise(game->world, (StakeoutVec3){13, 0, 5}, 20, NULL, 0));
      break;
    case RATE * 3 / 2:
      check(stakeout_set_wall_open(game->world, DOOR, true));
      break;
    case RATE * 17 / 2:
      game->poses[THIEF].position = (StakeoutVec3){2, 0, 9};
      check(stakeout_teleport(game->world, game->actors[THIEF], game->poses[THIEF]));
      break;
    case RATE * 23 / 2: {
      StakeoutValue yes = {.kind = STAKEOUT_VALUE_FLAG, .number = 1};
      check(stakeout_set_fact(game->world, game->actors[GUARD], "tired", yes));
      break;
    }
    default:
      break;
  }
}

static const char *name_of(const Game *game, StakeoutActor actor) {
  return actor == game->actors[GUARD] ? "guard" : actor == game->actors[THIEF] ? "thief" : "nobody";
}

#define SAY(actor, format, ...) \
  printf("%6d %8.3fs  %s " format "\n", game->tick, (double)game->tick / RATE, name_of(game, actor), __VA_ARGS__)

static void tell(const Game *game, const StakeoutEvent *it) {
  const char *other = name_of(game, it->other);
  double x = it->at.x, z = it->at.z;
  switch (it->kind) {
    case STAKEOUT_EVENT_KIND_NOTICED:
      SAY(it->actor, "noticed %s: by %s, at (%.2f, %.2f)", other, it->name, x, z);
      break;
    case STAKEOUT_EVENT_KIND_LOST:
      SAY(it->actor, "lost %s: by %s, last at (%.2f, %.2f)", other, it->name, x, z);
      break;
    case STAKEOUT_EVENT_KIND_FORGOT:
      if (!it->name) SAY(it->actor, "forgot %s", other);
      break;
    case STAKEOUT_EVENT_KIND_HEARD:
      SAY(it->actor, "heard a %s: at (%.2f, %.2f)", it->name, x, z);
      break;
    case STAKEOUT_EVENT_KIND_TARGETED:
      SAY(it->actor, "targeted %s", other);
      break;
    case STAKEOUT_EVENT_KIND_ENTERED:
      if (it->detail) {
        SAY(it->actor, "went from %s to %s", it->detail, it->name);
      } else {
        SAY(it->actor, "began in %s", it->name);
      }
      break;
    case STAKEOUT_EVENT_KIND_FINISHED:
      SAY(it->actor, "finished %s", it->name);
      break;
    case STAKEOUT_EVENT_KIND_FAILED:
      SAY(it->actor, "failed %s: %s", it->name, it->detail);
      break;
    case STAKEOUT_EVENT_KIND_CANCELLED:
      if (strcmp(it->name, "idle") != 0) SAY(it->actor, "cancelled %s", it->name);
      break;
    case STAKEOUT_EVENT_KIND_CALLED:
      SAY(it->actor, "called %s", it->name);
      break;
    case STAKEOUT_EVENT_KIND_PLANNED:
      SAY(it->actor, "planned a route: %.2f m", (double)it->amount);
      break;
    case STAKEOUT_EVENT_KIND_ARRIVED:
      SAY(it->actor, "arrived: at (%.2f, %.2f)", x, z);
      break;
    default:
      break;
  }
}

static void run(Game *game) {
  for (int tick = 0; tick <= 12 * RATE; tick++) {
    game->tick = tick;
    if (tick > 0) move_bodies(game);
    play(game);
    check(stakeout_tick(game->world, 1, &(StakeoutHost){.user = game, .run = shout}));

    const StakeoutEvent *events;
    size_t count;
    check(stakeout_get_events(game->world, &events, &count));
    for (size_t i = 0; i < count; i++) tell(game, &events[i]);
  }
  for (int i = 0; i < ACTORS; i++) {
    StakeoutVec3 at = game->poses[i].position;
    SAY(game->actors[i], "ended: at (%.2f, %.2f)", (double)at.x, (double)at.z);
  }
}

static void record(StakeoutWorld world, const char *path) {
  const char *scenario = NULL;
  check(stakeout_record(world, &(StakeoutStage){.name = "What was played"}, &scenario));
  FILE *file = fopen(path, "w");
  if (!file || fputs(scenario, file) == EOF || fclose(file) == EOF) {
    perror(path);
    exit(1);
  }
}

int main(int count, char **arguments) {
  Game game = {.poses = {{{2, 0, 2}, {1, 0, 0}}, {{18, 0, 1}, {1, 0, 0}}}, .shout_ends = -1};
  StakeoutSettings settings = stakeout_default_settings();
  settings.rate = RATE;
  settings.recording = 10000;
  check(stakeout_create(STAKEOUT_VERSION, &settings, &game.world));
  load_types(game.world);
  build_level(game.world);
  const StakeoutRole roles[ACTORS] = {{.key = "guard", .type_name = "guard"}, {.key = "thief", .type_name = "thief"}};
  for (int i = 0; i < ACTORS; i++) check(stakeout_spawn(game.world, &roles[i], game.poses[i], &game.actors[i]));

  run(&game);
  if (count > 1) record(game.world, arguments[1]);
  check(stakeout_destroy(game.world));
  return 0;
}
