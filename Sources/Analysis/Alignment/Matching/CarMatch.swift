import Foundation
import Geometry
import Support
import Tracks
import World

/// Which of the detected objects are one driver's real car.
package struct CarMatch: Sendable {
    package private(set) var sightings = Sightings()
    /// The boxes as measurements of the driver's position. It is nil if the car was not found.
    package private(set) var evidence: DetectedPlaces?

    /// Returns a match for each of `cars`, which are chosen together.
    package static func all(
        of cars: [SoughtCar], among found: DetectedObjects, clock: VideoClock, track: any CameraTrack,
        road: any RoadSurface
    ) -> [CarMatch] {
        let models = cars.map { BoxModel(track: track, road: road, logged: $0.estimate.logged) }
        let segments = cars.indices.flatMap { driver in
            Segment.all(of: found, driver: driver, car: cars[driver], model: models[driver], clock: clock)
        }
        let (choices, doubts) = BeamSearch.run(on: segments, cars: cars)
        let rivals = Dictionary(grouping: doubts, by: \.segment).mapValues { $0.map(\.rival) }
        return cars.indices.map {
            CarMatch(
                choices[$0], rivals: rivals, segments: segments, found: found, car: cars[$0], model: models[$0],
                clock: clock)
        }
    }

    /// Compares a sighting's length with the time around it for which the driver is logged in view and near enough to
    /// be detected. The result runs from -1, if the sighting explains none of that time, to 1 if it explains all.
    private static func coverage(
        of choices: [BeamSearch.Choice], segments: [Segment], car: SoughtCar, model: BoxModel, pauses: [Range<Instant>]
    ) -> Double {
        guard let first = choices.first, let last = choices.last else { return 0 }
        let (step, reach) = (0.5, TimeSpan.seconds(MatchOptions.longestPause))
        let start = max(segments[first.segment].start - reach, car.estimate.range.lowerBound)
        let end = min(segments[last.segment].end + reach, car.estimate.range.upperBound)
        let inView = stride(from: 0, to: (end - start).seconds, by: step).reduce(0.0) { sum, seconds in
            let time = start + .seconds(seconds)
            let camera = model.track.camera(at: time)
            let smallest = MatchOptions.smallestHeight * Double(camera.size.width * camera.size.height).squareRoot()
            guard !pauses.contains(where: { $0.contains(time) }), let pose = model.logged(time),
                let offset = camera.position?.coordinate.offset(to: pose.coordinate),
                camera.lens.focal.y * car.size.mean.z > smallest * offset.length
            else { return sum }
            return sum + step * model.viewShare(of: offset, in: camera, at: time)
        }
        // A driver that is hardly ever logged in view gets no credit for a sighting, which is probably of a stranger.
        let seen = choices.reduce(0) { $0 + $1.seconds * segments[$1.segment].viewShare }
        let whole = choices.reduce(0) { $0 + $1.seconds }
        return 2 * (seen / (max(inView, whole) + step)).squareRoot() - 1
    }

    private init(
        _ choices: [BeamSearch.Choice], rivals: [Int: [Int]], segments: [Segment], found: DetectedObjects,
        car: SoughtCar, model: BoxModel, clock: VideoClock
    ) {
        var (accepted, candidates): ([BeamSearch.Choice], Set<Int>) = ([], [])
        let pauses = clock.pauses.map(\.missed)
        func fitsAnotherDriver(_ segment: Int) -> Bool { rivals[segment]?.contains(segment) == true }
        for sighting in choices.runs(joinedWhere: { !$1.startsSighting }) {
            let gain =
                choices[sighting.upperBound - 1].peak + MatchOptions.inViewGain
                * Self.coverage(
                    of: Array(choices[sighting]), segments: segments, car: car, model: model, pauses: pauses)
            let isMarked = choices[sighting].contains { segments[$0.segment].isMarked }
            let isLongEnough =
                isMarked || choices[sighting].reduce(0) { $0 + $1.seconds } >= MatchOptions.shortestSighting
            let isAcceptable = gain >= MatchOptions.acceptedGain && isLongEnough
            // Parked cars in a row share the odds between them, so each may be a candidate without being likely.
            let isWorthAsking =
                isAcceptable || choices[sighting].allSatisfy { !segments[$0.segment].isDriverMoving }
            // If much of a sighting may be another driver's, the rest is not trusted either.
            let contested = choices[sighting].count { fitsAnotherDriver($0.segment) }
            let isContested = !isMarked && Double(contested) >= MatchOptions.contestedShare * Double(sighting.count)
            for choice in choices[sighting] {
                if let others = rivals[choice.segment] ?? (isContested ? [] : nil) {
                    if isWorthAsking { candidates.formUnion(others + [choice.segment]) }
                } else if isAcceptable {
                    accepted.append(choice)
                }
            }
        }

        /// Returns the video times of some segments, with the consecutive segments of an object joined.
        func stretches(of numbers: [Int]) -> [Sightings.Stretch] {
            let ordered = numbers.sorted().map { segments[$0] }
            return ordered.runs { $0.object == $1.object && $0.boxes.upperBound == $1.boxes.lowerBound }.map { run in
                let (first, last) = (ordered[run.lowerBound], ordered[run.upperBound - 1])
                let boxes = found.objects[first.object]
                let (start, end) = (boxes[first.boxes.lowerBound], boxes[last.boxes.upperBound - 1])
                return Sightings.Stretch(times: start.frame.videoTime...end.frame.videoTime, object: first.object)
            }.sorted { $0.times.lowerBound < $1.times.lowerBound }
        }
        sightings.seen = stretches(of: accepted.map(\.segment))
        // Near a mark there is nothing left to ask, because the mark has put the driver on its car.
        let markTimes = car.marks.map { clock.instant(at: $0.videoTime) }
        let open = candidates.filter { number in
            !markTimes.contains { abs(($0 - segments[number].start).seconds) < MatchOptions.longestPause }
        }
        let lasting = stretches(of: Array(open)).filter {
            (clock.instant(at: $0.times.upperBound) - clock.instant(at: $0.times.lowerBound)).seconds
                >= MatchOptions.shortestCandidate
        }
        if lasting.count > 1 || open.contains(where: fitsAnotherDriver) { sightings.candidates = lasting }

        guard let size = accepted.last?.size else { return }
        sightings.size = size
        let fits = accepted.flatMap { choice in
            let segment = segments[choice.segment]
            return found.objects[segment.object][segment.boxes].compactMap {
                model.fit($0, size: size, guess: choice.move + car.estimate.move(at: $0.frame.instant))
            }
        }
        evidence = DetectedPlaces(fits, size: size, markTimes: markTimes)
    }
}
