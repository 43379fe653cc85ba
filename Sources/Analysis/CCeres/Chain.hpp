// The picture's steps, joined end to end, and cut into links that are short enough to be taken as rigid.
#pragma once

#include "Way.hpp"

/// The part of the video between two knots.
struct Link {
    enum class Turn {
        picture,
        /// The picture gives one, but the logs say that it shows a lorry or a frozen frame, and not the world.
        disputed,
        logs,
    };
    enum class Travel { picture, none, logs };

    size_t first, last;
    double duration;
    Turn turn;
    Travel travel;
    /// By the log, in metres a second.
    double speed;
    double turnVariance = 0, scaleVariance = 0;
    /// The logarithm of the camera's height over the road here, in the chain's unit, and its standard deviation.
    double logHeight = 0, heightDeviation = INFINITY;
};

struct Chain {
    const PathEvidence &evidence;
    /// For each frame: chainFromCamera. Where the picture is lost, the logs' turns stand in.
    std::vector<Rotation> attitudes;
    /// In the chain's axes and unit, which both drift.
    Way way;
    std::vector<Link> links;
    /// Leads from the logged attitude to the camera's usual one, in the camera's axes.
    Rotation mounting = Rotation::Identity();
    /// Whether the camera is held steady against its travel, as in a car and unlike in a hand that looks about.
    bool isMounted = false;

    explicit Chain(const PathEvidence &evidence);

    double time(size_t frame) const { return evidence.frames[frame].time; }
    Vector3 logged(size_t frame) const { return vector(evidence.frames[frame].position); }
    /// worldFromCamera, by the logs and the mounting.
    Rotation expected(size_t frame) const { return rotation(vector(evidence.frames[frame].attitude)) * mounting; }
    /// The rotation vector from one frame to a later one, and the travel between them in the first one's axes.
    Vector3 turn(size_t from, size_t to) const { return rotationVector(attitudes[from].conjugate() * attitudes[to]); }
    Vector3 travel(size_t from, size_t to) const {
        return attitudes[from].conjugate() * (way.places[to] - way.places[from]);
    }

private:
    void cutIntoLinks();
    void sumSteps();
    void findMounting();
    void dropInserts();
    void disputeLinks();
};

/// Fills in each link's height, from the points that the camera drives over.
void measureHeights(Chain &chain);
