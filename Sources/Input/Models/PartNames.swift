/// What modellers call the parts of a car, in the names of nodes and materials.
enum PartNames {
    static let wheel = ["wheel", "tyre", "tire"]
    static let paint = ["paint", "carpaint", "body"]
    static let glass = ["glass", "window", "windscreen", "windshield"]
    static let chrome = ["chrome", "mirror", "reflector"]
    static let alloy = ["rim", "alloy", "alumin", "steel"]
    static let metallicPaint = ["metallic"]
    static let lamp = ["lamp", "light"]
    static let sides = ["l", "r", "left", "right"]
    static let matt = wheel + ["rubber", "trim", "under", "interior", "seat", "plate", "plastic", "leather"]
    static let front = ["front", "headlamp", "headlight", "bonnet", "hood", "grill"]
    static let rear = ["rear", "back", "tail", "trunk", "exhaust"]
}

extension String {
    /// Whether any word in this name starts with one of the `stems`. For example, `Wheel_FL`, `frontWheels` and
    /// `WHEEL1` all match "wheel", but `trim` does not match "rim".
    func mentions(_ stems: [String]) -> Bool { words.contains { word in stems.contains(where: word.hasPrefix) } }

    /// The words of a name, in lower case. A word ends at anything but a letter, and before a capital that follows a
    /// small letter.
    var words: [String] {
        var words = [""]
        var wasLower = false
        for character in self {
            if !character.isLetter || (wasLower && character.isUppercase) { words.append("") }
            if character.isLetter { words[words.count - 1] += character.lowercased() }
            wasLower = character.isLowercase
        }
        return words.filter { !$0.isEmpty }
    }
}
