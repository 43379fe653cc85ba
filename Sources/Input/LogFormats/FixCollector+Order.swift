import Geometry
import Support
import Tracks

// These steps turn the fixes, as they were read from the file, into one track in order of time.
extension FixCollector {
    /// Drops each track that overlaps an earlier track in time but is in a different place, since it belongs to another
    /// vehicle.
    func dropRivalTracks() {
        guard trackStarts.count > 1, trackStarts.count <= 1000 else { return }
        let tracks = zip(trackStarts, trackStarts.dropFirst() + [fixes.count]).map { $0..<$1 }.filter { $0.count > 1 }
        var (kept, rivals) = ([Range<Int>](), [Range<Int>]())
        for track in tracks {
            let isRival = kept.contains { other in
                let start = max(fixes[track.lowerBound].time, fixes[other.lowerBound].time)
                let end = min(fixes[track.upperBound - 1].time, fixes[other.upperBound - 1].time)
                guard end - start >= .seconds(2) else { return false }
                let middle = start + (end - start) * 0.5
                let ours = fixes[min(fixes[track].partitionPoint { $0.time >= middle }, track.upperBound - 1)]
                let next = fixes[other].partitionPoint { $0.time >= ours.time }
                    .clamped(to: other.lowerBound + 1...other.upperBound - 1)
                let (before, after) = (fixes[next - 1], fixes[next])
                let detour = [before, after].reduce(0) { $0 + ours.coordinate.distance(to: $1.coordinate) }
                return after.time - before.time < .seconds(20)
                    && detour > before.coordinate.distance(to: after.coordinate) + 4
            }
            if isRival { rivals.append(track) } else { kept.append(track) }
        }
        for track in rivals.reversed() {
            dropped.add(.otherTrack, count: track.count, example: "save each vehicle or session as a file of its own")
            fixes.removeSubrange(track)
        }
    }

    func sortAndDropRepeats() {
        func millisecond(_ fix: Fix) -> Int64 { (fix.time.microseconds + (fix.time < .epoch ? -500 : 500)) / 1000 }
        let backward = zip(fixes, fixes.dropFirst()).count { millisecond($1) < millisecond($0) }
        if backward > 0 {
            // The sort is stable, so fixes with the same time stay in the file's order.
            fixes.sort { millisecond($0) < millisecond($1) }
            remarks.append("Sorted: the time went backward \(backward == 1 ? "once" : "\(backward) times")")
        }
        var (last, moved) = (0, 0)
        for index in fixes.indices.dropFirst() {
            let fix = fixes[index]
            if millisecond(fix) != millisecond(fixes[last]) {
                last += 1
                fixes[last] = fix
            } else if mergesRepeats {
                fixes[last].fillIn(from: fix)
            } else {
                dropped.add(.repeated)
                if fix.coordinate != fixes[last].coordinate { moved += 1 }
            }
        }
        fixes.removeLast(fixes.count - last - 1)
        if moved > fixes.count {
            notes.append(
                .warning(
                    "dropped \(moved) positions that repeat a time: the times are too coarse, as when a spreadsheet "
                        + "has rounded them, or the log mixes several tracks; use the original file"))
        }
    }

    /// Splits the log at every gap of over 300 days, and drops the parts that have at most half as many fixes as the
    /// largest part.
    func dropWrongDates() {
        let breaks = fixes.indices.dropFirst().filter { fixes[$0].time - fixes[$0 - 1].time > .day * 300 }
        let parts = zip([0] + breaks, breaks + [fixes.count]).map { $0..<$1 }
        guard let largest = parts.reversed().max(by: { $0.count < $1.count }), parts.count > 1 else { return }
        let isDated = fixes[largest.lowerBound].time >= TimeReader.firstDate
        var kept: [Fix] = []
        for part in parts {
            let time = fixes[part.lowerBound].time
            if part.count * 2 > largest.count, (time >= TimeReader.firstDate) == isDated {
                kept += fixes[part]
            } else {
                dropped.add(.yearsOff, count: part.count, example: time.description)
            }
        }
        if kept.count > largest.count {
            notes.append(.warning("its fixes lie in groups that are years apart; check its dates"))
        }
        fixes = kept
    }
}
