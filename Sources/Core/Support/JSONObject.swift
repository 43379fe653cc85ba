/// Builds a one-line JSON object from values that are already JSON text. If a key repeats, its first value is used.
package func jsonObject(_ members: [(key: String, value: String)]) -> String {
    var seen: Set<String> = []
    return "{" + members.filter { seen.insert($0.key).inserted }.map { "\($0.quoted): \($1)" }.joined(separator: ", ")
        + "}"
}
