// Plays the town.txt of the current folder through the C interface, and prints what `bindings` does.

#define _POSIX_C_SOURCE 200809L

#include <inttypes.h>
#include <stakeout.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

typedef struct Noise {
  int tick;
  StakeoutVec3 at;
} Noise;

static void require(bool holds) {
  if (!holds) {
    fprintf(stderr, "the town can't be played: %s\n", stakeout_message());
    exit(1);
  }
}

static void check(StakeoutStatus status) { require(status == STAKEOUT_STATUS_OK); }

static void *array(size_t count, size_t size) {
  void *made = calloc(count, size);
  require(made);
  return made;
}

enum { MOST_BYTES = 1 << 16 };

static bool read_file(void *buffer, const char *path, const uint8_t **bytes, size_t *length) {
  FILE *file = fopen(path, "rb");
  if (!file) return false;
  *bytes = buffer;
  *length = fread(buffer, 1, MOST_BYTES, file);
  return fclose(file) == 0;
}

static double cpu_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

int main(void) {
  uint8_t own[MOST_BYTES] = {0}, other[MOST_BYTES] = {0};
  StakeoutWorld world;
  StakeoutSettings settings = stakeout_default_settings();
  check(stakeout_create(STAKEOUT_VERSION, &settings, &world));
  StakeoutFile file = {.path = "town.part.yaml", .read = read_file, .user = other};
  require(read_file(own, file.path, &file.bytes, &file.length));
  check(stakeout_load_types(world, &file));

  int warm_up, ticks, period;
  size_t side, count, noise_count;
  float radius;
  FILE *plan = fopen("town.txt", "r");
  require(plan && fscanf(plan, "%d %d %zu %zu %zu %d %f", &warm_up, &ticks, &side, &count, &noise_count, &period, &radius) == 7);
  uint8_t *tiles = array(side, side);
  for (size_t i = 0; i < side * side; i++) require(fscanf(plan, "%" SCNu8, &tiles[i]) == 1);
  StakeoutLevel level = stakeout_default_level();
  level.tiles = tiles;
  level.columns = level.rows = side;
  check(stakeout_set_level(world, &level));

  StakeoutActor *actors = array(count, sizeof *actors);
  StakeoutPose *poses = array(count, sizeof *poses);
  StakeoutMotion *motions = array(count, sizeof *motions);
  for (size_t i = 0; i < count; i++) {
    char key[32], type[32];
    float x, z, far;
    require(fscanf(plan, "%31s %31s %f %f %f", key, type, &x, &z, &far) == 5);
    StakeoutVec3 run[] = {{far, 0, z}, {x, 0, z}};
    StakeoutRole role = {.key = key, .type_name = type, .patrol = run, .patrol_count = far > 0 ? 2 : 0};
    check(stakeout_spawn(world, &role, (StakeoutPose){{x, 0, z}, {1, 0, 0}}, &actors[i]));
  }
  Noise *noises = array(noise_count, sizeof *noises);
  for (size_t i = 0; i < noise_count; i++) require(fscanf(plan, "%d %f %f", &noises[i].tick, &noises[i].at.x, &noises[i].at.z) == 3);
  fclose(plan);

  uint64_t noticed = 0, sum = 0;
  size_t next = 0;
  double started = 0;
  for (int tick = 0; tick < warm_up + ticks; tick++) {
    if (tick == warm_up) started = cpu_seconds();
    if (tick % period == 0) next = 0;
    for (; next < noise_count && noises[next].tick == tick % period; next++) check(stakeout_make_noise(world, noises[next].at, radius, NULL, 0));
    check(stakeout_tick(world, 1, NULL));
    const StakeoutEvent *events;
    size_t event_count;
    check(stakeout_get_events(world, &events, &event_count));
    for (size_t i = 0; i < event_count; i++) noticed += events[i].kind == STAKEOUT_EVENT_KIND_NOTICED;
    check(stakeout_get_motions(world, actors, motions, count));
    for (size_t i = 0; i < count; i++) poses[i] = motions[i].next;
    check(stakeout_set_poses(world, actors, poses, count));
  }
  double seconds = cpu_seconds() - started;
  for (size_t i = 0; i < count; i++) {
    uint32_t bits[3];
    memcpy(bits, &poses[i].position, sizeof bits);
    sum += (uint64_t)bits[0] + bits[2];
  }
  printf("%f %" PRIu64 " %" PRIu64 "\n", seconds, noticed, sum);
  free(tiles);
  free(actors);
  free(poses);
  free(motions);
  free(noises);
  check(stakeout_destroy(world));
  return 0;
}
