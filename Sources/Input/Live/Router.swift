/// Decides which of the rider and drivers on a shared feed a message belongs to. It never merges several senders into
/// one track.
struct Router {
    private let hasRider: Bool
    private let drivers: Set<String>
    /// The name that the feed's only driver uses in its messages. It is empty if those messages have no name.
    private var alias: String?

    init(_ subjects: [Subject]) {
        (hasRider, drivers) = (subjects.contains(.rider), Set(subjects.compactMap(\.driverName)))
    }

    /// The subject that a message belongs to, or nil if the sender is not in the scene.
    mutating func subject(isRider: Bool?, driver name: String?) -> Subject? {
        if isRider ?? (drivers.isEmpty && name == nil) { return hasRider ? .rider : nil }
        if let name, drivers.contains(name) {
            alias = name
            return .driver(name)
        }
        // A phone need not know its name in the scene. If there is only one driver, the first sender is that driver.
        guard drivers.count == 1, let only = drivers.first, (alias ?? name ?? "") == (name ?? "") else { return nil }
        alias = name ?? ""
        return .driver(only)
    }
}
