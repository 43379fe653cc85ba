#include "Bundle.hpp"

namespace {

std::vector<Track> readTracks(const Footage &footage, int first, int last) {
    const TrackedVideo &video = footage.input.video;
    std::vector<Track> tracks;
    // The index of each point's track, or -1 if the point has no track. `numbers` is for the current frame, and
    // `before` is for the last full frame.
    std::vector<int> numbers, before;
    for (int frame = first; frame <= last; frame++) {
        numbers.clear();
        for (ptrdiff_t i = video.starts[frame]; i < video.starts[frame + 1]; i++) {
            const TrackedPoint point = video.points[i];
            int number = frame == first || point.previous == TrackedPointIsNew ? -1 : before[point.previous];
            if (number < 0 && isFullFrame(video, frame) && !footage.isAttached[size_t(i)]) {
                number = int(tracks.size());
                tracks.emplace_back();
            }
            if (number >= 0) tracks[number].emplace_back(footage.camera.corner(pixelOf(point), frame)).frame -= first;
            numbers.push_back(number);
        }
        if (isFullFrame(video, frame)) std::swap(numbers, before);
    }
    for (Track &track : tracks) {
        for (size_t i = 0; i < track.size(); i++) {
            const Corner &earlier = track[i > 0 ? i - 1 : i], &later = track[i + 1 < track.size() ? i + 1 : i];
            const double seconds = video.times[first + later.frame] - video.times[first + earlier.frame];
            if (seconds > 0) track[i].velocity = (later.pixel - earlier.pixel) / seconds;
        }
    }
    return tracks;
}

}  // namespace

Bundle::Bundle(const Footage &footage, const Span &span)
    : footage(footage),
      options(footage.options),
      firstFrame(span.front().frame),
      poses(size_t(span.back().frame - firstFrame + 1)),
      lenses(poses.size()),
      tracks(readTracks(footage, firstFrame, span.back().frame)),
      noises(span.size(), 1) {
    for (const Keyframe &each : span) keyframes.push_back(each.frame - firstFrame);
    for (size_t frame = 0; frame < lenses.size(); frame++)
        lenses[frame].change = footage.lensChanges[firstFrame + frame];

    const int life = options.landmarkLife;
    int longTracks = 0;
    for (Track &track : tracks) {
        const auto begin = keyframes.begin(), end = keyframes.end();
        const int firstKey = int(std::lower_bound(begin, end, track.front().frame) - begin);
        const int lastKey = int(std::upper_bound(begin, end, track.back().frame) - begin) - 1;
        // A long track is cut into several landmarks. Different tracks are cut at different keyframes, so that some
        // landmarks span every keyframe and keep the scale consistent across it.
        int length = lastKey - firstKey <= life ? life : 2 + longTracks++ % (life - 1);
        for (int key = firstKey, until; key < lastKey; key = until, length = life) {
            until = lastKey - key <= length + 1 ? lastKey : key + length;
            landmarks.push_back({&track, key, until, sightings.size()});
            for (int each = key; each <= until; each++) {
                const auto isEarlier = [&](const Corner &corner) { return corner.frame < keyframes[each]; };
                sightings.push_back({&*std::partition_point(track.begin(), track.end(), isEarlier), {}});
            }
        }
    }
    updateBearings();
}

Rotation Bundle::gyroscopeTurn(int key) const {
    Rotation turn = Rotation::Identity();
    const Triple *turns = footage.input.gyroscope_turns;
    for (int frame = keyframes[key - 1] + 1; turns && frame <= keyframes[key]; frame++) {
        turn *= rotation(vector(turns[firstFrame + frame]));
    }
    return turn;
}

bool Bundle::showsLens() const {
    double inliers = 0;
    for (const Landmark &landmark : landmarks) inliers += landmark.weight * (landmark.lastKey - landmark.firstKey);
    return inliers >= options.fewestCalibrationInliers * (keyCount() - 1) && median(noises) < options.worstError;
}

std::pair<Vector3, Vector3> Bundle::velocities(int frame) const {
    const double reach = wobbles ? options.wobbleWindow : 0;
    int first = std::max(frame - 1, 0), last = std::min(frame + 1, int(poses.size()) - 1);
    while (first > 0 && time(frame) - time(first) < reach) first--;
    while (last + 1 < int(poses.size()) && time(last) - time(frame) < reach) last++;
    const double seconds = std::max(time(last) - time(first), tiny);
    return {rotationVector(poses[first].worldFromCamera.conjugate() * poses[last].worldFromCamera) / seconds,
            (poses[last].position - poses[first].position) / seconds};
}

void Bundle::updateBearings() {
    for (Sighting &each : sightings) each.bearing = bearing(*each.corner);
}
