// Embree's spheres, capsules, discs and triangles behind a C interface: rays in, hits out.
#include <embree4/rtcore.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <thread>
#include <vector>
#ifdef __SSE2__
#include <pmmintrin.h>
#endif

namespace {

constexpr long JOB = 4096;  // rays

enum Kind { SPHERES, CAPSULES, DISCS, TRIANGLES };
constexpr RTCGeometryType TYPES[] = {
    RTC_GEOMETRY_TYPE_SPHERE_POINT, RTC_GEOMETRY_TYPE_ROUND_LINEAR_CURVE,
    RTC_GEOMETRY_TYPE_ORIENTED_DISC_POINT, RTC_GEOMETRY_TYPE_TRIANGLE};
constexpr RTCFeatureFlags FEATURES[] = {
    RTC_FEATURE_FLAG_SPHERE_POINT, RTC_FEATURE_FLAG_ROUND_LINEAR_CURVE,
    RTC_FEATURE_FLAG_ORIENTED_DISC_POINT, RTC_FEATURE_FLAG_TRIANGLE};

struct Query {
    RTCScene scene;
    const float (*origins)[3], (*directions)[3];
    long count;
    float reach;
    RTCRayQueryFlags flags;
    RTCFeatureFlags shapes;
    float* distance;  // of the closest hit, with its row in `index`
    int* index;
    bool* blocked;  // if given, any hit will do
};

// Single rays and packets share a layout, so one loop fills them all.
template <int N, auto intersect, auto occluded>
void trace(const Query& query, long start, long stop) {
    RTCIntersectArguments closest;
    RTCOccludedArguments any;
    rtcInitIntersectArguments(&closest);
    rtcInitOccludedArguments(&any);
    closest.flags = any.flags = query.flags;
    closest.feature_mask = any.feature_mask = query.shapes;

    alignas(64) RTCRayHitNt<N> packet{};
    alignas(64) int valid[N];
    auto& ray = packet.ray;
    for (long first = start; first < stop; first += N) {
        const int lanes = std::min<long>(N, stop - first);
        for (int lane = 0; lane < N; lane++) valid[lane] = -(lane < lanes);
        for (int lane = 0; lane < lanes; lane++) {
            const float *from = query.origins[first + lane], *way = query.directions[first + lane];
            ray.org_x[lane] = from[0], ray.org_y[lane] = from[1], ray.org_z[lane] = from[2];
            ray.dir_x[lane] = way[0], ray.dir_y[lane] = way[1], ray.dir_z[lane] = way[2];
            ray.tfar[lane] = query.reach;
            ray.mask[lane] = ~0u;
            packet.hit.geomID[lane] = packet.hit.primID[lane] = RTC_INVALID_GEOMETRY_ID;
        }
        if (query.blocked) {
            if constexpr (N == 1) occluded(query.scene, (RTCRay*)&ray, &any);
            else if constexpr (N == 8) occluded(valid, query.scene, (RTCRay8*)&ray, &any);
            else occluded(valid, query.scene, (RTCRay16*)&ray, &any);
            for (int lane = 0; lane < lanes; lane++) query.blocked[first + lane] = ray.tfar[lane] < 0;
        } else {
            if constexpr (N == 1) intersect(query.scene, (RTCRayHit*)&packet, &closest);
            else if constexpr (N == 8) intersect(valid, query.scene, (RTCRayHit8*)&packet, &closest);
            else intersect(valid, query.scene, (RTCRayHit16*)&packet, &closest);
            std::copy_n(ray.tfar, lanes, query.distance + first);
            std::copy_n(packet.hit.primID, lanes, query.index + first);
        }
    }
}

}  // namespace

extern "C" {

// `spheres` holds x, y, z and radius. Embree reads it in place, so it must outlive the scene.
// Each two spheres are the ends of a capsule. `more` holds the discs' normals, in fours, or the
// three vertices of each of `faces` triangles.
RTCScene build_scene(RTCDevice device, Kind kind, const float* spheres, long count,
                     const void* more, long faces) {
    RTCScene scene = rtcNewScene(device);
    RTCGeometry points = rtcNewGeometry(device, TYPES[kind]);
    if (kind == CAPSULES) {
        auto* starts = (unsigned*)rtcSetNewGeometryBuffer(
            points, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT, sizeof(unsigned), count / 2);
        for (long capsule = 0; capsule < count / 2; capsule++) starts[capsule] = 2 * capsule;
    }
    if (kind == DISCS)
        rtcSetSharedGeometryBuffer(points, RTC_BUFFER_TYPE_NORMAL, 0, RTC_FORMAT_FLOAT3, more, 0,
                                   4 * sizeof(float), count);
    if (kind == TRIANGLES)
        rtcSetSharedGeometryBuffer(points, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3, more, 0,
                                   3 * sizeof(unsigned), faces);
    const auto format = kind == TRIANGLES ? RTC_FORMAT_FLOAT3 : RTC_FORMAT_FLOAT4;
    rtcSetSharedGeometryBuffer(points, RTC_BUFFER_TYPE_VERTEX, 0, format, spheres, 0,
                               4 * sizeof(float), count);
    rtcCommitGeometry(points);
    rtcAttachGeometry(scene, points);
    rtcReleaseGeometry(points);
    rtcCommitScene(scene);
    return scene;
}

void trace_rays(RTCScene scene, Kind kind, const float (*origins)[3],
                const float (*directions)[3], long count, float reach, int width, bool coherent,
                int threads, float* distance, int* index, bool* blocked) {
    const auto flags = coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
    const auto shapes = FEATURES[kind];
    const Query query{scene,  origins,  directions, count,  reach, flags,
                      shapes, distance, index,      blocked};
    const auto job = width == 1   ? trace<1, rtcIntersect1, rtcOccluded1>
                     : width == 8 ? trace<8, rtcIntersect8, rtcOccluded8>
                                  : trace<16, rtcIntersect16, rtcOccluded16>;
    std::atomic<long> next{0};
    std::vector<std::thread> pool;
    for (int thread = 0; thread < threads; thread++)
        pool.emplace_back([&] {
#ifdef __SSE2__  // Embree asks for this, for speed.
            _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
            _MM_SET_DENORMALS_ZERO_MODE(_MM_DENORMALS_ZERO_ON);
#endif
            for (long start; (start = next.fetch_add(JOB)) < count;)
                job(query, start, std::min(start + JOB, count));
        });
    for (auto& thread : pool) thread.join();
}

int version() { return RTC_VERSION; }
}
