// A C++ game that answers rays itself, plans on its own navmesh, and saves and loads.
// Run it in this folder. A guard walks toward a curtain that hides a thief, until it is drawn back.

#include <stakeout.h>

#include <array>
#include <fstream>
#include <iostream>
#include <iterator>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using Bytes = std::vector<uint8_t>;

void check(StakeoutStatus status) {
  if (status != STAKEOUT_STATUS_OK) throw std::runtime_error(stakeout_message());
}

bool read_file(void *user, const char *path, const uint8_t **bytes, size_t *length) noexcept {
  std::ifstream file(path, std::ios::binary);
  Bytes &buffer = *static_cast<Bytes *>(user);
  buffer.assign(std::istreambuf_iterator<char>(file), {});
  *bytes = buffer.data();
  *length = buffer.size();
  return file.is_open();
}

class World {
 public:
  World() {
    const StakeoutSettings settings = stakeout_default_settings();
    check(stakeout_create(STAKEOUT_VERSION, &settings, &handle_));
  }
  World(const World &) = delete;
  World &operator=(const World &) = delete;
  ~World() { stakeout_destroy(handle_); }

  operator StakeoutWorld() const { return handle_; }

 private:
  StakeoutWorld handle_ = 0;
};

class Game {
 public:
  struct Save {
    Bytes ai;
    bool is_curtain_shut;
  };

  Game() {
    const StakeoutParameter at{"at", STAKEOUT_VALUE_ACTOR, false};
    const StakeoutTask shout{"shout", &at, 1, nullptr, 0};
    check(stakeout_declare_task(world_, &shout));

    Bytes own, other;
    StakeoutFile file{"ai/cellar.part.yaml", nullptr, 0, read_file, &other};
    if (!read_file(&own, file.path, &file.bytes, &file.length)) throw std::runtime_error("run this in its folder");
    check(stakeout_load_types(world_, &file));

    const StakeoutVec3 floor[] = {{0, 0, 0}, {12, 0, 0}, {12, 0, 6}, {0, 0, 0}, {12, 0, 6}, {0, 0, 6}};
    StakeoutLevel level = stakeout_default_level();
    level.navmesh = floor;
    level.navmesh_count = std::size(floor);
    check(stakeout_set_level(world_, &level));

    for (size_t i = 0; i < actors_.size(); i++) check(stakeout_spawn(world_, &ROLES[i], poses_[i], &actors_[i]));
  }

  void step() {
    const StakeoutHost host{this, cast, run, nullptr};
    check(stakeout_tick(world_, 1, &host));
    std::array<StakeoutMotion, 2> motions;
    check(stakeout_get_motions(world_, actors_.data(), motions.data(), motions.size()));
    for (size_t i = 0; i < poses_.size(); i++) poses_[i] = motions[i].next;
    check(stakeout_set_poses(world_, actors_.data(), poses_.data(), poses_.size()));
  }

  void open_curtain() { is_curtain_shut_ = false; }

  std::string state() const {
    StakeoutAgent guard;
    check(stakeout_get_agent(world_, actors_[0], &guard));
    return std::string(guard.state) + " at x = " + std::to_string(guard.pose.position.x).substr(0, 3);
  }

  Save save() const {
    const uint8_t *bytes;
    size_t count;
    check(stakeout_save(world_, &bytes, &count));
    return {Bytes(bytes, bytes + count), is_curtain_shut_};
  }

  void load(const Save &save) {
    check(stakeout_restore(world_, save.ai.data(), save.ai.size(), ROLES, std::size(ROLES)));
    is_curtain_shut_ = save.is_curtain_shut;
  }

 private:
  static constexpr float CURTAIN_X = 8;
  static constexpr StakeoutRole ROLES[] = {{"guard", "guard", nullptr, nullptr, 0}, {"thief", "thief", nullptr, nullptr, 0}};

  // Here a real game asks its physics.
  static bool cast(void *user, const StakeoutRay *ray, StakeoutVec3 *hit) noexcept {
    const StakeoutVec3 from = ray->from, to = ray->to;
    if (!static_cast<Game *>(user)->is_curtain_shut_ || (from.x < CURTAIN_X) == (to.x < CURTAIN_X)) return false;
    const float part = (CURTAIN_X - from.x) / (to.x - from.x);
    *hit = {CURTAIN_X, from.y + (to.y - from.y) * part, from.z + (to.z - from.z) * part};
    return true;
  }

  static uint32_t run(void *, const StakeoutCall *call, const char **) noexcept {
    std::cout << call->task << "!\n";
    return STAKEOUT_REPLY_DONE;
  }

  World world_;
  std::array<StakeoutActor, 2> actors_{};
  std::array<StakeoutPose, 2> poses_{{{{2, 0, 2}, {1, 0, 0}}, {{11, 0, 2}, {-1, 0, 0}}}};
  bool is_curtain_shut_ = true;
};

void play(Game &game, int ticks) {
  for (int i = 0; i < ticks; i++) game.step();
  std::cout << game.state() << '\n';
}

}  // namespace

int main() try {
  Game game;
  play(game, 61);
  const Game::Save save = game.save();
  game.open_curtain();
  play(game, 60);

  Game loaded;
  loaded.load(save);
  play(loaded, 20);
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 1;
}
