/// Decides whose fix a message holds, among those who share a feed. Several senders are never merged into one track.
struct Router {
    private let hasRider: Bool
    private let drivers: Set<String>
    /// The name under which the feed's only driver has been sending. An empty one stands for none.
    private var alias: String?

    init(_ subjects: [Subject]) {
        (hasRider, drivers) = (subjects.contains(.rider), Set(subjects.compactMap(\.driverName)))
    }

    /// Nil for someone who is not in the scene.
    mutating func subject(isRider: Bool?, driver name: String?) -> Subject? {
        if isRider ?? (drivers.isEmpty && name == nil) { return hasRider ? .rider : nil }
        if let name, drivers.contains(name) {
            alias = name
            return .driver(name)
        }
        // A phone need not know what the scene calls it, so the only driver takes the first sender heard.
        guard drivers.count == 1, let only = drivers.first, (alias ?? name ?? "") == (name ?? "") else { return nil }
        alias = name ?? ""
        return .driver(only)
    }
}
