import Support

/// Groups a log's rows by the rider or driver that they belong to, and passes one group to the collector. The tracks of
/// different people are never merged.
struct TrackPicker {
    struct Owner: Hashable {
        /// Whether the row belongs to the rider. It is nil if the row's role is unknown.
        var isRider: Bool?
        var driver: String?

        init(role: String?, driver: String?) {
            let driver = driver.flatMap { $0.isEmpty ? nil : $0 }
            isRider = role.flatMap { ["rider": true, "driver": false][$0.lowercased()] }
            self.driver = isRider == true ? nil : driver
            if self.driver != nil, isRider == nil { isRider = false }
        }

        var withoutRole: Owner {
            var owner = self
            owner.isRider = nil
            return owner
        }

        var spoken: String {
            isRider == true
                ? "the rider"
                : driver.map { "driver \($0.prefix(60).description.printable.quoted)" } ?? "an unnamed driver"
        }
    }

    private var owners: [Owner] = []
    private var readings: [Owner: [Reading]] = [:]
    private var count = 0

    mutating func add(_ reading: Reading, of owner: Owner) throws {
        count += 1
        guard count <= LogLimits.samples else { throw LogLimits.tooMany }
        if readings[owner] == nil { owners.append(owner) }
        readings[owner, default: []].append(reading)
    }

    func handOver(to collector: FixCollector) throws {
        guard let first = owners.first else { return }
        let listed = owners.prefix(12).map { "\($0.spoken) (\(readings[$0]?.count ?? 0))" }.joined(separator: ", ")
        let drivers = owners.filter { $0.isRider != true }
        let chosen: Owner
        switch collector.options.role {
        case _ where owners.count == 1 && first.isRider == nil:
            chosen = first
        case .any:
            chosen = owners.first { $0.isRider == true } ?? first
            if owners.count > 1 {
                collector.notes.append(.note("it holds several tracks; the track of \(chosen.spoken) is used"))
            }
        case .rider:
            guard let rider = owners.first(where: { $0.isRider == true }) else {
                throw Failure(
                    "it holds no rows of the rider, only those of \(listed); give the rider a log or a position")
            }
            chosen = rider
        case .driver(let name):
            guard let driver = drivers.first(where: { $0.driver == name }) ?? (drivers.count == 1 ? drivers[0] : nil)
            else {
                throw Failure(
                    "it holds no rows of driver \(name.printable.quoted), only those of \(listed); "
                        + (drivers.isEmpty ? "give the driver another log" : "name the driver as the log does"))
            }
            chosen = driver
        }
        if owners.count > 1 { collector.remarks.append("Tracks: " + listed) }
        for reading in readings[chosen] ?? [] { try collector.add(reading) }
    }
}
