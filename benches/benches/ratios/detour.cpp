// Detour's side of the benchmarks. It reads a mesh and some journeys, and then commands. It answers
// each with one line: the CPU seconds that the work took, and the results.

#include <recastnavigation/DetourCommon.h>
#include <recastnavigation/DetourCrowd.h>
#include <recastnavigation/DetourNavMesh.h>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/DetourNavMeshQuery.h>

#include <algorithm>
#include <cmath>
#include <ctime>
#include <iostream>
#include <string>
#include <vector>

struct Journey {
  float from[3] = {}, to[3] = {};
};

const float NEAR[3] = {0.01f, 1, 0.01f};

static double seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

static bool readMesh(dtNavMesh& mesh, size_t cornerCount, size_t triangleCount) {
  std::vector<float> corners(3 * cornerCount);
  dtNavMeshCreateParams params = {};
  for (size_t at = 0; at < corners.size(); at += 3) {
    std::cin >> corners[at] >> corners[at + 2];
    dtVmin(params.bmin, &corners[at]);
    dtVmax(params.bmax, &corners[at]);
  }
  params.bmax[1] = params.ch = 1;
  params.cs = std::max(params.bmax[0] - params.bmin[0], params.bmax[2] - params.bmin[2]) / 65000;
  std::vector<unsigned short> cells(corners.size()), polygons(6 * triangleCount);
  for (size_t at = 0; at < cells.size(); at++) {
    cells[at] = std::lround((corners[at] - params.bmin[at % 3]) / params.cs);
  }
  for (auto& number : polygons) std::cin >> number;
  const std::vector<unsigned short> flags(triangleCount, 1);
  const std::vector<unsigned char> areas(triangleCount, 0);
  params.verts = cells.data();
  params.vertCount = cornerCount;
  params.polys = polygons.data();
  params.polyFlags = flags.data();
  params.polyAreas = areas.data();
  params.polyCount = triangleCount;
  params.nvp = 3;
  params.walkableHeight = 2;
  params.walkableClimb = 0.4f;
  params.buildBvTree = true;
  unsigned char* data = nullptr;
  int size = 0;
  if (!dtCreateNavMeshData(&params, &data, &size)) return false;
  if (dtStatusFailed(mesh.init(data, size, DT_TILE_FREE_DATA))) return false;
  // The builder takes only whole cells, so the exact corners go in afterwards.
  std::copy(corners.begin(), corners.end(), mesh.getTileAt(0, 0, 0)->verts);
  return true;
}

// The length of each journey's route, or -1.
static void routes(const dtNavMeshQuery& query, const std::vector<Journey>& journeys) {
  const int most = 4096;
  const dtQueryFilter filter;
  std::vector<dtPolyRef> path(most);
  std::vector<float> points(3 * most);
  std::vector<double> lengths;
  const double start = seconds();
  for (const auto& journey : journeys) {
    const float *from = journey.from, *to = journey.to;
    dtPolyRef first = 0, last = 0;
    int polygons = 0, count = 0;
    query.findNearestPoly(from, NEAR, &filter, &first, nullptr);
    query.findNearestPoly(to, NEAR, &filter, &last, nullptr);
    const dtStatus status = query.findPath(first, last, from, to, &filter, path.data(), &polygons, most);
    query.findStraightPath(from, to, path.data(), polygons, points.data(), nullptr, nullptr, &count, most);
    double length = 0;
    for (int at = 1; at < count; at++) length += dtVdist(&points[3 * at - 3], &points[3 * at]);
    lengths.push_back(status == DT_SUCCESS ? length : -1);
  }
  std::cout << seconds() - start;
  for (const double length : lengths) std::cout << ' ' << length;
}

// Where each body is after each tick. The settings are those that Recast's demo starts with.
static void crowd(dtNavMesh& mesh, const std::vector<Journey>& journeys) {
  dtCrowdAgentParams body = {};
  float within = 0;
  int ticks = 0;
  std::cin >> body.radius >> body.maxSpeed >> within >> ticks;
  body.height = 2;
  body.maxAcceleration = 8;
  body.collisionQueryRange = 12 * body.radius;
  body.pathOptimizationRange = 30 * body.radius;
  body.updateFlags = DT_CROWD_ANTICIPATE_TURNS | DT_CROWD_OPTIMIZE_VIS | DT_CROWD_OPTIMIZE_TOPO | DT_CROWD_OBSTACLE_AVOIDANCE;
  body.obstacleAvoidanceType = 3;
  body.separationWeight = 2;
  const int count = journeys.size();
  dtCrowd all;
  if (!all.init(count, body.radius, &mesh)) return;
  dtObstacleAvoidanceParams avoidance = *all.getObstacleAvoidanceParams(0);
  avoidance.velBias = 0.5f;
  avoidance.adaptiveDivs = 7;
  avoidance.adaptiveRings = avoidance.adaptiveDepth = 3;
  all.setObstacleAvoidanceParams(3, &avoidance);
  for (const auto& journey : journeys) all.addAgent(journey.from, &body);
  std::vector<float> places;
  places.reserve(2 * count * ticks);
  const double start = seconds();
  for (int at = 0; at < count; at++) {
    dtPolyRef last = 0;
    all.getNavMeshQuery()->findNearestPoly(journeys[at].to, NEAR, all.getFilter(0), &last, nullptr);
    all.requestMoveTarget(at, last, journeys[at].to);
  }
  for (int tick = 0; tick < ticks; tick++) {
    all.update(1 / 60.f, nullptr);
    for (int at = 0; at < count; at++) {
      const float* place = all.getAgent(at)->npos;
      if (dtVdist2DSqr(place, journeys[at].to) <= within * within) all.resetMoveTarget(at);
      places.insert(places.end(), {place[0], place[2]});
    }
  }
  std::cout << seconds() - start;
  for (const float number : places) std::cout << ' ' << number;
}

int main() {
  size_t corners = 0, triangles = 0, count = 0;
  std::cin >> corners >> triangles >> count;
  dtNavMesh mesh;
  dtNavMeshQuery query;
  if (!readMesh(mesh, corners, triangles) || dtStatusFailed(query.init(&mesh, 8192))) return 1;
  std::vector<Journey> journeys(count);
  for (auto& [from, to] : journeys) std::cin >> from[0] >> from[2] >> to[0] >> to[2];
  for (std::string command; std::cin >> command; std::cout << std::endl) {
    if (command == "routes") routes(query, journeys);
    if (command == "crowd") crowd(mesh, journeys);
  }
}
